"""The strongest relation between a product and a sum that differ by weighted squares and a constant."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import count

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero
from ._bounds import variable_names
from ._squares import (
    Point,
    Square,
    Terms,
    collected,
    expanded,
    monomials,
    outline,
    squares_certificate,
    times,
    value_at,
    vanishing,
    written,
)

_OPTIONS = (r"(A) $\leq$", r"(B) $\geq$", "(C) $=$", "(D) $<$", "(E) $>$", "(F) None of the above")
# For each option, left minus right is a sign times the sum of the squares and a slack. A sign of None is either.
_SIGN_AND_SLACK = ((-1, 0), (1, 0), (0, 0), (-1, 1), (1, 1), (None, -1))
_LARGEST_IN_SQUARES = 48
"""Larger coefficients would stand out among the product's, and so give away the identities."""


@dataclass(frozen=True)
class Shape:
    """The monomials of the factors, and of each square's weight and base. The product has all that the squares have."""

    variables: int
    positive: bool
    factors: tuple[str, str]
    squares: tuple[tuple[str, str], ...]


_SHAPES = {
    1: (Shape(2, False, ("x y 1", "x y 1"), (("1", "x y 1"), ("1", "y 1"))),),
    2: (
        Shape(1, False, ("xx x 1", "xx x 1"), (("1", "xx x 1"), ("1", "x 1"))),
        Shape(1, True, ("xx x 1", "1 /x /xx"), (("1 /x", "x 1"), ("/xx", "x 1"))),
    ),
    3: (Shape(3, True, ("x y z", "/x /y /z"), (("/xy", "x y"), ("/yz", "y z"), ("/xz", "x z"))),),
    4: (
        Shape(2, False, ("xy x y 1", "xy x y 1"), (("1", "xy x 1"), ("1", "x y 1"))),
        Shape(2, False, ("xx x y 1", "xx x y 1"), (("1", "xx y 1"), ("1", "x y 1"))),
    ),
    5: (Shape(2, True, ("x y 1", "x y /x /y 1"), (("1", "x y 1"), ("/xy", "x y"), ("/x", "x 1"), ("/y", "y 1"))),),
}


@dataclass(frozen=True)
class Sides:
    option: int
    positive: bool
    factors: tuple[Terms, ...]
    other: Terms
    """The side that is shown expanded."""
    product_first: bool
    sign: int
    slack: int
    squares: tuple[Square, ...]
    zero: Point


class Relation(Family[Sides]):
    """Choose the strongest relation between two sides, by bounding their difference and asking if equality can occur.

    The levels go from a quadratic, through quartics and AM-GM in positive variables, to sums of both kinds of bound.
    """

    name = "relation"

    def draw(self, rng: Rng, level: int) -> Sides | None:
        # Nothing below rejects a draw for a reason that depends on the option, so all six stay equally likely.
        option, shape = rng.integer(0, len(_OPTIONS) - 1), rng.choice(_SHAPES[level])
        zero = tuple(
            Fraction(rng.integer(1, 3) if shape.positive else nonzero(rng, 3), rng.choice((1, 1, 2)))
            for _ in range(shape.variables)
        )
        squares = tuple(
            (
                collected((each, rng.integer(1, 3)) for each in monomials(weight, shape.variables)),
                vanishing(rng, monomials(base, shape.variables), zero, 2),
            )
            for weight, base in shape.squares
        )
        total = expanded(squares)
        if all(abs(each) == 1 for each in zero) or max(abs(c) for _, c in total) > _LARGEST_IN_SQUARES:
            return None
        factors = tuple(_factor(rng, each, shape.variables) for each in shape.factors)
        fixed_sign, direction = _SIGN_AND_SLACK[option]
        sign = rng.choice((-1, 1)) if fixed_sign is None else fixed_sign
        slack, product_first = direction * rng.choice((1, 1, 2)), rng.choice((True, False))
        gap = (*total, ((0,) * shape.variables, slack))
        other = collected((*times(*factors), *((each, c * (-sign if product_first else sign)) for each, c in gap)))
        return Sides(option, shape.positive, factors, other, product_first, sign, slack, squares, zero)

    def solve(self, parameters: Sides) -> Solution | None:
        certificate = squares_certificate(parameters.squares, parameters.zero)
        certificate |= {"sign": parameters.sign, "slack": parameters.slack}
        if parameters.slack < 0:  # the zero is a witness of one sign, and this is one of the other
            total, (first, *rest) = expanded(parameters.squares), parameters.zero
            points = ((first * step, *rest) for step in count(2))
            witness = next(point for point in points if value_at(total, point) > -parameters.slack)
            certificate["witness"] = list(map(str, witness))
        return Solution(_OPTIONS[parameters.option], {"type": "relation", "certificate": certificate})

    def state(self, parameters: Sides, rng: Rng) -> str:
        names = variable_names(len(parameters.zero), rng)
        factors = [written(factor, names) for factor in parameters.factors]
        product = "".join(rf"\left({each}\right)" if "frac" in each else f"({each})" for each in factors)
        left, right = (product, written(parameters.other, names))[:: 1 if parameters.product_first else -1]
        listed, kind = f"${', '.join(names)}$", "positive real number" if parameters.positive else "real number"
        numbers, be = (f"a {kind}", "is") if len(names) == 1 else (f"{kind}s", "are")
        opening = rng.choice(
            (
                f"Let {listed} be {numbers}. Compare the two sides:",
                f"Suppose that {listed} {be} {numbers}, and consider",
                f"For {numbers} {listed}, consider the following comparison:",
            )
        )
        question = rng.choice(
            (
                f"Which relation, written in the blank, holds for all such {listed}?",
                f"Determine the relation that fills the blank correctly for every choice of {listed}.",
                f"Find the relation between the two sides that is true for all such {listed}.",
            )
        )
        blank = latex.display(rf"{left} \quad () \quad {right}.")
        ask = f"{question} If more than one relation always holds, choose the strongest."
        return "\n\n".join((opening + blank + ask, "Options:", *_OPTIONS))

    def size(self, parameters: Sides) -> int:
        """The terms of the product before like ones are collected, and the squares that are to be found."""
        first, second = parameters.factors
        return len(first) * len(second) + len(parameters.squares)

    def key(self, parameters: Sides) -> str:
        """Unchanged by exchanging the sides or the factors, or by renaming or negating variables."""
        return repr((sorted(map(outline, parameters.factors)), outline(parameters.other)))


def _factor(rng: Rng, support: str, variables: int) -> Terms:
    first, *rest = monomials(support, variables)
    return collected([(first, rng.integer(1, 9)), *((each, nonzero(rng, 9)) for each in rest)])
