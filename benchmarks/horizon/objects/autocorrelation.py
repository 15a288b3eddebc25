"""Valid step functions at the size limit, which is 11 times the size of the unsigned record."""

from collections.abc import Callable

STEPS = 10**6

OBJECTS: dict[str, Callable[[], object]] = {
    "autocorr_upper": lambda: [round((step + 0.25) ** -0.5, 9) for step in range(STEPS)],
    "autocorr_signed_upper": lambda: [round((step + 0.25) ** -0.5 - 0.002 * (step % 2), 9) for step in range(STEPS)],
}
