"""Only the merit factor has valid objects. For the others, every correlation is computed before any is tested."""

from collections.abc import Callable


def _legendre(length: int) -> list[int]:
    return [1 if pow(index + length // 4, length // 2, length) == 1 else -1 for index in range(length)]


OBJECTS: dict[str, Callable[[], object]] = {
    "merit_factor_6_5": lambda: {"coefficients": _legendre(99_991)},
    "hadamard_668": lambda: {"rows": [_legendre(167)] * 4},
    "hadamard_716": lambda: {"rows": [_legendre(179)] * 4},
    "turyn_type_tt46": lambda: [_legendre(47)[:length] for length in (46, 46, 46, 45)],
}
