"""Bounds on sums of fractions, from the Cauchy-Schwarz inequality in Engel's form (Titu's lemma)."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ._expressions import Expression, content, dot, total, variable
from ._problems import POSITIVE, Problem, ProofFamily, Relation, bound, integers, theorem


class EngelForm(ProofFamily):
    """Bound a sum of fractions with Titu's lemma.

    The levels bring in a third variable, fractions that must first be rewritten, a weighted Nesbitt inequality, and a
    quadratic condition from which a linear one must be drawn.
    """

    name = "engel_form"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level <= 2:
            return _reciprocals(rng, letters[: level + 1])
        return (_shifted, _nesbitt, _on_an_ellipsoid)[level - 3](rng, letters)


def _titu(weights: Sequence[int], ratios: Sequence[int], denominators: Sequence[Expression]) -> Expression:
    """For the sum of weight * ratio^2 / denominator. It is tight where the denominators are in those ratios."""
    tops = [weight * ratio for weight, ratio in zip(weights, ratios, strict=True)]
    return theorem("titu", tops, [each * weight for weight, each in zip(weights, denominators, strict=True)])


def _reciprocals(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    weights, ratios, fixed = integers(rng, len(letters), 1, 6), integers(rng, len(letters), 1, 6), rng.integer(1, 24)
    if gcd(*weights) > 1 or gcd(*ratios) > 1:
        return None
    left = total(w * ratio**2 / x for w, ratio, x in zip(weights, ratios, letters, strict=True))
    common, whole = left.content, dot(weights, ratios).constant
    return bound(
        left.scaled(1 / common),
        ">=",
        whole**2 / common / fixed,
        sign=POSITIVE,
        given=[Relation(dot(weights, letters), "=", fixed)],
        steps=[f"qed by {_titu(weights, ratios, letters) / common}"],
        witness=[(x, Fraction(ratio * fixed, whole)) for x, ratio in zip(letters, ratios, strict=True)],
    )


def _shifted(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """x/(x + m) is 1 - m/(x + m)."""
    weights, shifts = integers(rng, 3, 1, 3), integers(rng, 3, 1, 4)
    point = dict(zip(letters, integers(rng, 3, 1, 5), strict=True))
    if gcd(*weights) > 1:
        return None
    below = [x + shift for x, shift in zip(letters, shifts, strict=True)]
    values = [int(each.at(point)) for each in below]
    tops = [Fraction(w * value**2, shift) for w, value, shift in zip(weights, values, shifts, strict=True)]
    common, line = content(tops), dot(weights, letters)
    left = total(x / each * (top / common) for x, each, top in zip(letters, below, tops, strict=True))
    return bound(
        left,
        "<=",
        left.at(point),
        sign=POSITIVE,
        given=[Relation(line, "=", line.at(point))],
        steps=[f"qed by {_titu(weights, values, below) / common}"],
        witness=point.items(),
    )


def _nesbitt(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """Adding a constant to each fraction gives them all the same numerator."""
    scales, sizes = integers(rng, 3, 1, 7), integers(rng, 3, 1, 8)
    if gcd(*scales) > 1 or gcd(*sizes) > 1:
        return None
    parts = [x * scale for x, scale in zip(letters, scales, strict=True)]
    whole, ratios = total(parts), [sum(sizes) - size for size in sizes]
    below = [whole - part for part in parts]
    left = total(
        part * (ratio**2 / each.content) / each.scaled(1 / each.content)
        for part, ratio, each in zip(parts, ratios, below, strict=True)
    )
    point = {x: Fraction(size, scale) for x, size, scale in zip(letters, sizes, scales, strict=True)}
    return bound(
        left.scaled(1 / left.content),
        ">=",
        left.at(point) / left.content,
        sign=POSITIVE,
        steps=[f"qed by {whole * _titu((1, 1, 1), ratios, below) / left.content}"],
        witness=point.items(),
    )


def _on_an_ellipsoid(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    x, y, z = letters
    point, weights = dict(zip(letters, integers(rng, 3, 1, 4), strict=True)), integers(rng, 3, 1, 4)
    if gcd(*weights) > 1:
        return None
    below = [first + second * rng.integer(1, 3) for first, second in ((x, y), (y, z), (z, x))]
    values, line = [int(each.at(point)) for each in below], dot(weights, below).expanded()
    left = total(w * value**2 / each for w, value, each in zip(weights, values, below, strict=True))
    curvatures = [Fraction(line.coefficient(each), 2 * point[each]) for each in letters]
    ellipsoid = dot(curvatures, [each**2 for each in letters]).scaled(1 / content(curvatures))
    least = left.at(point) / left.content
    return bound(
        left.scaled(1 / left.content),
        ">=",
        least,
        sign=POSITIVE,
        given=[Relation(ellipsoid, "=", ellipsoid.at(point))],
        steps=[
            f"have k: {line} <= {line.at(point)} by {dot(curvatures, [(each - point[each]) ** 2 for each in letters])}",
            f"qed by {_titu(weights, values, below) / left.content + variable('k') * least / line}",
        ],
        witness=point.items(),
    )
