"""What is worth knowing about a user's data before training on it."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from math_gym import grading
from math_gym.data._references import is_placeholder, lacks_option
from math_gym.task import Task

OVERLAP = "test overlap"
_SHINGLE = 4
_SHARE_FOR_OVERLAP = 0.7
_MOST_PROBLEMS_SHARING = 3
"""A phrase in more test problems than this is stock wording, and is no evidence."""
_PIECE = re.compile(r"[^\W\d_]+|\d+|[-+=<>^/!]")
_LAYOUT = re.compile(
    r"\\(?:left|right|[bB]igg?[lr]?|text\w*|math\w+|operatorname|displaystyle|q?quad|cdot|times|[lc]?dots\w?|overline|"
    r"(?:begin|end)\{\w+\*?\})(?![A-Za-z])|\[asy\].*?\[/asy\]",
    re.DOTALL,
)
_SYNONYMS = {"dfrac": "frac", "tfrac": "frac", "dbinom": "binom", "tbinom": "binom", "neq": "ne"} | {
    spelling: name for name in ("le", "ge") for spelling in (f"{name}q", f"{name}qslant")
}
_DOUBTS = (
    (r"-?0,\d\d+|-?0,5", "is read as two values: for a decimal, write a point"),
    (r"-?\d+\.\d*(0{9}|9{9})\d{1,3}", "looks like a float's rounding error, and every digit must match"),
)
_SIGNS = str.maketrans({"≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "√": r"\sqrt ", "°": r"^\circ "})


@dataclass(frozen=True)
class Flaw:
    kind: str
    where: str
    detail: str
    position: int
    """Of the task, from 0."""
    task_id: str = ""
    """Given for an overlap."""


def audit(tasks: Iterable[Task], test_splits: Mapping[str, Iterable[Task]]) -> Iterator[Flaw]:
    """A task with no reference is looked at only for overlap."""
    tests = _TestProblems(test_splits)
    first: dict[bytes, tuple[str, str]] = {}
    for position, task in enumerate(tasks):
        where, reference = str(task.metadata.get("where", task.id)), task.reference or ""
        pieces = _pieces(task.problem)
        match = tests.overlapping(pieces)
        overlap = [] if match is None else [Flaw(OVERLAP, where, f"is close to {match}", position, task.id)]
        if not reference:
            yield from overlap
            continue
        key = hashlib.blake2b(" ".join(pieces).encode("utf-8", "surrogatepass"), digest_size=12).digest()
        if key not in first:
            first[key] = where, reference
        elif grading.grade(reference=first[key][1], answer=reference).reward:
            yield Flaw("duplicate", where, f"repeats {first[key][0]}", position)
        else:
            yield Flaw("duplicate", where, f"repeats {first[key][0]}, with another answer", position)
        if doubt := _doubt(task.problem, reference):
            yield Flaw("doubtful reference", where, f"{reference[:60]!r} {doubt}", position)
        elif not grading.can_read(reference):
            yield Flaw("unreadable reference", where, f"only the same words would match {reference[:60]!r}", position)
        yield from overlap


def _doubt(problem: str, reference: str) -> str | None:
    if is_placeholder(reference):
        return "looks like a missing value"
    if lacks_option(problem, reference):
        return "looks like an option's letter, but the problem shows no such option"
    return next((text for pattern, text in _DOUBTS if re.fullmatch(pattern, reference)), None)


def _pieces(problem: str) -> list[str]:
    """Its words, numbers and signs, whatever the spacing and the LaTeX around them."""
    text = _LAYOUT.sub(" ", grading.normalise(problem).translate(_SIGNS))
    return [_SYNONYMS.get(piece, piece) for piece in _PIECE.findall(text.lower())]


def _joined(pieces: list[str]) -> str:
    return f" {' '.join(pieces)} "


def _shingles(pieces: list[str]) -> set[tuple[str, ...]]:
    return set(zip(*(pieces[start:] for start in range(_SHINGLE)), strict=False))


class _TestProblems:
    def __init__(self, splits: Mapping[str, Iterable[Task]]) -> None:
        owners = defaultdict(list)
        whole: dict[str, str] = {}
        posed: set[str] = set()  # by an earlier benchmark: counted again, its phrases would pass for stock wording
        for name, tasks in splits.items():
            new = [task for task in tasks if task.problem not in posed]
            posed.update(task.problem for task in new)
            for task in new:
                pieces = _pieces(task.problem)
                whole[f"{name} {task.id}"] = _joined(pieces)
                for shingle in _shingles(pieces):
                    owners[shingle].append(f"{name} {task.id}")
        self._owners = {shingle: names for shingle, names in owners.items() if len(names) <= _MOST_PROBLEMS_SHARING}
        self._sizes = Counter(name for names in self._owners.values() for name in names)
        # Such a problem is short, or is one of many on a shared preamble, and is looked for whole.
        self._with_few_phrases = {name: text for name, text in whole.items() if self._sizes[name] < _SHINGLE}

    def overlapping(self, pieces: list[str]) -> str | None:
        """A test problem most of whose own phrases it holds. Text around the problem doesn't hide it."""
        shared = Counter(name for shingle in _shingles(pieces) for name in self._owners.get(shingle, ()))
        shares = {name: count / self._sizes[name] for name, count in shared.items() if count >= _SHINGLE}
        best = max(sorted(shares), key=shares.__getitem__, default=None)
        if best is not None and shares[best] >= _SHARE_FOR_OVERLAP:
            return best
        joined = _joined(pieces)
        return next((name for name, text in self._with_few_phrases.items() if text in joined), None)
