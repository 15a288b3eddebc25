"""Exact lengths and areas, in the plane or in space. Released tasks depend on every result here."""

from fractions import Fraction

from ... import _latex as latex
from ..._algebra import Rational, Surd


def root(square: Rational, times: Rational = 1, plus: Rational = 0) -> Surd:
    """The number `plus + times * sqrt(square)`."""
    return Surd.of(plus, Fraction(times, square.denominator), square.numerator * square.denominator)


def length(square: Rational) -> str:
    """The LaTeX of a length, from its square."""
    return latex.surd(root(square))


def heron(a2: Rational, b2: Rational, c2: Rational) -> Fraction:
    """A triangle's squared area from its squared sides. It is positive exactly when they make a triangle."""
    return Fraction(4 * a2 * b2 - (a2 + b2 - c2) ** 2, 16)


def stewart(left2: Rational, right2: Rational, near: Rational, far: Rational) -> Fraction:
    """A cevian's square, from the squares of the sides at its vertex and the parts of the base next to each."""
    return Fraction(left2 * far + right2 * near, near + far) - near * far
