"""IMO-AnswerBench."""

import csv
import io
import re

from math_gym.data import GitHubFile, Row, fetch, unusable
from math_gym.task import Task

from ._pinned import PinnedSet

# A problem that lacks its closing quote runs on into its answer, and the category is then read as the answer.
_UNCLOSED_PROBLEM = re.compile(r'^(?=,")', re.MULTILINE)
# As published, the checker would pass over the words in them, and pay for another condition.
_ERRATA = {
    "imo-bench-algebra-029": r"g(x) = \frac{1}{3} ((2x)^a + (2x)^{-a}), a > 0",
    "imo-bench-algebra-038": r"\{(c, v) : c > 1, v > 1, \frac{\log c}{\log v} \in \mathbb{Q}\}",
    "imo-bench-algebra-098": r"(a, b, c) = p(-2, 1, 0) + q(1, -2, 1), p \ge 0, q \ge 0",
    "imo-bench-geometry-078": r"\begin{cases} 1 & \text{if the triangle is isosceles} \\ "
    r"2 & \text{otherwise} \end{cases}",
}


class IMOAnswerBench(PinnedSet):
    """The 400 olympiad problems of IMO-AnswerBench, version 2, which were altered so that recall doesn't help."""

    source = GitHubFile(
        "google-deepmind/superhuman",
        "imobench/answerbench_v2.csv",
        "a02069ef66dbae4c5b0713ba0dc144a35375558f",
        "275877a9d988d85278fad3a5f8a41d7f83393a60bf259531ec0a5161e6b21cf9",
    )
    columns = ("Problem ID", "Problem", "Short Answer", "Category", "Subcategory", "Source")
    fingerprint = "d0c5223b6c4544da"
    errata = _ERRATA

    def _rows(self) -> list[Row]:
        path = fetch(self.source)
        try:
            text = _UNCLOSED_PROBLEM.sub('"', path.read_text(encoding="utf-8-sig"))
            header, *records = [*filter(None, csv.reader(io.StringIO(text), strict=True))] or [[]]
            if tuple(header) != self.columns or any(len(record) != len(header) for record in records):
                raise ValueError(f"its rows don't all have the columns {list(self.columns)}")
        except (OSError, ValueError, csv.Error) as error:
            raise unusable(self.source, f"{path} is unreadable ({error})") from error
        return [dict(zip(header, record, strict=True)) for record in records]

    def _task(self, position: int, row: Row) -> Task:
        metadata = {"type": row["Category"], "subcategory": row["Subcategory"], "contest": row["Source"]}
        return Task(row["Problem ID"], row["Problem"], row["Short Answer"].strip(), metadata)
