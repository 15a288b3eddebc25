"""Polynomials with a prescribed Galois group over Q.

By Dedekind's theorem, the degrees of the factors modulo an unramified prime are the cycle type of an element of the
group. So a type that occurs is a proof, and a type that does not is evidence, by Chebotarev's theorem.
"""

import hashlib
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from . import _read as read
from ._frame import Invalid, Uncertified, validator

MAX_DIGITS = 1000
PRIMES = 400
_LIMITS = f"at most {MAX_DIGITS} digits in a coefficient"


@dataclass(frozen=True, kw_only=True)
class Group:
    """A transitive group of even permutations, by its cycle types. `1^2 7^3` is two fixed points and three 7-cycles."""

    name: str
    degree: int
    required: tuple[str, ...]
    """Common types that no proper subgroup has all of."""
    others: tuple[str, ...]


M23 = Group(
    name="M23",
    degree=23,
    required=("23", "3 5 15"),
    others=(
        "1^23",
        "1^7 2^8",
        "1^5 3^6",
        "1^3 2^2 4^4",
        "1^3 5^4",
        "1 2^2 3^2 6^2",
        "1^2 7^3",
        "1 2 4 8^2",
        "1 11^2",
        "2 7 14",
    ),
)
SZ8 = Group(name="Sz(8)", degree=65, required=("1 4^16", "5^13", "1^2 7^9", "13^5"), others=("1^65", "1 2^32"))


@validator("inverse_galois_m23", limits=_LIMITS, group=M23)
@validator("inverse_galois_suzuki", limits=_LIMITS, group=SZ8)
def galois_group(answer: object, *, group: Group) -> Uncertified:
    from flint import fmpz_poly

    listed = read.field(answer, "coefficients", bare=True)
    coefficients = read.items(listed, "coefficients", group.degree + 1, partial(read.big_integer, digits=MAX_DIGITS))
    if coefficients[-1] == 0:
        raise Invalid(f"the leading coefficient is 0, so the degree is not {group.degree}")
    polynomial = fmpz_poly(coefficients)
    _, factors = polynomial.factor()
    if (degree := factors[0][0].degree()) != group.degree:
        raise Invalid(f"the polynomial is reducible: it has a factor of degree {degree}")
    discriminant = polynomial.discriminant()
    if not discriminant.is_square():
        raise Invalid(f"the discriminant is not a square, but {group.name} has only even permutations")

    seen = _frobenius_types(coefficients, int(discriminant))
    for shape, prime in seen.items():
        if shape not in group.required + group.others:
            raise Invalid(f"modulo {prime} the factors have degrees {shape}, which is no cycle type of {group.name}")
    for shape in group.required:
        if shape not in seen:
            raise Invalid(f"none of {PRIMES} primes gives factors of degrees {shape}, a common type in {group.name}")
    return Uncertified(f"a group larger than {group.name} is excluded only by the factors modulo {PRIMES} primes")


def cycle_type(lengths: Sequence[int]) -> str:
    counts = sorted(Counter(lengths).items())
    return " ".join(f"{length}^{count}" if count > 1 else str(length) for length, count in counts)


def _frobenius_types(coefficients: list[int], discriminant: int) -> dict[str, int]:
    """Each type that occurs, with a prime that shows it."""
    from flint import fmpz, nmod_poly

    # The primes depend on the polynomial, which could be fitted to a fixed list by the Chinese remainder theorem.
    generator = random.Random(hashlib.sha256(repr(coefficients).encode()).digest())
    primes: set[int] = set()
    while len(primes) < PRIMES:
        candidate = generator.getrandbits(30) | 1 << 30 | 1
        if fmpz(candidate).is_prime() and discriminant % candidate and coefficients[-1] % candidate:
            primes.add(candidate)
    seen: dict[str, int] = {}
    for prime in sorted(primes):
        _, factors = nmod_poly([coefficient % prime for coefficient in coefficients], prime).factor()
        seen.setdefault(cycle_type([factor.degree() for factor, _ in factors]), prime)
    return seen
