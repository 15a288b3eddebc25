"""Far terms of x -> (ax + b)/(cx + d), where the map has finite order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import product
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero
from ._answers import ask_for_fraction, fraction_solution

Map = tuple[int, int, int, int]

_ORDERS = {1: (2, 3, 3), 2: (4, 6), 3: (4, 6), 4: (4, 6), 5: (6,)}
_TRACE_SQUARED_OVER_DETERMINANT = {2: 0, 3: 1, 4: 2, 6: 3}
# When k grows by 12, k repeats modulo every order, and the other subscripts modulo 6.
_SUBSCRIPT_PERIOD = 12
_SUBSCRIPTS: dict[str, Callable[[int], int]] = {
    "k": lambda k: k,
    "k^2": lambda k: k * k,
    "k^2+1": lambda k: k * k + 1,
    "k(k+1)/2": lambda k: k * (k + 1) // 2,
    "2^k": lambda k: 2**k,
}


@dataclass(frozen=True)
class Recurrence:
    map: Map
    order: int
    given_index: int
    given: Fraction
    last: int
    """The term that is asked for, or the upper limit of the sum."""
    subscript: str | None
    """Of the summand. None asks for one term."""
    weighted: bool


class PeriodicRecurrence(Family[Recurrence]):
    """A recurrence x -> (ax + b)/(cx + d) turns out to be periodic, which brings far terms within reach.

    The levels add longer periods, sums of terms, weights, an implicit rule with a far term given, and sparse indices.
    """

    name = "periodic_recurrence"

    def draw(self, rng: Rng, level: int) -> Recurrence | None:
        order = rng.choice(_ORDERS[level])
        chosen = rng.choice(_maps(order))
        given = Fraction(nonzero(rng, 60 if level < 3 else 9), rng.integer(1, 13 if level < 3 else 3))
        given_index = rng.integer(20, 999) if level > 3 else 1
        last = rng.integer(1000, 2999) if level < 3 else rng.integer(100, 999)
        if level < 3:
            return None if last % order == 1 else Recurrence(chosen, order, given_index, given, last, None, False)
        subscript = rng.choice(("k^2", "k^2+1", "k(k+1)/2", "2^k")) if level == 5 else "k"
        return Recurrence(chosen, order, given_index, given, last, subscript, level > 3)

    def solve(self, parameters: Recurrence) -> Solution | None:
        value = _value(parameters)
        return None if value is None else fraction_solution(value)

    def state(self, parameters: Recurrence, rng: Rng) -> str:
        a, b, c, d = parameters.map
        letter = rng.choice("axu")
        this, following = f"{letter}_k", f"{letter}_{{k+1}}"
        above = latex.polynomial((b, a), this)
        if parameters.given_index == 1:
            given = f"{letter}_1"
            rule = f"{following} = {latex.fraction(above, latex.polynomial((d, c), this))}"
        else:
            given = f"{letter}_{{{parameters.given_index}}}"
            rule = f"{latex.signed_sum([(c, f'{this} {following}'), (d, following)])} = {above}"
        given = f"${given} = {latex.number(parameters.given)}$"
        terms, rule = rf"${letter}_1, {letter}_2, {letter}_3, \ldots$", latex.display(rule)
        opening = rng.choice(
            (
                f"A sequence {terms} of real numbers has {given} and satisfies{rule}for every positive integer $k$.",
                f"The real numbers {terms} obey the rule{rule}for all $k \\ge 1$, and {given}.",
                f"Let {terms} be the real sequence with {given} in which{rule}holds for each positive integer $k$.",
            )
        )
        if parameters.subscript is None:
            subject = f"{rng.choice(('Then', 'The term'))} ${letter}_{{{parameters.last}}}$ "
        else:
            subscript = "k" if parameters.subscript == "k" else f"{{{parameters.subscript}}}"
            weight = r"k\," if parameters.weighted else ""
            total = rf"\sum_{{k=1}}^{{{parameters.last}}} {weight}{letter}_{subscript}"
            subject = rng.choice(("Then", "The sum")) + latex.display(total)
        value = _value(parameters)
        assert value is not None
        return f"{opening} {subject}{ask_for_fraction(value, rng)}"

    def size(self, parameters: Recurrence) -> int:
        """The terms to work out, and the classes of k to count and to weigh."""
        return parameters.order + _SUBSCRIPT_PERIOD * ((parameters.subscript is not None) + parameters.weighted)

    def key(self, parameters: Recurrence) -> str:
        last = parameters.last if parameters.subscript else parameters.last % parameters.order
        return repr(replace(parameters, given_index=parameters.given_index % parameters.order, last=last))


@cache
def _maps(order: int) -> list[Map]:
    """Those of this order with small coefficients, in lowest terms."""
    ratio = _TRACE_SQUARED_OVER_DETERMINANT[order]
    found = []
    for a, d, c in product(range(-9, 10), range(-9, 10), range(1, 10)):
        if not ratio:
            options = list(range(-9, 10)) if a + d == 0 else []
        else:
            options = [(ratio * a * d - (a + d) ** 2) // (ratio * c)]
        for b in options:
            determinant = a * d - b * c
            if determinant and (a + d) ** 2 == ratio * determinant and abs(b) < 40 and gcd(a, b, c, d) == 1:
                found.append((a, b, c, d))
    return found


def _value(parameters: Recurrence) -> Fraction | None:
    """None if the orbit meets the pole or stands still."""
    a, b, c, d = parameters.map
    top, bottom = parameters.given.as_integer_ratio()
    orbit = []
    for _ in range(parameters.order):
        if not bottom:
            return None
        orbit.append(Fraction(top, bottom))
        top, bottom = a * top + b * bottom, c * top + d * bottom
    if orbit[0] == orbit[1]:
        return None
    if parameters.subscript is None:
        return orbit[(parameters.last - parameters.given_index) % parameters.order]
    total = Fraction(0)
    for first in range(1, _SUBSCRIPT_PERIOD + 1):
        alike = range(first, parameters.last + 1, _SUBSCRIPT_PERIOD)
        index = _SUBSCRIPTS[parameters.subscript](first)
        term = orbit[(index - parameters.given_index) % parameters.order]
        total += term * (sum(alike) if parameters.weighted else len(alike))
    return total
