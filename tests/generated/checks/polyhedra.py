"""Build the solid in coordinates, cut it with the plane, and measure convex hulls."""

import re
from itertools import combinations, permutations

import mpmath
import numpy as np
from generated.checks._configurations import TINY, Methods, apex, norm, numbers, only, solved, triangle, vector
from scipy.spatial import ConvexHull

method = Methods()
confirms = method.confirms
UP = vector(0, 0, 1)


def rectangle(a, b):
    return [vector(0, 0, 0), vector(a, 0, 0), vector(a, b, 0), vector(0, b, 0)]


def volume(points):
    points = np.array(points)
    faces = points[ConvexHull(points.astype(float)).simplices] - points.sum(axis=0) / len(points)
    return sum(abs(np.cross(a, b) @ c) for a, b, c in faces) / 6


def plane(p, q, r):
    """The signed distance from the plane, and its unit normal."""
    normal = np.cross(q - p, r - p)
    normal /= norm(normal)
    return lambda point: (point - p) @ normal, normal


def section(solid, through):
    side, _ = plane(*through)
    sides = [(point, side(point)) for point in solid]
    crossings = [(p * t - q * s) / (t - s) for (p, s), (q, t) in combinations(sides, 2) if s * t < -TINY]
    return crossings + [point for point, s in sides if abs(s) < TINY]


def section_area(solid, through):
    points = section(solid, through)
    return 3 * volume([*points, points[0] + plane(*through)[1]])


def piece(solid, through, vertex):
    side, _ = plane(*through)
    return volume(section(solid, through) + [point for point in solid if side(point) * side(vertex) > TINY])


def towards(start, end, distance):
    assert 0 < distance < norm(end - start)
    return start + (end - start) * distance / norm(end - start)


def divided(text, named):
    ratios = re.findall(r"(\w)(\w) : \2(\w) = (\d+) : (\d+)", text)
    return [(named[a] * int(far) + named[b] * int(near)) / (int(near) + int(far)) for a, _, b, near, far in ratios]


@method(r"faces .*areas")
def face_areas(text):
    logs = solved([(1, 1, 0), (1, 0, 1), (0, 1, 1)], map(mpmath.log, numbers(text)[:3]))
    edges = [mpmath.exp(each) for each in logs]
    return 4 * sum(edges) if "twelve edges" in text else norm(edges)


@method(r"tent|paperweight|monument|skylight")
def tent(text):
    a, b, edge, *_ = numbers(text)
    return volume([*rectangle(a, b), apex(rectangle(a, b), [edge] * 4)])


@method(r"from its top to the other three corners")
def mast(text):
    orders = permutations(numbers(text)[:3])
    squares = [solved([(1, 0, 1), (1, 1, 1), (0, 1, 1)], [wire**2 for wire in wires]) for wires in orders]
    return only(mpmath.sqrt(each[2]) for each in squares if min(each) > TINY)


@method(r"\$OX = ")
def clipped_corner(text):
    a, b, c, *cuts = numbers(text)[:6]
    ends = [vector(a, 0, 0), vector(0, b, 0), vector(0, 0, c)]
    return volume(ends + [towards(end, 0 * end, cut) for end, cut in zip(ends, cuts, strict=True)])


@method(r"rectangle \$JKLM")
def sawn_post(text):
    a, b, *heights = numbers(text)[:5]
    base = rectangle(a, b)
    post = base + [point + 100 * UP for point in base]
    through = [base[corner] + height * UP for corner, height in zip((0, 1, 3), heights, strict=True)]
    side, _ = plane(*through)
    assert all(side(point) * side(point + 100 * UP) < 0 for point in base)
    return piece(post, through, base[0]) if "volume" in text else section_area(post, through)


@method(r"PR = QR")
def hinged_triangles(text):
    hinge, near, far, gap, *_ = numbers(text)
    p, q, r = triangle(hinge, near, near)
    s = apex([p, q, r], [far, far, gap])
    return volume([p, q, r, s]) if "volume" in text else abs(plane(p, q, p + s - r)[0](r))


@method(r"tripod")
def tripod(text):
    leg, *sides = numbers(text)[:4]
    return volume([*triangle(*sides), apex(triangle(*sides), [leg] * 3)])


@method(r"above a point inside the base")
def equal_slants(text):
    *sides, slant = numbers(text)[:4]
    base = triangle(*sides)
    inward = [np.cross(UP, base[i] - base[i - 1]) / norm(base[i] - base[i - 1]) for i in range(3)]
    x, y, gap = solved([(*each[:2], -1) for each in inward], [each @ base[i] for i, each in enumerate(inward)])
    assert 0 < gap < slant
    return volume([*base, vector(x, y, mpmath.sqrt(slant**2 - gap**2))])


@method(r"\$VABCD")
def slanted_pyramid(text):
    height, a, b, *_ = numbers(text)
    vertex = re.search(r"contains \$(\w)", text)[1]
    pyramids = [dict(zip("ABCDV", [*rectangle(a, b), vector(x, 1, height)], strict=True)) for x in (1, -3)]
    return only(piece(each.values(), divided(text, each), each[vertex]) for each in pyramids)


@method(r"lane \$XYZ")
def split_tetrahedron(text):
    named = dict(zip("ABCD", [*rectangle(2, 3)[:3], vector(1, 5, numbers(text)[0])], strict=True))
    ends = re.search(r"with edge \$(\w\w)", text)[1]
    return only(piece(named.values(), divided(text, named), named[end]) for end in ends)


@method(r"\$AE\$, \$BF\$")
def hexagonal_section(text):
    a, b, c, *distances = numbers(text)[:6]
    box = rectangle(a, b) + [point + c * UP for point in rectangle(a, b)]
    named = dict(zip("ABCDEFGH", box, strict=True))
    edges = ("BC", "DH", "EF")
    through = [towards(named[p], named[q], distance) for (p, q), distance in zip(edges, distances, strict=True)]
    if found := re.search(r"contains \$(\w)", text):
        return piece(box, through, named[found[1]])
    return volume([*section(box, through), named["G"]]) if "apex $G$" in text else section_area(box, through)


@method(r"\$SABCD")
def leaning_pyramid(text):
    a, b, *edges = numbers(text)[:5]
    base = rectangle(a, b)
    named = dict(zip("ABCDS", [*base, apex(base[:3], edges)], strict=True))
    through = [*base[:2], *divided(text, named)]
    return section_area(named.values(), through) if "area" in text else abs(plane(*through)[0](named["S"]))
