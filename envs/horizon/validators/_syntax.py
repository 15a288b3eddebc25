"""The grammar of exact expressions: Python's arithmetic on integers, names, and calls with one argument."""

import re
from decimal import Decimal
from typing import NamedTuple

from . import _read as read
from ._frame import Invalid

MAX_NESTING = 60
MAX_LITERAL_DIGITS = 6100

_TOKEN = re.compile(r"[0-9]+|[A-Za-z][A-Za-z0-9]*|\*\*|//|[-+*/%()]|([^ \t\r\n])")


class Negation(NamedTuple):
    operand: "Tree"


class Power(NamedTuple):
    base: "Tree"
    exponent: "Tree"


class Call(NamedTuple):
    function: str
    argument: "Tree"


class Sum(NamedTuple):
    terms: list["Tree"]


class Product(NamedTuple):
    """Factors, each with the operator before it. Chains are flat, so that a long one needs no deep recursion."""

    first: "Tree"
    rest: list[tuple[str, "Tree"]]


Tree = int | str | Negation | Power | Call | Sum | Product


def parse(text: str, what: str, *, max_tokens: int) -> Tree:
    tokens: list[str] = []
    for match in _TOKEN.finditer(text):
        if match[1]:
            raise Invalid(f"{what} is not an exact expression: it holds {match[1]!a}")
        if len(tokens) == max_tokens:
            raise Invalid(f"{what} is over the limit of {max_tokens} tokens")
        tokens.append(match[0])
    parser = _Parser(tokens, what)
    tree = parser.sum(0)
    parser.expect(_END)
    return tree


_END = ""


class _Parser:
    def __init__(self, tokens: list[str], what: str) -> None:
        self._pending = [_END, *reversed(tokens)]
        self._what = what

    def expect(self, token: str) -> None:
        if (found := self._pending.pop()) != token:
            raise self._unexpected(found)

    def sum(self, depth: int) -> Tree:
        terms = [self._product(depth)]
        while self._pending[-1] in ("+", "-"):
            terms.append(Negation(self._product(depth)) if self._pending.pop() == "-" else self._product(depth))
        return Sum(terms) if len(terms) > 1 else terms[0]

    def _product(self, depth: int) -> Tree:
        first, rest = self._factor(depth), []
        while self._pending[-1] in ("*", "/", "//", "%"):
            rest.append((self._pending.pop(), self._factor(depth)))
        return Product(first, rest) if rest else first

    def _factor(self, depth: int) -> Tree:
        if depth > MAX_NESTING:
            raise Invalid(f"{self._what} is over the limit of {MAX_NESTING} levels of nesting")
        if self._pending[-1] in ("+", "-"):
            return Negation(self._factor(depth + 1)) if self._pending.pop() == "-" else self._factor(depth + 1)
        base = self._atom(depth)
        if self._pending[-1] != "**":
            return base
        self._pending.pop()
        return Power(base, self._factor(depth + 1))

    def _atom(self, depth: int) -> Tree:
        token = self._pending.pop()
        if token.isdigit():
            if len(token) > MAX_LITERAL_DIGITS:
                raise Invalid(f"{self._what} is over the limit of {MAX_LITERAL_DIGITS} digits")
            return int(Decimal(token))  # `int` alone refuses long text
        if token == "(":
            inner = self.sum(depth + 1)
            self.expect(")")
            return inner
        if not token.isalnum():
            raise self._unexpected(token)
        return Call(token, self._atom(depth)) if self._pending[-1] == "(" else token

    def _unexpected(self, token: str) -> Invalid:
        problem = "it ends too soon" if token == _END else f"{read.show(token)} is out of place"
        return Invalid(f"{self._what} is not an exact expression: {problem}")
