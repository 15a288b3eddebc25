"""Expected values that are sums over indicators, or over pairs of them."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Self

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._scenarios import ORDINALS, Scenario, colours, counted, names, shown, stock
from ._templated import integers

EXPECTED = "the <<expected;;expected;;mean>> value of"
_HANDFULS = ("product", "square", "gap")
_CROWDS = (
    (("violinists", "cellists", "flutists"), "<<sit;;are seated>>", "musicians", "play the same instrument"),
    (("sophomores", "juniors", "seniors"), "<<stand;;arrange themselves>>", "students", "are in the same grade"),
    (("oaks", "elms", "willows"), "are planted", "trees", "are of the same species"),
    (("Danes", "Kenyans", "Peruvians"), "<<sit down;;take places>>", "delegates", "come from the same country"),
    (("lilies", "tulips", "irises"), "are <<set out;;placed>>", "flowers", "are of the same kind"),
)
_SELECTIONS = (
    ("A reading list has {} novels", "reads", "novels read"),
    ("A festival screens {} films", "watches", "films watched"),
    ("A museum has {} galleries", "visits", "galleries visited"),
    ("There are {} dishes on a menu", "tastes", "dishes tasted"),
    ("A park maintains {} trails", "hikes", "trails hiked"),
)


@dataclass(frozen=True)
class Neighbours(Scenario):
    counts: tuple[int, ...]
    circle: bool
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(tuple(sorted(integers(rng, 3, 2, 14))), rng.choice((True, False)), rng.choice(("same", "mixed")))

    def value(self) -> Fraction:
        total = sum(self.counts)
        alike = Fraction(sum(count * (count - 1) for count in self.counts), total * (total - 1))
        return (total if self.circle else total - 1) * (alike if self.asked == "same" else 1 - alike)

    def pose(self, rng: Rng) -> tuple[str, str]:
        kinds, verb, members, alike = rng.choice(_CROWDS)
        counts = rng.shuffled(self.counts)
        crowd = latex.listing([f"${count}$ {kind}" for count, kind in zip(counts, kinds, strict=True)])
        shape = "<<in a circle;;in a ring>>" if self.circle else "<<in a row;;in a single line;;along a straight wall>>"
        label = rng.choice(("good", "special", "lucky", "notable", "friendly"))
        test = f"{'if' if self.asked == 'same' else 'unless'} the two {alike}"
        return (
            f"<<Suppose that;;One morning,;;Last spring,;;At a fair,>> {crowd} {verb} {shape}<< in random order;;, "
            f"with all orders equally likely>>. <<Call a pair of adjacent {members};;A pair of neighboring {members} "
            f"is>> {label} {test}.",
            f"the expected number of {label} pairs",
        )

    def ideas(self) -> int:
        return 1


@dataclass(frozen=True)
class Selections(Scenario):
    items: int
    chosen: tuple[int, ...]
    by: tuple[int, ...]
    """How many people may have chosen an item that counts."""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        items = rng.choice((8, 9, 10, 12, 14, 15, 16, 18, 20, 24))
        return cls(items, tuple(sorted(rng.sample(range(2, items), 3))), rng.choice(((1,), (2,), (2, 3), (1, 2, 3))))

    def value(self) -> Fraction:
        ways = product(*(((1, count), (0, self.items - count)) for count in self.chosen))
        total = sum(prod(count for _, count in way) for way in ways if sum(took for took, _ in way) in self.by)
        return Fraction(total, self.items**2)

    def pose(self, rng: Rng) -> tuple[str, str]:
        opening, verb, done = rng.choice(_SELECTIONS)
        people = zip(names(rng, 3), rng.shuffled(self.chosen), strict=True)
        choices = latex.listing([f"{name} {verb} ${count}$" for name, count in people])
        how = f"{'exactly' if len(self.by) == 1 else 'at least'} {'one' if self.by[0] == 1 else 'two'}"
        return (
            f"{opening.format(shown(self.items))}. Of these, {choices}<<, each choosing at random and independently "
            "of the others;;. The three selections are independent and uniformly random;;, all three picking "
            "independently and at random>>.",
            f"the expected number of {done} by {how} of the three",
        )

    def ideas(self) -> int:
        return 1


@dataclass(frozen=True)
class Handful(Scenario):
    counts: tuple[int, ...]
    taken: int
    rolled: bool
    """Whether `taken` is only the number of faces of a die that says how many to take."""
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        counts = integers(rng, 3, 2, 12)
        return cls(counts, rng.integer(4, min(sum(counts) - 1, 12)), level > 3, rng.choice(_HANDFULS))

    def value(self) -> Fraction:
        total, sizes = sum(self.counts), range(1, self.taken + 1) if self.rolled else (self.taken,)
        one = Fraction(sum(sizes), len(sizes) * total)
        two = Fraction(sum(size * (size - 1) for size in sizes), len(sizes) * total * (total - 1))
        return _second_moment(self.asked, self.counts[0], self.counts[1], one, two)

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,), kinds = names(rng, 1), colours(rng, 3)
        thing = rng.choice(("button", "jellybean", "sock", "crayon", "pebble", "ribbon"))
        amount = f"<<grabs;;scoops out;;takes>> ${self.taken}$ of them at random"
        if self.rolled:
            amount = (
                f"<<rolls a fair die with faces numbered;;picks a random integer from>> $1$ to ${self.taken}$, and "
                f"then <<removes;;pulls out>> that many {thing}s at random"
            )
        letters, formula = _tallies(self.asked, kinds, f"{thing}s <<among them;;obtained;;in the sample>>", rng)
        return (
            "<<A drawer is stuffed with;;There is a tin of;;Someone leaves a heap of>> "
            f"{stock(self.counts, kinds, thing)}. "
            f"{name} {amount}<<, all at once;; without replacement>>. {letters}",
            f"{EXPECTED} {formula}",
        )

    def ideas(self) -> int:
        return 2 + self.rolled


@dataclass(frozen=True)
class Jokers(Scenario):
    """Cards are turned until a given joker. With no points, the number of jokers is hidden."""

    counts: tuple[int, ...]
    jokers: int
    last: int
    points: tuple[int, ...] = ()
    asked: str = ""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        jokers = rng.integer(2, 9)
        counts, last = integers(rng, 2, 3, 20), rng.integer(1, min(jokers, 4))
        if level < 5:
            return cls(counts, jokers, last, tuple(rng.sample(range(2, 10), 2)))
        return cls(counts, jokers, last, asked=rng.choice(_HANDFULS))

    def value(self) -> Fraction:
        one = Fraction(self.last, self.jokers + 1)  # the chance that a given card comes before the last joker turned
        if self.points:
            return one * sum(count * points for count, points in zip(self.counts, self.points, strict=True))
        two = one * Fraction(self.last + 1, self.jokers + 2)
        return _second_moment(self.asked, self.counts[0], self.counts[1], one, two)

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,), kinds = names(rng, 1), colours(rng, 2)
        thing, stop = rng.choice((("card", "joker"), ("tile", "blank"), ("card", "wildcard"), ("ticket", "dud")))
        stops = counted(self.jokers, stop) if self.points else f"<<some;;an unknown number of>> {stop}s"
        opening = (
            "A <<shuffled;;well-mixed;;randomly ordered>> <<stack;;pile>> <<consists of;;is made up of>> "
            f"{stock(self.counts, kinds, thing)}, <<along;;together>> with {stops}. {name} <<turns them over;;reveals "
            "them;;deals them out>> one <<at a time;;by one>>, <<stopping right after;;up to and including>> the "
            f"{ORDINALS[self.last]} {stop}"
        )
        if self.points:
            return (
                f"{opening}, and <<scores;;earns;;collects>> ${self.points[0]}$ points for each {kinds[0]} {thing} "
                f"seen and ${self.points[1]}$ for each {kinds[1]} one.",
                f"<<{name}'s expected score;;the expected number of points>>",
            )
        length = Fraction(self.last * (sum(self.counts) + self.jokers + 1), self.jokers + 1)
        letters, formula = _tallies(self.asked, kinds, f"{thing}s <<seen;;exposed>>", rng)
        return (
            f"{opening}. Counting {stop}s, <<the expected number of {thing}s exposed is {shown(length)};;this exposes "
            f"{shown(length)} {thing}s on average>>. {letters}",
            f"{EXPECTED} {formula}",
        )

    def ideas(self) -> int:
        return 2 if self.points else 4


def _second_moment(asked: str, first: int, second: int, one: Fraction, two: Fraction) -> Fraction:
    """From the sizes of two colours, and the chances that one given object is taken and that two are."""
    squares = [count * one + count * (count - 1) * two for count in (first, second)]
    mixed = first * second * two
    return {"product": mixed, "square": squares[0] + mixed, "gap": squares[0] + squares[1] - 2 * mixed}[asked]


def _tallies(asked: str, kinds: list[str], things: str, rng: Rng) -> tuple[str, str]:
    x, y = tuple(rng.choice(("XY", "AB", "UV", "xy", "st")))
    formula = {"product": f"{x}{y}", "square": f"{x}({x} + {y})", "gap": f"({x} - {y})^2"}[asked]
    return (
        f"<<Let ${x}$ and ${y}$ be;;Write ${x}$ and ${y}$ for;;Denote by ${x}$ and ${y}$>> the numbers of {kinds[0]} "
        f"and {kinds[1]} {things}, respectively.",
        f"${formula}$",
    )
