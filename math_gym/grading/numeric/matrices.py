"""Matrices and vectors of scalars. A vector is a column."""

from dataclasses import dataclass
from functools import reduce

from flint import fmpq

from math_gym.grading.numeric.arithmetic import ONE, ZERO, Arithmetic, Scalar, TooCostly, Undefined, is_zero


@dataclass(frozen=True)
class Grid:
    rows: list[list[Scalar]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def entries(self) -> list[Scalar]:
        return [entry for row in self.rows for entry in row]

    def transposed(self) -> "Grid":
        return Grid([list(column) for column in zip(*self.rows, strict=True)])

    def __neg__(self) -> "Grid":
        return Grid([[-entry for entry in row] for row in self.rows])


def column(entries: list[Scalar]) -> Grid:
    return Grid([[entry] for entry in entries])


def diagonal(entries: list[Scalar]) -> Grid:
    if len(entries) > 64:
        raise TooCostly
    return Grid([[entry if i == j else ZERO for j in range(len(entries))] for i, entry in enumerate(entries)])


def scale(numbers: Arithmetic, factor: Scalar, grid: Grid) -> Grid:
    numbers.spend(len(grid.entries))
    return Grid([[numbers.multiply(factor, entry) for entry in row] for row in grid.rows])


def add(numbers: Arithmetic, left: Grid, right: Grid) -> Grid:
    if left.shape != right.shape:
        raise Undefined
    numbers.spend(len(left.entries))
    return Grid([list(map(numbers.add, one, other)) for one, other in zip(left.rows, right.rows, strict=True)])


def dot(numbers: Arithmetic, left: list[Scalar], right: list[Scalar]) -> Scalar:
    if len(left) != len(right):
        raise Undefined
    numbers.spend(2 * len(left))
    return reduce(numbers.add, map(numbers.multiply, left, right))


def cross(numbers: Arithmetic, left: list[Scalar], right: list[Scalar]) -> Grid:
    if len(left) != 3 or len(right) != 3:
        raise Undefined
    return column([dot(numbers, [left[i], -left[j]], [right[j], right[i]]) for i, j in ((1, 2), (2, 0), (0, 1))])


def multiply(numbers: Arithmetic, left: Grid, right: Grid) -> Grid:
    columns = right.transposed().rows
    return Grid([[dot(numbers, row, each) for each in columns] for row in left.rows])


def power(numbers: Arithmetic, grid: Grid, exponent: int) -> Grid:
    if exponent.bit_length() > 40:
        raise TooCostly
    result = diagonal([ONE] * _order(grid))
    if exponent < 0:
        determinant, grid = eliminate(numbers, grid)
        if is_zero(determinant):
            raise Undefined
    for bit in bin(abs(exponent))[2:]:
        result = multiply(numbers, result, result)
        if bit == "1":
            result = multiply(numbers, result, grid)
    return result


def trace(numbers: Arithmetic, grid: Grid) -> Scalar:
    return reduce(numbers.add, [grid.rows[i][i] for i in range(_order(grid))])


def eliminate(numbers: Arithmetic, grid: Grid) -> tuple[Scalar, Grid]:
    """The determinant and, unless that is zero, the inverse."""
    order = _order(grid)
    numbers.spend(4 * order**3)
    rows = [[*row, *(fmpq(i == j) for j in range(order))] for i, row in enumerate(grid.rows)]
    determinant: Scalar = ONE
    for k in range(order):
        pivot = next((i for i in range(k, order) if not is_zero(rows[i][k])), None)
        if pivot is None:
            return ZERO, grid
        rows[k], rows[pivot] = rows[pivot], rows[k]
        lead = rows[k][k]
        determinant = numbers.multiply(determinant, lead if pivot == k else -lead)
        rows[k] = [numbers.divide(entry, lead) for entry in rows[k]]
        for i in set(range(order)) - {k}:
            factor = -rows[i][k]
            rows[i] = [numbers.add(a, numbers.multiply(factor, b)) for a, b in zip(rows[i], rows[k], strict=True)]
    return determinant, Grid([row[order:] for row in rows])


def rank(numbers: Arithmetic, vectors: list[list[Scalar]]) -> int:
    """How many of the vectors are independent."""
    return len(_echelon(numbers, vectors))


def coordinates(numbers: Arithmetic, basis: list[list[Scalar]], vector: list[Scalar]) -> list[Scalar]:
    """Of a vector in the span of the basis. Extra entries keep count of what is taken from it."""
    units = diagonal([ONE] * len(basis)).rows
    echelon = _echelon(numbers, [[*row, *unit] for row, unit in zip(basis, units, strict=True)])
    return [-each for each in _remainder(numbers, echelon, [*vector, *[ZERO] * len(basis)])[len(vector) :]]


def _echelon(numbers: Arithmetic, vectors: list[list[Scalar]]) -> list[tuple[int, list[Scalar]]]:
    """A basis of their span, each with the place of its first entry that is not zero."""
    basis: list[tuple[int, list[Scalar]]] = []
    for vector in vectors:
        vector = _remainder(numbers, basis, vector)
        if (lead := next((index for index, entry in enumerate(vector) if not is_zero(entry)), None)) is not None:
            basis.append((lead, vector))
    return basis


def _remainder(numbers: Arithmetic, echelon: list[tuple[int, list[Scalar]]], vector: list[Scalar]) -> list[Scalar]:
    numbers.spend(2 * len(vector) * len(echelon))
    for pivot, row in echelon:
        factor = -numbers.divide(vector[pivot], row[pivot])
        vector = [numbers.add(a, numbers.multiply(factor, b)) for a, b in zip(vector, row, strict=True)]
    return vector


def _order(grid: Grid) -> int:
    if grid.shape[0] != grid.shape[1]:
        raise Undefined
    return grid.shape[0]
