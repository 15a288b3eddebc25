"""Counting the ways to share out objects, to cut a length, or to tile a strip."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._scenarios import WORDS, Scenario, colours, listed, names
from ._templated import integers


@dataclass(frozen=True)
class Shares(Scenario):
    total: int
    least: tuple[int, ...]
    most: tuple[int, ...]
    """Each person has one bound, either lower or upper."""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        people = rng.integer(3, 4)
        if level == 1:
            least, spare = tuple(sorted(integers(rng, people - 1, 2, 9))), rng.integer(8, 48 if people == 3 else 19)
            return cls(sum(least) + spare, least, (rng.integer(3, spare - 2),))
        most = tuple(sorted(rng.sample(range(3, 36 if people == 3 else 15), people)))
        return cls(rng.integer(most[-1] + 1, max(most[-1] + 1, sum(most[:-1]) + 2)), (), most)

    def value(self) -> int:
        return _sums(
            [range(each, self.total) for each in self.least] + [range(each + 1) for each in self.most], self.total
        )

    def pose(self, rng: Rng) -> tuple[str, str]:
        things = rng.choice(("stickers", "dumplings", "pencils", "postcards", "plums", "balloons"))
        lower, upper = rng.choice((("at least", "at most"), ("no fewer than", "no more than")))
        bounds = [f"{lower} ${each}$" for each in self.least] + [f"{upper} ${each}$" for each in self.most]
        people = names(rng, len(bounds))
        demands = [f"{name} {bound}" for name, bound in zip(people, rng.shuffled(bounds), strict=True)]
        demands[0] = demands[0].replace(" ", " <<gets;;receives;;ends up with>> ", 1)
        return (
            f"<<Exactly;;A teacher's;;A batch of>> ${self.total}$ <<identical;;indistinguishable>> {things} <<must;;"
            f"will>> be <<shared;;divided;;handed out>> among {WORDS[len(people)]} <<children;;friends;;cousins>> so "
            f"that {latex.listing(demands)}. <<Only a lower limit rules out an empty share;;A share with no lower "
            "limit may be empty>>.",
            "the number of <<ways to do this;;possible distributions;;such divisions>>",
        )

    def ideas(self) -> int:
        return 1 + (len(self.most) > 1)


@dataclass(frozen=True)
class Strip(Scenario):
    length: int
    tiles: tuple[int, ...]
    """The length of each kind of tile. Kinds of one length differ in colour."""
    cracks: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        lengths, length = rng.sample(range(1, 6), rng.integer(2, 3)), rng.integer(10, 18)
        tiles = tuple(sorted(lengths + lengths[: rng.integer(0, 1)]))
        return cls(length, tiles, tuple(sorted(rng.sample(range(2, length - 1), 2))))

    def value(self) -> int | None:
        ways = self._count(self.cracks)
        return None if any(self._count((crack,)) == ways for crack in self.cracks) else ways

    def pose(self, rng: Rng) -> tuple[str, str]:
        whole, tile, flaw = rng.choice(
            (("walkway", "slab", "drains"), ("border", "tile", "cracks"), ("shelf", "mat", "screw holes"))
        )
        kinds = zip(colours(rng, len(self.tiles)), self.tiles, strict=True)
        supply = latex.listing([f"{colour} ones of length ${length}$" for colour, length in kinds])
        return (
            f"A {whole} of length ${self.length}$ is to be <<covered;;lined>> exactly, from left to right, by a "
            f"single row of {tile}s. <<There is an unlimited supply of;;The store has plenty of>> {supply}. <<Because "
            f"of;;To hide>> two {flaw}, no joint between {tile}s may <<lie;;fall>> at distance "
            f"{listed(self.cracks, 'or')} from the left end.",
            "the number of <<possible;;different;;acceptable>> <<coverings;;layouts>>",
        )

    def ideas(self) -> int:
        return 3

    def _count(self, cracks: tuple[int, ...]) -> int:
        ways = [1]
        for end in range(1, self.length + 1):
            ways.append(0 if end in cracks else sum(ways[end - tile] for tile in self.tiles if tile <= end))
        return ways[-1]


@dataclass(frozen=True)
class Cuts(Scenario):
    length: int
    pieces: int
    shortest: int
    longest: int
    knots: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        pieces, shortest = rng.integer(4, 5), rng.integer(2, 7)
        width = rng.integer(3, 11 if pieces == 4 else 6)
        length = pieces * shortest + rng.integer(width + 1, 2 * width + 2)
        return cls(
            length,
            pieces,
            shortest,
            shortest + width,
            tuple(sorted(rng.sample(range(shortest, length - shortest + 1), 2))),
        )

    def value(self) -> int | None:
        ways = self._count(self.knots)
        return None if any(self._count((knot,)) == ways for knot in self.knots) else ways

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,) = names(rng, 1)
        whole, unit, flaw = rng.choice(
            (("plank", "inches", "knot"), ("pipe", "feet", "weld"), ("cable", "meters", "splice"))
        )
        return (
            f"{name} <<must cut;;wants to divide>> a {whole} ${self.length}$ {unit} long into {WORDS[self.pieces]} "
            f"pieces, each a whole number of {unit} from ${self.shortest}$ to ${self.longest}$<< inclusive;;>>. There "
            f"are {flaw}s {listed(self.knots)} {unit} from the left end, <<and no cut may pass through either;;where "
            "it cannot be cut>>.",
            "the number of <<possible;;allowed>> <<sets of cutting points;;left-to-right sequences of lengths>>",
        )

    def ideas(self) -> int:
        return 3

    def _count(self, knots: tuple[int, ...]) -> int:
        return _sums([range(self.shortest, self.longest + 1)] * self.pieces, self.length, knots)


def _sums(choices: list[range], total: int, skipped: tuple[int, ...] = ()) -> int:
    """The ways to reach the total with one number from each range, with no partial sum among those skipped."""
    ways = Counter({0: 1})
    for choice in choices:
        earlier, ways = ways, Counter()
        for reached, many in earlier.items():
            for size in range(choice.start, min(choice.stop, total - reached + 1)):
                ways[reached + size] += many * (reached + size not in skipped)
    return ways[total]
