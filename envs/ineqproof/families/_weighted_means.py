"""Bounds from one use of weighted AM-GM, on terms that are harder and harder to see."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, prod

from math_gym.episode.generated import Rng

from ._expressions import Expression, content, dot, product, root, total, variable
from ._problems import POSITIVE, Problem, ProofFamily, Relation, am_gm, bound, integers


class WeightedMeans(ProofFamily):
    """Bound a sum by a product, or a product by a sum, with the AM-GM inequality.

    The levels bring in weights, a third variable, weights that must be solved for, and terms that must be regrouped.
    """

    name = "weighted_means"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level == 1:
            return _least_sum(rng, letters[:2], (1, 1))
        if level == 2:
            return _least_sum(rng, letters[:2], rng.choice(((1, 2), (2, 1), (1, 3), (3, 1))))
        return (_greatest_product, _hidden_weights, _regrouped)[level - 3](rng, letters)


def _least_sum(rng: Rng, letters: Sequence[Expression], weights: Sequence[int]) -> Problem | None:
    coefficients, fixed = integers(rng, 2, 1, 20), rng.integer(1, 80)
    if gcd(*coefficients) > 1:
        return None
    shares = [Fraction(each, weight) for each, weight in zip(coefficients, weights, strict=True)]
    mean = root(fixed * prod(map(pow, shares, weights)), sum(weights))
    return bound(
        dot(coefficients, letters),
        ">=",
        mean * sum(weights),
        sign=POSITIVE,
        given=[Relation(product(map(pow, letters, weights)), "=", fixed)],
        steps=[f"qed by {am_gm([x * share for x, share in zip(letters, shares, strict=True)], weights)}"],
        witness=[(x, mean / share) for x, share in zip(letters, shares, strict=True)],
    )


def _greatest_product(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    weights, degrees = integers(rng, 3, 1, 2), [rng.choice((1, 1, 2)) for _ in letters]
    point = {x: Fraction(rng.integer(1, 7), rng.choice((1, 1, 2, 3))) for x in letters}
    if gcd(*weights) > 1:
        return None
    ratios = [(x / point[x]) ** degree for x, degree in zip(letters, degrees, strict=True)]
    whole, count, mean = dot(weights, ratios), sum(weights), variable("g")
    monomial = product(x ** (weight * degree) for x, weight, degree in zip(letters, weights, degrees, strict=True))
    greatest = monomial.at(point)
    return bound(
        monomial,
        "<=",
        greatest,
        sign=POSITIVE,
        given=[Relation(whole.scaled(1 / whole.content), "=", count / whole.content)],
        steps=[
            f"let g = {root(monomial / greatest, count)}",
            f"have k: g <= 1 by {am_gm(ratios, weights) / count}",
            f"qed by {variable('k') * total(mean**power for power in range(count)) * greatest}",
        ],
        witness=point.items(),
    )


def _hidden_weights(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """Four monomials, of which the last is chosen so that a product of their powers is constant."""
    weights = [*rng.shuffled((1, 1, rng.integer(1, 2))), 1]
    rows = [[*integers(rng, place, -1, 1), 1, *[0] * (2 - place)] for place in range(3)]
    rows.append([-sum(w * row[place] for w, row in zip(weights, rows, strict=False)) for place in range(3)])
    coefficients = integers(rng, 4, 1, 12)
    if gcd(*coefficients) > 1:
        return None
    shares = [Fraction(each, weight) for each, weight in zip(coefficients, weights, strict=True)]
    terms = [product(map(pow, letters, row)) * share for row, share in zip(rows, shares, strict=True)]
    count, fixed = sum(weights), prod(map(pow, shares, weights), start=Fraction(1))
    # Each term equals the mean, which gives the `count`-th power of one more variable.
    powers: list[Fraction] = []
    for row, share in zip(rows[:3], shares, strict=False):
        powers.append(fixed / share**count / prod(map(pow, powers, row)))
    return bound(
        dot(weights, terms),
        ">=",
        root(fixed, count) * count,
        sign=POSITIVE,
        steps=[f"qed by {am_gm(terms, weights)}"],
        witness=[(x, root(power, count)) for x, power in zip(letters, powers, strict=True)],
    )


def _regrouped(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """A tangent makes the square linear, and the linear part is a sum of the factors below the line."""
    x, y, z = letters
    lowest, step, last_step = integers(rng, 3, 1, 4)
    point = {x: lowest + step + last_step, y: lowest + step, z: lowest}
    factors, weights = [x - y, y - z, z + rng.integer(1, 4)], rng.choice(((1, 1, 1), (1, 1, 2), (1, 2, 1), (2, 1, 1)))
    mean = rng.integer(1, 3) / content(Fraction(w, each.at(point)) for w, each in zip(weights, factors, strict=True))
    terms = [each * (mean / each.at(point)) for each in factors]
    below = product(map(pow, factors, weights))
    fraction = mean * below.at(point) / below
    squared = rng.choice(letters)
    square = (squared - point[squared]) ** 2 * rng.integer(1, 3)
    polynomial = (dot(weights, terms) + square).expanded()
    left = polynomial - polynomial.constant + fraction
    return bound(
        left,
        ">=",
        left.at(point),
        sign=POSITIVE,
        given=[Relation(x, ">", y), Relation(y, ">", z)],
        steps=[f"qed by {am_gm([*terms, fraction], [*weights, 1]) + square}"],
        witness=point.items(),
    )
