"""Digit sums, carries, palindromes, changes of base and repeating expansions."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from math import comb, gcd, prod

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import prime_powers
from ._templated import POSITIVE, Kinds, Problem, TemplatedFamily, integers


def _digits(number: int, base: int) -> list[int]:
    """From the units up."""
    digits = []
    while number:
        number, digit = divmod(number, base)
        digits.append(digit)
    return digits


def _read(digits: Sequence[int], base: int) -> int:
    return sum(digit * base**place for place, digit in enumerate(digits))


def _numeral(digits: Sequence[int]) -> str:
    return "".join(map(str, reversed(digits)))


def _strings(places: int, size: int, total: int) -> int:
    """How many strings of digits below `size` have this sum."""
    if not places:
        return int(total == 0)
    overflows = range(min(places, total // size) + 1)
    return sum((-1) ** k * comb(places, k) * comb(total - k * size + places - 1, places - 1) for k in overflows)


def _by_carries(digits: list[int], column: Callable[[int, int], tuple[int, int]]) -> Counter[tuple[int, int]]:
    """Counts additions by last carry and number of carries. `column` counts the ways to send on no carry, and one."""
    ways = Counter({(0, 0): 1})
    for digit in digits:
        ways, before = Counter(), ways
        for (carry, carries), each in before.items():
            for onward, choices in enumerate(column(digit, carry)):
                ways[onward, carries + onward] += each * choices
    return ways


def _unknown_base(rng: Rng) -> Problem | None:
    base = rng.choice((5, 6, 7, 8, 9, 11, 12, 13, 14, 15, 16))
    first, second = sorted(integers(rng, 2, base + 1, 5 * base))
    x, y, z = shown = [_digits(each, base) for each in (first, second, first * second)]
    highest = max(max(each) for each in shown)
    if highest > 9 or x[0] * y[0] < base or len(z) > 3:
        return None
    if any(
        _read(x, b) * _read(y, b) == _read(z, b)
        for b in range(highest + 1, 82)
        if b != base and not (x[0] * y[0] - z[0]) % b
    ):
        return None
    setting = (
        "<<An old ledger, kept in an unknown integer base $b$, correctly records that;;For a certain integer base $b$, "
        "it is true that;;A visitor who counts in base $b$ rightly claims that>> "
        rf"${_numeral(x)}_b \times {_numeral(y)}_b = {_numeral(z)}_b$."
    )
    return Problem(
        setting, "the <<base-ten value of this product;;value of this product in base ten>>", first * second, 1
    )


def _digit_tally(rng: Rng) -> Problem:
    base, last = rng.integer(3, 9), rng.integer(60, 1200)
    digit, places = rng.integer(1, base - 1), [base**place for place in range(len(_digits(last, base)))]
    times = sum(
        (last + 1) // (unit * base) * unit + min(unit, max(0, (last + 1) % (unit * base) - digit * unit))
        for unit in places
    )
    setting = (
        f"<<A book has ${last}$ pages;;A street has ${last}$ houses;;A raffle has ${last}$ tickets>> (a base-ten "
        "count), <<numbered;;labeled>> consecutively from one, <<but the numbers are written;;with all the numbers "
        f"written>> in base ${base}$."
    )
    return Problem(setting, f"the number of times that the digit ${digit}$ <<appears;;is written>>", times, 1)


def _palindromes(rng: Rng) -> Problem:
    base, low = rng.integer(3, 9), rng.integer(20, 900)
    high = low + 10 * rng.integer(100, 3000)

    def up_to(limit: int) -> int:
        digits = _digits(limit, base)
        shorter = sum((base - 1) * base ** ((size - 1) // 2) for size in range(1, len(digits)))
        half = digits[len(digits) // 2 :]
        mirrored = half[::-1][: len(digits) // 2] + half
        first_half: int = base ** (len(half) - 1)
        return shorter + _read(half, base) - first_half + (_read(mirrored, base) <= limit)

    setting = (
        "<<Call a positive integer;;A positive integer is said to be>> <<=mirrored;;balanced;;reversible>> if its "
        f"base-${base}$ <<numeral;;representation>>, with no leading zero, <<is a palindrome;;reads the same in both "
        f"directions>>. The bounds $L = {low}$ and $U = {high}$ are given in base ten."
    )
    phrase = "the number of <<=mirrored;;balanced;;reversible>> integers from $L$ to $U$ inclusive"
    return Problem(setting, phrase, up_to(high) - up_to(low - 1), 2)


def _expansion_sum(rng: Rng) -> Problem | None:
    base, bottom, places = rng.integer(3, 12), rng.integer(7, 60), rng.integer(40, 200)
    top = rng.integer(1, bottom - 1)
    remainders = [top * pow(base, place, bottom) % bottom for place in range(10)]
    if gcd(top, bottom) > 1 or base == 10 or not 3 <= len(set(remainders)) <= 8 or remainders[-1] == remainders[-2]:
        return None
    setting = (
        rf"<<The base-ten fraction;;The number given in base ten as>> $\frac{{{top}}}{{{bottom}}}$ is <<expanded;;"
        f"written out>> in base ${base}$, and the first ${places}$ digits after the point are <<added;;totaled>>."
    )
    return Problem(setting, "the base-ten value of this sum", sum(_digits(top * base**places // bottom, base)), 2)


def _given_digit_sum(rng: Rng) -> Problem | None:
    base = rng.integer(5, 10)
    last = rng.integer(base**3 + base**2, base**4 * 2)
    digits, total = _digits(last, base), rng.integer(base + 1, 3 * base - 4)
    found, used = int(sum(digits) == total), 0
    for place in reversed(range(len(digits))):
        found += sum(_strings(place, base, total - used - smaller) for smaller in range(digits[place]))
        used += digits[place]
    setting = (
        f"<<Lockers;;Cabins;;Seats>> are numbered from one to ${last}$. Each is <<=painted red;;marked;;"
        f"reserved>> exactly when the base-${base}$ digits of its number add up to ${total}$. <<All figures here are;;"
        "The numbers shown are>> in base ten."
    )
    return Problem(setting, "the number of them that are <<=painted red;;marked;;reserved>>", found, 3)


def _plus_digit_sum(rng: Rng) -> Problem | None:
    base, times, planted = rng.integer(4, 10), rng.integer(2, 9), rng.integer(60, 480)
    target = planted + times * sum(_digits(planted, base))
    highest = (base - 1) * len(_digits(target, base))
    found = [
        n for total in range(1, highest + 1) if (n := target - times * total) > 0 and sum(_digits(n, base)) == total
    ]
    setting = (
        f"<<Write $s(n)$ for;;Let $s(n)$ denote>> the sum of the base-${base}$ digits of $n$. <<At least two;;Two or "
        f"more>> positive integers satisfy $n + {times}s(n) = {target}$, an equation in base ten."
    )
    return Problem(setting, "the sum of all such integers", sum(found), 3) if len(found) > 1 else None


def _binomial_carries(rng: Rng) -> Problem | None:
    prime, places = rng.choice(((2, 9), (3, 6), (3, 5), (5, 4), (5, 5), (7, 4)))
    row, power = rng.integer(prime ** (places - 1), min(prime**places, 2500)), rng.integer(1, 2)
    ways = _by_carries(_digits(row, prime), lambda digit, carry: (digit - carry + 1, prime - 1 - digit + carry))
    condition, found = f"<<=divisible by;;a multiple of>> ${prime ** (power + 1)}$", ways[0, power]
    if rng.integer(0, 1):
        condition = f"<<=divisible by;;a multiple of>> ${prime**power}$ but not {condition}"
    else:
        found = row + 1 - sum(ways[0, fewer] for fewer in range(power + 1))
    setting = (
        rf"<<Consider the binomial coefficients $\binom{{{row}}}{{k}}$;;A row of Pascal's triangle lists "
        rf"$\binom{{{row}}}{{k}}$>> for $0 \le k \le {row}$. <<Say that $k$ is;;Call $k$>> <<=good;;special;;heavy>> "
        f"if its <<coefficient;;binomial coefficient>> is {condition}."
    )
    return Problem(setting, "the number of <<=good;;special;;heavy>> values of $k$", found, 3)


def _regrouped_multiple(rng: Rng) -> Problem | None:
    old, new = rng.choice(((8, 4), (4, 8), (8, 16), (9, 27), (9, 3), (8, 2), (4, 16)))
    block, copies, times = integers(rng, rng.integer(2, 3), 0, old - 1), rng.integer(12, 70), rng.integer(3, 29)
    if not block[-1] or len(set(block)) == 1 or gcd(times, old) > 1:
        return None
    setting = (
        f"<<The base-${old}$ numeral of an integer $A$ consists of;;In base ${old}$, the integer $A$ appears as>> the "
        f"block ${_numeral(block)}$ <<repeated ${copies}$ times in all;;written ${copies}$ times in a row>>. <<Now;;"
        f"Next,>> ${times}A$ is <<converted to;;expressed in>> base ${new}$. Apart from the block, all numbers here "
        "are in base ten."
    )
    phrase = "the sum of the values of the resulting digits"
    return Problem(setting, phrase, sum(_digits(times * _read(block * copies, old), new)), 3)


def _periods(rng: Rng) -> Problem | None:
    base, delay = rng.choice((4, 6, 8, 10, 10, 12)), rng.integer(1, 2)
    cycling = prod(rng.sample([each for each in (3, 5, 7, 9, 11, 13, 27, 31, 37) if gcd(each, base) == 1], 2))
    ending = prod(prime ** rng.integer(1, 2 * power + 1) for prime, power in prime_powers(base).items())
    bottom = ending * cycling
    order = next(k for k in count(1) if pow(base, k, cycling) == 1)
    periods = [k for k in range(2, 13) if order % k == 0]
    if not periods or not 300 < bottom < 30000:
        return None
    period, last = rng.choice(periods), 10 * rng.integer(bottom // 50, (bottom - 1) // 10)

    def exactly(start: int, length: int) -> int:
        """Those that repeat from this place at the latest, with this least period."""
        every = last // (bottom // gcd(bottom, base**start * (base**length - 1)))
        return every - sum(exactly(start, shorter) for shorter in range(1, length) if length % shorter == 0)

    setting = (
        rf"For each integer $n$ from $1$ to ${last}$, the fraction $\frac{{n}}{{{bottom}}}$ is "
        + ("written as a decimal" if base == 10 else f"converted from base ten to base ${base}$")
        + ". <<Call $n$;;Say that $n$ is>> <<=regular;;lucky;;tame>> if the expansion does not terminate, its shortest "
        f"repeating block has length ${period}$, and, when that block is started as early as possible, exactly "
        f"{('one digit stands', 'two digits stand')[delay - 1]} between the point and the block."
    )
    found = exactly(delay, period) - exactly(delay - 1, period)
    return Problem(setting, "the number of <<=regular;;lucky;;tame>> integers", found, 4)


def _two_digit_sums(rng: Rng) -> Problem | None:
    times, size, places = rng.integer(2, 5), rng.integer(2, 6), rng.integer(4, 7)
    # Each digit is size * q + r. It sends a carry of q, whatever carry it receives.
    base, carried, rest = (
        times * size,
        rng.integer(1, places * (times - 1) - 1),
        rng.integer(1, places * (size - 1) - 1),
    )
    longest, shorter = (_strings(each, times, carried) * _strings(each, size, rest) for each in (places, places - 1))
    if base > 20:
        return None
    total, (extent, found) = size * carried + rest, rng.choice((("at most", longest), ("exactly", longest - shorter)))
    setting = (
        f"<<A positive integer $n$ has;;Let $n$ be a positive integer with>> {extent} ${places}$ digits in base "
        f"${base}$. <<Its digits in that base add up to;;In that base, the digits of $n$ have the sum>> ${total}$, "
        f"<<while;;and>> those of ${times}n$ add up to ${times * total - (base - 1) * carried}$. <<These numbers are "
        "all stated;;Every number here is given>> in base ten."
    )
    return Problem(setting, "the number of possible values of $n$", found, 4, most=5000)


def _shifted_digit_sum(rng: Rng) -> Problem:
    base, places = rng.choice(((4, 5), (5, 4), (5, 5), (6, 4), (7, 4), (8, 4)))
    shift, carries = rng.integer(base ** (places - 1), base**places - 1), rng.integer(1, places - 1)
    ways = _by_carries(_digits(shift, base), lambda digit, carry: (base - digit - carry, digit + carry))
    change = sum(_digits(shift, base)) - (base - 1) * carries
    setting = (
        f"<<Let $f(m)$ be;;Denote by $f(m)$>> the total of the digits of $m$ in base ${base}$. <<An integer $m$;;A "
        rf"whole number $m$>> with $0 \le m < {base}^{places}$ is <<=steady;;matched;;fitting>> if $f(m + {shift}) = "
        f"{latex.signed_sum([(1, 'f(m)'), (change, '')])}$, <<all in;;where numbers are in>> base ten."
    )
    return Problem(
        setting, "the number of <<=steady;;matched;;fitting>> values", ways[0, carries] + ways[1, carries], 4
    )


class DigitsAndBases(TemplatedFamily):
    """Numerals in other bases, palindromes, digit sums, carries and repeating expansions. The first levels use place
    value directly. Higher ones turn a condition into one on carries or on multiplicative orders, and then count the
    integers that meet it.
    """

    name = "digits_and_bases"
    bounds = POSITIVE

    def kinds(self) -> Kinds:
        return {
            1: (_unknown_base, _digit_tally),
            2: (_palindromes, _expansion_sum),
            3: (_given_digit_sum, _plus_digit_sum),
            4: (_binomial_carries, _regrouped_multiple),
            5: (_periods, _two_digit_sums, _shifted_digit_sum),
        }
