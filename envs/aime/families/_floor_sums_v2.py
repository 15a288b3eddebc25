"""Sums and equations with floors, the exponents of primes in long products, and counts of lattice points."""

from fractions import Fraction
from functools import partial
from math import floor, gcd, isqrt, lcm, prod

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import nonzero, prime_powers
from ._divisibility import divides, highest_power, in_factorial
from ._factor_pairs import _divisors
from ._floor_sums import _floor_sum
from ._templated import Kind, Problem, TemplatedFamily, linear, series

_MEANING = (
    r"<<;;;; Here $\lfloor t \rfloor$ is $t$ rounded down.;; The brackets round down to an integer.;;"
    r" As usual, $\lfloor t \rfloor$ stands for the integer part of $t$.>>"
)


class FloorSums(TemplatedFamily):
    """Sums, equations and counts that involve the floor function.

    The first levels use Legendre's formula, whole periods and Hermite's identity. Later ones count lattice points in
    two ways, pair fractional parts, and sort the terms of a sum by a greatest common divisor.
    """

    name = "floor_sums"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_legendre, _square_roots),
            2: (_whole_period, _linear_equation, _hermite),
            3: (_equal_quotients, _quadratic_equation, _distinct_values, _under_a_line),
            4: (_progression_product, _both_sides_of_a_parabola, _paired_fractions, partial(_parity, step=1)),
            5: (_root_divides, _table_of_fractions, partial(_parity, step=2)),
        }


def _legendre(rng: Rng) -> Problem:
    base = rng.choice((3, 5, 6, 7, 10, 12, 14, 15, 18, 20, 21, 24, 28, 40, 45, 54))
    first, last = rng.integer(11, 150), rng.integer(240, 999)
    value = highest_power(base, lambda prime: in_factorial(last, prime) - in_factorial(first - 1, prime))
    opening = f"<<The integers from ${first}$ to ${last}$, inclusive, are multiplied together;;"
    opening += f"<<Noor;;Tomas;;A clerk>> multiplies all the whole numbers from ${first}$ through ${last}$>>"
    if base > 5 and rng.integer(0, 1):
        phrase = f"the number of zeros at the end of the <<product;;result>> in base ${base}$"
        return Problem(opening + ".", phrase, value, 1)
    return Problem(opening + " to get $P$.", f"the largest $k$ for which {divides(f'{base}^k', 'P')}", value, 1)


def _square_roots(rng: Rng) -> Problem:
    factor, first, last = rng.integer(1, 3), rng.integer(2, 45), rng.integer(70, 135)
    root = rf"\sqrt{{{linear(factor, 0, 'k')}}}"
    setting = (
        f"<<For each integer $k$ from ${first}$ to ${last}$, inclusive, <<Ines;;Kofi;;a student>> rounds ${root}$ down "
        rf"to an integer;;Card $k$ of a deck shows $\lfloor {root} \rfloor$, for ${first} \le k \le {last}$>>."
    )
    value = sum(isqrt(factor * k) for k in range(first, last + 1))
    return Problem(setting, "the <<sum;;total>> of all these values", value, 1)


def _whole_period(rng: Rng) -> Problem | None:
    common, slope, period, offset = rng.integer(2, 7), rng.integer(2, 19), rng.integer(5, 29), rng.integer(1, 60)
    if gcd(slope, period) > 1 or gcd(offset, common) > 1:
        return None
    slope, divisor, terms = common * slope, common * period, period * rng.integer(2, 5)
    term = _floor(linear(slope, offset, "k"), divisor)
    setting, phrase = rng.choice(
        (
            (f"On the $k$th day of a ${terms}$-day harvest, a picker fills ${term}$ crates", "crates filled in all"),
            (
                f"A voyage lasts ${terms}$ days, and the crew eats ${term}$ hams on the $k$th",
                "hams eaten on the voyage",
            ),
            (f"A mosaic has ${terms}$ rows, with ${term}$ tiles in the $k$th row", "tiles in the mosaic"),
        )
    )
    value = _floor_sum(terms, slope, slope + offset, divisor)
    return Problem(f"{setting}.{_MEANING}", f"the number of {phrase}", value, 2, key=(term, terms))


def _linear_equation(rng: Rng) -> Problem | None:
    """The right side is an integer t, which the floor confines to an interval."""
    a, c, d, f = (rng.integer(2, 9) for _ in range(4))
    b, e, gap = nonzero(rng, 15), nonzero(rng, 15), a * f - c * d
    if gcd(a, b, c) > 1 or gcd(d, e, f) > 1 or not 3 * abs(gap) <= c * d <= 12 * abs(gap):
        return None
    middle = (a * e - b * d) // gap
    roots = [Fraction(f * t - e, d) for t in range(middle - 13, middle + 14) if 0 <= gap * t - a * e + b * d < c * d]
    equation = f"${_floor(linear(a, b, 'x'), c)} = {latex.fraction(linear(d, e, 'x'), f)}$"
    setting = f"<<Several real numbers $x$ satisfy {equation};;The equation {equation} is to be solved in reals>>."
    return Problem(setting, "the sum of <<all the solutions;;all such $x$>>", sum(roots), 2, least=25)


def _hermite(rng: Rng) -> Problem | None:
    """The left side is floor(mx) + floor(nx) + 1, which jumps only at multiples of 1/m and 1/n."""
    (m, n), total = rng.sample(range(7, 41), 2), rng.integer(90, 900)
    jumps = (Fraction((total - 1) * each // (m + n) + step, each) for each in (m, n) for step in range(3))
    fitting = [x for x in jumps if floor(m * x) + floor(n * x) + 1 == total]
    if not fitting:
        return None
    sums = (
        series("k", first, first + each - 1, _floor(f"x + {latex.fraction('k', each)}"))
        for first, each in ((1, m), (0, n))
    )
    setting = f"<<A real number $x$ has;;Suppose that $x$ is real and>> ${' + '.join(sums)} = {total}$.{_MEANING}"
    return Problem(setting, "the <<least;;smallest>> possible value of $x$", min(fitting), 2)


def _equal_quotients(rng: Rng) -> Problem:
    small, gap, shift = rng.integer(12, 75), rng.integer(2, 6), rng.integer(3, 70)
    large = small + gap
    count = sum(
        max(0, min((q + 1) * small, (q + 1) * large - shift) - max(1, q * small, q * large - shift))
        for q in range(small + shift + 1)
    )
    setting = (
        f"<<Call an integer $n > 0$ <<balanced;;steady>> if ${_floor('n', small)} = {_floor(f'n + {shift}', large)}$;;"
        f"Mara packs $n$ eggs, where $n > 0$, in cartons of ${small}$, and Jon packs $n + {shift}$ eggs in cartons of "
        f"${large}$. Ignoring any leftover eggs, they fill equally many cartons, possibly none>>."
    )
    return Problem(setting, "the number of <<such;;possible values of>> $n$", count, 3)


def _quadratic_equation(rng: Rng) -> Problem | None:
    lead, slope = rng.integer(1, 6), rng.integer(12, 60)
    constant = rng.integer(1, slope * slope // (4 * lead))
    floors = [n for n in range(1, slope + 1) if lead * n * n <= slope * n - constant < lead * (n + 1) ** 2]
    if not 3 <= len(floors) <= 7 or gcd(lead, slope, constant) > 1:
        return None
    square, step = latex.monomial("x", (2,), lead), rf"{slope}\lfloor x \rfloor"
    equation = f"$<<{square} - {step} + {constant} = 0;;{square} + {constant} = {step}>>$"
    setting = f"<<Consider the real solutions of;;Consider all real numbers $x$ with>> {equation}.{_MEANING}"
    return Problem(setting, "the sum of their squares", Fraction(sum(slope * n - constant for n in floors), lead), 3)


def _distinct_values(rng: Rng) -> Problem:
    """No integer is skipped while the steps are at most 1, and none is repeated afterwards."""
    divisor, slope = rng.integer(60, 500), rng.integer(2, 25)
    last, turn = rng.integer(2 * divisor // 3, 2 * divisor), (divisor - slope + 1) // 2
    count = turn * (turn + slope) // divisor - (1 + slope) // divisor + 1 + last - turn
    term = _floor(f"k^2 + {slope}k", divisor)
    setting = f"<<A list holds ${term}$ for;;A machine prints ${term}$ for each of>> $k = 1, 2, \\dots, {last}$."
    return Problem(setting, "the number of <<different;;distinct>> integers that <<appear;;occur>>", count, 3)


def _under_a_line(rng: Rng) -> Problem | None:
    (a, b), budget = rng.sample(range(3, 18), 2), rng.integer(100, 600)
    if gcd(a, b) > 1 or budget < 2 * a * b:
        return None
    setting, phrase = rng.choice(
        (
            (
                f"<<Pens cost ${a}$ coins and notebooks;;Roses cost ${a}$ coins and lilies>> cost ${b}$. A shopper "
                f"buys at least one of each and spends at most ${budget}$ coins.",
                "the number of different purchases possible",
            ),
            (
                f"The line ${a}x + {b}y = {budget + 1}$ and the two axes bound a triangle.",
                "the number of lattice points strictly inside it",
            ),
        )
    )
    return Problem(setting, phrase, _floor_sum(budget // a, a, budget % a, b), 3, key=(min(a, b), max(a, b), budget))


def _progression_product(rng: Rng) -> Problem | None:
    base, step, terms = rng.choice((12, 45, 63, 75, 80, 175, 189)), rng.integer(2, 13), rng.integer(60, 330)
    first = rng.integer(2, 30)
    if gcd(step, base * first) > 1:
        return None
    last = first + step * (terms - 1)

    def exponent_of(prime: int) -> int:
        powers = (prime**each for each in range(1, last.bit_length()))
        return sum(len(range(-first * pow(step, -1, power) % power, terms, power)) for power in powers)

    shown = rf"${first}, {first + step}, {first + 2 * step}, \dots, {last}$"
    setting = f"<<Let $P$ be the product of the terms of the arithmetic progression {shown};;"
    setting += f"Multiplying the equally spaced numbers {shown} gives $P$>>."
    phrase = f"the greatest $k$ such that {divides(f'{base}^k', 'P')}"
    return Problem(setting, phrase, highest_power(base, exponent_of), 4)


def _both_sides_of_a_parabola(rng: Rng) -> Problem | None:
    """The two sums count a rectangle's lattice points, those on the curve twice, and a few rows above."""
    a, b, width = rng.choice((4, 8, 9, 16, 25, 27)) * rng.integer(1, 7), rng.integer(1, 7), rng.integer(16, 60)
    height, spacing = b * width**2 // a, prod(p ** ((e + 1) // 2) for p, e in prime_powers(a).items())
    if gcd(a, b) > 1 or not 16 <= height <= 150 or width < 2 * spacing:
        return None
    below = series("k", 1, width, _floor(latex.monomial("k", (2,), b), a))
    top = height + rng.integer(0, 3)
    above = sum(isqrt(a * k // b) for k in range(height + 1, top + 1))
    beside = series("k", 1, top, _floor(rf"\sqrt{{{latex.fraction(f'{a}k', b)}}}"))
    setting = f"<<Let;;Put;;Define>> $A = {below}$ and $B = {beside}$."
    return Problem(setting, "$A + B$", width * height + width // spacing + above, 4, may_be_large=True)


def _paired_fractions(rng: Rng) -> Problem | None:
    """The terms for k and -k add up to 1 unless both vanish, and those are counted one prime at a time."""
    parts = rng.sample((3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 25, 29, 31), rng.integer(3, 4))
    divisor, slope = prod(parts), nonzero(rng, 60)
    if lcm(*parts) < divisor or divisor > 30_000:
        return None
    roots = prod(sum((k**3 + slope * k) % part == 0 for k in range(part)) for part in parts)
    term = latex.fraction(latex.polynomial((0, slope, 0, 1), "k"), divisor)
    setting = (
        rf"For each integer $k$ from $1$ to ${divisor}$, <<take the fractional part $t - \lfloor t \rfloor$ of "
        f"$t = {term}$;;work out by how much ${term}$ exceeds its floor>>."
    )
    value = Fraction(divisor - roots, 2)
    return Problem(setting, "the sum of the <<results;;amounts>>", value, 4, may_be_large=True) if roots > 8 else None


def _parity(rng: Rng, step: int) -> Problem:
    """The sum counts divisors, or odd ones, so its parity turns at each square, or also at twice a square."""
    first, last, parity = rng.integer(20, 200), rng.integer(300, 1500 // step), rng.integer(0, 1)
    count = sum((isqrt(n) + (step - 1) * isqrt(n // 2)) % 2 == parity for n in range(first, last + 1))
    total = series("k", 1, "n", _floor("n", linear(step, 1 - step, "k")))
    setting = f"<<Write;;For a positive integer $n$, let>> $a_n = {total}$.{_MEANING}"
    terms = rf"$a_{{{first}}}, a_{{{first + 1}}}, \dots, a_{{{last}}}$"
    return Problem(setting, f"the number of {('even', 'odd')[parity]} terms among {terms}", count, 3 + step)


def _root_divides(rng: Rng) -> Problem | None:
    """With n = q^2 + r and r from 0 to 2q, a linear congruence in r remains, which depends on a common factor."""
    slope, offset, last = rng.choice((2, 3, 4, 5, 6, 8, 9, 10, 12)), rng.integer(6, 120), rng.integer(900, 9000)
    if gcd(slope, offset) == 1:
        return None
    count = 0
    for q in range(1, isqrt(last) + 1):
        if offset % (common := gcd(slope, q)) == 0:
            period = q // common
            start = -offset // common * pow(slope // common, -1, period) % period
            count += len(range(start, min(2 * q, last - q * q) + 1, period))
    fact = divides(r"\lfloor \sqrt{n} \rfloor", linear(slope, offset, "n"))
    setting = rf"<<A positive integer $n \le {last}$ is a winner if;;"
    setting += rf"A raffle has a ticket for each positive integer $n \le {last}$, which wins exactly when>> {fact}."
    return Problem(setting, "the number of winners", count, 5)


def _table_of_fractions(rng: Rng) -> Problem | None:
    """A row's remainders run through one class modulo the common factor of its index and the divisor."""
    divisor, rows = rng.integer(12, 90), rng.integer(14, 60)
    offset = rng.integer(1, divisor - 1)
    if not 6 <= len(_divisors(divisor)) <= 9 or rows * divisor > 3000:
        return None
    commons = (gcd(row, divisor) for row in range(1, rows + 1))
    value = Fraction(sum(divisor - common + 2 * (offset % common) for common in commons), 2)
    entry = latex.fraction(f"jk + {offset}", divisor)
    setting = (
        f"<<A table has ${rows}$ rows and ${divisor}$ columns, numbered from $1$. The entry in row $j$ and column "
        rf"$k$ is the fractional part of ${entry}$;;For each pair of integers with $1 \le j \le {rows}$ and "
        rf"$1 \le k \le {divisor}$, a ledger has one entry, the amount by which ${entry}$ exceeds its floor>>."
    )
    return Problem(setting, "the <<sum;;total>> of all the entries", value, 5, may_be_large=True)


def _floor(top: str, bottom: object = 1) -> str:
    return rf"\left\lfloor {latex.fraction(top, bottom)} \right\rfloor"
