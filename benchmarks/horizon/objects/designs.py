"""Designs to time the validators on."""

import random
from collections.abc import Callable
from itertools import combinations, product


def squares() -> object:
    """Invalid, since no triple is known: an orthogonal pair from differences modulo 7, and a third Latin square."""
    array = [[7 + a, 7 + b, 7 + (a + b) % 3, 7 + (a + 2 * b) % 3] for a, b in product(range(3), repeat=2)]
    for shift in range(7):
        array.append([shift] * 4)
        for fixed, step in enumerate((1, 2, 4), start=7):
            base = [fixed, shift, (shift + step) % 7, (shift + 4 * step) % 7]
            array += [base[turn:] + base[:turn] for turn in range(4)]
    array.sort()
    pair = [[[array[10 * i + j][place] for j in range(10)] for i in range(10)] for place in (2, 3)]
    return [*pair, [[(i + j) % 10 for j in range(10)] for i in range(10)]]


def blocks(points: int, size: int, count: int) -> object:
    """Invalid, since no system is known: distinct random blocks, all of whose triples get counted."""
    rng = random.Random(0)
    chosen: set[tuple[int, ...]] = set()
    while len(chosen) < count:
        chosen.add(tuple(sorted(rng.sample(range(points), size))))
    return {"points": list(range(points)), "blocks": [list(block) for block in sorted(chosen)]}


OBJECTS: dict[str, Callable[[], object]] = {
    # These two are valid and at the size limit: every block, and every point.
    "covering_C13_k7_t4": lambda: {"blocks": [list(block) for block in combinations(range(13), 7)]},
    "kakeya_finite_field": lambda: {"p": 61, "points": [list(point) for point in product(range(61), repeat=3)]},
    "three_mols_order_10": squares,
    "steiner_3_5_41": lambda: blocks(41, 5, 1066),
    "steiner_3_6_46": lambda: blocks(46, 6, 759),
}
