"""A user's own problems, from a file or a hub data set."""

import os
from dataclasses import dataclass

from math_gym.data import locate, open_tasks
from math_gym.episode.benchmark import Benchmark
from math_gym.task import TaskSet


@dataclass(frozen=True, kw_only=True)
class Custom(Benchmark):
    """Poses your own problems, and grades the answers with the checker.

    Args:
        data: The path of a Parquet, JSON Lines, JSON, CSV or TSV file, or a data set on the Hugging Face hub as
            `owner/name` or `owner/name/folder`.
        problem_column: The column that holds the problems. By default it is recognised by its name.
        answer_column: The column that holds the answers. By default it is recognised by its name.
        encoding: The encoding of a text file, such as `"windows-1251"`. UTF-8, UTF-16, UTF-32 and Windows-1252 are
            recognised without it.
    """

    splits = ("test", "train", "validation")

    data: str | os.PathLike[str] = ""
    problem_column: str | None = None
    answer_column: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.data, str | os.PathLike) or not self.data:
            raise ValueError(
                "Custom needs data=, the path of a Parquet, JSON Lines, JSON, CSV or TSV file, "
                f"or a hub data set's name, not {self.data!r:.60}."
            )
        for column in (self.problem_column, self.answer_column):
            if not isinstance(column, str | None):
                raise TypeError(f"problem_column and answer_column take a column's name, not {column!r}.")
        if not isinstance(self.encoding, str | None):
            raise TypeError(f"encoding takes a name, such as 'windows-1251', not {self.encoding!r}.")
        data = os.path.expanduser(self.data)
        # Absolute, so that it means the same file after a change of directory.
        is_local = isinstance(self.data, os.PathLike) or os.path.exists(data)
        object.__setattr__(self, "data", os.path.join(os.getcwd(), data) if is_local else data)

    def load(self, split: str) -> TaskSet:
        files = locate(os.fspath(self.data), split)
        return open_tasks(
            files, problem_column=self.problem_column, answer_column=self.answer_column, encoding=self.encoding
        )
