"""Reads the integers and formulas of a statement in number theory, for checks that try every case."""

import re
from fractions import Fraction

from generated.checks._evaluating import formula
from generated.reading import formulas


def numbers(text):
    return [int(each) for each in re.findall(r"\d+", text)]


def containing(setting, pattern):
    """The first formula in which the pattern is found."""
    return next(each for each in formulas(setting) if re.search(pattern, each))


def function(text, letters, one=1.0):
    """Floats are exact enough to take the floor of a quotient or root of small integers."""
    read = formula(text)
    return lambda *values: read({"one": one, **dict(zip(letters, values, strict=True))})


def exact(text, letters):
    return function(text, letters, Fraction(1))


def times_dividing(base, number):
    assert number
    times = 0
    while number % base == 0:
        number, times = number // base, times + 1
    return times
