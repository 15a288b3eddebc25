"""Block designs, Latin squares and finite geometry."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import comb

from . import _read as read
from ._blocks import MAX_LABEL_PARTS, labelled_blocks, numbered_blocks
from ._frame import Invalid, validator

MAX_PRIME = 61

_LABEL_LIMIT = f"a point's label may hold {MAX_LABEL_PARTS} scalars and lists"


@validator("covering_C13_k7_t4", points=13, size=7, strength=4)
def covering_design(answer: object, *, points: int, size: int, strength: int) -> int:
    """The number of blocks."""
    blocks = numbered_blocks(answer, points=points, size=size, count=(1, comb(points, size)))
    covered = {subset for block in blocks for subset in combinations(block, strength)}
    for subset in combinations(range(points), strength):
        if subset not in covered:
            raise Invalid(f"no block contains {subset}")
    return len(blocks)


@validator("steiner_3_5_41", limits=_LABEL_LIMIT, points=41, size=5)
@validator("steiner_3_6_46", limits=_LABEL_LIMIT, points=46, size=6)
def steiner_system(answer: object, *, points: int, size: int) -> None:
    blocks = labelled_blocks(answer, points=points, size=size, count=comb(points, 3) // comb(size, 3))
    counts = Counter(triple for block in blocks for triple in combinations(block, 3))
    for triple in combinations(range(points), 3):
        if counts[triple] != 1:
            raise Invalid(
                f"the points {triple}, counted from 0 in order of appearance, lie in {counts[triple]} blocks, not in 1"
            )


@validator("three_mols_order_10", count=3, order=10)
def orthogonal_latin_squares(answer: object, *, count: int, order: int) -> None:
    squares = read.items(read.field(answer, "squares", bare=True), "squares", count, partial(_latin, order=order))
    for (a, first), (b, second) in combinations(enumerate(squares), 2):
        cells: dict[tuple[int, int], tuple[int, int]] = {}
        for i, j in product(range(order), repeat=2):
            pair = first[i][j], second[i][j]
            if cells.setdefault(pair, (i, j)) != (i, j):
                raise Invalid(
                    f"squares {a} and {b} are not orthogonal: the cells {cells[pair]} and {(i, j)} both show {pair}"
                )


@validator("kakeya_finite_field", limits=f"p is at most {MAX_PRIME}")
def kakeya_set(answer: object) -> Fraction:
    """The density of the set in its space."""
    p = read.integer(read.field(answer, "p"), "p", low=2, high=MAX_PRIME)
    for divisor in range(2, p):
        if p % divisor == 0:
            raise Invalid(f"p must be prime, but {divisor} divides {p}")
    if p % 4 != 1:
        raise Invalid(f"p must be 1 modulo 4, and {p} is not")
    points = read.table(read.field(answer, "points"), "points", (1, p**3), 3, lambda x, what: read.integer(x, what) % p)
    read.distinct(map(tuple, points), "points")
    _require_every_direction(points, p)
    return Fraction(len(points), p**3)


def _latin(value: object, what: str, *, order: int) -> list[list[int]]:
    square = read.table(value, what, order, order, partial(read.integer, low=0, high=order - 1))
    for kind, lines in (("row", square), ("column", list(zip(*square, strict=True)))):
        for index, line in enumerate(lines):
            if missing := set(range(order)).difference(line):
                raise Invalid(f"{what} is not Latin: {kind} {index} lacks the symbol {min(missing)}")
    return square


def _require_every_direction(points: Sequence[Sequence[int]], p: int) -> None:
    import numpy as np

    coordinates = np.array(points, dtype=np.int64).T
    for axis in range(3):
        # Scaled to start with a 1 at `axis`, a direction's lines are named by where they cross that coordinate's 0.
        along = coordinates[axis]
        slopes = [range(p) if other > axis else range(1) for other in range(3) if other != axis]
        u, v = np.delete(coordinates, axis, axis=0)
        columns = [((v - slope * along) % p).astype(np.int16) for slope in slopes[1]]
        for first in slopes[0]:
            row = (u - first * along) % p * p
            for second, column in enumerate(columns):
                if np.bincount(row + column).max() < p:
                    direction = [first, second]
                    direction.insert(axis, 1)
                    raise Invalid(f"the set holds no whole line in the direction {tuple(direction)}")
