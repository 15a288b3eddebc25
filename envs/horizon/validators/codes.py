"""Binary error-correcting codes."""

from functools import partial
from itertools import combinations

from . import _read as read
from ._bitsets import least, members
from ._blocks import numbered_blocks
from ._frame import Invalid, validator

MAX_WORDS = 1000


@validator("bklc_68_15", length=68, dimension=15)
def linear_code(answer: object, *, length: int, dimension: int) -> int:
    """The minimum distance."""
    matrix = read.field(answer, "generator_matrix")
    rows = read.items(matrix, "generator_matrix", dimension, partial(_bit_string, length=length))
    word, distance = 0, length
    for count in range(1, 1 << dimension):
        word ^= rows[least(count)]  # a Gray code reaches each combination of rows once
        if word == 0:
            raise Invalid(f"the rank is below {dimension}: the rows {list(members(count ^ count >> 1))} sum to zero")
        distance = min(distance, word.bit_count())
    return distance


@validator("A21_10_binary_code", limits=f"at most {MAX_WORDS:,} codewords", length=21, distance=10)
def binary_code(answer: object, *, length: int, distance: int) -> int:
    """The number of words."""
    words = read.items(read.field(answer, "codewords"), "codewords", (1, MAX_WORDS), partial(_word, length=length))
    read.distinct(words, "codewords")
    for (i, first), (j, second) in combinations(enumerate(words), 2):
        if (apart := (first ^ second).bit_count()) < distance:
            raise Invalid(f"codewords[{i}] and codewords[{j}] are at distance {apart}, below {distance}")
    return len(words)


@validator("cwcode_29_8_5", limits=f"at most {MAX_WORDS:,} blocks", length=29, weight=5)
def pair_packing(answer: object, *, length: int, weight: int) -> int:
    """The number of words, given by their supports, no two of which share two places."""
    blocks = numbered_blocks(answer, points=length, size=weight, count=(1, MAX_WORDS))
    owner: dict[tuple[int, int], int] = {}
    for index, block in enumerate(blocks):
        for pair in combinations(block, 2):
            if owner.setdefault(pair, index) != index:
                raise Invalid(f"the pair {pair} is in both blocks[{owner[pair]}] and blocks[{index}]")
    return len(blocks)


def _word(value: object, what: str, *, length: int) -> int:
    if isinstance(value, str):
        return _bit_string(value, what, length=length)
    return read.integer(value, what, low=0, high=(1 << length) - 1)


def _bit_string(value: object, what: str, *, length: int) -> int:
    # `int` alone would also take signs, spaces, underscores, a prefix and the digits of other scripts.
    if not (isinstance(value, str) and len(value) == length and set(value) <= {"0", "1"}):
        raise Invalid(f"{what} must be a string of {length} characters 0 or 1, not {read.show(value)}")
    return int(value, 2)
