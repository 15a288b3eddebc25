"""The result that a worked solution in a data file marks."""

import re
from itertools import pairwise

from math_gym.actions._boxes import boxes
from math_gym.actions._closing import joined_boxes

_BOX = re.compile(r"\\(?:boxed|fbox)(?![A-Za-z])\s*+(?:\{|(?P<bare>[^$\n]*))")
_JOINER = re.compile(r"(?:[\s$,]|\\[ ,()]|\\text\{[\s,]*(?:and|or)\s*\}|and|or)*")
_RESTATES = re.compile(
    r"(?:[\s$,.(]|\\[ ,()])*+(?:=|(?:or,? )?equivalently|i\.e\.|(?:that|this|which) (?:is|equals)\b[a-z ]{0,30})"
    r"(?:[\s$,]|\\[ ,()])*+",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")


def solution_answer(text: str) -> str | None:
    """The result of a worked solution: what follows `####`, or the boxes of its closing statement as one text.

    A solution is trusted, so nothing in it is taken for a hedge or for reasoning. None if it marks no result.
    """
    _, mark, result = text.rpartition("####")
    result = result.strip()
    if mark and "\n" not in result and not _BOX.search(result):  # else it is a Markdown heading
        return result.replace(",", "") if _THOUSANDS.fullmatch(result) else result
    if not (marks := [box._replace(text=box.text.strip()) for box in boxes(text, _BOX)]):
        return None
    first = len(marks) - 1
    while first and _JOINER.fullmatch(text, marks[first - 1].end, marks[first].start):
        first -= 1
    listed = list(dict.fromkeys(box.text for box in marks[first:] if box.text))
    if not first or not listed:
        return ", ".join(listed)
    fresh = [box for box, later in pairwise(marks) if not _RESTATES.fullmatch(text, box.end, later.start)]
    stated = joined_boxes(text, [box for box in (*fresh, marks[-1]) if box.text])
    return ", ".join(stated if len(stated) > len(listed) or len(stated) == len(listed) == 1 else listed)
