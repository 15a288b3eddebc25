"""Exact arithmetic for families of generated tasks. Released tasks depend on every result here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from math import isqrt, prod

from math_gym.episode.generated import Rng

Rational = int | Fraction
Polynomial = tuple[int, ...]
"""Coefficients from the constant term up. The last is not zero."""


def nonzero(rng: Rng, bound: int) -> int:
    return rng.choice((-1, 1)) * rng.integer(1, bound)


def sign(value: Rational) -> int:
    return (value > 0) - (value < 0)


def dot(left: Iterable[Rational], right: Iterable[Rational]) -> Fraction:
    return Fraction(sum(a * b for a, b in zip(left, right, strict=True)))


def prime_powers(value: Rational) -> dict[int, int]:
    """The exponent of each prime in a small positive rational."""
    powers: dict[int, int] = {}
    for rest, step in ((value.numerator, 1), (value.denominator, -1)):
        prime = 2
        while rest > 1:
            if prime * prime > rest:
                prime = rest
            if rest % prime:
                prime += 1
            else:
                powers[prime] = powers.get(prime, 0) + step
                rest //= prime
    return powers


def add(*polynomials: Polynomial) -> Polynomial:
    total = [sum(column) for column in zip_longest(*polynomials, fillvalue=0)]
    while total and not total[-1]:
        total.pop()
    return tuple(total)


def multiply(*polynomials: Polynomial) -> Polynomial:
    product = [1]
    for factor in polynomials:
        previous, product = product, [0] * (len(product) + len(factor) - 1)
        for i, a in enumerate(previous):
            for j, b in enumerate(factor):
                product[i + j] += a * b
    return add(tuple(product))


def derivative(polynomial: Polynomial) -> Polynomial:
    return tuple(power * coefficient for power, coefficient in enumerate(polynomial))[1:]


def evaluate(polynomial: Polynomial, point: Rational) -> Rational:
    value: Rational = 0
    for coefficient in reversed(polynomial):
        value = value * point + coefficient
    return value


def determinant(matrix: Sequence[Sequence[int]]) -> int:
    """Bareiss's elimination, in which every division is exact."""
    rows = [list(row) for row in matrix]
    parity, previous = 1, 1
    while rows:
        position = next((index for index, row in enumerate(rows) if row[0]), None)
        if position is None:
            return 0
        parity *= -1 if position % 2 else 1
        pivot, *rest = rows.pop(position)
        rows = [[(pivot * a - row[0] * b) // previous for a, b in zip(row[1:], rest, strict=True)] for row in rows]
        previous = pivot
    return parity * previous


def solve_linear(matrix: Sequence[Sequence[Rational]], values: Sequence[Rational]) -> list[Fraction] | None:
    """A solution, with any free unknowns at zero, or None if there is none."""
    rows = [[*map(Fraction, row), Fraction(value)] for row, value in zip(matrix, values, strict=True)]
    unknowns = len(matrix[0])
    pivots: list[tuple[int, list[Fraction]]] = []
    for column in range(unknowns):
        position = next((index for index, row in enumerate(rows) if row[column]), None)
        if position is None:
            continue
        pivot = rows.pop(position)
        pivots.append((column, pivot))
        for row in rows:
            if row[column]:
                ratio = row[column] / pivot[column]
                row[column:] = [a - ratio * b if b else a for a, b in zip(row[column:], pivot[column:], strict=True)]
    if any(row[-1] for row in rows):
        return None
    solution = [Fraction(0)] * unknowns
    for column, pivot in reversed(pivots):
        solution[column] = (pivot[-1] - dot(pivot[column + 1 : -1], solution[column + 1 :])) / pivot[column]
    return solution


@dataclass(frozen=True)
class Surd:
    """The number `rational + multiple * sqrt(radicand)`. Two irrational operands must share their radicand."""

    rational: Fraction
    multiple: Fraction = Fraction(0)
    radicand: int = 1
    """Square-free, and 1 exactly when the number is rational."""

    @classmethod
    def of(cls, rational: Rational, multiple: Rational = 0, radicand: int = 1) -> "Surd":
        """The number in lowest terms. `radicand` is any small integer from 0 up."""
        if not multiple or not radicand:
            return cls(Fraction(rational))
        square_free = prod(prime for prime, power in prime_powers(radicand).items() if power % 2)
        multiple = Fraction(multiple * isqrt(radicand // square_free))
        return cls(rational + multiple) if square_free == 1 else cls(Fraction(rational), multiple, square_free)

    def __sub__(self, other: "Surd") -> "Surd":
        return Surd.of(self.rational - other.rational, self.multiple - other.multiple, self._field(other))

    def __mul__(self, other: "Surd") -> "Surd":
        radicand = self._field(other)
        rational = self.rational * other.rational + self.multiple * other.multiple * radicand
        return Surd.of(rational, self.rational * other.multiple + self.multiple * other.rational, radicand)

    def __truediv__(self, other: "Surd") -> "Surd":
        norm = other._norm()
        return self * Surd(other.rational / norm, -other.multiple / norm, other.radicand)

    def __lt__(self, other: "Surd") -> bool:
        difference = self - other
        return (difference.rational if difference._norm() > 0 else difference.multiple) < 0

    def __floor__(self) -> int:
        square = self.multiple**2 * self.radicand
        floor = self.rational // 1 + sign(self.multiple) * isqrt(square // 1) + 1
        while self < Surd.of(floor):
            floor -= 1
        return floor

    def value_of(self, polynomial: Polynomial) -> "Surd":
        """The polynomial's value at this number."""
        value = Surd.of(0)
        for coefficient in reversed(polynomial):
            value = value * self - Surd.of(-coefficient)
        return value

    def _norm(self) -> Fraction:
        return self.rational**2 - self.multiple**2 * self.radicand

    def _field(self, other: "Surd") -> int:
        if self.multiple and other.multiple and self.radicand != other.radicand:
            raise ValueError(f"Square roots of {self.radicand} and {other.radicand} can't be combined.")
        return max(self.radicand, other.radicand)


def real_roots(polynomial: Polynomial) -> list[Surd]:
    """The distinct real roots of a polynomial of degree 2 at most, in ascending order."""
    if len(polynomial) < 2:
        return []
    if len(polynomial) == 2:
        return [Surd(Fraction(-polynomial[0], polynomial[1]))]
    c, b, a = polynomial
    discriminant = b * b - 4 * a * c
    sides = {-1: (), 0: (0,), 1: (-1, 1)}[sign(discriminant)]
    return [Surd.of(Fraction(-b, 2 * a), Fraction(side, 2 * abs(a)), discriminant) for side in sides]
