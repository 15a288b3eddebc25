"""Solve for each sequence numerically and add its terms. Stories are simulated, and progressions are listed."""

import re
from fractions import Fraction
from itertools import pairwise

import mpmath
from generated.checks._evaluating import confirming, equations, formula, integers, precise, wanted
from generated.checks._solving import agreed, solutions

_EXACT = {"one": Fraction(1)}


def _arithmetic(setting):
    conditions = [*map(formula, equations(setting))]
    if "geometric" in setting:
        p, q, r = (formula(each) for each in re.findall(r"\$(a_\{\d+\})\$", setting)[:3])
        conditions.append(lambda at: (p(at) * r(at) - q(at) ** 2) / (at["a"](2) - at["a"](1)))  # it is not constant

    def sequence(point, one):
        def a(n):
            return point[0] + (n - 1) * point[1]

        return {"one": one, "a": a, "S": lambda n: sum(map(a, range(1, n + 1)))}

    found = solutions(lambda point, one: [each(sequence(point, one)) for each in conditions], 2, 50)
    return agreed([wanted(setting)(sequence(point, mpmath.mpf(1))) for point in found])


def _geometric(setting):
    """The given series are geometric, so Aitken's extrapolation from two terms sums them while solving."""
    conditions = [*map(formula, equations(setting))]

    def aitken(term, first):
        assert abs(term(first) * term(first + 2) - term(first + 1) ** 2) <= 1e-9 * term(first + 1) ** 2
        return term(first) ** 2 / (term(first) - term(first + 1))

    def sequence(point, one):
        return {"one": one, "g": lambda n: 20 * point[0] * point[1] ** (n - 1)}

    def residuals(point, one):
        return [each({**sequence(point, one), "infinite": aitken}) for each in conditions]

    found = solutions(residuals, 2, 1, admits=lambda point: abs(point[1]) < 1)
    return agreed([wanted(setting)(sequence(point, mpmath.mpf(1))) for point in found])


def _series(setting):
    term = formula(equations(setting)[0].removeprefix("t_k = "))
    return wanted(setting)(precise(t=lambda k: term(precise(k=k))))


def _own_sums(setting):
    rule = formula(next(each for each in equations(setting) if "(n" in each))
    terms = [Fraction(re.search(r"\$a_1 = (\d+)\$", setting)[1])]
    total = terms[0]
    for n in range(2, 310):
        low, high = (rule({"n": n, "a": lambda _, x=x: x, "S": lambda _, s=total + x: s}) for x in (0, 1))
        terms.append(low / (low - high))
        total += terms[-1]
    return wanted(setting)({**_EXACT, "a": lambda n: terms[n - 1]})


def _recurrence(setting):
    """The given sum is linear in the second term."""
    rule = formula(re.search(r"\$c_\{n\+2\} = (.+?)\$", setting)[1])
    fact = formula(next(each for each in equations(setting) if r"\sum" in each))

    def sequence(second):
        terms = [None, int(re.search(r"\$c_1 = (\d+)\$", setting)[1]), second]

        def c(n):
            while len(terms) <= n:
                terms.append(rule({"c": terms.__getitem__, "n": len(terms) - 2}))
            return terms[n]

        return precise(c=c)

    low, high = fact(sequence(0)), fact(sequence(1))
    return wanted(setting)(sequence(low / (low - high)))


def _finishing_time(rate):
    """`rate(t)` holds through the whole unit of time that starts at t."""
    done = 0
    for time in range(1000):
        if done + rate(time) >= 1:
            return time + (1 - done) / rate(time)
        done += rate(time)
    raise AssertionError("the work never ends")


def _job(setting):
    alone, together, worked = integers(setting)
    assert together < alone
    time = _finishing_time(lambda t: Fraction(1, together) - Fraction(1, alone) if t < worked else Fraction(1, alone))
    assert time > worked
    return time


def _tank(setting):
    fill, empty, late = integers(setting)
    time = _finishing_time(lambda t: Fraction(1, fill) - Fraction(t < late, empty))
    assert time > late and fill < empty
    return time


def _shuttles(setting):
    """Between turns the gap is linear. Time and length are scaled so that every turn is at a whole time."""
    length, u, v, minutes = integers(setting)
    length, end = length * u * v, 60 * minutes * u * v
    turns = sorted({end, *range(0, end, length // u), *range(0, end, length // v)})
    gaps = [length - abs(u * t % (2 * length) - length) - abs(v * t % (2 * length) - length) for t in turns]
    return sum(before * after < 0 or after == 0 for before, after in pairwise(gaps))


def _listed(setting):
    fewest, total, cap = integers(setting)
    return sum(
        1
        for n in range(fewest, 100)
        for step in range(1, total)[: 2 * total // (n * (n - 1))]
        for first, rest in [divmod(total - step * sum(range(n)), n)]
        if not rest and first > 0 and first + (n - 1) * step <= cap
    )


confirms = confirming(
    {
        "apprentice": _job,
        "drain": _tank,
        "opposite ends": _shuttles,
        "progressions": _listed,
        "t_k": _series,
        "g_": _geometric,
        "c_1": _recurrence,
        r"\)a_n": _own_sums,
        "": _arithmetic,
    }
)
