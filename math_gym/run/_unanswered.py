"""The rows of a user's file that have a problem and no answer. They make no task, but may leak a test problem."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow as pa

from math_gym.data import _store
from math_gym.data._batches import read_batches
from math_gym.data._cells import restore_latex
from math_gym.data._layout import Columns, Layout
from math_gym.data._reader import Reader
from math_gym.errors import DataError
from math_gym.task import Task

_NO_COLUMN = "(no answer)"


@dataclass(frozen=True)
class ProblemsAlone(Layout):
    """Of a file whose answers are passed over, if it has any."""

    def match(self, names: Sequence[str]) -> Columns:
        columns = Layout(self.problem_column, _NO_COLUMN).match([*names, _NO_COLUMN])
        return replace(columns, answers=[columns.problem], options=[])

    def recognises(self, names: Sequence[str]) -> int:
        return 2 * Layout(self.problem_column, _NO_COLUMN).recognises(names)


class Unanswered:
    """One file's such rows, as tasks whose ids are their numbers. `copy_without` takes it, with those as positions."""

    def __init__(self, path: Path, layout: Layout, label: str = "") -> None:
        self.files, self.layout, self._label = (path,), layout, label
        self._stamp = _store.stamp(path)
        self.row_count = 0
        """Of all the rows read so far."""

    def __iter__(self) -> Iterator[Task]:
        reader, self.row_count = None, 0
        try:
            for batch in read_batches(self.files[0], self.layout):
                texts = (reader := reader or Reader(batch)).read(batch)
                rows = zip(batch.places, texts["problem"].to_pylist(), texts["answer"].to_pylist(), strict=True)
                for place, problem, answer in rows:
                    self.row_count += 1
                    if problem and (not answer or isinstance(self.layout, ProblemsAlone)):
                        where = f"{batch.unit} {place}{self._label}"
                        yield Task(str(self.row_count), restore_latex(problem), None, {"where": where})
        except (OSError, ValueError, pa.ArrowException) as error:
            raise DataError(f"Cannot load {self.files[0]}: {str(error).rstrip('.')}.") from error

    def row_number(self, position: int) -> int:
        return position

    def is_stale(self) -> bool:
        return _store.stamp(self.files[0]) != self._stamp
