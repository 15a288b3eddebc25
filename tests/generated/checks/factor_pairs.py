"""Try every x within a proven bound, and solve for y."""

import re
from math import isqrt

import sympy
from generated.reading import difference, expression, formulas


def confirms(task):
    shown = formulas(task.problem)
    names = re.search(r"pairs \$\((\w), (\w)\)\$", task.problem).groups()
    symbols = sympy.symbols(names)
    curve = sympy.Poly(difference(next(each for each in shown if "=" in each)), *symbols)
    assert curve.total_degree() == 2
    terms = curve.as_dict()
    points = set(_points(*(int(terms.get(each, 0)) for each in ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)))))
    if "positive integers" in task.problem:
        points = {point for point in points if min(point) > 0}
    for condition in (each for each in shown if re.search("[<>]", each)):
        smaller, larger = condition.split("<") if "<" in condition else reversed(condition.split(">"))
        gap = sympy.Poly(expression(larger) - expression(smaller), *symbols).terms()
        points = {(x, y) for x, y in points if sum(int(c) * x**i * y**j for (i, j), c in gap) > 0}
    assert "remainder when $S$ is divided by $1000$" in task.problem
    term = {names[0]: int, f"|{names[0]}|": abs}[re.search(r"\$(\S+)\$ over", task.problem)[1]]
    return sum(term(x) for x, _ in points) % 1000 == int(task.reference)


def _points(a, b, c, d, e, f):
    """The solutions of ax^2 + bxy + cy^2 + dx + ey + f = 0."""
    if c == 0:
        # bx + e divides ax^2 + dx + f, and so divides this remainder.
        remainder = a * e * e - b * d * e + f * b * b
        assert remainder
        bound = (abs(remainder) + abs(e)) // abs(b)
        for x in range(-bound, bound + 1):
            if b * x + e and (a * x * x + d * x + f) % (b * x + e) == 0:
                yield x, -(a * x * x + d * x + f) // (b * x + e)
        return
    # The discriminant in y is px^2 + 2qx + r. If it is a square, then (px + q)^2 is `gap` away from another square.
    p, q, r = b * b - 4 * a * c, b * e - 2 * c * d, e * e - 4 * c * f
    gap = q * q - p * r
    assert gap
    assert isqrt(p) ** 2 == p
    bound = (abs(gap) // 2 + 1 + abs(q)) // p
    for x in range(-bound, bound + 1):
        square = (p * x + 2 * q) * x + r
        if square >= 0 and (root := isqrt(square)) ** 2 == square:
            yield from ((x, top // (2 * c)) for top in (root - b * x - e, -root - b * x - e) if top % (2 * c) == 0)
