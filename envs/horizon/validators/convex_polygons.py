"""Distances between the vertices of convex polygons."""

from collections import Counter
from collections.abc import Iterator
from functools import cmp_to_key
from typing import TYPE_CHECKING, Any

from . import _read as read
from ._encodings import has
from ._frame import Invalid, validator
from ._integer_expressions import integer_expression, limit_operators

if TYPE_CHECKING:
    from ._algebraic_expressions import Algebra, Value

_MAX_POINTS = 200
_LIMITS = (
    f"{_MAX_POINTS} points; all coordinates in one field of degree at most 64; "
    "a budget of exact arithmetic, which long coordinates or a large field use up sooner"
)
_WITNESS_KEYS = ("quadruples", "equidistant_quadruples")


@validator("erdos_97", equidistant=4, limits=_LIMITS)
def equidistant_vertices(answer: object, *, equidistant: int) -> None:
    from ._algebraic_expressions import Algebra

    algebra, listed = Algebra(), read.field(answer, "points", "vertices", "coordinates", bare=True)
    size = (equidistant + 1, _MAX_POINTS)
    points = algebra.settle(lambda: read.table(listed, "points", size, 2, algebra.real_number))
    read.distinct((tuple(tuple(algebra.element(x).coeffs()) for x in point) for point in points), "points")
    hull = _strict_hull(algebra, points)
    if inner := set(range(len(points))) - set(hull):
        raise Invalid(f"the polygon is not strictly convex: point {min(inner)} is no corner of the convex hull")
    if isinstance(answer, dict) and "cyclic_order" in answer:
        _check_order(answer["cyclic_order"], hull)
    if has(answer, _WITNESS_KEYS):
        _check_shape_of_witnesses(read.field(answer, *_WITNESS_KEYS), len(points), equidistant)
    balls = [[algebra.field.enclose(algebra.element(x)) for x in point] for point in points]
    for vertex, centre in enumerate(points):
        if not any(
            _most_at_one_distance(algebra, centre, [points[other] for other in group]) >= equidistant
            for group in _groups_at_similar_distances(balls, vertex)
            if len(group) >= equidistant
        ):
            raise Invalid(f"point {vertex} has no {equidistant} other points at one distance")


def _strict_hull(algebra: "Algebra", points: list[list["Value"]]) -> list[int]:
    """The corners in cyclic order, by Andrew's monotone chain."""

    def compare(first: int, second: int) -> int:
        (ax, ay), (bx, by) = points[first], points[second]
        return algebra.sign(ax - bx) or algebra.sign(ay - by)

    def turns_left(*corners: int) -> bool:
        (ax, ay), (bx, by), (cx, cy) = (points[corner] for corner in corners)
        return algebra.sign(algebra.product(bx - ax, cy - ay) - algebra.product(by - ay, cx - ax)) > 0

    order, hull = sorted(range(len(points)), key=cmp_to_key(compare)), []
    for sweep in (order, order[::-1]):
        chain: list[int] = []
        for index in sweep:
            while len(chain) > 1 and not turns_left(chain[-2], chain[-1], index):
                chain.pop()
            chain.append(index)
        hull += chain[:-1]
    return hull


def _indices(value: object, what: str, size: int, count: int) -> list[int]:
    return read.items(value, what, size, lambda item, name: integer_expression(item, name, low=0, high=count - 1))


def _check_order(value: object, hull: list[int]) -> None:
    limit_operators(value, "cyclic_order")
    order = _indices(value, "cyclic_order", len(hull), len(hull))
    read.distinct(order, "cyclic_order")
    for before, after in zip(order, order[1:] + order[:1], strict=True):
        if (hull.index(before) - hull.index(after)) % len(hull) not in (1, len(hull) - 1):
            raise Invalid(f"the edges of cyclic_order cross: {before} to {after} is a diagonal")


def _check_shape_of_witnesses(value: object, count: int, size: int) -> None:
    """What they claim is never used, since all distances are grouped anyway."""
    limit_operators(value, "quadruples")
    if isinstance(value, dict):
        _indices(list(value), "the keys of quadruples", min(len(value), count), count)
        value, count_of_rows = list(value.values()), len(value)
    else:
        count_of_rows = count
    read.items(value, "quadruples", count_of_rows, lambda row, name: _indices(row, name, size, count))


def _groups_at_similar_distances(balls: list[list[Any]], vertex: int) -> Iterator[list[int]]:
    """The other points, grouped so that those in different groups are proven to be at different distances."""
    x, y = balls[vertex]
    squares = {other: (u - x) * (u - x) + (v - y) * (v - y) for other, (u, v) in enumerate(balls) if other != vertex}
    group: list[int] = []
    reach = 0
    for other in sorted(squares, key=lambda other: squares[other].lower()):
        if squares[other].lower() > reach:
            yield group
            group = []
        group.append(other)
        reach = max(reach, squares[other].upper())
    yield group


def _most_at_one_distance(algebra: "Algebra", centre: list["Value"], others: list[list["Value"]]) -> int:
    squares = (
        algebra.product(x - centre[0], x - centre[0]) + algebra.product(y - centre[1], y - centre[1]) for x, y in others
    )
    return max(Counter(tuple(algebra.element(square).coeffs()) for square in squares).values())
