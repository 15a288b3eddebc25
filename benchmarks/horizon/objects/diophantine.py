"""No solution is known. These have the greatest size allowed, and fail only at the final sum."""

from collections.abc import Callable

OBJECTS: dict[str, Callable[[], object]] = {
    **{
        f"sum_three_cubes_{target}": lambda: [10**1000 - 1, 3 - 10**1000, 10**999 + 7]
        for target in ("114", "390", "627", "primitive_192")
    },
    "euler_sum_of_powers_k6": lambda: [f"3**12600+{index}" for index in range(6)],
}
