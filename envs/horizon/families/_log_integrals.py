"""The integral from 0 to 1 of P(x) ln(x)^k / (1 - x^q), in closed form.

Expanding the denominator turns x^j into (-1)^k k! times the sum of 1/m^s, with s = k + 1, over every qth m from
j + 1 on. For q = 1, 2 or 4, such a sum is a rational combination of 1, zeta(s) and Dirichlet's beta(s).
"""

import math
from dataclasses import dataclass
from fractions import Fraction

from math_gym.episode.generated import Family, Rng, Solution

from ._solutions import CLOSED_FORM_FORMAT, alternating_sum, closed_form_solution, join_terms

_COEFFICIENTS = tuple(value for value in range(-12, 13) if value)
_LOGARITHMS = (r"\ln", r"\log")

# For each s: the constant that the answer is written with, and the function's value as a multiple of it.
_ZETA = {2: ("mp.pi**2", Fraction(1, 6)), 3: ("mp.zeta(3)", Fraction(1)), 4: ("mp.pi**4", Fraction(1, 90))}
_BETA = {2: ("mp.catalan", Fraction(1)), 3: ("mp.pi**3", Fraction(1, 32))}


@dataclass(frozen=True)
class _Level:
    shapes: tuple[tuple[int, int], ...]
    """The pairs (k, q) to draw from."""
    terms: int
    degree: int


_LEVELS = {
    1: _Level(((1, 1), (1, 2)), terms=2, degree=6),
    2: _Level(((1, 2), (1, 4), (2, 1)), terms=3, degree=6),
    3: _Level(((1, 4), (2, 2), (3, 1)), terms=4, degree=7),
    4: _Level(((2, 4), (3, 2)), terms=5, degree=8),
    5: _Level(((2, 4), (3, 4)), terms=6, degree=10),
}

_OPENINGS = (
    "Find a closed form for\n\n$$I = {integral}.$$",
    "Let\n\n$$I = {integral}.$$\n\nGive the exact value of $I$.",
    "The integral\n\n$$I = {integral}$$\n\nconverges. Express it in closed form.",
    "Evaluate exactly:\n\n$$I = {integral}.$$",
    "Consider the constant\n\n$$I = {integral}.$$\n\nWrite $I$ as a finite expression in classical constants.",
    "Determine the constant\n\n$$I = {integral}$$\n\nas an explicit formula.",
)


@dataclass(frozen=True)
class LogIntegral:
    terms: tuple[tuple[int, int], ...]
    """P, as pairs of an exponent and its coefficient, in rising order."""
    log_power: int
    period: int


class LogIntegrals(Family[LogIntegral]):
    """The closed form of an integral of a power of the logarithm times a rational function.

    The levels add terms, and raise the power and the period of the denominator.
    """

    name = "log_integrals"

    def draw(self, rng: Rng, level: int) -> LogIntegral | None:
        settings = _LEVELS[level]
        log_power, period = rng.choice(settings.shapes)
        exponents = sorted(rng.sample(range(settings.degree + 1), settings.terms))
        terms = {exponent: rng.choice(_COEFFICIENTS) for exponent in exponents}
        if (log_power, period) == (3, 4):
            # beta(4) has no closed form, so the last even power is made to cancel it.
            signs = {exponent: _character(exponent + 1) for exponent in exponents if exponent % 2 == 0}
            if len(signs) < 2:
                return None
            last = max(signs)
            terms[last] -= signs[last] * sum(sign * terms[exponent] for exponent, sign in signs.items())
            if terms[last] not in _COEFFICIENTS:
                return None
        return LogIntegral(tuple(terms.items()), log_power, period)

    def solve(self, parameters: LogIntegral) -> Solution | None:
        order = parameters.log_power + 1
        rational, zeta, beta = _reduce(parameters)
        if not zeta:
            return None
        parts = [(zeta * _ZETA[order][1], _ZETA[order][0])]
        if beta:
            parts.append((beta * _BETA[order][1], _BETA[order][0]))
        zeta_value = alternating_sum(1, order) / (1 - Fraction(2, 2**order))
        value = rational + zeta * zeta_value + beta * alternating_sum(2, order)
        return closed_form_solution([*parts, (rational, "")], value)

    def state(self, parameters: LogIntegral, rng: Rng) -> str:
        variable = rng.choice("xtuy")
        terms = parameters.terms[:: rng.choice((1, -1))]
        polynomial = join_terms(
            [(coefficient, _monomial(abs(coefficient), variable, power)) for power, coefficient in terms]
        )
        logarithm = f"{_power(rng.choice(_LOGARITHMS), parameters.log_power)} {variable}"
        denominator = f"1 - {_power(variable, parameters.period)}"
        integrand = rng.choice(
            (
                rf"\frac{{({polynomial}) {logarithm}}}{{{denominator}}}",
                rf"\frac{{{polynomial}}}{{{denominator}}} {logarithm}",
                rf"({polynomial}) \frac{{{logarithm}}}{{{denominator}}}",
            )
        )
        opening = rng.choice(_OPENINGS).format(integral=rf"\int_0^1 {integrand} \, d{variable}")
        return f"{opening}\n\nThe logarithm is the natural one. {CLOSED_FORM_FORMAT}"

    def size(self, parameters: LogIntegral) -> int:
        return len(parameters.terms) + parameters.log_power

    def key(self, parameters: LogIntegral) -> str:
        return repr((parameters.terms, parameters.log_power, parameters.period))


def _character(number: int) -> int:
    return (0, 1, 0, -1)[number % 4]


def _reduce(integral: LogIntegral) -> tuple[Fraction, Fraction, Fraction]:
    """The integral's coefficients of 1, zeta(s) and beta(s)."""
    order, period = integral.log_power + 1, integral.period
    evens = Fraction(1, 2**order)  # the share of zeta(s) that comes from even m
    shares = {
        1: [Fraction(1)],
        2: [evens, 1 - evens],
        4: [evens**2, (1 - evens) / 2, evens * (1 - evens), (1 - evens) / 2],
    }[period]
    rational = zeta = beta = Fraction(0)
    for exponent, coefficient in integral.terms:
        weight = coefficient * (-1) ** integral.log_power * math.factorial(integral.log_power)
        first = exponent + 1
        zeta += weight * shares[first % period]
        if period == 4:
            beta += Fraction(weight * _character(first), 2)
        rational -= weight * sum(Fraction(1, skipped**order) for skipped in range(first - period, 0, -period))
    return rational, zeta, beta


def _monomial(coefficient: int, variable: str, exponent: int) -> str:
    if exponent == 0:
        return str(coefficient)
    return f"{coefficient if coefficient > 1 else ''}{_power(variable, exponent)}"


def _power(base: str, exponent: int) -> str:
    return base if exponent == 1 else f"{base}^{{{exponent}}}"
