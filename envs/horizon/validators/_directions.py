"""Points of a sphere. Each stands for its direction, so that its length gains nothing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul

from . import _read as read
from ._coordinates import clear_denominators
from ._frame import Invalid

POINT_DIGITS = 500
_NORM_TOLERANCE = 10**8
_UNIT = 2**30


@dataclass(frozen=True)
class Direction:
    vector: tuple[int, ...]
    """Coprime integers, so that a direction has one spelling."""
    norm: int
    """The squared length of `vector`."""

    def signed_square_cosine(self, other: "Direction") -> Fraction:
        """cos * |cos|, which is rational and orders angles as the cosine does."""
        dot = sum(map(mul, self.vector, other.vector))
        return Fraction(dot * abs(dot), self.norm * other.norm)


def read_directions(value: object, what: str, count: read.Size, dimension: int) -> list[Direction]:
    """Distinct directions, from vectors whose squared length is within 1e-8 of 1."""

    def direction(row: object, name: str) -> Direction:
        vector, scale = clear_denominators(read.items(row, name, dimension, read.real), name, POINT_DIGITS)
        norm = sum(map(mul, vector, vector))
        if abs(norm - scale**2) * _NORM_TOLERANCE > scale**2:
            raise Invalid(f"{name} is not a unit vector: its squared length is not within 1e-8 of 1")
        divisor = math.gcd(*vector)
        return Direction(tuple(entry // divisor for entry in vector), norm // divisor**2)

    directions = read.items(value, what, count, direction)
    read.distinct(directions, what)
    return directions


def close_pair(points: Sequence[Direction], squared_cosine: Fraction) -> tuple[int, int] | None:
    """Two points whose cosine is above the square root of `squared_cosine`, if there are any."""
    import numpy as np
    from flint import fmpz

    # Each rounded coordinate is off by less than 1, so a dot product fits 63 bits and is off by less than `error`.
    rounded = np.array([_fixed_point(point) for point in points], dtype=np.int64)
    error = 4 * rounded.shape[1] * _UNIT
    threshold = math.isqrt(math.floor(squared_cosine * _UNIT**4))

    def above(level: int) -> Iterator[tuple[int, int]]:
        for later in range(1, len(points)):
            for earlier in np.flatnonzero(rounded[:later] @ rounded[later] > level):
                yield int(earlier), later

    # Plain overlaps go first, so that a bad point listed last doesn't cost an exact test of every contact.
    if pair := next(above(threshold + error), None):
        return pair
    vectors = [list(map(fmpz, point.vector)) for point in points]
    norms = [fmpz(point.norm) for point in points]
    for i, j in above(threshold - error):
        dot = sum(map(mul, vectors[i], vectors[j]))
        if dot * abs(dot) * squared_cosine.denominator > norms[i] * norms[j] * squared_cosine.numerator:
            return i, j
    return None


def _fixed_point(point: Direction) -> list[int]:
    """The unit vector times `_UNIT`, rounded towards 0."""
    return [(-1 if entry < 0 else 1) * math.isqrt((entry * _UNIT) ** 2 // point.norm) for entry in point.vector]
