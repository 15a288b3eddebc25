"""Answers that are stated in words, as in "The answer is 5", and the end of such a statement."""

import re
from collections import deque
from collections.abc import Iterator

from math_gym.actions._boxes import BRACE, Mark
from math_gym.limits import MAX_ANSWER_CHARACTERS

WORD = re.compile(r"(?<![\\A-Za-z{])[A-Za-z]{3,}+(?![(_^])")
"""A word of prose, as opposed to a command, a function or a product of two letters."""
GROUNDS = re.compile(r"[,.]?\s\(?(?:because|since|attained|achieved|(?:with )?equality|explanation|proof)\b", re.I)
"""The start of a clause that explains the answer before it."""

_MARKER = re.compile(
    r"\b(?<!this )(?<!that )(?:answers?|final (?:result|value|solution)|(?:correct|right) (?:option|choice))\b"
    r"[*_}]{0,3}(?: (?:to|for) (?:the|this) \w{1,12})?(?: (?:is|are|(?:would|should|must|will) be)\b|\s?[:=])"
    r"|\bcorrection:|\b(?:actually|no|wait),? it(?:'s| is| should be)\b(?! (?:not|an?|the)\b)|<answer>"
    r"|^[>#* ]{0,8}(?:result\**:|(?:final )?answer[* ]{0,4}$)"
    r"|####(?! *+(?:[0-9]++[.)] |[^\W\d]{2}[^\n]*+\n|[#*]))",
    re.IGNORECASE | re.MULTILINE,
)
_CUE = re.compile(rb"answer|final |correct|right |actually|no,? it|wait|result|####(?!#)")
"""The first word of each marker, in lower case. Looking for these first is seven times as quick."""
_LEAD = re.compile(r"(?:[\s:*`\"}]|'(?=\W|T)|\\[\])](?= *\n))*+")
_LIST = re.compile(r"(?:[ \t]*+(?:[-*•]|\(?[a-h]\)|[1-9][.)]) [^\n]++\n*+){2,}+")
_BULLET = re.compile(r"\A\s*+(?:[-*•]|[a-h]\)|[1-9][.)]) ")
_DISPLAY = re.compile(r"\\\[.*?\\\]|\$\$.*?\$\$|\\begin\{(\w++\*?)\}.*?\\end\{\1\}", re.DOTALL)
_END = re.compile(
    r"\n|</answer>|\Z|(?<!\.)(?<!\\right)(?<!\b[A-F])\.(?=[\s'\"*`}]|\Z)|;\s[a-z]{2}|,\s(?:and )?not\b"
    rf"|\s\((?!or\b|mod\b)[a-z]{{2,}}\s[^()]*+\)|(?i:{GROUNDS.pattern})"
    r"|,?\s\(?(?:which\b|as (?:req|des|show|claim|exp)|i\.e\.|by the\b)"
)
_MATHEMATICS = re.compile(r"[\d$\\=<>≤≥π∞]|\b[A-J]\b")
_MARKDOWN = re.compile(r"(?<![\w)}])\*\*|\*\*(?![\w(\-{\\]|\.[0-9])|`+|\\text\{['\" ]*+\}|\\(?=['\"])")
_CLOSING_QUOTES = re.compile(r"(?:(?<![A-Za-z'])|(?='{0,9}\"))['\"”’][\s'\"”’.]{0,20}\Z")
_MOST_STATEMENTS = 4
_SHORTEST_MARKER = len("####")


def statements(text: str, position: int) -> list[Mark]:
    """The last few answers that are stated from `position` on. An empty `<answer>` tag gives an empty one."""
    if len(text) - position < _SHORTEST_MARKER:
        return []
    found = [_statement(text, marker) for marker in deque(_markers(text, position), _MOST_STATEMENTS)]
    return [each for each in found if each.text or text.startswith("<answer>", each.start)]


def _markers(text: str, position: int) -> Iterator[re.Match[str]]:
    """The matches of `_MARKER`. One starts at its cue, at the `<` before it, or at the start of a heading's line."""
    lowered = text.encode("ascii", "replace").lower()  # `str.lower` may change the length
    while cue := _CUE.search(lowered, position):
        word = cue.start()
        line = text.rfind("\n", max(word - 9, 0), word) + 1
        starts = [start for start in (line, word - 1, word) if start >= position]
        marker = next(filter(None, (_MARKER.match(text, start) for start in starts)), None)
        if marker:
            yield marker
        position = marker.end() if marker else word + 1


def has_statement_marker(text: str) -> bool:
    """Whether a prompt shows one of the markers `Answer:`, `####` and `<answer>`, or the words "the answer is"."""
    return "####" in text or _MARKER.search(text) is not None


def _statement(text: str, marker: re.Match[str]) -> Mark:
    if marker[0] == "<answer>" and (end := text.find("</answer>", marker.end())) >= 0:
        return Mark(marker.start(), end + len("</answer>"), unadorned(text[marker.end() : end]), is_box=False)
    text = text[: marker.end() + 2 * MAX_ANSWER_CHARACTERS]  # enough to be over the limit
    lead = _LEAD.match(text, marker.end())
    assert lead is not None
    if listed := _LIST.match(text, lead.end()):
        items = (unadorned(_BULLET.sub("", line)) for line in listed[0].split("\n") if line)
        return Mark(marker.start(), listed.end(), ", ".join(items), is_box=False)
    display = _DISPLAY.match(text, lead.end())
    end = display.end() if display else end_of_statement(text, lead.end())
    return Mark(marker.start(), end, unadorned(_balanced(text[lead.end() : end])), is_box=False)


def end_of_statement(text: str, position: int) -> int:
    """Where the line or the sentence ends, or a remark on the answer starts."""
    end = _END.search(text, position)
    assert end is not None
    return end.start()


def has_mathematics(text: str) -> bool:
    return _MATHEMATICS.search(text) is not None


def unadorned(text: str) -> str:
    """The text without Markdown or quotation marks around it."""
    text = _MARKDOWN.sub(" ", text.replace(" ** ", "**"))  # between spaces, it is Python's power
    return _CLOSING_QUOTES.sub("", text.lstrip(" \r\n'\"“‘").rstrip()).rstrip()


def _balanced(text: str) -> str:
    """The text without the closing braces of a font that was opened before it."""
    pieces, depth, position = [], 0, 0
    for brace in BRACE.finditer(text):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth < 0:
            pieces.append(text[position : brace.start()])
            depth, position = 0, brace.end()
    return " ".join([*pieces, text[position:]])
