"""A valid certificate with 500 breakpoints, whose M and Y are fitted in floats to a given polynomial."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

POLYNOMIAL = (-0.24753, -0.00058, 0.09822)


def fit(coefficients: Sequence[float], pieces: int) -> dict[str, object]:
    """On each piece, the M that leaves condition 3 the most room, with nearly the largest admissible Y."""
    mu = np.geomspace(1e-7, 1, 4000)
    u = _entropy(mu) + (-0.25 * mu + 0.033 * mu**2 + 0.08 * mu**3) * np.exp(-mu)
    grid = np.geomspace(1e-4, 5, 2000)
    least_b = np.array([max(((u - a) / mu).max(), (u - mu * a).max()) for a in grid]) + 1e-5

    p = np.polynomial.Polynomial([0, *coefficients])
    edges = np.linspace(0.001 ** (1 / 3), 1, pieces + 1) ** 3
    m = np.geomspace(2e-4, 0.9, 2000)
    ms, ys = [], []
    for index in range(pieces):
        t = np.linspace(edges[index], edges[index + 1], 5)[:, None]
        f = _entropy(t) + p(t) * np.exp(-t)
        df = np.log1p(1 / t) + (p.deriv()(t) - p(t)) * np.exp(-t)
        a = -np.log1p(-m) - np.log1p(-np.exp(-df)) / (1 - m)
        b = np.interp(a.min(axis=0), grid, least_b)
        best = (2 * f - a + t * (np.log(m) - b)).min(axis=0).argmax()
        ms.append(float(m[best]))
        ys.append(float(np.exp(-b[best])))
    cuts = edges[1:-1].tolist()
    return {
        "polynomial_coeffs": list(coefficients),
        "M": {"breakpoints": cuts, "values": ms},
        "Y": {"breakpoints": cuts, "values": ys},
    }


def _entropy(t: Floats) -> Floats:
    return np.asarray((1 + t) * np.log1p(t) - t * np.log(t))


OBJECTS: dict[str, Callable[[], object]] = {"ramsey_asymptotic": lambda: fit(POLYNOMIAL, 501)}
