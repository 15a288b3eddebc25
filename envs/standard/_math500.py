"""MATH-500."""

import re

from math_gym.data import HubFile, Row
from math_gym.task import Task

from ._pinned import UNKNOWN_REVISION, PinnedSet

_WITH_THOUSANDS = re.compile(r"(?:\\\$)?[0-9]{1,3}(?:,(?:\\! ?)?[0-9]{3})+")


class MATH500(PinnedSet):
    """The 500 problems that OpenAI drew from the test split of MATH. Every decimal among the answers is exact."""

    source = HubFile("HuggingFaceH4/MATH-500", "test.jsonl", UNKNOWN_REVISION)
    columns = ("unique_id", "problem", "answer", "subject", "level")
    fingerprint = "25fc67731dec1688"

    def _task(self, position: int, row: Row) -> Task:
        reference = str(row["answer"]).strip()
        if _WITH_THOUSANDS.fullmatch(reference):  # or 58,500 could also be read as a list
            reference = re.sub(r",(?:\\! ?)?", "", reference)
        metadata = {"type": row["subject"], "level": row["level"]}
        return Task(str(row["unique_id"]), str(row["problem"]), reference, metadata)
