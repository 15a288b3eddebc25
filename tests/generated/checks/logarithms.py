"""Solve the equations numerically as they stand, and count integers one by one."""

import re
from collections import defaultdict
from fractions import Fraction
from itertools import accumulate, count
from math import gcd, log

import mpmath
from generated.checks._evaluating import confirming, equations, formula, precise, wanted
from generated.checks._solving import agreed, least, solutions
from generated.reading import formulas


def _positive(names, logarithms, one):
    exp = mpmath.fp.exp if isinstance(one, float) else mpmath.exp
    return {"one": one, **{name: exp(each) for name, each in zip(names, logarithms, strict=True)}}


def _condition(equation):
    """One between powers is compared by its logarithms, which keeps the errors in scale."""
    if equation.startswith("\\"):
        return formula(equation)
    return formula(" = ".join(rf"\log_2({side})" for side in equation.split(" = ")))


def _solved(setting, names, count=1):
    conditions = [*map(_condition, equations(setting))]

    def residuals(point, one):
        return [each(_positive(names, point, one)) for each in conditions]

    found = solutions(residuals, len(names), 15, count, lambda point: names != "abc" or min(point) > 0.01)
    assert count == 1 or len(found) == count
    return [_positive(names, point, mpmath.mpf(1)) for point in found]


def _system(setting):
    names = "abc" if "a, b, c" in setting else "xyz" if "x, y, z" in setting else "xy"
    return agreed([wanted(setting)(at) for at in _solved(setting, names)])


def _two_roots(setting):
    first, second = (at["x"] for at in _solved(setting, "x", 2))
    return agreed([wanted(setting)(precise(r=p, s=q, u=p, v=q)) for p, q in ((first, second), (second, first))])


def _two_pairs(setting):
    factor = formula(re.search(r"values of \$(.+?)\$", setting)[1])
    return wanted(setting)(precise(T=mpmath.fprod(factor(at) for at in _solved(setting, "xy", 2))))


def _minimum(setting):
    """Every admissible triple is a positive triple of logarithms, scaled to meet the condition."""
    left, right = (formula(rf"\log_2({side})") for side in equations(setting)[0].split(" = "))

    def height(point, one):
        direction = [*_positive("xy", point, one).values()]
        scale = right({"one": one}) / left(_positive("xyz", direction, one))
        return wanted(setting)(_positive("xyz", [scale * each for each in direction], one))

    return least(height, [0.1, 0.1])


def _inequality(setting):
    left, relation, right = re.split(r" (<|\\le) ", next(each for each in formulas(setting) if "log" in each))
    arguments = [formula(re.search(r"\(.+\)", side)[0]) for side in (left, right)]
    found = []
    for n in range(-100, 1200):
        if all(argument({"n": n}) > 0 for argument in arguments):
            gap = formula(f"{left} = {right}")({"one": 1.0, "n": n})
            found += [n] * (gap < (-1e-11 if relation == "<" else 1e-11))
    assert found[0] > -100 and found[-1] < 1100
    return len(found)


def _floors(setting):
    """Once the first logarithm leads by 1, it stays so far ahead."""
    (a, p), (b, q) = ((int(b), int(k or 1)) for b, k in re.findall(r"\\log_\{?(\d+)\}?[( ](\d*)n", setting))
    assert a < b
    total = 0
    for n in count(1):
        first, second = log(p * n, a) + 1e-11, log(q * n, b) + 1e-11
        if first > second + 1:
            return total
        total += int(first) == int(second)


def _running_total(setting):
    term, target = formula(re.search(r"\\lfloor (.+) \\rfloor", setting)[1]), int(re.search(r"> (\d+)", setting)[1])
    totals = accumulate(int(term({"one": 1.0, "k": k}) + 1e-11) for k in count(1))
    return next(n for n, total in enumerate(totals, 1) if total > target)


def _rational_pairs(setting):
    most_a, most_b = map(int, re.findall(r"[ab] \\le (\d+)", setting))
    left, right = next(each for each in formulas(setting) if "<" in each).split(" < ")
    factors, alike = defaultdict(dict), defaultdict(list)
    for n in range(2, max(most_a, most_b) + 1):
        if not factors[n]:
            for multiple in range(n, max(most_a, most_b) + 1, n):
                factors[multiple][n] = next(k for k in count(1) if multiple % n ** (k + 1))
        common = gcd(*factors[n].values())
        alike[tuple((prime, Fraction(power, common)) for prime, power in factors[n].items())].append(n)
    pairs = [(a, b) for group in alike.values() for a in group for b in group if a <= most_a and b <= most_b]
    return sum(formula(left)({"one": 1.0, "a": a, "b": b}) < int(right) - 1e-9 for a, b in pairs)


confirms = confirming(
    {
        "S_n": _running_total,
        "lfloor": _floors,
        "rational": _rational_pairs,
        r"number of integers \$n\$": _inequality,
        r"\$T\$": _two_pairs,
        "x, y, z > 1": _minimum,
        r"\$[ru]\$ and \$[sv]\$": _two_roots,
        "": _system,
    }
)
