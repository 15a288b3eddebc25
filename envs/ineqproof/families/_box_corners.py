"""The greatest value on a box of a function that is convex in each variable, which is at a corner."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from itertools import product as cartesian_product
from math import prod

from math_gym.episode.generated import Rng

from ..._algebra import Rational, nonzero
from ._expressions import Expression, absolute, expression, product, total, variable
from ._problems import POSITIVE, REAL, Problem, ProofFamily, Relation, bound

# The numbers of variables and of absolute values.
_LEVELS = {1: (2, 0), 2: (2, 0), 3: (2, 1), 4: (3, 1), 5: (3, 2)}

_Ends = Mapping[Expression, Mapping[int, Expression]]
"""For each variable and each end of its range, the fact that is zero at the other end."""


class BoxCorners(ProofFamily):
    """Find the greatest value of a function on a box, which it takes at a corner.

    The levels bring in products of variables, absolute values that call for cases, and a third variable.
    """

    name = "box_corners"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        count, absolutes = _LEVELS[level]
        letters, has_reciprocals = letters[:count], level == 1 and rng.integer(0, 1)
        given, ends, convex, chords, bulges = list[Relation](), {}, [], [], []
        for x in letters:
            low = rng.integer(1, 4) if has_reciprocals else rng.integer(-4, 3)
            high, scale = low + rng.integer(1, 4), rng.integer(1, 3 if level == 1 else 2)
            given += [Relation(low, "<=", x), Relation(x, "<=", high)]
            ends[x] = {low: variable(f"h{len(given)}"), high: variable(f"h{len(given) - 1}")}
            # Each convex term falls short of its chord by a multiple of the product of the two conditions.
            curvature = scale / x if has_reciprocals else expression(scale)
            convex.append(scale * low * high / x if has_reciprocals else x**2 * scale)
            chords.append((convex[-1] + curvature * (x - low) * (high - x)).expanded())
            bulges.append(curvature * product(ends[x].values()))
        multilinear = total(x * y * nonzero(rng, 3) for x, y in combinations(letters, 2) if level > 1)
        multilinear += total(x * nonzero(rng, 9 if level == 1 else 5) for x in letters)
        pairs = rng.sample(combinations(letters, 2), absolutes)
        corners, insides = _corners(ends), []
        for x, y in pairs:
            line = x * rng.integer(1, 3) + y * nonzero(rng, 3)
            values = [int(line.at(corner)) for corner in corners]
            insides.append(line - rng.integer(min(values) + 1, max(values) - 1))  # so that it takes both signs
        left = (total(convex) + multilinear).expanded() + total(map(absolute, insides))
        best = max(corners, key=left.at)
        greatest = left.at(best)
        steps = _cases(greatest - total(chords) - multilinear, insides, ends, total(bulges))
        sign = POSITIVE if has_reciprocals else REAL
        return bound(left, "<=", greatest, sign=sign, given=given, steps=steps, witness=best.items())


def _corners(ends: _Ends) -> list[dict[Expression, Rational]]:
    return [dict(zip(ends, values, strict=True)) for values in cartesian_product(*ends.values())]


def _cases(gap: Expression, insides: Sequence[Expression], ends: _Ends, bulge: Expression) -> list[str]:
    """With the signs settled, the gap is linear in each variable, so it is a mean of its values at the corners."""
    if not insides:
        volume = prod(max(each) - min(each) for each in ends.values())
        mean = total(product(ends[x][int(end)] for x, end in each.items()) * gap.at(each) for each in _corners(ends))
        return [f"qed by {bulge + mean / volume}"]
    inside, *others = insides
    first, second = ([f"  {step}" for step in _cases(gap - each, others, ends, bulge)] for each in (inside, -inside))
    return [f"case {inside} >= 0", *first, "else", *second]
