"""Quadrature of the integrand that the statement shows."""

import re

import mpmath
from generated.checks._closed_forms import agrees, function_of, mp

_coarse = mpmath.mp.clone()
_coarse.dps = 25


def confirms(task):
    low, high, integrand, variable = re.search(r"\\int_(\d)\^(\S+) (.*) d(\w)", task.problem).groups()
    function = function_of(variable, integrand)
    stretch, end = {"1": (1, 1), r"{\pi/4}": (mp.pi / 4, 1), r"{\infty}": (1, _coarse.inf)}[high]
    # The integrand is worked to more digits than the nodes have, since it cancels near the ends.
    return agrees(task, stretch * mp.mpf(_coarse.quad(lambda s: function(int(low) + stretch * mp.mpf(s)), [0, end])))
