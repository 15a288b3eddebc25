"""Write each stated contact as an equation in coordinates, solve numerically, and measure."""

import re
from itertools import combinations

import mpmath
import numpy as np
from generated.checks._configurations import TINY, Methods, norm, numbers, only, solutions, solved, triangle, vector

method = Methods()
confirms = method.confirms


def gap(p, q):
    """The squared distance."""
    return sum((a - b) ** 2 for a, b in zip(p, q, strict=True))


def ellipse_area(f):
    """Over pi, of the ellipse on which a quadratic function of two perpendicular coordinates vanishes."""
    grid = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1)]
    a, b, c, d, e, g = solved([(x * x, 2 * x * y, y * y, 2 * x, 2 * y, 1) for x, y in grid], [f(*at) for at in grid])
    assert a * c > b * b
    return abs(mpmath.det([[a, b, d], [b, c, e], [d, e, g]])) / (a * c - b * b) ** 1.5


@method(r"[Pp]arallel planes")
def two_slices(text):
    apart, p, q, *_ = numbers(text)
    ((_, square),) = solutions(lambda z, s: [p * p + z * z - s, q * q + (z - apart) ** 2 - s], [(-20, 20), (1, 400)], 4)
    return 4 * square if r"k\pi" in text else mpmath.sqrt(square)


@method(r"has circumference")
def winding(text):
    around, height, turns, *_ = numbers(text)
    radius, angle = around / (2 * mpmath.pi), 2 * mpmath.pi * turns
    helix = (lambda t: radius * mpmath.cos(angle * t), lambda t: radius * mpmath.sin(angle * t), lambda t: height * t)
    return only(norm([mpmath.diff(each, t) for each in helix]) for t in (0, 0.3, 1))


@method(r"each touching the other two")
def contact_triangle(text):
    sides = numbers(text)[:3]
    triangle(*sides)

    def touching(*radii):
        return [d * d + (r - s) ** 2 - (r + s) ** 2 for d, (r, s) in zip(sides, combinations(radii, 2), strict=True)]

    (radii,) = [each for each in solutions(touching, [(1, 30)] * 3, 6) if min(each) > 0]
    return sum(radii) if "three radii" in text else min(radii) + max(radii)


@method(r"opposite sides")
def stacked(text):
    lower, can, upper, *_ = numbers(text)
    assert max(lower, upper) < can
    found = solutions(lambda z: [gap((lower - can, lower), (can - upper, z)) - (lower + upper) ** 2], [(-50, 99)], 8)
    return only(z for (z,) in found if z > lower)


@method(r"both walls")
def room_corner(text):
    point = numbers(text)[:3]
    small, large = sorted(r for (r,) in solutions(lambda r: [gap(point, [r] * 3) - r * r], [(0, 70)]))
    assert small > 0
    return 2 * large if "diameter" in text else norm([large - small] * 3)


@method(r"touching all three sides")
def triangular_hole(text):
    *sides, top = numbers(text)[:4]
    corners = triangle(*sides)
    # The center is equally far from the sides, so it is above the one inner point that is.
    inward = [np.cross((0, 0, 1), corners[i] - corners[i - 1]) / norm(corners[i] - corners[i - 1]) for i in range(3)]
    *_, across = solved([(*each[:2], -1) for each in inward], [each @ corners[i] for i, each in enumerate(inward)])
    ((radius,),) = solutions(lambda r: [across**2 + (top - r) ** 2 - r * r], [(1, 20)], 2)
    assert radius < top
    return radius


@method(r"PMQ")
def crossing_circles(text):
    p, q, chord, *_ = numbers(text)
    angle = mpmath.radians(int(re.search(r"PMQ = (\d+)", text)[1]))
    a, b, first = triangle(chord, p, p)
    x, y, _ = triangle(chord, q, q)[2]
    second = vector(x, y * mpmath.cos(angle), y * mpmath.sin(angle))
    # The center is on the axis of each circle.
    rows = [b - a, first - a, second - a]
    center = solved(rows, [rows[0] @ first, rows[1] @ first, rows[2] @ second])
    assert abs((center - second) @ (b - a)) < TINY
    return gap(center, a)


@method(r"shortest route")
def cone_crossing(text):
    radius, height, degrees, p, q, *_ = numbers(text)
    slant = norm([radius, height])
    assert max(p, q) <= slant and degrees <= 180

    def swept(closest):  # about the axis, by Clairaut's relation
        return slant / radius * (mpmath.acos(closest / p) + mpmath.acos(closest / q)) - mpmath.radians(degrees)

    low, high = mpmath.mpf(0), mpmath.mpf(min(p, q))
    assert swept(low) > 0 > swept(high)
    for _ in range(25):
        middle = (low + high) / 2
        low, high = (middle, high) if swept(middle) > 0 else (low, middle)
    closest = mpmath.findroot(swept, (low, high), solver="anderson")
    return mpmath.sqrt(p * p - closest**2) if "uphill" in text else closest


@method(r"long right circular cone")
def cone_section(text):
    small, large, apart, *_ = numbers(text)
    assert apart > small + large
    near, far = solved([(large, -small), (-1, 1)], [0, apart])  # from the vertex, along the z-axis
    rise, offset = solved([(near, -1), (far, -1)], [-small, large])
    normal = vector(mpmath.sqrt(1 - rise**2), 0, rise)

    def cone(u, v):
        point = offset * normal + vector(rise * u, v, -normal[0] * u)
        return point[2] ** 2 - (point @ point) * (1 - (small / near) ** 2)

    return ellipse_area(cone) * (offset / 3 if "volume" in text else 1)


@method(r"all three from above")
def board(text):
    p, q, *radii = numbers(text)[:5]
    centers = [(0, 0, radii[0]), (p, 0, radii[1]), (0, q, radii[2])]
    assert all(gap(c, d) >= (c[2] + d[2]) ** 2 for c, d in combinations(centers, 2))

    def tangent(a, b, c, offset):
        return [a * a + b * b + c * c - 1, *(a * x + b * y + c * r + r - offset for x, y, r in centers)]

    ((a, b, c, offset),) = [each for each in solutions(tangent, [(-1, 1), (-1, 1), (0, 1), (0, 9)], 8) if each[2] > 0]
    if "touches the one at $B$" in text:
        return radii[1] * (1 + c)
    return (offset - (a * p + b * q) / (1 if "above $C$" in text else 2)) / c


@method(r"the four centers")
def two_places(text):
    a, b, apart, c, *_ = numbers(text)
    first, second = (0, 0, a), (apart, 0, b)

    def touching(x, y):
        return [gap((x, y, c), center) - (c + center[2]) ** 2 for center in (first, second)]

    third, fourth = (vector(x, y, c) for x, y in solutions(touching, [(-20, 30), (-30, 30)], 12))
    assert gap(first, second) > (a + b) ** 2 and gap(third, fourth) > (2 * c) ** 2
    return abs(np.cross(third - first, fourth - first) @ (vector(*second) - first)) / 6


@method(r"right angle at \$X")
def tilted_triangle(text):
    p, q, a, b, c, *_ = numbers(text)
    below = triangle(
        *(mpmath.sqrt(s - rise**2) for s, rise in ((p * p, b - a), (q * q, c - a), (p * p + q * q, c - b)))
    )
    corners = [point + vector(0, 0, height) for point, height in zip(below, (a, b, c), strict=True)]
    # The center is on the circumcircle's axis, as high as it is far from a vertex.
    axis = np.cross(corners[1] - corners[0], corners[2] - corners[0]) / (p * q)
    middle = (corners[1] + corners[2]) / 2
    square = gap(middle, corners[0])
    steps = mpmath.polyroots([axis[2] ** 2 - 1, 2 * axis[2] * middle[2], middle[2] ** 2 - square], extraprec=200)
    first, second = (middle + mpmath.mpf(step) * axis for step in steps)
    assert all(abs(norm(center - corner) - center[2]) < TINY for center in (first, second) for corner in corners)
    if "their radii" in text:
        return first[2] + second[2]
    return norm((first - second)[: 2 if "lowest points" in text else 3])


@method(r"shadow")
def shadow(text):
    height, radius, away, *_ = numbers(text)
    assert height > 2 * radius
    center = vector(away, 0, radius - height)  # seen from the light

    def grazes(x, y):
        ray = vector(x, y, -height)
        return norm(np.cross(ray, center)) ** 2 - radius**2 * (ray @ ray)

    return ellipse_area(grazes)
