"""Exponents of primes and orders, for the families of number theory. Released tasks depend on every result here."""

from collections.abc import Callable, Iterable
from math import lcm

from ..._algebra import prime_powers
from ._templated import raised


def valuation(number: int, prime: int) -> int:
    """The exponent of the prime in a nonzero integer."""
    exponent = 0
    while number % prime == 0:
        number, exponent = number // prime, exponent + 1
    return exponent


def in_factorial(number: int, prime: int) -> int:
    """The exponent of the prime in the number's factorial, by Legendre's formula."""
    return number and number // prime + in_factorial(number // prime, prime)


def highest_power(base: int, exponent_of: Callable[[int], int]) -> int:
    """How often the base divides a number in which each prime has the given exponent."""
    return min(exponent_of(prime) // needed for prime, needed in prime_powers(base).items())


def order(a: int, b: int, modulus: int) -> int:
    """The least positive n with a^n congruent to b^n. Both are coprime to the modulus, whose prime powers are small."""
    parts = [prime**exponent for prime, exponent in prime_powers(modulus).items()]
    return lcm(*(next(n for n in range(1, part) if pow(a, n, part) == pow(b, n, part)) for part in parts))


def product_of(powers: Iterable[tuple[int, int]]) -> str:
    return r" \cdot ".join(raised(base, exponent) for base, exponent in powers)


def divides(divisor: object, multiple: str) -> str:
    return f"<<${divisor}$ divides ${multiple}$;;${multiple}$ is <<a multiple of;;divisible by>> ${divisor}$>>"
