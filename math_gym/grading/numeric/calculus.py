"""Infinite series and definite integrals, to about 15 digits or better, with an estimate of the error."""

import math
from collections.abc import Callable
from functools import lru_cache

from flint import acb, arb, fmpq

from math_gym.grading.numeric.arithmetic import ZERO, Arithmetic, Imprecise, Scalar, Undefined, is_zero, size

_LEVIN_TERMS = 44
_WANTED_BITS = 56
_FINEST_LEVEL = 6


def series(numbers: Arithmetic, term: Callable[[int], Scalar]) -> Scalar:
    """The sum of term(0), term(1) and so on, by Levin's u-transform."""
    numbers.is_rough = True
    values = [term(index) for index in range(_LEVIN_TERMS)]
    if all(map(is_zero, values[_LEVIN_TERMS // 2 :])):
        raise Imprecise  # it may have ended, or only paused
    terms = [numbers.ball(value) for value in values if not is_zero(value)]
    last, middle = abs(terms[-1]), abs(terms[len(terms) // 2])
    if size(terms[-1]) < max(map(size, terms)) - 2 * _WANTED_BITS:
        return _with_error(numbers, sum(terms), abs(terms[-1]) * 1000)
    # The transform would give a divergent series a value too.
    alternates = (terms[-1] / terms[-2]).real < 0
    if len(terms) < 12 or not last * (1.05 if alternates else 2.1) < middle:
        raise Undefined
    numbers.spend(6 * len(terms))
    best, earlier = _levin(terms), _levin(terms[:-5])
    return _with_error(numbers, best, abs(best - earlier) * 4)


def _levin(terms: list[acb]) -> acb:
    order = len(terms) - 1
    partial = numerator = denominator = acb(0)
    for index, term in enumerate(terms):
        partial += term
        weight = (-1) ** index * math.comb(order, index) * (index + 1) ** (order - 2) / term
        numerator += weight * partial
        denominator += weight
    return numerator / denominator


def integral(
    numbers: Arithmetic, body: Callable[[Scalar], Scalar], lower: Scalar | None, upper: Scalar | None
) -> Scalar:
    """By double-exponential quadrature. None is an infinite end."""
    numbers.is_rough = True
    if lower is None:
        start = ZERO if upper is None else upper
        left = integral(numbers, lambda x: body(-x), -start, None)
        return left if upper is not None else numbers.add(left, integral(numbers, body, ZERO, None))
    width = None if upper is None else numbers.subtract(upper, lower)
    if width is not None and is_zero(width):
        return ZERO
    total, magnitude, estimate = acb(0), arb(0), None
    for level in range(_FINEST_LEVEL + 1):
        for offset, weight in _nodes(level, width is None, numbers.bits):
            numbers.spend(4)
            point = numbers.add(lower, offset if width is None else numbers.multiply(width, offset))
            value = acb(body(point)) * weight
            total += value
            magnitude += abs(value)
        previous, estimate = estimate, total / 2**level
        if previous is not None and level > 2 and abs(estimate - previous) * 2**34 <= magnitude / 2**level:
            # Each level about doubles the digits, so the error is far below the last change.
            scaled = _with_error(
                numbers, estimate, magnitude / 2 ** (level + _WANTED_BITS), size(acb(magnitude)) - level
            )
            return scaled if width is None else numbers.multiply(width, scaled)
    raise Imprecise


@lru_cache(maxsize=32)
def _nodes(level: int, is_half_line: bool, bits: int) -> list[tuple[fmpq, arb]]:
    """The points that this level adds, in (0, 1) or (0, ∞), with their weights, at the current `bits`."""
    nodes = []
    reach = ((19 if is_half_line else 16) << level) // 4
    for step in range(-reach, reach + 1):
        if level == 0 or step % 2:
            t = arb(step) / 2**level
            rate = arb.pi() / (2 if is_half_line else 1)
            growth = (rate * t.sinh()).exp()
            speed = rate * t.cosh() * growth
            point, weight = (growth, speed) if is_half_line else (growth / (1 + growth), speed / (1 + growth) ** 2)
            mantissa, exponent = point.mid().man_exp()
            nodes.append((fmpq(mantissa) * fmpq(2) ** int(exponent), weight.mid()))
    return nodes


def _with_error(numbers: Arithmetic, value: acb, error: arb, scale: int = 0) -> Scalar:
    if not error.is_finite():
        raise Imprecise
    blur = arb(0, error.upper())
    return numbers.settle(acb(value.real + blur, 0 if value.imag.is_zero() else value.imag + blur), scale)
