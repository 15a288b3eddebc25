"""GSM8K."""

import re

from math_gym.data import GitHubFile, Row
from math_gym.task import Task

from ._pinned import PinnedSet


class GSM8K(PinnedSet):
    """The 1,319 word problems of the test split of Grade School Math 8K. Answers are integers."""

    source = GitHubFile(
        "openai/grade-school-math",
        "grade_school_math/data/test.jsonl",
        "3101c7d5072418e28b9008a6636bde82a006892c",
        "3730d312f6e3440559ace48831e51066acaca737f6eabec99bccb9e4b3c39d14",
    )
    columns = ("question", "answer")
    fingerprint = "1697c04cb3d1f19a"

    def _task(self, position: int, row: Row) -> Task:
        if (result := re.search(r"#### (-?[0-9][0-9,]*)\s*\Z", str(row["answer"]))) is None:
            raise ValueError("its answer does not end in '####' and an integer")
        return Task(str(position), str(row["question"]), result[1].replace(",", ""))
