"""One declaration for the exam, and for each year the layout of its file."""

import re
from abc import abstractmethod
from typing import ClassVar

from math_gym.data import HubFile, check_fingerprint, read_rows, restore_latex, unusable
from math_gym.episode.benchmark import Benchmark
from math_gym.sandbox import Limits
from math_gym.task import Task, TaskSet

from .families import FAMILIES

_PLACES = [(exam, number) for exam in ("I", "II") for number in range(1, 16)]


class _AIME(Benchmark):
    families = FAMILIES

    year: ClassVar[int]
    source: ClassVar[HubFile]
    columns: ClassVar[tuple[str, str, str]]
    """Those of the row's key, the problem and the answer."""
    fingerprint: ClassVar[str]

    @abstractmethod
    def _keys(self) -> list[str]:
        """The file's key for each problem: exam I, then exam II."""

    def load(self, split: str) -> TaskSet:
        positions = {key: position for position, key in enumerate(self._keys())}
        found: dict[int, Task] = {}
        for row in read_rows(self.source, self.columns):
            key, problem, answer = (str(row[column]) for column in self.columns)
            position = positions.get(key.strip())
            if position is None or position in found:
                raise unusable(self.source, f"the {self.columns[0]} {key!r} is unknown or repeated")
            found[position] = self._task(*_PLACES[position], problem, answer)
        tasks = [found[position] for position in sorted(found)]
        rows = [(task.id, task.problem, task.reference) for task in tasks]
        return TaskSet(tasks, check_fingerprint(f"AIME{self.year}", rows, self.fingerprint))

    def prompt(self, task: Task, limits: Limits) -> str:
        if "family" in task.metadata and all(task.metadata["family"] != family.name for family in FAMILIES):
            return task.problem  # a user's family may have any answer
        return f"{task.problem}\n\nThe answer is an integer from 0 to 999."

    def plain_prompt(self, task: Task, limits: Limits) -> str:
        return task.problem

    def guess(self, task: Task) -> str:
        reference = task.reference or ""
        return str((int(reference) + 1) % 1000) if reference.isdecimal() else super().guess(task)

    def _task(self, exam: str, number: int, problem: str, answer: str) -> Task:
        task_id = f"{self.year}-{exam}-{number}"
        # Some copies of these files keep a unit, or store the answers as floats.
        integer = re.fullmatch(r"([0-9]{1,3})(?:\.0|\^\\circ|\^\{\\circ\})?", answer.strip())
        if integer is None:
            raise unusable(self.source, f"the answer of {task_id} is not an integer from 0 to 999")
        if not problem.strip():
            raise unusable(self.source, f"the problem of {task_id} is empty")
        metadata = {"year": self.year, "exam": exam, "number": number}
        return Task(task_id, restore_latex(problem).strip(), str(int(integer[1])), metadata)


class AIME2024(_AIME):
    """The 30 problems of the 2024 American Invitational Mathematics Examination. Answers are integers from 0 to 999."""

    year = 2024
    source = HubFile("Maxwell-Jia/AIME_2024", "aime_2024_problems.parquet", "8d88b2876a82a080e2f172cc9b25d0d9d2cb4792")
    columns = ("ID", "Problem", "Answer")
    fingerprint = "666d7fbcc3f569e9"

    def _keys(self) -> list[str]:
        return [f"2024-{exam}-{number}" for exam, number in _PLACES]


class AIME2025(_AIME):
    """The 30 problems of the 2025 American Invitational Mathematics Examination. Answers are integers from 0 to 999."""

    year = 2025
    source = HubFile(
        "yentinglin/aime_2025",
        "data/train-00000-of-00001-243207c6c994e1bd.parquet",
        "6f71d77b0b89b9dabe07ab466c51df33f514df7f",
    )
    columns = ("id", "problem", "answer")
    fingerprint = "039d5636b7dbd813"

    def _keys(self) -> list[str]:
        return [str(key) for key in range(30)]


class AIME2026(_AIME):
    """The 30 problems of the 2026 American Invitational Mathematics Examination. Answers are integers from 0 to 999."""

    year = 2026
    source = HubFile(
        "MathArena/aime_2026", "data/train-00000-of-00001.parquet", "d2de22f3c656b4f56cf8981212186377d1e23bc3"
    )
    columns = ("problem_idx", "problem", "answer")
    fingerprint = "e64e9c44c2a31509"

    def _keys(self) -> list[str]:
        return [str(key) for key in range(1, 31)]
