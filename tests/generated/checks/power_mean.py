"""Optimise numerically with the condition scaled out, and verify the case of equality in Hölder's bound exactly."""

import numpy as np
import scipy.optimize
import scipy.special
import sympy
from generated.reading import asks_for_largest, bound, expression


def confirms(task):
    assert "positive real" in task.problem
    variables, (condition,), slack = bound(task)
    largest, (negated, fixed) = asks_for_largest(task.problem), condition.as_coeff_Add()
    target = sympy.Symbol("C") + (slack if largest else -slack)
    (a, p), (b, q) = _read(fixed, variables), _read(target, variables)
    assert (q > p) == largest and min(*a, *b, p, q) > 0
    constant = expression(task.reference.removeprefix("C = "))
    if abs(float(constant) / _extreme(a, float(p), b, float(q), float(-negated), 1 if largest else -1) - 1) > 1e-6:
        return False
    # Hölder's bound is met where the terms of the two sums are in proportion, and scaling then meets the condition.
    root = task.metadata["certificate"]["root"]
    ratios = [sympy.Rational(each) for each in task.metadata["certificate"]["ratios"]]
    given, bounded = ([c * t ** (e * root) for c, t in zip(cs, ratios, strict=True)] for cs, e in ((a, p), (b, q)))
    scaled = (constant / sum(bounded)) ** (p * root) == (-negated / sum(given)) ** (q * root)
    return min(ratios) > 0 and given == bounded and scaled


def _read(total, variables):
    """The coefficients of a sum of like powers, and their exponent."""
    positive = sympy.symbols(f"u:{len(variables)}", positive=True)
    terms = sympy.Add.make_args(total.xreplace(dict(zip(variables, positive, strict=True))))
    assert len(terms) == len(variables)
    pairs = [next(term for term in terms if term.has(x)).as_coeff_exponent(x) for x in positive]
    (exponent,) = {exponent for _, exponent in pairs}
    return [coefficient for coefficient, _ in pairs], exponent


def _extreme(a, p, b, q, given, sign):
    a, b = np.log(np.array(a, float)), np.log(np.array(b, float))

    def objective(point):
        fixed, target = a + p * point, b + q * point
        value = np.logaddexp.reduce(target) + q / p * (np.log(given) - np.logaddexp.reduce(fixed))
        return sign * value, sign * q * (scipy.special.softmax(target) - scipy.special.softmax(fixed))

    # The objective is flat far out, where a long step would strand the search. So each round stays in a small box.
    point = -a / p
    for _ in range(30):
        box = [(each - 0.5, each + 0.5) for each in point]
        best = scipy.optimize.minimize(objective, point, jac=True, bounds=box, tol=1e-14)
        moved, point = abs(best.x - point).max(), best.x
        if moved < 0.01:
            break
    return np.exp(sign * best.fun)
