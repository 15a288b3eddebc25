"""Passing between rationals, integers and balls without losing rigour."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ._frame import Interval, Invalid

DENOMINATOR_DIGITS = 2000


def clear_denominators(
    values: Sequence[Fraction], what: str, digits: int = DENOMINATOR_DIGITS
) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    common, limit = 1, 10**digits
    for value in values:
        common = math.lcm(common, value.denominator)
        if common >= limit:
            raise Invalid(f"the common denominator of {what} is over the limit of {digits} digits")
    return [value.numerator * (common // value.denominator) for value in values], common


def enclosure(ball: Any) -> Interval:
    """The ends of a finite `arb`."""
    middle, radius = dyadic(ball.mid()), dyadic(ball.rad())
    return Interval(middle - radius, middle + radius)


def dyadic(exact: Any) -> Fraction:
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
