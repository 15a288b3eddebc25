"""Conditional probabilities for draws from urns whose contents are uncertain, change, or run out."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb, prod
from typing import Self

from math_gym.episode.generated import Rng

from ._scenarios import ORDINALS, WORDS, Scenario, colours, names, staged, stock
from ._templated import Kinds, TemplatedFamily, integers
from ._urn_evidence import Evidence, Urn, share

_THINGS = ("ball", "marble", "bead", "chip", "gumdrop", "token", "button", "egg")
_HOLDERS = ("urn", "bag", "jar", "bin", "crate", "pouch", "bucket", "tin")
_CHANCE = "the conditional probability that"


@dataclass(frozen=True)
class ChosenUrn(Scenario):
    urns: tuple[Urn, ...]
    copies: tuple[int, ...]
    evidence: Evidence
    predicts: bool
    """Whether the next draw is asked about, rather than which kind of urn was chosen."""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        urns = tuple(integers(rng, 2, 2 if level < 5 else 1, {1: 12, 2: 8}.get(level, 6)) for _ in range(2))
        evidence = Evidence.draw(rng, 1 if level == 1 else 2, level > 3)
        return cls(urns, integers(rng, 2, 1, 5), evidence, level in (3, 5))

    def value(self) -> Fraction | None:
        if self.urns[0] == self.urns[1] or min(map(sum, self.urns)) <= self.evidence.draws:
            return None
        cases = [
            (copies * weight, share(left) if self.predicts else Fraction(kind == 0))
            for kind, (urn, copies) in enumerate(zip(self.urns, self.copies, strict=True))
            for weight, left in self.evidence.outcomes(urn)
        ]
        return _average(cases)

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name, witness), kinds = names(rng, 2), colours(rng, 2)
        thing, holder = rng.choice(_THINGS), rng.choice(_HOLDERS)
        labels = rng.choice((("old", "new"), ("round", "square"), ("domestic", "imported")))
        groups = [
            f"{WORDS[copies]} {label} {holder}{'s, each' if copies > 1 else ''} <<with;;holding>> "
            f"{stock(urn, kinds, thing)}"
            for copies, label, urn in zip(self.copies, labels, self.urns, strict=True)
        ]
        setting = (
            f"<<A shop has;;A cupboard contains;;A stall displays>> {groups[0]}, <<as well as;;along with>> "
            f"{groups[1]}. {name} "
            f"<<picks;;chooses;;opens>> one {holder} at random and {self.evidence.told(kinds[0], thing, 'it', witness)}"
        )
        if not self.predicts:
            return setting, f"{_CHANCE} the {holder} is {labels[0]}"
        return (
            f"{setting} <<Leaving the first two out;;Putting nothing back>>, {name} draws once more at random from the "
            f"same {holder}.",
            f"{_CHANCE} this last {thing} is {kinds[0]}",
        )

    def ideas(self) -> int:
        return self.evidence.ideas() + self.predicts


@dataclass(frozen=True)
class Transfer(Scenario):
    source: Urn
    target: Urn
    moved: int
    evidence: Evidence
    predicts: bool
    """Whether a draw from what is left in the source is asked about, rather than what was moved."""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        most = {2: 12, 3: 9}.get(level, 7)
        evidence = Evidence.draw(rng, {3: 1, 4: 2}.get(level) or rng.integer(1, 2), level == 5)
        return cls(integers(rng, 2, 2, most), integers(rng, 2, 1, most), 1 if level == 2 else 2, evidence, level > 3)

    def value(self) -> Fraction | None:
        cases = []
        for first in range(self.moved + 1):
            moved = (first, self.moved - first)
            ways = prod(map(comb, self.source, moved))
            left, mixed = (
                tuple(count + way * each for count, each in zip(urn, moved, strict=True))
                for urn, way in ((self.source, -1), (self.target, 1))
            )
            likelihood = sum(weight for weight, _ in self.evidence.outcomes(mixed))
            cases.append((Fraction(ways * likelihood), share(left) if self.predicts else Fraction(first == self.moved)))
        value = _average(cases)
        return None if value == share(self.source) else value

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name, witness), kinds = names(rng, 2), colours(rng, 2)
        thing, (source, target) = rng.choice(_THINGS), rng.sample(_HOLDERS[1:], 2)
        setting = (
            f"A {source} <<contains;;holds;;has>> {stock(self.source, kinds, thing)}, <<and;;while>> a {target} "
            f"<<has;;starts with>> {stock(self.target, kinds, thing)}. <<Without looking;;Blindfolded;;In the dark>>, "
            f"{name} <<moves;;transfers>> {WORDS[self.moved]} random {thing}{'s' * (self.moved > 1)} from the "
            f"{source} to the {target}, <<then;;stirs, and>> "
            f"{self.evidence.told(kinds[0], thing, f'the {target}', witness)}"
        )
        if not self.predicts:
            moved = f"the {thing} moved was" if self.moved == 1 else f"both {thing}s moved were"
            return setting, f"{_CHANCE} {moved} {kinds[0]}"
        return (
            f"{setting} <<Finally;;Afterward>>, one of the {thing}s still in the {source} is <<picked;;selected>> at "
            "random.",
            f"{_CHANCE} this last {thing} is {kinds[0]}",
        )

    def ideas(self) -> int:
        return self.evidence.ideas() + self.moved - 1 + self.predicts


@dataclass(frozen=True)
class Sample(Scenario):
    """Each draw changes the urn by `added` of its colour. Reordering the draws leaves their chance the same."""

    urn: Urn
    added: int
    draws: int
    least: int

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        if level == 1:
            return cls(integers(rng, 2, 3, 24), -1, rng.integer(2, 3), 1)
        draws = rng.integer(2, 4)
        return cls(integers(rng, 2, 1, 15), rng.integer(1, 6), draws, rng.integer(1, draws - 1))

    def value(self) -> Fraction | None:
        cases = []
        for first in range(self.least, self.draws + 1):
            tallies = zip(self.urn, (first, self.draws - first), strict=True)
            ways = prod(count + self.added * step for count, taken in tallies for step in range(taken))
            following = Fraction(self.urn[0] + self.added * first, sum(self.urn) + self.added * self.draws)
            wanted = following if self.added > 0 else Fraction(first == self.draws)
            cases.append((Fraction(comb(self.draws, first) * ways), wanted))
        return _average(cases)

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,), kinds = names(rng, 1), colours(rng, 2)
        thing, holder, draws = rng.choice(_THINGS), rng.choice(_HOLDERS), WORDS[self.draws]
        contents, verb = stock(self.urn, kinds, thing), "is" if self.least == 1 else "are"
        known = f"<<We learn only that;;Suppose that;;It is given that>> at least {WORDS[self.least]} of"
        if self.added < 0:
            return (
                f"{name} <<shakes;;pours;;lifts>> {draws} random {thing}s out of <<one {holder} of;;a mixture of>> "
                f"{contents}. "
                f"{known} them is {kinds[0]}.",
                f"{_CHANCE} {'both' if self.draws == 2 else 'all three'} are {kinds[0]}",
            )
        return (
            f"<<At first;;Initially;;To begin with>>, {name}'s {holder} has {contents}. <<In each round;;Every "
            f"minute>>, {name} "
            f"draws one at random and returns it together with ${self.added}$ more of its color. {known} the first "
            f"{draws} drawn {verb} {kinds[0]}.",
            f"{_CHANCE} the {ORDINALS[self.draws + 1]} is {kinds[0]}",
        )

    def ideas(self) -> int:
        return 1 if self.added < 0 else 3


@dataclass(frozen=True)
class RunningOut(Scenario):
    """It is known that the first of three colours runs out before the others."""

    urn: Urn
    opening: int | None
    """The colour that the first draw is asked to have. Otherwise the last draw is asked to have the second colour."""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(integers(rng, 3, 2, 24), None if level == 4 else rng.integer(0, 1))

    def value(self) -> Fraction | None:
        if self.urn[1] == self.urn[2]:
            return None
        known = sum(_orders(self.urn))
        if self.opening is None:
            return _orders(self.urn)[0] / known
        left = tuple(count - (colour == self.opening) for colour, count in enumerate(self.urn))
        return Fraction(self.urn[self.opening], sum(self.urn)) * sum(_orders(left)) / known

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,), kinds = names(rng, 1), colours(rng, 3)
        thing, action = rng.choice(
            (("lozenge", "eats"), ("balloon", "pops"), ("napkin", "uses"), ("candle", "burns"), ("kite", "sells"))
        )
        order = rng.shuffled(range(3))
        contents = stock([self.urn[each] for each in order], [kinds[each] for each in order], thing)
        which, colour = ("last", 1) if self.opening is None else ("first", self.opening)
        return (
            f"{name} <<has;;owns;;buys>> {contents}, and {action} them <<one by one;;one a day>> in a <<uniformly;;"
            f"completely>> random order. <<We are told that;;It turns out that;;Suppose that>> the {kinds[0]} ones "
            "<<run out;;are all gone>> <<before either other color is used up;;while some of both other colors "
            "remain>>.",
            f"{_CHANCE} the very {which} {thing} is {kinds[colour]}",
        )

    def ideas(self) -> int:
        return 3 + (self.opening is not None)


class UrnConditionalsV2(TemplatedFamily):
    """Find a conditional probability for draws from urns, by Bayes's rule and by symmetry.

    The levels go from one draw out of an unknown urn to transfers between urns, an urn that grows, and predicting a
    later draw. The highest add a witness who may be wrong, or tell which colour ran out first.
    """

    name = "urn_conditionals"
    version = 2

    def kinds(self) -> Kinds:
        return staged(
            {
                1: ((ChosenUrn.draw, 1), (Sample.draw, 1)),
                2: ((ChosenUrn.draw, 1), (Transfer.draw, 1)),
                3: ((ChosenUrn.draw, 1), (Transfer.draw, 1), (Sample.draw, 1)),
                4: ((ChosenUrn.draw, 1), (Transfer.draw, 2), (RunningOut.draw, 1)),
                5: ((ChosenUrn.draw, 2), (Transfer.draw, 2), (RunningOut.draw, 4)),
            }
        )


def _average(cases: list[tuple[Fraction, Fraction]]) -> Fraction | None:
    """Of chances, each after its weight."""
    total = sum(weight for weight, _ in cases)
    return sum((weight * chance for weight, chance in cases), Fraction()) / total if total else None


def _orders(urn: Urn) -> tuple[Fraction, Fraction]:
    """The chances that the first colour runs out first and the second last, and that the third is last instead."""
    a, b, c = urn
    return Fraction(b * c, (a + b + c) * (a + c)), Fraction(b * c, (a + b + c) * (a + b))
