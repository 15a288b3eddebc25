"""Finite magmas that satisfy one law and break another."""

from ._adjacency import first_true
from ._frame import Invalid, validator
from ._operation_tables import MAX_PAIR_KEYS, operation

MAX_ORDER = 2000

_LIMITS = f"{MAX_ORDER} elements, and {MAX_PAIR_KEYS} pairs in a dictionary of products"


@validator("finite_magma_e677_not_e255", limits=_LIMITS, dual=False, factors=4)
@validator("dual_finite_magma", limits=_LIMITS, dual=True, factors=4)
def e677_without_e255(answer: object, *, dual: bool, factors: int) -> None:
    """E677 holds, but some x is not the product of `factors` copies of itself. For E255 there are four."""
    import numpy as np

    magma = operation(answer, 1, MAX_ORDER)
    times = np.array(magma.products).T if dual else np.array(magma.products)
    name = "dual({})" if dual else "{}"
    elements = np.arange(len(times))
    x, y = elements[:, None], elements[None, :]
    if pair := first_true(times[y, times[x, times[times[y, x], y]]] != x):
        raise Invalid(
            f"{name.format('E677')} fails at x = {magma.labels.show(pair[0])}, y = {magma.labels.show(pair[1])}"
        )
    power = elements
    for _ in range(factors - 1):
        power = times[power, elements]
    if (power == elements).all():
        raise Invalid(f"{name.format('E255')} holds for every x")
