"""Roots of values. A radicand is split into irreducible factors, so that equal roots are written alike."""

from flint import fmpq, fmpz

from .knowledge import Knowledge
from .refusals import spend
from .ring import Ring, Value, constant, exponents
from .signs import NONNEGATIVE, NONPOSITIVE, NONZERO, Signs, exponentiate

_MOST_TERMS, _MOST_DEGREE, _MOST_BITS, _MOST_GENERATORS = 100, 24, 64, 8
"""A polynomial or an integer that is larger than this is not factored."""


class Radicand:
    """A value whose real root exists. It must not be negative anywhere if the order is even."""

    def __init__(self, knowledge: Knowledge, value: Value, order: int) -> None:
        self._ring, self._order = knowledge.ring, order
        self._value = irreducible(self._ring, _with_constants(self._ring, value))
        self._signs = {name: knowledge.factor(name) for name in self._value.factors}
        for name, exponent in self._value.factors.items():
            if exponent < 0:
                self._signs[name] &= NONZERO
        self.unsigned: dict[str, Signs] = {name: signs for name, signs in self._signs.items() if signs >= NONZERO}
        """The factors whose signs would let the root be written more simply."""

    def root(self) -> Value:
        ring, order, scale = self._ring, self._order, self._value.scale
        if not scale:
            return self._value
        sign = 1 if scale > 0 else -1
        result = _integer_root(ring, abs(scale.p), order).times(_integer_root(ring, scale.q, order).to_the(-1))
        factors = dict(self._value.factors)
        flipped = {name for name, signs in self._signs.items() if signs <= NONPOSITIVE and not signs <= NONNEGATIVE}
        sign *= (-1) ** (sum(factors[name] for name in flipped) % 2)

        # Under an even root, factors of unknown sign stay together, with all those that may be zero: x * y >= 0 and
        # x >= 0 don't give y >= 0.
        loose = [name for name in self.unsigned if factors[name] % 2]
        if order % 2 == 0 and (loose or sign < 0):
            together = dict.fromkeys(loose, 1)
            together |= {name: k for name, k in factors.items() if 0 in exponentiate(self._signs[name], k)}
            sign *= (-1) ** (sum(together.get(name, 0) for name in flipped) % 2)
            result = result.times(ring.radical(sign * ring.expand(together), fmpq(1, order)))
            factors, sign = {name: k - together.get(name, 0) for name, k in factors.items()}, 1

        for name, exponent in factors.items():
            base, share = ring.polynomials[name], fmpq(exponent, order)
            if name in flipped:
                base = -base
            elif name in self.unsigned:
                if order % 2 == 0:
                    base, share = ring.expand({name: 2}), share / 2
            elif inner := ring.radicals.get(name):
                base, share = inner.base, share / inner.order
            result = result.times(ring.radical(base, share))
        return result.times(Value(fmpq(sign), {}))


def irreducible(ring: Ring, value: Value) -> Value:
    """The same value, with each polynomial that is small enough factored."""
    result = Value(value.scale, {})
    for name, exponent in value.factors.items():
        polynomial, parts = ring.polynomials[name], Value(fmpq(1), {name: 1})
        degree, count = int(polynomial.total_degree()), len(exponents(polynomial.degrees()))
        small = len(polynomial) <= _MOST_TERMS and degree <= _MOST_DEGREE and count <= _MOST_GENERATORS
        if degree > 1 and small and max(map(fmpz.bit_length, polynomial.coeffs())) <= _MOST_BITS:
            spend(20_000 + 40 * degree**2 * count**2 * len(polynomial))
            try:
                scale, factors = polynomial.factor()
            except OverflowError:  # python-flint 0.9 can't sort factors whose coefficients differ by 2^31
                scale, factors = 1, [(polynomial, 1)]
            parts = Value(fmpq(scale), {})
            for factor, times in factors:
                parts = parts.times(ring.split(factor).to_the(int(times)))
        result = result.times(parts.to_the(exponent))
    return result


def _with_constants(ring: Ring, value: Value) -> Value:
    """The same value, with a number for each factor that the equalities fix."""
    for name, exponent in value.factors.items() if ring.equalities else ():
        multiple, reduced = ring.reduce(ring.polynomials[name])
        if reduced.is_constant():
            fixed = Value(fmpq(reduced.leading_coefficient(), multiple), {})
            value = value.times(Value(fmpq(1), {name: -exponent})).times(fixed.to_the(exponent))
    return value


def _integer_root(ring: Ring, integer: fmpz, order: int) -> Value:
    bits = integer.bit_length()
    spend(200 + 20 * bits + (60_000 if bits > 32 else 0))
    if (whole := integer.root(order)) ** order == integer:
        return Value(fmpq(whole), {})
    result = Value(fmpq(1), {})
    for factor, times in integer.factor() if bits <= _MOST_BITS else [(integer, 1)]:
        result = result.times(ring.radical(constant(factor), fmpq(int(times), order)))
    return result
