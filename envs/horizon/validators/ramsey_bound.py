"""Certificates of an upper bound c^k on the diagonal Ramsey numbers, after Gupta, Ndiaye, Norin and Wei."""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from . import _read as read
from ._frame import Interval, Invalid, validator

MAX_DEGREE = 50
MAX_BREAKPOINTS = 500
MAX_SUM = 1000
_SPLIT = Fraction(1, 1000)
# The float 0.001 is a little above 1/1000, and whoever writes it means the split.
_IGNORED_UP_TO = Fraction(0.001)


@validator(
    "ramsey_asymptotic",
    limits=f"p has degree at most {MAX_DEGREE}, and p(1) is at most {MAX_SUM}",
    budget=50_000,
)
def diagonal_ramsey_base(answer: object, *, budget: int) -> Interval:
    """e^F(1), once the three conditions are proved on all of (0, 1] with at most `budget` intervals."""
    from ._ramsey_proof import Piece, prove

    listed = read.field(answer, "polynomial_coeffs")
    coefficients = read.items(listed, "polynomial_coeffs", (1, MAX_DEGREE), read.real)
    if sum(coefficients) > MAX_SUM:
        raise Invalid(f"p(1) is over the limit of {MAX_SUM}")
    m, y = _read_steps(answer, "M"), _read_steps(answer, "Y")
    edges = sorted({_SPLIT, *m.breakpoints, *y.breakpoints, Fraction(1)})
    pieces = [Piece(low, high, m.at(low), y.at(low)) for low, high in pairwise(edges)]
    return prove(coefficients, pieces, budget)


@dataclass(frozen=True)
class _Steps:
    breakpoints: list[Fraction]
    values: list[Fraction]

    def at(self, point: Fraction) -> Fraction:
        return self.values[bisect_right(self.breakpoints, point)]


def _read_steps(answer: object, name: str) -> _Steps:
    steps = read.field(answer, name)
    points = read.items(read.field(steps, "breakpoints"), f"{name}.breakpoints", (0, 2 * MAX_BREAKPOINTS), read.real)
    values = read.items(read.field(steps, "values"), f"{name}.values", len(points) + 1, read.real)
    for index, (earlier, later) in enumerate(pairwise(points), 1):
        if earlier >= later:
            raise Invalid(f"{name}.breakpoints[{index}] is not above the one before it")
    if points and points[-1] >= 1:
        raise Invalid(f"the last of {name}.breakpoints is not below 1")
    ignored = bisect_right(points, _IGNORED_UP_TO)
    if len(points) - ignored > MAX_BREAKPOINTS:
        raise Invalid(f"{name} has {len(points) - ignored} breakpoints, over the limit of {MAX_BREAKPOINTS}")
    for index in range(ignored, len(values)):
        if not 0 < values[index] < 1:
            raise Invalid(f"{name}.values[{index}] is not strictly between 0 and 1")
    return _Steps(points[ignored:], values[ignored:])
