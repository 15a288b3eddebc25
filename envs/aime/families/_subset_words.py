"""Stories in which some of a range of integers are chosen. Released tasks depend on every character here."""

from collections.abc import Sequence
from dataclasses import dataclass

from math_gym.episode.generated import Rng

_NAMES = ("Amara", "Bruno", "Celia", "Devi", "Ezra", "Freya", "Gustavo", "Imani", "Jonas", "Leila", "Mateo", "Noor")
_PRAISE = ("lucky", "balanced", "special", "tidy", "golden", "stable", "festive", "proper", "bright", "neat")
_STORIES = (
    (
        "hand",
        "the card numbers",
        "A deck has one card for each integer from {first} to {last}. {name} is dealt {size} cards",
    ),
    (
        "team",
        "the jersey numbers",
        "A club's players wear the numbers {first} through {last}, one each. A coach picks a team of {size} players",
    ),
    (
        "draw",
        "the numbers drawn",
        "A drum contains balls numbered {first} to {last}, one of each, and {size} balls are taken out together",
    ),
    (
        "selection",
        "the locker numbers",
        "The lockers in a corridor are numbered from {first} to {last}. {name} opens {size} different lockers",
    ),
    (
        "ticket",
        "the marked numbers",
        "To fill in a lottery ticket, {name} marks {size} different integers from {first} to {last} inclusive",
    ),
    (
        "assignment",
        "the problem numbers",
        "From the problems numbered {first} through {last} in a book, a teacher assigns {size} different problems",
    ),
    (
        "booking",
        "the room numbers",
        "A hotel's free rooms are those numbered {first} to {last}, and a tour group books {size} rooms",
    ),
    ("subset", "its elements", "{name} writes down a subset of {set} with {size} elements"),
    ("subset", "its members", "Take a subset of {set} that has exactly {size} members"),
)


@dataclass(frozen=True)
class Story:
    setting: str
    good: str
    """What a choice that meets the conditions is called, such as "lucky"."""
    noun: str
    numbers: str

    @property
    def count(self) -> str:
        return f"the number of <<possible;;different>> {self.good} {self.noun}s"

    @property
    def chance(self) -> str:
        return f"the probability that the {self.noun} is {self.good}"


def story(rng: Rng, pool: range, size: int, conditions: Sequence[str], *, at_random: bool = False) -> Story:
    """In a condition, `@` stands for the chosen numbers."""
    (noun, numbers, opening), good = rng.choice(_STORIES), rng.choice(_PRAISE)
    opening = opening.format(
        first=f"${pool[0]}$", last=f"${pool[-1]}$", set=as_set(pool), size=f"${size}$", name=rng.choice(_NAMES)
    )
    if at_random:
        opening += f", <<all {noun}s being equally likely;;with every {noun} equally likely;;uniformly at random>>"
    elif noun != "subset":
        opening += "<<, in no particular order;; (order does not matter)>>"
    rule = " and ".join(conditions).replace("@", numbers)
    definition = f"<<Call the {noun} {good} if;;The {noun} is {good} when;;Such a choice counts as {good} if>>"
    return Story(f"{opening}. {definition} {rule}.", good, noun, numbers)


def as_set(pool: range) -> str:
    return rf"$\{{{pool[0]}, {pool[1]}, \ldots, {pool[-1]}\}}$"


def congruent(residue: int, modulus: int) -> str:
    if not residue:
        return f"is <<divisible by;;a multiple of>> ${modulus}$"
    return (
        f"<<leaves a remainder of ${residue}$ on division by ${modulus}$;;"
        f"is congruent to ${residue}$ modulo ${modulus}$;;is ${residue}$ more than a multiple of ${modulus}$>>"
    )


def sum_is(residue: int, modulus: int) -> str:
    return f"the <<sum;;total>> of @ {congruent(residue, modulus)}"


def spread_is(spread: int) -> str:
    return f"the <<greatest and least;;largest and smallest;;highest and lowest>> of @ differ by exactly ${spread}$"


def multiples_are(count: int, divisor: int) -> str:
    kind = "even" if divisor == 2 else f"<<divisible by;;multiples of>> ${divisor}$"
    return f"exactly ${count}$ of @ are {kind}"


def pairs_are(count: int, total: int) -> str:
    if not count:
        return f"no two of @ <<add up to;;have a sum of>> ${total}$"
    return f"exactly one pair among @ <<adds up to;;has a sum of>> ${total}$"
