"""Random processes that stop at one of two ends: where, when, and by what way."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations
from math import prod
from typing import Self

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._absorbing_walk import _reachable
from ._scenarios import WORDS, Scenario, chance, colours, listed, names, staged, stock
from ._templated import Kinds, TemplatedFamily, integers
from ._walk_questions import answer, question

_IDEAS = {"end": 1, "steps": 2, "via and end": 2, "via given end": 3, "visits given end": 4, "steps given end": 4}


@dataclass(frozen=True)
class Duel(Scenario):
    chances: tuple[Fraction, ...]
    winner: int

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        players = rng.integer(2, 3)
        return cls(tuple(chance(rng, 12 if players == 2 else 7) for _ in range(players)), rng.integer(0, players - 1))

    def value(self) -> Fraction:
        misses = [1 - each for each in self.chances]
        return self.chances[self.winner] * prod(misses[: self.winner]) / (1 - prod(misses))

    def pose(self, rng: Rng) -> tuple[str, str]:
        people = names(rng, len(self.chances))
        action, success = rng.choice(
            (
                ("tossing rings at a peg", "land one"),
                ("shooting arrows at a balloon", "pop it"),
                ("casting a line into a pond", "catch a fish"),
                ("swinging at a piñata", "break it"),
                ("putting from the same spot", "sink the ball"),
            )
        )
        return (
            f"{latex.listing(people)} take turns {action}, in that order, until someone succeeds. <<Their attempts are "
            f"independent, and work;;Whatever has happened before, their tries succeed>> with probabilities "
            f"{listed(self.chances)}, respectively.",
            f"the probability that {people[self.winner]} is the one to {success}",
        )

    def ideas(self) -> int:
        return 1


@dataclass(frozen=True)
class Ladder(Scenario):
    """Places 1 and up each have their own chance of a step up. The goal is the top."""

    chances: tuple[Fraction, ...]
    start: int
    via: int
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        places = {1: 2, 4: 4}.get(level, 3)
        chances = tuple(chance(rng, {1: 13, 2: 8}.get(level, 6)) for _ in range(places))
        asked = {3: "steps", 4: "via given end", 5: rng.choice(("visits given end", "steps given end"))}.get(
            level, "end"
        )
        start = rng.integer(1 + (level == 4), places)
        vias = [place for place in range(1, start if level == 4 else places + 1) if place != start]
        return cls(chances, start, rng.choice(vias) if asked.startswith("vi") else 0, asked)

    def value(self) -> Fraction | None:
        moves = {
            place: [(place + 1, up.numerator), (place - 1, up.denominator - up.numerator)]
            for place, up in enumerate(self.chances, 1)
        }
        return answer(moves, self.start, len(self.chances) + 1, self.via, self.asked)

    def pose(self, rng: Rng) -> tuple[str, str]:
        walker, place, whole, step = rng.choice(
            (
                ("squirrel", "branch", "a pine", "leap"),
                ("gecko", "rung", "a ladder", "move"),
                ("window washer", "floor", "a tower", "trip"),
                ("goat", "ledge", "a cliff", "hop"),
                ("player", "tier", "a ranking system", "move"),
            )
        )
        top = len(self.chances) + 1
        setting = (
            f"A {walker} <<starts;;begins;;sets out>> at {place} ${self.start}$ of {whole}. From {place} "
            f"{listed(range(1, top), 'or')}, <<the next;;each>> {step} <<goes;;leads>> up one {place} with "
            f"probability {listed(self.chances, 'or')}, respectively, and <<otherwise down one;;down one if not>><<, "
            f"regardless of the past;;, independently of earlier {step}s>>. <<The process ends;;Everything stops>> on "
            f"<<arrival at;;reaching>> {place} $0$ or {place} ${top}$."
        )
        return question(setting, self.asked, f"the {walker}", f"{place} ${top}$", f"{place} ${self.via}$", step)

    def ideas(self) -> int:
        return _IDEAS[self.asked] + (self.asked == "end" and len(self.chances) > 2)


@dataclass(frozen=True)
class Maze(Scenario):
    """The walk starts in room 0 and is watched in room 1. The last two rooms stop it, and the very last is the goal."""

    rooms: int
    links: tuple[tuple[int, int, int], ...]
    """Two rooms, and how many passages join them."""
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        rooms = 6 if level == 4 else 5
        pairs = rng.sample(list(combinations(range(rooms), 2))[:-1], rooms + rng.integer(1, 2))
        links = [(a, b, rng.choice((1, 1, 1, 2, 2, 3))) for a, b in pairs]
        asked = {2: "end", 3: "via and end", 4: "via given end"}.get(level)
        asked = asked or rng.choice(("visits given end", "steps given end"))
        named = 2 if asked.startswith("vi") else 1
        # Of all the ways to number the rooms that the question doesn't name, one stands for the problem.
        orders = ((*range(named), *order, rooms - 2, rooms - 1) for order in permutations(range(named, rooms - 2)))
        least = min(sorted((min(new[a], new[b]), max(new[a], new[b]), many) for a, b, many in links) for new in orders)
        return cls(rooms, tuple(least), asked)

    def value(self) -> Fraction | None:
        moves = {
            room: [(a + b - room, many) for a, b, many in self.links if room in (a, b)]
            for room in range(self.rooms - 2)
        }
        if min(map(len, moves.values())) < 2 or len(_reachable(moves, 0)) < self.rooms:
            return None
        return answer(moves, 0, self.rooms - 1, 1, self.asked)

    def pose(self, rng: Rng) -> tuple[str, str]:
        walker, places, link = rng.choice(
            (
                ("hamster", "Cages", "tube"),
                ("hiker", "Huts", "trail"),
                ("ghost", "Rooms", "door"),
                ("mole", "Burrows", "tunnel"),
                ("sailor", "Ports", "ferry line"),
            )
        )
        letters = rng.choice(("ABCDEF", "PQRSTU", "CDEFGH", "UVWXYZ"))[: self.rooms]
        name, groups = rng.shuffled(letters), []
        for count in (1, 2, 3):
            pairs = sorted("".join(sorted(name[a] + name[b])) for a, b, many in self.links if many == count)
            if pairs:
                each = ("each of the pairs " if pairs[1:] else "the pair ") + latex.listing(
                    [f"${pair}$" for pair in pairs]
                )
                groups.append(f"{WORDS[count]} for {each}")
        one, other = sorted(name[-2:])
        setting = (
            f"{places} ${letters[0]}$ through ${letters[-1]}$ are <<joined;;linked;;connected>> by two-way {link}s: "
            f"{'; '.join(groups)}. <<Starting;;Setting off>> from ${name[0]}$, a {walker} <<repeatedly takes;;keeps "
            f"taking>> a <<uniformly random {link} out of the current location;;{link} chosen with equal chances from "
            "all those at hand>>, <<possibly the one just used;;with no memory of earlier choices>>, <<until "
            f"reaching;;and stops only at>> ${one}$ or ${other}$."
        )
        return question(setting, self.asked, f"the {walker}", f"${name[-1]}$", f"${name[1]}$", "move")

    def ideas(self) -> int:
        return max(2, _IDEAS[self.asked])


@dataclass(frozen=True)
class PatternRace(Scenario):
    counts: tuple[int, ...]
    patterns: tuple[tuple[int, ...], ...]
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        length = 3 if level == 3 else 2
        patterns = ((0, rng.integer(0, 1), *integers(rng, length - 2, 0, 2)), integers(rng, length, 0, 2))
        return cls(integers(rng, 3, 1, 6 if level == 3 else 9), patterns, "steps given end" if level == 5 else "end")

    def value(self) -> Fraction | None:
        first, second = self.patterns
        if first[:-1] == second[:-1]:
            return None  # one draw would settle it
        states = sorted({pattern[:length] for pattern in self.patterns for length in range(len(pattern) + 1)})

        def after(run: tuple[int, ...]) -> int:
            return states.index(run) if run in states else after(run[1:])

        moves = {
            index: [(after((*state, colour)), count) for colour, count in enumerate(self.counts)]
            for index, state in enumerate(states)
            if state not in self.patterns
        }
        return answer(moves, 0, states.index(first), 0, self.asked)

    def pose(self, rng: Rng) -> tuple[str, str]:
        people, kinds = names(rng, 2), colours(rng, 3)
        thing = rng.choice(("marble", "token", "chip", "bead"))
        bets = [
            f"{name} <<bets on;;backs;;waits for>> {'-'.join(kinds[each] for each in pattern)}"
            for name, pattern in rng.shuffled(zip(people, self.patterns, strict=True))
        ]
        setting = (
            f"<<From a sack of;;Out of a drum with>> {stock(self.counts, kinds, thing)}, one is drawn at random and "
            f"<<replaced;;returned>>, <<time after time;;many times over>>. {' and '.join(bets)}. The game ends when "
            "one of these <<runs;;sequences>> <<occurs;;shows up>> in consecutive draws, and its owner wins."
        )
        if self.asked == "end":
            return setting, f"the probability that {people[0]} wins"
        return f"{setting} <<Suppose;;It is known>> that {people[0]} wins.", "the conditional expected number of draws"

    def ideas(self) -> int:
        return max(len(self.patterns[0]), _IDEAS[self.asked])


class AbsorbingWalkV2(TemplatedFamily):
    """Find where or when a random process stops, by conditioning on its first step.

    The process is a duel, a climb, a maze or a race between two patterns. The levels go from the chance of one ending
    to the expected length, then to the chance of a visit, the number of visits or the length when the ending is known.
    """

    name = "absorbing_walk"
    version = 2

    def kinds(self) -> Kinds:
        return staged(
            {
                1: ((Duel.draw, 2), (Ladder.draw, 1)),
                2: ((Ladder.draw, 1), (Maze.draw, 2), (PatternRace.draw, 2)),
                3: ((Ladder.draw, 1), (Maze.draw, 2), (PatternRace.draw, 2)),
                4: ((Ladder.draw, 1), (Maze.draw, 2)),
                5: ((Ladder.draw, 1), (Maze.draw, 2), (PatternRace.draw, 2)),
            }
        )
