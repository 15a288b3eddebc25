"""A subfield of the complex numbers that grows as radicals are met.

An element is a rational polynomial in one generator, reduced by the generator's minimal polynomial. So two elements are
equal exactly if their polynomials are. Balls only tell apart what is known to differ.
"""

import itertools
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any, TypeVar

from flint import acb, acb_poly, arb, ctx, fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_poly

from ._frame import Invalid

MAX_DEGREE = 64
MAX_BITS = 100_000
MAX_WORK = 4 * 10**9  # a unit is roughly one operation on a machine word

_MAX_CANDIDATE_DEGREE = 3 * MAX_DEGREE  # before factoring shows whether a radical is new
_MAX_CONDUCTOR = 1000  # cos(2 pi / n) has too high a degree for every n beyond
_PRECISIONS = [2**power for power in range(7, 21)]

Element = Any
Result = TypeVar("Result")


class FieldChanged(Exception):
    """The field has a new generator, so the elements made so far must be made again."""


class NumberField:
    def __init__(self) -> None:
        self._work = 0
        self._start_from_cosine(1)

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise Invalid(f"the exact arithmetic is over the limit of {MAX_WORK:.0e} word operations")

    def words(self, coefficients: Iterable[Any]) -> int:
        """The size of the largest of some rationals over their common denominator, which must be within the limit."""
        denominator, bits = fmpz(1), 0
        for coefficient in coefficients:
            denominator = denominator.lcm(coefficient.q)
            bits = max(bits, coefficient.p.bit_length())
            if bits + denominator.bit_length() > MAX_BITS:
                raise Invalid(f"the exact arithmetic is over the limit of {MAX_BITS} bits for a number")
        return int(1 + (bits + denominator.bit_length()) // 64)

    def inverse(self, element: Element) -> Element:
        """By linear algebra: `xgcd` takes minutes in a field of nested radicals."""
        if element.degree() == 0:
            return fmpq_poly([1 / element[0]])
        return self._solve(self._multiples(element), [_padded(fmpq_poly([1]), self.modulus.degree())])[0]

    def cosine(self, turns: Fraction) -> Element:
        """cos(2 pi turns)."""
        if self._conductor % turns.denominator:
            self._start_from_cosine(lcm(self._conductor, turns.denominator))
            raise FieldChanged
        multiple = int(turns % 1 * self._conductor)
        while len(self._cosines) <= multiple:
            self._cosines.append(self._product(2 * self._cosines[1], self._cosines[-1]) - self._cosines[-2])
        return self._cosines[multiple]

    def root(self, radicand: Element, index: int) -> Element:
        """The principal root."""
        if radicand == 0:
            return radicand
        self.spend(100 * len(self._roots))
        for known_radicand, known_index, root in self._roots:
            if known_index == index and known_radicand == radicand:
                return root
        if index * self.modulus.degree() > _MAX_CANDIDATE_DEGREE:
            raise _too_high()
        return self._adjoin(radicand, index)

    def is_real(self, element: Element) -> bool:
        if element.degree() < 1 or self._is_real:
            return True
        slope = cache(lambda: self._minimal_polynomial(element).derivative())

        def decide(precision: int) -> bool | None:
            ball = self._ball(element, precision)
            if not ball.imag.contains(0):
                return False
            # If the slope avoids 0 on a box around the number and its conjugate, the two are the same root.
            return None if _evaluate(slope(), ball.union(ball.conjugate())).contains(0) else True

        return self._refine(decide)

    def enclose(self, element: Element) -> Any:
        """A ball around a real element, to 100 bits of relative accuracy."""

        def attempt(precision: int) -> Any:
            ball = self._ball(element, precision).real
            return ball if ball.is_finite() and ball.rel_accuracy_bits() >= 100 else None

        return self._refine(attempt)

    def sign(self, element: Element) -> int:
        """The sign of a real element."""
        if element == 0:
            return 0
        return 1 if self.enclose(element) > 0 else -1

    def _start_from_cosine(self, conductor: int) -> None:
        if conductor > _MAX_CONDUCTOR or fmpz(conductor).euler_phi() > 2 * MAX_DEGREE:
            raise _too_high()
        self._conductor, self._is_real = conductor, True
        self.modulus = fmpq_poly(fmpz_poly.cos_minpoly(conductor))
        self._generator: Callable[[int], Any] = cache(lambda _: acb(2 * arb.cos_pi_fmpq(fmpq(2, conductor))))
        self._cosines = [fmpq_poly([1]), fmpq_poly([0, 1]) % self.modulus / 2]
        self._roots: list[tuple[Element, int, Element]] = []

    def _adjoin(self, radicand: Element, index: int) -> Element:
        shift, characteristic, old, root = self._primitive_element(radicand, index)
        old_generator, negative = self._generator, self.is_real(radicand) and self.sign(radicand) < 0

        @cache
        def generator(precision: int) -> Any:
            ball = _evaluate(radicand, old_generator(precision))
            # A ball around a negative number would straddle the branch cut.
            radical = (-ball).root(index) * (acb(1) / index).exp_pi_i() if negative else ball.root(index)
            return old_generator(precision) + shift * radical

        factors = [factor for factor, _ in characteristic.factor()[1]]

        def vanishing_factor(precision: int) -> Any:
            candidates = [factor for factor in factors if _evaluate(factor, generator(precision)).contains(0)]
            return candidates[0] if len(candidates) == 1 else None

        modulus = self._refine(vanishing_factor)
        modulus /= modulus.leading_coefficient()
        degree, old, root = modulus.degree(), old % modulus, root % modulus
        if degree > MAX_DEGREE:
            raise _too_high()
        powers = self._powers(old, self.modulus.degree(), modulus)
        if degree == self.modulus.degree():
            (root,) = self._solve([_padded(power, degree) for power in powers], [_padded(root, degree)])
            self._roots.append((radicand, index, root))
            return root

        def lift(element: Element) -> Element:
            return sum((weight * power for weight, power in zip(element.coeffs(), powers, strict=False)), fmpq_poly())

        self._roots = [(lift(base), order, lift(value)) for base, order, value in self._roots]
        self._roots.append((lift(radicand), index, root))
        self._cosines = [lift(cosine) for cosine in self._cosines[:2]]
        self.modulus, self._generator, self._is_real = modulus, generator, self._is_real and not negative
        raise FieldChanged

    def _primitive_element(self, radicand: Element, index: int) -> tuple[int, Element, Element, Element]:
        """Find s such that g + s t generates the ring with t**index = radicand over this field, whose generator is g.

        Returns s, the characteristic polynomial of g + s t, and g and t as polynomials in it.
        """
        degree, g = self.modulus.degree(), fmpq_poly([0, 1]) % self.modulus
        size, zero, one = degree * index, fmpq_poly(), fmpq_poly([1])

        def flat(parts: list[Element]) -> list[Any]:
            return [entry for part in parts + [zero] * (index - len(parts)) for entry in _padded(part, degree)]

        shifts = itertools.count(1)
        while True:
            shift, power, powers = next(shifts), [one] + [zero] * (index - 1), []
            for _ in range(size):
                powers.append(flat(power))
                times_t = [self._product(power[-1], radicand), *power[:-1]]
                power = [g * part % self.modulus + shift * lower for part, lower in zip(power, times_t, strict=True)]
            try:
                top, old, root = self._solve(powers, [flat(power), flat([g]), flat([zero, one])])
            except ZeroDivisionError:  # the powers are dependent, as they are for finitely many shifts
                continue
            return shift, fmpq_poly([0, 1]) ** size - top, old, root

    def _solve(self, basis: list[list[Any]], targets: list[list[Any]]) -> list[Element]:
        size, words = len(basis), max(self.words(vector) for vector in basis + targets)
        self.spend(20_000 + 500 * size**2 + (size**4 * words + size**3 * words**2) // 8)
        solution = fmpq_mat(basis).transpose().solve(fmpq_mat(targets).transpose())
        return [fmpq_poly(row) for row in solution.transpose().tolist()]

    def _product(self, first: Element, second: Element, modulus: Element = None) -> Element:
        modulus = self.modulus if modulus is None else modulus
        words = sum(self.words(element.coeffs()) for element in (first, second, modulus))
        self.spend(modulus.degree() * (500 + words * (modulus.degree() + words)))
        return first * second % modulus

    def _powers(self, element: Element, count: int, modulus: Element) -> list[Element]:
        powers = [fmpq_poly([1])]
        while len(powers) < count:
            powers.append(self._product(powers[-1], element, modulus))
        return powers

    def _multiples(self, element: Element) -> list[list[Any]]:
        """The matrix of multiplication by an element."""
        rows = []
        for _ in range(self.modulus.degree()):
            rows.append(_padded(element, self.modulus.degree()))
            element = element.left_shift(1) % self.modulus
        return rows

    def _minimal_polynomial(self, element: Element) -> Element:
        degree, rows = self.modulus.degree(), self._multiples(element)
        words = max(self.words(row) for row in rows)
        self.spend(degree**4 * words + degree**3 * words**2)
        characteristic = fmpq_mat(rows).charpoly()
        return characteristic // characteristic.gcd(characteristic.derivative())

    def _ball(self, element: Element, precision: int) -> Any:
        return _evaluate(element, self._generator(precision))

    def _refine(self, attempt: Callable[[int], Result | None]) -> Result:
        for precision in _PRECISIONS:
            self.spend(self.modulus.degree() * (500 + int((precision / 16) ** 1.5)))
            with ctx.workprec(precision):
                if (result := attempt(precision)) is not None:
                    return result
        raise Invalid(f"telling the numbers apart is over the limit of {_PRECISIONS[-1]} bits of precision")


def _evaluate(polynomial: Element, ball: Any) -> Any:
    return acb_poly(polynomial)(ball)


def _padded(element: Element, length: int) -> list[Any]:
    coefficients = element.coeffs()
    return [*coefficients, *[fmpq(0)] * (length - len(coefficients))]


def _too_high() -> Invalid:
    return Invalid(f"the numbers are over the limit of degree {MAX_DEGREE} for the field that holds them all")
