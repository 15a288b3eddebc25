"""Iterate the rule as shown until it cycles, and add the terms one by one."""

import re
from collections import Counter
from fractions import Fraction

from generated.reading import difference, expression, formulas, fraction_answer

SUBSCRIPTS = {
    "k": lambda k: k,
    "{k^2}": lambda k: k**2,
    "{k^2+1}": lambda k: k**2 + 1,
    "{k(k+1)/2}": lambda k: (k**2 + k) // 2,
    "{2^k}": lambda k: 1 << k,
}


def confirms(task):
    shown = formulas(task.problem)
    rule = next(each for each in shown if "{k+1}" in each)
    rule = difference(re.sub(r"[axu]_k", "X", re.sub(r"[axu]_\{k\+1\}", "Y", rule)))
    this, following = sorted(rule.free_symbols, key=str)
    index, given = re.search(r"\$[axu]_\{?(\d+)\}? = (.+?)\$", task.problem).groups()
    cycle = [expression(given)]
    for _ in range(12):
        linear = rule.xreplace({this: cycle[-1]})
        term = -linear.xreplace({following: 0}) / linear.coeff(following)
        assert term.is_Rational
        if term == cycle[0]:
            break
        cycle.append(term)
    assert 1 < len(cycle) <= 6
    if total := re.search(r"\\sum_\{k=1\}\^\{(\d+)\} (k\\,)?[axu]_(\S+)", task.problem):
        terms = [(SUBSCRIPTS[total[3]](k), k if total[2] else 1) for k in range(1, int(total[1]) + 1)]
    else:
        terms = [(int(re.search(r"\$[axu]_\{(\d+)\}\$", task.problem)[1]), 1)]
    weights = Counter()
    for subscript, weight in terms:
        weights[(subscript - int(index)) % len(cycle)] += weight
    value = sum(Fraction(str(cycle[place])) * weight for place, weight in weights.items())
    return fraction_answer(task.problem, value) == int(task.reference)
