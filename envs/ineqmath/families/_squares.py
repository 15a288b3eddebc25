"""Sums of squares in several variables, with a common zero. Released tasks depend on every result here."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, prod

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational, nonzero, sign

Exponents = tuple[int, ...]
Terms = tuple[tuple[Exponents, int], ...]
"""Monomials with their coefficients, from the highest degree down. Exponents may be negative."""
Point = tuple[Fraction, ...]
Square = tuple[Terms, Terms]
"""A weight that is positive on the domain, and what is squared."""


def monomials(text: str, count: int) -> list[Exponents]:
    """From a shorthand in `count` variables, such as `xxy 1 x/y`."""
    fractions = [word.partition("/") for word in text.split()]
    return [tuple(above.count(name) - below.count(name) for name in "xyz"[:count]) for above, _, below in fractions]


def collected(terms: Iterable[tuple[Exponents, int]]) -> Terms:
    totals: dict[Exponents, int] = {}
    for exponents, coefficient in terms:
        totals[exponents] = totals.get(exponents, 0) + coefficient
    order = sorted(totals, key=lambda each: (sum(each), tuple(map(abs, each)), each), reverse=True)
    return tuple((exponents, totals[exponents]) for exponents in order if totals[exponents])


def times(left: Terms, right: Terms) -> Terms:
    return collected((tuple(map(sum, zip(e, f, strict=True))), a * b) for e, a in left for f, b in right)


def expanded(squares: Iterable[Square]) -> Terms:
    return collected(term for weight, base in squares for term in times(weight, times(base, base)))


def value_at(terms: Iterable[tuple[Exponents, int]], point: Point) -> Rational:
    return sum(c * prod(x**e for x, e in zip(point, exponents, strict=True) if e) for exponents, c in terms)


def vanishing(rng: Rng, support: Sequence[Exponents], point: Point, bound: int) -> Terms:
    """A primitive polynomial that is zero at the point. The last monomial takes whatever coefficient that needs."""
    *free, last = support
    terms = [(exponents, nonzero(rng, bound)) for exponents in free]
    rest = -Fraction(value_at(terms, point), value_at([(last, 1)], point))
    terms = [*((exponents, c * rest.denominator) for exponents, c in terms), (last, rest.numerator)]
    common = gcd(*(c for _, c in terms))
    return collected((exponents, c // common) for exponents, c in terms)


def outline(terms: Terms) -> list[tuple[list[int], int]]:
    """What is left of a polynomial when the names and signs of its variables are forgotten."""
    return sorted((sorted(exponents), abs(coefficient)) for exponents, coefficient in terms)


def written(terms: Iterable[tuple[Exponents, int]], names: str) -> str:
    return latex.signed_sum((sign(c), latex.monomial(names, exponents, abs(c))) for exponents, c in terms)


def squares_certificate(squares: Iterable[Square], zero: Point) -> dict[str, object]:
    def as_json(terms: Terms) -> list[list[object]]:
        return [[list(exponents), coefficient] for exponents, coefficient in terms]

    listed = [{"weight": as_json(weight), "base": as_json(base)} for weight, base in squares]
    return {"squares": listed, "zero": list(map(str, zero))}
