"""The joint density is restricted to the plane of the condition, by the precision matrix."""

import re

import sympy
from generated.checks._laws import law, near_misses, numbers
from generated.reading import expression, formulas

__all__ = ["confirms", "near_misses"]


def confirms(task):
    means = sympy.Matrix(numbers(task.problem, r"means .+?(?:variances|covariance)"))
    names = sympy.symbols("X Y Z")[: len(means)]

    def row(form):
        return sympy.Matrix([[form.coeff(name) for name in names]])

    if table := re.search(r"\\begin\{pmatrix\}(.+)\\end", task.problem):
        covariance = sympy.Matrix([list(map(expression, line.split("&"))) for line in table[1].split(r"\\")])
    else:
        covariance = sympy.diag(*numbers(task.problem, r"variances .+?\. "))
    if independent := numbers(task.problem, r"such that .+? are independent"):
        (found,) = sympy.solve(row(independent[0]) * covariance * row(independent[1]).T, dict=True)
        covariance = covariance.subs(found)
    (_, target), *conditions = (each.split(" = ") for each in formulas(task.problem) if " = " in each)
    start, plane = means, sympy.eye(len(means))
    for form, value in conditions:
        normal = row(expression(form))
        start, plane = normal.T * int(value) / normal.dot(normal), sympy.Matrix.hstack(*normal.nullspace())
    precision, weights = covariance.inv(), row(expression(target))
    spread = plane * (plane.T * precision * plane).inv() * plane.T
    mode = start + spread * precision * (means - start)
    is_proper = all(covariance[:size, :size].det() > 0 for size in range(1, len(means) + 1))
    return is_proper and law(task.reference) == ("Normal", [(weights * mode)[0], (weights * spread * weights.T)[0]])
