"""The sum of w(n) P(n)/Q(n) over the positive integers, for a weight w such as x^n, H_n or a central binomial.

Partial fractions leave the sums of w(n)/(n + a)^s. A few of them are classical, and shifting the index leads from the
others to those.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import gcd, prod

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Rational, evaluate, nonzero
from ._classical import APERY, CATALAN, FORMAT, LOG2, LOG3, ONE, PI, ROOT3, ZERO, Exact, log
from ._rational_series import _OPENINGS, Series, _principal_part

Pole = tuple[Rational, int]
"""The a and s of 1/(n + a)^s."""

_HALF, _THIRD, _QUARTER = Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)
_HARMONIC_NUMBERS = r"Here $H_{0} = 1 + \frac{{1}}{{2}} + \dots + \frac{{1}}{{{0}}}$. "


@dataclass(frozen=True, eq=False)
class _Weight:
    above: str
    below: str
    """Its factors on each side of the fraction bar, with # for the index."""
    known: Mapping[Pole, Exact]
    """The classical sums. Where the sum for s = 1 diverges, that for a = 0 is taken off, as it cancels in all."""
    ratio: Rational = 1
    moves: tuple[Rational, Rational] = (0, 0)
    """With (u, v) here, w(n) / w(n - 1) = ratio (n + u) / (n + v), and w(0) = 1."""
    plain: "_Weight | None" = None
    """If given, w(n) is H_n times this weight."""


def _geometric(ratio: Rational, known: Mapping[Pole, Exact] | None = None) -> _Weight:
    above = {1: "", -1: "(-1)^#"}.get(ratio.numerator, f"{ratio.numerator}^#")
    below = f"{ratio.denominator}^#" if ratio.denominator > 1 else ""
    return _Weight(above, below, {(0, 1): -log(1 - ratio) if ratio != 1 else ZERO, **(known or {})}, ratio)


def _harmonic(plain: _Weight, known: Mapping[Pole, Exact]) -> _Weight:
    return _Weight(f"{plain.above} H_#".strip(), plain.below, known, plain.ratio, plain=plain)


def _over_binomial(base: int, angle: Exact, tangent: Exact) -> _Weight:
    """The weight base^n / C(2n, n), whose sums come from the series of arcsin^2 at sin(angle) = sqrt(base) / 2."""
    known: dict[Pole, Exact] = {(0, 1): 2 * angle * tangent, (0, 2): 2 * angle**2}
    known[_HALF, 1] = known[0, 1] * 4 / base - 2
    return _Weight(f"{base}^#" * (base > 1), r"\binom{2#}{#}", known, Fraction(base, 4), (0, -_HALF))


_PLAIN = _geometric(
    1,
    {
        (0, 2): PI**2 / 6,
        (0, 3): APERY,
        (-_HALF, 1): 2 * LOG2,
        (-_HALF, 2): PI**2 / 2,
        (-_HALF, 3): 7 * APERY,
        (-_THIRD, 1): 3 * LOG3 / 2 - PI * ROOT3 / 6,
        (-2 * _THIRD, 1): 3 * LOG3 / 2 + PI * ROOT3 / 6,
        (-_QUARTER, 1): 3 * LOG2 - PI / 2,
        (-3 * _QUARTER, 1): 3 * LOG2 + PI / 2,
    },
)
_ALTERNATING = _geometric(
    -1,
    {
        (0, 2): -(PI**2) / 12,
        (0, 3): -3 * APERY / 4,
        (-_HALF, 1): -PI / 2,
        (-_HALF, 2): -4 * CATALAN,
        (-_HALF, 3): -(PI**3) / 4,
    },
)
_HALVING = _geometric(
    _HALF, {(0, 2): PI**2 / 12 - LOG2**2 / 2, (0, 3): 7 * APERY / 8 - PI**2 * LOG2 / 12 + LOG2**3 / 6}
)
_WITH_ARCTANGENTS = [
    _geometric(_QUARTER, {(-_HALF, 1): LOG3 / 2}),
    _geometric(Fraction(1, 9), {(-_HALF, 1): LOG2 / 3}),
    _geometric(-_THIRD, {(-_HALF, 1): -PI * ROOT3 / 9}),
]
_CENTRAL = _Weight(
    r"\binom{2#}{#}",
    "4^#",
    {
        (0, 1): 2 * LOG2,
        (0, 2): PI**2 / 6 - 2 * LOG2**2,
        (-_HALF, 1): 2 * ONE,
        (_HALF, 1): PI - 2,
        (_HALF, 2): 2 * PI * LOG2 - 4,
    },
    moves=(-_HALF, 0),
)
_OVER_BINOMIALS = [
    _over_binomial(1, PI / 6, ROOT3 / 3),
    _over_binomial(2, PI / 4, ONE),
    _over_binomial(3, PI / 3, ROOT3),
]
_HARMONIC = _harmonic(
    _PLAIN, {(0, 1): ZERO, (0, 2): 2 * APERY, (_HALF, 1): -2 * LOG2**2, (_HALF, 2): 7 * APERY - PI**2 * LOG2}
)
_ALTERNATING_HARMONIC = _harmonic(
    _ALTERNATING, {(0, 1): LOG2**2 / 2 - PI**2 / 12, (0, 2): -5 * APERY / 8, (_HALF, 1): 2 * CATALAN - PI * LOG2}
)
_HALVING_HARMONIC = _harmonic(_HALVING, {(0, 1): PI**2 / 12, (0, 2): APERY - PI**2 * LOG2 / 12})


@dataclass(frozen=True)
class _Shape:
    weights: Sequence[_Weight]
    poles: str
    """The values of a to draw from. Each is repeated as often as its highest order."""
    steps: int
    """The ideas that it takes: partial fractions, a shift, a classical sum, an integral for the weight, and so on."""


_LEVELS = {
    1: [_Shape([_PLAIN], "0 0 1 1 2 2 3 -1/2 -1/2 1/2 1/2 3/2", 2)],
    2: [
        _Shape([_ALTERNATING], "0 0 0 1 1 2 -1/2 -1/2 1/2 1/2 1/2 3/2", 3),
        _Shape([_PLAIN], "0 0 1 -2/3 -1/3 1/3 2/3", 3),
        _Shape([_PLAIN], "0 0 1/2 -3/4 -1/4 1/4 3/4", 3),
    ],
    3: [_Shape([_HALVING], "0 0 1 1 2 2 3", 4), *[_Shape(_WITH_ARCTANGENTS, "0 1 2 -1/2 1/2 3/2", 4)] * 2],
    4: [_Shape([_HARMONIC], "0 0 1 1 2 2 3 3", 5), _Shape([_CENTRAL], "0 0 1 1 2 -1/2 1/2 1/2 3/2", 5)],
    5: [
        _Shape([_HARMONIC], "0 0 1 1/2 1/2 3/2 3/2", 6),
        _Shape([_ALTERNATING_HARMONIC], "0 0 1 1 2 1/2 3/2", 6),
        _Shape([_HALVING_HARMONIC], "0 0 1 1 2 2 3", 6),
        _Shape(_OVER_BINOMIALS, "0 0 1 2 1/2 3/2", 6),
    ],
}


@dataclass(frozen=True)
class WeightedSeries:
    weight: _Weight
    rational: Series
    steps: int


class RationalSeries(Family[WeightedSeries]):
    """The sum of a series with a rational factor, in terms of pi, logarithms and a few other classical constants.

    Level 1 takes partial fractions, level 2 adds alternating signs or poles at thirds and quarters, and level 3 a
    geometric factor. Level 4 brings in harmonic numbers or central binomial coefficients. Level 5 joins harmonic
    numbers to the earlier ideas, or divides by the binomial coefficient.
    """

    name = "rational_series"
    version = 2

    def draw(self, rng: Rng, level: int) -> WeightedSeries | None:
        shape = rng.choice(_LEVELS[level])
        shifts = [Fraction(each) for each in rng.sample(shape.poles.split(), rng.integer(3, 4))]
        numerator = (*(nonzero(rng, 9) for _ in range(len(shifts) - 2)), rng.integer(1, 9))
        if gcd(*numerator) > 1 or not all(evaluate(numerator, -shift) for shift in shifts):
            return None
        return WeightedSeries(rng.choice(shape.weights), Series(numerator, _factors(shifts)), shape.steps)

    def solve(self, parameters: WeightedSeries) -> Solution | None:
        return _total(parameters.weight, parameters.rational).solution()

    def state(self, parameters: WeightedSeries, rng: Rng) -> str:
        index, weight, rational = rng.choice("nnkm"), parameters.weight, parameters.rational
        above = latex.polynomial(rational.numerator, index)
        below = "".join(
            latex.power(f"({latex.polynomial((constant, slope), index)})" if constant else index, order)
            for slope, constant, order in sorted(rational.factors, key=lambda factor: factor[1] != 0)
        )
        term = latex.fraction(f"{weight.above} ({above})" if weight.above else above, f"{weight.below} {below}".strip())
        series = rf"\sum_{{#=1}}^{{\infty}} {term}".replace("#", index)
        note = _HARMONIC_NUMBERS.format(index) if weight.plain else ""
        return f"{rng.choice(_OPENINGS).format(series=series)}\n\n{note}{FORMAT}"

    def size(self, parameters: WeightedSeries) -> int:
        return parameters.steps

    def key(self, parameters: WeightedSeries) -> str:
        rational = parameters.rational
        return repr((parameters.weight.above, parameters.weight.below, rational.numerator, rational.factors))


def _factors(shifts: Sequence[Rational]) -> tuple[tuple[int, int, int], ...]:
    return tuple(sorted({(a.denominator, a.numerator, shifts.count(a)) for a in shifts}))


def _total(weight: _Weight, series: Series) -> Exact:
    total = ZERO
    for factor in series.factors:
        slope, constant, order = factor
        for power, coefficient in zip(range(order, 0, -1), _principal_part(series, factor), strict=True):
            if coefficient:
                total += coefficient * _pole_sum(weight, Fraction(constant, slope), power)
    return total


def _monic_total(weight: _Weight, zero: Rational | None, shifts: Sequence[Rational]) -> Exact:
    """The sum of w(n) (n + zero) over the product of the n + a. With no zero, the numerator is 1."""
    numerator = (1,) if zero is None else (zero.numerator, zero.denominator)
    return _total(weight, Series(numerator, _factors(shifts))) * prod(a.denominator for a in shifts) / numerator[-1]


@cache
def _pole_sum(weight: _Weight, shift: Fraction, order: int) -> Exact:
    """The sum of w(n) / (n + shift)^order. Writing n - 1 for n lowers the shift by 1."""
    if (shift, order) in weight.known:
        return weight.known[shift, order]
    lower, (u, v) = shift - 1, weight.moves
    if weight.plain:  # H_(n - 1) = H_n - 1/n
        return (
            _pole_sum(weight, lower, order) - _monic_total(weight.plain, None, [0, *[lower] * order])
        ) / weight.ratio
    return _monic_total(weight, v, [u, *[lower] * order]) / weight.ratio - 1 / shift**order
