"""Three contests of recent years."""

import re

from math_gym.data import HubFile, Row
from math_gym.task import Task

from ._pinned import UNKNOWN_REVISION, PinnedSet, in_qwen

_ARENA_FILE = "data/train-00000-of-00001.parquet"


class AMC23(PinnedSet):
    """40 problems of the 2023 American Mathematics Competitions 12A and 12B, reworded to have integer answers."""

    source = in_qwen("amc23", "43707e1ca784602d8479de24ee8ce36609dbebc46dd152b0b12a46611aa898a4")
    columns = ("problem", "answer", "url")
    fingerprint = "cc75c6ea3a16cf3f"

    def _task(self, position: int, row: Row) -> Task:
        place = re.search(r"AMC_(12[AB])_Problems/Problem_([0-9]+)$", str(row["url"]))
        integer = re.fullmatch(r"(-?[0-9]+)(?:\.0)?", str(row["answer"]))  # the file has floats
        if place is None or integer is None:
            raise ValueError("its url names no problem of the AMC 12, or its answer is not an integer")
        exam, number = place.groups()
        return Task(f"2023-{exam}-{number}", str(row["problem"]), integer[1], {"exam": exam, "number": int(number)})


class _MathArena(PinnedSet):
    columns = ("problem_idx", "problem", "answer")

    def _task(self, position: int, row: Row) -> Task:
        subjects = [subject.strip() for subject in row.get("problem_type") or ()]
        metadata = {"type": subjects[0], "subjects": subjects} if subjects else {}
        return Task(str(row["problem_idx"]), str(row["problem"]), str(row["answer"]).strip(), metadata)


class HMMT2025(_MathArena):
    """The 30 problems of the February 2025 Harvard-MIT Mathematics Tournament, as MathArena published them."""

    source = HubFile("MathArena/hmmt_feb_2025", _ARENA_FILE, UNKNOWN_REVISION)
    fingerprint = "8cbd52b1eea3681e"


class BRUMO2025(_MathArena):
    """The 30 problems of the 2025 Brown University Math Olympiad, as MathArena published them."""

    source = HubFile("MathArena/brumo_2025", _ARENA_FILE, UNKNOWN_REVISION)
    fingerprint = "b9d59c7b75707b55"
