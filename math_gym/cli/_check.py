"""`math-gym check`."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import gymnasium as gym
import typer

from math_gym.cli._options import with_standard
from math_gym.cli._terminal import bad_values_as_errors, notify, say
from math_gym.data._layout import Layout
from math_gym.data._open import locate
from math_gym.episode import registry
from math_gym.errors import DataError, MathGymError
from math_gym.run.audit import OVERLAP, audit
from math_gym.task import TaskSet

_NO_ANSWERS = re.compile("no column is recognised as the answer|no row has both a problem and an answer")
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
    from math_gym.run._unanswered import ProblemsAlone, Unanswered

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
        tasks = _tasks_if_any(files, split, columns)
        layout = (Layout if tasks else ProblemsAlone)(**columns)
        is_whole = getattr(tasks, "row_count", None) == len(tasks)
        paths = [] if is_whole else [path for name in files for path in locate(os.path.expanduser(name), split)]
        rest = [Unanswered(path, layout, f" of {path.name}" * (len(paths) > 1)) for path in paths]
    if out is not None and not test_splits:
        raise MathGymError("No test split is at hand, so no copy is written. See `math-gym doctor`.")
    counts: Counter[str] = Counter()
    overlapping, flawed, unanswered = set[int](), set[int](), set[int]()
    for flaw in audit(chain(tasks, *rest), test_splits):
        counts[flaw.kind] += 1
        if flaw.position >= len(tasks):
            unanswered.add(int(flaw.task_id))
        else:
            (overlapping if flaw.kind == OVERLAP else flawed).add(flaw.position)
        say(f"{flaw.where}: {flaw.kind}: {flaw.detail}")
    summary = ", ".join(f"{kind}: {count}" for kind, count in counts.items()) or "nothing found"
    size = f"{len(tasks):,} tasks" if tasks else f"{sum(each.row_count for each in rest):,} rows"
    say(f"{size}; {summary}. Compared with {', '.join(test_splits) or 'no test split'}.")
    if out is None:
        raise typer.Exit(bool(counts))
    rows: Any = rest[0] if rest else tasks
    dropped = unanswered | {tasks.row_number(position) for position in overlapping} if rest else overlapping
    if tasks and tasks.is_stale():
        raise DataError(f"Cannot copy {files[0]}: it changed while it was being checked.")
    _copy.copy_without(rows, dropped, out)
    kept = rows.row_count - len(dropped)
    say(f"Wrote {out}: {kept:,} of {rows.row_count:,} rows. Dropped for test overlap: {len(dropped):,}.")
    raise typer.Exit(bool(flawed - overlapping))


def _tasks_if_any(files: list[str], split: str, columns: dict[str, Any]) -> Any:
    try:
        return gym.make(registry.env_id("Custom"), data=files, split=split, **columns).get_wrapper_attr("tasks")
    except DataError as error:
        if not _NO_ANSWERS.search(str(error)):
            raise
        notify(f"Only overlap is checked, which needs no answers. {error}")
        return ()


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
