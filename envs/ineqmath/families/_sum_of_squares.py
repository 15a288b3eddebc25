"""The least value of a polynomial that is a sum of squares in disguise."""

from dataclasses import dataclass
from fractions import Fraction

from math_gym.episode.generated import Family, Rng, Solution

from ..._algebra import nonzero
from ._bounds import bound_problem, bound_solution, variable_names
from ._squares import (
    Point,
    Square,
    Terms,
    collected,
    expanded,
    monomials,
    outline,
    squares_certificate,
    vanishing,
    written,
)

# The variables, and the largest coordinate of the zero, coefficient within a square, and weight.
_LEVELS = {1: (2, 5, 3, 5), 2: (1, 5, 7, 12), 3: (2, 3, 3, 4), 4: (3, 3, 2, 3), 5: (3, 2, 2, 3)}
_SHAPES = {
    1: (("x y 1", "y 1"), ("x y 1", "x y 1")),
    2: (("xx x 1", "x 1"),),
    3: (("xx y 1", "x y 1"), ("xy 1", "x y 1"), ("xy x 1", "x y 1"), ("xx y 1", "x 1"), ("xx yy 1", "x y 1")),
    4: (("xy z 1", "x y 1", "y z 1"), ("xx y 1", "yz 1", "x z 1"), ("xy 1", "yz x 1", "x z 1")),
    5: (("xxx y 1", "xy z 1", "x z 1"), ("xyz 1", "xx y 1", "x y z 1"), ("xxy z 1", "yz x 1", "x y 1")),
}
_LARGEST_SHOWN = 400


@dataclass(frozen=True)
class Squares:
    squares: tuple[Square, ...]
    zero: Point
    least: int
    shown: Terms
    """The squares and the least value, added up."""


class SumOfSquares(Family[Squares]):
    """Find the least value of an expanded polynomial by regrouping it into squares that vanish together.

    The levels go from a quadratic, through quartics in one, two and three variables, to a sextic in three.
    """

    name = "sum_of_squares"

    def draw(self, rng: Rng, level: int) -> Squares | None:
        count, reach, bound, heaviest = _LEVELS[level]
        zero = tuple(Fraction(nonzero(rng, reach), rng.choice((1, 1, 2))) for _ in range(count))
        one = (0,) * count
        squares = tuple(
            (((one, rng.integer(1, heaviest)),), vanishing(rng, monomials(shape, count), zero, bound))
            for shape in rng.choice(_SHAPES[level])
        )
        total = expanded(squares)
        at_origin, constant = dict(total).get(one, 0), rng.integer(-20, 60)
        shown = collected((*total, (one, constant - at_origin)))
        if not at_origin or outline(squares[0][1]) == outline(squares[1][1]):
            return None
        if max(abs(coefficient) for _, coefficient in total) > _LARGEST_SHOWN:
            return None
        return Squares(squares, zero, constant - at_origin, shown)

    def solve(self, parameters: Squares) -> Solution | None:
        numbers = [*(abs(coefficient) for _, coefficient in parameters.shown), *range(7)]
        if -parameters.least in numbers:
            return None
        return bound_solution(str(parameters.least), squares_certificate(parameters.squares, parameters.zero), numbers)

    def state(self, parameters: Squares, rng: Rng) -> str:
        names, terms = variable_names(len(parameters.zero), rng), parameters.shown
        moved = [(exponents, -coefficient) for exponents, coefficient in terms if coefficient < 0]
        if moved and rng.integer(0, 1):
            left, right = written((term for term in terms if term[1] > 0), names), f"{written(moved, names)} + C"
        else:
            left, right = written(terms, names), "C"
        return bound_problem(rng, names, rf"{left} \geq {right}", largest=True, positive=False)

    def size(self, parameters: Squares) -> int:
        """The degree, which counts double, and the variables."""
        return 2 * sum(parameters.shown[0][0]) + len(parameters.zero)

    def key(self, parameters: Squares) -> str:
        """Unchanged by the constant term, or by renaming or negating variables."""
        return repr(outline(tuple(term for term in parameters.shown if any(term[0]))))
