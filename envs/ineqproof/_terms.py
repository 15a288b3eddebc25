"""The expressions of a problem, as trees that print in the proof language."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

_BINDING = {"+": 1, "-": 1, "neg": 1, "*": 2, "/": 2, "^": 3}
_ATOM = 4


class NotUnderstood(Exception):
    """Some part of a problem is outside the grammar, or could be read in two ways. The message names it."""


@dataclass(frozen=True)
class Term:
    """A name or a numeral if it has no arguments, and otherwise an operator or a function of the proof language."""

    head: str
    args: tuple["Term", ...] = ()

    @property
    def is_name(self) -> bool:
        return not self.args and self.head[0].isalpha()

    @property
    def names(self) -> frozenset[str]:
        return frozenset([self.head]) if self.is_name else frozenset().union(*(arg.names for arg in self.args))

    @property
    def rational(self) -> Fraction | None:
        """Its value, if it is a numeral, or is made of numerals by a minus sign or a division."""
        if not self.args:
            return None if self.is_name else Fraction(self.head)
        match self.head, [arg.rational for arg in self.args]:
            case "neg", [Fraction() as value]:
                return -value
            case "/", [Fraction() as top, Fraction() as bottom] if bottom:
                return top / bottom
        return None

    def substitute(self, values: Mapping[str, "Term"]) -> "Term":
        if self.is_name:
            return values.get(self.head, self)
        return Term(self.head, tuple(arg.substitute(values) for arg in self.args))

    def __str__(self) -> str:
        match self.head, self.args:
            case _, ():
                return self.head
            case "neg", (value,):
                return f"-{value._within(2)}"
            case "+" | "-", (left, right):
                return f"{left} {self.head} {right._within(2)}"
            case "*", (left, right):
                # `1/2*a` is right as it stands, but a reader may take it for `1/(2*a)`.
                first, second = (each._within(2 if each.head == "*" else 3) for each in (left, right))
                return f"{first}*{second}"
            case "/", (left, right):
                return f"{left._within(2 if left.head == '*' else 3)}/{right._within(3)}"
            case "^", (base, exponent):
                return f"{base._within(_ATOM)}^{exponent._within(_ATOM)}"
        return f"{self.head}({', '.join(map(str, self.args))})"

    def _within(self, binding: int) -> str:
        return str(self) if _BINDING.get(self.head, _ATOM) >= binding else f"({self})"


@dataclass(frozen=True)
class Relation:
    """`symbol` is one of `>=`, `<=`, `>`, `<`, `=` and `!=`, or `?` for the blank of a relation problem."""

    left: Term
    symbol: str
    right: Term

    @property
    def names(self) -> frozenset[str]:
        return self.left.names | self.right.names

    @property
    def ordered(self) -> tuple[Term, Term] | None:
        """Its larger side and then its smaller, if it is an inequality."""
        if self.symbol in (">", ">="):
            return self.left, self.right
        return (self.right, self.left) if self.symbol in ("<", "<=") else None

    def substitute(self, values: Mapping[str, Term]) -> "Relation":
        return Relation(self.left.substitute(values), self.symbol, self.right.substitute(values))

    def __str__(self) -> str:
        return f"{self.left} {self.symbol} {self.right}"


ZERO = Term("0")
