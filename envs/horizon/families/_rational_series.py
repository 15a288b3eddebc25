"""The sum of P(n)/Q(n) over the positive integers, where Q has its zeros at integers, halves and quarters.

Partial fractions leave sums of 1/(n + a)^s. Each is a polygamma value at 1/4, 1/2, 3/4 or 1, less its first terms.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, evaluate, nonzero
from ._solutions import CLOSED_FORM_FORMAT, alternating_sum, closed_form_solution

_PI, _LOG, _PI2, _CATALAN, _PI3, _ZETA = "mp.pi", "mp.log(2)", "mp.pi**2", "mp.catalan", "mp.pi**3", "mp.zeta(3)"

# By s and 4x: the sum of 1/(k + x)^s over k >= 0. For s = 1 the harmonic series is taken off, as it cancels in all.
_SUMS: dict[tuple[int, int], dict[str, Fraction | int]] = {
    (1, 1): {_LOG: 3, _PI: Fraction(1, 2)},
    (1, 2): {_LOG: 2},
    (1, 3): {_LOG: 3, _PI: Fraction(-1, 2)},
    (1, 4): {},
    (2, 1): {_PI2: 1, _CATALAN: 8},
    (2, 2): {_PI2: Fraction(1, 2)},
    (2, 3): {_PI2: 1, _CATALAN: -8},
    (2, 4): {_PI2: Fraction(1, 6)},
    (3, 1): {_ZETA: 28, _PI3: 1},
    (3, 2): {_ZETA: 7},
    (3, 3): {_ZETA: 28, _PI3: -1},
    (3, 4): {_ZETA: 1},
}


@dataclass(frozen=True)
class _Level:
    orders: tuple[tuple[int, ...], ...]
    """The patterns of the poles' orders to draw from."""
    shifts: tuple[int, ...]
    """The values of 4a, for a pole at n = -a."""
    degree: int
    """Of P."""


_LEVELS = {
    1: _Level(((2, 1),), tuple(range(-2, 17, 2)), degree=1),
    2: _Level(((1, 1, 1), (2, 2), (2, 1, 1)), tuple(range(-3, 9)), degree=1),
    3: _Level(((2, 2, 1), (3, 1, 1), (3, 2)), tuple(range(-3, 7)), degree=2),
    4: _Level(((3, 2, 1), (2, 2, 1, 1), (3, 1, 1, 1)), tuple(range(-3, 5)), degree=2),
    5: _Level(((3, 2, 2, 1), (3, 2, 1, 1, 1), (2, 2, 1, 1, 1)), tuple(range(-3, 5)), degree=3),
}

_OPENINGS = (
    "Find a closed form for\n\n$$S = {series}.$$",
    "Let\n\n$$S = {series}.$$\n\nGive the exact value of $S$.",
    "The series\n\n$$S = {series}$$\n\nconverges. Express its sum in closed form.",
    "Sum the series exactly:\n\n$$S = {series}.$$",
    "Consider the constant\n\n$$S = {series}.$$\n\nWrite $S$ as a finite expression in classical constants.",
    "Determine the sum\n\n$$S = {series}$$\n\nas an explicit formula.",
)


@dataclass(frozen=True)
class Series:
    numerator: Polynomial
    factors: tuple[tuple[int, int, int], ...]
    """Q, as the triples (d, c, e) of its factors (dn + c)^e."""


class RationalSeries(Family[Series]):
    """The sum of a rational function over the positive integers, in closed form, by partial fractions.

    The levels go from two poles to five, and add poles at quarters and poles of the third order.
    """

    name = "rational_series"

    def draw(self, rng: Rng, level: int) -> Series | None:
        settings = _LEVELS[level]
        orders = rng.choice(settings.orders)
        shifts = [Fraction(shift, 4) for shift in rng.sample(settings.shifts, len(orders))]
        numerator = (*(nonzero(rng, 9) for _ in range(settings.degree)), rng.integer(1, 9))
        if gcd(*numerator) > 1 or not all(evaluate(numerator, -shift) for shift in shifts):
            return None
        factors = ((a.denominator, a.numerator, order) for a, order in zip(shifts, orders, strict=True))
        return Series(numerator, tuple(sorted(factors)))

    def solve(self, parameters: Series) -> Solution | None:
        parts = [(coefficient, constant) for constant, coefficient in _reduce(parameters).items() if coefficient]
        if not any(constant for _, constant in parts):
            return None
        value = sum((coefficient * _constants()[constant] for coefficient, constant in parts), Fraction(0))
        return closed_form_solution(parts, value)

    def state(self, parameters: Series, rng: Rng) -> str:
        index = rng.choice("nnkm")
        below = "".join(
            latex.power(f"({latex.polynomial((constant, slope), index)})" if constant else index, order)
            for slope, constant, order in sorted(parameters.factors, key=lambda factor: factor[1] != 0)
        )
        term = latex.fraction(latex.polynomial(parameters.numerator, index), below)
        opening = rng.choice(_OPENINGS).format(series=rf"\sum_{{{index}=1}}^{{\infty}} {term}")
        return f"{opening}\n\n{CLOSED_FORM_FORMAT}"

    def size(self, parameters: Series) -> int:
        return sum(order for _, _, order in parameters.factors)

    def key(self, parameters: Series) -> str:
        return repr((parameters.numerator, parameters.factors))


def _reduce(series: Series) -> dict[str, Fraction]:
    """The coefficient of each constant in the sum. The rational part has an empty name."""
    total = dict.fromkeys(_constants(), Fraction(0))
    for factor in series.factors:
        slope, constant, order = factor
        first = 4 + 4 * constant // slope  # four times the first value of n + a
        for power, weight in zip(range(order, 0, -1), _principal_part(series, factor), strict=True):
            for name, multiple in _SUMS[power, (first - 1) % 4 + 1].items():
                total[name] += weight * multiple
            total[""] -= weight * sum(Fraction(4, skipped) ** power for skipped in range(first - 4, 0, -4))
    return total


def _principal_part(series: Series, factor: tuple[int, int, int]) -> list[Fraction]:
    """The coefficients of 1/(n + a)^s at this factor's pole, from the highest s down to 1."""
    slope, constant, order = factor
    pole = Fraction(-constant, slope)
    taylor = [Fraction(0)] * order
    for coefficient in reversed(series.numerator):
        taylor = [pole * each + carry for each, carry in zip(taylor, [Fraction(coefficient), *taylor], strict=False)]
    for other in series.factors:
        if other != factor:
            value = other[0] * pole + other[1]
            for _ in range(other[2]):
                lower = Fraction(0)
                for position in range(order):
                    taylor[position] = lower = (taylor[position] - other[0] * lower) / value
    return [each / slope**order for each in taylor]


@cache
def _constants() -> dict[str, Fraction]:
    """Each to about 150 digits, in the order in which an answer lists them."""
    pi = 4 * alternating_sum(2, 1)
    return {
        _ZETA: alternating_sum(1, 3) * 4 / 3,
        _PI3: pi**3,
        _PI2: pi**2,
        _CATALAN: alternating_sum(2, 2),
        _PI: pi,
        _LOG: alternating_sum(1, 1),
        "": Fraction(1),
    }
