"""From a path or a hub data set's name, and a split, to tasks."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

from math_gym.data._fetch import discover, fetch, in_one_format
from math_gym.data._layout import Layout
from math_gym.errors import DataError
from math_gym.task import Task, TaskSet

_SPLIT_WORDS = {"train": {"train", "training"}, "validation": {"validation", "valid", "val", "dev"}, "test": {"test"}}
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+))?")
_FILE_NAME = re.compile(r"\.(parquet|jsonl?|ndjson|[ct]sv|txt|gz|zip|xlsx?)$", re.IGNORECASE)
_SHARD = re.compile(r"[-_]\d+(-of-\d+.*)?$")


def open_tasks(
    files: Sequence[Path],
    *,
    problem_column: str | None = None,
    answer_column: str | None = None,
    finish: Callable[[Task], Task] | None = None,
) -> TaskSet:
    """The rows of these files as tasks, built on demand. `finish` reshapes each but for its id, and must pickle."""
    from math_gym.data._stored_tasks import StoredTasks  # imports pyarrow

    return StoredTasks([path.absolute() for path in files], Layout(problem_column, answer_column), finish)


def locate(data: str, split: str) -> list[Path]:
    """A file, or a split's files in the hub data set `owner/name` or `owner/name/folder`."""
    if os.path.isfile(data):
        return [Path(data)]
    if os.path.exists(data):
        raise DataError(f"Cannot load {data}: it is not a regular file. Name one data file.")
    name = _HUB_NAME.fullmatch(data)
    if name is None or _FILE_NAME.search(data):
        raise DataError(f"Cannot load {data}: there is no such file. A hub data set is named as owner/name.")
    folder = f"{name[2].strip('/')}/" if name[2] else ""

    def choose(paths: list[str]) -> list[str]:
        paths = [path for path in paths if path.startswith(folder)]
        present = [each for each in _SPLIT_WORDS if files_of_split(paths, each)]
        # "test" is the default, so it also stands for all of a data set that is not divided.
        if present and (split != "test" or len(present) > 1):
            if split not in present:
                raise ValueError(f"it has no split {split!r}, only {present}")
            paths = files_of_split(paths, split)
        elif present:
            paths = files_of_split(paths, present[0])
        paths = in_one_format(paths)
        if len(folders := sorted({str(PurePosixPath(path).parent) for path in paths})) > 1:
            raise ValueError(f"it has the subsets {folders}: name one, as in data='{name[1]}/{folders[-1]}'")
        return paths

    try:
        return [fetch(file) for file in discover(name[1], choose)]
    except DataError as error:
        cause = str(error).partition(' Or use split="generated"')[0]
        raise DataError(f"There is no file {data}, so it was taken for a hub data set. {cause}") from error


def files_of_split(paths: list[str], split: str) -> list[str]:
    """Those named for the split alone, so that `train` leaves out `train_expanded`; else those that mention it."""
    words = _SPLIT_WORDS[split]
    exact = [
        path
        for path in paths
        if words & {_SHARD.sub("", part) for part in PurePosixPath(path.lower()).with_suffix("").parts}
    ]
    return exact or [path for path in paths if words & path_words(path)]


def path_words(path: str) -> set[str]:
    return set(re.split("[^a-z]+", path.lower()))
