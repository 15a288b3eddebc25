"""Families in which each kind of problem is one function, which draws its numbers, solves it and writes it out.

Released tasks depend on every result here.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Polynomial, Rational, Surd, add, multiply
from ._contest import LARGEST, ContestFamily, Exact, as_surd, height, is_integer

_INNERMOST_CHOICE = re.compile(r"<<(?!<)((?:(?!<<|>>).)*)>>", re.DOTALL)
_SENTENCE_START = re.compile(r"(?:^|(?<=\. ))[a-z]")
_ECHO = re.compile(r"(?:^|\. )(We|Write|Suppose|Assume|It|Take|Choose)\b(?:(?!\. ).)*\. \1\b")
"""Two sentences running that open with the same conspicuous word."""
_REWORDINGS = 8


@dataclass(frozen=True)
class Problem:
    setting: str
    """Here and in `phrase`, `<<one;;another>>` offers wordings. They may nest, and never differ in mathematics.

    Copies of a choice that is written `<<=one;;another>>` all get the same wording.
    """
    phrase: str
    value: Exact
    ideas: int
    """How many steps of reasoning the solution chains."""
    key: object = None
    """What defines the problem, where different texts come to the same one."""
    may_be_large: bool = False
    """Whether an integer of four or five digits will do."""
    least: int | None = None
    """This and `most` replace the family's bounds."""
    most: int | None = None
    story: Callable[[Rng], tuple[str, str]] | None = None
    """Writes the setting and the phrase, where they draw names that are no part of the problem. It needs a `key`."""


@dataclass(frozen=True)
class Bounds:
    """Which values are tidy, by the sum of the integers in their simplest form, and how long to look for one."""

    tries: int = 30
    """Trying the same kind again keeps the share of one whose values are seldom tidy."""
    tries_for_rational: int = 0
    """The first tries, in which a surd won't do. Where most values are surds, most questions would end alike."""
    least: int = 12
    """Many problems would share a smaller sum."""
    least_integer: int = 0
    may_be_negative: bool = True

    def admit(self, problem: Problem) -> bool:
        whole = is_integer(problem.value)
        least = problem.least or max(self.least, self.least_integer * whole)
        most = problem.most or (99_999 if problem.may_be_large and whole else LARGEST)
        return least <= height(problem.value) <= most and (self.may_be_negative or Surd.of(0) < as_surd(problem.value))


POSITIVE = Bounds(tries=12, least=0, least_integer=10, may_be_negative=False)
"""For measures and counts that are seldom alike unless they are small integers."""

Kind = Callable[[Rng], Problem | None]
Kinds = Mapping[int, Sequence[Kind | tuple[Kind, int]]]


class TemplatedFamily(ContestFamily[Problem]):
    bounds: ClassVar[Bounds] = Bounds()

    @abstractmethod
    def kinds(self) -> Kinds:
        """Those of each level. One may be paired with its own number of tries."""

    def draw(self, rng: Rng, level: int) -> Problem | None:
        chosen = rng.choice(self.kinds()[level])
        kind, tries = chosen if isinstance(chosen, tuple) else (chosen, self.bounds.tries)
        for attempt in range(tries):
            if not (problem := kind(rng)) or not self.bounds.admit(problem):
                continue
            if attempt >= self.bounds.tries_for_rational or not as_surd(problem.value).multiple:
                return problem
        return None

    def value(self, parameters: Problem) -> Exact:
        return parameters.value

    def pose(self, parameters: Problem, rng: Rng) -> tuple[str, str]:
        texts = parameters.story(rng) if parameters.story else (parameters.setting, parameters.phrase)
        for _ in range(_REWORDINGS):
            setting, phrase = _worded(texts, rng)
            setting = _SENTENCE_START.sub(lambda found: found[0].upper(), setting.rstrip(" "))
            if not _ECHO.search(setting):
                break
        if phrase.startswith("$") and not is_integer(parameters.value):  # it will open a sentence
            noun = "sum" if phrase.startswith(r"$\sum") else "quantity"
            phrase = f"the {rng.choice(('value of', noun, 'number'))} {phrase}"
        return setting, phrase

    def size(self, parameters: Problem) -> int:
        return parameters.ideas

    def key(self, parameters: Problem) -> str:
        return repr(parameters.key or (parameters.setting, parameters.phrase))


def _worded(texts: Sequence[str], rng: Rng) -> list[str]:
    """Settles the choices from the innermost out."""
    settled: dict[str, str] = {}

    def choose(found: re.Match[str]) -> str:
        wording = rng.choice(found[1].removeprefix("=").split(";;"))
        return settled.setdefault(found[1], wording) if found[1].startswith("=") else wording

    def settle(text: str) -> str:
        text, choices = _INNERMOST_CHOICE.subn(choose, text)
        return settle(text) if choices else text

    return [settle(text) for text in texts]


def one_of(rng: Rng, setting: str, questions: Sequence[tuple[str, Exact]], ideas: int) -> Problem:
    """Each question is a phrase and its value."""
    return Problem(setting, *rng.choice(questions), ideas)


def integers(rng: Rng, count: int, low: int, high: int) -> tuple[int, ...]:
    return tuple(rng.integer(low, high) for _ in range(count))


def linear(slope: int, constant: Rational, variable: str) -> str:
    terms = [(slope, variable), (constant, "")]
    return latex.signed_sum(reversed(terms) if slope < 0 < constant else terms)


def plus(text: str, constant: Rational) -> str:
    return latex.signed_sum([(1, text), (constant, "")])


def raised(base: object, exponent: object) -> str:
    return str(base) if exponent == 1 else f"{base}^{{{exponent}}}"


def series(index: str, first: int, last: object, term: str) -> str:
    """A sum, which is infinite if `last` is None."""
    top = r"\infty" if last is None else last
    return rf"\sum_{{{index}={first}}}^{{{top}}} {term}"


def composed(outer: Polynomial, inner: Polynomial) -> Polynomial:
    return add(*(multiply((each,), *[inner] * power) for power, each in enumerate(outer)))
