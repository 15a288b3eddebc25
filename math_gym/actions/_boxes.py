"""The boxes in a text, and the result that a worked solution in a data file marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The command alone, as in "put it in \boxed and stop", is no box.
BOX = re.compile(
    r"\\(?:boxed|fbox|framebox)(?![a-zA-Z])\s*+"
    r"(?:\{|\Z|(?P<bare>-?\d+(?:\.\d+)?|\\[a-zA-Z]+(?:\{[^{}]*+\})*+|[a-zA-Z](?![a-zA-Z])))"
)
BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_SOLUTION_BOX = re.compile(r"\\(?:boxed|fbox)(?![A-Za-z])\s*+(?:\{|(?P<bare>[^$\n]*))")
_JOINER = re.compile(r"(?:[\s$,]|\\[ ,()]|\\text\{[\s,]*(?:and|or)\s*\}|and|or)*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


class Mark(NamedTuple):
    """A box or a stated answer, and where it stands."""

    start: int
    end: int
    text: str
    is_box: bool = True
    is_closed: bool = True


def boxes(text: str, opening: re.Pattern[str] = BOX) -> Iterator[Mark]:
    """The outermost boxes, in order. One that is never closed takes the rest of the text."""
    position = 0
    while match := opening.search(text, position):
        box = _box(text, match)
        position = box.end
        yield box


def _box(text: str, opening: re.Match[str]) -> Mark:
    if opening["bare"] is not None:
        return Mark(*opening.span(), opening["bare"].rstrip(". "))
    depth = 1
    for brace in BRACE.finditer(text, opening.end()):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return Mark(opening.start(), brace.end(), text[opening.end() : brace.start()])
    return Mark(opening.start(), len(text), "", is_closed=False)


def last_boxed(text: str) -> str | None:
    r"""The content of the last `\boxed{}`, the innermost if they nest. None if there is none, or it is cut off.

    It reads nothing around the box. To find what a response answers, use `final_answer`.
    """
    last = None
    while match := BOX.search(text, last.start() + 1 if last else 0):
        last = match
    box = last and _box(text, last)
    return box.text if box and box.is_closed else None


def solution_answer(text: str) -> str | None:
    """The result of a worked solution: what follows `####`, or its last box, with the boxes listed right before it.

    A solution is trusted, so nothing in it is taken for a hedge or for reasoning. None if it marks no result.
    """
    _, mark, result = text.rpartition("####")
    result = result.strip()
    if mark and "\n" not in result and not _SOLUTION_BOX.search(result):  # else it is a Markdown heading
        return result.replace(",", "") if _THOUSANDS.fullmatch(result) else result
    contents: list[str] = []
    end = 0
    for box in boxes(text, _SOLUTION_BOX):
        if not _JOINER.fullmatch(text, end, box.start):
            contents = []
        contents.append(box.text.strip())
        end = box.end
    return ", ".join(filter(None, dict.fromkeys(contents))) if contents else None
