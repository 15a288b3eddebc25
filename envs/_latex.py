"""LaTeX as a person would write it. Released tasks depend on every character here."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import lcm

from ._algebra import Polynomial, Rational, Surd


def fraction(numerator: object, denominator: object) -> str:
    """One over the other, unless the denominator is 1."""
    return str(numerator) if str(denominator) == "1" else rf"\frac{{{numerator}}}{{{denominator}}}"


def number(value: Rational) -> str:
    return ("-" if value < 0 else "") + fraction(abs(value.numerator), value.denominator)


def power(base: str, exponent: int) -> str:
    """`base` is a letter, or is already in brackets. The zeroth power is empty."""
    if exponent in (0, 1):
        return base * exponent
    return f"{base}^{exponent}" if 0 < exponent < 10 else f"{base}^{{{exponent}}}"


def monomial(names: Iterable[str], exponents: Sequence[int], coefficient: int = 1) -> str:
    """A positive coefficient times powers, with the negative powers below a bar."""
    powers = list(zip(names, exponents, strict=True))
    above = "".join(power(name, exponent) for name, exponent in powers if exponent > 0)
    below = "".join(power(name, -exponent) for name, exponent in powers if exponent < 0)
    return fraction(signed_sum([(coefficient, above)]), below or 1)


def signed_sum(terms: Iterable[tuple[Rational, str]]) -> str:
    """The sum of (coefficient, factor) pairs, where a constant has an empty factor."""
    text = ""
    for coefficient, factor in terms:
        if not coefficient:
            continue
        if text:
            text += " - " if coefficient < 0 else " + "
        elif coefficient < 0:
            text = "-"
        magnitude = number(coefficient).removeprefix("-")
        text += factor if factor and magnitude == "1" else magnitude + factor
    return text or "0"


def polynomial(coefficients: Polynomial, variable: str) -> str:
    """In descending powers, except that `3 - x` is preferred to `-x + 3`."""
    terms = [(each, power(variable, exponent)) for exponent, each in enumerate(coefficients)]
    ascending = len(coefficients) == 2 and coefficients[1] < 0 < coefficients[0]
    return signed_sum(terms if ascending else reversed(terms))


def radical(multiple: Fraction, radicand: int, index: int = 2) -> str:
    """A positive multiple of a root."""
    if radicand == 1:
        return number(multiple)
    root = rf"\sqrt{{{radicand}}}" if index == 2 else rf"\sqrt[{index}]{{{radicand}}}"
    return fraction(signed_sum([(multiple.numerator, root)]), multiple.denominator)


def surd(value: Surd) -> str:
    if not value.multiple:
        return number(value.rational)
    if not value.rational:
        return ("-" if value.multiple < 0 else "") + radical(abs(value.multiple), value.radicand)
    common = lcm(value.rational.denominator, value.multiple.denominator)
    terms = [(value.rational * common, ""), (value.multiple * common, rf"\sqrt{{{value.radicand}}}")]
    return fraction(signed_sum(terms), common)


def matrix(rows: Iterable[Iterable[str]]) -> str:
    body = r" \\ ".join(" & ".join(row) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def display(formula: str) -> str:
    return f"\n$$\n{formula}\n$$\n"


def listing(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b, and c`."""
    return " and ".join(items) if len(items) < 3 else f"{', '.join(items[:-1])}, and {items[-1]}"
