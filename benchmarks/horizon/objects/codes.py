"""Valid codes to time the validators on."""

import random
from collections.abc import Callable
from itertools import product


def linear() -> object:
    """Systematic and otherwise random. Every code of full rank takes the same work."""
    rng = random.Random(0)
    return {"generator_matrix": [f"{1 << row:015b}{rng.getrandbits(53):053b}" for row in range(15)]}


def binary() -> object:
    """40 words against the record's 42: the rows of Paley's Hadamard matrix of order 20, and their complements."""
    squares = {x * x % 19 for x in range(19)}
    rows = [2**20 - 1, *(sum(1 << (square + shift) % 19 for square in squares) for shift in range(19))]
    return {"codewords": [row ^ flip for row in rows for flip in (0, 2**20 - 1)]}


def packing() -> object:
    """30 blocks against the record's 36: the affine plane of order 5."""
    lines = [[5 * x + (slope * x + start) % 5 for x in range(5)] for slope, start in product(range(5), repeat=2)]
    return {"blocks": lines + [list(range(5 * x, 5 * x + 5)) for x in range(5)]}


OBJECTS: dict[str, Callable[[], object]] = {
    "bklc_68_15": linear,
    "A21_10_binary_code": binary,
    "cwcode_29_8_5": packing,
}
