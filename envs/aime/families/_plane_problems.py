"""What the families of plane geometry share: drawing a tidy problem from a table of figures, and a triangle's measures.

Released tasks depend on every result here.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, isqrt, lcm

from math_gym.episode.generated import Rng

from ..._algebra import Rational, Surd
from ._contest import ContestFamily
from ._plane_words import squared, worded

_TRIES = 100
_TRIES_FOR_RATIONAL = 3
"""Most values are surds, and without a head start for the rest, most questions would end alike."""
_LARGEST = 999
_PRIMES = [n for n in range(2, _LARGEST) if all(n % factor for factor in range(2, isqrt(n) + 1))]


@dataclass(frozen=True)
class Problem:
    steps: int
    """How many results a solution chains."""
    setting: str
    """With its choices of wording still open, as `subject` has too."""
    subject: str
    value: Surd


Figure = Callable[[Rng], Problem | None]
"""Draws the numbers of one configuration. None if no figure has them."""


class PlaneFamily(ContestFamily[Problem]):
    """A subclass lists the figures of each level."""

    @property
    @abstractmethod
    def figures(self) -> Sequence[Sequence[Figure]]:
        """Those of level 1 come first."""

    def draw(self, rng: Rng, level: int) -> Problem | None:
        figure = rng.choice(self.figures[level - 1])
        # The figure stays, so that one whose numbers are seldom tidy keeps its share of the level.
        for attempt in range(_TRIES):
            problem = figure(rng)
            if problem and _is_tidy(problem.value) and (attempt >= _TRIES_FOR_RATIONAL or not problem.value.multiple):
                return problem
        return None

    def value(self, parameters: Problem) -> Surd:
        return parameters.value

    def pose(self, parameters: Problem, rng: Rng) -> tuple[str, str]:
        return worded(parameters.setting, parameters.subject, rng)

    def size(self, parameters: Problem) -> int:
        return parameters.steps

    def key(self, parameters: Problem) -> str:
        return f"{parameters.setting} {parameters.subject}"


def _is_tidy(value: Surd) -> bool:
    denominator = lcm(value.rational.denominator, value.multiple.denominator)
    return (abs(value.rational) + abs(value.multiple) + 1) * denominator + value.radicand <= _LARGEST


def root(square: Rational, plus: Rational = 0, times: Rational = 1) -> Surd | None:
    """`plus + times * sqrt(square)`, or None if the radicand has too large a prime to be tidy."""
    rest, radicand = square.numerator * square.denominator, 1
    whole = rest
    for prime in _PRIMES:
        if rest == 1:
            break
        while rest % prime == 0:
            rest //= prime
            radicand = radicand * prime if radicand % prime else radicand // prime
    if rest > 1 or radicand > _LARGEST:
        return None
    return Surd.of(plus, Fraction(isqrt(whole // radicand), square.denominator) * times, radicand)


def ask(rng: Rng, steps: int, setting: str, values: Mapping[str, Surd | None]) -> Problem | None:
    """A problem that asks for one of the quantities."""
    subject, value = rng.choice(list(values.items()))
    return Problem(steps, setting, subject, value) if value else None


def ask_root(rng: Rng, steps: int, setting: str, squares: Mapping[str, Rational]) -> Problem | None:
    """The same from each quantity's square. Where only the square is rational, it is asked for if it is tidy."""
    subject, square = rng.choice(list(squares.items()))
    value = root(square)
    if value and value.multiple and _is_tidy(Surd.of(square)):
        subject, value = squared(subject), Surd.of(square)
    return Problem(steps, setting, subject, value) if value else None


def integers(rng: Rng, count: int, low: int, high: int) -> list[int]:
    return [rng.integer(low, high) for _ in range(count)]


def ratio(rng: Rng, largest: int) -> tuple[int, int]:
    first, second = integers(rng, 2, 1, largest)
    return first // gcd(first, second), second // gcd(first, second)


def cosine(rng: Rng, largest: int) -> Fraction:
    """Of an angle that is not right, with a denominator up to `largest`."""
    denominator = rng.integer(2, largest)
    return Fraction(rng.choice((1, 1, -1)) * rng.integer(1, denominator - 1), denominator)


def sides(rng: Rng, longest: int) -> tuple[int, int, int]:
    """BC, CA and AB of a scalene triangle with AB < CA, so that its mirror image is never drawn."""
    while True:
        a, b, c = integers(rng, 3, 3, longest)
        if c < b and b - c < a < b + c and a not in (b, c):
            return a, b, c


def heron(a2: Rational, b2: Rational, c2: Rational) -> Fraction:
    """A triangle's squared area from its squared sides. It is positive exactly when they make a triangle."""
    return Fraction(4 * a2 * b2 - (a2 + b2 - c2) ** 2, 16)


def stewart(left2: Rational, right2: Rational, near: Rational, far: Rational) -> Fraction:
    """A cevian's square, from the squares of the sides at its vertex and the parts of the base next to each."""
    return Fraction(left2 * far + right2 * near, near + far) - near * far
