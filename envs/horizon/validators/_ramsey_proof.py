"""The conditions on a Ramsey certificate, proved in ball arithmetic. t stands for lambda.

A comparison of balls is true only if it holds for all their members, so an overflow or a NaN proves nothing. F > 0
needs no check of its own: X, M and Y are below 1, so condition 3 implies it.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from typing import NamedTuple

from flint import arb, arb_poly, ctx, fmpq

from ._coordinates import dyadic
from ._frame import Interval, Invalid

_PRECISION = 256
_MAX_DEPTH = 60
_INCREASING = "F' > 0"
_ADMISSIBLE = "condition 2, that (X, Y) is admissible in both orientations,"
_DOMINANT = "condition 3"

Margins = dict[str, arb]
"""For each condition, a quantity that must be positive."""
Enclosure = Callable[[arb, arb], Margins]
"""The margins on an interval, from its middle and its radius."""


class Piece(NamedTuple):
    low: Fraction
    high: Fraction
    m: Fraction
    y: Fraction


def prove(coefficients: Sequence[Fraction], pieces: Sequence[Piece], budget: int) -> Interval:
    """e^F(1). The analytic choices of M and Y hold from 0 to the first piece."""
    with ctx.workprec(_PRECISION):
        p = arb_poly([0, *map(_ball, coefficients)])
        least_a = cache(_least_admissible)
        parts: list[tuple[Fraction, Fraction, Enclosure]] = [(Fraction(0), pieces[0].low, partial(_near_zero, p))]
        for low, high, m, y in pieces:
            parts.append((low, high, partial(_on_piece, p, _ball(1 - m), _log(m) + _log(y), least_a(y))))
        _bisect(parts, budget)
        base = 4 * (_ball(sum(coefficients, Fraction(0))) / arb(1).exp()).exp()
        return Interval(dyadic(base.lower()), dyadic(base.upper()))


def region_tangent(mu: arb) -> tuple[arb, arb]:
    """The intercept and the slope of U's tangent at mu. U is concave, so it lies below each of its tangents."""
    cubic = mu * (-250 + mu * (33 + 80 * mu)) / 1000
    derivative = (-250 + mu * (66 + 240 * mu)) / 1000
    decay = (-mu).exp()
    slope = (derivative - cubic) * decay
    return mu.log1p() + cubic * decay - mu * slope, (1 / mu).log1p() + slope


def _bisect(parts: Sequence[tuple[Fraction, Fraction, Enclosure]], budget: int) -> None:
    pending = [(low, high, enclose, 0) for low, high, enclose in reversed(parts)]
    spent = 0
    while pending:
        low, high, enclose, depth = pending.pop()
        spent += 1
        middle = (low + high) / 2
        where = f"lambda = {float(middle):.9g}"
        if spent > budget:
            raise Invalid(f"the proof is over the limit of {budget} intervals, at {where}")
        margins = enclose(_ball(middle), _ball(high - middle))
        unproved = [rule for rule, margin in margins.items() if not margin > 0]
        if not unproved:
            continue
        for rule, margin in enclose(_ball(middle), arb(0)).items():
            if margin <= 0:
                raise Invalid(f"{rule} fails at {where}")
        if depth == _MAX_DEPTH:
            raise Invalid(f"{unproved[0]} is not proved at {where} within the limit of {_MAX_DEPTH} bisections")
        pending += [(middle, high, enclose, depth + 1), (low, middle, enclose, depth + 1)]


def _on_piece(p: arb_poly, rest: arb, log_my: arb, least_a: arb, middle: arb, radius: arb) -> Margins:
    """The margins by the mean value theorem, where `rest` is 1 - M, `log_my` is log MY, and a is -log X."""
    step = arb(0, radius)
    t, decay = middle + step, (-middle).exp()
    # Expanding about the middle keeps large coefficients that cancel from widening the balls.
    local = p(arb_poly([middle, 1]))
    first = local.derivative() - local
    second = first.derivative() - first

    f = (1 + middle) * middle.log1p() - middle * middle.log() + local(0) * decay
    df = (1 / middle).log1p() + first(0) * decay
    a = -(-(-df).exp()).log1p() / rest - rest.log()

    ddf_range = second(step) * (-t).exp() - 1 / (t * (1 + t))
    df_range = df + ddf_range * step
    da_range = -ddf_range / (df_range.expm1() * rest)
    return {
        _INCREASING: df_range,
        _ADMISSIBLE: a + da_range * step - least_a,
        _DOMINANT: f + (middle * log_my - a) / 2 + (df_range + (log_my - da_range) / 2) * step,
    }


def _near_zero(p: arb_poly, middle: arb, radius: arb) -> Margins:
    """The margins for M = t e^-t and Y = e^alpha (1 - X), in a form with no singularity at 0.

    Write e^-F' = tw and -log X = tu. The terms in log t then cancel from condition 3, which is divided by t.
    """
    t = middle + arb(0, radius)
    decay = (-t).exp()
    w = (-(p.derivative() - p)(t) * decay).exp() / (1 + t)
    increasing = 1 - t * w
    if not increasing > 0:
        return {_INCREASING: increasing}
    m = t * decay
    u = decay * _log_ratio(m) + w * _log_ratio(t * w) / (1 - m)
    a = t * u
    # One orientation holds for every X, as G(mu) <= -alpha mu. The other holds just when X >= 3/4.
    admissible = (arb(4) / 3).log() - a
    alpha = arb(137) / 1000 / arb(1).exp()
    entropy = (1 + t / 2).union(1 + t / 2 - t * t / 6)  # (1 + t) log(1 + t) / t
    shrink = (1 - a / 2).union(1 - a / 2 + a * a / 6)  # (1 - e^-a) / a
    dominant = entropy + arb_poly(p.coeffs()[1:])(t) * decay + (alpha - u - t + (u * shrink).log()) / 2
    return {_INCREASING: increasing, _ADMISSIBLE: admissible, _DOMINANT: dominant}


def _log_ratio(z: arb) -> arb:
    """-log(1 - z) / z, for z in [0, 1)."""
    return (1 + z / 2).union(1 + z / (2 * (1 - z)))


def _least_admissible(y: Fraction) -> arb:
    """With b = -log y, any a above this has a + mu b >= U(mu) and b + mu a >= U(mu) on (0, 1].

    Each line need only be above one tangent of U at mu = 0 and at mu = 1. The searches find the best tangents.
    """
    b = -_log(y)
    intercept, slope = _last_tangent(lambda _, slope: slope > b)
    direct = intercept.max(intercept + slope - b)
    intercept, slope = _last_tangent(lambda intercept, _: intercept < b)
    return direct.max(intercept + slope - b)


def _last_tangent(holds: Callable[[arb, arb], bool]) -> tuple[arb, arb]:
    """The tangent at about the largest mu in (0, 1] for which a test holds that is true near 0."""
    low, high = arb(-1), arb(0)  # Logarithms of mu.
    while not holds(*region_tangent(low.exp())):
        low, high = 2 * low, low
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if holds(*region_tangent(middle.exp())) else (low, middle)
    return region_tangent(low.exp())


def _log(value: Fraction) -> arb:
    """Accurate however near the value is to 0 or to 1."""
    return _ball(value).log() if 2 * value < 1 else _ball(value - 1).log1p()


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))
