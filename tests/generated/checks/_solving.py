"""Solves a statement's conditions numerically to 55 digits, or exactly where they are linear."""

import random
from fractions import Fraction

import mpmath
import numpy as np
from scipy import optimize

_TOLERANCE = mpmath.mpf(10) ** -48


def solutions(residuals, unknowns, spread, count=1, admits=lambda point: True):
    """The distinct real solutions found from random starts: eight at least, and more until there are `count`.

    `residuals(point, one)` gives real or complex numbers that must vanish, in the arithmetic of `one`.
    """

    def real(point, one):
        return [part for each in residuals(point, one) for part in (each.real, each.imag)]

    def rough(point):
        try:
            return np.nan_to_num(np.array(real(point.tolist(), 1.0), float), nan=1e9).clip(-1e9, 1e9)
        except (ArithmeticError, ValueError):  # a step may leave the domain or the range of floats
            return np.full(size, 1e9)

    draw, found, size = random.Random(0), [], len(real([0.3 + k / 7 for k in range(unknowns)], 1.0))
    for attempt in range(600):
        if attempt >= 8 and len(found) >= count:
            return found
        start = [draw.gauss(0, spread) * draw.choice((0.1, 0.3, 1)) for _ in range(unknowns)]
        fit = optimize.least_squares(rough, start, method="lm", max_nfev=60 * unknowns, xtol=1e-13, ftol=1e-10)
        if fit.cost > 1e-14 or not admits(fit.x) or any(np.allclose(fit.x, np.array(each, float)) for each in found):
            continue
        point, inverse = [*map(mpmath.mpf, fit.x)], np.linalg.pinv(fit.jac)
        for _ in range(30):
            errors = real(point, mpmath.mpf(1))
            if max(map(abs, errors)) < _TOLERANCE / 10**6:
                found.append(point)
                break
            point = [x - step for x, step in zip(point, inverse @ np.array(errors, float), strict=True)]
    raise AssertionError("too few solutions")


def agreed(values):
    """The real number that all of them are."""
    first, *others = map(mpmath.mpmathify, values)
    assert all(abs(each - first.real) < _TOLERANCE * 10**4 * (1 + abs(first)) for each in (first, *others)), values
    return first.real


def least(function, start):
    """The value at the local minimum near `start`. `function(point, one)` is smooth there."""
    fit = optimize.minimize(lambda point: float(function(point.tolist(), 1.0)), start, method="Nelder-Mead")
    step, one = mpmath.mpf(10) ** -25, mpmath.mpf(1)

    def gradient(*point):
        moved = [
            [[x + side * step * (j == k) for j, x in enumerate(point)] for side in (1, -1)] for k in range(len(point))
        ]
        return [(function(after, one) - function(before, one)) / (2 * step) for after, before in moved]

    with mpmath.workdps(90):
        value = function([*mpmath.findroot(gradient, [*fit.x], solver="mdnewton", tol=1e-32)], one)
    assert value < fit.fun + 1e-9
    return value


def roots(coefficients, one):
    """Of a polynomial with no repeated root, given from its leading coefficient down."""
    found = np.roots([float(each) for each in coefficients]).astype(complex).tolist()
    for _ in range(0 if isinstance(one, float) else 4):
        found = [z - mpmath.fdiv(*mpmath.polyval(coefficients, mpmath.mpc(z), derivative=True)) for z in found]
    return found


class Unknown:
    """A function or a sequence that is known through linear equations in its values. A contradiction is an error."""

    def __init__(self, letter):
        self._letter, self._solved = letter, {}
        self.arguments = []

    def require(self, equation, **letters):
        met = []
        at = {"one": Fraction(1), **{name: Fraction(value) for name, value in letters.items()}}
        row = {None: equation({**at, self._letter: lambda x: met.append(x) or 0})}
        for point in dict.fromkeys(met):
            row[point] = equation({**at, self._letter: lambda x, point=point: int(x == point)}) - row[None]
        self.arguments += [point for point in dict.fromkeys(met) if point not in self.arguments]
        row = self._reduced(row)
        if points := [point for point in row if point is not None]:
            scale = -Fraction(row.pop(pivot := max(points, key=abs)))
            self._solved[pivot] = {point: weight / scale for point, weight in row.items()}
        else:
            assert not row, "the equations contradict each other"

    def __call__(self, point):
        row = self._reduced({point: 1})
        assert set(row) <= {None}, f"the value at {point} is not determined"
        return Fraction(row.get(None, 0))

    def _reduced(self, row):
        while solved := [point for point in row if point in self._solved]:
            weight = row.pop(solved[0])
            for point, part in self._solved[solved[0]].items():
                row[point] = row.get(point, 0) + weight * part
        return {point: weight for point, weight in row.items() if weight}
