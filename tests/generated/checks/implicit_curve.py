"""Fit the curve of least degree through exact points, as the null space of their monomials."""

import re
from fractions import Fraction

import sympy
from generated.reading import difference, expression
from sympy.polys.matrices import DomainMatrix

X, Y = sympy.symbols("x y")


def confirms(task):
    x, y = map(expression, re.search(r"x = (.*), \\qquad y = (.*)", task.problem).groups())
    (parameter,) = x.free_symbols | y.free_symbols
    assert f"${parameter}$" in task.problem
    # A curve of degree 4 at most meets another in 16 points at most, unless it is part of it. No pole is past 3.
    points = list(zip(*(_values(each, parameter, range(4, 22)) for each in (x, y)), strict=True))
    claimed = sympy.Poly(difference(task.reference), X, Y)
    terms = [(i, j, int(each)) for (i, j), each in claimed.terms()]
    if claimed.is_zero or any(sum(each * a**i * b**j for i, j, each in terms) for a, b in points):
        return False
    degree = claimed.total_degree()
    lower = [[a**i * b**j for i in range(degree) for j in range(degree - i)] for a, b in points]
    field = sympy.GF(2**61 - 1)  # full rank here implies full rank over the rationals
    rows = [[field(each.numerator) / field(each.denominator) for each in row] for row in lower]
    return DomainMatrix(rows, (len(rows), len(rows[0])), field).rank() == len(rows[0])


def near_misses(reference):
    left = reference.removesuffix(" = 0")
    other_sign = left.replace(" + ", " - ", 1) if " + " in left else left.replace(" - ", " + ", 1)
    return [f"{left} = 1", f"{other_sign} = 0", f"{left} + xy = 0", f"(x - 7)({left}) = 0", "0 = 0"]


def _values(quotient, parameter, points):
    above, below = (sympy.Poly(each, parameter) for each in quotient.as_numer_denom())
    return [Fraction(int(above.eval(point)), int(below.eval(point))) for point in points]
