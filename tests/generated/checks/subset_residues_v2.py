"""List every subset or tuple, and try the stated conditions on it."""

import re
from fractions import Fraction
from itertools import combinations, product
from math import prod

from generated.checks._counting import after, checker, numbers

_CONGRUENCE = (
    r"(is divisible by \d+|is a multiple of \d+|leaves a remainder of \d+ on division by \d+"
    r"|is congruent to \d+ modulo \d+|is \d+ more than a multiple of \d+)"
)


def _congruence(before, text):
    """A test of a number, from the words that follow `before`."""
    if not (found := re.search(f"{before} {_CONGRUENCE}", text)):
        return None
    *residue, modulus = numbers(found[1])
    return lambda number: number % modulus == sum(residue)


def _pool(text):
    found = re.search(r"(\d+), \d+, \\ldots, (\d+)|(\d+) (?:to|through) (\d+)", text)
    first, last = (int(each) for each in found.groups() if each)
    return range(first, last + 1)


def _conditions(text):
    of = r" of (?:the|its) [a-z]+(?: numbers| drawn)?"
    measures = {"the (?:sum|total)": sum, "the product": prod, r"plus the \w+": lambda chosen: chosen[0] + chosen[-1]}
    for words, measure in measures.items():
        if test := _congruence(words + of, text):
            yield lambda chosen, test=test, measure=measure: test(measure(chosen))
    if spread := re.search(r"differ by exactly (\d+)", text):
        yield lambda chosen: chosen[-1] - chosen[0] == int(spread[1])
    if multiples := re.search(r"exactly (\d+) of [a-z ]+ are (?:even|(?:divisible by|multiples of) (\d+))", text):
        yield lambda chosen: sum(each % int(multiples[2] or 2) == 0 for each in chosen) == int(multiples[1])
    if found := re.search(r"(no two|exactly one pair) [a-z ]+ (\d+)", text):
        total, count = int(found[2]), int(found[1] != "no two")
        yield lambda chosen: sum(total - each in chosen for each in chosen if 2 * each < total) == count


def _choices(text):
    (size,) = after(r"(\d+) (?:cards|players|balls|different|rooms|elements|members)", text)
    every = good = list(combinations(_pool(text), size))
    for condition in _conditions(text):
        good = list(filter(condition, good))
    if found := re.search(r"probability that (\d+) is (not )?among", text):
        return Fraction(sum((int(found[1]) in chosen) != bool(found[2]) for chosen in good), len(good))
    return Fraction(len(good), len(every) if "probability" in text else 1)


def _polynomial(form):
    """Its terms, each a coefficient and its letters."""
    form = re.sub(r"([a-z])\^2", r"\1\1", form).replace(" ", "")
    return [(int(sign + (digits or "1")), names) for sign, digits, names in re.findall(r"(-?)(\d*)([a-z]+)", form)]


def _tuples(text):
    sides = {name: range(1, int(side) + 1) for name, side in re.findall(r"1 \\le (\w) \\le (\d+)", text)}
    form = re.search(rf"(?:so that|when|if) (.+?) {_CONGRUENCE}", text)[1]
    terms, test = _polynomial(form), _congruence(re.escape(form), text)
    points = (dict(zip(sides, each, strict=True)) for each in product(*sides.values()))
    return sum(test(sum(factor * prod(map(at.get, names)) for factor, names in terms)) for at in points)


def _extremes(text):
    pool, test = _pool(text), _congruence("sum(?: of elements)?", text)
    good = [each for size in range(len(pool)) for each in combinations(pool, size + 1) if test(sum(each))]
    if "minus" in text:
        return sum(max(each) - min(each) for each in good)
    return sum(map(max if re.search("its (greatest|largest)", text) else min, good))


def _two_subsets(text):
    pool, sizes = _pool(text), {name: int(size) for name, size in re.findall(r"\|(\w)\| = (\d+)", text)}
    form = re.search(r"s\(\w\) [-+] \d*s\(\w\)", text)[0]
    (p, one), (q, other) = _polynomial(re.sub(r"s\((\w)\)", r"\1", form))
    test = _congruence(re.escape(form), text)
    results = [
        test(p * sum(first) + q * sum(second))
        for first in combinations(pool, sizes[one])
        for second in combinations([each for each in pool if each not in first], sizes[other])
    ]
    return Fraction(sum(results), len(results) if "probability" in text else 1)


confirms = checker(
    (r"call the|counts as|the \w+ is \w+ when", _choices),
    (r"\\le ", _tuples),
    ("nonempty", _extremes),
    ("disjoint", _two_subsets),
)
