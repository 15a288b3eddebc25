"""Try every value of one unknown, far past where the answer could lie, and solve for the rest. Nothing is factored."""

import re
from math import gcd, isqrt

import numpy as np
import sympy
from generated.checks._evaluating import confirming
from generated.checks._whole_numbers import containing, function, numbers
from generated.checks.factor_pairs import _points
from generated.reading import difference, formulas

_TRIED = range(1, 3000)


def _is_square(number):
    return number >= 0 and isqrt(number) ** 2 == number


def _solutions(gap):
    """In positive integers, of an equation that is linear in its second unknown."""
    for x in _TRIED:
        start = gap(x, 0)
        slope = gap(x, 1) - start
        assert start or slope
        if start * slope < 0 and start % slope == 0:
            yield x, -start // slope


def _product(setting):
    return sum(x for x, _ in _solutions(function(containing(setting, " = "), "xy")))


def _two_squares(setting):
    more, fewer = numbers(setting)
    return next(n for n in _TRIED if _is_square(n + more) and _is_square(n - fewer))


def _square_values(setting):
    value = function(re.search(r"n\^2[^$}]*", setting)[0], "n")
    return sum(n for n in range(1, 4000) if _is_square(value(n)))


def _two_polynomials(setting):
    top, bottom = re.search(r"n\^2 \+ \d+", setting)[0], re.search(r"\d*n \+ \d+", setting)[0]
    return function(top, "n"), function(bottom, "n")


def _divides(setting):
    top, bottom = _two_polynomials(setting)
    return sum(n for n in range(1, 4000) if top(n) % bottom(n) == 0)


def _gcds(setting):
    top, bottom = _two_polynomials(setting)
    return sum(gcd(top(n), bottom(n)) for n in range(1, numbers(setting)[-1] + 1))


def _rows(setting):
    (step, total), found = sorted(numbers(setting)), 0
    for first in range(1, total):
        rows = seats = 0
        while seats < total:
            rows, seats = rows + 1, seats + first + rows * step
        found += first * (seats == total and rows >= 3)
    return found


def _fractions(setting):
    a, b, top, bottom = numbers(containing(setting, " = "))
    return min(map(sum, _solutions(lambda x, y: bottom * (a * y + b * x) - top * x * y)))


def _lcm_and_gcd(setting):
    weight, total = numbers(setting)
    x, y = np.triu_indices(total + 1, 1)
    return int(x[(x > 0) & (np.lcm(x, y) + weight * np.gcd(x, y) == total)].sum())


def _system(setting):
    first, second = (function(containing(setting, f"^{start}"), "xyz") for start in ("xy", "yz"))
    x, y = np.mgrid[1:1000, 1:1000].reshape(2, -1)
    x, y = (each[first(x, y, 1) <= 0] for each in (x, y))
    z = first(x, y, 0) // (first(x, y, 0) - first(x, y, 1))
    return int((x + y + z)[(first(x, y, z) == 0) & (second(x, y, z) == 0)].sum())


def _hyperbola(setting):
    terms = sympy.Poly(difference(containing(setting, " = ")), *sympy.symbols("x y")).as_dict()
    points = set(_points(*(int(terms[each]) for each in ((2, 0), (1, 1), (0, 2), (1, 0), (0, 1), (0, 0)))))
    measure = function(formulas(setting)[-1], "xy")
    return sum(measure(*point) for point in points)


def _integer_roots(setting):
    value = function(containing(setting, r"x\^2"), "xk")
    return sum(abs(k) for k in range(-1500, 1501) if _is_square((value(1, k) - value(0, k) - 1) ** 2 - 4 * value(0, k)))


def _lcm_equation(setting):
    """For each x and each guess at the gcd, the equation is linear in y."""
    right = function(containing(setting, "lcm").split(" = ")[1].replace(r"\gcd(x, y)", "g"), "xyg")
    total = 0
    for common in range(1, 100):
        for x in range(common, 1500, common):
            start = right(x, 0, common)
            slope = x // common + start - right(x, 1, common)
            total += x * (slope > 0 and start % slope == 0 and gcd(x, start // slope) == common)
    return total


def _scaled_squares(setting):
    """The smaller of x - ky and x + ky is a divisor."""
    squares = int(re.search(r"\$(?:x\^2 - )?(\d+)(?:y\^2|\$ squares)", setting)[1])
    area = function(containing(setting, "cdot").split(" = ")[-1], "")()
    sides = {(each + area // each) // 2 for each in sympy.divisors(area, generator=True)}
    return sum(x * x > area and (x * x - area) % squares == 0 and _is_square((x * x - area) // squares) for x in sides)


def _divisor_counts(setting):
    primes = numbers(re.search(r"other than .*?, though", setting)[0])
    sides = []
    for weight, inside in re.findall(r"(\d*)d\((.*?)\)", containing(setting, " = ")):
        powers = sympy.factorint(function(inside, "n")(1))
        assert set(powers) <= set(primes)
        sides.append((int(weight or 1), *(powers.get(prime, 0) for prime in primes)))
    (u, i, j), (v, k, m) = sides
    return sum(x * y for x, y in _solutions(lambda x, y: u * (x + i) * (y + j) - v * (x + k) * (y + m)))


confirms = confirming(
    {
        r"d\(n\)": _divisor_counts,
        "cdot.*pairs": _scaled_squares,
        "x < y": _lcm_and_gcd,
        "lcm": _lcm_equation,
        "g_n": _gcds,
        r"\|k\|": _integer_roots,
        "hyperbola|curve": _hyperbola,
        "yz": _system,
        r"value of \$x \+ y": _fractions,
        "seats|progression": _rows,
        "perfect square|sqrt": _square_values,
        "can take": _divides,
        "squares of integers|solid square": _two_squares,
        "xy": _product,
    }
)
