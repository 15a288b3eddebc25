"""`TaskSet`s that build each task from its row on demand."""

import hashlib
import json
import warnings
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np

from math_gym._forks import cached_property
from math_gym.data import _store
from math_gym.data._cells import restore_latex, without_format_request
from math_gym.data._layout import Layout
from math_gym.data._sources import DataWarning
from math_gym.errors import DataError
from math_gym.task import Task, TasksOnDemand

_LOW_HALF = (1 << 32) - 1
_DERIVED = ("_columns", "_index", "_numbers")


class StoredTasks(TasksOnDemand):
    """The rows of one file, or of the shards of one data set, which are numbered through."""

    def __init__(
        self,
        files: Sequence[Path],
        layout: Layout,
        finish: Callable[[Task], Task] | None = None,
        shared: set[Path] | None = None,
    ) -> None:
        self._files, self._layout, self._finish = tuple(files), layout, finish
        try:
            self._stamps = list(map(_store.stamp, files))
            self._shared = _store.to_share(files) if shared is None else shared.intersection(files)
        except OSError as error:
            raise DataError(f"Cannot load {error.filename}: {error.strerror}.") from error
        self._open()
        if not self:
            raise DataError(f"Cannot load {files[0]}: no row has both a problem and an answer.")
        self._warn()

    def _open(self) -> None:
        opening = zip(self._files, self._stamps, strict=True)
        stores = [_store.open_store(path, self._layout, stamp, path in self._shared) for path, stamp in opening]
        self._batches = [batch for store in stores for batch in store.batches]
        self._summaries, self._mappings = [store.summary for store in stores], [store.mapping for store in stores]
        self._file_of = [file for file, store in enumerate(stores) for _ in store.batches]
        self._starts = [0, *accumulate(map(len, self._batches))]
        self._rows_before = [0, *accumulate(summary["rows"] for summary in self._summaries)]

    def _warn(self) -> None:
        source = self._files[0] if len(self._files) == 1 else self._files[0].parent
        if skipped := sum(summary["skipped"] for summary in self._summaries):
            named = [self._where(file, at) for file, summary in enumerate(self._summaries) for at in summary["named"]]
            named = named[: _store.MOST_ROWS_NAMED]
            more = f" and {skipped - len(named):,} more" if skipped > len(named) else ""
            message = f"{source}: skipped {skipped:,} with no problem or no answer: {', '.join(named)}{more}."
            warnings.warn(message, DataWarning, stacklevel=3)
        for path, summary in zip(self._files, self._summaries, strict=True):
            for note in summary["notes"]:
                warnings.warn(f"{path}: {note}.", DataWarning, stacklevel=3)

    def _where(self, file: int, place: int) -> str:
        where = f"{self._summaries[file]['unit']} {place}"
        return where if len(self._files) == 1 else f"{where} of {self._files[file].name}"

    def __len__(self) -> int:
        return self._starts[-1]

    def _at(self, position: int) -> Task:
        batch, row = _place(self._starts, position)
        file, (arrays, names) = self._file_of[batch], self._columns[batch]
        _store.touch(self._batches[batch], self._mappings[file])
        problem, answer, task_id, kind, number, place, _, *other = [array[row].as_py() for array in arrays]
        metadata = json.loads(other[0]) if names == [""] else dict(zip(names, other, strict=True))
        metadata["where"] = self._where(file, place)
        if kind:
            metadata["type"] = kind
        if self._index is None:
            if task_id:
                metadata[self._summaries[file]["id_column"]] = task_id
            task_id = str(self._rows_before[file] + number)
        problem, answer = (restore_latex(text).replace("\r\n", "\n").strip() for text in (problem, answer))
        task = Task(task_id, without_format_request(problem), answer, metadata)
        return task if self._finish is None else self._finish(task)

    def find(self, task_id: str) -> Task | None:
        if (keys := self._index) is not None:
            lowest = _store.id_hash(task_id) << 32
            found = keys[keys.searchsorted(np.uint64(lowest)) : keys.searchsorted(np.uint64(lowest | _LOW_HALF))]
            positions = [key & _LOW_HALF for key in found.tolist()]
        elif task_id.isdecimal() and len(task_id) < 19:
            positions = [min(int(self._numbers.searchsorted(int(task_id))), len(self) - 1)]
        else:
            return None
        return next((task for position in positions if (task := self[position]).id == task_id), None)

    @property
    def files(self) -> tuple[Path, ...]:
        return self._files

    @property
    def layout(self) -> Layout:
        return self._layout

    @property
    def row_count(self) -> int:
        """With the rows that were skipped."""
        return int(self._rows_before[-1])

    def row_number(self, position: int) -> int:
        """Of a task's row, counted from 1 with the rows that were skipped."""
        return int(self._numbers[position])

    def chunks(self, name: str) -> Iterator[Any]:
        """One of the store's own columns, a batch at a time."""
        return (self._chunk(batch, name) for batch in range(len(self._batches)))

    def _chunk(self, batch: int, name: str) -> Any:
        _store.touch(self._batches[batch], self._mappings[self._file_of[batch]])
        return self._batches[batch].column(_store.COLUMNS.index(name))  # metadata may have the same name

    @cached_property
    def _columns(self) -> list[tuple[list[Any], list[str]]]:
        """Each batch's arrays, and the names of its metadata. Arrow would make these objects anew for every task."""
        return [(batch.columns, batch.schema.names[len(_store.COLUMNS) :]) for batch in self._batches]

    @cached_property
    def _numbers(self) -> Any:
        chunks = zip(self._file_of, self.chunks("number"), strict=True)
        return np.concatenate([self._rows_before[file] + numbers.to_numpy() for file, numbers in chunks])

    @cached_property
    def _index(self) -> Any:
        """For each row, its id's hash above its position, sorted. None if an id is missing or repeats."""
        if any(self._summaries[file]["id_column"] is None for file in self._file_of):
            return None
        keys = np.arange(len(self), dtype=np.uint64)
        for start, chunk in zip(self._starts, self.chunks("id_hash"), strict=False):
            keys[start : start + len(chunk)] |= chunk.to_numpy().astype(np.uint64) << np.uint64(32)
        keys.sort()
        hashes = (keys >> np.uint64(32)).astype(np.uint32)
        repeats = hashes[1:] == hashes[:-1]
        seen = {""}  # whose hash is 0
        for key in keys[np.append(repeats, False) | np.append(False, repeats) | (hashes == 0)]:
            batch, row = _place(self._starts, int(key) & _LOW_HALF)
            if (task_id := self._chunk(batch, "id")[row].as_py()) in seen:
                return None
            seen.add(task_id)
        return keys

    def is_stale(self) -> bool:
        try:
            return list(map(_store.stamp, self._files)) != self._stamps
        except OSError:
            return True

    @cached_property
    def fingerprint(self) -> str:  # type: ignore[override]
        return _fingerprint([self])

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name not in _DERIVED}
        return state | {"_batches": None, "_mappings": None} if self._shared else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["_batches"] is None:
            if self.is_stale():
                raise DataError(f"Cannot restore the tasks of {self._files[0]}: it has changed, or is not here.")
            self._open()


class LabelledTasks(TasksOnDemand):
    """The tasks of several sources in turn. An id is `label/id`, so no source's ids depend on another's rows."""

    def __init__(self, listing: Callable[[], Mapping[str, Sequence[Path]]], layout: Layout) -> None:
        self._listing, self._files = listing, listing()
        shared = _store.to_share([path for files in self._files.values() for path in files if path.exists()])
        self._parts = {label: StoredTasks(files, layout, shared=shared) for label, files in self._files.items()}
        self._labels = list(self._parts)
        self._starts = [0, *accumulate(map(len, self._parts.values()))]

    def __len__(self) -> int:
        return self._starts[-1]

    def _at(self, position: int) -> Task:
        part, own_position = _place(self._starts, position)
        return self._labelled(label := self._labels[part], self._parts[label][own_position])

    def find(self, task_id: str) -> Task | None:
        for label in accumulate(task_id.split("/")[:-1], "{}/{}".format):  # a label and an id may both hold a slash
            if label in self._parts and (task := self._parts[label].find(task_id[len(label) + 1 :])):
                return self._labelled(label, task)
        return None

    @staticmethod
    def _labelled(label: str, task: Task) -> Task:
        where = f"{task.metadata['where']} of {label}"
        return replace(task, id=f"{label}/{task.id}", metadata={**task.metadata, "where": where})

    def is_stale(self) -> bool:
        try:
            return any(part.is_stale() for part in self._parts.values()) or self._listing() != self._files
        except DataError:
            return True

    @cached_property
    def fingerprint(self) -> str:  # type: ignore[override]
        return _fingerprint(self._parts.values())


def _place(starts: list[int], position: int) -> tuple[int, int]:
    part = bisect_right(starts, position) - 1
    return part, position - starts[part]


def _fingerprint(parts: Collection[StoredTasks]) -> str:
    """Of the problems and answers in order, however they were split into batches and files."""
    digest = hashlib.sha256()
    for name in ("problem", "answer"):
        lengths, text = hashlib.sha256(), hashlib.sha256()
        for chunk in (chunk for part in parts for chunk in part.chunks(name)):
            _, offsets, data = chunk.buffers()
            ends = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
            lengths.update(np.diff(ends).tobytes())
            text.update(memoryview(data)[ends[0] : ends[-1]])
        digest.update(lengths.digest() + text.digest())
    return digest.hexdigest()[:16]
