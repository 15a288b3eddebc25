"""Counting and probability problems that are told as stories, and the wording that they share.

Released tasks depend on every result here.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import ClassVar

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational
from ._templated import Kinds, Problem

WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
ORDINALS = ("zeroth", "first", "second", "third", "fourth", "fifth", "sixth")
_NAMES = (
    "Amara Bruno Chidi Dalia Emeka Farah Goran Hana Imre Jun Kavya Lars Mei Nadia Omar Priya Quinn Rosa Sven Talia "
    "Umar Vera Wendell Ximena Yosef Zora Anika Boris Celia Dmitri Esther Felix Greta Hugo Ines Jamal Keiko Lucia"
)
_COLOURS = ("red", "blue", "green", "yellow", "white", "black", "purple", "gray", "pink", "brown", "silver", "gold")


class Scenario(ABC):
    """One configuration with its numbers. A subclass is a frozen dataclass, whose `repr` identifies the problem."""

    heights: ClassVar[range] = range(20, 1000)
    """What the number may be, or what a fraction's two parts may add up to."""

    @abstractmethod
    def value(self) -> Rational | None:
        """The number asked for, or None if the problem is degenerate."""

    @abstractmethod
    def pose(self, rng: Rng) -> tuple[str, str]:
        """The setting and the phrase for the number. Both may offer wordings, as a `Problem` does."""

    @abstractmethod
    def ideas(self) -> int:
        """How many separate ideas a solution chains."""


Draw = Callable[[Rng, int], Scenario]


def staged(levels: Mapping[int, Sequence[tuple[Draw, int]]]) -> Kinds:
    """A family's kinds, from how to draw each scenario at a level and how many tries it gets."""
    return {level: [(partial(_problem, draw, level), tries) for draw, tries in row] for level, row in levels.items()}


def _problem(draw: Draw, level: int, rng: Rng) -> Problem | None:
    scenario = draw(rng, level)
    if (value := scenario.value()) is None or value <= 0:
        return None
    least, most = scenario.heights[0], scenario.heights[-1]
    return Problem("", "", value, scenario.ideas(), key=scenario, least=least, most=most, story=scenario.pose)


def chance(rng: Rng, largest: int) -> Fraction:
    """A probability with a denominator up to `largest`."""
    denominator = rng.integer(3, largest)
    return Fraction(rng.integer(1, denominator - 1), denominator)


def names(rng: Rng, count: int) -> list[str]:
    return rng.sample(_NAMES.split(), count)


def colours(rng: Rng, count: int) -> list[str]:
    return rng.sample(_COLOURS, count)


def shown(value: Rational) -> str:
    return f"${latex.number(value)}$"


def listed(values: Iterable[Rational], last: str = "and") -> str:
    return latex.listing([shown(each) for each in values]).replace(" and ", f" {last} ")


def counted(count: int, noun: str) -> str:
    return f"${count}$ {noun}{'s' * (count != 1)}"


def stock(counts: Sequence[int], kinds: Sequence[str], noun: str) -> str:
    """Such as "$3$ red and $4$ blue balls"."""
    if 1 in counts:
        return latex.listing([counted(count, f"{kind} {noun}") for count, kind in zip(counts, kinds, strict=True)])
    return latex.listing([f"${count}$ {kind}" for count, kind in zip(counts, kinds, strict=True)]) + f" {noun}s"
