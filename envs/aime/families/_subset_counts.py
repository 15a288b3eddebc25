"""Counts of choices by the remainder of their sum. Released tasks depend on every result here."""

from collections import Counter
from collections.abc import Iterable, Sequence


def classes(side: int, modulus: int) -> list[tuple[int, int]]:
    """Each remainder, with how many of the integers from 1 to `side` leave it."""
    return list(Counter(each % modulus for each in range(1, side + 1)).items())


def singly(numbers: Iterable[int]) -> list[tuple[int, ...]]:
    return [(each,) for each in numbers]


def paired(pool: range, total: int) -> list[tuple[int, ...]]:
    pairs = [(each, total - each) for each in pool if each < total - each and total - each in pool]
    return [*pairs, *singly(each for each in pool if total - each not in pool or 2 * each == total)]


def by_sum(groups: Iterable[Sequence[int]], size: int, modulus: int) -> list[int]:
    """The ways to take `size` numbers, at most one from a group, by the remainder of their sum."""
    ways = [[1] + [0] * (modulus - 1)] + [[0] * modulus] * size
    for group in groups:
        for taken in range(size, 0, -1):
            for each in group:
                ways[taken] = plus_shifted(ways[taken], ways[taken - 1], each)
    return ways[size]


def plus_shifted(row: list[int], other: list[int], shift: int) -> list[int]:
    cut = -shift % len(row)
    return [one + added for one, added in zip(row, other[cut:] + other[:cut], strict=True)]


def is_even_share(count: int, total: int, modulus: int) -> bool:
    """Whether dividing the total among the remainders, and rounding, would give the count away."""
    return 2 * abs(count * modulus - total) <= modulus
