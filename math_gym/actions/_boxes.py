"""The boxes in a text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# The command alone, as in "put it in \boxed and stop", is no box.
BOX = re.compile(
    r"\\(?:boxed|fbox|framebox)(?![a-zA-Z])\s*+"
    r"(?:\{|\Z|(?P<bare>-?\d+(?:\.\d+)?|\\[a-zA-Z]+(?:\{[^{}]*+\})*+|[a-zA-Z](?![a-zA-Z])))"
)
BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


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
