"""Games in which one position is given, and its winning moves are asked for."""

from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Self

from math_gym.episode.generated import Rng

from ._game_rules import ENDING, THINGS, players, wins
from ._scenarios import WORDS, Scenario, listed


@dataclass(frozen=True)
class OnePile(Scenario):
    pile: int
    least: int
    most: int

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        least = rng.integer(3, 16)
        return cls(rng.integer(120, 999), least, least + rng.integer(4, 30))

    def value(self) -> int:
        period = self.least + self.most
        return sum(move for move in range(self.least, self.most + 1) if (self.pile - move) % period < self.least)

    def pose(self, rng: Rng) -> tuple[str, str]:
        first, _, order = players(rng)
        things = rng.choice(THINGS)
        return (
            f"<<A bowl holds;;On a table lie;;A game begins with>> ${self.pile}$ {things}. {order} <<A turn consists "
            f"of removing;;Each move takes away>> <<at least ${self.least}$ and at most ${self.most}$;;no fewer than "
            f"${self.least}$ and no more than ${self.most}$>> of them. {ENDING}",
            f"the sum of all $k$ such that {wins(first)} after first removing $k$ {things}",
        )

    def ideas(self) -> int:
        return 1


@dataclass(frozen=True)
class Nim(Scenario):
    piles: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(tuple(sorted(rng.sample(range(9, 128), rng.integer(3, 4)))))

    def value(self) -> int:
        total = reduce(xor, self.piles)
        return sum(pile - (pile ^ total) for pile in self.piles if pile ^ total < pile)

    def pose(self, rng: Rng) -> tuple[str, str]:
        first, _, order = players(rng)
        things, holder = rng.choice(THINGS), rng.choice(("jar", "basket", "cup", "tray"))
        return (
            f"{WORDS[len(self.piles)].capitalize()} {holder}s <<contain;;hold;;are filled with>> {listed(self.piles)} "
            f"{things}. {order} <<A move is to;;On a turn one must>> <<discard;;take out>> any positive number of "
            f"{things} from a single {holder}. {ENDING} For each opening move after which {wins(first)}, <<a "
            "spectator;;a referee;;a coach>> <<notes;;writes down;;records>> how many it removes.",
            "the <<sum;;total>> of these numbers",
        )

    def ideas(self) -> int:
        return 2


@dataclass(frozen=True)
class SlidingCoins(Scenario):
    squares: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(tuple(sorted(rng.sample(range(2, 33), 5))))

    def value(self) -> int | None:
        squares, good = (0, *self.squares), []
        for index in range(1, len(squares)):
            for landing in range(squares[index - 1] + 1, squares[index]):
                after = (*squares[:index], landing, *squares[index + 1 :])
                # Every other gap, from the right, is a pile of Nim.
                gaps = (after[each] - after[each - 1] - 1 for each in range(len(after) - 1, 0, -2))
                if not reduce(xor, gaps):
                    good.append(landing)
        return sum(good) if len(good) > 1 else None  # one alone is too often a sum or difference of those shown

    def pose(self, rng: Rng) -> tuple[str, str]:
        first, _, order = players(rng)
        piece, place, whole = rng.choice(
            (
                ("pawn", "square", "strip"),
                ("wagon", "space", "track"),
                ("peg", "hole", "board"),
                ("disk", "cell", "row"),
            )
        )
        return (
            rf"The {place}s of a long {whole} are numbered $1, 2, 3, \ldots$ from the left, and there are {piece}s at "
            f"{listed(self.squares)}. {order} A move <<slides;;shifts>> one {piece} to any <<empty;;vacant>> {place} "
            f"on its left, <<without passing another {piece};;but {piece}s may never jump over each other>>. {ENDING} "
            f"Call a {place} <<good;;promising;;safe>> if {wins(first)} after moving a {piece} there on the first "
            "turn.",
            f"the sum of the numbers of all such {place}s",
        )

    def ideas(self) -> int:
        return 3
