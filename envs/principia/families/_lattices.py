"""Integer vectors, and the lattices that they span. Released tasks depend on every result here."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import permutations

from math_gym.episode.generated import Rng

Vector = tuple[int, ...]


def random_vector(rng: Rng, length: int, bound: int) -> Vector:
    return tuple(rng.integer(-bound, bound) for _ in range(length))


def inner(left: Vector, right: Vector) -> int:
    return sum(a * b for a, b in zip(left, right, strict=True))


def combination(weights: Iterable[int], vectors: Iterable[Vector]) -> Vector:
    factors = tuple(weights)
    return tuple(inner(factors, entries) for entries in zip(*vectors, strict=True))


def identity(order: int) -> list[Vector]:
    return [tuple(int(row == column) for column in range(order)) for row in range(order)]


def kernel(rows: Sequence[Vector]) -> list[Vector]:
    """A basis of the integer vectors that are orthogonal to every row."""
    basis = identity(len(rows[0]))
    for row in rows:
        # Euclid's algorithm on the products with the row leaves at most one that is not zero.
        active, basis = [each for each in basis if inner(row, each)], [each for each in basis if not inner(row, each)]
        for other in active[1:]:
            while divisor := inner(row, other):
                active[0], other = other, combination((1, -(inner(row, active[0]) // divisor)), (active[0], other))
            basis.append(other)
    return basis


def shortened(vector: Vector, steps: Sequence[Vector]) -> Vector:
    """The vector, moved by whole steps until no single step makes it shorter."""
    while True:
        start = vector
        for step in steps:
            vector = combination((1, -round(Fraction(inner(vector, step), inner(step, step)))), (vector, step))
        if vector == start:
            return vector


def reduced(basis: Sequence[Vector]) -> list[Vector]:
    """A basis of the same lattice with short vectors, whose first entries that are not zero are positive."""
    vectors, previous = list(basis), None
    while vectors != previous:
        previous = vectors.copy()
        for one, other in permutations(range(len(vectors)), 2):
            vectors[one] = shortened(vectors[one], [vectors[other]])
    return sorted((max(each, combination([-1], [each])) for each in vectors), reverse=True)
