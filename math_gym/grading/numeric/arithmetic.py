"""Numbers that are exact while they can be, and otherwise balls with proven error bounds, at a bounded cost.

A value is a rational or a complex ball. A difference whose ball holds zero, and is far smaller than its operands, is
taken to be zero. A sum of very unequal terms asks for more precision, so a small term can't hide behind a large one.
"""

from collections.abc import Callable
from typing import TypeAlias, TypeVar

from flint import acb, arb, ctx, fmpq, fmpz

Scalar: TypeAlias = fmpq | acb
Result = TypeVar("Result")

ZERO, ONE = fmpq(0), fmpq(1)

_START_BITS = 192
_MOST_BITS = 8192
_MOST_EXACT_BITS = 100_000
_MOST_EXPONENT_BITS = 256
_ROUGH_BITS = 48
_STEPS = 24_000


class Undefined(Exception):
    """The expression has no value here."""


class Imprecise(Exception):
    """The error bounds are too wide to tell."""


class Unsupported(Exception):
    """The rules don't know how to evaluate this."""


class TooCostly(Exception):
    """The budget of steps is spent, or a value is too large to start on."""


class Arithmetic:
    """The state of one comparison. The budget counts steps, not time, so a verdict never depends on the machine."""

    def __init__(self, literal_digits: int = 0, seed: int = 0) -> None:
        self.seed = seed
        """Where the probes fall. It comes from both texts, so that neither can be written to suit them."""
        # An approximation can be as good as its digits are many, so the precision must outrun them.
        self._least_bits = _START_BITS + 8 * literal_digits
        self._is_short = literal_digits < 13  # too short to pass for a rough value
        self.bits = _START_BITS
        self._wanted = 0
        self._steps_left = _STEPS
        self._assumed_zero = False
        self.is_rough = False
        """Whether a quadrature or an extrapolation went into the values, leaving about 15 digits."""
        self.allows_complex = False

    def decide(self, test: Callable[[], Result], most_bits: int = _MOST_BITS) -> Result:
        """The test's result at a precision that is high enough for it. Raises `Imprecise` if there is none."""
        most_bits = max(most_bits, min(self._least_bits, _MOST_BITS))
        bits = min(self._least_bits, most_bits)
        while True:
            ctx.prec = self.bits = bits
            self._wanted, self._assumed_zero, self.is_rough = self._least_bits, False, False
            try:
                result = test()
                if not self._assumed_zero or (self._is_short if self.is_rough else self._wanted <= bits):
                    return result
            except Imprecise:
                self._wanted = max(self._wanted, 4 * bits)
            except Undefined:
                if self._wanted <= bits or not self._assumed_zero:
                    raise
            if bits == most_bits or self.is_rough:
                raise Imprecise
            bits = min(self._wanted, most_bits)

    def spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise TooCostly

    @property
    def is_spent(self) -> bool:
        return self._steps_left < 0

    def spend_on_function(self, steps: int) -> None:
        self.spend(steps * (1 + (self.bits // 700) ** 2))

    def want_to_see(self, bits: int) -> None:
        """Ask for enough precision to notice a relative change of 2 to the power of minus `bits`."""
        self._wanted = max(self._wanted, int(bits) + 128)

    def ball(self, value: Scalar) -> acb:
        if type(value) is acb:
            return value
        if (height := value.height_bits()) > 64:
            self.want_to_see(min(2 * height, 900))
        return acb(value)

    def settle(self, value: acb, scale: int = 0) -> Scalar:
        """The ball without parts that are zero but for rounding, beside operands of about 2 to the power `scale`."""
        real, imaginary = value.real, value.imag
        if not value.is_finite():
            raise Imprecise
        if imaginary.is_zero():
            return value if not real.contains(0) else self._zero(real, scale)
        if imaginary.contains(0):
            if real.contains(0):
                self._zero(imaginary, scale)
                return self._zero(real, scale)
            self._zero(imaginary, max(scale, _size(real)))
            return acb(real)
        if real.contains(0) and not real.is_zero():
            self._zero(real, max(scale, _size(imaginary)))
            return acb(0, imaginary)
        return value

    def _zero(self, part: arb, scale: int) -> fmpq:
        known_bits = _ROUGH_BITS if self.is_rough else self.bits * 5 // 8
        if not part.is_zero() and _size(part.rad()) > scale - known_bits:
            raise Imprecise
        self._assumed_zero = True
        return ZERO

    def add(self, left: Scalar, right: Scalar) -> Scalar:
        if type(left) is fmpq:
            if type(right) is fmpq:
                return self._bounded(left + right)
            if not left:
                return right
        elif type(right) is fmpq and not right:
            return left
        self._steps_left -= 2
        left, right = self.ball(left), self.ball(right)
        left_size, right_size = size(left), size(right)
        if abs(left_size - right_size) > 64 and not self.is_rough:
            self.want_to_see(min(abs(left_size - right_size), 1 << 20))
        return self.settle(left + right, max(left_size, right_size))

    def subtract(self, left: Scalar, right: Scalar) -> Scalar:
        return self.add(left, -right)

    def multiply(self, left: Scalar, right: Scalar) -> Scalar:
        if type(left) is fmpq and type(right) is fmpq:
            return self._bounded(left * right)
        if is_zero(left) or is_zero(right):
            return ZERO
        product = self.ball(left) * self.ball(right)
        return product if product.imag.is_zero() else self.settle(product, size(product))

    def divide(self, left: Scalar, right: Scalar) -> Scalar:
        if is_zero(right):
            raise Undefined
        if type(right) is acb and right.contains(0):
            raise Imprecise
        return self.multiply(left, 1 / right)

    def power(self, base: Scalar, exponent: Scalar) -> Scalar:
        """The real root where there is one, and the principal value otherwise."""
        if type(exponent) is not fmpq and self.is_negative(base):
            exponent = self.as_whole(exponent) or exponent
        if is_zero(base):
            if not is_zero(exponent) and self.sign(exponent) < 0:
                raise Undefined
            return ONE if is_zero(exponent) else ZERO
        if type(exponent) is fmpq:
            if type(base) is fmpq and (exact := self._exact_power(base, exponent)) is not None:
                return exact
            if exponent.q % 2 and self.is_negative(base):
                magnitude = self.power(-base, exponent)
                return -magnitude if exponent.p % 2 else magnitude
        if self.is_negative(base) and not self.allows_complex:
            raise Undefined
        self.spend_on_function(6)
        if type(exponent) is fmpq and exponent.q == 1 and exponent.p.bit_length() < 32:
            value = self.ball(base) ** int(exponent.p)
        elif exponent == fmpq(1, 2):
            value = self.ball(base).sqrt()
        else:
            return self.exp(self.multiply(exponent, self.settle(self.ball(base).log())))
        return self.settle(value, size(value))

    def exp(self, exponent: Scalar) -> Scalar:
        if is_zero(exponent):
            return ONE
        self.spend_on_function(5)
        value = self.ball(exponent)
        if (magnitude := size(value)) > _MOST_EXPONENT_BITS:
            raise TooCostly
        self.notice_small(magnitude)
        value = value.exp()
        return self.settle(value, size(value))

    def notice_small(self, magnitude: int) -> None:
        """A function of a tiny argument differs from its first terms by only a power of it."""
        if magnitude < -20 and not self.is_rough:
            self.want_to_see(min(-3 * magnitude, 1 << 20))

    def _exact_power(self, base: fmpq, exponent: fmpq) -> fmpq | None:
        if base == 1 or (base == -1 and exponent.q == 1):
            return base if exponent.p % 2 else ONE
        if exponent.q > 12 or (base < 0 and exponent.q != 1):
            return None
        bits = base.height_bits() * abs(exponent.p)
        if bits > _MOST_EXACT_BITS:
            return None
        self.spend(int(bits) >> 9)
        if exponent.q != 1:
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree != base:
                return None
            base = root
        return base ** int(exponent.p)

    def _bounded(self, value: fmpq) -> Scalar:
        bits = value.height_bits()
        if bits < 1024:
            return value
        self.spend(bits >> 8)
        return value if bits <= 2 * _MOST_EXACT_BITS else self.ball(value)

    def equal(self, left: Scalar, right: Scalar) -> bool:
        return is_zero(self.add(left, -right))

    def is_negative(self, value: Scalar) -> bool:
        return bool(value < 0 if type(value) is fmpq else value.imag.is_zero() and value.real < 0)

    def sign(self, value: Scalar) -> int:
        if not is_real(value):
            raise Undefined
        real = value if type(value) is fmpq else value.real
        if real > 0 or real < 0 or is_zero(value):
            return 1 if real > 0 else -1 if real < 0 else 0
        raise Imprecise

    def floor(self, value: Scalar) -> fmpq:
        if type(value) is fmpq:
            return fmpq(value.floor())
        if not is_real(value):
            raise Undefined
        if (whole := self.as_whole(value)) is not None:
            return whole
        return fmpq(value.real.mid().floor().unique_fmpz())

    def as_rational(self, value: Scalar) -> fmpq | None:
        """The value as an exact fraction, or None if it is none with a small denominator."""
        if type(value) is fmpq:
            return value
        wholes = ((self.as_whole(self.multiply(value, fmpq(bottom))), bottom) for bottom in range(1, 49))
        return next((top / bottom for top, bottom in wholes if top is not None), None)

    def as_whole(self, value: Scalar) -> fmpq | None:
        """The value as an exact integer, or None if it is not one."""
        if type(value) is fmpq:
            return value if value.q == 1 else None
        if not is_real(value):
            return None
        if size(value) > self.bits // 4:
            self.want_to_see(min(4 * size(value), 1 << 20))
            raise Imprecise
        nearest: fmpz = (value.real.mid() + arb(0.5)).mid().floor().unique_fmpz()
        return fmpq(nearest) if self.equal(value, fmpq(nearest)) else None


def is_zero(value: Scalar) -> bool:
    return type(value) is fmpq and not value


def is_real(value: Scalar) -> bool:
    return type(value) is fmpq or bool(value.imag.is_zero())


def size(value: acb) -> int:
    """About the base-2 logarithm of the magnitude."""
    if not value.is_finite():
        raise Imprecise
    return _size(value.abs_upper())


def _size(value: arb) -> int:
    mantissa, exponent = value.mid().man_exp()
    return int(exponent) + int(mantissa.bit_length())
