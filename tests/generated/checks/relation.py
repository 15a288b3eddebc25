"""Minimise and maximise the difference of the sides numerically, and verify the certificate exactly."""

import sympy
from generated.checks._extremes import at, certified_squares, minimum
from generated.reading import expression, formulas

_BY_EXTREMES = {(-1, 0): r"$\leq$", (0, 1): r"$\geq$", (0, 0): "$=$", (-1, -1): "$<$", (1, 1): "$>$"}


def confirms(task):
    assert "choose the strongest" in task.problem and task.reference in task.problem.splitlines()
    listed, comparison, *_ = formulas(task.problem)
    variables, positive = sympy.symbols(listed, seq=True), "positive" in task.problem
    left, right = map(expression, comparison.split(r"\quad () \quad"))
    difference = (left - right).expand()
    extremes = minimum(difference, variables, positive), -minimum(-difference, variables, positive)
    signs = tuple(int(each > 1e-6) - int(each < -1e-6) for each in extremes)
    numeric = task.reference[4:] == _BY_EXTREMES.get(signs, "None of the above")
    return numeric and signs == _proven_signs(task.metadata["certificate"], difference, variables, positive)


def _proven_signs(certificate, difference, variables, positive):
    """Of the least and the greatest value."""
    sign, slack = certificate["sign"], certificate["slack"]
    squares = certified_squares(certificate, variables, positive)
    assert squares != 0 and difference == sign * (squares + slack)
    if slack < 0:
        assert at(squares, variables, certificate["witness"]) + slack > 0
        assert not positive or min(map(sympy.Rational, certificate["witness"])) > 0
    return tuple(sorted((sign * int(sympy.sign(slack)), sign)))
