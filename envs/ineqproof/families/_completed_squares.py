"""The least value of a polynomial that is a sum of squares, multiplied out."""

from collections.abc import Sequence
from fractions import Fraction

from math_gym.episode.generated import Rng

from ..._algebra import Rational, nonzero
from ._expressions import Expression, dot, variable
from ._forms import squares, triangular_forms
from ._problems import NONNEGATIVE, REAL, Problem, ProofFamily, Relation, bound, integers


class CompletedSquares(ProofFamily):
    """Find the least value of a polynomial by completing squares.

    The levels bring in cross terms, a third variable and degree 4, and then conditions that bind at the least value.
    """

    name = "completed_squares"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        if level == 5:
            return _constrained(rng, letters)
        denominators = (1, 1, 2, 3) if level <= 2 else (1,)
        point: dict[Expression, Rational] = {
            x: Fraction(nonzero(rng, {1: 12, 2: 6}.get(level, 4)), rng.choice(denominators))
            for x in letters[: 2 if level <= 2 else 3]
        }
        forms = triangular_forms(rng, point, crossed=level > 1, curved=level == 4)
        gap = squares(integers(rng, len(forms), 1, 9 if level <= 2 else 3), forms)
        left = gap.expanded() - gap.expanded().constant
        gap, left = gap.scaled(1 / left.content), left.scaled(1 / left.content)
        return bound(left, ">=", left.at(point), sign=REAL, steps=[f"qed by {gap}"], witness=point.items())


def _constrained(rng: Rng, letters: Sequence[Expression]) -> Problem:
    """The least value is where a plane meets a face of the octant. A product of the two conditions spoils convexity."""
    point: dict[Expression, Rational] = dict(zip(letters, rng.shuffled([0, *integers(rng, 2, 1, 4)]), strict=True))
    vanishing = next(x for x in letters if not point[x])
    plane = dot(rng.shuffled([1, *integers(rng, 2, 1, 3)]), letters)
    forms = triangular_forms(rng, point, crossed=True, curved=bool(rng.integer(0, 1)))[:2]
    slack = plane.at(point) - plane
    multiplier = rng.integer(1, 4) + rng.choice(letters) * rng.integer(0, 2)
    unconditional = squares(integers(rng, 2, 1, 2), forms) + vanishing * rng.integer(1, 6)
    gap = (unconditional + slack * multiplier).expanded()
    return bound(
        gap - gap.constant,
        ">=",
        -gap.constant,
        sign=NONNEGATIVE,
        given=[Relation(plane, "<=", plane.at(point))],
        steps=[f"qed by {unconditional + variable('h1') * multiplier}"],
        witness=point.items(),
    )
