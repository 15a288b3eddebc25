"""Arithmetic and geometric sequences, telescoping and infinite series, and rates."""

from collections.abc import Callable
from fractions import Fraction
from math import gcd, perm

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Surd, derivative, evaluate, multiply, nonzero
from ._templated import Kind, Problem, TemplatedFamily, linear, plus, series

# Sums of a geometric sequence, from its first term and its ratio.
_GEOMETRIC_SUMS: dict[str, Callable[[int, Fraction], Fraction]] = {
    "g_n": lambda g, r: g / (1 - r),
    "g_{2n}": lambda g, r: g * r / (1 - r**2),
    "g_{2n-1}": lambda g, r: g / (1 - r**2),
    "g_n^2": lambda g, r: g**2 / (1 - r**2),
    "g_n g_{n+1}": lambda g, r: g**2 * r / (1 - r**2),
    "g_{3n}": lambda g, r: g * r**2 / (1 - r**3),
    "g_{3n-1}": lambda g, r: g * r / (1 - r**3),
    "n g_n": lambda g, r: g / (1 - r) ** 2,
}
_PAIRS_THAT_FIX_IT = (("g_n", "g_{2n}"), ("g_n", "g_n^2"), ("g_{2n-1}", "g_{2n}"), ("g_n", "g_{2n-1}"))
_PARTIAL_SUM = "<<Write $S_n$ for the sum of its first $n$ terms;;Its first $n$ terms add up to $S_n$>>"


class Progressions(TemplatedFamily):
    """Arithmetic and geometric sequences, series that telescope or converge, and problems about rates.

    The levels go from two facts about one progression, or two workers, to sequences defined by their own sums,
    generating functions, and counts of progressions with a given sum.
    """

    name = "progressions"

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_arithmetic, _shared_job, _leaking_tank),
            2: (_geometric, _partial_fractions, _conjugate_roots),
            3: (_geometric_inside_arithmetic, _arithmetic_over_powers),
            4: (_defined_by_its_sums, _shuttles),
            5: (_generating_function, _progressions_with_a_sum),
        }


def _term(first: int, step: int, n: int) -> int:
    return first + step * (n - 1)


def _total(first: int, step: int, n: int) -> int:
    return first * n + step * n * (n - 1) // 2


def _arithmetic(rng: Rng) -> Problem | None:
    first, step, (p, q, m, n) = rng.integer(-30, 40), nonzero(rng, 9), rng.sample(range(3, 31), 4)
    if p + q == m + 1:
        return None
    facts = f"$a_{{{p}}} + a_{{{q}}} = {_term(first, step, p) + _term(first, step, q)}$ and "
    facts += f"$S_{{{m}}} = {_total(first, step, m)}$"
    setting = (
        f"<<Let $a_1, a_2, \\ldots$ be an arithmetic sequence;;The sequence $(a_n)$ is arithmetic>>. {_PARTIAL_SUM}. "
        f"<<Suppose that;;It turns out that>> {facts}."
    )
    return Problem(setting, f"$S_{{{n}}}$", _total(first, step, n), 1)


def _shared_job(rng: Rng) -> Problem | None:
    alone, together, worked = rng.integer(6, 60), rng.integer(3, 40), rng.integer(2, 30)
    left = 1 - worked * (Fraction(1, together) - Fraction(1, alone))
    if not 0 < left < 1:
        return None
    setting = (
        f"<<Imani;;Ravi;;Noor;;Mateo>> can <<tile a courtyard;;index an archive;;prune an orchard;;paint a mural>> in "
        f"${alone}$ hours alone, or in ${together}$ hours with an apprentice. Both work steadily. The apprentice "
        f"starts the job alone, and after ${worked}$ hours hands it over and leaves."
    )
    return Problem(setting, "the number of hours that the whole job takes", worked + left * alone, 1)


def _leaking_tank(rng: Rng) -> Problem | None:
    fill, empty, late = rng.integer(4, 40), rng.integer(10, 90), rng.integer(2, 40)
    if empty <= fill or late * (empty - fill) >= fill * empty:
        return None
    setting = (
        f"A <<hose;;pump;;spring>> fills an empty <<cistern;;pond;;vat>> in ${fill}$ minutes if the drain is shut, and "
        f"the drain alone empties it from full in ${empty}$ minutes, each at a constant rate. "
        f"Filling begins from empty, but <<by mistake;;through an oversight>> the drain stays open "
        f"for the first ${late}$ minutes."
    )
    return Problem(setting, "the total filling time in minutes", fill + Fraction(late * fill, empty), 1)


def _geometric(rng: Rng) -> Problem | None:
    first, ratio, given = (
        rng.integer(1, 60),
        Fraction(nonzero(rng, 5), rng.integer(2, 7)),
        rng.choice(_PAIRS_THAT_FIX_IT),
    )
    wanted = rng.choice(list(_GEOMETRIC_SUMS)[3:])
    if abs(ratio) > Fraction(4, 5) or wanted in given:
        return None
    sums = [_GEOMETRIC_SUMS[term](first, ratio) for term in given]
    if any(each.denominator > 16 or abs(each.numerator) > 999 for each in sums):
        return None
    facts = " and ".join(f"${series('n', 1, None, t)} = {latex.number(s)}$" for t, s in zip(given, sums, strict=True))
    opening = (
        "<<An infinite geometric sequence $g_1, g_2, \\ldots$ has;;The terms $g_n$ form a geometric progression with>>"
    )
    return Problem(f"{opening} {facts}.", f"${series('n', 1, None, wanted)}$", _GEOMETRIC_SUMS[wanted](first, ratio), 2)


def _partial_fractions(rng: Rng) -> Problem | None:
    a, b, gap, top, first = (
        rng.integer(1, 4),
        rng.integer(-3, 7),
        rng.integer(1, 3),
        rng.integer(1, 24),
        rng.integer(1, 6),
    )
    last = rng.integer(12, 99) if gap == 1 else None
    if a * first + b <= 0 or gcd(a, b) > 1:
        return None
    value = sum(Fraction(1, a * (first + k) + b) for k in range(gap)) - (Fraction(1, a * last + a + b) if last else 0)
    term = latex.fraction(top, latex.polynomial(multiply((b, a), (b + a * gap, a)), "k"))
    setting = f"<<For each integer $k \\ge {first}$, let;;The terms of a series are given by>> $t_k = {term}$."
    return Problem(setting, f"${series('k', first, last, 't_k')}$", Fraction(value * top, a * gap), 2)


def _conjugate_roots(rng: Rng) -> Problem:
    step, root, top, last = rng.integer(2, 9), rng.integer(1, 9), rng.integer(1, 12), rng.integer(15, 120)
    below = " + ".join(rf"\sqrt{{{linear(step, root**2 - back, 'k')}}}" for back in (step, 0))
    scale = Fraction(top, step)
    setting = f"<<A sequence has $k$th term;;Define>> $t_k = {latex.fraction(top, below)}$."
    return Problem(setting, f"${series('k', 1, last, 't_k')}$", Surd.of(-scale * root, scale, root**2 + step * last), 2)


def _geometric_inside_arithmetic(rng: Rng) -> Problem | None:
    (p, q, r), m, n, scale = (
        sorted(rng.sample(range(1, 20), 3)),
        rng.integer(4, 20),
        rng.integer(21, 60),
        nonzero(rng, 4),
    )
    common = gcd((q - p) ** 2, r - 2 * q + p)
    step = scale * (r - 2 * q + p) // common
    first = scale * (q - p) ** 2 // common - (p - 1) * step
    if not step or not _total(first, step, m):
        return None
    terms = latex.listing([f"$a_{{{k}}}$" for k in (p, q, r)])
    setting = (
        f"<<In a nonconstant arithmetic sequence, the terms {terms} form a geometric progression in that order;;"
        f"An arithmetic sequence is not constant, and {terms}, in that order, are in geometric progression>>. "
        f"{_PARTIAL_SUM}. <<Suppose that;;It is given that>> $S_{{{m}}} = {_total(first, step, m)}$."
    )
    name, value = rng.choice((("a", _term(first, step, n)), ("S", _total(first, step, n))))
    return Problem(setting, f"${name}_{{{n}}}$", value, 3, may_be_large=True)


def _arithmetic_over_powers(rng: Rng) -> Problem:
    first, step, base, points = (
        rng.integer(-9, 12),
        nonzero(rng, 7),
        rng.integer(2, 6),
        sorted(rng.sample(range(2, 20), 2)),
    )
    top, lag = rng.choice((("a_n^2", 0), ("a_n a_{n+1}", 1), ("a_n a_{n+2}", 2)))
    u, v, w = (_term(first, step, n) * _term(first, step, n + lag) for n in (1, 2, 3))
    value = sum(Fraction(each, (base - 1) ** k) for k, each in enumerate((u, v - u, w - 2 * v + u), 1))
    facts = " and ".join(f"$a_{{{n}}} = {_term(first, step, n)}$" for n in points)
    setting = f"<<Two terms of an arithmetic progression are {facts};;Let $(a_n)$ be arithmetic, with {facts}>>."
    return Problem(setting, f"${series('n', 1, None, latex.fraction(top, f'{base}^n'))}$", value, 3)


def _defined_by_its_sums(rng: Rng) -> Problem | None:
    """From the second on, each term is a multiple of c - 1 consecutive integers, so the reciprocals telescope."""
    c, first, start = rng.choice((3, 3, 4, 5)), rng.integer(1, 60), rng.integer(1, 4)
    k, last = rng.integer(c - 1, c + 6), rng.integer(12, 99) if c == 3 else None
    tail = Fraction(1, perm(max(start, 2) + k - 2, c - 2)) - (Fraction(1, last + k - 1) if last else 0)
    value = (tail * perm(k + 1, c) / (c * (c - 2)) + (start == 1)) / first
    rule = f"${c}S_n = ({plus('n', k)})a_n$"
    setting = (
        f"<<A sequence begins with $a_1 = {first}$. {_PARTIAL_SUM}. For every $n \\ge 2$, {rule};;"
        f"The partial sums $S_n = a_1 + \\cdots + a_n$ of a sequence obey {rule} "
        f"when $n \\ge 2$, and $a_1 = {first}$>>."
    )
    return Problem(setting, f"${series('n', start, last, latex.fraction(1, 'a_n'))}$", value, 3)


def _shuttles(rng: Rng) -> Problem | None:
    """They meet when the sum or the difference of their distances is an odd number of lengths, or both at an end."""
    (slow, fast), length, minutes = sorted(rng.sample(range(1, 13), 2)), 5 * rng.integer(4, 30), rng.integer(10, 90)
    common = gcd(fast + slow, fast - slow)
    head_on, passing, both = ((speed * 60 * minutes // length + 1) // 2 for speed in (fast + slow, fast - slow, common))
    if (fast + slow) // common % 2 == 0 or (fast - slow) // common % 2 == 0:
        return None
    if passing == both:
        return None  # the overtakings would add nothing
    if any(speed * 60 * minutes % (2 * length) == length for speed in (fast + slow, fast - slow)):
        return None  # a meeting at the very end might be counted or not
    setting = (
        f"Two <<robots;;go-karts;;drones;;trolleys>> in parallel lanes <<leave;;set out from>> opposite ends of "
        f"a straight <<track;;course>> "
        f"${length}$ meters long at the same moment. They <<shuttle;;travel>> back and forth at ${slow}$ and ${fast}$ "
        f"meters per second, <<turning instantly;;reversing without delay>> at the ends only, for ${minutes}$ minutes."
    )
    phrase = "the number of moments at which they are level with each other"
    return Problem(setting, phrase, head_on + passing - both, 3)


def _generating_function(rng: Rng) -> Problem | None:
    p, q, first, second = nonzero(rng, 3), nonzero(rng, 4), rng.integer(1, 9), nonzero(rng, 12)
    known, base = rng.sample(range(2, 8), 2)
    limit = Fraction(5 * min(known, base), 6)
    if abs(p) * limit + abs(q) >= limit**2:  # both characteristic roots must be well inside
        return None
    top, bottom, x = (0, first, second - p * first), (1, -p, -q), Fraction(1, base)
    given = Fraction(evaluate(top, Fraction(1, known)), evaluate(bottom, Fraction(1, known)))
    slope = evaluate(derivative(top), x) * evaluate(bottom, x) - evaluate(top, x) * evaluate(derivative(bottom), x)
    rule = f"$c_{{n+2}} = {latex.signed_sum([(p, 'c_{n+1}'), (q, 'c_n')])}$"
    fact = f"${series('n', 1, None, latex.fraction('c_n', f'{known}^n'))} = {latex.number(given)}$"
    setting = (
        f"<<Real numbers $c_1, c_2, \\ldots$ satisfy {rule} for $n \\ge 1$. Suppose that "
        f"$c_1 = {first}$ and {fact};;The second term of a sequence with $c_1 = {first}$ and {rule} for all $n \\ge 1$ "
        f"is chosen to make {fact}>>."
    )
    wanted = series("n", 1, None, latex.fraction("n c_n", f"{base}^n"))
    return Problem(setting, f"${wanted}$", x * slope / evaluate(bottom, x) ** 2, 4)


def _progressions_with_a_sum(rng: Rng) -> Problem | None:
    """The length divides twice the sum, and then parity and two bounds limit the common difference."""
    total, fewest = rng.choice((6, 10, 12, 15, 20, 21, 28, 30)) * rng.integer(8, 70), rng.integer(3, 5)
    cap, count, lengths, binds = rng.integer(total // 5, 2 * total // fewest), 0, 0, False
    for n in range(fewest, 66):
        ends, rest = divmod(2 * total, n)
        most = min(ends - 2, 2 * cap - ends) // (n - 1)
        if not rest and most > 0:
            found = most * (1 - ends % 2) if n % 2 else (most + ends % 2) // 2
            count, lengths, binds = count + found, lengths + (found > 0), binds or cap < ends - n
    if not binds or not 3 <= lengths <= 9:
        return None
    setting = (
        f"<<An increasing arithmetic progression of positive integers has at least ${fewest}$ terms. They add up to "
        f"${total}$, and none exceeds ${cap}$;;At least ${fewest}$ positive integers with sum ${total}$ are listed in "
        f"strictly increasing arithmetic progression, the last being at most ${cap}$>>."
    )
    return Problem(setting, "the number of <<such;;possible>> progressions", count, 4, least=20)
