"""Passing between rationals, integers and balls without losing rigour."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ._frame import Interval, Invalid

DENOMINATOR_DIGITS = 2000
_DENOMINATOR_LIMIT = 10**DENOMINATOR_DIGITS


def clear_denominators(values: Sequence[Fraction], what: str) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    common = 1
    for value in values:
        common = math.lcm(common, value.denominator)
        if common >= _DENOMINATOR_LIMIT:
            raise Invalid(f"the common denominator of {what} is over the limit of {DENOMINATOR_DIGITS} digits")
    return [value.numerator * (common // value.denominator) for value in values], common


def enclosure(ball: Any) -> Interval:
    """The ends of a finite `arb`."""
    middle, radius = _dyadic(ball.mid()), _dyadic(ball.rad())
    return Interval(middle - radius, middle + radius)


def _dyadic(exact: Any) -> Fraction:
    mantissa, exponent = exact.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)
