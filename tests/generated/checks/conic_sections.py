"""Hold the curve as a 3 by 3 matrix, find the stated points on it numerically, and measure."""

import re

import mpmath
import numpy as np
import sympy
from generated.checks._configurations import TINY, Methods, norm, numbers, only, pairs, solutions, solved, vector
from generated.reading import difference, formulas

method = Methods()
confirms = method.confirms


def equations(text):
    """The terms of each equation in x and y, with whole coefficients."""
    shown = [each for each in formulas(text) if "=" in each and re.search("[xy]", each)]
    polynomials = [sympy.Poly(difference(each), *sympy.symbols("x y")).clear_denoms()[1] for each in shown]
    return [{powers: int(value) for powers, value in each.terms()} for each in polynomials]


def lines(text):
    return [vector(*(each.get(powers, 0) for powers in ((1, 0), (0, 1), (0, 0)))) for each in equations(text)]


def conic(text):
    (terms,) = equations(text)
    a, b, c, d, e, f = (terms.get(powers, 0) for powers in ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)))
    return np.array([vector(2 * a, b, d), vector(b, 2 * c, e), vector(d, e, 2 * f)])


def standard(across, up):
    return np.diag(vector(1 / across, 1 / up, -1))


def meets(curve, start, direction):
    """The two points of the curve on a line."""
    p, d = vector(*start, 1), vector(*direction, 0)
    a, b, c = d @ curve @ d, p @ curve @ d, p @ curve @ p
    assert abs(a) > TINY and b * b - a * c > TINY
    return [(p + d * (-b + side * mpmath.sqrt(b * b - a * c)) / a)[:2] for side in (1, -1)]


def second_point(curve, start, direction):
    assert abs(vector(*start, 1) @ curve @ vector(*start, 1)) < TINY
    return max(meets(curve, start, direction), key=lambda each: norm(each - start))


def touching_points(curve, source):
    a, b, c = curve @ vector(*source, 1)
    return meets(curve, vector(a, b) * -c / (a * a + b * b), (-b, a))


def axes(curve):
    """The squared semi-axes and the foci of a central conic that lies along the x-axis."""
    across, up = -curve[2, 2] / curve[0, 0], -curve[2, 2] / curve[1, 1]
    assert across > up
    return across, up, [vector(side * mpmath.sqrt(across - up), 0) for side in (1, -1)]


def parabola(curve):
    """The focus, and its distance from the directrix, by completing the square."""
    scale = curve[0, 0] + curve[1, 1]
    row = max(curve[:2, :2], key=norm)
    across = row / norm(row)
    along = vector(-across[1], across[0])
    b, c = curve[2, :2] @ across / scale, curve[2, :2] @ along / scale
    return -b * across + ((b * b - curve[2, 2] / scale) / (2 * c) - c / 2) * along, abs(c)


def area(*corners):
    return abs(sum(p[0] * q[1] - p[1] * q[0] for p, q in zip(corners, corners[1:] + corners[:1], strict=True))) / 2


@method(r"\$PF = ")
def focal_chord(text):
    curve, far = conic(text), numbers(text)[0]
    focus, width = parabola(curve)
    axis = focus / norm(focus)
    level = axis * (far - width / 2)  # as far from the directrix as P is from the focus
    p = meets(curve, level, axis[::-1])[0]
    assert abs(norm(p - focus) - far) < TINY
    return norm(second_point(curve, p, focus - p) - (focus if "$QF$" in text else p))


@method(r"foci \$F\$ and \$G")
def focal_product(text):
    across, up, (f, g) = axes(conic(text))
    squares = solved([(1 / across, 1 / up), (1, 1)], [1, numbers(text)[0] ** 2])
    assert min(squares) > 0
    p = vector(*map(mpmath.sqrt, squares))
    return norm(p - f) * norm(p - g)


@method(r"midpoint of segment|symmetric about")
def bisected_chord(text):
    curve, (middle,) = conic(text), pairs(text)
    a, b, _ = curve @ vector(*middle, 1)
    p, q = meets(curve, middle, (-b, a))
    assert norm((p + q) / 2 - middle) < TINY
    return norm(p - q)


@method(r"\$M\$ and \$N")
def parabola_tangents(text):
    (source,) = pairs(text)
    m, n = touching_points(conic(text), source)
    return area(source, m, n) if "area" in text else norm(m - n)


@method(r"asymptote")
def confocal(text):
    across, up, foci = axes(conic(text))
    real, imaginary = solved([(1, 1), (numbers(text)[0] ** 2, -1)], [foci[0][0] ** 2, 0])
    x, y = map(mpmath.sqrt, solved([(1 / across, 1 / up), (1 / real, -1 / imaginary)], [1, 1]))
    return 4 * x * y if "rectangle" in text else area((x, y), *foci)


@method(r"foci \$E\$")
def focal_triangle(text):
    p, q, other, *_ = numbers(text)
    side = 1 if "ellipse" in text else -1
    last = other + side * (p - q)  # BE, from the constant sum or difference
    assert last > 0 and (side == 1 or other > p)
    found = solutions(
        lambda x, y: [(x - p) ** 2 + y * y - other**2, (x + q) ** 2 + y * y - last**2], [(-9, 9), (1, 30)], 4
    )
    return only(norm(each) for each in found if abs(each[1]) > 1e-9)


@method(r"two other points, \$Q")
def touching_circle(text):
    curve = conic(text)
    width = -2 * curve[1, 2] / curve[0, 0]
    p, q = (vector(x, x * x / width) for x in numbers(text)[:2])
    tangent = vector(1, 2 * p[0] / width)
    u, v = solved([tangent, q - p], [tangent @ p, (q @ q - p @ p) / 2])
    quartic = [1, 0, width**2 - 2 * width * v, -2 * u * width**2, width**2 * (2 * u * p[0] + 2 * v * p[1] - p @ p)]
    for known in (p[0], p[0], q[0]):
        for place in range(1, len(quartic)):
            quartic[place] += known * quartic[place - 1]
        assert abs(quartic.pop()) < TINY
    r = vector(-quartic[1], quartic[1] ** 2 / width)
    assert min(norm(r - p), norm(r - q)) > TINY
    return area(p, q, r) if "area" in text else norm(q - r)


@method(r"to line \$AB")
def right_angle_chords(text):
    curve, (p, target) = conic(text), (vector(*each) for each in pairs(text))
    ends = [[second_point(curve, p, each) for each in ((97, t), (-t, 97))] for t in (13, 41, 71, -59)]
    chords = [np.cross(vector(*a, 1), vector(*b, 1)) for a, b in ends]
    common = solved([each[:2] for each in chords[:2]], [-each[2] for each in chords[:2]])
    assert all(abs(each @ vector(*common, 1)) < TINY for each in chords)
    x, y = target - common
    a, b = meets(curve, common, (-y, x))
    assert abs((a - p) @ (b - p)) < TINY < min(norm(a - p), norm(b - p))
    return norm(target - common)


@method(r"F_1")
def focal_incircle(text):
    across, up, (f, g) = axes(conic(text))
    radius = numbers(text)[0]

    def at(angle):
        return vector(mpmath.sqrt(across) * mpmath.cos(angle), mpmath.sqrt(up) * mpmath.sin(angle))

    def excess(angle):
        return 2 * area(at(angle), f, g) / (norm(at(angle) - f) + norm(at(angle) - g) + norm(f - g)) - radius

    assert excess(mpmath.pi / 2) > 0  # it rises over the quadrant
    p = at(mpmath.findroot(excess, 0.01, solver="secant", maxsteps=99))
    if "circumradius" in text:
        return norm(p - solved([p - f, p - g], [(p @ p - f @ f) / 2, (p @ p - g @ g) / 2]))
    return norm(p) if "origin" in text else max(norm(p - f), norm(p - g))


@method(r"slanted axis|tilted parabola")
def tilted_parabola(text):
    (first, second), (a, b) = lines(text), (vector(*each, 1) for each in pairs(text))
    assert first @ a == second @ b == 0
    chord = np.cross(a, b)

    def pencil(weight):
        return np.outer(first, second) + np.outer(second, first) + weight * np.outer(chord, chord)

    at_0, at_1 = (each[0, 0] * each[1, 1] - each[0, 1] ** 2 for each in (pencil(0), pencil(1)))
    focus, width = parabola(pencil(at_0 / (at_0 - at_1)))
    if "AF + BF" in text:
        return norm(a[:2] - focus) + norm(b[:2] - focus)
    return width if "directrix" in text else norm(focus) if "origin" in text else area(a, b, focus)


@method(r"\$U\$ and \$V\$\.")
def ellipse_tangents(text):
    (left, right, source), (tangent,) = (vector(*each) for each in pairs(text)), lines(text)
    sides = [tangent @ vector(*each, 1) for each in (left, right)]
    assert sides[0] * sides[1] > 0
    mirrored = left - 2 * sides[0] * tangent[:2] / (tangent[:2] @ tangent[:2])
    across = norm(mirrored - right) ** 2 / 4
    u, v = touching_points(standard(across, across - right[0] ** 2), source)
    if "quadrilateral" in text:
        return area(u, source, v, (0, 0))
    return area(u, v, (0, 0) if "origin" in text else source)
