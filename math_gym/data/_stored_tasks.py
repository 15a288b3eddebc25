"""A `TaskSet` that builds each task from its row on demand."""

import hashlib
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from math_gym.data import _store
from math_gym.data._cells import restore_latex, without_format_request
from math_gym.data._layout import Layout
from math_gym.data._sources import DataWarning
from math_gym.errors import DataError
from math_gym.task import Task, TaskSet


class StoredTasks(TaskSet):
    def __init__(self, files: Sequence[Path], layout: Layout, finish: Callable[[Task], Task] | None) -> None:
        self._files, self._layout, self._finish = tuple(files), layout, finish
        try:
            self._stamp = _store.stamp(files)
        except OSError as error:
            raise DataError(f"Cannot load {error.filename}: {error.strerror}.") from error
        self._small = _store.is_small(files)
        self._table, self._summary = _store.open_store(files, layout, self._stamp)
        if skipped := self._summary["skipped"]:
            named = self._summary["named"]
            more = f" and {skipped - len(named):,} more" if skipped > len(named) else ""
            source = files[0] if len(files) == 1 else files[0].parent
            message = f"{source}: skipped {skipped:,} with no problem or no answer: {', '.join(named)}{more}."
            warnings.warn(message, DataWarning, stacklevel=2)

    def __len__(self) -> int:
        return len(self._table)

    def __getitem__(self, index: Any) -> Any:
        position = range(len(self))[index]
        if isinstance(position, range):
            return [self[each] for each in position]
        row = {name: self._table[name][position].as_py() for name in self._table.column_names}
        file = bisect_right(self._summary["starts"], row["number"]) - 1
        metadata = {"where": _store.where(self._files, self._files[file], self._summary["units"][file], row["place"])}
        if row["type"]:
            metadata["type"] = row["type"]
        problem, answer = (restore_latex(row[name]).replace("\r\n", "\n").strip() for name in ("problem", "answer"))
        task_id = row["id"] if self._summary["own_ids"] else str(row["number"])
        task = Task(task_id, without_format_request(problem), answer, metadata)
        return task if self._finish is None else self._finish(task)

    def find(self, task_id: str) -> Task | None:
        if self._summary["own_ids"]:
            position = pc.index(self._table["id"], task_id).as_py()
        elif task_id.isdecimal() and len(task_id) < 20:
            position = bisect_left(self._table["number"], int(task_id), key=lambda number: number.as_py())
        else:
            return None
        return task if 0 <= position < len(self) and (task := self[position]).id == task_id else None

    def is_stale(self) -> bool:
        try:
            return _store.stamp(self._files) != self._stamp
        except OSError:
            return True

    @cached_property
    def fingerprint(self) -> str:  # type: ignore[override]
        """Of the problems and answers in order, however they were split into batches and files."""
        digest = hashlib.sha256()
        for name in ("problem", "answer"):
            lengths, text = hashlib.sha256(), hashlib.sha256()
            for chunk in filter(len, self._table[name].chunks):
                _, offsets, data = chunk.buffers()
                ends = np.frombuffer(offsets, np.int32, len(chunk) + 1, 4 * chunk.offset)
                lengths.update(np.diff(ends).tobytes())
                text.update(memoryview(data)[ends[0] : ends[-1]])
            digest.update(lengths.digest() + text.digest())
        return digest.hexdigest()[:16]

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ if self._small else self.__dict__ | {"_table": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if self._table is None:
            if self.is_stale():
                raise DataError(f"Cannot restore the tasks of {self._files[0]}: it has changed, or is not here.")
            self._table, _ = _store.open_store(self._files, self._layout, self._stamp)
