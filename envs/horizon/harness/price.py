"""What the parts of a formula cost, in digits.

A price is -log10 of a probability, and the probabilities of the choices at any place add up to 1 at most. So the
prices are the lengths of a prefix code: at most 10^P formulas cost P or less, and none can spell more than it costs.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm, log10
from typing import Any

from mpmath import mp

from .rule import KEYWORDS, NAMES, ORDINARY_DIGITS

BIT = log10(2)
_SPARE_DIGITS = 12

# Roughly how often each is met in true formulas. Any other name has a weight of 1.
_WEIGHTS = {
    **dict.fromkeys((*NAMES, *KEYWORDS, "abs", "floordiv", "mod"), 1),
    "positive": 700,
    "negative": 50,
    "zero": 20,
    "argument": 100,
    "mul": 220,
    "truediv": 200,
    "pow": 130,
    "add": 100,
    "sub": 80,
    "neg": 15,
    "pi": 90,
    "sqrt": 50,
    "gamma": 30,
    "log": 20,
    "ln": 10,
    "zeta": 25,
    "exp": 15,
    "hyper": 10,
    "j": 10,
}
_TOTAL = sum(_WEIGHTS.values())


def of_symbol(symbol: str) -> float:
    return log10(_TOTAL / _WEIGHTS[symbol])


def of_fraction(fraction: Fraction) -> float:
    """Each digit costs about 2, which also pays for the digits that a stationary point doubles."""
    if not fraction:
        return of_symbol("zero")
    sign = "positive" if fraction > 0 else "negative"
    return of_symbol(sign) + _of_numerator(abs(fraction.numerator)) + _of_denominator(fraction.denominator)


def of_list(prices: Sequence[float], fractions: Sequence[Fraction | None]) -> float:
    """Positive fractions, as the parameters of a hypergeometric function mostly are, may share a denominator."""
    items = sum(prices)
    if len(positive := [each for each in fractions if each and each > 0]) == len(fractions):
        common = lcm(*(each.denominator for each in positive))
        items = min(items, _of_denominator(common) + sum(_of_numerator(int(each * common)) for each in positive))
    return BIT * (len(prices) + 2) + items


def of_size(value: Any) -> float:
    """A limit needs something huge: a value, or a step's magnification. Its error can be the inverse square of that."""
    return 2 * max(0.0, BIT * int(min(mp.mag(value), 10**9)) - ORDINARY_DIGITS) if value else 0.0


def of_condition(gain: Any) -> float:
    """A difference quotient magnifies a relative change by a large gain, and an iteration damps it by a small one.

    A step that is stationary to every digit that counts is free: its input has no error left for it to remove.
    """
    is_stationary = abs(gain) < mp.mpf(10) ** (_SPARE_DIGITS - mp.dps // 2)
    return 0.0 if is_stationary else max(of_size(gain), of_size(1 / gain))


def of_extremity(value: Any) -> float:
    """Zeros and poles mostly lie at integers, so a value next to one is as good as huge."""
    if not mp.isfinite(value):
        return 0.0
    gap = value - mp.nint(value)
    return max(of_size(value), of_size(gap and 1 / gap))


def _of_numerator(number: int) -> float:
    return log10((number + 2) * (number + 3)) - log10(3)


def _of_denominator(number: int) -> float:
    return log10(number * (number + 1))
