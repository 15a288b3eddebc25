"""What is learnt from drawing one or two objects out of an urn of two colours."""

from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Self

from math_gym.episode.generated import Rng

from ._scenarios import shown

Urn = tuple[int, ...]

_EVENTS = {
    (1, (1,)): "the {thing} drawn is {}",
    (2, (2,)): "both are {}",
    (2, (0,)): "neither is {}",
    (2, (1,)): "their colors differ",
    (2, (0, 2)): "their colors match",
    (2, (1, 2)): "at least one is {}",
}
_RELIABILITIES = tuple(Fraction(*each) for each in ((2, 3), (3, 4), (4, 5), (3, 5), (5, 6), (9, 10)))


@dataclass(frozen=True)
class Evidence:
    draws: int
    allowed: tuple[int, ...]
    """How many of those drawn may have the first colour, if the event happened."""
    reliability: Fraction
    """The chance that the witness answers rightly, or 1 if the event is simply known."""

    @classmethod
    def draw(cls, rng: Rng, draws: int, by_witness: bool) -> Self:
        allowed = rng.choice([each for size, each in _EVENTS if size == draws])
        return cls(draws, allowed, rng.choice(_RELIABILITIES) if by_witness else Fraction(1))

    def outcomes(self, urn: Urn) -> list[tuple[Fraction, Urn]]:
        """What may be left in the urn, each with the chance of that and of the evidence."""
        found: list[tuple[Fraction, Urn]] = []
        for first in range(self.draws + 1):
            ways = comb(urn[0], first) * comb(urn[1], self.draws - first)
            if weight := ways * (self.reliability if first in self.allowed else 1 - self.reliability):
                found.append((weight / comb(sum(urn), self.draws), (urn[0] - first, urn[1] - self.draws + first)))
        return found

    def told(self, colour: str, thing: str, source: str, witness: str) -> str:
        """The end of a sentence about the person who draws, and what is learnt."""
        amount = f"one {thing}" if self.draws == 1 else f"two {thing}s <<together;;at once>>"
        drawing = f"<<draws;;takes;;pulls>> {amount} from {source} at random"
        event = _EVENTS[self.draws, self.allowed].format(colour, thing=thing)
        if self.reliability == 1:
            return f"{drawing}. <<It turns out;;Suppose;;All we know is>> that {event}."
        return (
            f"{drawing}. Only {witness} sees the result, and {witness} answers any question "
            "<<truthfully;;correctly>> with "
            f"probability {shown(self.reliability)}, whatever the facts. Asked whether {event}, {witness} says yes."
        )

    def ideas(self) -> int:
        return self.draws + (self.reliability < 1)


def share(urn: Urn) -> Fraction:
    """Of the first colour."""
    return Fraction(urn[0], sum(urn))
