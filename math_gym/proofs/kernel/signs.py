"""What is known of a quantity is the set of signs that it may have. An empty set means that no point is left."""

from collections.abc import Mapping
from functools import cache

from .terms import Term, number, substitute

Signs = frozenset[int]

NEGATIVE, ZERO, POSITIVE = Signs({-1}), Signs({0}), Signs({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
ANY = NONZERO | ZERO


def sign_of(value: object) -> Signs:
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else ZERO  # type: ignore[operator]


@cache
def add(first: Signs, second: Signs) -> Signs:
    return Signs().union(*(ANY if x * y < 0 else {x or y} for x in first for y in second))


@cache
def multiply(first: Signs, second: Signs) -> Signs:
    return Signs(x * y for x in first for y in second)


def exponentiate(base: Signs, exponent: int) -> Signs:
    """The signs of a power that is defined."""
    return Signs(x ** abs(exponent) for x in base if x or exponent >= 0)


class Claim:
    """The claim that `left - right`, which is called its gap, has one of these signs."""

    def __init__(self, left: Term, right: Term, signs: Signs) -> None:
        if signs in (NEGATIVE, NONPOSITIVE):
            left, right, signs = right, left, multiply(signs, NEGATIVE)
        self.left, self.right, self.signs = left, right, signs
        self.gap = left - right
        self.key = (self.gap.key, signs)

    @classmethod
    def about(cls, term: Term, signs: Signs) -> "Claim":
        return cls(term, number(0), signs)

    def negation(self) -> "Claim":
        return Claim(self.left, self.right, ANY - self.signs)

    def at(self, images: Mapping[str, Term]) -> "Claim":
        return Claim(substitute(self.left, images), substitute(self.right, images), self.signs)
