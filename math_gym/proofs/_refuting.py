"""Looking for a simple point at which a claim fails. Floats suggest it, and the kernel confirms it."""

from contextlib import suppress
from fractions import Fraction
from functools import reduce

import numpy as np
from flint import fmpq
from numpy.typing import NDArray

from .kernel import theorems
from .kernel.answers import witness
from .kernel.prover import Prover, Statement
from .kernel.refusals import Refused, spend
from .kernel.signs import ZERO, Claim
from .kernel.terms import Term, number, root, subterms

Column = NDArray[np.float64]

_VALUES = np.array([1, 2, 0, 1 / 2, 3, -1, 1 / 3, 1 / 4, 3 / 2, 4, 2 / 3, 1 / 10, 10, -2, -1 / 2, 9 / 10, 1 / 100, 100])
_POINTS, _CONFIRMED = 600, 3


def refuting_point(prover: Prover, claim: Claim) -> dict[str, Term] | None:
    """A point that satisfies all that is assumed, and not the claim."""
    prover.context.admit(claim.gap)
    names = prover.context.variables
    spend(20_000 + 3_000 * len(names))
    choices = 2 + np.arange(_POINTS) * (len(_VALUES) - 1) // _POINTS  # the simplest values come first
    columns = dict(
        zip(names, _VALUES[np.random.default_rng(0).integers(choices, size=(len(names), _POINTS))], strict=True)
    )
    with np.errstate(all="ignore"):
        for equality in [each.gap for each in prover.assumptions if each.signs == ZERO and each.gap.variables][:1]:
            last = max(equality.variables)
            columns[last] = _solved(equality, last, columns)
        fits = np.ones(_POINTS, dtype=bool)
        for condition in (*prover.assumptions, claim.negation()):
            values = _values(condition.gap, columns)
            fits &= np.isin(np.sign(values) * (abs(values) > 1e-9), list(condition.signs))
    statement = Statement(names, tuple(prover.assumptions), claim)
    for index in np.flatnonzero(fits)[:_CONFIRMED]:
        with suppress(Refused):
            point = {name: _exact(float(column[index])) for name, column in columns.items()}
            if witness(statement, point).signs(claim.gap).isdisjoint(claim.signs):
                return point
    return None


def value_at(term: Term, point: dict[str, Term]) -> float:
    with np.errstate(all="ignore"):
        return float(_values(term, {name: _values(value, {}) for name, value in point.items()})[0])


def _solved(zero: Term, name: str, columns: dict[str, Column]) -> Column:
    """The root that an equality has if it is of degree 1 or 2 in the variable."""
    low, middle, high = (_values(zero, columns | {name: np.full(_POINTS, x)}) for x in (1.0, 2.0, 3.0))
    square, linear = (low + high) / 2 - middle, (high - low) / 2
    return 2 + np.where(
        abs(square) < 1e-9, -middle / linear, (np.sqrt(linear**2 - 4 * square * middle) - linear) / 2 / square
    )


def _exact(value: float) -> Term:
    """The nearest simple fraction, or square root of one."""
    value = float(np.nan_to_num(value, posinf=0, neginf=0).clip(-1e9, 1e9))
    fraction, square = (Fraction(x).limit_denominator(10_000) for x in (value, value * value))
    if abs(fraction - value) < 1e-11:
        return number(fmpq(*fraction.as_integer_ratio()))
    return number(1 if value > 0 else -1) * root(number(fmpq(*square.as_integer_ratio())), 2)


def _values(term: Term, columns: dict[str, Column]) -> Column:
    found: dict[bytes, Column] = {}
    for node in subterms(term, set()):
        spend(1_500 + 200 * len(node.parts))
        parts = [found[part.key] for part in node.parts]
        match node.kind:
            case "number":
                found[node.key] = np.full(_POINTS, float(node.data) if node.data.height_bits() < 1000 else np.nan)
            case "variable":
                found[node.key] = columns[node.data]
            case "sum" | "product":
                found[node.key] = reduce(np.add if node.kind == "sum" else np.multiply, parts)
            case "power":
                found[node.key] = parts[0] ** node.data
            case "root":
                size = abs(parts[0]) ** (1 / node.data)
                found[node.key] = (
                    np.copysign(size, parts[0]) if node.data % 2 else np.where(parts[0] < -1e-9, np.nan, size)
                )
            case _:
                found[node.key] = _values(theorems.instance(node)[0], columns)
    return found[term.key]
