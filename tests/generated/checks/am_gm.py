"""Minimise numerically in logarithms, where the problem is convex, and verify the certificate exactly."""

import numpy as np
import scipy.linalg
import scipy.optimize
import scipy.special
import sympy
from generated.reading import asks_for_largest, bound, expression, formulas


def confirms(task):
    assert asks_for_largest(task.problem) and "positive real" in task.problem
    variables, conditions, slack = bound(task)
    right = -slack.coeff(sympy.Symbol("C"))
    terms = [expression(term) / right for term in formulas(task.problem)[-1].split(r" \geq")[0].split(" + ")]
    constant = expression(task.reference.removeprefix("C = "))
    numeric = abs(_minimum(variables, conditions, terms) / float(constant) - 1) < 1e-6
    return numeric and _proves(task.metadata["certificate"], variables, conditions, terms, constant)


def _exponents(term, variables):
    return [int(term.as_coeff_exponent(variable)[1]) for variable in variables]


def _minimum(variables, conditions, terms):
    origin, directions = np.zeros(len(variables)), np.eye(len(variables))
    for condition in conditions:
        negated, monomial = condition.as_coeff_Add()
        normal = np.array(_exponents(monomial, variables), float)
        origin, directions = normal * np.log(float(-negated)) / (normal @ normal), scipy.linalg.null_space([normal])
    exponents = np.array([_exponents(term, variables) for term in terms])
    offsets = np.log([float(term.as_coeff_Mul()[0]) for term in terms]) + exponents @ origin
    slopes = exponents @ directions

    def logarithm(point):
        values = offsets + slopes @ point
        return np.logaddexp.reduce(values), scipy.special.softmax(values) @ slopes

    return np.exp(scipy.optimize.minimize(logarithm, np.zeros(slopes.shape[1]), jac=True, tol=1e-10).fun)


def _proves(certificate, variables, conditions, terms, constant):
    """The weighted geometric mean of the terms is the constant everywhere, and their sum meets it at the point."""
    weights = [sympy.Rational(weight) for weight in certificate["weights"]]
    mean = sympy.Matrix([_exponents(term, variables) for term in terms]).T * sympy.Matrix(weights)
    fixed = [_exponents(condition.as_coeff_Add()[1], variables) for condition in conditions]
    point = {
        variable: sympy.prod(sympy.Integer(prime) ** sympy.Rational(power) for prime, power in powers.items())
        for variable, powers in zip(variables, certificate["equality"], strict=True)
    }
    return (
        sum(weights) == 1
        and min(weights) > 0
        and sympy.Matrix([list(mean), *fixed]).rank() == len(fixed)
        and all(_is_one(m.xreplace(point) / -c) for c, m in (each.as_coeff_Add() for each in conditions))
        and all(_is_one(term.xreplace(point) / (w * constant)) for term, w in zip(terms, weights, strict=True))
    )


def _is_one(product):
    """Exactly, for a product of rational powers of rationals."""
    factors = [factor.as_base_exp() for factor in sympy.Mul.make_args(product)]
    index = sympy.ilcm(1, *(power.q for _, power in factors))
    return sympy.prod(base ** (power * index) for base, power in factors) == 1
