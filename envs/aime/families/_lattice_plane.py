"""Lattice points, lines and polygons in the coordinate plane. Released tasks depend on every result here."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from typing import TypeVar

from math_gym.episode.generated import Rng

from ... import _latex as latex

Point = tuple[int, int]
Corner = TypeVar("Corner")


def point(rng: Rng, low: int, high: int) -> Point:
    return rng.integer(low, high), rng.integer(low, high)


def minus(p: Point, q: Point) -> Point:
    return p[0] - q[0], p[1] - q[1]


def cross(p: Point, q: Point) -> int:
    return p[0] * q[1] - p[1] * q[0]


def squared(p: Point) -> int:
    return p[0] ** 2 + p[1] ** 2


def linear(a: int, b: int) -> str:
    return latex.signed_sum([(a, "x"), (b, "y")])


def line(through: Point, direction: Point) -> str:
    """Its equation, in lowest terms."""
    a, b = max((direction[1], -direction[0]), (-direction[1], direction[0]))
    a, b = a // gcd(a, b), b // gcd(a, b)
    return f"{linear(a, b)} = {a * through[0] + b * through[1]}"


def triangle(rng: Rng, low: int, high: int) -> list[Point] | None:
    """Its vertices, counterclockwise from the least."""
    a, b, c = sorted(point(rng, low, high) for _ in range(3))
    turn = cross(minus(b, a), minus(c, a))
    return None if abs(turn) < 6 else [a, b, c] if turn > 0 else [a, c, b]


def edges(polygon: Sequence[Corner]) -> list[tuple[Corner, Corner]]:
    return [(polygon[place - 1], corner) for place, corner in enumerate(polygon)]


def area(polygon: Sequence[Point]) -> Fraction:
    """Positive if the vertices run counterclockwise."""
    return Fraction(sum(cross(p, q) for p, q in edges(polygon)), 2)


def boundary_points(polygon: Sequence[Point]) -> int:
    return sum(gcd(*minus(q, p)) for p, q in edges(polygon))


def overlap(first: Sequence[Point], second: Sequence[Point]) -> tuple[int, Fraction]:
    """The number of vertices and the area of the common part of two convex, counterclockwise polygons."""
    corners = [(x, y, 1) for x, y in first]  # homogeneous, so that clipping stays in integers
    for start, end in edges(second):
        step = minus(end, start)
        sided = [((x, y, w), cross(step, (x - start[0] * w, y - start[1] * w))) for x, y, w in corners]
        corners = []
        for (p, s), (q, t) in edges(sided):
            if s * t < 0:
                x, y, w = (abs(t) * i + abs(s) * j for i, j in zip(p, q, strict=True))
                corners.append((x, y, w))
            if t >= 0:
                corners.append(q)
    return len(corners), sum((Fraction(cross(p[:2], q[:2]), 2 * p[2] * q[2]) for p, q in edges(corners)), Fraction(0))


def listed(points: Sequence[Point]) -> str:
    return latex.listing([f"${each}$" for each in points])
