"""`math-gym regrade`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from math_gym.cli._options import takes_settings
from math_gym.cli._tables import show_scores
from math_gym.cli._terminal import bad_values_as_errors, say
from math_gym.episode.settings import Role
from math_gym.run import _regrade
from math_gym.run._scores import read_scores
from math_gym.run.records import Episode


@takes_settings(Role.SCORE, Role.PLACE, without=("turn_timeout",))
def regrade(
    folder: Annotated[Path, typer.Argument(help="A run folder. It is left as it is.")],
    out: Annotated[Path | None, typer.Option(help="By default, a new folder 'regraded' inside it.")] = None,
    *,
    keywords: dict[str, Any],
) -> None:
    """Score a run's submissions again, with no new sampling, and list the verdicts that changed."""
    changes: Counter[str] = Counter()

    def list_change(old: Episode, new: Episode) -> None:
        changes[f"{old.status} to {new.status}"] += 1
        say(
            f"{old.env} {old.task_id}, sample {old.sample} of {old.policy}: {old.status} ({old.reward:g}) -> "
            f"{new.status} ({new.reward:g}): {old.answer!r:.80}: {new.reason}"
        )

    out = out or _regrade.next_folder(folder)
    with bad_values_as_errors():
        _regrade.regrade(folder, out, list_change, keywords)
    show_scores(read_scores(out), f"regraded by {keywords.get('grader', 'auto')}", breakdown=False)
    say(f"Verdicts changed: {changes.total():,}" + "".join(f"; {n:,} {kind}" for kind, n in changes.items()) + ".")
    say(f"The regraded run is in {out}.")
