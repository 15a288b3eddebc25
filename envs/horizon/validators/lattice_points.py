"""Lattice points in a region of the plane."""

from collections.abc import Sequence
from itertools import combinations

from . import _read as read
from ._frame import Invalid, validator


@validator("spread_points")
def spread_points(answer: object, *, count: int, width: int, height: int, holes: Sequence[Sequence[int]]) -> int:
    """The least squared distance among `count` points of a rectangle, outside open discs given as (x, y, radius)."""
    points = read.table(read.field(answer, "points", bare=True), "points", count, 2, read.integer)
    read.distinct(map(tuple, points), "points")
    for index, (x, y) in enumerate(points):
        if not (0 <= x <= width and 0 <= y <= height):
            raise Invalid(f"points[{index}] = ({read.show(x)}, {read.show(y)}) is outside the rectangle")
        for a, b, radius in holes:
            if (x - a) ** 2 + (y - b) ** 2 < radius**2:
                raise Invalid(f"points[{index}] = ({x}, {y}) is in the hole around ({a}, {b})")
    return min((x - a) ** 2 + (y - b) ** 2 for (x, y), (a, b) in combinations(points, 2))
