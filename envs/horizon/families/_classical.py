"""Polynomials in the classical constants, as answers that may name no other function.

Released tasks depend on every result here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import groupby
from math import isqrt, prod

from math_gym.episode.generated import Solution

from ..._algebra import Rational, prime_powers
from ._solutions import CLOSED_FORM_FORMAT, alternating_sum, closed_form_solution

FORMAT = (
    r"Use only rational numbers, $\pi$, square roots, logarithms, Catalan's constant (`mp.catalan`) and $\zeta(3)$ "
    f"(`mp.apery`). {CLOSED_FORM_FORMAT}"
)
# With no zeta, polygamma or hypergeometric function among them, a problem can't be answered by restating it.
_NAMES = ("pi", "sqrt", "log", "ln", "ln2", "catalan", "apery")
_SCALE: int = 10**150


@dataclass(frozen=True)
class Exact:
    """The coefficient of each product of constants, which are named as in mpmath."""

    terms: Mapping[tuple[str, ...], Fraction]

    @classmethod
    def sum(cls, terms: Iterable[tuple[tuple[str, ...], Fraction]]) -> "Exact":
        total: dict[tuple[str, ...], Fraction] = {}
        for names, coefficient in terms:
            total[names] = total[names] + coefficient if names in total else coefficient
        return cls({names: coefficient for names, coefficient in total.items() if coefficient})

    def __add__(self, other: "Exact | Rational") -> "Exact":
        return Exact.sum((*self.terms.items(), *_terms(other)))

    def __mul__(self, other: "Exact | Rational") -> "Exact":
        return Exact.sum((tuple(sorted(a + b)), x * y) for a, x in self.terms.items() for b, y in _terms(other))

    __rmul__ = __mul__

    def __neg__(self) -> "Exact":
        return self * -1

    def __sub__(self, other: "Exact | Rational") -> "Exact":
        return self + -other

    def __truediv__(self, other: Rational) -> "Exact":
        return self * (1 / Fraction(other))

    def __pow__(self, exponent: int) -> "Exact":
        return prod([self] * exponent, start=ONE)

    def solution(self) -> Solution | None:
        """None if the number is rational, or too long to write."""
        order = sorted(self.terms, key=lambda names: (-len(names), names))
        value = Fraction(sum(self.terms[names] * _value(names) // 1 for names in order), _SCALE)
        found = closed_form_solution([(self.terms[names], _product(names)) for names in order], value)
        return Solution(found.reference, {**found.metadata, "names": list(_NAMES)}) if found and any(order) else None


def _terms(number: Exact | Rational) -> Iterable[tuple[tuple[str, ...], Fraction]]:
    return number.terms.items() if isinstance(number, Exact) else [((), Fraction(number))]


def _product(names: tuple[str, ...]) -> str:
    powers = ((name, len(list(repeats))) for name, repeats in groupby(names))
    return " * ".join(f"mp.{name}" + f"**{power}" * (power > 1) for name, power in powers)


def _constant(name: str) -> Exact:
    return Exact({(name,): Fraction(1)})


def log(number: Rational) -> Exact:
    return sum((power * _constant(f"log({prime})") for prime, power in prime_powers(number).items()), ZERO)


ZERO, ONE = Exact({}), Exact({(): Fraction(1)})
PI, CATALAN, APERY, ROOT3 = map(_constant, ("pi", "catalan", "apery", "sqrt(3)"))
LOG2, LOG3 = log(2), log(3)


@cache
def _value(names: tuple[str, ...]) -> int:
    """The product of the constants, times the scale."""
    if len(names) != 1:
        return _value(names[:1]) * _value(names[1:]) // _SCALE if names else _SCALE
    name, _, argument = names[0].removesuffix(")").partition("(")
    if name == "sqrt":
        return isqrt(int(argument) * _SCALE**2)
    if name == "log":  # 2 artanh((n - 1) / (n + 1))
        above, below = int(argument) - 1, int(argument) + 1
        total, power, odd = 0, 2 * _SCALE * above // below, 1
        while power:
            total, power, odd = total + power // odd, power * above**2 // below**2, odd + 2
        return total
    thirds, stride, order = {"pi": (12, 2, 1), "catalan": (3, 2, 2), "apery": (4, 1, 3)}[name]
    return alternating_sum(stride, order) * thirds * _SCALE // 3
