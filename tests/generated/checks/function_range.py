"""Count the solutions of f(x) = y at, just inside and just outside each end. With no pole, the range is connected."""

import re

import sympy
from generated.reading import expression, formulas, unsized

_STEP = sympy.Rational(1, 10**20)


def confirms(task):
    shown = formulas(task.problem)
    function = expression(re.sub(r"^\w\(\w\) = | = k$", "", next(each for each in shown if "^" in each)))
    (x,) = function.free_symbols
    numerator, denominator = (sympy.Poly(part, x, domain="QQ") for part in function.as_numer_denom())
    domain = _domain(shown)
    assert not _has_root(denominator, domain)

    def reaches(y):
        return _has_root(numerator - denominator * y, domain)

    for (end, closed), outward in zip(_interval(task.reference), (-1, 1), strict=True):
        if end.is_infinite:
            right = not closed and end * outward > 0 and reaches(outward / _STEP)
        else:
            near = end if end.is_Rational else sympy.Rational(str(end.evalf(50)))
            # Values and limits at the domain's ends are rational, so an irrational end is an attained extremum.
            attained = reaches(end) if end.is_Rational else True
            right = closed == attained and reaches(near - outward * _STEP) and not reaches(near + outward * _STEP)
        if not right:
            return False
    return True


def _interval(text):
    opening, lower, upper, closing = re.fullmatch(r"([(\[])(.+), (.+)([)\]])", unsized(text)).groups()
    return (expression(lower), opening == "["), (expression(upper), closing == "]")


def _domain(shown):
    lower, upper = (-sympy.oo, False), (sympy.oo, False)
    for each in shown:
        if interval := re.search(r"[(\[]\S+, \S+[)\]]", each):
            return _interval(interval[0])
        if start := re.search(r"(?P<at>-?\d+) (?P<how><|\\leq) [a-z]", each) or re.search(
            r"[a-z] (?P<how>>|\\geq) (?P<at>-?\d+)", each
        ):
            lower = sympy.Integer(start["at"]), "eq" in start["how"]
        if stop := re.search(r"[a-z] (<|\\leq) (-?\d+)", each):
            upper = sympy.Integer(stop[2]), "eq" in stop[1]
    return lower, upper


def _has_root(polynomial, domain):
    if polynomial.degree() < 1:
        return False
    count = polynomial.sqf_part().count_roots(*(None if end.is_infinite else end for end, _ in domain))
    return count > sum(end.is_finite and not closed and polynomial.eval(end) == 0 for end, closed in domain)
