"""Minimise numerically from many starts, and verify the certificate exactly."""

import sympy
from generated.checks._extremes import certified_squares, minimum
from generated.reading import asks_for_largest, bound, expression


def confirms(task):
    variables, conditions, slack = bound(task)
    assert asks_for_largest(task.problem) and "positive" not in task.problem and not conditions
    polynomial, constant = slack + sympy.Symbol("C"), expression(task.reference.removeprefix("C = "))
    numeric = abs(minimum(polynomial, variables, positive=False) - float(constant)) < 1e-6
    return numeric and polynomial - constant == certified_squares(task.metadata["certificate"], variables, False)
