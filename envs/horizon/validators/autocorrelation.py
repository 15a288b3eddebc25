"""Step functions whose autoconvolution has a low peak."""

from collections.abc import Sequence
from fractions import Fraction

from . import _read as read
from ._frame import Interval, Invalid, validator

MAX_STEPS = 10**6
_BITS = 128
_LIMITS = f"at most {MAX_STEPS} values"


@validator("autocorr_upper", limits=_LIMITS, least=100, signed=False)
@validator("autocorr_signed_upper", limits=_LIMITS, least=10, signed=True)
def autoconvolution_ratio(answer: object, *, least: int, signed: bool) -> Interval:
    """2N max(a*a) / (sum a)^2. The autoconvolution of a step function is piecewise linear, so it peaks at a knot."""
    from flint import fmpz_poly

    values = read.items(read.field(answer, "values", bare=True), "values", (least, MAX_STEPS), read.real)
    if not signed:
        for index, value in enumerate(values):
            if value.numerator < 0:
                raise Invalid(f"values[{index}] is negative")
    if not any(values):
        raise Invalid("all values are 0")

    # Each height is off by less than 1, which bounds the errors of the sum and of the peak.
    heights, steps = _fixed_point(values), len(values)
    total = abs(sum(heights))
    if total <= steps:
        raise Invalid("the values sum to 0, or to less than the limit of 1e-30 of the largest")
    peak = int(max((fmpz_poly(heights) ** 2).coeffs()))
    error = 2 * sum(map(abs, heights)) + steps
    return Interval(
        Fraction(2 * steps * (peak - error), (total + steps) ** 2),
        Fraction(2 * steps * (peak + error), (total - steps) ** 2),
    )


def _fixed_point(values: Sequence[Fraction]) -> list[int]:
    """The values on one scale, rounded down. Their exact common denominator could have millions of digits."""
    top = max(value.numerator.bit_length() - value.denominator.bit_length() for value in values if value)
    up, down = max(_BITS - top, 0), max(top - _BITS, 0)
    return [(value.numerator << up) // (value.denominator << down) for value in values]
