"""The closing statement of a response: which marks belong to it, and whether it stands by them."""

import re
from collections.abc import Sequence

from math_gym.actions._boxes import Mark
from math_gym.actions._statements import WORD, end_of_statement, has_mathematics, unadorned

HEDGED = "The response offers several answers."
DENIED = "The response denies its answer, or takes it back."

_AND, _OR, _ROUNDED = ", ", r" \text{ or } ", r" \approx "
_NEAR = 200
"""How many characters around a mark can bear on it."""
MOST_MARKS = 200
_DOUBT = r"(?:maybe|perhaps|possibly|(?:it|answer) (?:could|might|may) (?:also |equally |well )?be)"
_DELIMITERS = r"(?:[\s$*}]|\\[()\[\],;]|\\q?quad|\\text\{)*+"

# What stands between two marks.
_NEW_SENTENCE = re.compile(r"[.!?](?<!i\.e\.)[\s$*]|\n[\s#*]*+[A-Z][a-z]")
_SAME_LIST = re.compile(rf"(?:{_DELIMITERS}(?:[.,;]|and))*+{_DELIMITERS}(?:(?<=\s)(?:[-•] |\(?[a-h]\))[^\n]*+)?")
_CORRECTS = re.compile(r"\b(?:wait|actually|mistake|wrong|incorrect|correction|instead|oops|rather)\b|\bno[,:.!]", re.I)
_CONCLUDES = re.compile(r"\b(?:so|thus|hence|therefore|but|giv(?:es|ing))\b|\\implies|\\Rightarrow", re.IGNORECASE)
_DOUBTS = re.compile(rf"\b{_DOUBT}\b", re.IGNORECASE)
_OFFERS = re.compile(r"\b(?:or|alternatively|otherwise)\b", re.IGNORECASE)
_IF = re.compile(r"\bif\b", re.IGNORECASE)
_ROUNDS = re.compile(r"approx|≈|\b(?:about|roughly|numerically)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\W*+(?:or|alternatively|otherwise|numerically|(?:this|that|it) is)\b", re.IGNORECASE)
_DECIMAL = re.compile(r"(?:\\approx|≈)? ?-?[0-9]*+\.[0-9]")
_NAME = re.compile(r"(?:[$(\[,:\n]|[a-z}]{2} |\A) *+(\\?[A-Za-z]++(?:_\{?\w++\}?)?) *+=[\s$]*+\Z")

# What stands before a mark.
_DENIES = re.compile(
    rf"(?:(?:\bnot|n't|\bcannot|\bnever|\bnor)(?: be| equal(?: to)?| (?:think|believe|true)\b[a-z ]*+)?|\\neq?|≠)"
    rf"{_DELIMITERS}\Z",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"n(?:ot|'t|ever|or)|\\ne|≠")
"""A part of every denial, which is ten times as quick to look for."""
_OFFERED = re.compile(
    rf"(?:\A|[a-z] )\$?([0-9]++|\(?[A-F]\)?)\$?,? or (?P<doubt>{_DOUBT} )?(?:the )?{_DELIMITERS}\Z", re.IGNORECASE
)
_NUMERAL = re.compile(r"[-0-9.]+")
_PLAIN = re.compile(r"[0-9]+|\(?[A-F]\)?")

# What stands after the last mark.
_LETTER = re.compile(r"[^\W\d]")
_GOES_ON_WITH_OR = re.compile(rf"{_DELIMITERS}[.,]?{_DELIMITERS}\(?(?:and/)?or\b[\s,}}]*+(?:equivalently,?)?", re.I)
_OFFERS_ANOTHER = re.compile(
    rf"\b(?:{_DOUBT}|or else|otherwise,? it(?:'s| is)|(?:another|other) possib\w+(?: answer)? is)"
    r"(?: it(?:'s| is))? (?:[-\d$(]|\\[a-z(\[])"
    r"|\b(?:equally likely is|prefer|alternatively,?|if [^.\n]{1,50}(?:,|then))"
    r"(?: it(?:'s| is))? \$?-?[\d./]++[$.)\s]*+\Z"
    r"|\A\W*+or (?:more|less|not|some\w++)\b|[\d$] is also (?:possible|a possible answer)\b",
    re.IGNORECASE,
)
_RULES_OUT = re.compile(r"\banswer is(?: not|n't) \$?([^$]+?)\$?(?:[.,;]\s|\.?\Z)")
_TAKES_BACK = re.compile(
    r"(?:\A\W*+(?:which )?|\A\D*\b(?<!if )(?<!whether )(?:this|that|it)(?: answer)? ?)"
    r"(?:'?s|is|was|would be|can(?:no|')t be(?= right| correct)) "
    r"(?:wrong|incorrect|not (?:right|correct|the answer)|(?<=be )(?:right|correct))\b"
    r"|\b(?:I (?:retract|withdraw|take (?:that|it) back)|(?:scratch|disregard|ignore) that(?! \w))",
    re.IGNORECASE,
)


def closing_answer(text: str, marks: Sequence[Mark]) -> str:
    """The last mark and those of the same statement as one text, or else `HEDGED` or `DENIED`."""
    marks, joints = _statement(text, marks)
    after = text[marks[-1].end : marks[-1].end + _NEAR]
    leads = [_before(text, mark) for mark in marks]
    # Only words can offer another answer or take one back, and most replies end at their one mark.
    if len(marks) == 1 and not (_LETTER.search(after) or _denies(leads[0]) or " or " in leads[0].lower()):
        return marks[0].text
    is_ruled_out = any(each[1] == marks[-1].text for each in _RULES_OUT.finditer(after))
    if is_ruled_out or _TAKES_BACK.search(after) or any(map(_denies, leads)):
        return DENIED
    parts: dict[str, str] = {}
    for part, joint in zip(_named(marks, leads), joints, strict=True):
        parts.setdefault(part, joint)
    offered = _OFFERED.search(leads[0]) if " or " in leads[0].lower() else None
    if HEDGED in parts.values() or _OFFERS_ANOTHER.search(after) or (offered and offered["doubt"]):
        return HEDGED
    answer = "".join(joint + (_digits(part) if joint == _ROUNDED else part) for part, joint in parts.items())
    # A value that is offered beside the marks is part of the answer, even without a box of its own.
    if offered and _PLAIN.fullmatch(answer):
        answer = offered[1] + _OR + answer
    return answer + _offered_after(answer, after)


def joined_boxes(text: str, marks: Sequence[Mark]) -> list[str]:
    """The parts of a trusted text's closing statement. A value that only rounds the one before it is left out."""
    marks, joints = _statement(text, marks)
    marks = [mark for mark, joint in zip(marks, joints, strict=True) if joint != _ROUNDED]
    return list(dict.fromkeys(_named(marks, [_before(text, mark) for mark in marks])))


def _statement(text: str, marks: Sequence[Mark]) -> tuple[Sequence[Mark], list[str]]:
    """The marks of the closing statement, and what joins each to the one before it."""
    first = len(marks) - 1
    joints: list[str] = []
    while first and len(joints) < MOST_MARKS and (joint := _joint(text, marks[first - 1], marks[first])):
        joints.append(joint)
        first -= 1
    return marks[first:], ["", *reversed(joints)]


def qualifies(remark: str) -> bool:
    """Whether what follows an answer offers another, corrects it or takes it back."""
    return any(each.search(remark[:_NEAR]) for each in (_OFFERS_ANOTHER, _TAKES_BACK, _CORRECTS, _DOUBTS))


def _denies(lead: str) -> bool:
    return _NEGATION.search(lead.lower()) is not None and _DENIES.search(lead) is not None


def _offered_after(answer: str, after: str) -> str:
    """The formula that follows an answer after "or", with its joint. A decimal may be a formula's value, rounded."""
    if not (more := _GOES_ON_WITH_OR.match(after)):
        return ""
    other = unadorned(after[more.end() : end_of_statement(after, more.end())]).replace("$", "")
    other = other[:-1] if other.count(")") > other.count("(") else other
    if not has_mathematics(other) or WORD.search(other) or _ROUNDS.search(other):
        return ""
    return (_ROUNDED if _DECIMAL.match(other) and not _NUMERAL.fullmatch(answer) else _OR) + other


def _joint(text: str, earlier: Mark, later: Mark) -> str | None:
    """What joins two marks of one statement: a separator, or `HEDGED`. None if the later one starts afresh."""
    if later.start - earlier.end > _NEAR or not earlier.text:
        return None
    gap = text[earlier.end : later.start]
    *sentences, lead = _NEW_SENTENCE.split(gap)
    if _CORRECTS.search(gap) or len(sentences) > 2:
        return None
    if _DOUBTS.search(lead):
        return HEDGED
    if _IF.search(gap) and _IF.search(_NEW_SENTENCE.split(_before(text, earlier))[-1]):
        return _OR
    if sentences and not (_REFERS_BACK.match(gap) or _SAME_LIST.fullmatch(gap)):
        return None
    if _ROUNDS.search(gap + later.text[:7]) and _DECIMAL.match(later.text) and " and " not in gap:
        return _ROUNDED
    if _OFFERS.search(gap):
        return _OR
    return _AND if later.is_box and not _CONCLUDES.search(gap) else None


def _before(text: str, mark: Mark) -> str:
    return text[max(mark.start - 60, 0) : mark.start]


def _digits(rounded: str) -> str:
    return rounded.removeprefix(r"\approx").removeprefix("≈").lstrip()


def _named(marks: Sequence[Mark], leads: Sequence[str]) -> list[str]:
    """The texts of the marks. If there are several, and each follows a name and `=`, they keep those."""
    if len(marks) == 1:
        return [marks[0].text]
    names = map(_NAME.search, leads)
    named = [f"{name[1]} = {mark.text}" for mark, name in zip(marks, names, strict=True) if name]
    if len(named) == len(marks) and len(set(named)) > 1 and not any("=" in mark.text for mark in marks):
        return named
    return [mark.text for mark in marks]
