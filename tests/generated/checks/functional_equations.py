"""Write the equation out at many points, and solve for the values as the unknowns of a linear system."""

import re
from fractions import Fraction
from functools import cache
from itertools import product

import mpmath
from generated.checks._evaluating import confirming, equations, formula, wanted
from generated.checks._solving import Unknown, least

_EXACT = {"one": Fraction(1)}


def _by_substitution(setting, point):
    """Substitutes every argument that turns up, until there is no new one."""
    (equation,), f = equations(setting), Unknown("f")
    excluded = re.search(r"(?:\\ne |other than \$)(-?\d+)", setting)
    f.arguments.append(point)
    for x in f.arguments:
        assert len(f.arguments) <= 4 and x != (int(excluded[1]) if excluded else 0 if "nonzero" in setting else None)
        f.require(formula(equation), x=x)
    return f(point)


def _cycle(setting):
    return wanted(setting)({**_EXACT, "f": lambda x: _by_substitution(setting, x)})


def _extreme(setting):
    edge = int(re.search(r"for \$x > (-?\d+)\$", setting)[1])
    sign = 1 if re.search("(least|minimum) value", setting) else -1

    def height(point, one):
        x = Fraction(mpmath.nstr(mpmath.exp(point[0]), 80)) + edge
        return sign * mpmath.mpmathify(_by_substitution(setting, x))

    start = min((k + 0.1 for k in range(-6, 7)), key=lambda t: height([t], 1.0))
    return sign * least(height, [start])


def _on_grid(setting, points, steps):
    f, shown = Unknown("f"), equations(setting)
    rule = next(each for each in shown if "y" in each)
    for y, x in product(steps, points):
        f.require(formula(rule), x=x, y=y)
    for fact in shown:
        if fact != rule:
            f.require(formula(fact))
    return f


def _cauchy(setting):
    point = wanted(setting)({**_EXACT, "f": Fraction})
    step = Fraction(1, point.denominator)
    assert step == 1 or "rationals" in setting
    return _on_grid(setting, [step * k for k in sorted(range(-10, 21), key=abs)], [step, -2 * step])(point)


def _series(setting):
    """The grid fixes the function, and its fourth differences, which vanish, extend it."""
    f = _on_grid(setting, sorted(range(-6, 12), key=abs), [1, 2])
    values = [f(n) for n in range(12)]
    for n in range(4, 330):
        following = 4 * values[n - 1] - 6 * values[n - 2] + 4 * values[n - 3] - values[n - 4]
        values += [following] * (n == len(values))
        assert values[n] == following
    return wanted(setting)({**_EXACT, "f": values.__getitem__})


def _polynomial(setting):
    (equation,) = equations(setting)
    if nodes := re.search(r"from \$(\d+)\$ to \$(\d+)\$", setting):
        degree, points = int(re.search(r"degree (?:is )?\$(\d)", setting)[1]), range(int(nodes[1]), int(nodes[2]) + 1)
    else:
        degree, points = 6, range(9)
    coefficients = Unknown("c")

    def with_polynomial(at):
        return {**at, "P": lambda x: sum(at["c"](power) * x**power for power in range(degree + 1))}

    for x in points:
        coefficients.require(lambda at: formula(equation)(with_polynomial(at)), x=x, k=x)
    assert not nodes or coefficients(degree)
    return wanted(setting)(with_polynomial({**_EXACT, "c": coefficients}))


def _recursion(setting):
    rules = {left: formula(right) for left, right in (each.split(" = ") for each in equations(setting))}

    @cache
    def f(m):
        return rules["f(1)" if m == 1 else ("f(2n)", "f(2n + 1)")[m % 2]]({"f": f, "n": m // 2})

    if counted := re.search(r"\$n \\le (\d+)\$ with \$f\(n\) = (-?\d+)\$", setting):
        return sum(f(n) == int(counted[2]) for n in range(1, int(counted[1]) + 1))
    return wanted(setting)({"f": f})


confirms = confirming(
    {
        r"f\(2n\)": _recursion,
        r"\$P\$": _polynomial,
        r"f\(x - y\)": _series,
        r"f\(x \+ y\)": _cauchy,
        r"for \$x > ": _extreme,
        "": _cycle,
    }
)
