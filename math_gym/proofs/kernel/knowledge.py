"""The signs of polynomials, as far as their coefficients and the recorded facts show them. Nothing is factored."""

from copy import copy

from flint import fmpq
from flint import fmpz_mpoly as Polynomial

from .reals import constant_sign
from .refusals import spend
from .ring import Ring, Value, exponents, text
from .signs import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs, add, exponentiate, multiply, sign_of


class Knowledge:
    """Facts about the polynomials of a ring, which hold at every point of some domain."""

    def __init__(self) -> None:
        self.ring = Ring()
        self._generators: dict[str, Signs] = {}
        self._bounds: dict[str, tuple[tuple[fmpq, Signs], ...]] = {}
        """For a polynomial with no constant term, some numbers, and its signs once each is added to it."""
        self._found: dict[str, Signs] = {}

    def fork(self) -> "Knowledge":
        spend(200 + 5 * (len(self._bounds) + len(self._found)))
        other = copy(self)
        other.ring, other._generators = self.ring.fork(), dict(self._generators)
        other._bounds, other._found = dict(self._bounds), dict(self._found)
        return other

    def record(self, value: Value, signs: Signs) -> None:
        """Keep a true fact about a value."""
        if 0 not in signs:
            for name in value.factors:
                self._bound(self.ring.polynomials[name], NONZERO)
                if radical := self.ring.radicals.get(name):
                    self.record(self.ring.split(radical.base), NONZERO)
        direction, unsigned = self._unsigned_part(value)
        if unsigned:
            self._bound(self.ring.expand(unsigned), multiply(direction, signs))

    def equate(self, value: Value) -> bool:
        """Keep the true fact that a value is zero, for use in identities. Say whether that is news."""
        return bool(value.scale) and self.ring.equate(self.ring.expand(self.vanishing(value)))

    def vanishing(self, value: Value) -> dict[str, int]:
        """The factors of a value that may be zero."""
        return {name: 1 for name, exponent in value.factors.items() if exponent > 0 and 0 in self.factor(name)}

    def is_zero(self, value: Value) -> bool:
        if not value.scale:
            return True
        numerator = self.ring.expand({name: 1 for name, exponent in value.factors.items() if exponent > 0})
        return not self.ring.reduce(numerator)[1] or self.signs(value) <= ZERO

    def signs(self, value: Value) -> Signs:
        found = sign_of(value.scale)
        for name, exponent in value.factors.items():
            found = multiply(found, exponentiate(self.factor(name), exponent))
        direction, unsigned = self._unsigned_part(value)
        if len(found) > 1 and len(unsigned) > 1:
            found &= multiply(direction, self._polynomial(self.ring.expand(unsigned)))
        return found

    def factor(self, name: str) -> Signs:
        spend(30)
        if name not in self._found:
            known = self._generator(name) if name in self.ring.meanings else None
            self._found[name] = self._polynomial(self.ring.polynomials[name]) if known is None else known
        return self._found[name]

    def _unsigned_part(self, value: Value) -> tuple[Signs, dict[str, int]]:
        """A sign and some factors, whose product has the value's sign at every point."""
        direction, unsigned = sign_of(value.scale), {}
        for name, exponent in value.factors.items():
            signs = exponentiate(self.factor(name), exponent)
            if signs in (POSITIVE, NEGATIVE):
                direction = multiply(direction, signs)
            else:
                unsigned[name] = 2 - exponent % 2
        return direction, unsigned

    def _generator(self, name: str) -> Signs:
        known = self._generators.get(name, ANY)
        if len(known) > 1 and name not in self._found:
            self._found[name] = known
            known &= self._recorded(self.ring.reduce(self.ring.polynomials[name])[1])
            if radical := self.ring.radicals.get(name):
                known &= self.signs(self.ring.split(radical.base)) & (ANY if radical.order % 2 else NONNEGATIVE)
            self._found[name] = self._generators[name] = known
        return known

    def _polynomial(self, polynomial: Polynomial) -> Signs:
        found = self._by_coefficients(polynomial)
        if len(found) > 1:
            _, reduced = self.ring.reduce(polynomial)
            found &= self._recorded(reduced) & (ANY if reduced == polynomial else self._by_coefficients(reduced))
        return found

    def _by_coefficients(self, polynomial: Polynomial) -> Signs:
        if polynomial.is_constant():
            return sign_of(polynomial.leading_coefficient())
        spend(30 * len(polynomial))
        generators = {name: self._generator(name) for name in exponents(polynomial.degrees())}
        scales = polynomial.coeffs()
        if all(signs == POSITIVE for signs in generators.values()) and min(scales) * max(scales) > 0:
            return sign_of(scales[0])
        if not any(self.ring.meanings[name].variables for name in generators):
            return constant_sign(self.ring.term(polynomial))
        if all(signs <= NONNEGATIVE for signs in generators.values()) and min(scales) * max(scales) < 0:
            return ANY
        found = ZERO
        for position, scale in enumerate(scales):
            signs = sign_of(scale)
            for name, exponent in exponents(polynomial.monomial(position)).items():
                signs = multiply(signs, exponentiate(generators[name], exponent))
            if (found := add(found, signs)) == ANY:
                break
        return found

    def _recorded(self, reduced: Polynomial) -> Signs:
        """What the facts say of a polynomial that differs from one of theirs by a multiple and a constant."""
        if reduced.is_constant():
            return sign_of(reduced.leading_coefficient())
        direction, name, offset = _shape(reduced)
        found = ANY
        for known_offset, signs in self._bounds.get(name, ()):
            spend(100 + offset.height_bits() + known_offset.height_bits())
            found &= add(signs, sign_of(offset - known_offset))
        return multiply(direction, found)

    def _bound(self, polynomial: Polynomial, signs: Signs) -> None:
        _, reduced = self.ring.reduce(polynomial)
        if len(polynomial) == 1 and (name := text(polynomial)) in self.ring.meanings:
            self._generators[name] = self._generators.get(name, ANY) & signs
        if not reduced.is_constant():
            direction, name, offset = _shape(reduced)
            bound, earlier = (offset, multiply(direction, signs)), self._bounds.get(name, ())
            spend(20 * len(earlier))
            if bound in earlier:
                return
            self._bounds[name] = (*earlier, bound)
        self._found.clear()


def _shape(polynomial: Polynomial) -> tuple[Signs, str, fmpq]:
    """Write a polynomial as m * (q + offset), where q has no constant term. Return the sign of m, q and the offset."""
    spend(800 + 40 * len(polynomial))
    last = len(polynomial) - 1
    free = 0 if any(polynomial.monomial(last)) else polynomial.coefficient(last)
    multiple, shape = (polynomial - free).primitive()
    if shape.leading_coefficient() < 0:
        multiple, shape = -multiple, -shape
    return sign_of(multiple), text(shape), fmpq(free, multiple)
