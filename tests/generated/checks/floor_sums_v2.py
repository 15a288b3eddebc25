"""Go through the terms, the points or the candidates one by one, and multiply long products out."""

import re
from bisect import bisect_left
from fractions import Fraction
from math import floor, isqrt, lcm, prod

import numpy as np
from generated.checks._evaluating import confirming, integers
from generated.checks._whole_numbers import containing, exact, function, numbers, times_dividing


def _base(setting):
    return int(re.search(r"\$(\d+)(?:\^k\$|\$.?$)", setting)[1])


def _consecutive(setting):
    first, last = integers(setting)[:2]
    return times_dividing(_base(setting), prod(range(first, last + 1)))


def _progression(setting):
    first, second, third, last = numbers(containing(setting, "dots"))
    terms = range(first, last + 1, second - first)
    assert (terms[2], terms[-1]) == (third, last)
    return times_dividing(_base(setting), prod(terms))


def _roots(setting):
    first, last = integers(setting) or numbers(containing(setting, r"\\le k"))
    root = function(containing(setting, "sqrt"), "k")
    return sum(floor(root(k)) for k in range(first, last + 1))


def _days(setting):
    (last,), term = integers(setting), function(containing(setting, "frac"), "k")
    return sum(map(term, range(1, last + 1)))


def _linear(setting):
    """The right side is an integer, so x is a multiple of the reciprocal of its coefficient."""
    equation = containing(setting, " = ")
    gap, grid = function(equation, "x"), int(re.search(r"= \\frac\{(\d+)x", equation)[1])
    near = (Fraction(k, grid) for k in range(-3000, 3001) if abs(gap(k / grid + 1e-10)) < 1e-6)
    found = [x for x in near if exact(equation, "x")(x) == 0]
    assert len(found) > 1
    assert abs(gap(3000 / grid)) > 1 < abs(gap(-3000 / grid))
    assert gap(3000 / grid) * gap(-3000 / grid) < 0
    return sum(found)


def _least_real(setting):
    equation = containing(setting, "sum")
    gap, grid = exact(equation, "x"), lcm(*map(int, re.findall(r"\\frac\{k\}\{(\d+)\}", equation)))
    x = Fraction(bisect_left(range(100 * grid), 0, key=lambda k: gap(Fraction(k, grid))), grid)
    assert gap(x - Fraction(1, 10**9)) < 0 == gap(x)
    return x


def _equal_quotients(setting):
    small, shift, large = numbers(re.sub(r"\$n > 0\$", "", setting))[:3]
    assert small < large
    return sum(n // small == (n + shift) // large for n in range(1, small * (large + shift)))


def _quadratic(setting):
    """Between two integers the equation gives x^2, from its values at two points."""
    gap, squares = exact(containing(setting, " = "), "x"), []
    for n in range(-10, 70):
        half = n + Fraction(1, 2)
        square = n * n - gap(n) * (half**2 - n * n) / (gap(half) - gap(n))
        if (n * n <= square < (n + 1) ** 2) if n >= 0 else ((n + 1) ** 2 < square <= n * n):
            squares.append(square)
    return sum(squares)


def _distinct(setting):
    term, last = function(containing(setting, "frac"), "k"), numbers(containing(setting, "dots"))[-1]
    return len(set(map(term, range(1, last + 1))))


def _pairs(setting):
    a, b, limit = numbers(setting)
    limit += "at most" in setting
    return sum(a * x + b * y < limit for x in range(1, limit // a + 1) for y in range(1, limit // b + 1))


def _two_sums(setting):
    return sum(function(containing(setting, f"^{name} = ")[4:], "")() for name in "AB")


def _fractional_parts(setting):
    (first, last), (top, bottom) = integers(setting), re.search(r"frac\{(.+?)\}\{(\d+)\}", setting).groups()
    return Fraction(int((function(top, "k")(np.arange(first, last + 1)) % int(bottom)).sum()), int(bottom))


def _parities(setting):
    first, _, last = numbers(containing(setting, "dots"))
    shown = re.fullmatch(r"a_n = \\sum_\{k=1\}\^\{n\} .*floor \\frac\{n\}\{(.+)\} .*", containing(setting, "sum"))[1]
    below = function(shown, "k")(np.arange(1, last + 1))
    return sum(int((n // below[:n]).sum()) % 2 == ("odd" in setting) for n in range(first, last + 1))


def _root_divides(setting):
    (slope, offset), (last,) = numbers(containing(setting, r"n \+")), numbers(containing(setting, r"n \\le"))
    return sum((slope * n + offset) % isqrt(n) == 0 for n in range(1, last + 1))


def _table(setting):
    rows, columns = (each for each in numbers(setting.partition(r"\frac")[0]) if each > 1)
    offset, divisor = numbers(containing(setting, r"frac\{jk \+"))
    return Fraction(sum((j * k + offset) % divisor for j in range(1, rows + 1) for k in range(1, columns + 1)), divisor)


confirms = confirming(
    {
        "multiplied together|multiplies all": _consecutive,
        "progression|equally spaced": _progression,
        "all these values": _roots,
        r"\$k\$th": _days,
        "least possible|smallest possible": _least_real,
        "sum of their squares": _quadratic,
        r"such \$x\$|the solutions": _linear,
        "balanced|steady|eggs": _equal_quotients,
        "list holds|machine": _distinct,
        "shopper|triangle": _pairs,
        r"A \+ B": _two_sums,
        "entries": _table,
        "fractional part|exceeds its floor": _fractional_parts,
        "terms among": _parities,
        r"sqrt\{n\}": _root_divides,
    }
)
