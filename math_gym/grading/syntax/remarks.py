"""Sets aside what stands around an answer before it is parsed: working, descriptions and remarks in brackets."""

import itertools
import re

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.quantities import ENDS_A_VALUE, SEPARATORS, STARTS_A_VALUE
from math_gym.grading.syntax.tokens import (
    END,
    LETTER,
    NEW_LINE,
    NUMBER,
    OPERATOR,
    QUAD,
    SPACE,
    TIGHT,
    WIDE_SPACE,
    WORD,
    Token,
    check_length,
)

IMPLICATIONS = re.compile(r"[⇒⇔⟹]|\\(?:(?:Long|Left|Longleft)?[Rr]ightarrow(?<!\\rightarrow)|implies|iff)")
_ROUGHLY = ("approximately", "about", "roughly")
_PARTS = frozenset({*"abcde", "i", "ii", "iii"})


def without_working(tokens: list[Token]) -> list[Token]:
    """What follows the last `⇒`."""
    return tokens[max(index for index, token in enumerate(tokens) if token.key == "⇒") + 1 :]


def without_descriptions(tokens: list[Token]) -> list[Token]:
    """Without words such as "the circle" before an equation or a set."""
    result: list[Token] = []
    position = 0
    while position < len(tokens):
        end = position
        if not result or result[-1].text in ("or", "and", ","):
            while tokens[end].text.lower() in known.DESCRIPTIONS or (
                end > position and tokens[end].key == "-" and tokens[end + 1].key is WORD
            ):
                end += 1
            if [token.text for token in tokens[position : position + 4]] == ["if", "and", "only", "if"]:
                end = position + 4
            elif (
                end - position < 2
                or tokens[end] is END
                or tokens[end].key is WORD
                or tokens[end].key in known.RELATIONS
            ):
                end = position
        result.append(tokens[end])
        position = end + 1
    return result


def with_remarks_set_apart(tokens: list[Token]) -> list[Token]:
    r"""A closing bracket such as `\quad (x > 0)` becomes a clause. One in words after an item of a list is dropped."""
    result: list[Token] = []
    openings: list[int] = []
    for token, following in itertools.pairwise(tokens):
        result.append(token)
        if token.key in known.OPENERS:
            openings.append(len(result) - 1)
        elif token.key in known.CLOSERS and openings:
            start = openings.pop()
            if token.key == ")" and start and not openings and result[start].key == "(":
                result[start:] = _in_place_of_bracket(result[:start], result[start:], following)
                check_length(len(result))
    return [*result, END]


def _in_place_of_bracket(before: list[Token], bracket: list[Token], following: Token) -> list[Token]:
    opener, *inner, _ = bracket
    is_at_an_end = following is END or following.key in SEPARATORS or following.text in ("or", "and")
    if not inner or not is_at_an_end or before[-1].key not in ENDS_A_VALUE | SEPARATORS:
        return bracket
    words = [token.text.lower() for token in inner if token.key is WORD]
    name = before[-2] if before[-1].key == "}" and len(before) > 1 else before[-1]
    if name.key in (LETTER, WORD) and opener.gap <= SPACE and _names_a_parameter(inner):
        return bracket
    if inner[0].key in ("=", "≈") or inner[0].text in _ROUGHLY:
        return [Token(OPERATOR, "≈"), *inner[1:]]
    is_unit = len(inner) == 1 and before[-1].key is NUMBER and len(inner[0].text) < 4
    is_prose = (inner[0].key is WORD or inner[0].upright) and any(len(word) > 2 for word in words) and not is_unit
    is_apart = opener.gap >= (WIDE_SPACE if before[-1].key in (LETTER, WORD) else SPACE)
    if is_prose and (is_apart or opener.gap > TIGHT or opener.upright) and inner[0].text not in known.QUALIFIERS:
        if words[0] == "multiplicity" and inner[-1].text.isdecimal() and len(inner[-1].text) == 1:
            return _repeats(before, int(inner[-1].text) - 1)
        if following is END:
            return [Token(WORD, "remark:", SPACE), *inner]
        return [] if known.HEDGES.isdisjoint(words) else bracket
    is_condition = any(token.key in known.RELATIONS or token.key == "→" for token in inner)
    if following is END and (is_prose or (is_condition and is_apart)):
        return inner if inner[0].text in known.QUALIFIERS else [Token(WORD, "with", SPACE), *inner]
    return bracket


def _names_a_parameter(tokens: list[Token]) -> bool:
    """As the arguments of `Gamma(shape = 2, rate = 3)` do."""
    words = [token.text.lower() for token in itertools.takewhile(lambda token: token.key is WORD, tokens[:2])]
    has_value = len(tokens) > len(words) and tokens[len(words)].key in ("=", ":", NUMBER, "frac")
    return has_value and not known.PARAMETERS.isdisjoint(words)


def _repeats(before: list[Token], count: int) -> list[Token]:
    """The last value of a list, `count` times more."""
    value = list(itertools.takewhile(lambda token: token.key not in SEPARATORS | {"="}, reversed(before[-40:])))
    return [Token(OPERATOR, ","), *reversed(value)] * count


def is_part_label(tokens: list[Token], position: int) -> bool:
    """Whether `(a)` or `(ii)` starts here, and a value follows it."""
    if tokens[position].key != "(":
        return False
    label = list(itertools.takewhile(lambda token: token.key in (LETTER, WORD), tokens[position + 1 : position + 5]))
    rest = tokens[position + len(label) + 1 : position + len(label) + 4]
    if len(rest) < 3 or rest[0].key != ")" or "".join(token.text for token in label) not in _PARTS:
        return False
    is_signed = rest[1].key == "-" and rest[2].gap == TIGHT
    return (
        bool(rest[1].gap)
        and (rest[1].key in STARTS_A_VALUE or is_signed)
        and (not position or bool(tokens[position].gap) or tokens[position - 1].key in SEPARATORS)
    )


def with_separators(tokens: list[Token]) -> list[Token]:
    r"""A line break, or a `\quad` before another relation, separates two answers. `U` between intervals joins them."""
    result: list[Token] = []
    depth = 0
    is_in_parts = is_part_label(tokens, 0)
    for index, token in enumerate(tokens):
        if token.gap >= QUAD and depth == 0 and result and result[-1].key in ENDS_A_VALUE:
            is_word = WORD in (token.key, result[-1].key) and not (token.gap == NEW_LINE and token.key is NUMBER)
            follows = itertools.takewhile(lambda each: each.key not in SEPARATORS, tokens[index : index + 40])
            is_new = (
                token.gap == NEW_LINE or token.key is NUMBER or any(each.key in known.RELATIONS for each in follows)
            )
            if is_new and not is_word and token.key in STARTS_A_VALUE:
                result.append(Token(OPERATOR, ","))
        elif index and is_in_parts and result[-1].key not in SEPARATORS and is_part_label(tokens, index):
            result.append(Token(OPERATOR, ","))
        elif token.text in "Uu" and index and tokens[index - 1].key in ")]" and tokens[index + 1].key in ("(", "["):
            follows_interval = any(each.key == "," for each in tokens[max(index - 12, 0) : index])
            token = Token(OPERATOR, "∪") if follows_interval else token
        depth += (token.key in known.OPENERS) - (token.key in known.CLOSERS)
        result.append(token)
    return result
