"""`math-gym export`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from math_gym.cli._options import Assignments, read_assignments, takes_settings
from math_gym.cli._terminal import bad_values_as_errors, say
from math_gym.episode.settings import Role
from math_gym.wrappers._export import export as export_split


@takes_settings(Role.TASKS, Role.TURNS, Role.SCORE, without=("grader", "judge"))
def export(
    name: Annotated[str, typer.Argument(help="An environment.")],
    layout: Annotated[str, typer.Option("--format", help="verl, trl, skyrl, openrlhf or slime.")] = "verl",
    out: Annotated[Path | None, typer.Option(help="By default NAME-SPLIT.parquet.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="N tasks. By default all, or 1,000 generated.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the generated tasks.")] = 0,
    assignments: Assignments = None,
    system: Annotated[str | None, typer.Option(help="A system message.")] = None,
    *,
    keywords: dict[str, Any],
) -> None:
    """Write a split's prompts to a Parquet file, in a trainer's layout. By default the split is 'test'."""
    split = keywords.get("split", "test")
    out = out or Path(f"{name.lower().rpartition('/')[2].rpartition(':')[2]}-{split}.parquet")
    with bad_values_as_errors():
        keywords |= read_assignments(assignments, [name])
        count = export_split(name, layout, out, size=limit, seed=seed, system=system, **keywords)
    whose = "the mixture" if "sources" in keywords else f"the split {split!r}"  # a source may have its own split
    say(f"{count:,} tasks of {whose} are in {out}.")
