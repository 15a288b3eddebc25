"""Points, and curves in a parameter that falls to 0. The first term of an expression's series gives its sign there."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import NamedTuple

from flint import fmpq

from .context import Context, conditions
from .refusals import budget, require, spend
from .signs import POSITIVE, ZERO, Claim, Signs
from .terms import Term, number, substitute, subterms, total, variable

with budget():
    PARAMETER = variable("(t)")
_LENGTH = 6
"""How many terms of a series are kept."""


class Series(NamedTuple):
    """The sum of c * t^e over `terms`, with rising e and no c zero, plus at most a constant times t^error."""

    terms: list[tuple[fmpq, Term]]
    error: fmpq | None = None

    @property
    def order(self) -> fmpq | None:
        """The series is at most a constant times t^order. None stands for exactly zero."""
        return self.terms[0][0] if self.terms else self.error


class Curve:
    """Gives each variable as an expression in `PARAMETER`. What it says holds once that is small enough."""

    def __init__(self, coordinates: Mapping[str, Term]) -> None:
        spend(10_000)
        self._coordinates = coordinates
        self._constants, self._exact = Context(()), Context([PARAMETER.data])
        self._exact.admit(PARAMETER)
        self._exact.learn(Claim.about(PARAMETER, POSITIVE))
        self._series = {PARAMETER.key: Series([(fmpq(1), number(1))])}
        self._seen = {PARAMETER.key}
        for coordinate in coordinates.values():
            self._expand(coordinate)

    def series(self, term: Term) -> Series:
        """The series of an expression, which must be defined on the curve."""
        return self._expand(substitute(term, self._coordinates))

    def signs(self, term: Term) -> Signs:
        return self._sign(self.series(term))

    def _sign(self, series: Series) -> Signs:
        if series.terms:
            return self._constants.signs(series.terms[0][1])
        require(
            series.error is None, f"a quantity on the witness can't be told from 0 by {_LENGTH} terms of its series"
        )
        return ZERO

    def _expand(self, term: Term) -> Series:
        for part in subterms(term, self._seen):
            require(part.kind not in ("variable", "theorem"), "a witness has no value for {}", part)
            for claim in conditions(part)[0]:
                require(
                    self._sign(self._series[claim.gap.key]) <= claim.signs, "{} is not defined at the witness", part
                )
            series = self._combine(part, [self._series[inner.key] for inner in part.parts])
            if part.kind == "sum" and part.variables:
                self._exact.assume_defined(part)
                if series.terms:
                    self._exact.learn(Claim.about(part, self._sign(series)))
                elif self._exact.shows(part, ZERO):
                    series = Series([])
            self._series[part.key] = series
        return self._series[term.key]

    def _combine(self, term: Term, parts: list[Series]) -> Series:
        match term.kind:
            case "number":
                return self._collect([(fmpq(0), term)], [])
            case "sum":
                return self._add(parts)
            case "product":
                return reduce(self._multiply, parts)
            case "power":
                return self._power(parts[0], fmpq(term.data))
        return self._power(parts[0], fmpq(1, term.data))

    def _collect(self, terms: Iterable[tuple[fmpq, Term]], errors: Iterable[fmpq | None]) -> Series:
        error = min((each for each in errors if each is not None), default=None)
        alike: dict[fmpq, list[Term]] = {}
        for exponent, scale in terms:
            spend(300)
            alike.setdefault(exponent, []).append(scale)
        kept: list[tuple[fmpq, Term]] = []
        for exponent in sorted(each for each in alike if error is None or each < error):
            if len(kept) == _LENGTH:
                return Series(kept, exponent)
            scale = total(alike[exponent])
            if scale.kind != "number":
                scale = self._constants.knowledge.ring.written(self._constants.value(scale))
            if self._constants.signs(scale) != ZERO:
                kept.append((exponent, scale))
        return Series(kept, error)

    def _add(self, parts: list[Series]) -> Series:
        return self._collect([term for part in parts for term in part.terms], [part.error for part in parts])

    def _multiply(self, first: Series, second: Series) -> Series:
        if first.order is None or second.order is None:
            return Series([])
        errors = [one.error + other.order for one, other in ((first, second), (second, first)) if one.error is not None]
        return self._collect([(e + f, c * d) for e, c in first.terms for f, d in second.terms], errors)

    def _power(self, base: Series, exponent: fmpq) -> Series:
        """By the binomial series: (c * t^e * (1 + u))^r, where u tends to 0."""
        if not exponent:
            return Series([(fmpq(0), number(1))])
        if not base.terms:
            return Series([], None if base.error is None else base.error * exponent)
        (order, scale), *later = base.terms
        small = self._multiply(Series(later, base.error), Series([(-order, number(1) / scale)]))
        term, terms = Series([(order * exponent, scale**exponent)]), []
        for k in range(_LENGTH):
            terms.append(term)
            term = self._multiply(
                self._multiply(term, small), self._collect([(fmpq(0), number((exponent - k) / (k + 1)))], [])
            )
        return self._add([*terms, Series([], term.order)])
