"""Games of perfect information: the family, and its scenarios that count winning starts."""

from dataclasses import dataclass
from math import prod
from typing import Self

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._game_moves import Nim, OnePile, SlidingCoins
from ._game_rules import ENDING, THINGS, amounts, balanced, grundy_values, move_sets, players, wins
from ._scenarios import ORDINALS, WORDS, Scenario, colours, listed, staged
from ._templated import Kinds, TemplatedFamily, integers


@dataclass(frozen=True)
class Race(Scenario):
    target: int
    factor: int
    extra: int

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(rng.integer(100, 999), rng.integer(2, 4), rng.integer(0, 7))

    def value(self) -> int:
        total, safe = 0, self.target
        while (safe := (safe - 1 - self.extra) // self.factor) > 0:
            total += safe
        return total

    def pose(self, rng: Rng) -> tuple[str, str]:
        _, second, order = players(rng)
        limit = latex.signed_sum([(self.factor, "x"), (self.extra, "")])
        return (
            f"A positive integer less than ${self.target}$ is <<written on a whiteboard;;shown on a screen;;chalked "
            f"on a wall>>. {order} A move <<replaces the current number $x$ by;;changes the number from $x$ to>> "
            rf"<<an;;any>> integer $y$ with $x < y \le {limit}$, and <<whoever first reaches or passes;;the first to "
            f"produce at least>> ${self.target}$ wins.",
            f"the sum of the <<starting;;initial>> numbers for which {wins(second)}",
        )

    def ideas(self) -> int:
        return 1


@dataclass(frozen=True)
class Piles(Scenario):
    """Each pile has its own moves, and starts with any size from 1 to its limit."""

    moves: tuple[tuple[int, ...], ...]
    limits: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        if level == 3:
            return cls(tuple(sorted(rng.sample(move_sets(6), 2))), integers(rng, 2, 20, 60))
        most = sorted(rng.sample(range(2, 10 if level == 2 else 7), level // 2 + 1))
        limits = integers(rng, 2, 20, 80) if level == 2 else integers(rng, 3, 9, 20)
        return cls(tuple(tuple(range(1, each + 1)) for each in most), limits)

    def value(self) -> int:
        return balanced(grundy_values(moves, limit)[1:] for moves, limit in zip(self.moves, self.limits, strict=True))

    def pose(self, rng: Rng) -> tuple[str, str]:
        _, second, order = players(rng)
        count, things = len(self.moves), rng.choice(THINGS)
        letters = rng.choice(("abc", "xyz", "rst"))[:count]
        bounds = latex.listing([f"${x} \\le {limit}$" for x, limit in zip(letters, self.limits, strict=True)])
        subject = (
            f"the number of ordered {'pairs' if count == 2 else 'triples'} $({', '.join(letters)})$ of positive "
            f"integers with {bounds} for which {wins(second)}"
        )
        if count == 2 and rng.integer(0, 2) == 0:
            return (
                f"A <<small;;wooden;;glass>> marker starts at the point $({', '.join(letters)})$. {order} A move "
                f"<<pushes;;carries>> the marker either {amounts(self.moves[0])} units left or "
                f"{amounts(self.moves[1])} units down, to a lattice point with no negative coordinate. {ENDING}",
                subject,
            )
        if rng.integer(0, 1):
            sources = [f"{kind} ones" for kind in colours(rng, count)]
            start = latex.listing([f"${x}$ {each.split()[0]}" for x, each in zip(letters, sources, strict=True)])
            opening = f"<<There are;;A tray holds;;A game uses>> {start} {things}."
        else:
            sources = [f"from the {ORDINALS[index + 1]}" for index in range(count)]
            sizes = latex.listing([f"${x}$" for x in letters])
            opening = f"{WORDS[count].capitalize()} <<heaps;;piles;;stacks>> <<have;;begin with>> {sizes} {things}."
        options = ", or ".join(f"{amounts(moves)} {each}" for moves, each in zip(self.moves, sources, strict=True))
        return f"{opening} {order} <<A move takes;;Each turn removes>> either {options}. {ENDING}", subject

    def ideas(self) -> int:
        return len(self.moves) + any(moves[-1] > len(moves) for moves in self.moves)


@dataclass(frozen=True)
class ChosenPiles(Scenario):
    """Nim with two piles given, and two chosen within bounds."""

    piles: tuple[int, ...]
    limits: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(tuple(sorted(rng.sample(range(5, 128), 2))), tuple(sorted(integers(rng, 2, 70, 255))))

    def value(self) -> int | None:
        total = self.piles[0] ^ self.piles[1]
        ways = sum(0 < pile ^ total <= self.limits[1] for pile in range(1, self.limits[0] + 1))
        whole_block = (ways + 2).bit_count() == 1
        return None if whole_block or ways >= self.limits[0] - 2 else ways  # then a bound hardly matters

    def pose(self, rng: Rng) -> tuple[str, str]:
        _, second, order = players(rng)
        things, (x, y) = rng.choice(THINGS), tuple(rng.choice(("ab", "xy", "uv")))
        return (
            f"Beside two rows of {listed(self.piles)} {things}, {second} <<lays out;;adds;;sets up>> a row of ${x}$ "
            rf"and a row of ${y}$, where $1 \le {x} \le {self.limits[0]}$ and $1 \le {y} \le {self.limits[1]}$. "
            f"<<Then play begins;;The game is as follows>>. {order} <<A move shortens any one of the four rows by any "
            f"positive amount;;Each turn, one or more {things} are taken, all from the same row>>. {ENDING}",
            f"the number of <<choices of;;ordered pairs>> $({x}, {y})$ for which {wins(second)}",
        )

    def ideas(self) -> int:
        return 3


@dataclass(frozen=True)
class Divisors(Scenario):
    primes: tuple[int, ...]
    exponents: tuple[int, ...]
    moves: tuple[tuple[int, ...], ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        moves = (rng.choice(move_sets(6)), rng.choice(move_sets(4)), rng.choice(((1, 2), (1, 2, 3), *move_sets(3))))
        return cls((2, 3, rng.choice((5, 7))), integers(rng, 3, 7, 17), moves)

    def value(self) -> int:
        return balanced(grundy_values(moves, most) for moves, most in zip(self.moves, self.exponents, strict=True))

    def pose(self, rng: Rng) -> tuple[str, str]:
        _, second, order = players(rng)
        whole = r" \cdot ".join(latex.power(str(p), e) for p, e in zip(self.primes, self.exponents, strict=True))
        keys = sorted(prime**move for prime, moves in zip(self.primes, self.moves, strict=True) for move in moves)
        return (
            "<<A calculator displays;;On a slate is written;;A referee announces>> a positive divisor $d$ of "
            f"${whole}$. {order} <<A move divides the current number by;;On each turn, the number is divided by the "
            f"player's choice of>> {listed(keys, 'or')}, <<and the result must be an integer;;provided that this "
            f"leaves no remainder>>. {ENDING}",
            f"the number of <<values;;choices>> of $d$ for which {wins(second)}",
        )

    def ideas(self) -> int:
        return 4


@dataclass(frozen=True)
class MarkedSquare(Scenario):
    sides: tuple[int, ...]
    most: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(tuple(sorted(integers(rng, 2, 13, 48))), tuple(rng.sample(range(2, 8), 2)))

    def value(self) -> int | None:
        ways = balanced(
            [(before % (most + 1)) ^ ((side - 1 - before) % (most + 1)) for before in range(side)]
            for side, most in zip(self.sides, self.most, strict=True)
        )
        return ways if ways < prod(self.sides) else None

    def pose(self, rng: Rng) -> tuple[str, str]:
        _, second, order = players(rng)
        whole, part, mark, verb = rng.choice(
            (
                ("sheet", "stamp", "misprinted", "tears"),
                ("slab of fudge", "square", "burnt", "cuts"),
                ("quilt", "patch", "stained", "trims"),
                ("mosaic", "tile", "cracked", "chisels"),
            )
        )
        return (
            f"A rectangular {whole} has ${self.sides[0]}$ rows and ${self.sides[1]}$ columns, and both players <<can "
            f"see;;know>> which single {part} is {mark}. {order} A move {verb} off and discards either up to "
            f"${self.most[0]}$ whole rows from the top or from the bottom, or up to ${self.most[1]}$ whole columns "
            f"from the left or from the right. Each move takes something, from one side only, and the {mark} {part} "
            f"must remain. {ENDING}",
            f"the number of <<positions;;locations>> of that {part} for which {wins(second)}",
        )

    def ideas(self) -> int:
        return 4


class WinningPositions(TemplatedFamily):
    """Count or add up the winning starts or moves of a game for two players, by working back from its end.

    The levels go from one pile to Nim and to sums of take-away games with different moves. At the higher levels the
    piles are disguised, as gaps between pieces, as exponents of primes or as the margins around a marked square.
    """

    name = "winning_positions"

    def kinds(self) -> Kinds:
        return staged(
            {
                1: ((OnePile.draw, 1), (Race.draw, 1)),
                2: ((Piles.draw, 1), (Nim.draw, 1)),
                3: ((Piles.draw, 1), (SlidingCoins.draw, 1)),
                4: ((Piles.draw, 1), (ChosenPiles.draw, 3)),
                5: ((Divisors.draw, 1), (MarkedSquare.draw, 1)),
            }
        )
