"""A Sidon set of the size that finite fields give, which misses some drawn residue classes.

A set of Ruzsa, Bose, Singer, or Bose and Chowla is dilated and shifted at random, and the classes are drawn from those
that it misses. From level 4 its elements are exponents of a primitive root, which turns sums into products.
"""

from dataclasses import asdict, dataclass, field
from functools import cache
from itertools import count, product
from math import comb, gcd, isqrt

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import evaluate, prime_powers
from ._sidon_subset import FORMAT
from ._solutions import record_solution

# The range of the prime that sets the size. Above level 1, local search stalls far below that size.
_PRIME_RANGES = {1: (11, 13), 2: (47, 79), 3: (59, 97), 4: (101, 139), 5: (47, 67)}
_RARITY = 5
"""A set that was built with no regard to the barred classes misses them once in about e^5 times."""

_POOLS = (
    "Let ${name}$ be the set of integers from $1$ to ${top}$ whose remainder on division by ${divisor}$ is none of "
    "{barred}.",
    "From the integers $1$ to ${top}$, remove all that are congruent modulo ${divisor}$ to one of {barred}. Call the "
    "set that is left ${name}$.",
    r"An integer $x$ belongs to ${name}$ if $1 \le x \le {top}$ and $x \bmod {divisor}$ is not among {barred}.",
)
_CONDITIONS = (
    "Call a subset of ${name}$ *good* if its {results} ${left}$, taken over its elements ${rising}$, are all "
    "different{modulo}.",
    "A subset of ${name}$ is *good* if ${equation}$ holds for its elements (not necessarily distinct) only when the "
    "two sides have the same {parts}, in some order.",
)
_REQUESTS = (
    "Find a good subset with more than ${record}$ elements.",
    "Give a good subset whose size exceeds ${record}$.",
    "Construct a good subset of size greater than ${record}$.",
)


@dataclass(frozen=True)
class Setting:
    """What the validator is given."""

    top: int
    divisor: int
    barred: list[int]
    order: int
    """How many elements are added or multiplied."""
    modulus: int | None
    products: bool


@dataclass(frozen=True)
class Planted:
    setting: Setting
    record: int
    winner: tuple[int, ...] = field(repr=False)  # so that the key is what the statement shows


class SidonSubset(Family[Planted]):
    """A set with distinct sums that avoids some residue classes, of a size that takes a finite field to reach.

    Level 1 is small enough to search. Level 2 is set in an interval, and level 3 modulo a number that only one of the
    classical constructions fits. Level 4 asks for distinct products modulo a prime, and level 5 for distinct products
    of three elements.
    """

    name = "sidon_subset"
    version = 2

    def draw(self, rng: Rng, level: int) -> Planted | None:
        low, high = _PRIME_RANGES[level]
        prime = rng.choice([each for each in range(low, high + 1) if _is_prime(each)])
        order = 3 if level == 5 else 2
        constructions = [_ruzsa(prime)] if level < 3 else [_bose_chowla(prime, order)]
        if level == 3:
            constructions += [_ruzsa(prime), _singer(prime)]
        period, marks = rng.choice(constructions)
        scale = next(each for each in count(rng.integer(1, period)) if gcd(each, period) == 1)
        shift = rng.integer(1, period)
        winner = [(scale * mark + shift) % period + 1 for mark in marks]
        if level < 3:
            top, modulus = period + rng.integer(0, 2 * prime), None
        elif level == 3:
            top = modulus = period
        else:
            # The sums of the exponents stay below the order of the root, so that they don't wrap round.
            modulus = _prime_from(order * period + rng.integer(1, period // 4))
            top, root, factor = modulus - 1, _primitive_root(modulus), rng.integer(1, modulus - 1)
            winner = [factor * pow(root, exponent, modulus) % modulus for exponent in winner]
        divisor = _prime_from(rng.integer(2 * len(winner), 3 * len(winner)))
        missed = sorted(set(range(divisor)) - {each % divisor for each in winner})
        barred = sorted(rng.sample(missed, _RARITY * divisor // (len(winner) + _RARITY // 2)))
        setting = Setting(top, divisor, barred, order, modulus, products=level > 3)
        return Planted(setting, len(winner) - 1, tuple(sorted(winner)))

    def solve(self, parameters: Planted) -> Solution:
        given = asdict(parameters.setting)
        return record_solution(list(parameters.winner), parameters.record, given, validator="sidon_subset_v2")

    def state(self, parameters: Planted, rng: Rng) -> str:
        setting = parameters.setting
        ours, theirs = "abc"[: setting.order], "cd" if setting.order == 2 else "def"
        left, right = (("" if setting.products else " + ").join(letters) for letters in (ours, theirs))
        modulus = setting.modulus
        words = {
            "name": rng.choice("ASX"),
            "top": setting.top,
            "divisor": setting.divisor,
            "barred": latex.listing([f"${each}$" for each in setting.barred]),
            "results": "products" if setting.products else "sums",
            "parts": "factors" if setting.products else "terms",
            "left": left,
            "rising": r" \le ".join(ours),
            "modulo": f" modulo ${modulus}$" if modulus else "",
            "equation": rf"{left} \equiv {right} \pmod{{{modulus}}}" if modulus else f"{left} = {right}",
            "record": parameters.record,
        }
        pool, condition, request = (rng.choice(each).format(**words) for each in (_POOLS, _CONDITIONS, _REQUESTS))
        return f"{pool}\n\n{condition} {request}\n\n{FORMAT}"

    def size(self, parameters: Planted) -> int:
        """The number of sums or products that must differ."""
        return comb(parameters.record + parameters.setting.order, parameters.setting.order)


def _is_prime(number: int) -> bool:
    return all(number % divisor for divisor in range(2, isqrt(number) + 1))


def _prime_from(start: int) -> int:
    return next(filter(_is_prime, count(start)))


def _primitive_root(prime: int) -> int:
    cofactors = [(prime - 1) // factor for factor in prime_powers(prime - 1)]
    return next(root for root in count(2) if all(pow(root, each, prime) != 1 for each in cofactors))


@cache
def _ruzsa(prime: int) -> tuple[int, tuple[int, ...]]:
    """A modulus and a Sidon set for it, as each construction returns: here, the graph of x -> g^x."""
    root, period = _primitive_root(prime), prime * (prime - 1)
    return period, tuple((prime * x - (prime - 1) * pow(root, x, prime)) % period for x in range(prime - 1))


def _singer(prime: int) -> tuple[int, tuple[int, ...]]:
    """A line of the projective plane."""
    return prime**2 + prime + 1, tuple(_linear_powers(prime, 3))


@cache
def _bose_chowla(prime: int, order: int) -> tuple[int, tuple[int, ...]]:
    """The logarithms of t + a in the field of prime^order elements. Their sums of `order` terms are distinct."""
    period, root = prime**order - 1, _primitive_root(prime)
    logarithms = {pow(root, each, prime): each * period // (prime - 1) for each in range(prime - 1)}
    powers = _linear_powers(prime, order).items()
    return period, tuple((exponent - logarithms[slope]) % period for exponent, slope in powers if slope)


@cache
def _linear_powers(prime: int, degree: int) -> dict[int, int]:
    """For a generator t of the field of degree 2 or 3, the i with t^i = ut + v, each with its u.

    They stop at the first power of t that is a scalar again, which is the least primitive root.
    """
    directions = (prime**degree - 1) // (prime - 1)
    for middle in product(range(prime), repeat=degree - 1):
        polynomial = ((-1) ** degree * _primitive_root(prime), *middle, 1)
        if not all(evaluate(polynomial, x) % prime for x in range(prime)):
            continue
        slopes, power = {0: 0}, [0, 1, 0][:degree]
        for exponent in range(1, directions):
            if not any(power[1:]):
                break
            if not any(power[2:]):
                slopes[exponent] = power[1]
            power = [
                (lower - power[-1] * each) % prime for lower, each in zip([0, *power], polynomial[:-1], strict=False)
            ]
        else:
            return slopes
    raise AssertionError("Every primitive root is the norm of a generator.")
