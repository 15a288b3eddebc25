"""Exact arithmetic. Variables and roots are generators of a polynomial ring, and a value is a product of powers."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import compress
from math import lcm
from typing import NamedTuple

from flint import fmpq, fmpz, fmpz_mpoly_ctx
from flint import fmpz_mpoly as Polynomial

from .refusals import MAX_BITS, MAX_DEGREE, MAX_GENERATORS, MAX_PRODUCTS, MAX_TERMS, limit, require, spend
from .terms import Term, checked, number, power, product, raised, root, total

_CONTEXT = fmpz_mpoly_ctx.get(("g", MAX_GENERATORS), "lex")
GENERATORS = _CONTEXT.gens()[::-1]
"""Each is greater than those before it, so the rule of a root rewrites it in terms of its base."""
_NAMES = [str(generator) for generator in GENERATORS]
constant = _CONTEXT.constant


class Value(NamedTuple):
    """A number times powers of polynomials, which are named by their text. One with a negative power is nowhere 0."""

    scale: fmpq
    factors: Mapping[str, int]

    def times(self, other: "Value") -> "Value":
        spend(150 + 15 * (len(self.factors) + len(other.factors)))
        factors = dict(self.factors)
        for name, exponent in other.factors.items():
            if exponent := exponent + factors.pop(name, 0):
                factors[name] = exponent
        scale = self.scale if other.scale == 1 else checked(self.scale * other.scale)
        return Value(scale, factors if scale else {})

    def to_the(self, exponent: int) -> "Value":
        require(self.scale or exponent >= 0, "it divides by zero")
        factors = {name: own * exponent for name, own in self.factors.items() if exponent}
        limit(max(map(abs, factors.values()), default=0), MAX_DEGREE, "on a degree")
        return Value(raised(self.scale, exponent), factors)


class Radical(NamedTuple):
    """The real root of a polynomial."""

    base: Polynomial
    order: int


def exponents(monomial: Sequence[fmpz]) -> dict[str, int]:
    """The exponents of a monomial that aren't 0, by the names of their generators."""
    spend(800)
    return {_NAMES[-1 - k]: int(monomial[k]) for k in reversed(list(compress(range(MAX_GENERATORS), monomial)))}


def _words(polynomial: Polynomial) -> int:
    """Check a polynomial against the limits, and return the length of its largest coefficient."""
    limit(len(polynomial), MAX_TERMS, "terms in a polynomial")
    spend(200 + 15 * len(polynomial))
    bits: int = max(map(fmpz.bit_length, polynomial.coeffs()), default=0)
    limit(bits, MAX_BITS, "bits in a number")
    return bits // 64 + 1


def multiply(first: Polynomial, second: Polynomial) -> Polynomial:
    one, other = _words(first), _words(second)
    limit(len(first) * len(second), MAX_PRODUCTS, "pairs of terms in a multiplication")
    spend(len(first) * len(second) * (3 + 2 * (one + other) + one * other // 16))
    limit(first.total_degree() + second.total_degree(), MAX_DEGREE, "on a degree")
    return first * second


def text(polynomial: Polynomial) -> str:
    spend(len(polynomial) * (100 + 5 * _words(polynomial) ** 2 // 4))
    return str(polynomial)


def divide(dividend: Polynomial, divisor: Polynomial) -> tuple[fmpz, Polynomial, Polynomial]:
    """Return a positive m, q and r with m * dividend = q * divisor + r. Unlike flint's division, it can be stopped."""
    lead = divisor.leading_coefficient()
    monomial = _CONTEXT.term(1, divisor.monomial(0))
    multiple, quotient = fmpz(1), constant(0)
    while True:
        spend(1500 + 10 * (len(dividend) + len(quotient)))
        step = dividend // monomial if lead > 0 else -dividend // monomial
        if not step:
            return multiple, quotient, dividend
        if abs(lead) != 1:
            scale = constant(abs(lead))
            multiple, quotient, dividend = multiple * abs(lead), multiply(scale, quotient), multiply(scale, dividend)
        quotient, dividend = quotient + step, dividend - multiply(step, divisor)


def _remainder(polynomial: Polynomial, rules: Sequence[tuple[Polynomial, Polynomial]]) -> tuple[fmpz, Polynomial]:
    """Subtract multiples of polynomials that are zero. The result equals the input times the positive number."""
    multiple, changed = fmpz(1), True
    while changed:
        changed = False
        for monomial, rule in rules:
            spend(80 + 10 * len(polynomial))
            if polynomial // monomial:
                factor, _, polynomial = divide(polynomial, rule)
                multiple, changed = multiple * factor, True
    return multiple, polynomial


def _rule(zero: Polynomial) -> tuple[Polynomial, Polynomial]:
    return _CONTEXT.term(1, zero.monomial(0)), zero


class Ring:
    """The generators in use, and the polynomials in them that are known to be zero."""

    def __init__(self) -> None:
        self.polynomials: dict[str, Polynomial] = dict(zip(_NAMES, GENERATORS, strict=True))
        self.meanings: Mapping[str, Term] = {}
        self.radicals: Mapping[str, Radical] = {}
        self.root_rules: tuple[tuple[Polynomial, Polynomial], ...] = ()
        self.equalities: tuple[tuple[Polynomial, Polynomial], ...] = ()

    def fork(self) -> "Ring":
        return copy(self)  # only `polynomials` is changed in place, and a text always names the same polynomial

    def generator(self, meaning: Term) -> str:
        """Return the name of the generator that stands for a variable or a root, taking a new one if need be."""
        spend(10 * len(self.meanings))
        for name, known in self.meanings.items():
            if known.key == meaning.key:
                return name
        limit(len(self.meanings) + 1, MAX_GENERATORS, "different variables and roots")
        name = _NAMES[len(self.meanings)]
        self.meanings = {**self.meanings, name: meaning}
        return name

    def radical(self, base: Polynomial, exponent: fmpq) -> Value:
        """Return a rational power. Its base must not be negative unless the exponent's denominator is odd."""
        whole, part = divmod(int(exponent.p), int(exponent.q))
        value = self.split(base).to_the(whole)
        if not part:
            return value
        spend(50 * len(self.radicals))
        needed, below, order_below = int(exponent.q), base, 1
        for name, known in self.radicals.items():
            if known.base == base:  # the roots of one base form a tower, in which each order divides the next
                if known.order % needed == 0:
                    return value.times(Value(fmpq(1), {name: part * known.order // needed}))
                below, order_below = self.polynomials[name], known.order
        order = lcm(needed, order_below)
        name = self.generator(root(self.term(base), order))
        self.radicals = {**self.radicals, name: Radical(base, order)}
        self.root_rules += (_rule(self.polynomials[name] ** (order // order_below) - below),)
        return value.times(Value(fmpq(1), {name: part * order // needed}))

    def split(self, polynomial: Polynomial) -> Value:
        """Write a polynomial as a number, times powers of generators, times what is left."""
        if polynomial.is_constant():
            return Value(checked(fmpq(polynomial.leading_coefficient())), {})
        spend(400 + 40 * len(polynomial))
        content = polynomial.term_content()
        if (content.leading_coefficient() < 0) != (polynomial.leading_coefficient() < 0):
            content = -content
        factors = {} if content.is_constant() else exponents(content.monomial(0))
        if len(polynomial) > 1:
            left = polynomial / content
            factors[name := text(left)] = 1
            self.polynomials[name] = left
        return Value(checked(fmpq(content.leading_coefficient())), factors)

    def expand(self, factors: Mapping[str, int], scale: int | fmpz = 1) -> Polynomial:
        """Multiply out a number and the factors that have positive exponents."""
        result, sums = constant(scale), []
        for name, exponent in factors.items():
            if exponent > 0:
                limit(exponent, MAX_DEGREE, "on a degree")
                spend(150)
                if len(factor := self.polynomials[name]) == 1:
                    result *= factor**exponent
                else:
                    sums += [factor] * exponent
        for factor in sums:
            result = multiply(result, factor)
        return result

    def add(self, values: Sequence[Value]) -> Value:
        values = [value for value in values if value.scale]
        names = dict.fromkeys(name for value in values for name in value.factors)
        spend(30 * len(names) * len(values))
        common = {name: min(value.factors.get(name, 0) for value in values) for name in names}
        denominator = fmpz(1)
        for each in {value.scale.q for value in values} - {denominator}:
            denominator = checked(fmpq(denominator.lcm(each))).p
        result = constant(0)
        for value in values:
            rest = {name: value.factors.get(name, 0) - least for name, least in common.items()}
            result += self.expand(rest, (value.scale * denominator).p)
            spend(10 * len(result))
        multiple, result = _remainder(result, self.root_rules)
        return self.split(result).times(Value(fmpq(1, denominator * multiple), common))

    def reduce(self, polynomial: Polynomial) -> tuple[fmpz, Polynomial]:
        """Simplify by all that is known to be zero. The result equals the input times the positive number."""
        return _remainder(polynomial, self.root_rules + self.equalities)

    def equate(self, zero: Polynomial) -> bool:
        """Record that a polynomial is zero, and say whether that is news."""
        _, zero = self.reduce(zero)
        if zero:
            self.equalities += (_rule(zero.primitive()[1]),)
        return bool(zero)

    def term(self, polynomial: Polynomial) -> Term:
        spend(800 * len(polynomial))
        return total(
            product([number(scale), *(power(self.meanings[name], k) for name, k in exponents(monomial).items())])
            for monomial, scale in polynomial.terms()
        )

    def written(self, value: Value) -> Term:
        powers = (power(self.term(self.polynomials[name]), k) for name, k in value.factors.items())
        return product([number(value.scale), *powers])
