"""The reader of block lists. A block comes back as the sorted numbers of its points, and no block repeats."""

import math
from collections.abc import Callable, Hashable
from functools import partial

from . import _encodings as encodings
from . import _read as read
from ._frame import Invalid

MAX_LABEL_PARTS = 100

Block = tuple[int, ...]

_POINT_KEYS = ("points", "point_set", "vertices")


def numbered_blocks(answer: object, *, points: int, size: int, count: read.Size) -> list[Block]:
    """Blocks of integers below `points`, under the key `blocks`."""
    return _blocks(read.field(answer, "blocks"), count, size, partial(read.integer, low=0, high=points - 1))


def labelled_blocks(answer: object, *, points: int, size: int, count: int) -> list[Block]:
    """Blocks of any labels, under any alias. Points are numbered as listed, or else as they first appear."""
    encodings.declared(answer, ("block_size", "k"), size)
    encodings.declared(answer, ("v", "num_points", "order"), points)
    labels = _Labels(points)
    if encodings.has(answer, _POINT_KEYS):
        read.distinct(read.items(read.field(answer, *_POINT_KEYS), "points", points, labels.number), "points")
    blocks = _blocks(read.field(answer, "blocks", "block_list", "B", "design", bare=True), count, size, labels.number)
    if len(labels) < points:
        raise Invalid(f"the blocks hold {len(labels)} points, not {points}")
    return blocks


def _blocks(value: object, count: read.Size, size: int, point: Callable[[object, str], int]) -> list[Block]:
    rows = read.table(value, "blocks", count, size, point)
    for index, row in enumerate(rows):
        read.distinct(row, f"blocks[{index}]")
    blocks = [tuple(sorted(row)) for row in rows]
    read.distinct(blocks, "blocks")
    return blocks


class _Labels:
    def __init__(self, most: int) -> None:
        self._most = most
        self._seen: dict[tuple[Hashable, ...], tuple[int, list[type], str]] = {}

    def __len__(self) -> int:
        return len(self._seen)

    def number(self, label: object, what: str) -> int:
        parts = _flatten(label, what)
        spelling = [type(part) for part in parts]
        number, first_spelling, first = self._seen.setdefault(parts, (len(self), spelling, what))
        if spelling != first_spelling:  # 1, 1.0 and true are one point to Python, and three to other readers
            raise Invalid(f"{what} and {first} are equal labels of different types")
        if number >= self._most:
            raise Invalid(f"{what}, {read.show(label)}, is none of the {self._most} points given before it")
        return number


def _flatten(label: object, what: str) -> tuple[Hashable, ...]:
    """The scalars of a label, with a mark for each list that keeps its shape."""
    parts: list[Hashable] = []
    pending = [label]
    while pending:
        part = pending.pop()
        if isinstance(part, list):
            if len(parts) + len(pending) + len(part) >= MAX_LABEL_PARTS:
                raise Invalid(f"{what} is over the limit of {MAX_LABEL_PARTS} scalars and lists in a label")
            parts.append(("list", len(part)))
            pending.extend(part)
        elif part is None or isinstance(part, int | str) or (isinstance(part, float) and math.isfinite(part)):
            parts.append(part)
        else:
            raise Invalid(f"{what} must be made of finite scalars and lists, not {read.show(part)}")
    return tuple(parts)
