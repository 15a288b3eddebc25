"""Every member of the family must be a solution, and the gcd of its minors must show that none is missed."""

import re
from itertools import combinations, product
from math import gcd

import sympy
from generated.reading import expression, formulas


def confirms(task):
    shown = formulas(task.problem)
    unknowns = sympy.symbols(next(each for each in shown if each.startswith("(x")).strip("()"))
    sides = [each.split(" = ") for each in next(each for each in shown if " = " in each).split(r", \qquad ")]
    rows = sympy.Matrix([[*map(expression(left).coeff, unknowns), int(right)] for left, right in sides])
    if rows.free_symbols:  # for a plane of solutions, the third row is a combination of the first two
        weights = sympy.symbols("u v")
        (found,) = sympy.solve(list(weights[0] * rows[0, :] + weights[1] * rows[1, :] - rows[2, :]), dict=True)
        rows = rows.subs(found)
    congruence = re.search(r"\$([^$]+) \\equiv (\d+) \\pmod\{(\d+)\}", task.problem)
    left, residue, modulus = congruence.groups() if congruence else ("x", 0, 1)
    form, modulus = [expression(left).coeff(each) for each in unknowns], int(modulus)
    point, steps = parts(task.reference)
    if len(steps) != len(unknowns) - rows.rank():
        return False
    members = [point, *([a + b for a, b in zip(point, step, strict=True)] for step in steps)]
    if any(any(rows * sympy.Matrix([*each, -1])) or (_dot(form, each) - int(residue)) % modulus for each in members):
        return False
    # The gcd is the family's index among the solutions of the equations. Those that it misses lie in its unit cell.
    index = gcd(*(int(sympy.Matrix(each).det()) for each in combinations(zip(*steps, strict=True), len(steps))))
    for weights in product(range(index), repeat=len(steps)):
        scaled = [_dot(weights, entries) for entries in zip(*steps, strict=True)]
        if any(weights) and not any(each % index for each in scaled) and _dot(form, scaled) // index % modulus == 0:
            return False
    return index > 0


def parts(reference):
    """The fixed vector, and the one that each parameter multiplies."""
    entries = [expression(each) for each in re.search(r"= \((.+)\), \\quad", reference)[1].split(", ")]
    letters = sorted(set().union(*(each.free_symbols for each in entries)), key=str)
    point = [int(each.subs(dict.fromkeys(letters, 0))) for each in entries]
    return point, [[int(each.coeff(letter)) for each in entries] for letter in letters]


def entries(point, steps, letters):
    terms = [
        [f"{c}{name}" for c, name in zip(row, ("", *letters), strict=False)] for row in zip(point, *steps, strict=True)
    ]
    return [" + ".join(each).replace("+ -", "- ") for each in terms]


def near_misses(reference):
    """A moved family, a part of it, and a wider one."""
    point, steps = parts(reference)
    first, *rest = steps
    misses = [([point[0] + 1, *point[1:]], steps), (point, [[2 * each for each in first], *rest])]
    misses.append((point, [*steps, [1] + [0] * (len(point) - 1)]))
    if (common := gcd(*first)) > 1:
        misses.append((point, [[each // common for each in first], *rest]))
    name, whole = reference.partition(" = ")[0], r"\in \mathbb{Z}"
    return [
        rf"{name} = ({', '.join(entries(start, moves, 'kmn'))}), \quad {', '.join('kmn'[: len(moves)])} {whole}"
        for start, moves in misses
    ]


def _dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))
