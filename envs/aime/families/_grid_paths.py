"""Counting lattice paths under side conditions."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import product
from typing import Self

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._grid_divisions import Cuts, Shares, Strip
from ._scenarios import Scenario, names, staged
from ._templated import Kinds, TemplatedFamily, integers

Point = tuple[int, ...]


@dataclass(frozen=True)
class Landmark:
    """A point or a unit segment, which a path must use or must avoid."""

    points: tuple[Point, ...]
    used: bool

    @classmethod
    def draw(cls, rng: Rng, end: Point, used: bool) -> Self:
        x, y = (rng.integer(1, each - 1) for each in end)
        onward = rng.choice(((), ((x + 1, y),), (), ((x, y + 1),)))
        return cls(((x, y), *onward), used)

    def allows(self, before: Point, after: Point) -> bool:
        """Judges a path by its one chance to meet the landmark: its step onto the landmark's diagonal."""
        return self.used == ((before, after)[-len(self.points) :] == self.points)

    def clause(self) -> str:
        if len(self.points) == 1:
            verb = "<<pass through;;visit>>" if self.used else "<<avoid;;miss;;never visit>>"
            return f"{verb} {_at(self.points[0])}"
        verb = "<<use;;travel along>>" if self.used else "<<not use;;never use>>"
        return f"{verb} the segment from {_at(self.points[0])} to {_at(self.points[1])}"


@dataclass(frozen=True)
class Streets(Scenario):
    end: Point
    landmarks: tuple[Landmark, ...]
    barrier: int | None = None
    """The most that y may exceed x."""
    turns: int | None = None

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        used = rng.integer(0, 3 if level in (1, 4) else 1) == 1
        if level == 3:
            barrier, across = rng.integer(0, 3), rng.integer(4, 12)
            end: Point = (across, rng.integer(4, min(across + barrier, 17 - across)))
            return cls(end, (Landmark.draw(rng, end, used),), barrier=barrier)
        end = integers(rng, 2, 4, 10 if level == 4 else 8)
        landmarks = tuple(Landmark.draw(rng, end, each) for each in ((used, False) if level == 2 else (used,)))
        return cls(end, landmarks, turns=rng.integer(3, 6) if level == 4 else None)

    def value(self) -> int | None:
        ways = self._count()
        looser = [
            replace(self, landmarks=tuple(each for each in self.landmarks if each is not dropped))
            for dropped in self.landmarks
        ]
        looser += [replace(self, barrier=None)] * (self.barrier is not None)
        return ways if ways in self.heights and all(each._count() > ways for each in looser) else None

    def pose(self, rng: Rng) -> tuple[str, str]:
        walker = rng.choice(("courier", "beetle", "delivery robot", "cyclist", "spider", "tram", "snowplow"))
        rules = [each.clause() for each in self.landmarks]
        if self.barrier is not None:
            line = latex.signed_sum([(1, "x"), (self.barrier, "")])
            rules.append(f"<<never go above the line $y = {line}$;;keep to the region $y \\le {line}$>>")
        if self.turns is not None:
            rules.append(f"<<change direction exactly ${self.turns}$ times;;make exactly ${self.turns}$ turns>>")
        trip = (
            f"<<A {walker} <<travels;;goes;;makes a trip>> from <<the origin;;$(0, 0)$>> to {_at(self.end)};;Starting "
            f"at the origin, a {walker} heads for {_at(self.end)}>><< in unit steps, each east or north;;, moving one "
            "unit right or one unit up at a time;; by steps that each add $1$ to one coordinate>>"
        )
        route = rng.choice(("route", "path"))
        return (
            f"{trip}. <<The {route} must;;Any acceptable {route} must>> {' and must '.join(rng.shuffled(rules))}.",
            f"the number of <<such;;possible>> {route}s",
        )

    def ideas(self) -> int:
        return len(self.landmarks) + 2 * (self.barrier is not None or self.turns is not None)

    def _count(self) -> int:
        highest = self.end[1] if self.barrier is None else self.barrier
        return _paths((0, 0), self.end, self.landmarks, range(-self.end[0], highest + 1), self.turns)


@dataclass(frozen=True)
class Leads(Scenario):
    """A path between two barriers that touches one of them."""

    end: Point
    lead: int
    deficit: int
    reached: Point
    missed: Point

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        winner, margin = rng.integer(8, 12), rng.integer(1, 3)
        end, lead, deficit = (winner, winner - margin), margin + rng.integer(0, 2), rng.integer(1, 2)
        rows = (rng.integer(2, end[1] - 1) for _ in range(2))
        reached, missed = ((rng.integer(max(1, y - deficit), min(winner - 1, y + lead)), y) for y in rows)
        return cls(end, lead, deficit, reached, missed)

    def value(self) -> int | None:
        scores = (Landmark((self.reached,), True), Landmark((self.missed,), False))
        ways = self._count(self.deficit, scores)
        looser = ((self.deficit, scores[:1]), (self.deficit, scores[1:]), (self.deficit + 1, scores))
        return ways if ways in self.heights and all(ways < self._count(*each) for each in looser) else None

    def pose(self, rng: Rng) -> tuple[str, str]:
        winner, loser = names(rng, 2)
        contest, point = rng.choice(
            (
                ("a fencing bout", "point"),
                ("a club election", "vote"),
                ("a series of races", "win"),
                ("foosball", "goal"),
            )
        )
        return (
            f"In {contest}, {winner} <<beat;;defeated>> {loser} by ${self.end[0]}$ {point}s to ${self.end[1]}$, the "
            f"{point}s being <<recorded;;tallied>> one at a time. {winner}'s <<largest;;greatest>> lead was exactly "
            f"${self.lead}$, and {loser} <<never led by more than;;was never ahead by more than>> ${self.deficit}$. "
            f"With {winner}'s count first, the tally <<at one stage;;at some moment>> <<read;;was>> "
            f"${self.reached[0]}$ to ${self.reached[1]}$, but never ${self.missed[0]}$ to ${self.missed[1]}$.",
            f"the number of possible sequences of who got each {point}",
        )

    def ideas(self) -> int:
        return 4

    def _count(self, deficit: int, scores: tuple[Landmark, ...]) -> int:
        within, short = (_paths((0, 0), self.end, scores, range(-self.lead + gap, deficit + 1)) for gap in (0, 1))
        return within - short


@dataclass(frozen=True)
class TwoWalkers(Scenario):
    starts: tuple[Point, ...]
    ends: tuple[Point, ...]
    closed: tuple[Landmark, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        (x, y), (up, right), (left, down) = integers(rng, 2, 5, 6), integers(rng, 2, 1, 2), integers(rng, 2, 1, 2)
        ends = ((x - left, y), (x, y - down))
        return cls(((0, up), (right, 0)), ends, tuple(Landmark.draw(rng, (x - 1, y - 1), False) for _ in range(2)))

    def value(self) -> int | None:
        ways, crossing = self._count(self.closed)
        matter = crossing and ways in self.heights and all(ways < self._count((each,))[0] for each in self.closed)
        return ways if matter else None

    def pose(self, rng: Rng) -> tuple[str, str]:
        one, other = names(rng, 2)
        closed = " and must ".join(each.clause() for each in self.closed)
        verb, line = rng.choice((("lays", "wire"), ("digs", "canal"), ("draws", "path"), ("clears", "trail")))
        return (
            f"{one} {verb} a {line} from {_at(self.starts[0])} to {_at(self.ends[0])}, and {other} one from "
            f"{_at(self.starts[1])} to {_at(self.ends[1])}. <<Each is made of;;Both consist of>> unit steps <<to the "
            f"right or upward;;in the positive $x$- or $y$-direction>>. The two {line}s <<may have no point in "
            f"common;;must not touch or cross>>, and each must {closed}.",
            f"the number of <<possible;;such>> pairs of {line}s",
        )

    def ideas(self) -> int:
        return 4

    def _count(self, closed: tuple[Landmark, ...]) -> tuple[int, int]:
        """The pairs that don't meet, and those that do. Swapping their tails matches these with crossed pairs."""
        a, b, c, d = (_paths(start, end, closed, range(-9, 10)) for start, end in product(self.starts, self.ends))
        return a * d - b * c, b * c


class GridPaths(TemplatedFamily):
    """Count lattice paths, tilings or distributions under side conditions, by inclusion and exclusion or by reflection.

    The levels go from one obstacle or upper bound to several, then to a barrier or a given number of turns.
    The last has a contest whose greatest lead is known, or two paths that may not meet.
    """

    name = "grid_paths"

    def kinds(self) -> Kinds:
        return staged(
            {
                1: ((Streets.draw, 2), (Shares.draw, 1)),
                2: ((Streets.draw, 2), (Shares.draw, 1)),
                3: ((Streets.draw, 1), (Strip.draw, 2)),
                4: ((Streets.draw, 1), (Cuts.draw, 1)),
                5: ((Leads.draw, 1), (TwoWalkers.draw, 1)),
            }
        )


def _at(point: Point) -> str:
    return f"$({point[0]}, {point[1]})$"


def _paths(start: Point, end: Point, landmarks: tuple[Landmark, ...], band: range, turns: int | None = None) -> int:
    """Those along which y - x stays in the band. Straight runs are counted only if turns are."""
    ways = Counter({(start, -1, 0): 1})
    for diagonal in range(sum(start) + 1, sum(end) + 1):
        ahead = [each for each in landmarks if sum(each.points[-1]) == diagonal]
        earlier, ways = ways, Counter()
        for (here, heading, runs), many in earlier.items():
            for way, to in enumerate(((here[0] + 1, here[1]), (here[0], here[1] + 1))):
                inside = to[0] <= end[0] and to[1] <= end[1] and to[1] - to[0] in band
                if inside and (not ahead or all(each.allows(here, to) for each in ahead)):
                    if turns is None:
                        ways[to, -1, 0] += many
                    elif runs + (way != heading) <= turns + 1:
                        ways[to, way, runs + (way != heading)] += many
    return sum(many for (here, _, runs), many in ways.items() if here == end and (turns is None or runs == turns + 1))
