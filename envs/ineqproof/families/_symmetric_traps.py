"""Symmetric and cyclic inequalities that are not tight where the variables are equal."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ..._algebra import nonzero
from ._expressions import Expression, content, product, root, total, variable
from ._problems import NONNEGATIVE, POSITIVE, REAL, Problem, ProofFamily, Relation, bound, integers


class SymmetricTraps(ProofFamily):
    """Bound a symmetric or cyclic polynomial whose extreme is not where the variables are equal.

    The levels go from two variables to Schur's inequality, two conditions, an order that is assumed without loss of
    generality, and the discriminant of a cubic.
    """

    name = "symmetric_traps"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        return (_two_variables, _schur, _two_conditions, _ordered, _discriminant)[level - 1](rng, letters)


def _power_sum(letters: Sequence[Expression], power: int) -> Expression:
    return total(x**power for x in letters)


def _two_variables(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """Given the sum, the expression is a quadratic in the product."""
    x, y = letters = letters[:2]
    fixed, a, b, power = rng.integer(2, 18), rng.integer(1, 16), rng.integer(1, 30), rng.integer(2, 3)
    best = Fraction(b * power * fixed ** (power - 2), 2 * a)
    if gcd(a, b) > 1 or 4 * best >= fixed**2:
        return None
    middle, spread = Fraction(fixed, 2), root(Fraction(fixed**2, 4) - best)
    return bound(
        a * (x * y) ** 2 + b * _power_sum(letters, power),
        ">=",
        b * fixed**power - a * best**2,
        sign=POSITIVE,
        given=[Relation(x + y, "=", fixed)],
        steps=[f"qed by {a * (x * y - best) ** 2}"],
        witness=[(x, middle + spread), (y, middle - spread)],
    )


def _schur(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    fixed, cubes, squares = rng.integer(1, 15), rng.integer(0, 7), rng.integer(1, 12)
    share = Fraction(3 * cubes * fixed + 2 * squares, 4 * fixed)
    needed = 9 * share - 3 * cubes  # with just this multiple of the product, equal variables would be tight too
    multiple = int(needed) + rng.integer(1, 9)
    if gcd(cubes, squares, multiple) > 1:
        return None
    left = cubes * _power_sum(letters, 3) + squares * _power_sum(letters, 2) + multiple * product(letters)
    point = dict(zip(letters, (Fraction(fixed, 2), Fraction(fixed, 2), Fraction(0)), strict=True))
    schur = variable(f"schur({', '.join(map(str, letters))})")
    return bound(
        left,
        ">=",
        left.at(point),
        sign=NONNEGATIVE,
        given=[Relation(total(letters), "=", fixed)],
        steps=[f"qed by {schur * share + product(letters) * (multiple - needed)}"],
        witness=point.items(),
    )


def _on_a_circle(letters: Sequence[Expression], values: Sequence[int]) -> list[Relation]:
    point = dict(zip(letters, values, strict=True))
    return [Relation(each, "=", each.at(point)) for each in (total(letters), _power_sum(letters, 2))]


def _two_conditions(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """Given the sum and the sum of squares, the product is extreme where two variables are equal."""
    x, y, z = letters
    (double, single), cubes, multiple = integers(rng, 2, -5, 7), rng.integer(1, 5), nonzero(rng, 9)
    slope, side = 3 * cubes + multiple, 1 if single > double else -1
    if double == single or not slope or gcd(cubes, multiple) > 1:
        return None
    values, left = (single, double, double), cubes * _power_sum(letters, 3) + multiple * product(letters)
    point, offset = dict(zip(letters, values, strict=True)), (3 * x - sum(values)).scaled(side)
    return bound(
        left,
        "<=" if slope * side > 0 else ">=",
        left.at(point),
        sign=REAL,
        given=_on_a_circle(letters, values),
        steps=[
            f"have k: {offset} <= {offset.at(point)} by squaring: {3 * (y - z) ** 2}",
            f"qed by {variable('k') * (x - double) ** 2 * Fraction(abs(slope), 3)}",
        ],
        witness=point.items(),
    )


def _discriminant(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """On the circle, the product of the differences and the product of the variables lie on an ellipse."""
    x, y, z = letters
    values, cubes = rng.sample(range(-8, 10), 3), rng.integer(-7, 7)
    point, differences, whole = dict(zip(letters, values, strict=True)), (x - y) * (y - z) * (x - z), product(letters)
    spread, p, q = differences.at(point), sum(values), (x * y + y * z + z * x).at(point)
    slopes = 2 * spread, 3 * spread + 27 * whole.at(point) - 9 * p * q + 2 * p**3
    scale = content(slopes) * (1 if spread > 0 else -1)
    if any(abs(each / scale) > 60 for each in slopes):
        return None
    left = (x**2 * y + y**2 * z + z**2 * x) * (slopes[0] / scale)
    left += cubes * _power_sum(letters, 3) + whole * (slopes[1] / scale - 3 * cubes)
    gap = (differences - spread) ** 2 + 27 * (whole - whole.at(point)) ** 2
    return bound(
        left,
        "<=" if spread > 0 else ">=",
        left.at(point),
        sign=REAL,
        given=_on_a_circle(letters, values),
        steps=[f"qed by {gap / (2 * abs(scale))}"],
        witness=point.items(),
    )


def _ordered(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """The cyclic sum and the product are at most the middle variable times the square of the sum of the others."""
    x, y, z = letters if rng.integer(0, 1) else reversed(letters)
    fixed, a, b = rng.integer(1, 24), rng.integer(2, 30), nonzero(rng, 30)
    if b >= a or gcd(a, b) > 1:
        return None
    left = a * (x**2 * y + y**2 * z + z**2 * x) + b * x * y * z
    point = {x: Fraction(2 * fixed, 3), y: Fraction(fixed, 3), z: Fraction(0)}

    def conclusion(middle: Expression, least: Expression, factor: Expression) -> str:
        cubic = (x + least - 2 * middle) ** 2 * (4 * x + 4 * least + middle) / 27
        return f"  qed by {a * (factor * (x - middle) * (middle - least) + cubic) + (a - b) * x * y * z}"

    return bound(
        left,
        "<=",
        left.at(point),
        sign=NONNEGATIVE,
        given=[Relation(total(letters), "=", fixed)],
        steps=[f"wlog {x} = max({x}, {y}, {z})", f"case {y} >= {z}", conclusion(y, z, z), "else", conclusion(z, y, x)],
        witness=point.items(),
    )
