"""Extrapolation of the partial sums of the series that the statement shows."""

import re
from functools import cache

from generated.checks._closed_forms import agrees, function_of, mp

_ENDS = range(160, 208, 2)


@cache
def weights(offset, logarithms):
    """They average the partial sums so as to cancel tails in n^-(k + offset), and in those times log n."""
    tails = [(k + offset, power) for k in range(len(_ENDS)) for power in range(logarithms + 1)][: len(_ENDS) - 1]
    rows = [[(mp.mpf(_ENDS[0]) / n) ** k * mp.log(n) ** power for n in _ENDS] for k, power in [(0, 0), *tails]]
    return mp.lu_solve(rows, [1] + [0] * len(tails))


def confirms(task):
    index, summand = re.search(r"\\sum_\{(\w)=1\}\^\{\\infty\} (.*?)\.?\$\$", task.problem).groups()
    term, sums, harmonic = function_of(index, summand), [0], 0
    for n in map(mp.mpf, range(1, _ENDS[-1] + 1)):
        harmonic += 1 / n
        sums.append(sums[-1] + term(n, harmonic))
    if abs(sums[-1] - sums[-2]) < 1e-25:
        return agrees(task, sums[-1])
    average = weights(0.5 if "binom" in summand else 1, "H" in summand)
    return agrees(task, mp.fdot(average, [sums[n] for n in _ENDS]))
