"""Find the roots to 55 digits, solving for any missing coefficient, and evaluate the expression as it is shown."""

import re
from itertools import permutations

import mpmath
import sympy
from generated.checks._evaluating import confirming, equations, formula, precise, wanted
from generated.checks._solving import agreed, roots, solutions
from generated.reading import expression, formulas


def _coefficients(setting):
    """Each as its constant part and its multiple of c."""
    shown = next(each for each in formulas(setting) if re.match(r"\d*x\^", each)).removesuffix(" = 0")
    x, c = sympy.symbols("x c")
    return [(int(each.subs(c, 0)), int(each.coeff(c))) for each in sympy.Poly(expression(shown), x).all_coeffs()]


def _named(found, one):
    names = {2: "uv", 3: "rst", 4: "abcd"}.get(len(found), "")
    return {"one": one, "x": lambda j: found[j - 1], **dict(zip(names, found, strict=False))}


def _roots(setting):
    found = roots([each for each, _ in _coefficients(setting)], mpmath.mpf(1))
    assert min(abs(a - b) for a, b in permutations(found, 2)) > 1e-6
    return found


def _symmetric(setting):
    found = _roots(setting)
    assert "x_j" not in setting or f"x_{len(found)}$" in setting
    orders = (found, found[::-1], found[1:] + found[:1])
    return agreed([wanted(setting)(_named(order, mpmath.mpf(1))) for order in orders])


def _ordered(setting):
    found = sorted((agreed([root]) for root in _roots(setting)), reverse="r > s > t" in setting)
    return wanted(setting)(_named(found, mpmath.mpf(1)))


def _interpolated(setting):
    at = _named(_roots(setting), mpmath.mpf(1))
    values = {at[name]: formula(value)(at) for name, value in re.findall(r"\$Q\((\w)\) = (.+?)\$", setting)}
    powers = mpmath.matrix([[root**2, root, 1] for root in values])
    lower = mpmath.lu_solve(powers, [value - root**3 for root, value in values.items()])
    return agreed([wanted(setting)(precise(Q=lambda x: mpmath.polyval([1, *lower], x)))])


def _missing(setting):
    coefficients, progression = _coefficients(setting), re.search("arithmetic|geometric", setting)
    middle = {"arithmetic": "(2r - s - t)(2s - t - r)(2t - r - s)", "geometric": "(r^2 - st)(s^2 - tr)(t^2 - rs)"}
    condition = formula(middle[progression[0]] if progression else equations(setting)[0])

    def at(point, one):
        return _named(roots([a + b * point[0] for a, b in coefficients], one), one)

    scale = 1 + abs(condition(at([0.5], 1.0)))
    found = [at(point, mpmath.mpf(1)) for point in solutions(lambda *given: [condition(at(*given)) / scale], 1, 200)]
    assert not progression or all(abs(each[name].imag) < 1e-40 for each in found for name in "rst")
    return agreed([wanted(setting)(each) for each in found])


confirms = confirming({r"\$x\^3[^$]* \+ c": _missing, r"\$Q\$": _interpolated, "r [<>] s": _ordered, "": _symmetric})
