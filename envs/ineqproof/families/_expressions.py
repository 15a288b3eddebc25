"""Expressions that print both in the proof language and in LaTeX. Released tasks depend on every character here."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import reduce
from math import gcd, lcm
from operator import mul
from typing import NamedTuple

from ... import _latex as latex
from ..._algebra import Rational, prime_powers
from ...ineqmath.families._bounds import as_radical


class _Factor(NamedTuple):
    """A variable, or a bracket, a root or an absolute value around `inside`."""

    text: str
    latex: str
    inside: "Expression | None" = None

    @property
    def is_bracket(self) -> bool:
        return self.text[0] == "("


_Powers = tuple[tuple[_Factor, int], ...]


class Expression:
    """A sum of multiples of products. Like terms are collected, but brackets stay until `expanded` is called."""

    def __init__(self, terms: Iterable[tuple[_Powers, Rational]]) -> None:
        collected: dict[_Powers, Rational] = {}
        for powers, multiple in terms:
            collected[powers] = collected[powers] + multiple if powers in collected else multiple
        self._terms = tuple(term for term in collected.items() if term[1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expression) and self._terms == other._terms

    def __hash__(self) -> int:
        return hash(self._terms)

    def __add__(self, other: "Operand") -> "Expression":
        return total([self, other])

    def __radd__(self, other: Rational) -> "Expression":
        return total([other, self])

    def __neg__(self) -> "Expression":
        return self.scaled(-1)

    def __sub__(self, other: "Operand") -> "Expression":
        return self + -other

    def __rsub__(self, other: Rational) -> "Expression":
        return other + -self

    def __mul__(self, other: "Operand") -> "Expression":
        first, second = self._enclosed(), expression(other)._enclosed()
        product = first._times(second)
        match product._terms:
            case [([(factor, 1)], 1)] if factor.inside and factor.is_bracket:
                return factor.inside
        return product

    def __rmul__(self, other: Rational) -> "Expression":
        return self * other

    def __truediv__(self, other: "Operand") -> "Expression":
        return self * expression(other) ** -1

    def __rtruediv__(self, other: Rational) -> "Expression":
        return self**-1 * other

    def __pow__(self, exponent: int) -> "Expression":
        if exponent in (0, 1):
            return self if exponent else expression(1)
        return Expression(
            (tuple((factor, each * exponent) for factor, each in powers), _power(multiple, exponent))
            for powers, multiple in self._enclosed()._terms
        )

    @property
    def terms(self) -> list["Expression"]:
        return [Expression([term]) for term in self._terms]

    @property
    def constant(self) -> Rational:
        return dict(self._terms).get((), 0)

    @property
    def content(self) -> Fraction:
        """What to divide by, for whole coefficients that share no factor."""
        return content(multiple for _, multiple in self._terms)

    def coefficient(self, monomial: "Expression") -> Rational:
        return dict(self._terms).get(monomial._terms[0][0], 0)

    def sides(self) -> tuple["Expression", "Expression"]:
        """What is added, and what is taken away."""
        added = Expression(term for term in self._terms if term[1] > 0)
        return added, added - self

    def scaled(self, scale: Rational) -> "Expression":
        """Each term times the scale, with no bracket."""
        return Expression((powers, multiple * scale) for powers, multiple in self._terms)

    def expanded(self) -> "Expression":
        """With the brackets above the line multiplied out, and the highest degree first."""
        parts: list[tuple[_Powers, Rational]] = []
        for powers, multiple in self._terms:
            part = expression(multiple)
            for factor, exponent in powers:
                if factor.inside and factor.is_bracket and exponent > 0:
                    part = reduce(Expression._times, [factor.inside.expanded()] * exponent, part)
                else:
                    part = part._times(Expression([(((factor, exponent),), 1)]))
            parts += part._terms
        return Expression(sorted(parts, key=lambda term: _place(term[0])))

    def at(self, point: Mapping["Expression", Rational]) -> Rational:
        """The value of an expression that has no root."""

        def value(factor: _Factor) -> Rational:
            if factor.inside is None:
                return point[_alone(factor)]
            assert factor.is_bracket or factor.text.startswith("abs")
            inside = factor.inside.at(point)
            return inside if factor.is_bracket or inside >= 0 else -inside

        whole: Rational = 0
        for powers, multiple in self._terms:
            for factor, exponent in powers:
                multiple *= _power(value(factor), exponent)
            whole += multiple
        return whole

    def __str__(self) -> str:
        return self._written(as_latex=False)

    @property
    def latex(self) -> str:
        return self._written(as_latex=True)

    def _written(self, *, as_latex: bool) -> str:
        terms = list(self._terms)
        if len(terms) == 2 and terms[0][1] < 0 < terms[1][1]:
            terms.reverse()  # 3 - x, and not -x + 3
        text = ""
        for powers, multiple in terms:
            above = [(factor, each) for factor, each in powers if each > 0]
            below = [(factor, -each) for factor, each in powers if each < 0]
            write = _latex_quotient if as_latex else _text_quotient
            text += (" - " if multiple < 0 else " + ") if text else "-" * (multiple < 0)
            text += write((abs(multiple.numerator), above), (multiple.denominator, below))
        return text or "0"

    def _enclosed(self) -> "Expression":
        if len(self._terms) < 2:
            return self
        inside = self.latex
        return _alone(_Factor(f"({self})", rf"\left({inside}\right)" if "frac" in inside else f"({inside})", self))

    def _times(self, other: "Expression") -> "Expression":
        return Expression((_merged(p, q), m * n) for p, m in self._terms for q, n in other._terms)


Operand = Expression | Rational


def expression(value: Operand) -> Expression:
    return value if isinstance(value, Expression) else Expression([((), value)])


def variable(name: str) -> Expression:
    """Also the name of a fact, or any other text that needs no bracket, such as a theorem with its arguments."""
    return _alone(_Factor(name, name))


def total(parts: Iterable[Operand]) -> Expression:
    return Expression(term for part in parts for term in expression(part)._terms)


def product(parts: Iterable[Operand]) -> Expression:
    return reduce(mul, parts, expression(1))


def dot(first: Iterable[Operand], second: Iterable[Operand]) -> Expression:
    return total(expression(a) * b for a, b in zip(first, second, strict=True))


def root(radicand: Operand, index: int = 2) -> Expression:
    """The root of a positive number is simplified."""
    multiple = Fraction(1)
    if not isinstance(radicand, Expression):
        powers = {prime: Fraction(each, index) for prime, each in prime_powers(Fraction(radicand)).items()}
        multiple, radicand, index = as_radical(powers)
        if radicand == 1:
            return expression(multiple)
    inside = expression(radicand)
    text = {2: f"sqrt({inside})", 3: f"cbrt({inside})"}.get(index, f"root({inside}, {index})")
    sign = r"\sqrt" if index == 2 else rf"\sqrt[{index}]"
    return _alone(_Factor(text, f"{sign}{{{inside.latex}}}", inside)).scaled(multiple)


def absolute(inside: Expression) -> Expression:
    return _alone(_Factor(f"abs({inside})", f"|{inside.latex}|", inside))


def content(numbers: Iterable[Rational]) -> Fraction:
    listed = list(numbers)
    return Fraction(gcd(*(each.numerator for each in listed)), lcm(*(each.denominator for each in listed)))


def _alone(factor: _Factor) -> Expression:
    return Expression([(((factor, 1),), 1)])


def _power(base: Rational, exponent: int) -> Rational:
    return base**exponent if exponent >= 0 else Fraction(base) ** exponent


def _merged(first: _Powers, second: _Powers) -> _Powers:
    if not (first and second):
        return first or second
    exponents = dict(first)
    for factor, each in second:
        exponents[factor] = exponents.get(factor, 0) + each
    # Variables come first, in alphabetical order. The other factors keep the order in which they were multiplied.
    ordered = sorted(exponents.items(), key=lambda power: power[0].text if len(power[0].text) == 1 else "~")
    return tuple(power for power in ordered if power[1])


def _place(powers: _Powers) -> tuple[bool, int, int, list[tuple[str, int]]]:
    return not powers, -sum(each for _, each in powers), len(powers), [(f.text, -each) for f, each in powers]


_Side = tuple[int, list[tuple[_Factor, int]]]


def _text_quotient(above: _Side, below: _Side) -> str:
    top, bottom = (
        [str(number)] * (number != 1) + [factor.text + f"^{each}" * (each > 1) for factor, each in powers]
        for number, powers in (above, below)
    )
    divisor = "*".join(bottom)
    return ("*".join(top) or "1") + (f"/({divisor})" if len(bottom) > 1 else f"/{divisor}" if bottom else "")


def _latex_quotient(above: _Side, below: _Side) -> str:
    def written(number: int, powers: list[tuple[_Factor, int]]) -> str:
        match number, powers:
            case 1, [(factor, 1)] if factor.inside and factor.is_bracket and below != (1, []):
                return factor.inside.latex
        return latex.signed_sum([(number, "".join(latex.power(factor.latex, each) for factor, each in powers))])

    return latex.fraction(written(*above), written(*below))
