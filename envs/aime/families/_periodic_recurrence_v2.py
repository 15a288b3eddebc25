"""Recurrences that repeat, sooner or later, or once a drift is taken away."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Rational, nonzero
from ._periodic_recurrence import _SUBSCRIPTS, _TRACE_SQUARED_OVER_DETERMINANT, Recurrence, _maps, _value
from ._templated import Kind, Problem, TemplatedFamily, linear, plus, series

_SPARSE = ("k^2", "k^2+1", "k(k+1)/2")
# The weights of the terms before, from the oldest, and the period.
_LINEAR_RULES = (((-1, 1), 6), ((-1, 1), 6), ((-1, -1), 3), ((1, -1, 1), 4))


class PeriodicRecurrence(TemplatedFamily):
    """A recurrence turns out to repeat, which brings far terms and long sums within reach.

    The levels go from one far term to sequences that drift as they repeat, rules run backward, sparse indices, rules
    that alternate, and the values of a parameter that give a stated period.
    """

    name = "periodic_recurrence"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_far_term, _linear_cycle),
            2: (_long_sum, _sliding_window),
            3: (_lyness, _drifting_cycle),
            4: (_sparse_sum, _repeated_differences),
            5: (_alternating_rules, _parameters_with_period),
        }


def _far_term(rng: Rng) -> Problem | None:
    return _fractional_linear(rng, rng.choice((3, 4)), 1, rng.integer(100, 2999), None)


def _long_sum(rng: Rng) -> Problem | None:
    return _fractional_linear(rng, rng.choice((3, 3, 4, 6)), 1, rng.integer(20, 150), "k")


def _sparse_sum(rng: Rng) -> Problem | None:
    """Version 1's sum needs a subscript that repeats, modulo the order, whenever k grows by 12."""
    subscript, order = rng.choice((("k^2", 4), ("k^2+1", 4), *((each, 6) for each in _SUBSCRIPTS if each != "k")))
    return _fractional_linear(rng, order, rng.integer(20, 999), rng.integer(15, 99), subscript)


def _fractional_linear(rng: Rng, order: int, index: int, last: int, subscript: str | None) -> Problem | None:
    a, b, c, d = chosen = rng.choice(_maps(order))
    given = nonzero(rng, 9 if subscript else 30)
    recurrence = Recurrence(chosen, order, index, Fraction(given), last, subscript, False)
    if (
        (value := _value(recurrence)) is None
        or value == given
        or (subscript and _is_whole_periods(_places(subscript, index, last, order), order))
    ):
        return None
    rule = f"$x_{{n+1}} = {latex.fraction(linear(a, b, 'x_n'), linear(c, d, 'x_n'))}$"
    key = replace(recurrence, given_index=index % order, last=last if subscript else last % order)
    phrase = series("k", 1, last, _term("x", subscript)) if subscript else _term("x", last)
    ideas = 1 + bool(subscript) + (index > 1)
    return Problem(_sequence("x", rule, {index: given}), f"${phrase}$", value, ideas, key=key)


def _linear_cycle(rng: Rng) -> Problem | None:
    weights, period = rng.choice(_LINEAR_RULES)
    constant, last = nonzero(rng, 99) * (len(weights) == 2), rng.integer(50, 400)
    if (last - 1) % period < len(weights):
        return None
    return _linear(rng, weights, 0, constant, last, last % period)


def _drifting_cycle(rng: Rng) -> Problem:
    last = rng.integer(40, 300)
    return _linear(rng, rng.choice(((-1, 1), (-1, 1), (-1, -1))), nonzero(rng, 6), rng.integer(-20, 20), last, last)


def _linear(rng: Rng, weights: tuple[int, ...], drift: int, constant: int, last: int, place: int) -> Problem:
    order = len(weights)
    terms = [rng.integer(1, 30 if drift else 200) for _ in weights]
    for n in range(1, last - order + 1):
        terms.append(sum(w * term for w, term in zip(weights, terms[-order:], strict=True)) + drift * n + constant)
    before = [(weight, _ahead("b", k)) for k, weight in enumerate(weights)][::-1]
    rule = f"${_ahead('b', order)} = {latex.signed_sum([*before, (drift, 'n'), (constant, '')])}$"
    setting = _sequence("b", rule, dict(enumerate(terms[:order], 1)))
    return Problem(setting, f"${_term('b', last)}$", terms[-1], 3 if drift else 1, key=(setting, place))


def _sliding_window(rng: Rng) -> Problem:
    """Subtracting neighbouring equations shows that a term exceeds the one a window before it by `drift`."""
    width, drift = rng.integer(3, 4), nonzero(rng, 9)
    starts = [rng.integer(-20, 60) for _ in range(width)]
    *known, wanted = (place + width * rng.integer(2, 50) for place in rng.shuffled(range(1, width + 1)))
    terms = {n: starts[(n - 1) % width] + drift * ((n - 1) // width) for n in (*sorted(known), wanted)}
    value = terms.pop(wanted)
    rule = f"${' + '.join(_ahead('t', k) for k in range(width))} = {linear(drift, sum(starts) - drift, 'n')}$"
    return Problem(_sequence("t", rule, terms), f"${_term('t', wanted)}$", value, 2)


def _lyness(rng: Rng) -> Problem | None:
    """Lyness's cycle of five, its relative of eight, and the quotient rule, which has period six."""
    k, index, last = rng.integer(1, 6), rng.integer(30, 999), rng.integer(20, 99)
    order, constant, period = rng.choice(((2, k * k, 5), (2, k * k, 5), (3, k * k, 8), (2, 0, 6)))
    given = [rng.integer(1, 12) for _ in range(order)]
    cycle = [*map(Fraction, given)]
    while len(cycle) < period:
        cycle.append((k * sum(cycle[1 - order :]) + constant) / cycle[-order])
    if cycle[0] == cycle[1] or _is_whole_periods(places := _places("k", index, last, period), period):
        return None
    value = sum(cycle[place] * count for place, count in places.items())
    right = latex.signed_sum([*((k, _ahead("u", j)) for j in range(1, order)), (constant, "")])
    setting = _sequence("u", f"$u_n {_ahead('u', order)} = {right}$", dict(enumerate(given, index)), "positive")
    key = (k, period, given, index % period, last)
    return Problem(setting, f"${series('k', 1, last, 'u_k')}$", value, 3, key=key, may_be_large=True)


def _repeated_differences(rng: Rng) -> Problem:
    """Euclid's algorithm in slow motion, which ends in a cycle of three."""
    large, small = rng.integer(1, 6), 0
    for bound in (40, 6, 120)[rng.integer(0, 1) :]:
        large, small = large * rng.integer(bound // 6 + 1, bound) + small, large
    terms = rng.shuffled((large, small))
    while terms[-1]:
        terms.append(abs(terms[-1] - terms[-2]))
    setting = _sequence("d", "$d_{n+2} = |d_{n+1} - d_n|$", dict(enumerate(terms[:2], 1)))
    if rng.integer(0, 1):
        return Problem(setting, "the <<least;;smallest>> $n$ for which $d_n = 0$", len(terms), 3)
    last = rng.integer(400, 2500)
    phrase = f"the number of zeros among the first ${last}$ terms"
    return Problem(setting, phrase, len(range(len(terms), last + 1, 3)), 3)


def _alternating_rules(rng: Rng) -> Problem | None:
    """Two steps make x -> top/(gap - x), whose order is 3, 4 or 6."""
    order, scale, shift = rng.choice((3, 4, 6)), nonzero(rng, 4), rng.integer(-4, 4)
    gap = _TRACE_SQUARED_OVER_DETERMINANT[order] * scale
    top, index, last, subscript = gap * scale, rng.integer(20, 999), rng.integer(15, 80), rng.choice(_SPARSE)
    cycle: list[Rational] = [nonzero(rng, 9)]
    for n in range(index, index + 2 * order):
        if not n % 2 and cycle[-1] == shift:
            return None
        cycle.append(gap + shift - cycle[-1] if n % 2 else Fraction(top, cycle[-1] - shift))
    if _is_whole_periods(places := _places(subscript, index, last, 2 * order), 2 * order):
        return None
    rule = f"$y_{{n+1}} = {linear(-1, gap + shift, 'y_n')}$ for odd $n$ and "
    rule += f"$y_{{n+1}} = {latex.fraction(top, plus('y_n', -shift))}$ for even $n$"
    given = f"${_term('y', index)} = {cycle[0]}$"
    setting = (
        f"<<Two rules take turns to build the real sequence $y_1, y_2, \\ldots$, namely {rule}. One term is {given};;"
        f"An infinite sequence of reals is governed by {rule}. It has {given}>>."
    )
    value = sum(cycle[place] * count for place, count in places.items())
    key = (top, gap, shift, cycle[0], index % (2 * order), last, subscript)
    return Problem(setting, f"${series('k', 1, last, _term('y', subscript))}$", value, 4, key=key)


def _parameters_with_period(rng: Rng) -> Problem | None:
    """The squared trace over the determinant must be 4 cos^2(k pi/n), and the squared secants have a known sum."""
    a, c, d, n = nonzero(rng, 9), rng.integer(1, 6), rng.integer(-9, 9), rng.integer(5, 18)
    if not a + d or abs(a + d) > 9 or gcd(a, c, d) > 1:
        return None
    secants = Fraction(n * n - 1, 2) if n % 2 else Fraction(n * n - 4, 6)
    value = ((n - 1) // 2 * a * d - (a + d) ** 2 * secants / 4) / c
    shown = latex.fraction(f"{linear(a, 0, 'x')} + t", linear(c, d, "x"))
    setting = (
        f"<<For some real numbers $t$, applying the map $f(x) = {shown}$ a total of ${n}$ times in a row returns;;"
        f"A real constant $t$ is such that ${n}$ successive applications of $f(x) = {shown}$ restore>> "
        "all but finitely many real numbers $x$ to their starting values."
    )
    return Problem(setting, "the sum of all <<such;;possible values of>> $t$", value, 4)


def _places(subscript: str, index: int, last: int, period: int) -> Counter[int]:
    """How often a sum meets each place in the cycle, counted from the given term."""
    return Counter((_SUBSCRIPTS[subscript](k) - index) % period for k in range(1, last + 1))


def _is_whole_periods(places: Counter[int], period: int) -> bool:
    """A sum of whole periods is the same wherever the given term stands, so its index would be idle."""
    return len({places[place] for place in range(period)}) == 1


def _term(letter: str, index: object) -> str:
    return f"{letter}_{index}" if len(str(index)) == 1 else f"{letter}_{{{index}}}"


def _ahead(letter: str, steps: int) -> str:
    return _term(letter, f"n+{steps}" if steps else "n")


def _sequence(letter: str, rule: str, known: dict[int, int], kind: str = "real") -> str:
    facts = latex.listing([f"${_term(letter, index)} = {value}$" for index, value in known.items()])
    terms, every = (
        rf"${letter}_1, {letter}_2, \ldots$",
        r"<<all $n \ge 1$;;each positive integer $n$;;$n = 1, 2, \ldots$>>",
    )
    return (
        f"<<A sequence {terms} of {kind} numbers has {facts}. It satisfies {rule} for {every};;"
        f"The {kind} numbers {terms} <<obey;;are linked by>> {rule} for {every}. "
        f"<<Suppose;;It is known>> that {facts};;"
        f"Let {terms} be the {kind} sequence in which {rule} holds for {every}, with {facts};;"
        f"For {every}, a sequence of {kind} numbers satisfies {rule}. Its terms include {facts}>>."
    )
