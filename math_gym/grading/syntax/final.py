"""Finds the final answer in a response, and sees whether the text around it hedges or takes it back."""

import re
from typing import NamedTuple

from math_gym.actions import outside_reasoning


class NoFinalAnswer(Exception):
    """The response does not commit to one answer. The message says why."""


class _Span(NamedTuple):
    start: int
    end: int
    text: str


_MAY_BE_PROSE = re.compile(r"box|[A-Za-z]{3}[\s:*]|\n|`|\*\*|####|<|\[THINK")
_BOX = re.compile(r"\\(?:boxed|fbox|framebox)(?![A-Za-z])\s*(?:\{|([^\s{}$\\]+))")
_BRACE = re.compile(r"\\.|[{}]")
_MARKER = re.compile(
    r"\b(?<!this )(?<!that )(?:answers?|final (?:result|value|solution))\b[*_}]{0,3}"
    r"(?: (?:to|for) (?:the|this) \w{1,12})?(?: (?:is|are|would be|should be|must be|will be)\b[*}]{0,2}\s?:?|\s?[:=])"
    r"|\b(?:correct|right) (?:option|choice) is\b:?|\bcorrection:|^[>#* ]{0,8}result[*]{0,2}:"
    r"|^[#* ]{0,8}(?:final )?answer[* ]{0,4}$|^####(?= *[-$\d][^\n]{0,30}\s*\Z)|<answer>",
    re.IGNORECASE | re.MULTILINE,
)
_BLANK = re.compile(r"(?:[\s:*`\"]|'(?=\W|T)|plaintext|latex|text\b(?!\{)|\}|\\[\])]\s*(?=\n))*")
_DISPLAY = re.compile(r"\\\[(.*?)\\\]|\$\$(.*?)\$\$|(\\begin\{(\w+\*?)\}.*?\\end\{\4\})", re.DOTALL)
_STATEMENT_END = re.compile(
    r"\n|</answer>|(?<!\.)(?<!\\right)(?<!\b[A-F])\.(?=[\s'\"*`}]|$)|;\s+[a-z]{2}|,\s+(?:and )?not\b"
    r"|,?\s+\(?(?:because|since|which|as (?:req|des|show|claim|exp)\w+|attained|achieved|with equality|i\.e\.|by the)\b"
    r"|\s\((?!or\b|mod\b)[a-z]{2,}\s[^()]*\)",
)
_GROUNDS = re.compile(r"[,.]?\s+\(?(?:because|since|(?:with )?equality|explanation|proof|attained|achieved)\b", re.I)
_LONG_BLANK = re.compile(r"\s{6,}")  # over which the patterns here would take quadratic time
_STRUCK_OUT = re.compile(r"~~[^~\n]{1,80}~~")
_LISTED = re.compile(r"(?:[ \t]*(?:[-*•] |\(?[a-h]\) |[1-9][.)] )[^\n]+(?:\n+|\Z)){2,}")
_BULLET = re.compile(r"^[ \t]*(?:[-*•] |[a-h]\) |[1-9][.)] )", re.MULTILINE)
_CONDITIONAL = re.compile(
    r"(?:\b(?:if|otherwise|assuming)\b[^.\n]{0,50}|\balternatively,?\s+(?:the\s+)?(?:final\s+)?)\Z", re.IGNORECASE
)
_ANSWER_FIRST = re.compile(r"(.{1,200}?) is (?:the|my|our) (?:final |correct )?answer")
_THERE_ARE = re.compile(
    r"\b[Tt]here are (?:exactly )?\$?([0-9][0-9,]*)\$? [a-z ]{3,40} (?:to|of|for|that|with|in) (?!.*\b(?:and|or)\b)"
)
_NUMBER = re.compile(r"(?<![\w^])-?(?:\\?\$)?[0-9](?:[0-9,./]*[0-9])?%?")
_BOLD = re.compile(r"(?<![\w)}\s])\*\*|\*\*(?![\w(\-{\s\\]|\.[0-9])|^\s*\*\*|(?<=\s)\*\*(?=\S)|(?<=\S)\*\*(?=\s)|`+")
_QUOTES = re.compile(r"^[\s'\"“‘]+|(?:(?<![A-Za-z'])|(?='*\"))['\"”’][\s'\"”’.]*$")

_CORRECTION = re.compile(
    r"\b(?:wait|actually|mistake|error|wrong|incorrect|correct(?:ion|ed|ing)|instead|oops|sorry|re-?check\w*|rather|"
    r"should (?:be|have)|i meant?)\b|\bno[,:.!]",
    re.IGNORECASE,
)
_ALTERNATIVE = re.compile(
    r"\b(?:or|alternatively|either|(?:could|might|may) (?:also |equally )?be|also possible)\b", re.I
)
_OFFERS_ANOTHER = re.compile(
    r"\A[\W_]{0,12}(?:or|and/or)\b"
    r"|\b(?:or (?:maybe|perhaps|possibly|else)|(?:could|might|may) (?:also |equally |well )?be|"
    r"otherwise,? it(?:'s| is)|"
    r"(?:another|other) possib\w+(?: answer)? is|alternatively,?(?: it(?:'s| is))?|if not,?(?: then)?)"
    r"\s*(?:it(?:'s| is) )?(?:[-\d$(]|\\[a-z(\[])"
    r"|\b(?:equally likely|prefer|if [^.\n]{1,50}(?:,|then))(?: it)?(?: is|'s)? \$?-?[\d./]+\$?[.)\s]*\Z"
    r"|\bor\s+\S{1,20}\s+(?:is|are) also\b|\b(?:is|are) also (?:possible|correct|a possible answer)\b",
    re.IGNORECASE,
)
_TAKES_IT_BACK = re.compile(
    r"\A[\W_]{0,12}(?:which )?(?:is|was|would be|seems) (?:wrong|incorrect|not (?:right|correct|the answer))"
    r"|\A\D{0,200}\b(?:this|that|it)(?:'s| is| was"
    r"| seems| can't be| cannot be) (?:wrong|incorrect|not (?:right|correct))"
    r"|\b(?:retract|withdraw|take (?:that|it) back"
    r"|scratch that|disregard|ignore (?:that|this)|give up|can(?:no|')t solve)\b",
    re.IGNORECASE,
)
_STILL_THINKING = re.compile(r"\b(?:wait|hmm+|let me(?! know)|let's|i should|i need to)\b", re.IGNORECASE)
_DENIED = re.compile(r"(?:\bnot|n't(?: be)?|\bcannot be|\\neq?|≠)[\s$\\(]*\Z", re.IGNORECASE)
_OFFERED_BEFORE = re.compile(
    r"(?:[\d$)}]|\b[A-F]),?\s+(?:\\text\{\s*)?or(?: (?:maybe|perhaps|possibly|else))?(?: the)?(?: final)?[\s$}(\\]*\Z"
)
_SENTENCE_BREAK = re.compile(r"[.!?]\s|\n")
_NAME_BEFORE = re.compile(r"(?<![\w}])(\\?[A-Za-z]+(?:_\{?\w+\}?)?)\s*=\s*\Z")
_CONCLUSION = re.compile(
    r"(?:therefore|thus|hence|so|finally|consequently|in conclusion|we conclude|it follows|it(?:'s| is| should be)|"
    r"actually|no|wait|the|there)\b",
    re.IGNORECASE,
)
_IN_DOUBT = re.compile(
    r"\b(?:not|if|suppose|assum\w+|maybe|perhaps|might|could|try|unless|either|whether|first|next|step|cannot|never|"
    r"than|at (?:least|most)|up to|between|over|under|nearly|almost)\b|n't|\?",
    re.I,
)
_LAST_VERB = re.compile(
    r".*(?:\b(?:is|are|equals|is equal to|be|get|obtain|have|find|that|gives|yields|holds (?:when|for|iff))\b|'s)"
    r"(?: (?:therefore|thus|then|exactly|equal to))?\s*:?",
    re.DOTALL,
)
_OPTION_LINE = re.compile(r"\W{0,4}([A-J])\).*")
_NUMBER_LINE = re.compile(r"[\s$*•]{0,6}(-? ?[0-9]+(?:\.[0-9]*[1-9])?)(?:\.?0*)[\s$,]{0,4}")
_RULED_OUT = re.compile(r"\b(?:fails?|false|wrong|incorrect|impossible|ruled out|no)\b", re.IGNORECASE)
_PROSE_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{3,}(?![A-Za-z(])")
_OPENS_A_LIST = re.compile(
    r"\b(?:(?:is|be) one of|(?:candidates|possibilities|possible (?:answers|values))(?: are)?:)", re.IGNORECASE
)
_LEADING_ADVERB = re.compile(r"(?:therefore|thus|hence|so|finally|actually),?\s*", re.IGNORECASE)


def final_answers(response: str) -> list[str]:
    """Texts that may be the final answer, the likeliest first. The first that reads as mathematics is the one."""
    if len(response) > 200:
        response = _LONG_BLANK.sub(lambda blank: "\n" if "\n" in blank[0] else " ", response)
    if not _MAY_BE_PROSE.search(response):
        return [response]
    text = outside_reasoning(response) if "<" in response or "[" in response else response
    text = (_STRUCK_OUT.sub("", text) if "~~" in text else text).strip()
    text = text.replace("or equivalently", "or").replace("or, equivalently,", "or")  # which is then checked
    if not text:
        raise NoFinalAnswer("It holds only reasoning, or the reasoning is unfinished.")
    boxes = _boxes(text)
    statement = _last_statement(text, boxes)
    if statement is not None:
        final = statement
    elif boxes:
        final = _last_boxes(text, boxes)
    else:
        return [*_explained(text), _unadorned(text), *_conclusion(text)]
    before, after = text[max(final.start - 60, 0) : final.start], text[final.end :]
    if _CORRECTION.search(after) and (corrected := _conclusion(after)):
        return corrected
    if _DENIED.search(before) or _TAKES_IT_BACK.search(after):
        raise NoFinalAnswer("It takes its last answer back.")
    is_one_of_cases = _CONDITIONAL.search(before) and _earlier_differs(text[: final.start], boxes, final)
    if is_one_of_cases or _OFFERED_BEFORE.search(before) or _OFFERS_ANOTHER.search(after):
        raise NoFinalAnswer("It offers several answers.")
    if _STILL_THINKING.search(after) and (after[-1] not in ".!)]$}*" or _STILL_THINKING.search(_last_sentence(after))):
        raise NoFinalAnswer("The reasoning is unfinished.")
    return [final.text]


def _earlier_differs(text: str, boxes: list[_Span], final: _Span) -> bool:
    """Whether another answer was given just before, and has not been corrected since."""
    boxes = [box for box in boxes if box.end <= len(text)]
    earlier = _last_statement(text, boxes) or (boxes[-1] if boxes else None)
    if earlier is None or earlier.text == final.text:
        return False
    return len(text) - earlier.end < 150 and not _CORRECTION.search(text, earlier.end)


def all_boxes(response: str) -> list[str]:
    """The different contents of its boxes, for an answer in several parts."""
    text = outside_reasoning(response)
    return [] if _CORRECTION.search(text) else list(dict.fromkeys(box.text for box in _boxes(text)))


def _boxes(text: str) -> list[_Span]:
    boxes: list[_Span] = []
    position = 0
    while match := _BOX.search(text, position):
        position = match.end()
        if match[1]:
            boxes.append(_Span(match.start(), position, match[1].rstrip(".,")))
            continue
        depth = 1
        for brace in _BRACE.finditer(text, position):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if depth == 0:
                boxes.append(_Span(match.start(), brace.end(), text[position : brace.start()].strip()))
                position = brace.end()
                break
        else:
            raise NoFinalAnswer("Its last box is never closed.")
    return [box for box in boxes if box.text]


def _last_boxes(text: str, boxes: list[_Span]) -> _Span:
    """The last box, with those that are offered beside it. A box that was corrected is left out."""
    first = len(boxes) - 1
    joint = ", "
    while first:
        gap = text[boxes[first - 1].end : boxes[first].start]
        is_alternative = len(gap) < 80 and _ALTERNATIVE.search(gap) is not None
        is_beside = len(gap) < 60 and (not _SENTENCE_BREAK.search(gap) or not re.search("[A-Za-z]{2}", gap))
        if _CORRECTION.search(gap) or not (is_alternative or is_beside):
            break
        joint = r" \text{ or } " if is_alternative else joint
        first -= 1
    group = boxes[first:]
    names = [_NAME_BEFORE.search(text[max(box.start - 20, 0) : box.start]) for box in group]
    is_named = len(group) > 1 and all(names) and not any("=" in box.text for box in group)
    parts = [
        f"{name[1]} = {box.text}" if is_named and name else box.text for name, box in zip(names, group, strict=True)
    ]
    whole = joint.join(dict.fromkeys(parts))
    if len(group) == 1 and _MARKER.search(whole) and (inner := _last_statement(whole, [])):
        whole = inner.text
    return _Span(group[0].start, group[-1].end, whole)


def _last_statement(text: str, boxes: list[_Span]) -> _Span | None:
    """What follows the last `answer is`, if that comes after every box and is not mere words about one."""
    markers = list(_MARKER.finditer(text, boxes[-1].end if boxes else 0))
    for marker in reversed(markers[-3:]):
        blank = _BLANK.match(text, marker.end())
        assert blank is not None
        start = blank.end()
        if listed := _LISTED.match(text, start):
            lines = _BULLET.sub("", listed[0]).split("\n")
            return _Span(marker.start(), listed.end(), ", ".join(_unadorned(line) for line in lines if line.strip()))
        if display := _DISPLAY.match(text, start):
            end = display.end()
        else:
            stop = _STATEMENT_END.search(text, start)
            end = stop.start() if stop else len(text)
        statement = _unadorned(_balanced(text[start:end]))
        is_about_another = not re.search(r"[\d$\\=<>≤≥]|\b[A-F]\b", statement) and (boxes or marker is not markers[0])
        if statement and not is_about_another:
            return _Span(marker.start(), end, statement)
    return None


def _explained(text: str) -> list[str]:
    """The start of a text that goes on to give its grounds, as in `4, since ...`."""
    grounds = _GROUNDS.search(text)
    if grounds is None or _OFFERS_ANOTHER.search(text, grounds.end()) or _CORRECTION.search(text, grounds.end()):
        return []
    return [_unadorned(text[: grounds.start()])]


def _conclusion(text: str) -> list[str]:
    """A last line that is a formula, or the end of a last sentence that concludes something."""
    sentence = _unadorned(_last_sentence(text))
    if _IN_DOUBT.search(sentence.partition("\n")[0]) or len(sentence) > 2000:
        return []
    if grounds := _GROUNDS.search(sentence):
        sentence = "" if _OFFERS_ANOTHER.search(sentence) else sentence[: grounds.start()]
    found = [_unadorned(stated[1])] if (stated := _ANSWER_FIRST.match(sentence)) else []
    before = text[: text.rfind(sentence[:20])].rstrip(" *`$\\[(")
    if (
        before.endswith("\n")
        and re.search(r"[A-Za-z]{2,},?\s+[A-Za-z]{2,}", before)
        and not _IN_DOUBT.search(_last_sentence(before))
        and not _ends_a_list(before, sentence)
    ):
        found.append(sentence)
    # `The radius is 5` concludes only if it is all that is said.
    is_concluding = _CONCLUSION.match(sentence) and (
        not before.strip() or not sentence.lower().startswith(("the ", "there "))
    )
    if is_concluding or not before.strip():
        if adverb := _LEADING_ADVERB.match(sentence):
            found.append(sentence[adverb.end() :])
        if counted := _THERE_ARE.search(sentence):
            found.append(counted[1])
        if verb := _LAST_VERB.match(sentence):
            found.append(_unadorned(sentence[verb.end() :]))
        if adverb and len(numbers := _NUMBER.findall(sentence)) == 1 and not re.search(r"[=<>^]|\\[a-z]", sentence):
            found += numbers
    return [each for each in found if each and not each.startswith(("+", "=", "\\\\"))]


def _ends_a_list(before: str, line: str) -> bool:
    """Whether it is only the last of several candidates: announced as such, or after another option or bare number."""
    earlier = [each.strip() for each in before[-2000:].splitlines() if each.strip()]
    if not earlier or _RULED_OUT.search(earlier[-1]):
        return False
    for kind in (_OPTION_LINE, _NUMBER_LINE):
        if (previous := kind.fullmatch(earlier[-1])) and (last := kind.fullmatch(line)):
            return previous[1] != last[1]
    lead = next(filter(_PROSE_WORD.search, reversed(earlier)), "")
    return lead != earlier[-1] and _OPENS_A_LIST.search(lead) is not None


def _last_sentence(text: str) -> str:
    text = text.rstrip()
    for opener, closer in (("\\[", "\\]"), ("$$", "$$")):
        if text.rstrip(".").endswith(closer) and (start := text.rfind(opener, 0, len(text) - 3)) >= 0:
            return text[start:]
    breaks = [match.end() for match in _SENTENCE_BREAK.finditer(text, max(len(text) - 2000, 0))]
    return text[breaks[-1] if breaks else 0 :].strip()


def _balanced(text: str) -> str:
    """Without the closing braces of a font that was opened before it."""
    pieces, depth, position = [], 0, 0
    for brace in _BRACE.finditer(text):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth < 0:
            pieces.append(text[position : brace.start()])
            depth, position = 0, brace.end()
    return " ".join([*pieces, text[position:]])


def _unadorned(text: str) -> str:
    """Without Markdown, quotation marks or a full stop."""
    text = re.sub(r"""\\text\{['" ]*\}|\\(?=['"])""", "", text)
    text = _BOLD.sub(" ", re.sub(r"\A```[a-z]*\n", "", text)).strip()
    return _QUOTES.sub("", text).strip() if len(text) < 2000 else text
