"""The prior is multiplied by the likelihood, and the mean and variance of the result are integrated numerically."""

import re

import numpy as np
from generated.checks._laws import law, near_misses, numbers

__all__ = ["confirms", "near_misses"]

GRID = np.linspace(-12, 8, 8001)
"""Of a rate's logarithm, or a probability's log odds."""


def confirms(task):
    def read(pattern):
        return list(map(float, numbers(task.problem, pattern)))

    is_beta = "beta distribution" in task.problem
    a, b = read(r"distribution with .+?\. ")
    if re.search("distribution with mean", task.problem):
        size = a * (1 - a) / b - 1 if is_beta else a / b
        a, b = a * size, (1 - a) * size if is_beta else size
    length, events = read(r"A (?:run|watch) of .+?\. ")
    waits, cutoff = read(r"Further .+?\. "), sum(read(r"abandoned after .+?\. "))
    if is_beta:
        p = 1 / (1 + np.exp(-GRID))
        density = p**a * (1 - p) ** b * p**events * (1 - p) ** (length - events) * (1 - p) ** cutoff
        mean, variance = _moments(p, density * np.prod([(1 - p) ** (each - 1) * p for each in waits], 0))
    else:
        x = np.exp(GRID)
        density = _gamma(a, b) * _gamma(events, length) * np.exp(-x * cutoff)
        mean, variance = _moments(x, density * np.prod([x * np.exp(-x * each) for each in waits], 0))
    scale, has_rival = re.search(r"posterior distribution of \$(\d*)(?:p|\\lambda)( \+ \\mu)?\$", task.problem).groups()
    mean, variance = int(scale or 1) * mean, int(scale or 1) ** 2 * variance
    if has_rival:
        shape, rate, hours, count = read(r"(?<=\\mu\$ is a gamma).+? events\. ")
        other_mean, other_variance = _moments(x, _gamma(shape, rate) * _gamma(count, hours))
        if not np.isclose(mean / variance, other_mean / other_variance):
            return False  # the sum of gamma variables with different rates is not one
        mean, variance = mean + other_mean, variance + other_variance
    name, values = law(task.reference)
    a, b = map(float, values)
    claimed = (a / (a + b), a * b / (a + b) ** 2 / (a + b + 1)) if is_beta else (a / b, a / b**2)
    return name == ("Beta" if is_beta else "Gamma") and np.allclose(claimed, (mean, variance), rtol=1e-7, atol=0)


def _gamma(power, rate):
    return np.exp(power * GRID - rate * np.exp(GRID))


def _moments(values, density):
    mean = np.average(values, weights=density)
    return mean, np.average((values - mean) ** 2, weights=density)
