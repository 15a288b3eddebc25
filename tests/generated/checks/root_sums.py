"""Find the roots to 60 digits, add up the terms as shown, and recognise the fraction."""

import re
from fractions import Fraction

import mpmath
import sympy
from generated.reading import expression, formulas, fraction_answer


def confirms(task):
    shown = formulas(task.problem)
    stated = next(each for each in shown if re.search(r"[xz]\^", each))
    polynomial = sympy.Poly(expression(re.sub(r"^P\(.\) = | = 0$", "", stated)))
    total = next(each for each in shown if re.search(r"[abcrstuvw][_^]?.* \+ |\\sum", re.sub(r"\\frac", "", each)))
    with mpmath.workdps(60):
        roots = mpmath.polyroots([int(each) for each in polynomial.all_coeffs()], maxsteps=200, extraprec=100)
        assert min(abs(a - b) for i, a in enumerate(roots) for b in roots[:i]) > 1e-9
        if indexed := re.fullmatch(r"\\sum_\{k=1\}\^\{(\d)\} (.*)", total):
            assert int(indexed[1]) == len(roots)
            value = sum(_at(expression(indexed[2]), [root]) for root in roots)
        else:
            value = _at(expression(total), roots)
        exact = Fraction(mpmath.nstr(value.real, 55)).limit_denominator(10**18)
        assert abs(value * exact.denominator - exact.numerator) < 1e-35
    answer = fraction_answer(task.problem, exact) if "remainder" in task.problem else exact
    return answer == int(task.reference)


def _at(formula, roots):
    return sympy.lambdify(sorted(formula.free_symbols, key=str), formula, "mpmath")(*roots)
