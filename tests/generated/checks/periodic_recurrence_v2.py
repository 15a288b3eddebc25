"""Iterate the rule as it is shown, in fractions. A parameter is found from the roots of the iterated map."""

import re
from fractions import Fraction
from itertools import count

import mpmath
import sympy
from generated.checks._evaluating import confirming, equations, formula, integers, precise, wanted
from generated.checks._solving import Unknown, agreed
from generated.reading import expression, formulas

_EXACT = {"one": Fraction(1)}


def _read(setting):
    """The letter, the rules and the terms that are given."""
    rules = [each for each in equations(setting) if "{n+" in each]
    facts = re.findall(r"\$[a-z]_\{?(\d+)\}? = (-?\d+)\$", setting)
    return rules[0][0], rules, {int(index): Fraction(value) for index, value in facts}


def _terms(setting):
    """Goes forward until the state repeats, which may be after a lead-in, or for 400 terms if it drifts."""
    letter, rules, terms = _read(setting)
    first, order, seen = min(terms), len(terms), {}
    assert len(rules) == 1 or re.search(r"for odd \$n\$ and .* for even", setting)
    drifts = re.search(r"(?<![_{])n", rules[0])
    for n in count(first):
        state = (*(terms[n + k] for k in range(order)), n if drifts else n % len(rules))
        if state in seen or n > first + (400 if drifts else 2000):
            break
        seen[state], values = n, []
        for terms[n + order] in (0, 1):
            values.append(formula(rules[(n - 1) % len(rules)])({**_EXACT, "n": n, letter: terms.__getitem__}))
        terms[n + order] = Fraction(values[0]) / (values[0] - values[1])
    if drifts:
        return letter, terms.__getitem__
    start = seen[state]
    # Earlier terms lie on the cycle too, since these rules can be run backward unless they are constant.
    assert first == 1 or (start == first and len({each[:-1] for each in seen}) > 1)
    assert "positive numbers" not in setting or min(terms.values()) > 0
    return letter, lambda k: terms[k if k in terms else start + int(k - start) % (n - start)]


def _iterated(setting):
    letter, term = _terms(setting)
    return wanted(setting)({**_EXACT, letter: term})


def _first_zero(setting):
    _, term = _terms(setting)
    return next(n for n in range(1, 2000) if not term(n))


def _zeros(setting):
    _, term = _terms(setting)
    return sum(not term(n) for n in range(1, integers(setting)[-1] + 1))


def _window(setting):
    _, (rule,), facts = _read(setting)
    t = Unknown("t")
    for n in range(1, max(*facts, wanted(setting)({"t": int})) + 1):
        t.require(formula(rule), n=n)
    for fact in equations(setting):
        if fact != rule:
            t.require(formula(fact))
    return wanted(setting)({"t": t})


def _parameters(setting):
    """Infinity must come back, which is a polynomial condition. Each of its real roots is then tried."""
    shown = next(each for each in formulas(setting) if each.startswith("f(x) = "))[7:]
    (x, t), (steps,) = sympy.symbols("x t"), integers(setting)
    (a, b), (c, d) = (
        [sympy.Poly(each, t) for each in sympy.Poly(expression(part), x).all_coeffs()]
        for part in re.fullmatch(r"\\frac\{(.+)\}\{(.+)\}", shown).groups()
    )
    top, bottom = a, c
    for _ in range(steps - 1):
        top, bottom = a * top + b * bottom, c * top + d * bottom
    total = 0
    for root in mpmath.polyroots([int(each) for each in bottom.sqf_part().all_coeffs()], maxsteps=500, extraprec=200):
        starts = points = [mpmath.pi, mpmath.e, mpmath.euler]
        for _ in range(steps):
            points = [formula(shown)(precise(x=point, t=root)) for point in points]
        if abs(root.imag) < 1e-40 and all(abs(p - q) < 1e-30 for p, q in zip(points, starts, strict=True)):
            total += root
    return agreed([total])


confirms = confirming(
    {r"f\(x\)": _parameters, "d_n = 0": _first_zero, "zeros": _zeros, r"t_n \+": _window, "": _iterated}
)
