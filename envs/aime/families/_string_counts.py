"""Counts and chances for strings of letters. Released tasks depend on every result here."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from math import comb, prod


def choose(total: int, count: int) -> int:
    return comb(total, count) if 0 <= count <= total else 0


def words(letters: str, template: str, banned: Sequence[str]) -> int:
    """The ways to fill the template's dots with letters so that no banned block appears."""
    memory, endings, ways = max(map(len, banned)) - 1, tuple(banned), {"": 1}
    for place in template:
        previous, ways = ways, defaultdict(int)
        for tail, count in previous.items():
            for letter in letters if place == "." else place:
                if not (tail + letter).endswith(endings):
                    ways[(tail + letter)[-memory:]] += count
    return sum(ways.values())


def rows(length: int, runs: Sequence[Sequence[int]], first: int) -> list[int]:
    """Rows of two colours with these lengths of run, that start in the `first` colour, by their last colour."""
    ending = [[int(colour != first)] for colour in (0, 1)]
    for size in range(1, length + 1):
        for colour in (0, 1):
            ending[colour].append(sum(ending[1 - colour][size - run] for run in runs[colour] if run <= size))
    return [each[-1] for each in ending]


def rings(counts: Sequence[int], runs: Sequence[tuple[int, ...]]) -> dict[int, int]:
    """Rings of numbered places with so many of each of two colours, by the number of runs of either colour.

    Cutting a ring where a run of the first colour starts gives a pair of compositions.
    """
    one, other = (_compositions(count, lengths) for count, lengths in zip(counts, runs, strict=True))
    return {parts: sum(counts) * ways * other[parts] // parts for parts, ways in one.items() if parts in other}


@cache
def _compositions(total: int, lengths: tuple[int, ...]) -> dict[int, int]:
    """By the number of parts, where there are any."""
    found, ways = {}, [1] + [0] * total
    for parts in range(1, total // min(lengths) + 1):
        ways = [sum(ways[size - each] for each in lengths if each <= size) for size in range(total + 1)]
        if ways[total]:
            found[parts] = ways[total]
    return found


def separated(b: int, c: int, banned: Sequence[str], separators: int) -> int:
    """Words of B's and C's with separators in distinct inner gaps, among them every gap inside a banned pair."""
    total = 0
    for runs in range(1, min(b, c) + 1):
        for more_b, more_c, bc, cb in ((0, 0, 0, -1), (0, 0, -1, 0), (1, 0, 0, 0), (0, 1, 0, 0)):
            joints = {"BB": b - runs - more_b, "CC": c - runs - more_c, "BC": runs + bc, "CB": runs + cb}
            forced = sum(joints[pair] for pair in banned)
            ways = choose(b - 1, runs + more_b - 1) * choose(c - 1, runs + more_c - 1)
            total += ways * choose(b + c - 1 - forced, separators - forced)
    return total


def first_to_appear(patterns: Sequence[str], odds: dict[str, int], start: str = "") -> Fraction:
    """The chance that the first pattern appears before the others, once `start` has been drawn.

    Fair bets on any pattern gain the same in the mean, namely the game's length, which gives linear equations.
    """
    total, scale = sum(odds.values()), prod(odds.values()) ** max(map(len, patterns))

    def winnings(seen: str, pattern: str) -> int:
        overlaps = (pattern[:width] for width in range(1, len(pattern) + 1) if seen.endswith(pattern[:width]))
        return sum(scale * total ** len(each) // prod(odds[letter] for letter in each) for each in overlaps)

    columns = [
        [1, *(winnings(seen, each) - winnings(seen, patterns[0]) for each in patterns[1:])]
        for seen in (start, *patterns)
    ]
    return Fraction(_determinant([columns[0], *columns[2:]]), _determinant(columns[1:]))


def _determinant(matrix: list[list[int]]) -> int:
    if not matrix:
        return 1
    minors = (_determinant([row[:at] + row[at + 1 :] for row in matrix[1:]]) for at in range(len(matrix)))
    return sum((-1) ** at * entry * minor for at, (entry, minor) in enumerate(zip(matrix[0], minors, strict=True)))
