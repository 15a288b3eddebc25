"""Find the roots numerically on a grid of parameters, and just either side of the claimed boundary."""

import re

import numpy as np
import sympy
from generated.reading import expression, formulas

A, B, Z = sympy.symbols("a b z")
GRID = (0.07, 0.4, 1.1, 2.03, 3.1, 8.3, 41.7)


def confirms(task):
    shown = re.search(r"\$\$\n(.*?)(?: = 0)?\n\$\$", task.problem)[1].replace("y^{(4)}", "y''''")
    shown = re.sub(r"y('*)", lambda found: f"z^{len(found[1])}", re.sub("[sx]", "z", shown))
    polynomial = sympy.Poly(expression(shown), Z, A, B)
    limit = _limit(task.problem)
    left, relation, right = re.split(r"(<|>|\\geq|\\leq)", task.reference)
    if relation not in "<>":
        return False  # on the boundary a root's real part equals the limit
    slack = sympy.Poly((expression(left) - expression(right)) * (1 if relation == ">" else -1), B, A)
    points = [(a, b) for a in GRID for b in GRID]
    boundary = [(a, b.real) for a in GRID for b in np.roots(_at(slack, a)) if not b.imag and b.real > 1e-6]
    points += [(a, b * side) for a, b in boundary for side in (1 - 1e-5, 1 + 1e-5)]
    for a, b in points:
        excess = np.roots(_at(polynomial, a, b)).real.max() - limit
        if abs(excess) > 1e-11 and (excess < 0) != (np.polyval(_at(slack, a), b) > 0):
            return False
    return bool(boundary) and slack.is_irreducible


def near_misses(reference):
    left, relation, right = re.split(" ([<>]) ", reference)
    flipped, weak = ("<", r"\geq") if relation == ">" else (">", r"\leq")
    return [
        f"{left} {flipped} {right}",
        f"{left} {weak} {right}",
        f"{left} {relation} {right} + 1",
        f"{left} + a {relation} {right}",
        f"101({left}) {relation} 100({right})",
    ]


def _limit(problem):
    """What the real parts must stay below."""
    if found := re.search(r"less than \$(-\d)\$", problem):
        return int(found[1])
    if "negative real part" in problem:
        return 0
    (decay,) = (each for each in formulas(problem) if each.endswith(r"y(t) \to 0"))
    return {"": 0, "e^t": -1, "e^{2t}": -2}[decay.removesuffix(r"y(t) \to 0")]


def _at(polynomial, *values):
    """The coefficients in the first variable, highest first, with these values for the others."""
    coefficients = [0.0] * (polynomial.degree() + 1)
    for (power, *others), term in polynomial.rep.to_dict().items():
        term = float(term)
        for value, exponent in zip(values, others, strict=True):
            term *= value**exponent
        coefficients[-1 - power] += term
    return coefficients
