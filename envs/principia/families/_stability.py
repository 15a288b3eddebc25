"""The condition on two positive parameters for all roots of a polynomial to lie in a left half-plane."""

from dataclasses import dataclass
from math import comb, gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, add, evaluate, multiply
from ._resultant import resultant

Coefficient = tuple[int, int, int]
"""A constant, and the multiples of the parameters a and b."""

# The degree, and the number of coefficients that hold a
_SHAPES = {1: (3, 1), 2: (3, 2), 3: (4, 1), 4: (4, 2), 5: (4, 3)}


@dataclass(frozen=True)
class System:
    coefficients: tuple[Coefficient, ...]
    """Of a monic polynomial in z + margin, from the constant term up. All are positive when a and b are."""
    margin: int
    """The real parts must be less than minus this."""


class Stability(Family[System]):
    """Find the inequality in two positive parameters under which every root of a polynomial has negative real part.

    The levels go from a cubic to a quartic, put a parameter into more coefficients, and lastly move the half-plane.
    """

    name = "stability"

    def draw(self, rng: Rng, level: int) -> System | None:
        degree, count = _SHAPES[level]
        with_b = rng.choice((0, 1, 2) if degree == 3 else (0, 2))  # the determinant is linear in these coefficients
        with_a = rng.sample((power for power in range(degree) if count > 1 or power != with_b), count)
        coefficients = []
        for power in range(degree):
            a = rng.integer(1, 2 if level == 5 else 4) if power in with_a else 0
            b = rng.integer(1, 4) if power == with_b else 0
            coefficients.append((rng.integer(0 if a or b else 1, 9 if power < 3 else 5), a, b))
        return System((*coefficients, (1, 0, 0)), rng.choice((1, 1, 2)) if level == 5 else 0)

    def solve(self, parameters: System) -> Solution | None:
        free = _hurwitz(parameters, 0)
        slope = add(_hurwitz(parameters, 1), multiply(free, (-1,)))
        if not any(evaluate(free, a) * evaluate(slope, a) < 0 for a in (1, 2, 3)):
            return None  # the condition might hold always, or never
        if not resultant(free, slope) or max(len(free), len(slope)) < 2:
            return None  # it factors, or is free of a
        common = gcd(*free, *slope)
        terms = [(i + j, i, each // common) for j, part in enumerate((free, slope)) for i, each in enumerate(part)]
        named = [(each, latex.power("a", i) + "b" * (total - i)) for total, i, each in sorted(terms, reverse=True)]
        larger, smaller = (
            latex.signed_sum((side * each, name) for each, name in named if side * each > 0) for side in (1, -1)
        )
        return Solution(f"{smaller} < {larger}" if larger.isdigit() else f"{larger} > {smaller}")

    def state(self, parameters: System, rng: Rng) -> str:
        coefficients, margin = _expanded(parameters), parameters.margin
        powers = range(len(coefficients))
        z = rng.choice("zzsx")
        polynomial = _combination(coefficients, [latex.power(z, power) for power in powers])
        derivatives = _combination(coefficients, ["y" + "'" * power if power < 4 else "y^{(4)}" for power in powers])
        part = f"real part less than ${-margin}$" if margin else "negative real part"
        growth = f"e^{{{margin}t}}" if margin > 1 else "e^t" * margin
        claim = rng.choice(
            (
                f"every complex root of{latex.display(polynomial)}has {part}",
                f"all complex solutions ${z}$ of{latex.display(f'{polynomial} = 0')}have {part}",
                f"every solution $y(t)$ of the differential equation{latex.display(f'{derivatives} = 0')}"
                rf"satisfies ${growth}y(t) \to 0$ as $t \to \infty$",
            )
        )
        question = rng.choice(
            (
                f"Let $a$ and $b$ be positive real numbers. Find the necessary and sufficient condition under which "
                f"{claim}.",
                f"For which positive real numbers $a$ and $b$ is it true that {claim}?",
                f"Determine all pairs of positive real numbers $a$ and $b$ such that {claim}.",
            )
        )
        return (
            f"{question} {rng.choice(('Give', 'Write'))} the answer as one polynomial inequality in $a$ and $b$, of "
            "the least possible degree, without restating that they are positive."
        )

    def size(self, parameters: System) -> int:
        """Twice the degree, plus the number of coefficients shown that hold a."""
        return 2 * (len(parameters.coefficients) - 1) + sum(a > 0 for _, a, _ in _expanded(parameters))


def _hurwitz(system: System, b: int) -> Polynomial:
    """As a polynomial in a. With positive coefficients, a cubic or quartic is stable exactly when this is positive."""
    c = [(constant + b * times_b, times_a) for constant, times_a, times_b in system.coefficients]
    if len(c) == 4:
        return add(multiply(c[2], c[1]), multiply(c[0], (-1,)))
    return add(multiply(c[3], c[2], c[1]), multiply(c[1], c[1], (-1,)), multiply(c[3], c[3], c[0], (-1,)))


def _expanded(system: System) -> list[Coefficient]:
    """The coefficients in powers of z."""
    count = len(system.coefficients)
    expanded = []
    for power in range(count):
        weights = [(k, comb(k, power) * system.margin ** (k - power)) for k in range(power, count)]
        constant, a, b = (sum(weight * system.coefficients[k][part] for k, weight in weights) for part in range(3))
        expanded.append((constant, a, b))
    return expanded


def _combination(coefficients: list[Coefficient], factors: list[str]) -> str:
    terms = []
    for (constant, a, b), factor in zip(coefficients, factors, strict=True):
        text = latex.signed_sum([(a, "a"), (b, "b"), (constant, "")])
        terms.append(
            f"({text}){factor}" if factor and "+" in text else factor if factor and text == "1" else text + factor
        )
    return " + ".join(reversed(terms))
