"""No valid object is known. These are at the size limits, and fail only at the end."""

from collections.abc import Callable


def _balanced_colouring() -> object:
    return [[min((u - v) % 301, (v - u) % 301) % 6 for v in range(301)] for u in range(301)]


def _transitive_tournament() -> object:
    """Only the last vertex, a sink, satisfies the conjecture."""
    return ["0" * (vertex + 1) + "1" * (4999 - vertex) for vertex in range(5000)]


OBJECTS: dict[str, Callable[[], object]] = {
    "erdos_811": _balanced_colouring,
    "seymour_second_neighborhood": _transitive_tournament,
}
