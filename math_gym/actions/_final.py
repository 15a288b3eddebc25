"""The one answer that a response commits to. Everything that grades a response finds its answer here."""

import re
from collections import deque
from enum import IntEnum
from typing import NamedTuple

from math_gym.actions._boxes import BOX, Mark, boxes
from math_gym.actions._closing import DENIED, HEDGED, MOST_MARKS, closing_answer
from math_gym.actions._parse import outside_reasoning
from math_gym.actions._statements import WORD, has_mathematics, statements
from math_gym.limits import MAX_ANSWER_CHARACTERS

_UNFINISHED = "The response holds only reasoning or code, or breaks off in a box."
_NESTED = "The response marks an answer inside an answer too many times."
_MOST_READINGS = 6
_REACH = 2 * MAX_ANSWER_CHARACTERS
"""How far back from its last box, or else from its end, a response is read."""

MAY_BE_PROSE = re.compile(r"box|[\n`#~]|\*\*|<[/|｜]|(?<![\\A-Za-z])(?:[A-Za-z]{4}|[A-Za-z]{2,3}[ >])")
"""A text without any of this is a bare formula."""
_BOXED_NUMBER = re.compile(r"\s*+\$?\\boxed\{(-?[0-9]++)\}\$?\s*+")
_NOT_ITS_OWN = re.compile(
    r"```(?P<language>[A-Za-z][\w+-]*+(?=\s))?(?P<code>(?:[^`]++|`(?!``))*+)(?P<closer>```(?![A-Za-z]))?"
    r"|<(?P<tag>tool_call|tool_response|tool_result|interpreter|code|python)>.*?(?:</(?P=tag)>|\Z)"
    r"(?:\s*+<(?P<reply>output|result)>.*?(?:</(?P=reply)>|\Z))?"
    r"|\[TOOL_RESULTS].*?(?:\[/TOOL_RESULTS]|\Z)|<｜tool▁output▁begin｜>.*?(?:<｜tool▁output▁end｜>|\Z)"
    r"|~(?<!\S~)~[^~\s][^~\n]{0,80}~~(?!\S)",
    re.DOTALL,
)
_TAG = re.compile("<[a-z｜][a-z]{3}")
_PLACEHOLDER = re.compile(r"answer|\A(?:\\[lc]?dots|\W)*+\Z(?<![∞∅])", re.IGNORECASE)
_LABEL = re.compile(r"answer[*_ ]*+:|<answer>|####", re.IGNORECASE)
_NOT_CODE = (None, "text", "plaintext", "latex", "tex", "math", "markdown")
_SUPPOSES = re.compile(r"\b(?:if|wrong|incorrect|common|tempting|naive)\b[^.\n]*+\Z", re.IGNORECASE)
_NAMES_A_BOX = re.compile(r"\b(?!is\b)[A-Za-z]++[ $`]++\Z")


class Marker(IntEnum):
    """How plainly a response marks its answer. Whoever accepts one kind accepts the greater ones too."""

    NONE = 0
    STATEMENT = 1
    """Words such as "the answer is", `####` or an `<answer>` tag."""
    BOX = 2


class FinalAnswer(NamedTuple):
    """What a response answers. Reading `text` again gives the same `text`, so it is safe to submit."""

    text: str
    marker: Marker

    @property
    def is_refused(self) -> bool:
        """Whether the response commits to no answer. `text` is then a sentence that says why, and earns nothing."""
        return self.text in (HEDGED, DENIED, _UNFINISHED, _NESTED)


def final_answer(response: str) -> FinalAnswer:
    """Find the last answer that a response marks, outside its reasoning, code and tool output.

    Boxes of one closing statement are joined into one text. If nothing is marked, the text is all that the response
    says. It never raises, and takes linear time.

    Args:
        response: What the model wrote.
    """
    if len(response) <= _REACH and not MAY_BE_PROSE.search(response):
        return FinalAnswer(response, Marker.NONE)
    if number := _BOXED_NUMBER.fullmatch(response):
        return FinalAnswer(number[1], Marker.BOX)
    text, marker = _read(response)
    for _ in range(_MOST_READINGS):  # a box may hold a statement, or another box
        if text == response or not MAY_BE_PROSE.search(text):
            return FinalAnswer(text, marker)
        response, text = text, _read(text).text
    return FinalAnswer(_NESTED, marker)


def is_committed(answer: FinalAnswer, response: str) -> bool:
    """Whether a response that goes on has given this answer, and not only spoken of the answer or its format.

    A box must hold more than a placeholder. A statement needs a label such as `Answer:`, and must not be prose.
    """
    if _PLACEHOLDER.search(answer.text) and not answer.is_refused:
        return False
    return answer.marker is Marker.BOX or bool(_LABEL.search(response) and not WORD.search(answer.text))


def _read(response: str) -> FinalAnswer:
    text = outside_reasoning(response)
    text = _NOT_ITS_OWN.sub(_kept, text) if _may_hold_blocks(text) else text
    if text != response and not text.strip():
        return FinalAnswer(_UNFINISHED, Marker.NONE)
    last_box = text.rfind("\\boxed")
    text = text[max((last_box if last_box >= 0 else len(text)) - _REACH, 0) :]
    # A form feed or a tab at the start may be what JSON made of \frac or \times.
    marks = []
    for start, end, content, is_box, is_closed in deque(boxes(text), MOST_MARKS + 1):
        box = Mark(start, end, content.lstrip(" \r\n").rstrip(), is_box, is_closed)
        if box.text or not (is_closed and _is_mentioned(text, box)):
            marks.append(box)
    if marks and not marks[-1].is_closed:
        return FinalAnswer(_UNFINISHED, Marker.NONE)
    marker = Marker.BOX if marks else Marker.STATEMENT
    for stated in statements(text, marks[-1].end if marks else 0):
        if not marks or _replaces(text, stated, marks[-1]):
            marks.append(stated)
    return FinalAnswer(closing_answer(text, marks), marker) if marks else FinalAnswer(text, Marker.NONE)


def _may_hold_blocks(text: str) -> bool:
    has_tag = "<" in text and _TAG.search(text) is not None
    return has_tag or "`" in text or "~" in text or ("[" in text and "[TOOL_RESULTS]" in text)


def _replaces(text: str, stated: Mark, earlier: Mark) -> bool:
    """Whether a statement gives a new answer, and is not just words about the earlier one, or that one with a unit."""
    if not earlier.is_box:
        return has_mathematics(stated.text) or not has_mathematics(earlier.text)
    if _SUPPOSES.search(text[max(stated.start - 80, earlier.end) : stated.start]):
        return False
    rest = stated.text.replace("$", "").removeprefix(f"{earlier.text} ")
    return has_mathematics(rest) and all(word == "and" for word in WORD.findall(stated.text))


def _kept(block: re.Match[str]) -> str:
    """What is left of code, tool output or struck-out text. A fence of plain text only quotes, so its words stay."""
    code = block["code"]
    if code is None:
        return " "
    is_stray = not (block["language"] or block["closer"])
    is_quoted = block["language"] in _NOT_CODE and "print(" not in code and not BOX.search(code)
    return code if is_stray or is_quoted else "\n"


def _is_mentioned(text: str, empty_box: Mark) -> bool:
    r"""Whether it is only spoken of, as in "the result is in \boxed{}"."""
    return _NAMES_A_BOX.search(text[max(empty_box.start - 20, 0) : empty_box.start]) is not None
