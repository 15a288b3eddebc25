"""Minimise and maximise the difference of the sides numerically under the condition, and verify the certificate."""

import numpy as np
import scipy.optimize
import sympy
from generated.checks._extremes import at, certified_squares
from generated.checks.relation import _BY_EXTREMES
from generated.reading import expression, formulas


def confirms(task):
    assert "choose the strongest" in task.problem and task.reference in task.problem.splitlines()
    listed, given, comparison, *_ = formulas(task.problem)
    variables = sympy.symbols(listed, seq=True)
    assert "positive" not in task.problem and given.endswith(r" \leq 0")
    condition = expression(given.removesuffix(r" \leq 0"))
    left, right = map(expression, comparison.split(r"\quad () \quad"))
    signs = tuple(int(each > 1e-3) - int(each < -1e-3) for each in _extremes(left - right, condition, variables))
    numeric = task.reference[4:] == _BY_EXTREMES.get(signs, "None of the above")
    return numeric and signs == _proven_signs(task.metadata["certificate"], left - right, condition, variables)


def _extremes(difference, condition, variables):
    """The region is an ellipsoid, and so the image of the unit ball, on which the search runs."""
    origin = [0] * len(variables)
    slope = sympy.Matrix([condition]).jacobian(variables)
    hessian = np.array(slope.jacobian(variables), dtype=float)
    centre = -np.linalg.solve(hessian, np.array(at(slope, variables, origin), dtype=float)[0])
    value, depth = sympy.lambdify([variables], difference, "math"), -float(at(condition, variables, centre))
    assert depth > -1e-9, "no point meets the condition"
    axes = np.linalg.inv(np.linalg.cholesky(hessian / 2)).T * max(depth, 0) ** 0.5
    points = np.random.default_rng(0).normal(size=(400, len(variables)))

    def signed(point, sign):
        """A point outside the ball counts as the nearest one in it."""
        return sign * value(centre + axes @ point / max(1, np.linalg.norm(point)))

    for sign in (1, -1):
        start = min(points, key=lambda point: signed(point, sign))
        yield sign * scipy.optimize.minimize(signed, 2 * start / np.linalg.norm(start), (sign,)).fun


def _proven_signs(certificate, difference, condition, variables):
    """Of the least and the greatest value."""
    sign, zero, squares = certificate["sign"], certificate["zero"], certified_squares(certificate, variables, False)
    assert at(condition, variables, zero) == 0
    if not sign:  # the condition is a sum of squares with only one zero
        assert condition == squares and sympy.hessian(squares, variables).det() != 0
        return (int(sympy.sign(at(difference, variables, zero))),) * 2
    scale, slack, witness = certificate["scale"], certificate["slack"], certificate["witness"]
    assert scale > 0 and (scale * (sign * difference - slack)).expand() == squares - condition
    assert at(condition, variables, witness) <= 0 < sign * at(difference, variables, witness)
    return tuple(sorted((sign * int(sympy.sign(slack)), sign)))
