"""`math-gym check`."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import gymnasium as gym
import typer

from math_gym.cli._options import with_standard
from math_gym.cli._terminal import bad_values_as_errors, notify, say
from math_gym.episode import registry
from math_gym.errors import DataError, MathGymError
from math_gym.run.audit import OVERLAP, audit
from math_gym.task import TaskSet

_NAME = re.compile(r"\w+|[\w.]+:\w+")


def check(
    files: Annotated[list[str], typer.Argument(help="Data files, folders of them, or a hub data set's name.")],
    against: Annotated[
        list[str] | None, typer.Option(metavar="NAME…", help="Environments, or standard. By default, all.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write a copy of the file without the rows that overlap.")] = None,
    problem_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    answer_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a text file, if not Unicode or Windows-1252.")] = None,
    split: Annotated[str, typer.Option(help="Of a hub data set or a folder.")] = "test",
) -> None:
    """Look in your data for duplicates, unreadable references and test problems. It exits with 1 if any remain."""
    from math_gym.data import _copy  # imports pyarrow

    # An option takes one value, so the names after the first arrive among the files.
    more = [each for each in files if against and _NAME.fullmatch(each) and not os.path.exists(each)]
    files = [each for each in files if each not in more]
    if not files:
        raise MathGymError(f"There is no file {more[0]}.")
    if out is not None and len(files) > 1:
        raise MathGymError(f"--out copies one file, not {len(files)}. Check each on its own.")
    columns: dict[str, Any] = {"problem_column": problem_column, "answer_column": answer_column}
    columns |= {} if encoding is None else {"encoding": encoding}
    with bad_values_as_errors():
        if out is not None:
            out = out.expanduser()
            _copy.check_target(Path(files[0]).expanduser(), out)
        test_splits = _named([*against, *more]) if against else _all_at_hand()
        tasks = gym.make(registry.env_id("Custom"), data=files, split=split, **columns).get_wrapper_attr("tasks")
    if out is not None and not test_splits:
        raise MathGymError("No test split is at hand, so no copy is written. See `math-gym doctor`.")
    counts: Counter[str] = Counter()
    overlapping, flawed = set[int](), set[int]()
    for flaw in audit(tasks, test_splits):
        counts[flaw.kind] += 1
        (overlapping if flaw.kind == OVERLAP else flawed).add(flaw.position)
        say(f"{flaw.where}: {flaw.kind}: {flaw.detail}")
    summary = ", ".join(f"{kind}: {count}" for kind, count in counts.items()) or "nothing found"
    say(f"{len(tasks):,} tasks; {summary}. Compared with {', '.join(test_splits) or 'no test split'}.")
    if out is None:
        raise typer.Exit(bool(counts))
    _copy.copy_without(tasks, overlapping, out)
    kept = tasks.row_count - len(overlapping)
    say(f"Wrote {out}: {kept:,} of {tasks.row_count:,} rows. Dropped for test overlap: {len(overlapping):,}.")
    if skipped := tasks.row_count - len(tasks):
        notify(f"The copy keeps the rows with no problem or no answer ({skipped:,}), which were not compared.")
    raise typer.Exit(bool(flawed - overlapping))


def _test_split(name: str) -> TaskSet:
    tasks: TaskSet = gym.make(registry.env_id(name)).get_wrapper_attr("tasks")
    return tasks


def _named(names: Sequence[str]) -> dict[str, TaskSet]:
    """One that can't be loaded is an error, since the user relies on the comparison."""
    spelt = [gym.spec(registry.env_id(name)).name for name in with_standard(names)]
    if without := {*spelt} & {*registry.names()} - {*registry.benchmark_names()}:
        raise ValueError(f"{min(without)} has no test split of its own to compare with.")
    return {name: _test_split(name) for name in spelt}


def _all_at_hand() -> dict[str, TaskSet]:
    found = {}
    for name in registry.benchmark_names():
        try:
            found[name] = _test_split(name)
        except DataError:
            notify(f"{name}'s test split is not at hand, so overlap with it is not checked. See `math-gym doctor`.")
    return found
