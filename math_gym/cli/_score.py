"""`math-gym score`."""

import gc
import shlex
import tempfile
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from math_gym.cli._options import Assignments, read_assignments, takes_settings
from math_gym.cli._tables import show_scores
from math_gym.cli._terminal import bad_values_as_errors, notify, say
from math_gym.episode.settings import Role
from math_gym.errors import MathGymError
from math_gym.run._statistics import estimate
from math_gym.run.scoring import DIFFERENCES_FILE, Agreement, Effort, Job, score_files
from math_gym.task import Status

_EFFORT = Effort(whole=2000, sample=200)


@takes_settings("split", "family", "prompt", "opens_reasoning", Role.SCORE, Role.PLACE, without=("turn_timeout",))
def score(
    files: Annotated[list[Path], typer.Argument(help="Rows of task_id or problem, and response or responses.")],
    env: Annotated[str | None, typer.Option(metavar="NAME", help="The environment that has the tasks.")] = None,
    data: Annotated[str | None, typer.Option(metavar="FILE", help="Your own problems and answers, for Custom.")] = None,
    assignments: Assignments = None,
    out: Annotated[Path | None, typer.Option(help="A run folder. Several sets and policies may share it.")] = None,
    policy: Annotated[str, typer.Option(metavar="NAME", help="What to call the model that responded.")] = "responses",
    compare: Annotated[
        str | None,
        typer.Option(metavar="N|all", help="Responses to give math-verify too. By default all, or 200 if over 2,000."),
    ] = None,
    skip_unknown: Annotated[bool, typer.Option("--skip-unknown", help="Leave out rows that name no task.")] = False,
    task_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of ids or problems.")] = None,
    response_column: Annotated[str | None, typer.Option(metavar="NAME", help="The column of responses.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="That of the files, if it is rare.")] = None,
    *,
    keywords: dict[str, Any],
) -> None:
    """Grade responses that were made elsewhere. By default the split is 'test', and the prompt is 'boxed'."""
    if env is None and data is None:
        raise MathGymError("Say whose tasks these are: --env NAME, or --data FILE for your own problems.")
    if len({path.resolve() for path in files}) < len(files):
        raise MathGymError("A file is named twice, and its responses would count twice. Name it once.")
    name, own_data = env or "Custom", [] if data is None else [f"data={data}"]
    with bad_values_as_errors(), nullcontext(out) if out else tempfile.TemporaryDirectory() as folder:
        options = read_assignments([*own_data, *(assignments or ())], [name])
        job = Job(
            files=tuple(files),
            name=name,
            keywords={"split": "test", "prompt": "boxed"} | keywords | options,
            policy=policy,
            task_column=task_column,
            response_column=response_column,
            encoding=encoding,
            skips_unknown=skip_unknown,
            effort=_effort(compare),
        )
        gc.freeze()  # or the collector walks through all that was imported, again and again
        try:
            scored = score_files(job, Path(folder), notify)
        finally:
            gc.unfreeze()
    show_scores(scored.scores, f"split: {job.keywords['split']}", breakdown=False, advice="")
    own = scored.own
    if 2 * (own.statuses.get(Status.UNANSWERED, 0) - own.cut_off) > own.episodes:
        notify("Most responses mark no answer. If the model was not asked for a box, give its template as --prompt.")
    _show_agreement(scored.agreement, own.name, out)
    if out is not None:
        say(f"The episodes are in {out}. `math-gym report {shlex.quote(str(out))}` makes a page of them.")


def _effort(compare: str | None) -> Effort:
    if compare is None:
        return _EFFORT
    if compare != "all" and not compare.isdecimal():
        raise MathGymError(f"--compare takes a number of responses or 'all', not {compare!r}.")
    return Effort(None, 0) if compare == "all" else Effort(int(compare), int(compare))


def _show_agreement(agreement: Agreement, name: str, out: Path | None) -> None:
    if not (compared := agreement.compared):
        return
    differing, total = agreement.only_ours + agreement.only_theirs, agreement.comparable
    among = (
        f"all {total:,} responses" if compared == total else f"{compared:,} responses drawn at random from {total:,}"
    )
    say(
        f"{name}: math-verify would differ on {differing:,} of {among}. "
        f"It alone accepts {agreement.only_theirs:,}, and it alone rejects {agreement.only_ours:,}."
    )
    if compared < total:
        share = estimate([1.0] * differing + [0.0] * (compared - differing))
        say(f"That suggests {share.low:.1%} to {share.high:.1%} of them all. `--compare all` counts them exactly.")
    for row in agreement.examples:
        say(
            f"  {row['where']}: reference {row['reference']!r:.60}, answer {row['answer']!r:.60}: "
            f"{row['status']} here, {row['math_verify_status']} by math-verify. {row['reason']}"
        )
    if differing:
        place = f"They are in {out / DIFFERENCES_FILE}" if out else "With --out DIR, they are written to a file"
        say(f"{place}, each with its response and both verdicts.")
