"""Turns set phrases, such as "for some integer k", into mathematics before the tokens are parsed."""

import re
from typing import NamedTuple

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.tokens import (
    END,
    LETTER,
    OPERATOR,
    SPACE,
    WIDE_SPACE,
    WORD,
    Token,
    tokenize,
)

# These patterns read an outline of the tokens: each is followed by a space, and `@` is any variable.
_NAME = r"@ (?:_ (?:\{ \S+ \} |\S+ ))?"
_NAMES = rf"(?P<names>{_NAME}(?:(?:, |and |, and ){_NAME}){{0,8}})"
_SOME = r"(?:(?:a|an|any|some|all|every|each|arbitrary|fixed|free) ){0,3}"
_SORT = r"(?P<sort>(?:(?:positive|non - negative|nonnegative|real|complex|integer|integration|arbitrary) ){0,2}"
_SORT += r"(?:constants?|integers?|reals?|numbers?|parameters?|scalars?|arbitrary|functions?) (?:of integration )?)"
_OPENING = r"(?:[,;&] ){0,2}(?P<bracket>\( )?(?:(?:for|where|with) )?"
_DECLARATIONS = [
    re.compile(rf"(?<= ){_OPENING}{body}(?(bracket)\) )(?=[,;] |\\\\ |end |or |and |$)")
    for body in (
        rf"{_SOME}{_SORT}{_NAMES}",
        rf"{_NAMES}(?:is |are |being )?{_SOME}{_SORT}",
        rf"for {_SOME}{_NAMES}(?:[>≥] 0 )?(?P<plain>)",
        rf"{_SOME}{_NAMES}∈ @ \^ \S+ (?:\( blackboard (?:\{{ )?R (?:\}} )?\) )?(?:arbitrary )?(?P<plain>)",
        rf"{_SOME}{_NAMES}(?:∈|in) blackboard (?:\{{ )?(?P<set>[ZRC]) (?:\}} )?",
    )
]
_PERMUTED = re.compile(
    r"(?:, )?(?:\( )?(?:(?:and|with|up to) (?:(?:all|its|their|of) ){0,3}permutations? (?:thereof )?|in any order )"
    r"(?:\) )?$|^(?:(?:all|the|any) )?permutations? of "
)
_INTEGERS = r"(?:(?:positive|natural) )?(?:(?:integers?|numbers?) )?"
_KINDS_OF_INTEGER = re.compile(
    rf"^(?:(?:for|exactly|precisely|all|any|every|the) ){{0,3}}(?:positive )?(?:(?P<parity>odd|even) {_INTEGERS}"
    rf"(?P<name>@ )?$|{_INTEGERS}(?P<subject>@ )?(?:that are )?(?:multiples? of|(?P<denied>not )?divisible by) )"
)
_DISTRIBUTION = re.compile(
    r"(?:(?:an?|the|@) )?(?P<family>normal|gaussian|poisson|exponential|binomial|bernoulli|geometric|uniform|gamma|"
    r"beta|@ (?:- )?squared?) (?:distribution )?(?:with|on) "
)
_OF_A_DISTRIBUTION = frozenset({"parameter", "parameters", "rate", "shape", "variance", "degrees", "of", "freedom"})
_INEQUALITIES = frozenset("<≤>≥≠")
_MOST_IN_A_PHRASE = 400


class Declaration(NamedTuple):
    names: list[Token]
    members: str
    """The tag of the set that they range over."""


def with_wedges_settled(tokens: list[Token]) -> list[Token]:
    """`∧` and `∨` between relations are `and` and `or`. Otherwise `∧` is a product, and `dx` is one name in it."""
    if sum(token.key in known.RELATIONS for token in tokens) > 1:
        words = {"∧": "and", "∨": "or"}
        return [Token(WORD, words[token.key], SPACE) if token.key in words else token for token in tokens]
    result: list[Token] = []
    for token in tokens:
        is_differential = token.key is LETTER and result and result[-1].text == "d"
        result.append(Token(LETTER, f"d:{token.text}", result.pop().gap) if is_differential else token)
    return result


def take_declarations(tokens: list[Token]) -> tuple[list[Token], list[Declaration]]:
    """The tokens without phrases such as "for some constant c" or `k ∈ Z`, and what those declare."""
    found: list[Declaration] = []
    while len(tokens) < _MOST_IN_A_PHRASE and (match := _first_declaration(tokens)) is not None:
        sort = match.groupdict().get("sort") or ""
        members = match.groupdict().get("set") or ("Z" if "integer" in sort else "R")
        half = "+" if "positive" in sort else "0+" if "negative" in sort else ""
        if "plain" not in match.groupdict() and "function" not in sort:  # "for all x" declares nothing
            found.append(Declaration(tokens[_span(match, "names")], members + half))
        tokens = tokens[: _span(match).start] + tokens[_span(match).stop :]
    return tokens, found


def _first_declaration(tokens: list[Token]) -> re.Match[str] | None:
    outline = _outline(tokens)
    matches = [match for pattern in _DECLARATIONS for match in pattern.finditer(outline)]
    for match in sorted(matches, key=re.Match.start):
        before, first = tokens[: _span(match).start], tokens[_span(match).start]
        depth = sum((token.key in known.OPENERS) - (token.key in known.CLOSERS) for token in before)
        is_apart = first.key is not LETTER or first.gap >= WIDE_SPACE
        letters = {token.text for token in before[1:] or before} | ({before[0].text} if match["bracket"] else set())
        is_used = tokens[_span(match, "names").start].text in letters | _leading_factor(before)
        depth -= any(token.key == "begin" and token.text.startswith("align") for token in before)
        if depth == 0 and is_apart and is_used and _INEQUALITIES.isdisjoint(token.key for token in before):
            return match
    return None


def _leading_factor(tokens: list[Token]) -> set[str]:
    """The first token, unless it is the name that a value is given to."""
    return set() if len(tokens) > 1 and tokens[1].key in known.RELATIONS else {tokens[0].text}


def take_permutations(tokens: list[Token]) -> list[Token] | None:
    """The tokens without "and its permutations", or None if they say no such thing."""
    match = _PERMUTED.search(_outline(tokens)) if len(tokens) < _MOST_IN_A_PHRASE else None
    return match and tokens[: _span(match).start] + tokens[_span(match).stop :]


def with_kinds_of_integer(tokens: list[Token]) -> list[Token]:
    """ "All odd n" as `n ≡ 1 (mod 2)`, and "multiples of 3" as `≡ 0 (mod 3)`."""
    match = _KINDS_OF_INTEGER.match(_outline(tokens[:12]))
    if match is None or (match["parity"] and not match["name"] and len(tokens) == 2):  # "odd" alone is a word
        return tokens
    name = next((tokens[_span(match, group)] for group in ("name", "subject") if match[group]), [Token(LETTER, "#")])
    if match["parity"]:
        return name + tokenize(rf"≡ {int(match['parity'] == 'odd')} \pmod 2")
    return name + tokenize(r"≢ 0 \pmod" if match["denied"] else r"≡ 0 \pmod")[:-1] + tokens[_span(match).stop :]


def with_distribution_called(tokens: list[Token]) -> list[Token]:
    """The words "normal with mean 0 and variance 2" as `normal(0, 2)`."""
    match = _DISTRIBUTION.search(_outline(tokens[:30]))
    if match is None:
        return tokens
    family = "chisq" if match["family"].startswith("@") else match["family"]
    is_mean_a_parameter = family in ("normal", "gaussian", "poisson")
    dropped = _OF_A_DISTRIBUTION | ({"mean"} if is_mean_a_parameter else set())
    rest = [Token(OPERATOR, ",") if each.text == "and" else each for each in tokens[_span(match).stop : -1]]
    if rest and rest[0].text in ("variance", "rate") and any(each.key == "," for each in rest):
        return tokens  # not in the usual order
    arguments = [Token(OPERATOR, "("), *(each for each in rest if each.text not in dropped), Token(OPERATOR, ")")]
    return [*tokens[: _span(match).start], Token(WORD, family), *arguments, END]


def _outline(tokens: list[Token]) -> str:
    def outline(token: Token, before: list[Token]) -> str:
        if token.key is LETTER:
            is_set = any(each.key == "blackboard" for each in before)
            is_article = token.text == "a" and bool(before) and before[-1].key is WORD and token.upright
            return token.text if is_set or is_article else "@"
        return token.key if token.key in ("begin", "end") else token.text.lower().replace(" ", "_")

    return "".join(
        f"{outline(token, tokens[max(at - 2, 0) : at])} " for at, token in enumerate(tokens) if token is not END
    )


def _span(match: re.Match[str], group: str | int = 0) -> slice:
    """The tokens that a match in an outline covers."""
    return slice(*(match.string.count(" ", 0, end) for end in match.span(group)))
