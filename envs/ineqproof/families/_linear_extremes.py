"""The greatest value of a linear form on an ellipsoid, from the Cauchy-Schwarz inequality."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import gcd

from math_gym.episode.generated import Rng

from ..._algebra import Rational, nonzero
from ._expressions import Expression, dot, root, total
from ._forms import point_where, squares, triangular_forms
from ._problems import NONNEGATIVE, REAL, Problem, ProofFamily, Relation, bound, integers


class LinearExtremes(ProofFamily):
    """Find a bound, usually irrational, with the Cauchy-Schwarz inequality.

    The levels go from a line and an ellipse to three variables, a sum of square roots, an ellipse that is moved and
    turned, and a circle that two equations cut out in space.
    """

    name = "linear_extremes"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level <= 2:
            return _centred(rng, letters[: level + 1])
        return (_square_roots, _moved, _sliced)[level - 3](rng, letters)


class _Cauchy:
    """The greatest value of the sum of slope * form, where the sum of weight * form^2 is `size`."""

    def __init__(
        self, weights: Sequence[Rational], slopes: Sequence[Rational], forms: Sequence[Expression], size: Rational
    ) -> None:
        self.direction = [Fraction(slope) / weight for slope, weight in zip(slopes, weights, strict=True)]
        norm = dot(self.direction, slopes).constant
        self.greatest = root(size * norm)
        self.reach = self.greatest / norm
        """The forms are this multiple of the direction at the greatest value."""
        pairs = combinations(zip(weights, self.direction, forms, strict=True), 2)
        minors = [(a * b, (u.scaled(q) - v.scaled(p))) for (a, p, u), (b, q, v) in pairs]
        self.reason = "by squaring: " + str(
            total(each.scaled(1 / each.content) ** 2 * (each.content**2 * w) for w, each in minors if each.terms)
        )


def _centred(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    weights, slopes = integers(rng, len(letters), 1, 6), [rng.integer(1, 7), *(nonzero(rng, 7) for _ in letters[1:])]
    size = rng.integer(1, 30)
    if gcd(*weights, size) > 1 or gcd(*slopes) > 1:
        return None
    cauchy = _Cauchy(weights, slopes, letters, size)
    return bound(
        dot(slopes, letters),
        "<=",
        cauchy.greatest,
        sign=REAL,
        given=[Relation(squares(weights, letters), "=", size)],
        steps=[f"qed {cauchy.reason}"],
        witness=[(x, cauchy.reach * each) for x, each in zip(letters, cauchy.direction, strict=True)],
    )


def _square_roots(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    weights, slopes, shifts = integers(rng, 3, 1, 3), integers(rng, 3, 1, 4), integers(rng, 3, 0, 4)
    fixed, roots = rng.integer(5, 40), [root(x + shift) for x, shift in zip(letters, shifts, strict=True)]
    cauchy = _Cauchy(weights, slopes, roots, size := fixed + dot(weights, shifts).constant)
    scale = size / Fraction(dot(cauchy.direction, slopes).constant)
    point = [scale * each**2 - shift for each, shift in zip(cauchy.direction, shifts, strict=True)]
    if gcd(*weights) > 1 or gcd(*slopes) > 1 or min(point) < 0:
        return None
    return bound(
        dot(slopes, roots),
        "<=",
        cauchy.greatest,
        sign=NONNEGATIVE,
        given=[Relation(dot(weights, letters), "=", fixed)],
        steps=[f"qed {cauchy.reason}"],
        witness=zip(letters, point, strict=True),
    )


def _moved(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    letters = letters[:2]
    centre: dict[Expression, Rational] = {x: nonzero(rng, 4) for x in letters}
    forms, weights, size = triangular_forms(rng, centre, crossed=True), integers(rng, 2, 1, 4), rng.integer(1, 20)
    slopes = [rng.integer(1, 4), nonzero(rng, 5)]
    line, ellipse = dot(slopes, forms).expanded(), squares(weights, forms).expanded()
    if gcd(*weights) > 1 or gcd(*slopes) > 1 or not line.constant:
        return None
    cauchy = _Cauchy(weights, slopes, forms, size)
    ahead = point_where(letters, forms, cauchy.direction)
    return bound(
        line - line.constant,
        "<=",
        cauchy.greatest - line.constant,
        sign=REAL,
        given=[Relation(ellipse - ellipse.constant, "=", size - ellipse.constant)],
        steps=[f"have k: {line} <= {cauchy.greatest} {cauchy.reason}", "qed by k"],
        witness=[(x, centre[x] + cauchy.reach * (ahead[x] - centre[x])) for x in letters],
    )


def _sliced(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """The plane's normal is taken out of the linear form, and the rest is measured from the circle's centre."""
    weights, direction = integers(rng, 3, 1, 3), integers(rng, 3, 1, 3)
    normal = [weight * each for weight, each in zip(weights, direction, strict=True)]
    first, second, third = normal
    p, q = nonzero(rng, 2), nonzero(rng, 2)
    along = (p * second, q * third - p * first, -q * second)  # a direction within the plane
    slopes = [weight * each for weight, each in zip(weights, along, strict=True)]
    slopes = [each // gcd(*slopes) for each in slopes]
    if gcd(*weights) > 1 or gcd(*direction) > 1:
        return None
    scale, size = rng.integer(1, 3), rng.integer(1, 30)
    centre = {x: scale * each for x, each in zip(letters, direction, strict=True)}
    forms = [x - centre[x] for x in letters]
    cauchy = _Cauchy(weights, slopes, forms, size)
    plane, sphere = dot(normal, letters).scaled(Fraction(1, gcd(*normal))), squares(weights, letters)
    left = dot(slopes, letters) + plane.scaled(nonzero(rng, 2))
    return bound(
        left,
        "<=",
        left.at(centre) + cauchy.greatest,
        sign=REAL,
        given=[Relation(plane, "=", plane.at(centre)), Relation(sphere, "=", sphere.at(centre) + size)],
        steps=[f"have k: {dot(slopes, forms)} <= {cauchy.greatest} {cauchy.reason}", "qed by k"],
        witness=[(x, centre[x] + cauchy.reach * each) for x, each in zip(letters, cauchy.direction, strict=True)],
    )
