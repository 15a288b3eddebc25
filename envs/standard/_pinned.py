"""What the sets share: one file, a task for each row, and a fingerprint of the tasks."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import ClassVar

from math_gym.data import GitHubFile, HubFile, Row, check_fingerprint, read_rows, restore_latex, unusable
from math_gym.data._sources import OR_GENERATED
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.resources import Resources
from math_gym.errors import DataError
from math_gym.task import Task, TaskSet, Verdict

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
    errata: ClassVar[Mapping[str, str]] = {}
    """References that replace the published ones, by task id. docs/environments/standard.md gives the reasons."""
    also_right: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Other forms of a task's answer, which the checker can't tell to be the same."""

    @abstractmethod
    def _task(self, position: int, row: Row) -> Task:
        """Raises `ValueError` for a row that is not as expected."""

    def _tolerance(self, task: Task) -> float | None:
        """As `Resources.check_answer` takes it. A decimal in a contest's answer is exact."""
        return 0

    def _rows(self) -> list[Row]:
        return read_rows(self.source, self.columns)

    def load(self, split: str) -> TaskSet:
        try:
            return self._load()
        except DataError as error:
            raise DataError(str(error).removesuffix(OR_GENERATED)) from error.__cause__

    def _load(self) -> TaskSet:
        tasks: dict[str, Task] = {}
        for position, row in enumerate(self._rows()):
            try:
                task = self._task(position, row)
                task = replace(task, problem=restore_latex(task.problem).strip())
                if task.id in self.errata:
                    metadata = {**task.metadata, "published_answer": task.reference}
                    task = replace(task, reference=self.errata[task.id], metadata=metadata)
                if not task.problem or not task.reference:
                    raise ValueError("its problem or its answer is empty")
                if tasks.setdefault(task.id, task) is not task:
                    raise ValueError(f"the id {task.id!r} is repeated")
            except ValueError as error:
                raise unusable(self.source, f"row {position + 1} can't be used, since {error}") from error
        rows = [(task.id, task.problem, task.reference) for task in tasks.values()]
        return TaskSet(tasks.values(), check_fingerprint(type(self).__name__, rows, self.fingerprint))

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        assert task.reference is not None
        check = partial(
            resources.check_answer, answer=submission, question=task.problem, tolerance=self._tolerance(task)
        )
        if (verdict := check(reference=task.reference)).reward:
            return verdict
        others = (check(reference=each) for each in self.also_right.get(task.id, ()))
        return next((other for other in others if other.reward), verdict)

    def guess(self, task: Task) -> str:
        return r"\frac{17\pi}{23}"  # a reference may be any object, or have a tolerance, so it can't be nudged
