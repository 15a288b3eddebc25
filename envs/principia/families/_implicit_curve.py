"""The equation of a curve that is given by rational functions of a parameter."""

from dataclasses import dataclass
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, add, determinant, evaluate, multiply, nonzero, real_roots
from ._resultant import resultant

Quotient = tuple[Polynomial, Polynomial]

# The degrees of the two numerators, the degree of the denominators, and the largest coefficient
_SHAPES = {1: ((2, 2), 0, 4), 2: ((2, 2), 2, 3), 3: ((2, 3), 0, 3), 4: ((2, 3), 2, 2), 5: ((2, 2), 2, 3)}
_BASE = 1 << 40
"""Far above any coefficient of a resultant, so that these can be read off as digits."""
_LARGEST_COEFFICIENT = 200


@dataclass(frozen=True)
class Curve:
    x: Quotient
    y: Quotient


class ImplicitCurve(Family[Curve]):
    """Eliminate the parameter from a rational curve to find its polynomial equation.

    The levels go from a parabola to other conics, then cubics without and with a denominator, and lastly quartics.
    """

    name = "implicit_curve"

    def draw(self, rng: Rng, level: int) -> Curve | None:
        degrees, below, bound = _SHAPES[level]
        first = _denominator(rng, below)
        second = _denominator(rng, below) if level == 5 else first
        x, y = (_numerator(rng, degree, bound) for degree in rng.shuffled(degrees))
        if not (resultant(x, first) and resultant(y, second)) or (level == 5 and not resultant(first, second)):
            return None
        return Curve((x, first), (y, second))

    def solve(self, parameters: Curve) -> Solution | None:
        if _may_be_traced_repeatedly(parameters):
            return None
        terms = _equation(parameters)
        if max(map(abs, terms.values())) > _LARGEST_COEFFICIENT:
            return None
        left = latex.signed_sum((each, latex.power("x", i) + latex.power("y", j)) for (i, j), each in terms.items())
        return Solution(f"{left} = 0")

    def state(self, parameters: Curve, rng: Rng) -> str:
        t = rng.choice("ttsu")
        x, y = (
            latex.fraction(latex.polynomial(above, t), latex.polynomial(below, t))
            for above, below in (parameters.x, parameters.y)
        )
        shown = latex.display(rf"x = {x}, \qquad y = {y}")
        has_pole = real_roots(parameters.x[1]) or real_roots(parameters.y[1])
        values = "the real numbers for which both expressions are defined" if has_pole else "the real numbers"
        setting = rng.choice(
            (
                f"A curve in the plane is parametrized by{shown}where ${t}$ ranges over {values}.",
                f"As ${t}$ runs through {values}, the point with coordinates{shown}traces a curve.",
                f"A particle moves along a curve so that its coordinates at time ${t}$ are{shown}where ${t}$ ranges "
                f"over {values}.",
                f"Consider the curve formed by the points with{shown}as ${t}$ varies over {values}.",
            )
        )
        question = rng.choice(
            (
                "Find a polynomial equation in $x$ and $y$, of the least possible positive degree, that every point "
                "of the curve satisfies.",
                f"Eliminate ${t}$ to obtain an irreducible polynomial equation in $x$ and $y$ that holds all along "
                "the curve.",
                "The curve lies in the zero set of an irreducible polynomial in $x$ and $y$. Find the equation of "
                "this zero set.",
            )
        )
        return f"{setting} {question} {rng.choice(('Give', 'Write'))} the equation with integer coefficients."

    def size(self, parameters: Curve) -> int:
        """Twice the degree of the curve, plus one if there are denominators."""
        return 2 * max(map(sum, _equation(parameters))) + (len(parameters.x[1]) > 1)

    def key(self, parameters: Curve) -> str:
        """Unchanged by swapping the coordinates."""
        return repr(sorted((parameters.x, parameters.y)))


def _numerator(rng: Rng, degree: int, bound: int) -> Polynomial:
    lower = [rng.integer(-bound, bound) for _ in range(degree)]
    return (*lower, rng.choice((1, 1, 2, -1)) if degree == 3 else rng.integer(1, bound - 1))


def _denominator(rng: Rng, degree: int) -> Polynomial:
    return (nonzero(rng, 3), rng.integer(-1, 1), 1) if degree else (1,)


def _may_be_traced_repeatedly(curve: Curve) -> bool:
    """In degrees up to 3, the resultant is a proper power only if 1, x, y and xy are linearly dependent."""
    products = [multiply(first, second) for first in curve.x for second in curve.y]
    return not determinant([[int(evaluate(each, t)) for each in products] for t in (0, 1, -1, 5)])


def _equation(curve: Curve) -> dict[tuple[int, int], int]:
    """The primitive resultant's coefficients by powers of x and y, highest first, from one value at a huge point."""
    x, y = (add(above, multiply(below, (-point,))) for (above, below), point in ((curve.x, _BASE), (curve.y, _BASE**4)))
    value = resultant(x, y)
    terms = {}
    for place in range(16):
        value, digit = divmod(value + _BASE // 2, _BASE)
        if coefficient := digit - _BASE // 2:
            terms[place % 4, place // 4] = coefficient
    order = sorted(terms, key=lambda powers: (sum(powers), powers), reverse=True)
    common = gcd(*terms.values()) * (1 if terms[order[0]] > 0 else -1)
    return {powers: terms[powers] // common for powers in order}
