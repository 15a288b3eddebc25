"""Minerva's problems from MIT OpenCourseWare."""

from math_gym.actions import last_boxed
from math_gym.data import Row
from math_gym.task import Task

from ._pinned import PinnedSet, in_qwen


class Minerva(PinnedSet):
    """272 problems from MIT's undergraduate science courses, also known as OCWCourses."""

    source = in_qwen("minerva_math", "0e656b430d3a0a1dab6aa853f453ba3805e28e2cabe4fc72486a897cc09d8ba2")
    columns = ("idx", "problem", "solution", "type")
    fingerprint = "d117ab5b394e5834"

    def _task(self, position: int, row: Row) -> Task:
        reference = (last_boxed(str(row["solution"])) or "").strip()
        return Task(str(row["idx"]), str(row["problem"]), reference, {"type": str(row["type"]).partition(" (")[0]})
