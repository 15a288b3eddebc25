"""The least distance in a union of translates of a lattice: LLL, then Fincke-Pohst enumeration in ball arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from operator import mul
from typing import Any

from . import _read as read
from ._coordinates import clear_denominators, enclosure
from ._frame import Interval, Invalid

_PRECISION = 192
_BITS_PER_CHARGE = 1024

Rows = Sequence[Sequence[Fraction]]


def measure(basis: Rows, shifts: Rows, budget: int) -> tuple[Interval, Fraction]:
    """The least squared distance between centres, and the covolume."""
    from flint import arb, ctx, fmpq, fmpq_mat, fmpz_mat

    size = len(basis)
    entries, scale = clear_denominators([entry for row in basis for entry in row], "the basis")
    integral = fmpz_mat(size, size, entries)
    determinant = abs(int(integral.det()))
    if determinant == 0:
        raise Invalid("the basis has determinant 0")
    reduced = fmpq_mat(integral.lll()) / scale
    mu, norms = _gram_schmidt((reduced * reduced.transpose()).tolist())

    inverse = reduced.inv()
    cosets = []
    for shift in shifts:
        coefficients = fmpq_mat([[fmpq(entry.numerator, entry.denominator) for entry in shift]]) * inverse
        cosets.append([value - value.floor() for value in coefficients.entries()])
    read.distinct((tuple((value.p, value.q) for value in coset) for coset in cosets), "modulo the lattice, shifts")

    # A long axis magnifies rounding errors, so the precision grows with the ratio of the axes.
    precision = _PRECISION + (max(norms) / min(norms)).floor().bit_length()
    with ctx.workprec(precision):
        columns = [[arb(mu[row][level]) for row in range(level + 1, size)] for level in range(size)]
        search = _Search(columns, [arb(norm) for norm in norms], budget // (1 + precision // _BITS_PER_CHARGE))
        search.descend([arb(0)] * size, [], arb(0), skip_origin=True)
        offsets = [search.orthogonal([arb(value) for value in coset]) for coset in cosets]
        for first, second in combinations(offsets, 2):
            search.descend([a - b for a, b in zip(first, second, strict=True)], [], arb(0), skip_origin=False)
        least = Interval(max(enclosure(search.low).low, 0), enclosure(search.high).high)
    return least, Fraction(determinant, scale**size)


def _gram_schmidt(gram: list[list[Any]]) -> tuple[list[list[Any]], list[Any]]:
    """The coefficients below the diagonal, and the squared lengths of the orthogonal vectors."""
    mu: list[list[Any]] = []
    norms: list[Any] = []
    for index, row in enumerate(gram):
        products: list[Any] = []
        for earlier in range(index):
            products.append(row[earlier] - sum(map(mul, products, mu[earlier])))
        mu.append([product / norm for product, norm in zip(products, norms, strict=True)])
        norms.append(row[index] - sum(map(mul, products, mu[index])))
    return mu, norms


class _Search:
    """Keeps the least squared length seen between `low` and `high`. A branch is cut only if it is surely longer."""

    def __init__(self, columns: list[list[Any]], norms: list[Any], budget: int) -> None:
        self.columns, self.norms, self.budget = columns, norms, budget
        self.low, self.high = norms[0].lower(), norms[0].upper()
        self.nodes = 0

    def orthogonal(self, coefficients: list[Any]) -> list[Any]:
        """A combination of the basis, as a combination of the orthogonal vectors."""
        return [
            coefficients[level] + sum(map(mul, column, coefficients[level + 1 :]))
            for level, column in enumerate(self.columns)
        ]

    def descend(self, offset: list[Any], chosen: list[int], length: Any, *, skip_origin: bool) -> None:
        """Visit `offset` plus each lattice vector whose last coefficients are `chosen`."""
        level = len(offset) - len(chosen) - 1
        if level < 0:
            if any(chosen) or not skip_origin:
                self.low, self.high = min(self.low, length.lower()), min(self.high, length.upper())
            return
        self.nodes += 1
        if self.nodes > self.budget:
            raise Invalid(f"the search for the least distance is over the limit of {self.budget} nodes")
        centre = -sum(map(mul, self.columns[level], chosen), offset[level])
        below = int(centre.mid().floor().unique_fmpz())
        for coefficient, step in ((below, -1), (below + 1, 1)):
            while True:
                gap = centre - coefficient
                longer = length + gap * gap * self.norms[level]
                if longer > self.high:
                    break
                self.descend(offset, [coefficient, *chosen], longer, skip_origin=skip_origin)
                coefficient += step
