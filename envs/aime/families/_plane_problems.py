"""What the families of plane geometry share: their bounds, the lettering of a figure, and ways to draw its numbers.

Released tasks depend on every result here.
"""

from collections.abc import Mapping
from fractions import Fraction
from math import gcd, lcm

from math_gym.episode.generated import Rng

from ..._algebra import Rational, Surd
from ._contest import LARGEST, height
from ._measures import root
from ._plane_words import lettered, squared
from ._templated import Bounds, Problem, TemplatedFamily, integers

_SMALL_PRIMES = lcm(*range(1, LARGEST))
"""Its prime factors are the primes that a tidy value can show."""


class PlaneFamily(TemplatedFamily):
    bounds = Bounds(tries=100, tries_for_rational=3, least=0)

    def pose(self, parameters: Problem, rng: Rng) -> tuple[str, str]:
        return lettered(*super().pose(parameters, rng), rng)


def small_root(square: Rational, times: Rational = 1, plus: Rational = 0) -> Surd | None:
    """As `root`, or None if it can't be tidy. A large prime is noticed without the cost of finding it."""
    whole = square.numerator * square.denominator
    if pow(_SMALL_PRIMES, whole.bit_length(), whole):
        return None
    value = root(square, times, plus)
    return value if value.radicand <= LARGEST else None


def ask(rng: Rng, ideas: int, setting: str, values: Mapping[str, Surd | None]) -> Problem | None:
    """A problem that asks for one of the quantities."""
    phrase, value = rng.choice(list(values.items()))
    return Problem(setting, phrase, value, ideas) if value else None


def ask_root(rng: Rng, ideas: int, setting: str, squares: Mapping[str, Rational]) -> Problem | None:
    """The same from each quantity's square. Where only the square is rational, it is asked for if it is tidy."""
    phrase, square = rng.choice(list(squares.items()))
    value = small_root(square)
    if value and value.multiple and height(square) <= LARGEST:
        phrase, value = squared(phrase), Surd.of(square)
    return Problem(setting, phrase, value, ideas) if value else None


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
