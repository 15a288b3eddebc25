"""Draw the figure in rational coordinates, and use the shoelace formula."""

import re
from fractions import Fraction
from itertools import accumulate

from generated.reading import expression, fraction_answer

_SEGMENT = r"\$\\overline\{(\w\w)\}\$"


def confirms(task):
    problem = task.problem
    points = {"A": (Fraction(1), Fraction(7)), "B": (Fraction(-2), Fraction(0)), "C": (Fraction(9), Fraction(1))}
    for name, side in re.findall(rf"\$(\w)\$ is the midpoint of side {_SEGMENT}", problem):
        points[name] = _along(points[side[0]], points[side[1]], Fraction(1, 2))
    for side, condition in re.findall(rf"on side {_SEGMENT} with \$(.*?)\$", problem):
        order, shares = _division(condition)
        assert sorted(order[0] + order[-1]) == sorted(side)
        for name, share in zip(order[1:-1], shares, strict=True):
            points[name] = _along(points[order[0]], points[order[-1]], share)
    crossings = re.findall(rf"\$(\w)\$ be the intersection of {_SEGMENT} and {_SEGMENT}", problem)
    crossings += [(c, a, b) for a, b, c in re.findall(rf"{_SEGMENT} meets {_SEGMENT} at \$(\w)\$", problem)]
    for name, one, other in crossings:
        a, b, c, d = (points[end] for end in one + other)
        assert _area(c, d, a) * _area(c, d, b) < 0 and _area(a, b, c) * _area(a, b, d) < 0, "the segments don't cross"
        points[name] = _along(a, b, _area(c, d, a) / (_area(c, d, a) - _area(c, d, b)))
    shape, region = re.search(r"area of (\w+) \$(\w+)\$", problem).groups()
    assert len(region) == {"triangle": 3, "quadrilateral": 4, "pentagon": 5}[shape]
    corners = [points[name] for name in region]
    area = _area(*corners)
    assert all(_area(corners[i - 1], corners[i], each) * area >= 0 for i in range(len(corners)) for each in corners)
    return fraction_answer(problem, abs(area / _area(*(points[name] for name in "ABC")))) == int(task.reference)


def _division(condition):
    """The points along a side, and how far along it the inner ones lie."""
    left, right = condition.split(" = ")
    pieces = re.findall(r"[A-Z]{2}", left)
    if len(pieces) == 1:
        assert right[-2] == left[0]
        return left + right[-1], [Fraction(str(expression(right[:-2])))]
    parts = [int(part) for part in right.split(":")] if ":" in right else [Fraction(str(expression(right))), 1]
    order = pieces[0][0] + "".join(piece[1] for piece in pieces)
    assert pieces == [order[i : i + 2] for i in range(len(parts))]
    return order, [Fraction(before, sum(parts)) for before in accumulate(parts[:-1])]


def _along(start, end, share):
    return tuple(a + share * (b - a) for a, b in zip(start, end, strict=True))


def _area(*corners):
    return sum(corners[i - 1][0] * y - corners[i - 1][1] * x for i, (x, y) in enumerate(corners)) / 2
