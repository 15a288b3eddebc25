"""A conditional probability for draws without replacement."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from math import factorial, perm, prod

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ._answers import ask_for_fraction, fraction_solution

_SHAPES = {1: (2, 3, 1), 2: (3, 4, 1), 3: (3, 5, 2), 4: (4, 5, 2), 5: (4, 6, 3)}
"""Colours, draws and conditions."""
_MOST_OF_A_COLOUR = {1: 30, 2: 14, 3: 11, 4: 10, 5: 10}
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six")


@dataclass(frozen=True)
class Event:
    kind: str
    colour: int = 0
    other: int = 0
    """A count, or a second colour."""


@dataclass(frozen=True)
class Outcome:
    """All the sequences of colours with these ends and this tally."""

    first: int
    last: int
    tally: tuple[int, ...]
    orders: int


@dataclass(frozen=True)
class Urn:
    counts: tuple[int, ...]
    draws: int
    given: tuple[Event, ...]
    asked: Event

    def where(self, *events: Event) -> int:
        """The outcomes in which all the events happen, as one bit for each."""
        bits = -1
        for event in events:
            bits &= _bits(event, len(self.counts), self.draws)
        return bits


class UrnConditionals(Family[Urn]):
    """Find a conditional probability for draws without replacement, by symmetry and by counting cases.

    The levels go from two colours, three draws and one condition to four colours, six draws and three conditions, which
    mix the tally with the order of the draws.
    """

    name = "urn_conditionals"

    def draw(self, rng: Rng, level: int) -> Urn | None:
        colours, draws, conditions = _SHAPES[level]
        counts = tuple(sorted(rng.sample(range(3, _MOST_OF_A_COLOUR[level] + 1), colours)))
        kinds = ["at least", "at most", "more", "every", *(["exactly"] if level > 1 else [])]
        given = [_event(rng, kind, colours, draws) for kind in rng.sample(kinds, max(1, conditions - 1))]
        ends = ["first", "last", "match"]
        if conditions > 1:
            given.append(_event(rng, rng.choice(("first", "not last", "match", "differ")), colours, draws))
        asked = _event(rng, rng.choice([*ends, "exactly", "at least", "more"]), colours, draws)
        return Urn(counts, draws, tuple(given), asked)

    def solve(self, parameters: Urn) -> Solution | None:
        weights = _weights(parameters)
        given = parameters.given
        total = _weight(weights, parameters.where(*given))
        if not total:
            return None
        value = Fraction(_weight(weights, parameters.where(*given, parameters.asked)), total)
        if value.denominator <= 24:
            return None  # simple fractions can be guessed
        for index in range(len(given)):  # every condition must matter
            rest = given[:index] + given[index + 1 :]
            wanted = _weight(weights, parameters.where(*rest, parameters.asked))
            if wanted == value * _weight(weights, parameters.where(*rest)):
                return None
        return fraction_solution(value)

    def state(self, parameters: Urn, rng: Rng) -> str:
        names = rng.sample(("red", "blue", "green", "yellow", "white", "black"), len(parameters.counts))
        holder, thing = rng.choice((("An urn", "ball"), ("A bag", "marble"), ("A box", "chip"), ("A jar", "bead")))
        stock = [f"${count}$ {name}" for count, name in zip(parameters.counts, names, strict=True)]
        opening = f"{holder} {rng.choice(('holds', 'contains'))} {latex.listing(rng.shuffled(stock))} {thing}s."
        draws = _NUMBERS[parameters.draws]
        drawing = rng.choice(
            (
                f"{draws.capitalize()} of them are drawn at random, one after another, without replacement.",
                f"One at a time, {draws} of them are drawn at random, and none is put back.",
            )
        )
        given = latex.listing([f"that {_clause(event, names, thing)}" for event in parameters.given])
        asked = f"probability that {_clause(parameters.asked, names, thing)}"
        question = rng.choice(
            (f"Given {given}, the {asked}", f"It is known {given}. Given this, the conditional {asked}")
        )
        weights, known = _weights(parameters), parameters.where(*parameters.given)
        value = Fraction(_weight(weights, known & parameters.where(parameters.asked)), _weight(weights, known))
        return f"{opening} {drawing} {question} {ask_for_fraction(value, rng)}"

    def size(self, parameters: Urn) -> int:
        return len(parameters.counts) + parameters.draws + len(parameters.given)

    def key(self, parameters: Urn) -> str:
        """Events count by the outcomes that they allow, whatever their wording, and read forward or backward."""
        colours, draws = len(parameters.counts), parameters.draws
        readings = []
        for backward in (False, True):
            known = -1
            for event in parameters.given:
                known &= _bits(event, colours, draws, backward)
            readings.append((known, known & _bits(parameters.asked, colours, draws, backward)))
        return repr((parameters.counts, draws, min(readings)))


def _event(rng: Rng, kind: str, colours: int, draws: int) -> Event:
    if kind in ("every", "match", "differ"):
        return Event(kind)
    if kind == "more":
        return Event(kind, *rng.choice(list(permutations(range(colours), 2))))
    colour = rng.integer(0, colours - 1)
    if kind in ("at least", "at most", "exactly"):
        return Event(kind, colour, rng.integer(1, 2 if draws < 5 else 3))
    return Event(kind, colour)


@cache
def _outcomes(colours: int, draws: int) -> tuple[Outcome, ...]:
    outcomes = []
    for middle in combinations_with_replacement(range(colours), draws - 2):
        orders = factorial(draws - 2) // prod(factorial(middle.count(colour)) for colour in range(colours))
        for first, last in product(range(colours), repeat=2):
            tally = tuple((first, *middle, last).count(colour) for colour in range(colours))
            outcomes.append(Outcome(first, last, tally, orders))
    return tuple(outcomes)


@cache
def _bits(event: Event, colours: int, draws: int, backward: bool = False) -> int:
    return sum(_happens(event, each, backward) << index for index, each in enumerate(_outcomes(colours, draws)))


def _happens(event: Event, outcome: Outcome, backward: bool) -> bool:
    first, last = (outcome.last, outcome.first) if backward else (outcome.first, outcome.last)
    count = outcome.tally[event.colour]
    if event.kind == "more":
        return count > outcome.tally[event.other]
    return {
        "at least": count >= event.other,
        "at most": count <= event.other,
        "exactly": count == event.other,
        "every": all(outcome.tally),
        "first": first == event.colour,
        "last": last == event.colour,
        "not last": last != event.colour,
        "match": first == last,
        "differ": first != last,
    }[event.kind]


def _weights(urn: Urn) -> list[int]:
    """The number of ordered draws that give each outcome."""
    return [each.orders * prod(map(perm, urn.counts, each.tally)) for each in _outcomes(len(urn.counts), urn.draws)]


def _weight(weights: list[int], bits: int) -> int:
    return sum(weight for index, weight in enumerate(weights) if bits >> index & 1)


def _clause(event: Event, names: list[str], thing: str) -> str:
    colour = names[event.colour]
    if event.kind == "more":
        return f"more {colour} {thing}s than {names[event.other]} {thing}s are drawn"
    if event.other:
        noun = f"{thing} is" if event.other == 1 else f"{thing}s are"
        return f"{event.kind} {_NUMBERS[event.other]} {colour} {noun} drawn"
    return {
        "every": f"at least one {thing} of each color is drawn",
        "first": f"the first {thing} drawn is {colour}",
        "last": f"the last {thing} drawn is {colour}",
        "not last": f"the last {thing} drawn is not {colour}",
        "match": f"the first and last {thing}s drawn have the same color",
        "differ": f"the first and last {thing}s drawn have different colors",
    }[event.kind]
