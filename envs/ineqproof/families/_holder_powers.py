"""Bounds from Hölder's inequality for three lists."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, prod

from math_gym.episode.generated import Rng

from ._expressions import Expression, dot, expression, product, root, total, variable
from ._problems import POSITIVE, Problem, ProofFamily, Relation, am_gm, bound, integers, theorem

# The number of variables, the power in the sum to bound, and the power in the sum that is given.
_LEVELS = {1: (2, 3, 1), 2: (3, -2, 1), 3: (3, -1, 2), 4: (3, 3, 2)}


class HolderPowers(ProofFamily):
    """Bound one sum of powers, given another, with Hölder's inequality.

    The levels bring in a third variable, negative powers and irrational bounds, and end with a product of three sums,
    where AM-GM must follow.
    """

    name = "holder_powers"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level == 5:
            return _product_of_sums(rng, letters)
        count, power, given_power = _LEVELS[level]
        letters, largest = letters[:count], 9 if count == 2 else 4
        weights, ratios = integers(rng, count, 1, largest), integers(rng, count, 1, largest)
        if gcd(*weights) > 1 or gcd(*ratios) > 1:
            return None
        point = dict(zip(letters, ratios, strict=True))
        given = [x**given_power * weight for x, weight in zip(letters, weights, strict=True)]
        sizes = [expression(each.at(point)) for each in given]
        terms = [(x / point[x]) ** power * size for x, size in zip(letters, sizes, strict=True)]
        whole, common = total(sizes).constant, total(terms).content
        # Cubes of fractions are unwieldy, so at level 1 the given sum shares a factor with `whole`.
        fixed = gcd(int(whole), rng.integer(1, 60)) * rng.integer(1, 9) if level == 1 else rng.integer(1, 40)
        scale = Fraction(fixed, whole)
        least = _root_of(scale**power, given_power) * (whole / common)
        # The three lists multiply to cubes, and what the bound is multiplied by in Hölder's inequality is known.
        lists, factor = {
            (3, 1): ((terms, sizes, sizes), whole**2 * common),
            (-2, 1): ((terms, given, given), fixed**2 * common),
            (-1, 2): ((terms, terms, given), fixed * common**2),
            (3, 2): ((terms, terms, sizes), whole * common**2),
        }[power, given_power]
        return bound(
            total(terms).scaled(1 / common),
            ">=",
            least,
            sign=POSITIVE,
            given=[Relation(total(given), "=", fixed)],
            steps=[f"qed by {'squaring: ' * (given_power == 2)}{theorem('holder', *lists) / factor}"],
            witness=[(x, _root_of(scale, given_power) * point[x]) for x in letters],
        )


def _root_of(number: Fraction, index: int) -> Expression:
    return root(number, index) if index > 1 else expression(number)


def _product_of_sums(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """The constant in each factor is split in two, so that each variable meets constants from the other factors."""
    point = {x: Fraction(rng.integer(1, 4), rng.choice((1, 1, 2, 3))) for x in letters}
    weights = integers(rng, 3, 1, 8)
    if gcd(*weights) > 1:
        return None
    rows = [
        [(x / point[x]) ** 3 * weight if other == x else weight for other, weight in zip(letters, weights, strict=True)]
        for x in letters
    ]
    factors = [total(row).expanded() for row in rows]
    left = product(each.scaled(1 / each.content) for each in factors)
    ratios, power, whole = [x / point[x] for x in letters], rng.integer(1, 2), sum(weights)
    line, given = dot(weights, ratios), dot(weights, [each**-power for each in ratios])
    tangents = dot(weights, [am_gm([each, each**-power], [power, 1]) for each in ratios]) / power
    cubes = variable("k") * (line**2 + whole * line + whole**2)
    return bound(
        left,
        ">=",
        left.at(point),
        sign=POSITIVE,
        given=[Relation(given.scaled(1 / given.content), "=", whole / given.content)],
        steps=[
            f"have k: {line} >= {whole} by {tangents}",
            f"qed by {(theorem('holder', *rows) + cubes) / prod(each.content for each in factors)}",
        ],
        witness=point.items(),
    )
