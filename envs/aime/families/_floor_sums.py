"""Sums of the floors of an arithmetic progression."""

from dataclasses import dataclass
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero

_DIVISORS = {1: (23, 150), 2: (100, 400), 3: (300, 999), 4: (1000, 4999), 5: (5000, 9999)}


@dataclass(frozen=True)
class FloorSum:
    slope: int
    offset: int
    divisor: int
    first: int
    last: int
    limit: int | None = None
    """If given, the question is how many of the remainders are below it."""


class FloorSums(Family[FloorSum]):
    """The floors of (ak + b)/m are added up through their remainders, or by counting lattice points the other way.

    The levels add a factor common to a and m, ragged ends, part of a long period, and a count that hides two such sums.
    """

    name = "floor_sums"

    def draw(self, rng: Rng, level: int) -> FloorSum | None:
        common = rng.integer(2, 12) if level == 2 else 1
        divisor = rng.integer(*_DIVISORS[level]) // common * common
        slope = common * rng.integer(divisor // (5 * common) + 2, divisor // common - 2)
        offset = rng.integer(1, divisor - 1)
        if gcd(slope, divisor) != common or gcd(common, offset) > 1:
            return None
        if level < 3:
            return FloorSum(slope, offset, divisor, 1, divisor * rng.integer(1, 3 * level))
        if level == 3:
            first = rng.integer(10, 200)
            last = first - 1 + divisor * rng.integer(2, 9) + nonzero(rng, 5)
            return FloorSum(slope, offset, divisor, first, last)
        last = rng.integer(divisor // 4, 3 * divisor // 4)
        limit = rng.integer(divisor // 4, 3 * divisor // 4) if level == 5 else None
        return FloorSum(slope, offset, divisor, 1, last, limit)

    def solve(self, parameters: FloorSum) -> Solution:
        slope, divisor = parameters.slope, parameters.divisor
        terms, start = parameters.last - parameters.first + 1, slope * parameters.first + parameters.offset
        total = _floor_sum(terms, slope, start, divisor)
        if parameters.limit is not None:
            # Taking the limit away lowers a floor by 1 exactly where the remainder is below it.
            total -= _floor_sum(terms, slope, start - parameters.limit, divisor)
        return Solution(str(total % 1000))

    def state(self, parameters: FloorSum, rng: Rng) -> str:
        k, total = rng.choice("knj"), rng.choice("SNT")
        first, last, divisor = parameters.first, parameters.last, parameters.divisor
        linear = latex.polynomial((parameters.offset, parameters.slope), k)
        span = rf"${first} \le {k} \le {last}$"
        question = rng.choice(
            (
                f"Find the remainder when ${total}$ is divided by $1000$.",
                f"What is the remainder when ${total}$ is divided by $1000$?",
                f"Compute the remainder when ${total}$ is divided by $1000$.",
            )
        )
        if parameters.limit is not None:
            small = f"${linear}$ leaves a remainder less than ${parameters.limit}$ on division by ${divisor}$"
            opening = rng.choice(
                (
                    f"Let ${total}$ count the integers ${k}$ with {span} for which {small}.",
                    f"Call an integer ${k}$ light if {small}. Exactly ${total}$ light integers satisfy {span}.",
                    f"Among the integers ${k}$ with {span}, there are exactly ${total}$ such that {small}.",
                )
            )
            return f"{opening} {question}"
        floor = rf"\left\lfloor {latex.fraction(linear, divisor)} \right\rfloor"
        definition = rf"{total} = \sum_{{{k}={first}}}^{{{last}}} {floor}"
        meaning = r"$\lfloor x \rfloor$ is $x$ rounded down to an integer"
        opening = rng.choice(
            (
                f"Let{latex.display(definition + ',')}where {meaning}.",
                f"For each integer ${k}$ with {span}, the number ${floor}$ is written on a board, where {meaning}. "
                f"The numbers on the board add up to ${total}$.",
                f"Let ${total}$ be the sum of ${floor}$ over all integers ${k}$ with {span}. Here {meaning}.",
            )
        )
        return f"{opening} {question}"

    def size(self, parameters: FloorSum) -> int:
        return parameters.divisor


def _floor_sum(terms: int, slope: int, start: int, divisor: int) -> int:
    """The sum of (slope * k + start) // divisor for 0 <= k < terms. Swapping the axes is a step of Euclid's."""
    if not terms:
        return 0
    whole = slope // divisor * (terms * (terms - 1) // 2) + start // divisor * terms
    slope, start = slope % divisor, start % divisor
    rows, rest = divmod(slope * terms + start, divisor)
    return whole + _floor_sum(rows, divisor, rest, slope)
