"""Convolve one variable at a time, keeping a polynomial for each interval between consecutive integers."""

import re
from fractions import Fraction
from itertools import zip_longest

import sympy
from generated.reading import expression, formulas

CASE = re.compile(r"(.+) & (-?\d+) \\le t < (-?\d+)")


def confirms(task):
    shown = formulas(task.problem)
    intervals = [found.groups() for each in shown if (found := re.fullmatch(r"\[(-?\d+), (-?\d+)\]", each))]
    total = expression(next(each for each in shown if "=" in each).partition("=")[2])
    assert len(total.free_symbols) == len(intervals)
    (low, high), *rest = (
        sorted(int(total.coeff(sympy.Symbol(name))) * int(end) for end in ends)
        for name, ends in zip(shown, intervals, strict=False)
    )
    cells = {start: [Fraction(1, high - low)] for start in range(low, high)}
    for low, high in rest:
        cells = convolved(cells, low, high)

    *cases, otherwise = rows(task.reference)
    claimed = {}
    for formula, start, end in (CASE.fullmatch(case).groups() for case in cases):
        coefficients = sympy.Poly(expression(formula), sympy.Symbol("t")).all_coeffs()[::-1]
        for cell in range(int(start), int(end)):
            if cell in claimed or len(coefficients) > len(intervals):
                return False
            claimed[cell] = [Fraction(each.p, each.q) for each in coefficients]
    return (
        otherwise == r"0 & \text{otherwise}"
        and claimed.keys() == cells.keys()
        and all(
            value(cells[cell], u) == value(claimed[cell], cell + u) for cell in cells for u in range(len(intervals))
        )
    )


def near_misses(reference):
    first, second, *rest = rows(reference)
    formula, start, end = CASE.fullmatch(first).groups()
    next_formula, _, next_end = CASE.fullmatch(second).groups()
    variants = [
        [second],
        [rf"\frac{{101}}{{100}}({formula}) & {start} \le t < {end}", second],
        [rf"-{formula} & {start} \le t < {end}", second],
        [rf"{formula} & {int(start) - 1} \le t < {end}", second],
        [rf"{formula} & {start} \le t < {next_end}"],
        [first, rf"{next_formula} + 1 & {end} \le t < {next_end}"],
    ]
    return [r"\begin{cases} " + r" \\ ".join(each + rest) + r" \end{cases}" for each in variants]


def rows(reference):
    return re.fullmatch(r"\\begin\{cases\} (.*) \\end\{cases\}", reference)[1].split(r" \\ ")


def value(coefficients, point):
    return sum(each * point**power for power, each in enumerate(coefficients))


def convolved(cells, low, high):
    """The new density at t is the old one's mass from t - high to t - low, over the length of that window."""
    cumulative, mass = {}, 0
    for start, density in sorted(cells.items()):
        cumulative[start] = [mass, *(each / (power + 1) for power, each in enumerate(density))]
        mass = sum(cumulative[start])
    assert mass == 1
    first, last = min(cells), max(cells)

    def below(cell):
        return cumulative.get(cell, [Fraction(cell > last)])

    return {
        cell: [Fraction(a - b, high - low) for a, b in zip_longest(below(cell - low), below(cell - high), fillvalue=0)]
        for cell in range(first + low, last + high + 1)
    }
