"""Expected values: the family, and its scenarios of waiting and of stopping."""

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import Self

from math_gym.episode.generated import Rng

from ._expected_indicators import Handful, Jokers, Neighbours, Selections
from ._scenarios import WORDS, Scenario, chance, colours, counted, listed, names, shown, staged, stock
from ._templated import Kinds, TemplatedFamily, integers

_PATTERNS = ((0, 0), (0, 1), (0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (0, 1, 2))
_DEVICES = (
    ("A spinner is divided into {}, all of equal size", "sector", "spins it", "spin"),
    ("A fair die has {}", "face", "rolls it", "roll"),
    ("A pouch holds {}", "stone", "draws from it at random, with replacement,", "draw"),
    ("A prize wheel has {}, all equally likely", "slot", "turns it", "turn"),
)


@dataclass(frozen=True)
class Waiting(Scenario):
    counts: tuple[int, ...]
    pattern: tuple[int, ...]
    """The colours to wait for, in a row. If empty, the wait is for the first two colours, at any times."""
    points: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        if level == 2:
            return cls(integers(rng, 3, 2, 14), rng.choice(((), (), *_PATTERNS[:2])), ())
        return cls(integers(rng, 3, 1, 6), rng.choice(((), *_PATTERNS)), tuple(rng.sample(range(1, 10), 3)))

    def value(self) -> Fraction:
        chances = [Fraction(count, sum(self.counts)) for count in self.counts]
        if self.pattern:
            wait = _overlaps(self.pattern, self.pattern, chances)
        else:
            wait = 1 / chances[0] + 1 / chances[1] - 1 / (chances[0] + chances[1])
        return wait * (sum(p * points for p, points in zip(chances, self.points, strict=True)) if self.points else 1)

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,), kinds = names(rng, 1), colours(rng, 3)
        opening, part, action, trial = rng.choice(_DEVICES)
        goal = f"{kinds[0]} and {kinds[1]} have each <<appeared;;come up>> at least once"
        if self.pattern:
            run = ", ".join(kinds[each] for each in self.pattern)
            goal = f"{WORDS[len(self.pattern)]} <<consecutive;;successive>> {trial}s <<show;;give>> {run}"
            goal += ", in that order" * (max(self.pattern) > 0)
        setting = (
            f"{opening.format(stock(self.counts, kinds, part))}. {name} {action} <<again and again;;repeatedly;;over "
            f"and over>> until {goal}."
        )
        if not self.points:
            return setting, f"the expected number of {trial}s"
        unit = rng.choice(("points", "tokens", "cents", "stars"))
        return (
            f"{setting} <<Along the way, every;;Up to and including the last, each>> {trial} <<is worth;;pays;;earns>> "
            f"{listed(self.points, 'or')} {unit}, according as it is {kinds[0]}, {kinds[1]}, or {kinds[2]}.",
            f"the expected total number of {unit}",
        )

    def ideas(self) -> int:
        return 2 + bool(self.points)


@dataclass(frozen=True)
class Stopping(Scenario):
    prizes: tuple[int, ...]
    fees: tuple[int, ...]
    """For the second try, and for the third."""

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        return cls(tuple(sorted(rng.sample(range(1, 31), rng.integer(4, 6)))), integers(rng, 2, 1, 4))

    def value(self) -> Fraction | None:
        worth = Fraction(sum(self.prizes), len(self.prizes))
        for fee in reversed(self.fees):
            if worth - fee <= self.prizes[0]:
                return None  # nobody would pay this fee
            worth = sum((max(worth - fee, Fraction(prize)) for prize in self.prizes), Fraction()) / len(self.prizes)
        return worth

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,) = names(rng, 1)
        device, trial = rng.choice(
            (
                ("spins a wheel whose equal sectors read", "spin"),
                ("rolls a fair die whose faces show", "roll"),
                ("presses a button that displays, with equal chances, one of", "press"),
            )
        )
        return (
            f"<<On a game show;;At a carnival booth;;In an arcade;;At a school raffle>>, {name} {device} "
            f"{listed(self.prizes)}. <<Having seen;;After seeing>> the result, {name} may <<pay;;spend>> "
            f"{counted(self.fees[0], 'dollar')} on a second {trial}, and after seeing that, another "
            f"{counted(self.fees[1], 'dollar')} on a third. The {trial.replace('press', 'result')}s are independent, "
            f"and <<the prize in dollars is the last number obtained;;only the last one is paid out, in dollars>>. "
            f"{name} <<plays so as to maximize;;makes the choices that maximize>> the expected prize minus fees.",
            "<<this maximum;;the expected net gain>> in dollars",
        )

    def ideas(self) -> int:
        return 3


@dataclass(frozen=True)
class UnknownCoin(Scenario):
    counts: tuple[int, ...]
    heads: tuple[Fraction, ...]
    seen: tuple[int, ...]
    pattern: tuple[int, ...]

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        heads = tuple(sorted((chance(rng, 6), chance(rng, 5))))
        pattern = integers(rng, 3, 0, 1)
        return cls(integers(rng, 2, 1, 7), heads, (rng.integer(0, 1), *pattern[: rng.integer(1, 2)]), pattern)

    def value(self) -> Fraction | None:
        if self.heads[0] == self.heads[1] or self.seen == self.pattern:
            return None
        total = weights = Fraction()
        for count, heads in zip(self.counts, self.heads, strict=True):
            chances = [heads, 1 - heads]
            weight = count * prod(chances[each] for each in self.seen)
            head_start = _overlaps(self.seen, self.pattern, chances)
            total += weight * (_overlaps(self.pattern, self.pattern, chances) - head_start)
            weights += weight
        return total / weights

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,) = names(rng, 1)
        seen, pattern = (", ".join(("heads", "tails")[each] for each in run) for run in (self.seen, self.pattern))
        flip, flips = rng.choice((("flip", "flips"), ("toss", "tosses")))
        return (
            f"<<A purse contains;;A magician owns;;In a dish lie>> {counted(self.counts[0], 'coin')} with probability "
            f"{shown(self.heads[0])} of heads and {counted(self.counts[1], 'coin')}, <<identical in appearance;;alike "
            f"to the eye>>, with probability {shown(self.heads[1])}. {name} <<picks;;borrows;;selects>> one at random "
            f"and will {flip} it until three <<consecutive;;successive>> {flips} read {pattern}. <<So far the results "
            f"have been;;The opening {flips}, which count toward this goal, are>> {seen}.",
            f"the expected number of <<further;;additional>> {flips}",
        )

    def ideas(self) -> int:
        return 4


class ExpectedValues(TemplatedFamily):
    """Find an expected value by linearity, by symmetry or by conditioning on an earlier result.

    The levels go from a sum of indicators to waiting times, the total won during a wait, products of counts and the
    best time to stop. At the last, a hidden number of jokers or an unknown coin has to be inferred first.
    """

    name = "expected_values"

    def kinds(self) -> Kinds:
        return staged(
            {
                1: ((Neighbours.draw, 1), (Selections.draw, 1)),
                2: ((Jokers.draw, 1), (Waiting.draw, 2)),
                3: ((Waiting.draw, 1), (Handful.draw, 1)),
                4: ((Handful.draw, 2), (Stopping.draw, 1)),
                5: ((Jokers.draw, 1), (UnknownCoin.draw, 2)),
            }
        )


def _overlaps(run: tuple[int, ...], pattern: tuple[int, ...], chances: list[Fraction]) -> Fraction:
    """What gamblers hold after the run, if one joins at each trial and bets 1 on the pattern at fair odds."""
    lengths = (length for length in range(1, len(run) + 1) if run[-length:] == pattern[:length])
    return sum((Fraction(1) / prod(chances[each] for each in pattern[:length]) for length in lengths), Fraction())
