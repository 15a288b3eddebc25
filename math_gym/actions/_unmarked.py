"""Where the answer may stand in prose that does not mark it."""

import re

from math_gym.actions._closing import qualifies
from math_gym.actions._final import MAY_BE_PROSE
from math_gym.actions._statements import GROUNDS, WORD, has_mathematics, unadorned

_LONGEST_CONCLUSION = 2000
_SENTENCE_BREAK = re.compile(r"[.!?]\s|\n")
_REMARK = re.compile(r", (?:in all|in total|altogether|so)\b[a-z ,']{0,200}+\.?\Z")
_IN_DOUBT = re.compile(
    r"\b(?:not|if|suppose|assum\w+|maybe|perhaps|might|could|try|unless|either|whether|first|next|step|cannot|never|"
    r"than|at (?:least|most)|up to|between|(?:over|under)(?= \W*\d)|nearly|almost)\b|n't|\?",
    re.IGNORECASE,
)
_THEREFORE = re.compile(r"(?:therefore|thus|hence|so|finally|consequently|in conclusion)\b,?\s*", re.IGNORECASE)
_LAST_VERB = re.compile(
    r".*\b(?:is|are|equals|be|get|obtain|have|find|that|gives|yields|holds (?:when|for|iff))\b"
    r"(?: (?:therefore|thus|then|exactly|equal to))?\s*:?",
    re.DOTALL,
)
_OR = re.compile(r"\bor\b")
_VALUE_FIRST = re.compile(
    r"\A(.+?) is (?:the|my|our) (?:final |correct )?answer"
    r"|\b[Tt]here are (?:exactly )?\$?([0-9][0-9,]*)\$? [a-z ]{3,40} (?:to|of|for|that|with|in) (?!.*\b(?:and|or)\b)"
)
_NUMBER = re.compile(r"(?<![\w^])-?(?:\\?\$)?[0-9](?:[0-9,./]*[0-9])?%?")
_CANDIDATE = re.compile(r"\W{0,4}([A-J])\)(?!.*\b(?:fails?|false|wrong|no)\b).*|[\s$*•]{0,6}(-? ?[0-9]+)[\s$,]{0,4}")
_OPENS_A_LIST = re.compile(r"\b(?:one of|candidates|possibilities|possible (?:answers|values))\b[^.]*:", re.IGNORECASE)


def readings(answer: str) -> list[str]:
    """The texts that may be the mathematics in a `FinalAnswer`, the likeliest first. There is at least one.

    They are the whole text, the text without its explanation, and what its last sentence concludes. A grader takes the
    first that it can read, without a look at the reference.
    """
    if not MAY_BE_PROSE.search(answer):
        return [answer]
    text = answer.replace("or equivalently", "or").replace("or, equivalently,", "or")  # which is then checked
    whole = unadorned(text)
    return list(dict.fromkeys([whole, _unexplained(text) or whole, *filter(has_mathematics, _concluded(text))]))


def _unexplained(text: str) -> str:
    """The mathematics before an explanation or a closing remark. Empty if there is none, or they cast doubt on it."""
    remark = GROUNDS.search(text) or _REMARK.search(text)
    if remark is None or qualifies(text[remark.start() :]) or not has_mathematics(text[: remark.start()]):
        return ""
    return unadorned(text[: remark.start()])


def _concluded(text: str) -> list[str]:
    """A formula on the last line after prose, or the value in a last sentence that draws a conclusion."""
    before, sentence = _split_off_last_sentence(text)
    if len(sentence) > _LONGEST_CONCLUSION or _IN_DOUBT.search(sentence):
        return []
    sentence = _unexplained(sentence) or unadorned(sentence)
    found = [sentence] if before.rstrip(" ").endswith("\n") and _leads_to(before, sentence) else []
    therefore = _THEREFORE.match(sentence)
    if therefore or not before.strip():  # "The radius is 5" concludes only if it is all that is said
        found += [sentence[therefore.end() :]] if therefore else []
        found += [first[1] or first[2]] if (first := _VALUE_FIRST.search(sentence)) else []
        if (verb := _LAST_VERB.match(sentence)) and not _OR.search(verb[0]):
            found.append(unadorned(sentence[verb.end() :]))
    if therefore and len(numbers := _NUMBER.findall(sentence)) == 1 and not re.search(r"[=<>^]|\\[a-z]", sentence):
        found += numbers
    return [each for each in found if not each.startswith(("+", "=", "\\\\"))]


def _leads_to(before: str, line: str) -> bool:
    """Whether prose leads up to a last line, which is not just the last of several candidates."""
    lines = [each.strip() for each in before[-_LONGEST_CONCLUSION:].splitlines() if each.strip()]
    lead = next((each for each in reversed(lines) if len(WORD.findall(each)) > 1), None)
    if lead is None or _IN_DOUBT.search(_split_off_last_sentence(before)[1]):
        return False
    if (previous := _CANDIDATE.fullmatch(lines[-1])) and (last := _CANDIDATE.fullmatch(line)):
        return previous.lastindex != last.lastindex or previous.groups() == last.groups()
    return lead == lines[-1] or not _OPENS_A_LIST.search(lead)


def _split_off_last_sentence(text: str) -> tuple[str, str]:
    """A displayed formula at the end counts as a sentence."""
    text = text.rstrip()
    start = max((each.end() for each in _SENTENCE_BREAK.finditer(text)), default=0)
    for opener, closer in (("\\[", "\\]"), ("$$", "$$")):
        if text.rstrip(".").endswith(closer) and (display := text.rfind(opener, 0, len(text) - 3)) >= 0:
            start = display
    return text[:start], text[start:].strip()
