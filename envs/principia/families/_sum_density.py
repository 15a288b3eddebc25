"""The density of a weighted sum of independent uniform variables.

A uniform density is a difference of two steps, so a convolution of n of them is a signed sum of truncated powers
(t - knot)^(n - 1), with a knot for each corner of the box.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from math import factorial, gcd, prod

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, add, multiply

_TRIES = 20


@dataclass(frozen=True)
class _Level:
    variables: int
    widest: int
    """The greatest length of the range of one weighted term."""
    pieces: range
    signed: bool


_LEVELS = {
    1: _Level(2, 12, range(2, 4), signed=False),
    2: _Level(3, 6, range(3, 6), signed=False),
    3: _Level(3, 8, range(6, 8), signed=True),
    4: _Level(4, 4, range(6, 9), signed=True),
    5: _Level(4, 6, range(9, 13), signed=True),
}

_SETTINGS = (
    "Let {names} be independent random variables, uniformly distributed on {ranges}, respectively.",
    "The random variables {names} are independent and uniform on the intervals {ranges}, respectively.",
    "Real numbers {names} are chosen independently and uniformly at random from {ranges}, respectively.",
    "A device takes independent readings {names}, whose distributions are uniform on {ranges}, respectively.",
)
_REQUESTS = (
    "Find the probability density function $f(t)$ of ${total}$.",
    "Put ${total}$. Determine the density $f(t)$ of ${name}$.",
    "What is the probability density $f(t)$ of the random variable ${total}$?",
    "The combination ${total}$ has a density $f(t)$. Compute it.",
)
_FORMS = (
    "Give it as a continuous piecewise polynomial function of $t$ on the whole real line.",
    "Write the answer as a continuous function defined by cases, covering every real $t$.",
)


@dataclass(frozen=True)
class WeightedSum:
    terms: tuple[tuple[int, int, int], ...]
    """Each variable's weight, and the two ends of its interval."""


class SumDensity(Family[WeightedSum]):
    """The density of a weighted sum of independent uniform variables, as a piecewise polynomial.

    The levels go from two variables to four, and add negative weights and more pieces.
    """

    name = "sum_density"

    def draw(self, rng: Rng, level: int) -> WeightedSum | None:
        settings = _LEVELS[level]
        for _ in range(_TRIES):
            drawn = WeightedSum(tuple(_term(rng, settings) for _ in range(settings.variables)))
            signs = {weight > 0 for weight, _, _ in drawn.terms}
            if len(signs) == 1 + settings.signed and len(_knots(drawn)) - 1 in settings.pieces:
                return WeightedSum(tuple(sorted(drawn.terms)))
        return None

    def solve(self, parameters: WeightedSum) -> Solution:
        degree = len(parameters.terms) - 1
        scale = factorial(degree) * prod(abs(weight) * (high - low) for weight, low, high in parameters.terms)
        piece: Polynomial = ()
        cases = []
        for (start, count), (end, _) in pairwise(_knots(parameters)):
            piece = add(piece, multiply((count,), *[(-start, 1)] * degree))
            common = gcd(scale, *piece)
            formula = latex.fraction(latex.polynomial(tuple(each // common for each in piece), "t"), scale // common)
            cases.append(rf"{formula} & {start} \le t < {end}")
        body = r" \\ ".join([*cases, r"0 & \text{otherwise}"])
        return Solution(rf"\begin{{cases}} {body} \end{{cases}}")

    def state(self, parameters: WeightedSum, rng: Rng) -> str:
        terms = rng.shuffled(parameters.terms)
        while terms[0][0] < 0:
            terms.append(terms.pop(0))
        alphabet = rng.choice(("XYZW", "ABCD", ("X_1", "X_2", "X_3", "X_4"), ("U_1", "U_2", "U_3", "U_4")))
        names, name = alphabet[: len(terms)], rng.choice("ST")
        total = latex.signed_sum((weight, letter) for (weight, _, _), letter in zip(terms, names, strict=True))
        setting = rng.choice(_SETTINGS).format(
            names=latex.listing([f"${letter}$" for letter in names]),
            ranges=latex.listing([f"$[{low}, {high}]$" for _, low, high in terms]),
        )
        request = rng.choice(_REQUESTS).format(total=f"{name} = {total}", name=name)
        return f"{setting} {request} {rng.choice(_FORMS)}"

    def size(self, parameters: WeightedSum) -> int:
        return len(parameters.terms) * (len(_knots(parameters)) - 1)

    def key(self, parameters: WeightedSum) -> str:
        return repr(parameters.terms)


def _term(rng: Rng, settings: _Level) -> tuple[int, int, int]:
    width = rng.integer(1, settings.widest)
    weight = rng.choice([each for each in range(1, 7) if width % each == 0])
    low = rng.integer(-3, 2)
    return weight * (rng.choice((-1, 1)) if settings.signed else 1), low, low + width // weight


def _knots(total: WeightedSum) -> list[tuple[int, int]]:
    """Where the formula changes, in rising order, each with the signed count of its corners."""
    counts = Counter({0: 1})
    for weight, low, high in total.terms:
        start, end = sorted((weight * low, weight * high))
        previous, counts = counts, Counter()
        for knot, count in previous.items():
            counts[knot + start] += count
            counts[knot + end] -= count
    return sorted((knot, count) for knot, count in counts.items() if count)
