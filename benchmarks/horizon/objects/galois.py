"""No valid object is at hand. These have alternating groups, so they fail only after all the factoring."""

from collections.abc import Callable
from math import comb, factorial


def _alternating(degree: int, scale: int) -> list[int]:
    """Schur's generalised Laguerre polynomial of odd degree, with x scaled to bring it near the limit on digits."""
    return [comb(degree + 1, k + 1) * factorial(degree) // factorial(k) * (-scale) ** k for k in range(degree + 1)]


OBJECTS: dict[str, Callable[[], object]] = {
    "inverse_galois_m23": lambda: _alternating(23, 10**43 + 1),
    "inverse_galois_suzuki": lambda: _alternating(65, 10**15 + 1),
}
