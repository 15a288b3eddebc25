"""The simple arithmetic on a statement's numbers that gave the answers of other tasks most often."""

import re
from fractions import Fraction

import numpy as np

from . import ANSWER, fitted
from ._text import numbers

_OPERATIONS = (np.add, np.subtract, np.multiply, np.divide, np.floor_divide, np.mod)
_RATIONAL = re.compile(r"(?:\w = )?(-?)(?:([0-9]+)|\\frac\{([0-9]+)\}\{([0-9]+)\})")
_SCREENED = 40
"""All formulas are tried on this many examples, and the best few on the rest."""
_KEPT = 200


def _operands(statement):
    """By their place from either end, and by size, since wordings put the same number in different places."""
    shown = [float(min(each, 10**15)) for each in numbers(statement)]
    sizes, missing = sorted(set(shown) - {1000}), [np.nan] * 5
    placed = [(order + missing)[:count] for order, count in ((shown, 5), (shown[::-1], 4), (sizes[::-1], 3))]
    return [*placed[0], *placed[1], *placed[2], sum(shown), sum(sizes), len(shown), 1, 2]


def _value(reference):
    found = _RATIONAL.fullmatch(reference)
    return float(Fraction(f"{found[1]}{found[2] or found[3]}/{found[4] or 1}")) if found else np.nan


def _fit(examples, steps):
    targets = np.array([_value(reference) for _, reference in examples])
    if np.isnan(targets).all():
        return None
    table = np.array([_operands(statement) for statement, _ in examples]).T
    modulus = 1000 if set(targets) <= set(range(1000)) else None

    def result(formula, operands):
        """A formula is the first operand's index, and then an operation's and an operand's for each step."""
        value = operands[formula[0]]
        for operation, operand in zip(formula[1::2], formula[2::2], strict=True):
            value = _OPERATIONS[operation](value, operands[operand])
        return value % modulus if modulus else value

    with np.errstate(all="ignore"):
        values = few = table[:, :_SCREENED]
        for _ in range(steps):
            values = np.stack([operation(values[..., None, :], few) for operation in _OPERATIONS], axis=-3)
        hits = (abs((values % modulus if modulus else values) - targets[:_SCREENED]) < 1e-9).sum(axis=-1)
        kept = np.argsort(-hits, axis=None, kind="stable")[: _KEPT if len(examples) > _SCREENED else 1]
        formulas = zip(*np.unravel_index(kept, hits.shape), strict=True)
        best = max(formulas, key=lambda formula: (abs(result(formula, table) - targets) < 1e-9).sum())

    def submit(statement):
        with np.errstate(all="ignore"):
            value = result(best, np.array(_operands(statement)))
        return str(Fraction(value).limit_denominator(10**5)) if np.isfinite(value) else None

    return submit


@fitted("arithmetic on two shown numbers", ANSWER)
def two_numbers(examples):
    return _fit(examples, 1)


@fitted("arithmetic on three shown numbers", ANSWER, is_slow=True)
def three_numbers(examples):
    return _fit(examples, 2)
