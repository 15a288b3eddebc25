"""The sharp bound on one weighted sum of powers, given another, from Hölder's inequality."""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import prime_powers
from ._bounds import as_radical, bound_problem, bound_solution, variable_names

# The variables, and the choices of (high, low, root): the two exponents are high/root and low/root.
_LEVELS = {
    1: (2, ((2, 1, 1), (3, 1, 1), (3, 2, 1))),
    2: (3, ((3, 1, 1), (3, 2, 1))),
    3: (3, ((3, 1, 3), (3, 2, 3), (3, 2, 2), (3, 1, 2), (4, 1, 2))),
    4: (4, ((3, 1, 3), (3, 2, 3), (3, 2, 2), (4, 1, 2), (4, 3, 3))),
    5: (5, ((3, 1, 2), (4, 1, 2), (4, 3, 2), (4, 3, 3), (5, 2, 2), (5, 3, 3))),
}
_RATIOS = tuple(Fraction(m, n) for m in range(1, 6) for n in range(1, 4) if gcd(m, n) == 1)
_LARGEST_SHOWN = 250
_LARGEST_IN_ANSWER = 1000
_TRIES = 20
"""At a given value that makes the answer tidy, before the draw is given up."""


@dataclass(frozen=True)
class PowerSums:
    high: int
    low: int
    root: int
    terms: tuple[tuple[int, int, Fraction], ...]
    """Each variable's coefficient at the high and at the low power, and its root at equality, up to a common factor."""
    high_is_given: bool
    given: int


class PowerMean(Family[PowerSums]):
    """Bound one weighted sum of powers, given another, by Hölder's inequality, with equality at unequal values.

    The levels go from two variables to five, with more distinct ratios of weights, and bring in fractional exponents.
    """

    name = "power_mean"

    def draw(self, rng: Rng, level: int) -> PowerSums | None:
        # At level 1, five attempts in six fail, which would leave a held-out task too few draws.
        return self._attempt(rng, level) or self._attempt(rng, level)

    def _attempt(self, rng: Rng, level: int) -> PowerSums | None:
        count, exponents = _LEVELS[level]
        high, low, root = rng.choice(exponents)
        ratios = [each for each in _RATIOS if max(each.numerator, each.denominator) ** high <= _LARGEST_SHOWN]
        terms = []
        for ratio in rng.sample(ratios, count):
            m, n = ratio.numerator, ratio.denominator
            above, below = n**high, n**low * m ** (high - low)
            scale = rng.integer(1, min(7 if count < 4 else 4, _LARGEST_SHOWN // max(above, below)))
            terms.append((scale * above, scale * below, ratio))
        if gcd(*(a for a, _, _ in terms)) > 1 or gcd(*(b for _, b, _ in terms)) > 1:
            return None
        high_is_given, total = rng.integer(0, 2) > 0, _total(terms, low)
        divisors = [each for each in range(1, _LARGEST_SHOWN + 1) if total % each == 0]
        for _ in range(_TRIES):
            given = rng.choice(divisors) * rng.integer(1, 9)
            drawn = PowerSums(high, low, root, tuple(terms), high_is_given, given)
            multiple, radicand, _ = _constant(drawn, total)
            tidy = max(multiple.numerator, multiple.denominator, radicand) <= _LARGEST_IN_ANSWER
            if tidy and given <= 2 * _LARGEST_SHOWN and given != total:
                return drawn
        return None

    def solve(self, parameters: PowerSums) -> Solution | None:
        constant = latex.radical(*_constant(parameters, _total(list(parameters.terms), parameters.low)))
        certificate = {"root": parameters.root, "ratios": [str(ratio) for _, _, ratio in parameters.terms]}
        shown = [parameters.given, *range(6), *(each for a, b, _ in parameters.terms for each in (a, b))]
        return bound_solution(constant, certificate, shown)

    def state(self, parameters: PowerSums, rng: Rng) -> str:
        names = variable_names(len(parameters.terms), rng)
        named = list(zip(names, parameters.terms, strict=True))
        high = latex.signed_sum((a, _power(name, parameters.high, parameters.root)) for name, (a, _, _) in named)
        low = latex.signed_sum((b, _power(name, parameters.low, parameters.root)) for name, (_, b, _) in named)
        fixed, inequality = (high, rf"{low} \leq C") if parameters.high_is_given else (low, rf"{high} \geq C")
        conditions = [f"{fixed} = {parameters.given}"]
        largest = not parameters.high_is_given
        return bound_problem(rng, names, inequality, largest=largest, positive=True, conditions=conditions)

    def size(self, parameters: PowerSums) -> int:
        return len(parameters.terms) + (parameters.root > 1)

    def key(self, parameters: PowerSums) -> str:
        """Unchanged by reordering the variables, or by replacing them with their roots."""
        coefficients = sorted((a, b) for a, b, _ in parameters.terms)
        return repr((parameters.high, parameters.low, coefficients, parameters.high_is_given, parameters.given))


def _total(terms: list[tuple[int, int, Fraction]], low: int) -> int:
    """The value of both sums where the roots of the variables are the ratios themselves."""
    return sum(b * ratio.numerator**low // ratio.denominator**low for _, b, ratio in terms)


def _constant(parameters: PowerSums, total: int) -> tuple[Fraction, int, int]:
    """The multiple, the radicand and the index of C, found by scaling the ratios until they meet the condition."""
    share = Fraction(parameters.low, parameters.high) ** (1 if parameters.high_is_given else -1)
    powers = {prime: share * power for prime, power in prime_powers(Fraction(parameters.given, total)).items()}
    multiple, radicand, index = as_radical(powers)
    return total * multiple, radicand, index


def _power(name: str, exponent: int, root: int) -> str:
    whole, rest = divmod(exponent, root)
    if not rest:
        return latex.power(name, whole)
    if root == 2:
        return rf"{latex.power(name, whole)}\sqrt{{{name}}}"
    return rf"\sqrt[{root}]{{{latex.power(name, exponent)}}}"
