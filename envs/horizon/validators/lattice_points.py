"""Lattice points in a region of the plane, or in a cube."""

from collections.abc import Sequence
from functools import partial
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


@validator("spread_points_v2")
def spread_in_cube(answer: object, *, count: int, side: int, given: Sequence[str]) -> int:
    """The least squared distance among `count` points with coordinates from 0 to `side`, and the given ones."""
    coordinate = partial(read.integer, low=0, high=side)
    points = read.table(read.field(answer, "points", bare=True), "points", count, len(given[0]), coordinate)
    read.distinct(map(tuple, points), "points")

    import numpy as np

    rows = np.array([*points, *([int(digit) for digit in point] for point in given)], dtype=np.int64)
    return min(int(((rows[:index] - rows[index]) ** 2).sum(axis=1).min()) for index in range(1, len(rows)))
