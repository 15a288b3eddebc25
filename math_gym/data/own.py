"""What `Custom`'s `data=` may be, and the tasks that it stands for."""

import os
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from math_gym.data._layout import Layout
from math_gym.data._open import in_folder, locate
from math_gym.data._sources import DataWarning
from math_gym.data._spill import spill_rows, spill_table
from math_gym.task import TaskSet


@runtime_checkable
class Table(Protocol):
    """A `pyarrow.Table` or a `datasets.Dataset`."""

    column_names: Any

    def __len__(self) -> int: ...


def named(data: object) -> str | tuple[str, ...]:
    """Names that mean the same data in any process on this machine. Rows in memory are saved, to have one."""
    if isinstance(data, Table) and isinstance(data, Mapping):
        raise ValueError(f"data= has the splits {list(data)}: pass one, as in data=rows[{next(iter(data), '')!r}].")
    if isinstance(data, str | os.PathLike) and data:
        return _name(data)
    if not isinstance(data, Table | Sequence) or isinstance(data, bytes) or not len(data):
        given = f"an empty {type(data).__name__}" if isinstance(data, Table) else f"{data!r:.60}"
        raise ValueError(
            "Custom needs data=: a file, a folder, a hub data set's name, a list of those, a list of rows, "
            f"a datasets.Dataset or a pyarrow.Table, not {given}."
        )
    if isinstance(data, Table):
        return spill_table(data)
    if isinstance(data[0], Mapping):
        return spill_rows(data)
    for position, each in enumerate(data):
        if not isinstance(each, str | os.PathLike) or not each:
            raise ValueError(f"data= lists either paths or dicts, but data[{position}] is {each!r:.60}.")
    names = tuple(map(_name, data))
    return names[0] if len(names) == 1 else names


def open_named(data: str | Sequence[str], split: str, **columns: str | None) -> TaskSet:
    from math_gym.data._stored_tasks import LabelledTasks, StoredTasks  # imports pyarrow

    layout = Layout(**columns)
    if isinstance(data, str) and not os.path.isdir(data):
        return StoredTasks([path.absolute() for path in locate(data, split)], layout)
    names = [data] if isinstance(data, str) else data
    # Only folders are listed again to see whether they have changed.
    fixed = {name: locate(name, split) for name in names if not os.path.isdir(name)}
    for folder in filter(os.path.isdir, names):
        if unread := in_folder(folder, split)[1]:
            message = f"{folder}: left out {unread[:10]}, which are packed, or are not named for a split as others are."
            warnings.warn(message, DataWarning, stacklevel=2)
    return LabelledTasks(partial(_listing, names, fixed, split), layout)


def _name(source: str | os.PathLike[str]) -> str:
    """A path is made absolute, so that it means the same file after a change of directory."""
    name = os.path.expanduser(source)
    return os.path.join(os.getcwd(), name) if isinstance(source, os.PathLike) or os.path.exists(name) else name


def _listing(names: Sequence[str], fixed: Mapping[str, list[Path]], split: str) -> dict[str, list[Path]]:
    """The files under each label: a source's name, and for a folder the path within it."""
    listing = []
    for name, label in zip(names, _shortest_ends(names), strict=True):
        if name in fixed:
            listing.append((label if os.path.isabs(name) else name, fixed[name]))
        else:
            prefix = f"{label}/" if len(names) > 1 else ""
            listing += [(prefix + path, [Path(name, path)]) for path in in_folder(name, split)[0]]
    counts = Counter(os.path.abspath(files[0]) for _, files in listing) + Counter(label for label, _ in listing)
    if twice := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"data= names {twice[0]} twice. To draw it more often, give it a weight in a Mix.")
    return dict(listing)


def _shortest_ends(names: Sequence[str]) -> list[str]:
    """Each one's last part, with as many of its folders as tell it from the others."""
    parts = [Path(os.path.normpath(name)).parts for name in names]
    ends = [["/".join(each[-count:]) for count in range(1, len(each) + 1)] for each in parts]
    counts = Counter(end for each in ends for end in each)
    return [next((end for end in each if counts[end] == 1), each[-1]) for each in ends]
