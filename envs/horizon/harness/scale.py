"""The run that gives the result. It looks out for the tiny and the huge, of which corrections and limits are made."""

from collections.abc import Iterator, Sequence
from types import CodeType
from typing import Any

from mpmath import mp

from .formula import Run, is_number
from .rule import ELEMENTARY, HYPERGEOMETRIC, MIN_MAGNITUDE, MIN_SCALE, MIN_SCALE_IN_SUMS, Rule

_NOISY_DIGITS = 10


class WatchedRun(Run):
    def __init__(self, formula: CodeType, rule: Rule, arguments: Sequence[Any]) -> None:
        super().__init__(formula, rule, arguments)
        self.flaw: str | None = None
        self.hypergeometric_values: list[Any] = []

    def binary(self, line: int, name: str, left: Any, right: Any) -> Any:
        value = super().binary(line, name, left, right)
        if not is_number(value):
            return value
        if name in ("Add", "Sub"):
            self._watch_sum(line, left, right)
            if self.rule.is_flat and 0 < mp.fabs(value) < MIN_SCALE * max(mp.fabs(left), mp.fabs(right)):
                self._note(line, f"the result of a sum is below {MIN_SCALE:g} of its larger term")
        self._watch_values(line, left, right, value)
        return value

    def call(self, line: int, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        name = getattr(function, "name", None)
        if (function is sum or name == "fsum") and arguments:
            arguments = (list(arguments[0]), *arguments[1:])
            terms = list(_numbers(arguments[0]))
            largest = max(terms, key=mp.fabs, default=0)
            for term in terms:
                self._watch_sum(line, term, largest)
        value = super().call(line, function, *arguments, **keywords)
        if is_number(value):
            self._watch_values(line, value)
        if name is not None:
            given = list(_numbers([*arguments, *keywords.values()]))
            self._watch_values(line, *given)
            if self.rule.is_flat and name not in ELEMENTARY and any(map(_is_near_a_limit, given)):
                self._note(line, f"an argument of `{name}` is huge, or next to an integer, as in a limit")
            if name in HYPERGEOMETRIC:
                self.hypergeometric_values.append(value)
        return value

    def _watch_sum(self, line: int, left: Any, right: Any) -> None:
        smaller, larger = sorted((mp.fabs(left), mp.fabs(right)))
        least = MIN_SCALE if self.rule.is_flat else MIN_SCALE_IN_SUMS
        # In a sum that ends at n, a term may be zero but for rounding.
        floor = 0 if self.rule.is_flat else _noise() * larger
        if floor < smaller < least * larger:
            self._note(line, f"a term of a sum is below {least:g} of its larger term")

    def _watch_values(self, line: int, *values: Any) -> None:
        """A quotient next to 1 is a finite difference, and so is a step off the real axis."""
        for value in values if self.rule.is_flat else ():
            size = mp.fabs(value)
            if 0 < size < MIN_MAGNITUDE:
                self._note(line, f"a value is below {MIN_MAGNITUDE:g}")
            elif size and (_is_slight(size - 1) or _is_slight(min(abs(mp.re(value)), abs(mp.im(value))) / size)):
                self._note(line, f"a value is within {MIN_SCALE:g} of modulus 1 or of an axis, as in a limit")

    def _note(self, line: int, flaw: str) -> None:
        self.flaw = self.flaw or f"{flaw} (line {line})"


def _numbers(value: Any) -> Iterator[Any]:
    if is_number(value):
        yield value
    elif isinstance(value, str):
        yield mp.convert(value)
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item)


def _noise() -> Any:
    return mp.mpf(10) ** (_NOISY_DIGITS - mp.dps)


def _is_slight(gap: Any) -> bool:
    return bool(_noise() < abs(gap) < MIN_SCALE)


def _is_near_a_limit(value: Any) -> bool:
    return bool(mp.fabs(value) * MIN_SCALE > 1) or _is_slight(value - mp.nint(value))
