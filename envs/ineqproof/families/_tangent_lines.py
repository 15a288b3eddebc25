"""The least value of a sum of functions of one variable each, by bounding each with a tangent."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ..._algebra import Rational
from ._expressions import Expression, dot, expression, root, total, variable
from ._forms import squares
from ._problems import POSITIVE, Problem, ProofFamily, Relation, bound, integers

_Curve = tuple[Expression, Rational, Rational, Expression]
"""A function, its value and slope at a point, and how far it lies above the tangent there, with a visible sign."""


def _square(rng: Rng, x: Expression, p: int) -> _Curve:
    return x**2, p**2, 2 * p, (x - p) ** 2


def _reciprocal(rng: Rng, x: Expression, p: int) -> _Curve:
    return p**2 / x, p, -1, (x - p) ** 2 / x


def _cube(rng: Rng, x: Expression, p: int) -> _Curve:
    return x**3, p**3, 3 * p**2, (x - p) ** 2 * (x + 2 * p)


def _inverse_square(rng: Rng, x: Expression, p: int) -> _Curve:
    return p**3 / x**2, p, -2, (x - p) ** 2 * (2 * x + p) / x**2


def _square_root(rng: Rng, x: Expression, p: int) -> _Curve:
    return root(x * p) * -2, -2 * p, -1, (root(x) - root(p)) ** 2


def _bent_cube(rng: Rng, x: Expression, p: int) -> _Curve:
    m = rng.integer(1, 2 * p)
    return x**3 - m * x**2, p**3 - m * p**2, 3 * p**2 - 2 * m * p, (x - p) ** 2 * (x + 2 * p - m)


def _bell(rng: Rng, x: Expression, p: int) -> _Curve:
    m = rng.integer(1, min(p**2, 4))
    common = gcd(2 * p, (p**2 + m) ** 2)
    above = (x - p) ** 2 * (2 * p * x + p**2 - m) / (x**2 + m) / common
    return (p**2 + m) ** 2 // common / (x**2 + m), Fraction(p**2 + m, common), -2 * p // common, above


_CURVES: dict[int, tuple[Callable[[Rng, Expression, int], _Curve], ...]] = {
    1: (_square, _reciprocal),
    2: (_cube, _inverse_square, _reciprocal),
    3: (_square, _reciprocal, _cube, _inverse_square),
    4: (_bent_cube, _bell, _square_root),
}


class TangentLines(ProofFamily):
    """Bound each term of a sum by its tangent at the point of equality, which must be found first.

    The levels bring in higher powers, a third variable and functions that aren't convex. At the last, the tangents are
    parabolas, and they hold only on a range that must be drawn from the condition.
    """

    name = "tangent_lines"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level == 5:
            return _tangent_parabolas(rng, letters)
        letters = letters[: 2 if level <= 2 else 3]
        point = dict(zip(letters, integers(rng, len(letters), 1, 6 if level == 1 else 4), strict=True))
        weights, multiplier = (
            rng.shuffled([1, *integers(rng, len(letters) - 1, 1, 3)]),
            rng.choice((-2, -1, 1, 2, 3, 4)),
        )
        terms, steps, least = [], [], expression(0)
        for number, (x, weight) in enumerate(zip(letters, weights, strict=True), start=1):
            curve, value, slope, above = rng.choice(_CURVES[level])(rng, x, point[x])
            scale = rng.integer(1, 3 if level < 4 else 2)
            tangent = (x * slope + value - slope * point[x]).scaled(scale)
            steps.append(f"have k{number}: {curve.scaled(scale)} >= {tangent} by {above * scale}")
            # The linear term makes the tangents add up to a multiple of the condition.
            tilt = multiplier * weight - scale * slope
            terms.append(curve.scaled(scale) + x * tilt)
            least += scale * value + tilt * point[x]
        line = dot(weights, letters)
        reason = total(variable(f"k{number + 1}") for number in range(len(letters))) + variable("h1") * abs(multiplier)
        return bound(
            total(terms),
            ">=",
            least,
            sign=POSITIVE,
            given=[Relation(line, ">=" if multiplier > 0 else "<=", line.at(point))],
            steps=[*steps, f"qed by {reason}"],
            witness=point.items(),
        )

    def size(self, parameters: Problem) -> int:
        return len(parameters.steps)


def _tangent_parabolas(rng: Rng, letters: Sequence[Expression]) -> Problem:
    """m p^2/x + (m + 2wp)x exceeds w x^2 and a constant by (x - p)^2 (m - w x)/x, and the condition keeps w x <= m."""
    point = dict(zip(letters, integers(rng, 3, 1, 4), strict=True))
    weights = rng.shuffled([1, *integers(rng, 2, 1, 3)])
    ellipsoid, terms, steps = squares(weights, letters), [], []
    size = ellipsoid.at(point)
    for number, (x, w) in enumerate(zip(letters, weights, strict=True), start=1):
        p, m = point[x], next(each for each in range(1, 100) if each**2 >= w * size) + rng.integer(0, 3)
        terms.append(term := (m + 2 * w * p) * x + m * p**2 / x)
        parabola = w * x**2 + (term - w * x**2).at(point)
        steps += [
            f"have r{number}: {w * x} <= {m} by squaring: {(ellipsoid - w * x**2).scaled(w) + (m**2 - w * size)}",
            f"have k{number}: {term} >= {parabola} by {variable(f'r{number}') * (x - p) ** 2 / x}",
        ]
    return bound(
        total(terms),
        ">=",
        total(terms).at(point),
        sign=POSITIVE,
        given=[Relation(ellipsoid, "=", size)],
        steps=[*steps, "qed by k1 + k2 + k3"],
        witness=point.items(),
    )
