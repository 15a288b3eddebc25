"""Matches a statement to the one function that can work it, and solves stated conditions numerically."""

import re
from functools import cache

import mpmath
import numpy as np
from generated.endings import asked
from generated.reading import expression, formulas
from scipy import optimize

TINY = 1e-40


class Methods:
    """Decorates each method with a pattern that only its statements match. A method takes the text."""

    def __init__(self):
        self._methods = {}
        self._answer = cache(self._work)

    def __call__(self, pattern):
        return lambda method: self._methods.setdefault(pattern, method)

    def confirms(self, task):
        return self._answer(task.problem) == int(task.reference)

    def _work(self, problem):
        (method,) = [method for pattern, method in self._methods.items() if re.search(pattern, problem)]
        with mpmath.workdps(70):
            return asked(problem, method(problem))


def numbers(text):
    """Each number that stands alone or ends a formula such as `AB = 3`, in order, without degrees or pi."""
    found = []
    for formula in formulas(text):
        match = re.fullmatch(r"(?:[A-Z][A-Z_0-9]* = )*((?:[-\d{}]|\\sqrt|\\frac)+)(?:\^\\circ|\\pi)?", formula)
        if match:
            found.append(int(match[1]) if match[1].isdigit() else mpmath.mpf(expression(match[1]).evalf(70)))
    return found


def pairs(text):
    """The points that are given by their coordinates, in order."""
    return [(int(x), int(y)) for x, y in re.findall(r"\((-?\d+), (-?\d+)\)", text)]


def vector(*parts):
    return np.array([mpmath.mpf(part) for part in parts], dtype=object)


def norm(parts):
    return mpmath.sqrt(sum(part * part for part in parts))


def solutions(conditions, ranges, starts=20):
    """The distinct zeros that searches from random starts in the ranges reach, each refined to full precision."""
    rough = []
    for start in np.random.default_rng(0).uniform(*np.transpose(ranges), (starts, len(ranges))):
        found = optimize.root(lambda at: [float(each) for each in conditions(*at.tolist())], start, tol=1e-12)
        if max(abs(found.fun)) < 1e-7 and not any(np.allclose(found.x, each, atol=1e-4) for each in rough):
            rough.append(found.x)
    return [list(mpmath.findroot(conditions, each.tolist(), solver="mdnewton", tol=1e-125)) for each in rough]


def only(values):
    """The value on which every configuration that fits agrees."""
    values = list(values)
    assert values and max(values) - min(values) < TINY, values
    return values[0]


def triangle(first, second, third):
    """Vertices in the plane z = 0, with these distances from 0 to 1, from 0 to 2, and from 1 to 2."""
    assert 2 * max(first, second, third) < first + second + third
    angle = mpmath.acos(mpmath.mpf(first**2 + second**2 - third**2) / (2 * first * second))
    return [vector(0, 0, 0), vector(first, 0, 0), second * vector(mpmath.cos(angle), mpmath.sin(angle), 0)]


def solved(rows, values):
    return vector(*mpmath.lu_solve(mpmath.matrix([list(row) for row in rows]), mpmath.matrix(list(values))))


def apex(base, distances):
    """The point above z = 0 at these distances from the points of the base."""
    powers = [point @ point - distance**2 for point, distance in zip(base, distances, strict=True)]
    foot = solved([2 * (base[i] - base[0])[:2] for i in (1, 2)], [powers[i] - powers[0] for i in (1, 2)])
    square = distances[0] ** 2 - norm(foot - base[0][:2]) ** 2
    assert square > TINY
    top = vector(*foot, mpmath.sqrt(square))
    assert all(abs(norm(top - point) - distance) < TINY for point, distance in zip(base, distances, strict=True))
    return top
