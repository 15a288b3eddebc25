"""Reading the table of a binary operation."""

import math
from dataclasses import dataclass
from itertools import chain

from . import _encodings as encodings
from . import _read as read
from ._encodings import Labels
from ._frame import Invalid

LABEL_KEYS = ("elements", "labels")
MAX_PAIR_KEYS = 1000**2

_WRAPPERS = ("table", "operation_table", "cayley_table", "multiplication_table", "operation", "op", "products")


@dataclass(frozen=True)
class Operation:
    products: list[list[int]]
    """`products[a][b]` is a*b, with the elements numbered from 0."""
    labels: Labels


def operation(answer: object, least: int, most: int) -> Operation:
    """An operation on `least` to `most` elements, which is closed."""
    layers = [answer]
    while encodings.has(layers[-1], _WRAPPERS):
        encodings.deeper(len(layers), "the table")
        layers.append(read.field(layers[-1], *_WRAPPERS))
    size = (least, most)
    lists = {
        f"{key} at level {level}": layer[key]
        for level, layer in enumerate(layers)
        for key in LABEL_KEYS
        if isinstance(layer, dict) and key in layer
    }
    labels = None
    if lists:
        labels = Labels(read.items(read.field(lists, *lists), "elements", size, encodings.keep), "elements")
    table = layers[-1]
    result = _from_pairs(table, labels, size) if isinstance(table, dict) else _from_rows(table, labels, size)
    for layer in layers:
        encodings.declared(layer, ("n", "order"), len(result.labels))
    return result


def _from_rows(table: object, labels: Labels | None, size: tuple[int, int]) -> Operation:
    rows = read.items(table, "table", size if labels is None else len(labels), encodings.keep)
    if labels is None:
        labels = Labels(range(len(rows)), "elements")
    return Operation(read.table(rows, "table", len(rows), len(rows), labels.number), labels)


def _from_pairs(table: dict[str, object], labels: Labels | None, size: tuple[int, int]) -> Operation:
    keys = encodings.pair_keys(table)
    if not keys:
        raise Invalid("the key 'table' is missing")
    if len(keys) > MAX_PAIR_KEYS:
        raise Invalid(f"a dict of products is over the limit of {MAX_PAIR_KEYS} pairs")
    pairs = [encodings.parse_pair(key) for key in keys]
    if labels is None:
        labels = encodings.inferred_labels(
            chain.from_iterable(pairs), "the table", min(size[1], math.isqrt(MAX_PAIR_KEYS))
        )
    order = read.integer(len(labels), "the number of elements", low=size[0])
    if len(pairs) != order**2:
        raise Invalid(f"{order} elements have {order**2} products, not {len(pairs)}")
    products = [[-1] * order for _ in range(order)]
    for key, pair in zip(keys, pairs, strict=True):
        name = read.show(key)
        left, right = (labels.number(factor, f"a factor in {name}") for factor in pair)
        if products[left][right] >= 0:
            raise Invalid(f"the pair {name} repeats")
        products[left][right] = labels.number(table[key], f"the product of {name}")
    return Operation(products, labels)
