"""Remainders of powers and towers, orders, lifted exponents, and the divisors of large powers."""

from collections import Counter
from functools import partial
from math import gcd, lcm, prod

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import nonzero, prime_powers
from ._divisibility import divides, highest_power, in_factorial, order, product_of, valuation
from ._factor_pairs import _divisors
from ._power_tower import _carmichael, _remainder, _written
from ._templated import Kind, Problem, TemplatedFamily, plus, series

_PRIMES = (5, 7, 11, 13, 17, 19)
_MODULI = (7, 9, 11, 13, 16, 17, 19, 23, 25, 27, 29, 31)
_COMPOSITES = (6, 10, 12, 14, 15, 18, 20, 21, 24, 28, 35, 40, 45, 50, 63, 75)


class PowerTower(TemplatedFamily):
    """Large powers are handled through their prime factors and their periods modulo small numbers.

    The first levels count divisors and use Euler's theorem and the Chinese remainder theorem. Later ones lift
    exponents, reduce taller towers, count the roots of congruences, and find an exponent from its power's remainder.
    """

    name = "power_tower"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_one_power, _perfect_divisors),
            2: (_multiples_of_the_order, partial(_tower, height=3), _split_into_powers),
            3: (_two_orders, _power_and_exponent, _factorial_exponent),
            4: (partial(_tower, height=4), _sum_of_towers) * 2 + (_equal_powers,),
            5: (_lifted_product, _divisors_of_gcds, _unknown_exponent, _bases_and_exponents),
        }


def _one_power(rng: Rng) -> Problem | None:
    modulus, base, rest = rng.integer(41, 400), rng.integer(2, 23), rng.integer(3, 7)
    totient = prod((p - 1) * p ** (e - 1) for p, e in prime_powers(modulus).items())
    if gcd(base, modulus) > 1 or not modulus < base**rest < 20_000:
        return None
    power = f"{base}^{{{totient * rng.integer(3, 20) + rest}}}"
    return _left_over(rng, power, modulus, base**rest, 1)


def _left_over(rng: Rng, shown: str, modulus: int, number: int, ideas: int) -> Problem | None:
    """Asks for the remainder of what is shown, which is congruent to the number."""
    if number % modulus == modulus - 1 or modulus == 100:
        return None
    setting, phrase = rng.choice(
        (
            ("", f"the remainder when ${shown}$ is divided by ${modulus}$"),
            ("", f"the least nonnegative residue of ${shown}$ modulo ${modulus}$"),
            (
                f"<<A mill packs ${shown}$ grains of rice into bags;;A jeweller threads ${shown}$ beads on strings>> "
                f"of ${modulus}$ each, completing as many as possible.",
                "the number left over",
            ),
            (
                f"A <<dial;;wheel>> has ${modulus}$ positions, numbered in order from $0$. Its pointer starts at $0$ "
                f"and advances ${shown}$ times, one position at a time.",
                "the position at which it stops",
            ),
        )
    )
    return Problem(setting, phrase, number % modulus, ideas, key=(shown, modulus))


def _two_powers(rng: Rng, most: int) -> tuple[str, list[int]]:
    """A product of two powers, and the exponents of its primes."""
    powers = [(base, rng.integer(3, most)) for base in sorted(rng.sample(_COMPOSITES, 2))]
    exponents: Counter[int] = Counter()
    for base, exponent in powers:
        exponents.update({prime: each * exponent for prime, each in prime_powers(base).items()})
    return product_of(powers), list(exponents.values())


def _perfect_divisors(rng: Rng) -> Problem:
    (shown, exponents), root = _two_powers(rng, 25), rng.integer(2, 5)
    kind = ("squares", "cubes", "fourth powers", "fifth powers")[root - 2]
    setting = f"<<All the positive divisors of ${shown}$ are listed;;Consider the positive divisors of ${shown}$>>."
    phrase = f"the number of perfect {kind} greater than $1$ among them"
    return Problem(setting, phrase, prod(each // root + 1 for each in exponents) - 1, 1, least=60)


def _multiples_of_the_order(rng: Rng) -> Problem | None:
    modulus, (b, a), last = prod(rng.sample(_PRIMES, 2)), sorted(rng.sample(range(1, 16), 2)), rng.integer(500, 6000)
    if gcd(a * b * (a - b), modulus) > 1 or gcd(a, b) > 1:
        return None
    setting = f"<<An integer $n$ is picked from $1$ to ${last}$, and;;Suppose that $1 \\le n \\le {last}$ and>> "
    setting += f"{divides(modulus, _powers(a, -1, b, 'n'))}."
    return Problem(setting, "the number of possible integers $n$", last // order(a, b, modulus), 2)


def _tower(rng: Rng, height: int) -> Problem | None:
    """The base of a taller tower shares a prime with the modulus."""
    first = rng.choice(_MODULI if height == 3 else (4, 8, 9, 16, 25, 27))
    second = rng.choice(_MODULI if height == 3 else (11, 19, 23, 25, 27, 29, 37, 43, 47))
    base = rng.choice([each for each in range(2, 50) if (gcd(each, first) > 1) == (height == 4)])
    tower, modulus = (base, *(rng.integer(3, 29) for _ in range(height - 2)), rng.integer(11, 99)), first * second
    rest = _remainder(tower, modulus)
    if gcd(first * base, second) > 1 or rest in (_remainder((*tower[:-1], tower[-1] + 1), modulus), base):
        return None
    return _left_over(rng, _written(tower), modulus, rest, height)


def _split_into_powers(rng: Rng) -> Problem:
    (shown, exponents), (a, b) = _two_powers(rng, 60), rng.choice(((2, 3), (2, 5), (3, 4), (3, 5), (2, 7), (4, 5)))
    count = prod(sum((each - taken) % b == 0 for taken in range(0, each + 1, a)) for each in exponents)
    setting = f"<<Positive integers $x$ and $y$ satisfy;;Two positive integers are related by>> $x^{a}y^{b} = {shown}$."
    return Problem(setting, "the number of <<such;;possible>> pairs $(x, y)$", count, 2, least=30)


def _two_orders(rng: Rng) -> Problem | None:
    wanted, unwanted = rng.choice((16, 25, 27, 32, 49, 81, 121, 125)), rng.choice((11, 13, 17, 19, 25, 27, 49))
    base, last = rng.integer(2, 30), 10 * rng.integer(100, 999)
    if gcd(base, wanted * unwanted) > 1 or gcd(wanted, unwanted) > 1:
        return None
    period, both = order(base, 1, wanted), order(base, 1, wanted * unwanted)
    setting = f"<<Look at;;A sequence consists of>> the numbers ${base}^n - 1$ for $n = 1, 2, \\dots, {last}$."
    phrase = f"the number of them that are <<divisible by ${wanted}$ but not by;;multiples of ${wanted}$ but not of>> "
    return Problem(setting, f"{phrase}${unwanted}$", last // period - last // both, 3) if both < last else None


def _power_and_exponent(rng: Rng) -> Problem | None:
    """The remainders repeat with the prime times the order."""
    prime, base, factor, place = rng.choice(_PRIMES[:4]), rng.integer(2, 30), nonzero(rng, 9), rng.integer(20, 120)
    if base % prime < 2 or factor % prime == 0 or (period := prime * order(base, 1, prime)) > 6 * prime:
        return None
    if rng.integer(0, 1):
        shown = latex.signed_sum([(1, f"{base}^n"), (factor, "n^2")])
        found = [n for n in range(1, period + 1) if (pow(base, n, prime) + factor * n * n) % prime == 0]
    else:
        shown = plus(rf"n^2 \cdot {base}^n", factor)
        found = [n for n in range(1, period + 1) if (n * n * pow(base, n, prime) + factor) % prime == 0]
    if len(found) < 2 or len(found) * prime == period:  # or else the place times the prime would be a good guess
        return None
    periods, index = divmod(place - 1, len(found))
    setting = f"The positive integers $n$ <<for which;;such that>> {divides(prime, shown)} are "
    setting += r"<<listed in increasing order as $n_1, n_2, \dots$;;$n_1 < n_2 < \cdots$>>."
    return Problem(setting, f"$n_{{{place}}}$", periods * period + found[index], 3)


def _factorial_exponent(rng: Rng) -> Problem | None:
    base, top = rng.choice((12, 18, 20, 24, 40, 45, 56, 63, 75, 80)), rng.integer(30, 130)
    (b, a), times = sorted(rng.sample(range(1, 30), 2)), rng.integer(2, 5)
    if gcd(a * b, base) > 1 or gcd(a, b) > 1:
        return None

    def exponent_of(prime: int) -> int:
        first = 2 if prime == 2 else order(a, b, prime)
        return valuation(a**first - b**first, prime) + times * in_factorial(top, prime) - (prime == 2)

    setting = f"<<Let;;Set;;Take>> $n = ({top}!)^{times}$ and $D = {_powers(a, -1, b, 'n')}$."
    phrase = f"the <<largest;;greatest>> integer $k$ such that {divides(f'{base}^k', 'D')}"
    return Problem(setting, phrase, highest_power(base, exponent_of), 3)


def _sum_of_towers(rng: Rng) -> Problem | None:
    """Each term is a power of the one before, and they settle into a cycle only after a lead-in."""
    (first, second), base, middle = rng.sample(_MODULI, 2), rng.integer(2, 20), rng.choice((2, 3, 5, 6, 10))
    modulus, last = first * second, rng.integer(40, 300)
    if gcd(first, second) > 1 or gcd(base, modulus) > 1 or gcd(middle, order(base, 1, modulus)) == 1:
        return None
    terms = [pow(base, pow(middle, k, _carmichael(modulus)), modulus) for k in range(1, last + 1)]
    if not 2 <= len(set(terms[9:])) <= 6:
        return None
    return _left_over(rng, series("k", 1, last, f"{base}^{{{middle}^k}}"), modulus, sum(terms), 4)


def _equal_powers(rng: Rng) -> Problem | None:
    """Modulo an odd prime power, the prime's multiples all count, and the other residues form a cyclic group."""
    parts = rng.sample(((3, 2), (3, 3), (5, 1), (5, 2), (7, 1), (7, 2), *((p, 1) for p in (11, 13, 17, 19, 31, 37))), 3)
    modulus, low, gap = prod(p**e for p, e in parts), rng.integer(3, 40), rng.choice((2, 3, 6)) * rng.integer(2, 30)
    if len({p for p, _ in parts}) < 3 or modulus > 12_000:
        return None
    units = [gcd(gap, (p - 1) * p ** (e - 1)) for p, e in parts]
    count = prod(p ** (e - 1) + each for (p, e), each in zip(parts, units, strict=True))
    high, low_power = latex.power("x", low + gap), latex.power("x", low)
    setting = f"<<Suppose that ${high}$ and ${low_power}$ leave the same remainder on division by ${modulus}$;;"
    setting += rf"Consider the congruence ${high} \equiv {low_power} \pmod{{{modulus}}}$>>."
    phrase = f"the number of integers $x$ from $1$ to ${modulus}$ for which this holds"
    if rng.integer(0, 2):
        return Problem(setting, rf"{phrase} and $\gcd(x, {modulus}) > 1$", count - prod(units), 4, least=60)
    return Problem(setting, phrase, count, 4, least=60)


def _lifted_product(rng: Rng) -> Problem | None:
    """A prime divides the factors at multiples of one index, or at its odd multiples if the powers are added."""
    base, last, sign = rng.choice((35, 45, 63, 75, 99, 117, 175, 189)), rng.integer(100, 900), rng.choice((-1, 1))
    b, a = sorted(rng.sample(range(1, 14), 2))
    if gcd(a * b, base) > 1 or gcd(a, b) > 1:
        return None

    def exponent_of(prime: int) -> int:
        first = order(a, b, prime)
        if sign < 0:
            return last // first * valuation(a**first - b**first, prime) + in_factorial(last // first, prime)
        if first % 2:
            return 0
        half, multiples = first // 2, 2 * last // first
        lifted = in_factorial(multiples, prime) - in_factorial(multiples // 2, prime)
        return (multiples + 1) // 2 * valuation(a**half + b**half, prime) + lifted

    term = _powers(a, sign, b, "n")
    setting = rf"<<Let $P = \prod_{{n=1}}^{{{last}}} ({term})$;;"
    setting += rf"The product of ${term}$ over $n = 1, 2, \dots, {last}$ is $P$>>."
    phrase = f"<<the exponent of the highest power of ${base}$ that divides $P$;;"
    phrase += f"the number of zeros that end the base-${base}$ numeral of $P$>>"
    return Problem(setting, phrase, highest_power(base, exponent_of), 5)


def _divisors_of_gcds(rng: Rng) -> Problem | None:
    """Each divisor of the fixed number is counted once for every multiple of its order."""
    first, second = rng.choice((8, 16, 9, 27, 81)), rng.choice((7, 13, 19, 25, 49, 125))
    base, last = rng.integer(2, 40), rng.integer(50, 250)
    if gcd(base, first * second) > 1:
        return None
    some, others = ([order(base, 1, each) for each in _divisors(part)] for part in (first, second))
    setting = (
        f"<<Let $c_n$ count the positive integers that divide both ${base}^n - 1$ and ${first * second}$;;"
        rf"The number of positive divisors of $\gcd({base}^n - 1, {first * second})$ is called $c_n$>>."
    )
    value = sum(last // lcm(one, other) for one in some for other in others)
    return Problem(setting, rf"$c_1 + c_2 + \cdots + c_{{{last}}}$", value, 5)


def _unknown_exponent(rng: Rng) -> Problem | None:
    """The exponent is found modulo a prime's order, lifted by the binomial theorem, and joined with another's."""
    lifted, prime, base = rng.choice((49, 81, 121, 125, 169)), rng.choice(_PRIMES), rng.integer(2, 20)
    modulus = lifted * prime
    if gcd(lifted, prime) > 1 or gcd(base, modulus) > 1:
        return None
    alone, period = order(base, 1, lifted), order(base, 1, modulus)
    if gcd(alone, lifted) == 1 or period < max(150, 2 * alone):
        return None
    exponent = rng.integer(alone + 1, min(period - 1, 999))
    rest = pow(base, exponent, modulus)
    setting = (
        rf"<<Some positive integers $n$ satisfy ${base}^n \equiv {rest} \pmod{{{modulus}}}$;;A counter starts at $1$ "
    )
    setting += f"and is multiplied by ${base}$ every second. After $n$ seconds it is ${rest}$ "
    setting += f"more than a multiple of ${modulus}$>>."
    return Problem(setting, "the <<least;;smallest>> such $n$", exponent, 5)


def _bases_and_exponents(rng: Rng) -> Problem | None:
    """Modulo a prime, the number of y-th roots is the common factor of y and the group's size, or else none."""
    primes, last = rng.sample(_PRIMES, 2), rng.integer(25, 100)
    modulus = prod(primes)
    rest = pow(rng.integer(2, modulus - 2), rng.choice((2, 3, 4, 6)), modulus)
    if gcd(rest, modulus) > 1 or rest == 1:
        return None
    count = sum(
        prod(gcd(y, p - 1) * (pow(rest, (p - 1) // gcd(y, p - 1), p) == 1) for p in primes) for y in range(1, last + 1)
    )
    setting = rf"<<Integers $x$ and $y$ are chosen with;;Let>> $1 \le x \le {modulus}$ and $1 \le y \le {last}$."
    phrase = f"the number of integer pairs $(x, y)$ for which {divides(modulus, f'x^y - {rest}')}"
    return Problem(setting, phrase, count, 5)


def _powers(a: int, sign: int, b: int, exponent: str) -> str:
    return latex.signed_sum([(1, f"{a}^{exponent}"), (sign, f"{b}^{exponent}" if b > 1 else "")])
