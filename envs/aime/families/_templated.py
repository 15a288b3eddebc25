"""Families in which each kind of problem is one function, which draws its numbers, solves it and writes it out.

Released tasks depend on every result here.
"""

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from math import lcm

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Polynomial, Rational, Surd, add, multiply
from ._contest import ContestFamily, Exact

_TRIES = 30
_INNERMOST_CHOICE = re.compile(r"<<((?:(?!<<|>>).)*)>>", re.DOTALL)


@dataclass(frozen=True)
class Problem:
    setting: str
    """Here and in `phrase`, `<<one;;another>>` offers wordings. They may nest, and never differ in mathematics."""
    phrase: str
    value: Exact
    ideas: int
    """How many steps of reasoning the solution chains."""
    key: object = None
    """What defines the problem, where different texts come to the same one."""
    may_be_large: bool = False
    """Whether an integer of four or five digits will do."""
    least: int = 12
    """The integers in the value must add up to this, since many problems would share a smaller sum."""


Kind = Callable[[Rng], Problem | None]


class TemplatedFamily(ContestFamily[Problem]):
    @abstractmethod
    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        """Those of each level."""

    def draw(self, rng: Rng, level: int) -> Problem | None:
        kind = rng.choice(self.kinds()[level])
        # Trying the same kind again keeps the share of one whose values are seldom tidy.
        return next((problem for _ in range(_TRIES) if (problem := kind(rng)) and _is_tidy(problem)), None)

    def value(self, parameters: Problem) -> Exact:
        return parameters.value

    def pose(self, parameters: Problem, rng: Rng) -> tuple[str, str]:
        phrase = parameters.phrase
        if phrase.startswith("$") and not _is_integer(_as_surd(parameters.value)):  # it will open a sentence
            noun = "sum" if phrase.startswith(r"$\sum") else "quantity"
            phrase = f"the <<value of;;{noun};;number>> {phrase}"
        return _worded(parameters.setting, rng), _worded(phrase, rng)

    def size(self, parameters: Problem) -> int:
        return parameters.ideas

    def key(self, parameters: Problem) -> str:
        return repr(parameters.key or (parameters.setting, parameters.phrase))


def _worded(text: str, rng: Rng) -> str:
    while "<<" in text:
        text = _INNERMOST_CHOICE.sub(lambda found: rng.choice(found[1].split(";;")), text)
    return text


def _is_tidy(problem: Problem) -> bool:
    value = _as_surd(problem.value)
    denominator = lcm(value.rational.denominator, value.multiple.denominator)
    parts = [int(abs(part) * denominator) for part in (value.rational, value.multiple)] + [value.radicand, denominator]
    most = 99_999 if problem.may_be_large and _is_integer(value) else 999
    return problem.least <= sum(part for part in parts if part > 1) <= most


def _as_surd(value: Exact) -> Surd:
    return value if isinstance(value, Surd) else Surd.of(value)


def _is_integer(value: Surd) -> bool:
    return value.rational.denominator == 1 and not value.multiple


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
