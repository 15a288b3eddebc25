"""Reads the two Principia data sets. Their layouts are unconfirmed, so files and columns are found by name."""

import logging
import re
import warnings
from collections import Counter
from dataclasses import replace

from math_gym.data import (
    DataWarning,
    HubFile,
    Row,
    check_fingerprint,
    discover,
    open_tasks,
    path_words,
    read_rows,
    restore_latex,
    unusable,
)
from math_gym.task import Task, TaskSet

_REPO = "facebook/principia-bench"
_TRAINING_REPO = "facebook/principia-collection"
_PUBLISHED_COUNTS = {"SuperGPQA": 1452, "RealMath": 632, "Physics": 110, "ARB": 47}
_AUTHORS_TOTAL = 2558
"""Meta's own page counts more problems than the published environment has."""
# The likeliest name comes first. `solution` is not among them, since it may hold a whole derivation.
_COLUMN_NAMES = {
    "problem": ("problem_statement", "problem", "question"),
    "answer": ("answer", "final_answer", "ground_truth", "ground_truth_answer", "reference_answer", "gold_answer"),
    "id": ("id", "problem_id", "uid", "uuid"),
    "source": ("source_data", "source", "data_source"),
}
_KEPT = ("topic", "answer_type")


def load_test() -> TaskSet:
    files = discover(_REPO)
    test_files = [file for file in files if "test" in path_words(file.path)]
    read = _with_unique_ids([task for file in test_files or files for task in _read(file)])
    tasks = [task for task in read if task.problem and task.reference]
    if not tasks:
        raise unusable((test_files or files)[0], "no row has both a problem and an answer")
    if len(tasks) < len(read):
        _warn(f"{len(read) - len(tasks):,} rows of PrincipiaBench have no problem or no answer, and are left out.")
    counts = Counter(task.metadata["source"] for task in tasks)
    if counts == _PUBLISHED_COUNTS or len(tasks) == _AUTHORS_TOTAL:
        logging.getLogger(__name__).info("PrincipiaBench has %s.", _describe(counts))
    else:
        _warn(
            f"PrincipiaBench has {_describe(counts)} here, but was published with {_describe(_PUBLISHED_COUNTS)}. "
            "Scores are not comparable with published ones."
        )
    rows = [(task.id, task.metadata["source"], task.problem, task.reference) for task in tasks]
    return TaskSet(tasks, check_fingerprint("PrincipiaBench", rows, expected=None))


def load_training(*, numerical: bool) -> TaskSet:
    def is_wanted(path: str) -> bool:
        words = path_words(path)
        return bool(words & {"numerical", "numeric"}) == numerical and not words & {"test", "validation", "dev"}

    return open_tasks(discover(_TRAINING_REPO, lambda paths: list(filter(is_wanted, paths))))


def _read(file: HubFile) -> list[Task]:
    rows = read_rows(file)
    present = {_plain(name): name for row in rows for name in row}
    columns = {
        field: next((present[_plain(name)] for name in names if _plain(name) in present), None)
        for field, names in _COLUMN_NAMES.items()
    }
    for field in ("problem", "answer"):
        if columns[field] is None:
            expected, found = list(_COLUMN_NAMES[field]), list(present.values())
            raise unusable(file, f"no column holds the {field}: expected one of {expected}, but found {found}")
    sources = {_plain(name): name for name in _PUBLISHED_COUNTS}
    tasks = []
    for row in rows:
        problem, answer, task_id, source = (_text(file, row, columns[field]) for field in _COLUMN_NAMES)
        metadata = {
            field: value for field in _KEPT if (value := row.get(present.get(_plain(field), field))) is not None
        }
        metadata["source"] = sources.get(_plain(source), source or "unknown")
        tasks.append(Task(task_id, problem, answer, metadata))
    return tasks


def _text(file: HubFile, row: Row, column: str | None) -> str:
    value = None if column is None else row.get(column)
    if isinstance(value, list) and len(value) == 1:
        (value,) = value
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if not isinstance(value, str | int | float):
        raise unusable(file, f"the column {column!r} holds a {type(value).__name__}, not text")
    return restore_latex(str(value)).replace("\r\n", "\n").strip()


def _with_unique_ids(tasks: list[Task]) -> list[Task]:
    """The data set's own ids if they tell rows apart, else the rows' positions."""
    if len({task.id for task in tasks} - {""}) == len(tasks):
        return tasks
    _warn("The ids of PrincipiaBench are missing or repeated, so its tasks are numbered by row, from 0.")
    return [replace(task, id=str(position)) for position, task in enumerate(tasks)]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _describe(counts: dict[str, int]) -> str:
    by_source = ", ".join(f"{source} {count:,}" for source, count in sorted(counts.items()))
    return f"{sum(counts.values()):,} tasks ({by_source})"


def _warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=3)
