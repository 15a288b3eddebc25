"""Bounds that are approached and never reached, so that the witness is a curve."""

from collections.abc import Sequence
from fractions import Fraction

from math_gym.episode.generated import Rng

from ..._algebra import nonzero
from ._expressions import Expression, root
from ._problems import PARAMETER, POSITIVE, REAL, Problem, ProofFamily, Relation, am_gm, bound, integers


class UnattainedBounds(ProofFamily):
    """Find a bound that is only approached, at the edge of the domain or at infinity.

    The levels go from AM-GM with a term left over to a root near its asymptote, a polynomial with no least value, and
    a root that nears its bound only along one line.
    """

    name = "unattained_bounds"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        return (_left_over, _two_edges, _asymptote, _polynomial, _valley)[level - 1](rng, letters)


def _left_over(rng: Rng, letters: Sequence[Expression]) -> Problem:
    x, y, _ = letters
    a, b, slope = rng.integer(1, 16), rng.integer(1, 60), rng.integer(1, 9)
    difference = x - slope * y
    return bound(
        a * x + b / difference,
        ">=",
        root(4 * a * b),
        sign=POSITIVE,
        given=[Relation(x, ">", slope * y)],
        steps=[f"qed by {am_gm([a * difference, b / difference]) + a * slope * y}"],
        witness=[(x, root(Fraction(b, a)) + slope * PARAMETER), (y, PARAMETER)],
        limit="0",
    )


def _two_edges(rng: Rng, letters: Sequence[Expression]) -> Problem | None:
    """Of two variables in a denominator, the one that costs more in the numerator must vanish."""
    x, y, z = letters
    (p, q), (a, b), c = rng.shuffled((1, rng.integer(1, 5))), integers(rng, 2, 1, 12), rng.integer(1, 20)
    if a * q == b * p:
        return None
    (cost, kept, weight), (_, vanishing, _) = sorted(
        [(Fraction(a, p), x, p), (Fraction(b, q), y, q)], key=lambda each: each[0]
    )
    above, below = a * x + b * y, p * x + q * y
    return bound(
        above / z + c * z / below,
        ">=",
        root(4 * cost * c),
        sign=POSITIVE,
        steps=[f"qed by {am_gm([below * cost / z, c * z / below]) + (above - below.scaled(cost)) / z}"],
        witness=[(kept, root(c / cost) / weight), (vanishing, PARAMETER), (z, 1)],
        limit="0",
    )


def _polynomial(rng: Rng, letters: Sequence[Expression]) -> Problem:
    """u^2 + (uv - k)^2 is never zero, but it is as small as one likes."""
    x, y, _ = letters
    p, q, k, (a, b) = nonzero(rng, 5), rng.integer(-4, 4), nonzero(rng, 12), integers(rng, 2, 1, 9)
    gap = a * (x - p) ** 2 + b * ((x - p) * (y - q) - k).expanded() ** 2
    left = gap.expanded() - gap.expanded().constant
    return bound(
        left.scaled(1 / left.content),
        ">=",
        -gap.expanded().constant / left.content,
        sign=REAL,
        steps=[f"qed by {gap.scaled(1 / left.content)}"],
        witness=[(x, p + PARAMETER), (y, q + k / PARAMETER)],
        limit="0",
    )


def _asymptote(rng: Rng, letters: Sequence[Expression]) -> Problem:
    x, y, _ = letters
    slope, height, (a, b) = rng.integer(1, 4), Fraction(nonzero(rng, 9), 2), integers(rng, 2, 1, 9)
    line, excess = slope * x + height, int(height**2) + rng.integer(1, 9) - height**2
    radical, pair = root((line**2 + excess).expanded()), [a * x / y, b * y / x]
    return bound(
        radical - slope * x + pair[0] + pair[1],
        ">=",
        root(4 * a * b) + height,
        sign=POSITIVE,
        steps=[f"have k: {radical} >= {line} by squaring", f"qed by k + {am_gm(pair)}"],
        witness=[(x, PARAMETER), (y, root(Fraction(a, b)) * PARAMETER)],
        limit="infinity",
    )


def _valley(rng: Rng, letters: Sequence[Expression]) -> Problem:
    """The root nears its linear part only far along one line."""
    x, y, z = letters
    (p, q, slope), (a, b), height, offset = (
        integers(rng, 3, 1, 3),
        integers(rng, 2, 1, 7),
        nonzero(rng, 5),
        nonzero(rng, 3),
    )
    line, across = p * x + q * y + height, (slope * x - y + offset) ** 2 * rng.integer(1, 2) + rng.integer(1, 5)
    radical, pair = root((line**2 + across).expanded()), [a * z / x, b * x / z]
    return bound(
        radical - (line - height) + pair[0] + pair[1],
        ">=",
        root(4 * a * b) + height,
        sign=POSITIVE,
        steps=[f"have k: {radical} >= {line} by squaring: {across}", f"qed by k + {am_gm(pair)}"],
        witness=[(x, PARAMETER), (y, slope * PARAMETER + offset), (z, root(Fraction(b, a)) * PARAMETER)],
        limit="infinity",
    )
