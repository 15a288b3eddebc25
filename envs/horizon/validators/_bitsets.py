"""Sets of small non-negative integers, held as the bits of one int."""

from collections.abc import Iterable, Iterator


def bitset(elements: Iterable[int]) -> int:
    bits = 0
    for element in elements:
        bits |= 1 << element
    return bits


def least(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    while bits:
        yield least(bits)
        bits &= bits - 1
