"""Families that find an exact number, and ask for it as an integer from 0 to 999 in one of the contest's ways.

The way follows from the number alone. Released tasks depend on every result here.
"""

import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import floor, lcm
from typing import TypeVar

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Rational, Surd

Exact = Rational | Surd
Parameters = TypeVar("Parameters")

LARGEST = 999
_LETTERS = {1: ("n", "k"), 2: ("mn", "pq"), 3: ("mnp", "pqr", "abc"), 4: ("mnpq", "pqrs", "abcd")}
_POSITIVE = "positive integers"


class ContestFamily(Family[Parameters]):
    """A subclass writes `draw`, `value` and `pose`, and the question is written for it."""

    @abstractmethod
    def value(self, parameters: Parameters) -> Exact | None:
        """The number that the problem describes, or None to draw again."""

    @abstractmethod
    def pose(self, parameters: Parameters, rng: Rng) -> tuple[str, str]:
        """The sentences that set the problem, and a phrase for its number, such as "the area of $ABC$"."""

    def solve(self, parameters: Parameters) -> Solution | None:
        value = self.value(parameters)
        return None if value is None else Solution(str(_question(value).answer))

    def state(self, parameters: Parameters, rng: Rng) -> str:
        value = self.value(parameters)
        assert value is not None
        setting, subject = self.pose(parameters, rng)
        space = " " if setting and not setting.endswith("\n") else ""
        return setting + space + _question(value).words(subject, setting + subject, rng)


@dataclass(frozen=True)
class _Question:
    answer: int
    words: Callable[[str, str, Rng], str]
    """From the phrase for the number, the rest of the text, whose letters are taken, and the randomness."""


def as_surd(value: Exact) -> Surd:
    return value if isinstance(value, Surd) else Surd.of(value)


def is_integer(value: Exact) -> bool:
    number = as_surd(value)
    return not number.multiple and number.rational.denominator == 1


def height(value: Exact) -> int:
    """The sum of the integers that the value's simplest form shows."""
    return sum(_parts(as_surd(value)).values())


def _over_one_denominator(number: Surd) -> tuple[int, int, int]:
    """The integers of (whole + multiple * sqrt(radicand)) / denominator, without the radicand."""
    denominator = lcm(number.rational.denominator, number.multiple.denominator)
    return int(number.rational * denominator), int(number.multiple * denominator), denominator


def _parts(number: Surd) -> dict[str, int]:
    whole, multiple, denominator = _over_one_denominator(number)
    shown = {
        "whole": abs(whole),
        "multiple": abs(multiple) if abs(multiple) > 1 else 0,
        "radicand": number.radicand if multiple else 0,
        "denominator": denominator if denominator > 1 else 0,
    }
    return {part: size for part, size in shown.items() if size}


def _question(value: Exact) -> _Question:
    number = as_surd(value)
    return _about_integer(int(number.rational)) if is_integer(number) else _about_form(number)


def _about_integer(number: int) -> _Question:
    size, phrase = abs(number), "{}" if number >= 0 else "the absolute value of {}"
    if size <= LARGEST:
        return _Question(size, lambda subject, text, rng: _ask(phrase.format(subject), rng))
    in_hundreds = sum(divmod(size, 100))
    by_hundred = in_hundreds <= LARGEST and _takes_other_way(size)

    def words(subject: str, text: str, rng: Rng) -> str:
        total, quotient, rest = list(_unused(("NQR", "MQR", "KUV"), text, rng))
        named, subject = f"${total}$", phrase.format(subject)
        opening = f"Let {named} be {subject}. "
        if subject.count("$") == 2 and subject[0] == subject[-1] == "$":
            named, opening = subject, ""
        if not by_hundred:
            return opening + _ask(_remainder(named), rng)
        division = f"Dividing {named} by $100$ gives the quotient ${quotient}$ and the remainder ${rest}$. "
        return opening + division + _ask(f"${quotient} + {rest}$", rng)

    return _Question(in_hundreds if by_hundred else size % 1000, words)


def _about_form(number: Surd) -> _Question:
    """A fraction or a surd is asked for by the integers in its simplest form, or else by its leading digits."""
    (whole, multiple, denominator), parts = _over_one_denominator(number), _parts(number)
    total = sum(parts.values())
    if total > LARGEST and _takes_other_way(total) and (digits := _about_digits(number)):
        return digits
    if not whole and denominator == 1 and (square := multiple**2 * number.radicand) <= LARGEST:
        return _Question(square, lambda subject, text, rng: _ask(f"the square of {subject}", rng))
    weighted = not multiple and abs(whole) < 10 and denominator < 100

    def words(subject: str, text: str, rng: Rng) -> str:
        names = _unused(_LETTERS[len(parts)], text, rng)
        letters = dict(zip(parts, names, strict=True))
        verb = rng.choice(("can be written as", "can be expressed as", "equals", "is"))
        wanted = f"${'100' if weighted else ''}{' + '.join(names)}$"
        return (
            f"{subject[0].upper()}{subject[1:]} {verb} ${_form(letters, whole, multiple)}$, "
            f"where {_conditions(letters, rng)}. {_ask(_remainder(wanted) if total > LARGEST else wanted, rng)}"
        )

    return _Question(100 * abs(whole) + denominator if weighted else total % 1000, words)


def _about_digits(number: Surd) -> _Question | None:
    for scale in (1, 10, 100, 1000):
        if 100 <= (digits := floor(number * Surd(Fraction(scale)))) <= LARGEST:
            break
    else:
        return None

    def words(subject: str, text: str, rng: Rng) -> str:
        name = _unused(("t", "v", "w", "h"), text, rng)
        times = f"${scale if scale > 1 else ''}{name}$"
        return f"Let ${name}$ be {subject}. " + _ask(f"the greatest integer that does not exceed {times}", rng)

    return _Question(digits, words)


def _takes_other_way(size: int) -> bool:
    """For about two in three of the numbers that would be asked for modulo 1000, with no pattern to learn from."""
    return Rng(f"way {size % 10**30}").integer(1, 3) > 1


def _form(letters: dict[str, str], whole: int, multiple: int) -> str:
    terms = [(whole, letters["whole"])] if whole else []
    if multiple:
        terms.append((multiple, rf"{letters.get('multiple', '')}\sqrt{{{letters['radicand']}}}"))
    negative = all(coefficient < 0 for coefficient, _ in terms)
    terms.sort(key=lambda term: term[0] < 0)
    top = (" - " if terms[-1][0] < 0 and not negative else " + ").join(text for _, text in terms)
    if "denominator" in letters:
        return ("-" if negative else "") + latex.fraction(top, letters["denominator"])
    return top if not negative else f"-({top})" if len(terms) > 1 else f"-{top}"


def _conditions(letters: dict[str, str], rng: Rng) -> str:
    """What makes the form unique."""
    named = {part: f"${letter}$" for part, letter in letters.items()}
    every = latex.listing(list(named.values()))
    if "radicand" not in named:
        return (
            f"{every} are {rng.choice((f'relatively prime {_POSITIVE}', f'{_POSITIVE} with no common prime factor'))}"
        )
    clauses = [f"{every} are {_POSITIVE}" if len(named) > 1 else f"{every} is a positive integer"]
    radicand = named.pop("radicand")
    if "denominator" in named and "multiple" in named:
        shared = latex.listing(list(named.values()))
        clauses.append(f"{shared} are relatively prime" if len(named) == 2 else f"no prime divides all of {shared}")
    clauses.append(f"{radicand} {rng.choice(('is not divisible by the square of any prime', 'is squarefree'))}")
    return latex.listing(clauses)


def _unused(choices: tuple[str, ...], text: str, rng: Rng) -> str:
    """One of the choices, or else other letters in the same case, that the problem's formulas don't use."""
    formulas = "".join(text.replace("$$", "$").split("$")[1::2])
    taken = set(re.sub(r"\\[a-zA-Z]+", "", formulas))
    if free := [letters for letters in choices if taken.isdisjoint(letters)]:
        return rng.choice(free)
    spare = "UVWJHGFEDCBAZYXTSRQPNMLK" if choices[0].isupper() else "uvwhgjsrqpnmktdcbazyx"
    return "".join([letter for letter in spare if letter not in taken][: len(choices[0])])


def _remainder(named: str) -> str:
    return f"the remainder when {named} is divided by $1000$"


def _ask(wanted: str, rng: Rng) -> str:
    return rng.choice(("Find {}.", "Find {}.", "Find {}.", "What is {}?", "Compute {}.", "Determine {}.")).format(
        wanted
    )
