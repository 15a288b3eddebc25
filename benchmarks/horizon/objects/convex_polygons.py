"""No valid polygon is known. This one has the most points allowed, and fails only at the distances."""

from collections.abc import Callable

OBJECTS: dict[str, Callable[[], object]] = {
    "erdos_97": lambda: [[f"cos({index}*pi/100)", f"sin({index}*pi/100)"] for index in range(200)],
}
