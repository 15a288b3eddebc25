"""No valid object is known. These satisfy E677 or its dual, and fail only because E255 or its dual holds too."""

from collections.abc import Callable

_PRIME = 1951


def _linear(*, dual: bool) -> object:
    # x*y = a x + b y satisfies E677 if a + b = 1 and -b is a primitive fifth root of unity.
    b = next(_PRIME - root for root in range(2, _PRIME) if pow(root, 5, _PRIME) == 1)
    left, right = (b, 1 - b) if dual else (1 - b, b)
    return {"table": [[(left * x + right * y) % _PRIME for y in range(_PRIME)] for x in range(_PRIME)]}


OBJECTS: dict[str, Callable[[], object]] = {
    "finite_magma_e677_not_e255": lambda: _linear(dual=False),
    "dual_finite_magma": lambda: _linear(dual=True),
}
