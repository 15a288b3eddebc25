"""The claimed solution is put into the equation, and its Wronskian must not vanish. Derivatives are numerical."""

import re

import mpmath
from generated.checks._numerical import function_of
from generated.reading import formulas

POINTS = ("0.9", "1.2")


@mpmath.workdps(30)
def confirms(task):
    shown = formulas(task.problem)
    left, right = next(each for each in shown if "y''" in each).split(" = ")
    order = max(map(len, re.findall(r"y('*)", left)))
    operator = function_of(re.sub(r"y('*)", lambda found: f" d_{len(found[1])} ", left))
    claimed = function_of(task.reference.removeprefix("y = "))
    constants = sorted(set(re.findall(r"C_\d", task.reference)))

    def derivatives(function, x):
        return list(mpmath.diffs(function, mpmath.mpf(x), order))

    def residual(values, x, p):
        return operator(x=mpmath.mpf(x), p=p, **{f"d_{at}": value for at, value in enumerate(values)})

    def member(unit):
        return lambda x: claimed(x=x, **{name: int(name == unit) for name in constants})

    p = 0
    if "p" in left:
        known = function_of(re.search(r"for which \$(.+?)\$ solves", task.problem)[1])
        values = derivatives(lambda x: known(x=x), 2)
        p = mpmath.findroot(lambda p: residual(values, 2, p), 0)
    forcing = _driving(shown) if right == "u(x)" else function_of(right)
    for x in POINTS:
        particular, *others = members = [derivatives(member(unit), x) for unit in (None, *constants)]
        if any(abs(residual(each, x, p) - forcing(x=mpmath.mpf(x))) > 1e-15 for each in members):
            return False
    wronskian = [[a - b for a, b in zip(each[:order], particular, strict=False)] for each in others]
    return len(constants) == order and abs(mpmath.det(wronskian)) > 1e-15


def _driving(shown):
    """The solution of xu' + au = bx^m, by its integrating factor."""
    left, right = next(each for each in shown if "u'" in each).split(" = ")
    a, source = function_of(left.removeprefix("xu'"))(u=1), function_of(right)
    start = int(next(each for each in shown if each.startswith("u(1)")).removeprefix("u(1) = "))
    return lambda x: (start + mpmath.quad(lambda t: t ** (a - 1) * source(x=t), [1, x], method="gauss-legendre")) / x**a


def near_misses(reference):
    """Another particular solution, a constant fixed, two constants tied, and a spare one."""
    tied = reference.replace("C_2", "C_1")
    return [f"{reference} + x^9", reference.replace("C_1", "2"), tied, f"{reference} + C_4 x^9"]
