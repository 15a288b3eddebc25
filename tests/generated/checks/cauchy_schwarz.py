"""Find the largest generalised eigenvalue numerically, and verify the certificate exactly."""

import numpy as np
import scipy.linalg
import sympy
from generated.reading import asks_for_largest, bound, expression, formulas

C = sympy.Symbol("C")


def confirms(task):
    assert "positive" not in task.problem
    variables, conditions, slack = bound(task)
    ring = sympy.ring(variables, sympy.QQ)[0]
    vanishing = [ring(each) for each in conditions if each.as_coeff_Add()[0] == 0]
    fixed = [each.as_coeff_Add() for each in conditions if each.as_coeff_Add()[0] != 0]
    constant = expression(task.reference.removeprefix("C = "))
    # Each of the three questions comes down to the greatest value of linear² / quadratic.
    if not fixed:
        quadratic, linear, claimed = slack.coeff(C), expression(formulas(task.problem)[-1].split("^2")[0]), constant
    elif slack.coeff(C) == -1:
        quadratic, linear, claimed = slack + C, fixed[0][1], fixed[0][0] ** 2 / constant
    else:
        quadratic, linear, claimed = fixed[0][1], C - slack, constant**2 / -fixed[0][0]
    assert asks_for_largest(task.problem) == (slack.coeff(C) == -1)
    quadratic, linear = ring(quadratic), ring(linear)
    numeric = constant > 0 and abs(_greatest_ratio(quadratic, linear, vanishing) / float(claimed) - 1) < 1e-6
    return numeric and _proves(task.metadata["certificate"], quadratic, linear, vanishing, claimed)


def _greatest_ratio(quadratic, linear, vanishing):
    gens = quadratic.ring.gens
    basis = np.eye(len(gens))
    if vanishing:
        basis = scipy.linalg.null_space([[float(each.coeff(x)) for x in gens] for each in vanishing])
    top, bottom = (
        basis.T @ np.array([[float(form.diff(x).coeff(y)) for x in gens] for y in gens]) @ basis
        for form in (linear**2, quadratic)
    )
    return scipy.linalg.eigh(top, bottom, eigvals_only=True)[-1]  # raises unless `bottom` is positive definite


def _proves(certificate, quadratic, linear, vanishing, claimed):
    ring = quadratic.ring
    ratio, multiplier = (ring(sympy.Rational(certificate[name])) for name in ("ratio", "multiplier"))
    squares = sum(
        square["weight"] * sum(ring(sympy.Rational(a)) * x for a, x in zip(square["form"], ring.gens, strict=True)) ** 2
        for square in certificate["squares"]
    )
    point = [sympy.QQ.from_sympy(sympy.Rational(each)) for each in certificate["equality"]]
    return (
        ratio == ring(claimed)
        and all(square["weight"] > 0 for square in certificate["squares"])
        and ratio * quadratic - (linear - multiplier * sum(vanishing)) ** 2 == squares
        and all(each(*point) == 0 for each in (ratio * quadratic - linear**2, *vanishing))
        and linear(*point) > 0
    )
