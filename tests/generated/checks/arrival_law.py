"""The chances of small counts are summed directly from the Poisson laws of the sources, and set against the claim's."""

import re
from math import comb, exp, factorial, isclose

import numpy as np
from generated.checks._laws import law, near_misses, numbers

__all__ = ["confirms", "near_misses"]

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
MOST = 80


def confirms(task):
    rates = numbers(task.problem, "rates of .+? per minute")
    kept = numbers(task.problem, "probabilities .+? respectively") or [1] * len(rates)
    if race := numbers(task.problem, r"from A precedes .+? from C with (?:unconditional )?probability \$.+?\$"):
        # The first arrival from A or C decides the race if it is logged, and otherwise the race starts again.
        (a, _, r), (p, _, q) = rates, kept
        balance = a * p + (a * (1 - p) + r * (1 - q)) * race[0] - (a + r) * race[0]
        rates[-1] = -balance.subs(r, 0) / balance.expand().coeff(r)
    rates, kept = list(map(float, rates)), list(map(float, kept))
    name, values = law(task.reference)
    values = list(map(float, values))
    if ordinal := re.search(r"the time, in minutes, of the (\w+) logged", task.problem):
        shape, rate = {"Exponential": [1, *values], "Gamma": values}.get(name, (0, 0))
        time = 3 / sum(rates)
        still_waiting = _logged(rates, kept, time)[: ORDINALS.index(ordinal[1]) + 1].sum()
        return shape % 1 == 0 and isclose(still_waiting, _poisson(rate * time)[: int(shape)].sum(), rel_tol=1e-11)
    start, end = map(int, numbers(task.problem, r"between times \$\d+\$ and \$\d+\$"))
    totals = {0: 0} | {int(time): int(n) for n, time in re.findall(r"\$(\d+)\$ by time \$(\d+)\$", task.problem)}
    if len(totals) == 1:  # a short piece is summed, since a Poisson law splits into equal Poisson pieces
        return name == "Poisson" and _agree(_logged(rates, kept, (end - start) / 100), _poisson(values[0] / 100))
    horizon = max(totals)
    count, scale = totals[horizon] - totals[start], 1 / sum(rates) / (horizon - start)  # a common scale cancels
    inside = _logged(rates, kept, (end - start) * scale)
    lost = _logged(rates, [1 - each for each in kept], (end - start) * scale)
    others = np.convolve(lost, _poisson(sum(rates) * (horizon - end) * scale))
    joint = np.array([inside[k] * others[count - k] for k in range(count + 1)])
    return (name, values[0]) == ("Binomial", count) and _agree(joint / joint.sum(), _binomial(count, values[1]))


def _logged(rates, kept, time):
    total = np.ones(1)
    for rate, share in zip(rates, kept, strict=True):
        thinned = sum(p * np.pad(_binomial(n, share), (0, MOST - n)) for n, p in enumerate(_poisson(rate * time)))
        total = np.convolve(total, thinned)
    return total


def _poisson(mean):
    return np.array([exp(-mean) * mean**n / factorial(n) for n in range(MOST)])


def _binomial(trials, chance):
    return np.array([comb(trials, k) * chance**k * (1 - chance) ** (trials - k) for k in range(trials + 1)])


def _agree(one, other):
    return np.allclose(one[:6], other[:6], rtol=1e-9, atol=0)
