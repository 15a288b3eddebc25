"""Exact facts about the eigenvalues of symmetric integer matrices, from their characteristic polynomials."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

Rows = Sequence[Sequence[int]]


class Inertia(NamedTuple):
    positive: int
    zero: int
    negative: int


def inertia(matrix: Rows) -> Inertia:
    """All the roots are real, so Descartes' rule of signs is exact."""
    coefficients = _characteristic(matrix)
    zero = next(power for power, value in enumerate(coefficients) if value)
    positive = sum(left != right for left, right in pairwise(value > 0 for value in coefficients if value))
    return Inertia(positive, zero, len(matrix) - positive - zero)


def has_eigenvalue_above_root(matrix: Rows, radicand: Fraction) -> bool:
    """Whether an eigenvalue is strictly above the square root of `radicand`."""
    # Scaled by the denominator, the threshold is the root of an integer.
    order, square = len(matrix), radicand.numerator * radicand.denominator
    whole = [value * radicand.denominator ** (order - power) for power, value in enumerate(_characteristic(matrix))]
    surd = [0] * (order + 1)
    # Horner's scheme moves the origin to the threshold. A coefficient is `whole + surd * sqrt(square)`.
    for done in range(order):
        for power in reversed(range(done, order)):
            whole[power] += surd[power + 1] * square
            surd[power] += whole[power + 1]
    # A monic polynomial with real roots has a positive one exactly if it has a negative coefficient.
    return any(a * abs(a) + b * abs(b) * square < 0 for a, b in zip(whole, surd, strict=True))


def _characteristic(matrix: Rows) -> list[int]:
    """From the constant term up."""
    from flint import fmpz_mat

    return [int(value) for value in fmpz_mat(matrix).charpoly().coeffs()]
