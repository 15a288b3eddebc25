"""The least value of a sum of squares in disguise, at a point that trying small numbers doesn't find."""

from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ..._algebra import nonzero
from ._squares import Point, Terms, collected, expanded, monomials, outline, times, vanishing
from ._sum_of_squares import _LEVELS, _SHAPES, Squares, SumOfSquares

_LARGEST_SHOWN = 999
_TRIES = 3
"""At each base. The one with the smallest coefficients is kept, since the zero's denominators inflate most."""


class SquaresWithFractionalZero(SumOfSquares):
    """Find the least value of an expanded polynomial by regrouping it into squares that vanish together.

    It is reached where one variable is a number of thirds, quarters or fifths. The levels go from a quadratic, through
    quartics in one, two and three variables, to a sextic in three.
    """

    version = 2

    def draw(self, rng: Rng, level: int) -> Squares | None:
        count, reach, bound, heaviest = _LEVELS[level]
        denominator = rng.choice((3, 4, 5) if level <= 2 else (3,))
        numerators = [each for each in range(-2 * reach - 1, 2 * reach + 2) if gcd(each, denominator) == 1]
        odd_one = Fraction(rng.choice(numerators), denominator)
        zero = tuple(rng.shuffled([odd_one, *(Fraction(nonzero(rng, reach)) for _ in range(count - 1))]))
        one = (0,) * count
        squares = tuple(
            (((one, rng.integer(1, heaviest)),), _base(rng, shape, zero, bound)) for shape in rng.choice(_SHAPES[level])
        )
        total = expanded(squares)
        at_origin, constant = dict(total).get(one, 0), rng.integer(-20, 60)
        if not at_origin or outline(squares[0][1]) == outline(squares[1][1]):
            return None
        if max(abs(coefficient) for _, coefficient in total) > _LARGEST_SHOWN:
            return None
        return Squares(squares, zero, constant - at_origin, collected((*total, (one, constant - at_origin))))


def _base(rng: Rng, shape: str, zero: Point, bound: int) -> Terms:
    if shape == "xx x 1":  # few quadratics with this zero have small coefficients, so one is built from its factors
        return times(vanishing(rng, monomials("x 1", 1), zero, 1), collected([((1,), 1), ((0,), rng.integer(-4, 4))]))
    bases = [vanishing(rng, monomials(shape, len(zero)), zero, max(bound, 3)) for _ in range(_TRIES)]
    return min(bases, key=lambda base: max(abs(coefficient) for _, coefficient in base))
