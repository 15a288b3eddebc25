"""Reading a formal statement."""

import re
from itertools import pairwise
from typing import NamedTuple

from ._scope import Scope
from ._syntax import RELATIONS, Parser, split
from ._tokens import GREEK, Malformed, Step, Token, steps_of
from .kernel.answers import Bound, Relation
from .kernel.prover import Statement
from .kernel.refusals import MAX_GENERATORS, limit
from .kernel.signs import ANY, Claim
from .kernel.terms import variable

_SUBSCRIPTED = re.compile(r"\w(_[0-9]+|_[a-z]+|[0-9]*)'*")
_NOT_ALGEBRAIC = {"sin", "cos", "tan", "cot", "exp", "log", "ln", "floor", "ceil", "pi"}


class Problem(NamedTuple):
    """What is asked, and the hypotheses that have names."""

    question: Statement | Bound | Relation
    variables: tuple[str, ...]
    named: dict[str, Claim]


def read_statement(text: str) -> Problem:
    steps = steps_of(text)
    if not re.fullmatch("(given )*(find )?prove ", "".join(f"{step.keyword} " for step in steps)):
        raise Malformed("a statement has `given` lines, perhaps a `find` line, and then one `prove` line")
    sought = next((_sought(Scope(()).parser(step)) for step in steps if step.keyword == "find"), None)
    names = _variables([step for step in steps if step.keyword != "find"])
    variables = tuple(name for name in names if not sought or name != sought[0])
    scope, named, hypotheses = Scope(variables), dict[str, Claim](), list[Claim]()
    for step in steps[: -2 if sought else -1]:
        parser = scope.parser(step)
        label, claims = parser.label(), _given(parser, scope)
        if label and (len(claims) > 1 or label in named or label in names):
            raise Malformed(f"the name `{label}` must stand for one hypothesis and nothing else", step.line)
        named |= {label: claims[0]} if label else {}
        hypotheses += claims
    if sought:
        scope.define(sought[0], variable(sought[0]))
    parser = scope.parser(steps[-1])
    left = scope.term(parser.expression())
    signs = RELATIONS.get(parser.expect(*RELATIONS, *([] if sought else ["?"])), ANY)
    statement = Statement(variables, tuple(hypotheses), Claim(left, scope.term(parser.expression()), signs))
    parser.end()
    if sought:
        return Problem(Bound(statement, *sought), variables, named)
    return Problem(Relation(statement) if signs == ANY else statement, variables, named)


def _sought(parser: Parser) -> tuple[str, bool]:
    largest, name = parser.expect("largest", "smallest") == "largest", parser.name()
    parser.end()
    return name, largest


def _given(parser: Parser, scope: Scope) -> list[Claim]:
    """`a, b > 0` says it of both, and `0 < a < 1` is two hypotheses."""
    firsts = []
    while parser.peek().kind == "name" and parser.peek(1).text == ",":
        firsts.append(parser.expression())
        parser.take(",")
    chain = parser.chain()
    parser.end()
    if firsts and len(chain.links) > 1:
        raise Malformed("a list of variables takes one relation", chain.links[0].line)
    claims = []
    for first in (*firsts, chain.first):
        sides = [scope.term(node) for node in (first, *(link.right for link in chain.links))]
        claims += [Claim(*pair, link.signs) for pair, link in zip(pairwise(sides), chain.links, strict=True)]
    return claims


def _variables(steps: list[Step]) -> list[str]:
    """Each word is a function, a variable, or variables run together, as `ab` is. One that is in doubt is refused."""
    is_function, followers, signed = Scope(()).is_function, dict[str, list[Token]](), set[str]()
    for step in steps:
        texts = [token.text for token in step.tokens]
        if step.keyword == "given" and texts[-2:] in ([">", "0"], [">=", "0"]) and set(texts[1:-2:2]) <= {","}:
            signed.update(texts[:-2:2])
        for token, after in pairwise([*step.tokens, Token("end", "", step.line)]):
            if token.kind == "name" and after.text != ":" and not is_function(token.text):
                followers.setdefault(token.text, []).append(after)
    variables: list[str] = []
    for word in sorted(followers, key=len):
        limit(len(variables), MAX_GENERATORS, "different variables and roots")
        is_declared = word in signed and not split(word, lambda name: name in variables)
        if not is_declared and split(word, lambda name: name in variables or is_function(name)):
            continue
        if word in _NOT_ALGEBRAIC or (not is_declared and all(after.text == "(" for after in followers[word])):
            raise Malformed(f"`{word}` is not a function or a constant of the language. For a product, write *")
        if not (is_declared or word in GREEK or _SUBSCRIPTED.fullmatch(word)):
            is_prose = any(after.kind in ("name", "number") or after.text == "(" for after in followers[word])
            if is_prose or len(word) < 4 or not set(word).isdisjoint(variables):
                raise Malformed(f"it is not clear that `{word}` is one variable. Write a product with *, or rename it")
        variables.append(word)
    return sorted(variables, key=lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(9), name))
