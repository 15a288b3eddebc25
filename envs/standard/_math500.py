"""MATH-500."""

from math_gym.data import HubFile, Row
from math_gym.task import Task

from ._pinned import UNKNOWN_REVISION, PinnedSet


class MATH500(PinnedSet):
    """The 500 problems that OpenAI drew from the test split of MATH. Every decimal among the answers is exact."""

    source = HubFile("HuggingFaceH4/MATH-500", "test.jsonl", UNKNOWN_REVISION)
    columns = ("unique_id", "problem", "answer", "subject", "level")
    fingerprint = "d561406e0f225441"

    def _task(self, position: int, row: Row) -> Task:
        metadata = {"type": row["subject"], "level": row["level"]}
        return Task(str(row["unique_id"]), str(row["problem"]), str(row["answer"]).strip(), metadata)
