"""Counting and probability families whose levels each mix a few scenarios, and the wording that they share.

Released tasks depend on every result here.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational
from ._contest import ContestFamily

WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
ORDINALS = ("zeroth", "first", "second", "third", "fourth", "fifth", "sixth")
_NAMES = (
    "Amara Bruno Chidi Dalia Emeka Farah Goran Hana Imre Jun Kavya Lars Mei Nadia Omar Priya Quinn Rosa Sven Talia "
    "Umar Vera Wendell Ximena Yosef Zora Anika Boris Celia Dmitri Esther Felix Greta Hugo Ines Jamal Keiko Lucia"
)
_COLOURS = ("red", "blue", "green", "yellow", "white", "black", "purple", "gray", "pink", "brown", "silver", "gold")
_CHOICE = re.compile(r"\[([^][]*)\]")


class Scenario(ABC):
    """One configuration with its numbers. A subclass is a frozen dataclass, whose `repr` identifies the problem."""

    heights: ClassVar[range] = range(20, 1000)
    """What the number may be, or what a fraction's two parts may add up to."""

    @abstractmethod
    def value(self) -> Rational | None:
        """The number asked for, or None if the problem is degenerate."""

    @abstractmethod
    def pose(self, rng: Rng) -> tuple[str, str]:
        """The setting and the phrase for the number. In both, `[this|that]` stands for one of the alternatives."""

    @abstractmethod
    def ideas(self) -> int:
        """How many separate ideas a solution chains."""

    @cached_property
    def tidy_value(self) -> Rational | None:
        """The value, unless it is unwieldy or so simple that it could be guessed."""
        value = self.value()
        return value if value and value > 0 and height(value) in self.heights else None


Levels = dict[int, tuple[tuple[Callable[[Rng, int], Scenario], int], ...]]


class ScenarioFamily(ContestFamily[Scenario]):
    """A subclass only lists the scenarios of each level."""

    @abstractmethod
    def levels(self) -> Levels:
        """How to draw each scenario, and how many tries it gets: one that is seldom tidy would otherwise be rare."""

    def draw(self, rng: Rng, level: int) -> Scenario:
        draw, tries = rng.choice(self.levels()[level])
        for _ in range(tries - 1):
            if (scenario := draw(rng, level)).tidy_value:
                return scenario
        return draw(rng, level)

    def value(self, parameters: Scenario) -> Rational | None:
        return parameters.tidy_value

    def pose(self, parameters: Scenario, rng: Rng) -> tuple[str, str]:
        setting, subject = parameters.pose(rng)
        return _worded(setting, rng), _worded(subject, rng)

    def size(self, parameters: Scenario) -> int:
        return parameters.ideas()


def height(value: Rational) -> int:
    return value.numerator + (value.denominator if value.denominator > 1 else 0)


def chance(rng: Rng, largest: int) -> Fraction:
    """A probability with a denominator up to `largest`."""
    denominator = rng.integer(3, largest)
    return Fraction(rng.integer(1, denominator - 1), denominator)


def integers(rng: Rng, count: int, low: int, high: int) -> tuple[int, ...]:
    return tuple(rng.integer(low, high) for _ in range(count))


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


def _worded(text: str, rng: Rng) -> str:
    """Settles the alternatives from the innermost out, then the capitals that they leave open."""
    while "[" in text:
        text = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), text)
    return re.sub(r"(?<=\. )[a-z]", lambda found: found[0].upper(), text)
