"""Declaring validators, finding them, and what they may answer."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, TypeVar


class Invalid(Exception):
    """The object breaks a rule. The message is a clause that names the rule and a witness."""


@dataclass(frozen=True)
class Interval:
    """An irrational metric lies between these two, ends included."""

    low: int | Fraction
    high: int | Fraction

    def __post_init__(self) -> None:
        if not (isinstance(self.low, int | Fraction) and isinstance(self.high, int | Fraction)):
            raise TypeError(f"A metric is exact: an int or a Fraction, not {self.low!r} to {self.high!r}.")
        if self.low > self.high:
            raise ValueError("The interval's ends are out of order.")

    def encode(self) -> list[list[str]]:
        """As JSON data. Hexadecimal escapes Python's limit on the length of decimal integers."""
        return [[hex(end.numerator), hex(end.denominator)] for end in (self.low, self.high)]

    @classmethod
    def decode(cls, ends: Sequence[Sequence[str]]) -> "Interval":
        return cls(*(Fraction(int(numerator, 16), int(denominator, 16)) for numerator, denominator in ends))


Metric = int | Fraction | Interval | None


@dataclass(frozen=True)
class Uncertified:
    """The object passed a check that is not a proof. It keeps its reward, and the verdict says `why`."""

    why: str
    metric: Metric = None


Check = TypeVar("Check", bound=Callable[..., Metric | Uncertified])


@dataclass(frozen=True)
class Validator:
    problem: str
    check: Callable[..., Metric | Uncertified]
    parameters: Mapping[str, Any]
    limits: str

    @property
    def field(self) -> str:
        return self.check.__module__.rpartition(".")[2]

    def __call__(self, answer: object, **parameters: Any) -> Metric | Uncertified:
        """Check plain JSON data. `parameters` replace the problem's own, to try a smaller analogue."""
        return self.check(answer, **{**self.parameters, **parameters})


_declared: dict[str, Validator] = {}


def validator(problem: str, *, limits: str = "", **parameters: Any) -> Callable[[Check], Check]:
    """Declare that a function checks `problem` when given these keywords. Stack it to cover several problems.

    `limits` tells the policy, in the prompt, how large an object may be.
    """

    def declare(check: Check) -> Check:
        if problem in _declared:
            raise ValueError(f"The problem {problem} has two validators.")
        _declared[problem] = Validator(problem, check, parameters, limits)
        return check

    return declare


def find(field: str, problem: str) -> Validator:
    importlib.import_module(f".{field}", __package__)
    return _declared[problem]


@cache
def catalogue() -> Mapping[str, Validator]:
    """Every validator, by its problem's id or its family's name."""
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            importlib.import_module(f".{module.name}", __package__)
    return dict(_declared)
