"""Points and triangles in the plane."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from . import _read as read
from ._coordinates import DENOMINATOR_DIGITS, clear_denominators
from ._frame import Invalid, validator

_MAX_DRAWINGS = 10


@validator("heilbronn_n12", count=12)
def heilbronn_configuration(answer: object, *, count: int) -> Fraction:
    """The least area of a triangle on `count` points of the unit square."""
    points = _read_points(read.field(answer, "points", bare=True), "points", count)
    read.declared(answer, "n", count)
    for index, point in enumerate(points):
        if not all(0 <= coordinate <= 1 for coordinate in point):
            raise Invalid(f"points[{index}] is outside the unit square")
    triangles = combinations(points, 3)
    return min(abs((bx - ax) * (cy - ay) - (by - ay) * (cx - ax)) for (ax, ay), (bx, by), (cx, cy) in triangles) / 2


@validator(
    "keich_thin_triangles_128",
    count=128,
    limits=f"the intercepts have a common denominator of at most {DENOMINATOR_DIGITS} digits",
)
def thin_triangles(answer: object, *, count: int) -> Fraction:
    """The area of the union of `count` triangles of width 1/count, with slopes i/count."""
    intercepts = read.items(read.field(answer, "intercepts"), "intercepts", count, read.real)
    numerators, denominator = clear_denominators(intercepts, "the intercepts")
    # With x scaled by `end` and y by `count * end`, triangle i has the top starts[i] + i x and the width end - x,
    # and any two edges cross at an integer x.
    multiple = math.lcm(*range(1, count + 1))
    end = denominator * multiple
    starts = [numerator * multiple * count for numerator in numerators]
    edges = [*enumerate(starts), *((slope + 1, start - end) for slope, start in enumerate(starts))]
    crossings = ((b - d) // (c - a) for (a, b), (c, d) in combinations(edges, 2) if a != c)
    cuts = sorted({0, end, *(x for x in crossings if 0 < x < end)})

    def section(x: int) -> int:
        tops, width = sorted(start + slope * x for slope, start in enumerate(starts)), end - x
        return width + sum(min(upper - lower, width) for lower, upper in pairwise(tops))

    sections = pairwise((x, section(x)) for x in cuts)
    return Fraction(sum((right - left) * (a + b) for (left, a), (right, b) in sections), 2 * count * end**2)


@validator("crossing_number_kn", count=99, limits=f"{_MAX_DRAWINGS} drawings")
def rectilinear_drawings(answer: object, *, count: int) -> int:
    """The fewest crossings among straight-line drawings of the complete graph on `count` vertices."""

    def drawing(value: object, what: str) -> list[list[Fraction]]:
        read.declared(value, "n", count)
        return _read_points(read.field(value, "points"), f"{what}.points", count)

    drawings = read.items(read.field(answer, "drawings"), "drawings", (1, _MAX_DRAWINGS), drawing)
    return min(_crossings(points, f"drawings[{index}]") for index, points in enumerate(drawings))


def _read_points(value: object, what: str, count: int) -> list[list[Fraction]]:
    points = read.table(value, what, count, 2, read.real)
    read.distinct(map(tuple, points), what)
    return points


def _crossings(points: Sequence[Sequence[Fraction]], what: str) -> int:
    """Of the six lines through four points, two split the other pair if the four are convex, and three if not."""
    from flint import fmpz

    count = len(points)
    cleared = (clear_denominators(point, what) for point in points)
    homogeneous = [(fmpz(x), fmpz(y), fmpz(weight)) for (x, y), weight in cleared]
    on_left: Counter[tuple[int, int]] = Counter()
    for (i, (ax, ay, aw)), (j, (bx, by, bw)) in combinations(enumerate(homogeneous), 2):
        p, q, r = ay * bw - aw * by, aw * bx - ax * bw, ax * by - ay * bx
        for k, (x, y, w) in enumerate(homogeneous[j + 1 :], j + 1):
            turn = p * x + q * y + r * w
            if turn == 0:
                raise Invalid(f"points {i}, {j} and {k} of {what} are collinear")
            if turn > 0:
                on_left[i, j] += 1
                on_left[j, k] += 1
            else:
                on_left[i, k] += 1
    return 3 * math.comb(count, 4) - sum(left * (count - 2 - left) for left in on_left.values())
