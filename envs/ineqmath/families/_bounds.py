"""The wording and the answer of a bound problem."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm, prod
from typing import Any

from math_gym.episode.generated import Rng, Solution

from ... import _latex as latex

_ALPHABETS = {
    1: ("x", "a", "t"),
    2: ("xy", "ab", "uv"),
    3: ("xyz", "abc", "pqr"),
    4: ("abcd", "wxyz", "pqrs"),
    5: ("vwxyz", "pqrst"),
}


def variable_names(count: int, rng: Rng) -> str:
    return rng.choice(_ALPHABETS[count])


def as_radical(exponents: dict[int, Fraction]) -> tuple[Fraction, int, int]:
    """A product of powers of primes, as a multiple, a radicand and an index."""
    index = lcm(*(exponent.denominator for exponent in exponents.values()))
    parts = [(prime, *divmod(each.numerator * index // each.denominator, index)) for prime, each in exponents.items()]
    above = prod(prime**whole for prime, whole, _ in parts if whole > 0)
    below = prod(prime**-whole for prime, whole, _ in parts if whole < 0)
    return Fraction(above, below), prod(prime**rest for prime, _, rest in parts), index


def bound_solution(constant: str, certificate: Mapping[str, Any], shown: Sequence[int]) -> Solution | None:
    """None if the constant could be copied from the numbers `shown`, with or without their signs."""
    if constant in [str(abs(number)) for number in shown]:
        return None
    return Solution(f"C = {constant}", {"type": "bound", "certificate": certificate})


def bound_problem(
    rng: Rng, names: str, inequality: str, *, largest: bool, positive: bool, conditions: Sequence[str] = ()
) -> str:
    listed = ", ".join(names)
    kind = "positive real number" if positive else "real number"
    numbers = f"a {kind}" if len(names) == 1 else f"{kind}s"
    given = latex.listing([f"${condition}$" for condition in conditions])
    such_that = f" {rng.choice(('such that', 'satisfying', 'with'))} {given}" if conditions else ""
    verb = rng.choice(("Find", "Determine"))
    extreme = rng.choice(("largest", "greatest", "maximal") if largest else ("smallest", "least", "minimal"))
    ask = f"{verb} the {extreme} constant $C$"
    every = f"all such ${listed}$" if conditions else f"all ${listed}$"
    wording = rng.choice(
        (
            f"Let ${listed}$ be {numbers}{such_that}. {ask} such that the following inequality holds for {every}:",
            f"Let ${listed}$ be {numbers}{such_that}. {ask} for which the following inequality always holds:",
            f"{ask} such that the following inequality holds for all {kind}s ${listed}${such_that}:",
            f"{ask} with the property that, whenever ${listed}$ {'is' if len(names) == 1 else 'are'} {numbers}"
            f"{such_that}, we have",
        )
    )
    return (wording + latex.display(f"{inequality}.")).rstrip()
