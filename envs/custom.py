"""A user's own problems, from files, a hub data set or rows in memory."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from math_gym.data.own import Table, named, open_named
from math_gym.episode.benchmark import Benchmark
from math_gym.task import TaskSet


@dataclass(frozen=True, kw_only=True)
class Custom(Benchmark):
    """Poses your own problems, and grades the answers with the checker.

    Args:
        data: The path of a Parquet, Arrow, JSON Lines, JSON, CSV or TSV file, or of a folder of them; a data set on the
            Hugging Face hub as `owner/name` or `owner/name/folder`; a list of any of those; or the rows themselves,
            as a list of dicts, a `datasets.Dataset` or a `pyarrow.Table`. Rows are saved in the cache, and this field
            then holds that file's path.
        problem_column: The column that holds the problems. By default it is recognised by its name.
        answer_column: The column that holds the answers. By default it is recognised by its name.
        encoding: The encoding of a text file, such as `"windows-1251"`. UTF-8, UTF-16, UTF-32 and Windows-1252 are
            recognised without it.
    """

    splits = ("test", "train", "validation")

    data: str | os.PathLike[str] | Sequence[Any] | Table = ""
    problem_column: str | None = None
    answer_column: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        for column in (self.problem_column, self.answer_column):
            if not isinstance(column, str | None):
                raise TypeError(f"problem_column and answer_column take a column's name, not {column!r}.")
        if not isinstance(self.encoding, str | None):
            raise TypeError(f"encoding takes a name, such as 'windows-1251', not {self.encoding!r}.")
        object.__setattr__(self, "data", named(self.data))

    def load(self, split: str) -> TaskSet:
        assert isinstance(self.data, str | tuple)
        return open_named(
            self.data,
            split,
            problem_column=self.problem_column,
            answer_column=self.answer_column,
            encoding=self.encoding,
        )
