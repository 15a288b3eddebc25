"""Carry out the stated motions and searches point by point, and measure hulls or count on a grid."""

import re
from fractions import Fraction
from itertools import combinations, pairwise, product

import mpmath
import numpy as np
import sympy
from generated.checks._configurations import TINY, Methods, norm, numbers, pairs, solved, vector
from generated.reading import difference, expression, formulas
from scipy import optimize
from scipy.spatial import ConvexHull

method = Methods()
confirms = method.confirms
X, Y = sympy.symbols("x y")


def coefficients(polynomial, *terms):
    return [int(sympy.Poly(polynomial, X, Y).coeff_monomial(term)) for term in terms]


def lines(text):
    shown = [each for each in formulas(text) if "=" in each and re.search("[xy]", each)]
    return [coefficients(difference(each), X, Y, 1) for each in shown]


def crossing(first, second):
    x, y, w = np.cross(first, second).tolist()
    return (Fraction(x, w), Fraction(y, w)) if w else None


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def hull_area(points):
    ring = [points[index] for index in ConvexHull(np.array(points, dtype=float)).vertices]
    return sum(turn(ring[0], p, q) for p, q in pairwise(ring[1:])) / Fraction(2)


def sides(corners):
    """Each as a form in (x, y, 1) that is positive at the third vertex."""
    forms = [np.cross((*corners[i - 1], 1), (*corners[i - 2], 1)) for i in range(3)]
    return [(form * np.sign(form @ (*corner, 1))).tolist() for form, corner in zip(forms, corners, strict=True)]


def two_triangles(text, first, second):
    forms = sides(first) + sides(second)
    points = filter(None, (crossing(*each) for each in combinations(forms, 2)))
    common = hull_area([(x, y) for x, y in points if all(a * x + b * y + c >= 0 for a, b, c in forms)])
    return hull_area(first) + hull_area(second) - common if re.search("union|at least one", text) else common


def circle(f):
    """The center and radius of the circle on which a quadratic function vanishes."""
    grid = [(0, 0), (1, 0), (0, 1), (2, 3)]
    a, b, c, d = solved([(x * x + y * y, x, y, 1) for x, y in grid], [f(vector(*at)) for at in grid])
    center = vector(b, c) / (-2 * a)
    radius = mpmath.sqrt(center @ center - d / a)
    assert all(abs(f(on_circle(center, radius, angle))) < TINY for angle in range(6))
    return center, radius


def on_circle(center, radius, angle):
    return center + radius * vector(mpmath.cos(angle), mpmath.sin(angle))


def extreme(f, pick):
    """Of a smooth function of an angle."""
    start = pick((mpmath.mpf(step) / 4 for step in range(26)), key=f)
    return f(mpmath.findroot(lambda angle: mpmath.diff(f, angle), (start, start + 0.01)))


@method(r"a triangular (region|plot)")
def three_lines(text):
    return hull_area([crossing(*each) for each in combinations(lines(text), 2)])


@method(r"both integers")
def inner_points(text):
    x, y = np.mgrid[-40:41, -40:41]
    return int(np.all([a * x + b * y + c > 0 for a, b, c in sides(pairs(text))], axis=0).sum())


@method(r"PA : PB")
def apollonius(text):
    a, b = pairs(text)
    far, near = map(int, re.search(r"PB = (\d+) : (\d+)", text).groups())
    center, radius = circle(lambda p: (near * norm(p - a)) ** 2 - (far * norm(p - b)) ** 2)
    return radius**2 if r"k\pi" in text else extreme(lambda t: abs(turn(a, b, on_circle(center, radius, t))) / 2, max)


@method(r"squares of its distances")
def squared_distances(text):
    corners, total = pairs(text), numbers(text)[0]
    return circle(lambda p: sum(norm(p - each) ** 2 for each in corners) - total)[1] ** 2


@method(r"equal area")
def halving_line(text):
    a, b, c, d = corners = pairs(text)
    assert len(ConvexHull(corners).vertices) == 4
    middle, remaining = [Fraction(p + q, 2) for p, q in zip(a, b, strict=True)], hull_area(corners) / 2
    for start, end in pairwise((b, c, d, a)):  # sweep round the boundary until half is covered
        swept = hull_area([middle, start, end])
        if swept >= remaining:
            break
        remaining -= swept
    x, y = (p + (q - p) * remaining / swept for p, q in zip(start, end, strict=True))
    return (y - middle[1]) / (x - middle[0]) if "slope" in text else x + y


@method(r"\$x\$-axis")
def two_banks(text):
    (a, b), ((minus_slope, _, _),) = pairs(text), lines(text)

    def legs(p, q):
        return [(p - a[0], -a[1]), (q - p, -minus_slope * q), (b[0] - q, b[1] + minus_slope * q)]

    def gradient(p, q):
        first, second, third = (vector(*leg) / norm(leg) for leg in legs(p, q))
        return [(first - second)[0], (second - third) @ (1, -minus_slope)]

    # The length is convex, so its one stationary point is its minimum.
    rough = optimize.minimize(lambda at: sum(np.hypot(*leg) for leg in legs(*at)), [a[0], b[0]], method="Nelder-Mead")
    p, q = mpmath.findroot(gradient, rough.x.tolist())
    return abs(p * q * minus_slope) / 2 if "area" in text else norm(legs(p, q)[1])


@method(r"lvert")
def three_moduli(text):
    forms = [coefficients(expression(each), X, Y) for each in re.findall(r"lvert (.+?) \\rvert", text)]
    bound = int(re.search(r"rvert (?:\\le|=) (\d+)", text)[1])
    halves = [[*(np.array(signs) @ forms).tolist(), -bound] for signs in product((1, -1), repeat=3)]
    points = filter(None, (crossing(*each) for each in combinations(halves, 2)))
    return hull_area([(x, y) for x, y in points if sum(abs(a * x + b * y) for a, b in forms) <= bound])


@method(r"reflect")
def mirrored_triangle(text):
    corners, ((a, b, c),) = pairs(text), lines(text)
    steps = [Fraction(2 * (a * x + b * y + c), a * a + b * b) for x, y in corners]
    assert all(step.denominator == 1 for step in steps)
    image = [(x - a * int(step), y - b * int(step)) for (x, y), step in zip(corners, steps, strict=True)]
    return two_triangles(text, corners, image)


@method(r"APQR")
def moving_square(text):
    a, b, c = pairs(text)
    s, u, v, w = coefficients(difference(re.search(r"curve \$(.+?)\$", text)[1]), X**2, X, Y, 1)
    center, radius = circle(lambda p: s * (p @ p) + u * p[0] + v * p[1] + w)

    def area(angle):
        p = on_circle(center, radius, angle)
        return abs(turn(b, c, p + vector(a[1] - p[1], p[0] - a[0]))) / 2

    return extreme(area, min if "least possible" in text else max)


@method(r"final positions")
def two_turns(text):
    corners = image = pairs(text)[:3]
    for (u, v), sense in zip(pairs(text)[3:], re.findall(r"90\^\\circ\$ (\w+)", text), strict=True):
        way = {"counterclockwise": 1, "clockwise": -1}[sense]
        image = [(u - way * (y - v), v + way * (x - u)) for x, y in image]
    return two_triangles(text, corners, image)


@method(r"by the vector")
def sliding_triangle(text):
    fixed, moving = pairs(text)[:3], pairs(text)[3:]
    u, v = np.mgrid[-40:41, -40:41]
    # Two triangles are apart exactly when the line of one side has the whole of the other triangle behind it.
    depths = [
        np.max([a * (x + way * u) + b * (y + way * v) + c for x, y in other], axis=0)
        for one, other, way in ((fixed, moving, 1), (moving, fixed, -1))
        for a, b, c in sides(one)
    ]
    return int((np.min(depths, axis=0) >= (1 if "positive area" in text else 0)).sum())
