"""What the sets share: one file, a task for each row, and a fingerprint of the tasks."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

from math_gym.data import GitHubFile, HubFile, Row, check_fingerprint, read_rows, restore_latex, unusable
from math_gym.episode.benchmark import Benchmark
from math_gym.task import Task, TaskSet

UNKNOWN_REVISION = "main"
"""For a hub data set whose revision was not recorded. The fingerprint alone pins its rows."""


def in_qwen(folder: str, sha256: str) -> GitHubFile:
    """The copy in Qwen2.5-Math's evaluation suite, on which most published scores were measured."""
    path = f"evaluation/data/{folder}/test.jsonl"
    return GitHubFile("QwenLM/Qwen2.5-Math", path, "a45202bd16f1ec06f433442dc1152d0074773465", sha256)


class PinnedSet(Benchmark):
    source: ClassVar[HubFile | GitHubFile]
    columns: ClassVar[tuple[str, ...]]
    """Those in which every row must have a value."""
    fingerprint: ClassVar[str]

    @abstractmethod
    def _task(self, position: int, row: Row) -> Task:
        """Raises `ValueError` for a row that is not as expected."""

    def _rows(self) -> list[Row]:
        return read_rows(self.source, self.columns)

    def load(self, split: str) -> TaskSet:
        tasks: dict[str, Task] = {}
        for position, row in enumerate(self._rows()):
            try:
                task = self._task(position, row)
                task = replace(task, problem=restore_latex(task.problem).strip())
                if not task.problem or not task.reference:
                    raise ValueError("its problem or its answer is empty")
                if tasks.setdefault(task.id, task) is not task:
                    raise ValueError(f"the id {task.id!r} is repeated")
            except ValueError as error:
                raise unusable(self.source, f"row {position + 1} can't be used, since {error}") from error
        rows = [(task.id, task.problem, task.reference) for task in tasks.values()]
        return TaskSet(tasks.values(), check_fingerprint(type(self).__name__, rows, self.fingerprint))

    def guess(self, task: Task) -> str:
        return r"\frac{17\pi}{23}"  # a reference may be any object, or have a tolerance, so it can't be nudged
