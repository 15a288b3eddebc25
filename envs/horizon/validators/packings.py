"""Lattice and periodic packings of spheres."""

import math
from fractions import Fraction

from . import _read as read
from ._coordinates import DENOMINATOR_DIGITS, enclosure
from ._frame import Interval, Invalid, validator
from ._lattice import Rows, measure

_MAX_SHIFTS = 128
_NODES = 3_000_000
_BASIS_LIMIT = f"the entries of the basis have a common denominator of at most {DENOMINATOR_DIGITS} digits"


@validator("lattice_packing_dim10", dimension=10, limits=_BASIS_LIMIT)
@validator("lattice_packing_dim12", dimension=12, limits=_BASIS_LIMIT)
def lattice_packing(answer: object, *, dimension: int, budget: int = _NODES) -> Interval:
    """The density, in an even dimension."""
    basis = read.table(read.field(answer, "basis", bare=True), "basis", dimension, dimension, read.real)
    return _density(basis, [[Fraction(0)] * dimension], budget)


@validator("periodic_packing_dim10", dimension=10, limits=f"{_MAX_SHIFTS} shifts, and {_BASIS_LIMIT}")
def periodic_packing(answer: object, *, dimension: int, budget: int = _NODES) -> Interval:
    """The density, in an even dimension."""
    basis = read.table(read.field(answer, "basis"), "basis", dimension, dimension, read.real)
    shifts = read.table(read.field(answer, "shifts"), "shifts", (1, _MAX_SHIFTS), dimension, read.real)
    read.declared(answer, "k", len(shifts))
    if any(shifts[0]):
        raise Invalid("shifts[0] must be the zero vector")
    return _density(basis, shifts, budget)


def _density(basis: Rows, shifts: Rows, budget: int) -> Interval:
    from flint import arb, ctx

    squared, covolume = measure(basis, shifts, budget)
    half = len(basis) // 2
    with ctx.workprec(192):
        pi = enclosure(arb.pi())
    factor = len(shifts) / (covolume * math.factorial(half) * 4**half)
    return Interval(factor * (pi.low * squared.low) ** half, factor * (pi.high * squared.high) ** half)
