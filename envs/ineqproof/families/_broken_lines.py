"""Sums of square roots that are the lengths of the pieces of a path."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import gcd

from math_gym.episode.generated import Rng

from ._expressions import Expression, dot, expression, root, total, variable
from ._problems import POSITIVE, REAL, Problem, ProofFamily, Relation, bound, integers, theorem


class BrokenLines(ProofFamily):
    """Bound a sum of square roots with Minkowski's inequality.

    The levels hide the squares by multiplying them out, add a piece to the path, give the pieces different weights, as
    in the law of refraction, and end with Minkowski's inequality followed by Titu's lemma.
    """

    name = "broken_lines"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level == 1:
            return _two_pieces(rng, letters[:2])
        if level <= 3:
            return _hidden_path(rng, letters[: level - 1])
        return (_refracted, _with_reciprocals)[level - 4](rng, letters)


def _two_pieces(rng: Rng, letters: Sequence[Expression]) -> Problem:
    heights, weights, width = integers(rng, 2, 1, 12), rng.shuffled((1, rng.integer(1, 3))), rng.integer(1, 24)
    rows = [(x * weight, height) for x, weight, height in zip(letters, weights, heights, strict=True)]
    return bound(
        total(root(run**2 + rise**2) for run, rise in rows),
        ">=",
        root(width**2 + sum(heights) ** 2),
        sign=POSITIVE,
        given=[Relation(dot(weights, letters), "=", width)],
        steps=[f"qed by {theorem('minkowski', *rows)}"],
        witness=[(x, Fraction(h * width, w * sum(heights))) for x, w, h in zip(letters, weights, heights, strict=True)],
    )


def _hidden_path(rng: Rng, letters: Sequence[Expression]) -> Problem:
    """A path between two fixed points, whose corners slide along parallel lines."""
    start, width, heights = rng.integer(-12, 8), rng.integer(1, 16), integers(rng, len(letters) + 1, 1, 9)
    runs = [after - before for before, after in pairwise([expression(start), *letters, expression(start + width)])]
    rows = list(zip(runs, heights, strict=True))
    corners = [start + Fraction(width * each, sum(heights)) for each in accumulate(heights[:-1])]
    return bound(
        total(root((run**2 + rise**2).expanded()) for run, rise in rows),
        ">=",
        root(width**2 + sum(heights) ** 2),
        sign=REAL,
        steps=[f"qed by {theorem('minkowski', *rows)}"],
        witness=zip(letters, corners, strict=True),
    )


def _refracted(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """Each root is at least its projection on the direction that it has at the least value."""
    point, terms, steps, slopes, least = {}, [], [], [], 0
    for number, x in enumerate(letters, start=1):
        length = rng.integer(2, 7)
        run, start = rng.integer(1, length - 1), rng.integer(1, 3)
        point[x] = start + run
        rise, scale = length**2 - run**2, Fraction(rng.integer(1, 2), gcd(length, run))
        terms.append(term := root(((x - start) ** 2 + rise).expanded()) * (scale * length))
        projection = (x * run + (rise - start * run)).scaled(scale)
        steps.append(f"have k{number}: {term} >= {projection} by squaring: {(x - point[x]) ** 2 * (rise * scale**2)}")
        slopes.append(scale * run)
        least += int(scale * length**2)
    line = dot(slopes, letters)
    if line.content > 1:
        return None
    return bound(
        total(terms),
        ">=",
        least,
        sign=POSITIVE,
        given=[Relation(line, "=", line.at(point))],
        steps=[*steps, "qed by k1 + k2 + k3"],
        witness=point.items(),
    )


def _with_reciprocals(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    weights, ratios, width = rng.shuffled([1, *integers(rng, 2, 1, 3)]), integers(rng, 3, 1, 4), rng.integer(1, 30)
    if gcd(*ratios) > 1:
        return None
    runs = [x * weight for x, weight in zip(letters, weights, strict=True)]
    common = Fraction(rng.integer(1, 4), rng.integer(1, 3))
    rises = [ratio**2 / run / common for ratio, run in zip(ratios, runs, strict=True)]
    rise, lowest = total(rises), sum(ratios) ** 2 / common / width
    rows, least = list(zip(runs, rises, strict=True)), root(width**2 + lowest**2)
    return bound(
        total(root(each**2 + other**2) for each, other in rows),
        ">=",
        least,
        sign=POSITIVE,
        given=[Relation(total(runs), "=", width)],
        steps=[
            f"have k1: {rise} >= {lowest} by {theorem('titu', ratios, runs) / common}",
            f"have k2: {root(total(runs) ** 2 + rise**2)} >= {least} by squaring: {variable('k1') * (rise + lowest)}",
            f"qed by {theorem('minkowski', *rows)} + k2",
        ],
        witness=[(x, Fraction(r * width, w * sum(ratios))) for x, w, r in zip(letters, weights, ratios, strict=True)],
    )
