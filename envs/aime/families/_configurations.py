"""Families whose levels each offer a few configurations, one to a function. Released tasks depend on all of this."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational, Surd
from ._contest import ContestFamily, Exact

_OPTIONS = re.compile(r"\[([^][]*)\]")
_TRIES = 12


@dataclass(frozen=True)
class Problem:
    """In its text, `[this|that]` offers wordings, and equal brackets get the same one. So the text serves as a key."""

    setting: str
    phrase: str
    value: Exact
    steps: int
    """The ideas that the intended solution chains."""
    limit: int = 999
    """The most that the integers in the value's simplest form may add up to."""


Configuration = Callable[[Rng], Problem | None]


class ConfigurationFamily(ContestFamily[Problem]):
    """A subclass lists the configurations of each level."""

    @property
    @abstractmethod
    def levels(self) -> Mapping[int, Sequence[Configuration]]: ...

    def draw(self, rng: Rng, level: int) -> Problem | None:
        configuration = rng.choice(self.levels[level])
        for _ in range(_TRIES):  # or else a configuration that is seldom tidy would seldom be seen
            if (problem := configuration(rng)) and _is_tidy(problem):
                return problem
        return None

    def value(self, parameters: Problem) -> Exact:
        return parameters.value

    def pose(self, parameters: Problem, rng: Rng) -> tuple[str, str]:
        text = f"{parameters.setting}\0{parameters.phrase}"
        while found := _OPTIONS.search(text):
            text = text.replace(found[0], rng.choice(found[1].split("|")))
        setting, phrase = text.split("\0")
        return setting, phrase

    def key(self, parameters: Problem) -> str:
        return parameters.setting + parameters.phrase

    def size(self, parameters: Problem) -> int:
        return parameters.steps


def one_of(rng: Rng, setting: str, questions: Sequence[tuple[str, Exact]], steps: int) -> Problem:
    """Each question is a phrase and its value."""
    return Problem(setting, *rng.choice(questions), steps)


def integers(rng: Rng, count: int, low: int, high: int) -> list[int]:
    return [rng.integer(low, high) for _ in range(count)]


def root(square: Rational, times: Rational = 1, plus: Rational = 0) -> Surd:
    """The number `plus + times * sqrt(square)`."""
    return Surd.of(plus, Fraction(times, square.denominator), square.numerator * square.denominator)


def length(square: Rational) -> str:
    """The LaTeX of a length, from its square."""
    return latex.surd(root(square))


def heron(first: Rational, second: Rational, third: Rational) -> Rational:
    """Sixteen times a triangle's squared area, from its squared sides. It is positive only if there is a triangle."""
    return 4 * first * second - (first + second - third) ** 2


def _is_tidy(problem: Problem) -> bool:
    number = problem.value if isinstance(problem.value, Surd) else Surd.of(problem.value)
    if not number.multiple and number.rational.denominator == 1:
        return 10 <= number.rational <= problem.limit  # a smaller integer invites a guess
    denominator = lcm(number.rational.denominator, number.multiple.denominator)
    total = (abs(number.rational) + abs(number.multiple) + 1) * denominator + number.radicand
    return total <= problem.limit and Surd.of(0) < number
