"""From a path or a hub data set's name, and a split, to tasks."""

import glob
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path, PurePath, PurePosixPath

from math_gym.data._fetch import discover, fetch, in_one_format, may_hold_rows
from math_gym.data._layout import Layout
from math_gym.data._sources import OR_GENERATED, GitHubFile, HubFile
from math_gym.errors import DataError
from math_gym.task import Task, TaskSet

_SPLIT_WORDS = {"train": {"train", "training"}, "validation": {"validation", "valid", "val", "dev"}, "test": {"test"}}
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:/(.+))?")
_FILE_NAME = re.compile(r"\.(parquet|arrow|jsonl?|ndjson|[ct]sv|txt|gz|zip|xlsx?)$", re.IGNORECASE)
_SHARD = re.compile(r"[-_]\d+(-of-\d+.*)?$")
_IN_FOLDERS = (".parquet", ".arrow", ".jsonl", ".ndjson", ".json", ".csv", ".tsv")
_PACKED = (".gz", ".zst", ".bz2", ".xz", ".zip", ".xlsx", ".xls")

File = HubFile | GitHubFile | str | os.PathLike[str]


def open_tasks(
    files: File | Iterable[File],
    *,
    problem_column: str | None = None,
    answer_column: str | None = None,
    encoding: str | None = None,
    finish: Callable[[Task], Task] | None = None,
) -> TaskSet:
    """Reads Parquet, Arrow, JSON Lines, JSON, CSV or TSV files as tasks, which a benchmark's `load` can return.

    A row with no problem or no answer is skipped, with a `DataWarning`. Other columns go into each task's
    `metadata`. Large files are not held in memory.

    Args:
        files: One file, or several whose rows are joined in order. Each is a path on this machine, or a `HubFile` or
            `GitHubFile`, which is fetched.
        problem_column: The column that holds the problems. By default it is recognised by its name.
        answer_column: The column that holds the answers. By default it is recognised by its name.
        encoding: The encoding of text files, such as `"windows-1251"`. UTF-8, UTF-16, UTF-32 and Windows-1252 are
            recognised without it.
        finish: Takes each task and returns the one to use in its place, with the same id. It must be picklable, as a
            function at the top of a module is.

    Raises:
        DataError: A file can't be fetched or read, or its columns are missing or ambiguous.
    """
    from math_gym.data._stored_tasks import StoredTasks  # imports pyarrow

    layout = Layout(problem_column, answer_column, encoding)
    given = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    if not (paths := [fetch(file) if isinstance(file, HubFile | GitHubFile) else Path(file) for file in given]):
        raise DataError("Cannot load tasks: no file was given.")
    return StoredTasks([path.absolute() for path in paths], layout, finish)


def locate(data: str, split: str) -> list[Path]:
    """Finds the files that `Custom` would read, downloads them if need be, and returns their paths for `open_tasks`.

    Args:
        data: The path of a file or a folder, or a data set on the Hugging Face hub as `owner/name` or
            `owner/name/folder`.
        split: Which of a data set's files to take: `"train"`, `"validation"` or `"test"`. `"test"` also stands for a
            data set that has a single split.

    Raises:
        DataError: There is no such file, data set or split, or the data set has several subsets.
    """
    if os.path.isfile(data):
        return [Path(data)]
    if os.path.isdir(data):
        return [Path(data, path) for path in in_folder(data, split)[0]]
    if os.path.exists(data):
        raise DataError(f"Cannot load {data}: it is not a regular file. Name a data file or a folder.")
    name = _HUB_NAME.fullmatch(data)
    if name is None or _FILE_NAME.search(data):
        raise DataError(f"Cannot load {data}: there is no such file. A hub data set is named as owner/name.")
    folder = f"{name[2].strip('/')}/" if name[2] else ""

    def choose(paths: list[str]) -> list[str]:
        paths = [path for path in paths if path.startswith(folder)]
        if present := _splits_in(paths, split):
            paths = files_of_split(paths, split if split in present else present[0])
        paths = in_one_format(paths)
        if len(folders := sorted({str(PurePosixPath(path).parent) for path in paths})) > 1:
            raise ValueError(f"it has the subsets {folders}: name one, as in data='{name[1]}/{folders[-1]}'")
        return paths

    try:
        return [fetch(file) for file in discover(name[1], choose)]
    except DataError as error:
        cause = str(error).removesuffix(OR_GENERATED)
        raise DataError(f"There is no file {data}, so it was taken for a hub data set. {cause}") from error


def in_folder(folder: str, split: str) -> tuple[list[str], list[str]]:
    """The paths within a folder of the split's data files, and of those that a user might expect among them."""
    found = [PurePath(path) for path in glob.glob("**", root_dir=folder, recursive=True)]
    found = [path for path in found if not os.path.isdir(Path(folder, path))]
    # `Dataset.map` leaves its results beside the files that `save_to_disk` wrote.
    found = [path for path in found if not path.match("cache-*.arrow")]
    paths = sorted((path.as_posix() for path in found if may_hold_rows(path, _IN_FOLDERS)), key=_in_natural_order)
    unread = [path.as_posix() for path in found if may_hold_rows(path, _PACKED)]
    try:
        if not paths:
            raise ValueError("it has no Parquet, Arrow, JSON Lines, JSON, CSV or TSV file")
        if len(present := _splits_in(paths, split)) > 1:
            any_split = set().union(*(_SPLIT_WORDS[each] for each in present))
            unread += [path for path in paths if not any_split & path_words(path)]
            paths = [path for path in paths if _SPLIT_WORDS[split] & path_words(path)]
    except ValueError as error:
        raise DataError(f"Cannot load the folder {folder}: {error}.") from error
    return paths, sorted(unread)


def _in_natural_order(path: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path), path


def _splits_in(paths: list[str], wanted: str) -> list[str]:
    present = [each for each in _SPLIT_WORDS if files_of_split(paths, each)]
    # "test" is the default, so it also stands for all of a data set that is not divided.
    if present and wanted not in present and (wanted != "test" or len(present) > 1):
        raise ValueError(f"it has no split {wanted!r}, only {present}")
    return present


def files_of_split(paths: list[str], split: str) -> list[str]:
    """Picks the paths that belong to a split.

    Files named for the split alone are preferred, so `train` leaves out `train_expanded`. If there are none, any path
    that mentions the split is taken.

    Args:
        paths: Paths within a data set, such as those that `discover` passes to `choose`.
        split: `"train"`, `"validation"` or `"test"`.
    """
    words = _SPLIT_WORDS[split]
    parts = {path: PurePosixPath(path.lower()).with_suffix("").parts for path in paths}
    exact = [path for path in paths if words & {_SHARD.sub("", part) for part in parts[path]}]
    return exact or [path for path in paths if words & path_words(path)]


def path_words(path: str) -> set[str]:
    """Returns the words in a path, in lower case, for picking files by name.

    Args:
        path: A path such as `data/Train-00.parquet`, whose words are `data`, `train` and `parquet`.
    """
    return set(re.split("[^a-z]+", path.lower()))
