"""Composites that pass tests of primality, and primes that pass more than they should."""

import itertools
import math
from collections.abc import Sequence

from . import _read as read
from ._frame import Invalid, validator
from ._integer_expressions import MAX_BITS
from ._primality import MAX_NODES, MAX_POWERS, proven_composite, proven_prime

_LIMITS = f"{MAX_BITS} bits for each integer"
_PRIME_LIMITS = f"{_LIMITS}; {MAX_NODES} certificate nodes, costing at most {MAX_POWERS} modular powers of that size"


@validator("bpsw_pseudoprime", tests=("base 2", "Lucas"), limits=_LIMITS)
@validator("bfw_enhanced", tests=("base 2", "Lucas", "V", "Euler"), limits=_LIMITS)
def baillie_psw(answer: object, *, tests: Sequence[str]) -> None:
    check_baillie_psw(proven_composite(answer), tests)


@validator("selfridge_fibonacci", base=2, limits=_LIMITS)
def selfridge(answer: object, *, base: int) -> None:
    check_selfridge(proven_composite(answer), base)


@validator("grantham_challenge", p=-5, q=5, limits=_LIMITS)
def grantham(answer: object, *, p: int, q: int) -> None:
    check_frobenius(proven_composite(answer), p, q)


@validator("wall_sun_sun", trace=1, limits=_PRIME_LIMITS)
def wall_sun_sun(answer: object, *, trace: int) -> None:
    """`trace` is P in the Lucas sequence U(P, -1): 1 gives Fibonacci's numbers, and 2 gives Pell's."""
    prime, discriminant = proven_prime(answer), trace**2 + 4
    if 2 * discriminant % prime == 0:
        raise Invalid(f"p must not be {prime}")
    symbol = _jacobi(discriminant, prime)
    if remainder := lucas(prime - symbol, trace, -1, prime**2)[0]:
        raise Invalid(f"F(p{-symbol:+}) modulo p**2 is {read.show(remainder)}, not 0")


def check_baillie_psw(n: int, tests: Sequence[str]) -> None:
    if n % 2 == 0:
        raise Invalid("n must be odd")
    if math.isqrt(n) ** 2 == n:
        raise Invalid("n must not be a square")
    if "base 2" in tests and not _is_strong_probable_prime(n):
        raise Invalid("n fails the strong test to base 2")
    p, q = _method_a_star(n)
    _check_coprime(n, p, q)
    if "Lucas" in tests and not _is_strong_lucas_probable_prime(n, p, q):
        raise Invalid(f"n fails the strong Lucas test with P = {p} and Q = {q}")
    if "V" in tests and lucas(n + 1, p, q, n)[1] != 2 * q % n:
        raise Invalid(f"V(n+1) is not 2Q modulo n, with P = {p} and Q = {q}")
    if "Euler" in tests and _power(q, (n + 1) // 2, n) != q * _jacobi(q, n) % n:
        raise Invalid(f"Q**((n+1)/2) is not Q (Q/n) modulo n, with Q = {q}")


def check_selfridge(n: int, base: int) -> None:
    if n % 5 not in (2, 3):
        raise Invalid(f"n must be 2 or 3 modulo 5, not {n % 5}")
    if (remainder := _power(base, n - 1, n)) != 1:
        raise Invalid(f"{base}**(n-1) modulo n is {read.show(remainder)}, not 1")
    if remainder := lucas(n + 1, 1, -1, n)[0]:
        raise Invalid(f"F(n+1) modulo n is {read.show(remainder)}, not 0")


def check_frobenius(n: int, p: int, q: int) -> None:
    _check_coprime(n, p, q)
    if _jacobi(p * p - 4 * q, n) != -1:
        raise Invalid(f"the Jacobi symbol ({p * p - 4 * q}/n) must be -1, not 1")
    if _power_of_x(n, p, q, n) != (n - 1, p % n):
        raise Invalid(f"x**n is not {p} - x modulo n and f(x)")


def lucas(index: int, p: int, q: int, modulus: int) -> tuple[int, int]:
    """U and V at an index. If x**k = a x + b, then U is a, and V is the trace."""
    linear, constant = _power_of_x(index, p, q, modulus)
    return linear, (p * linear + 2 * constant) % modulus


def _power_of_x(exponent: int, p: int, q: int, modulus: int) -> tuple[int, int]:
    """The a and b for which x**exponent = a x + b, where x**2 = p x - q."""
    from flint import fmpz

    a, b, n = fmpz(0), fmpz(1), fmpz(modulus)
    for bit in f"{exponent:b}":
        square = a * a
        a, b = p * square + 2 * a * b, b * b - q * square
        if bit == "1":
            a, b = p * a + b, -q * a
        a, b = a % n, b % n
    return int(a), int(b)


def _power(base: int, exponent: int, modulus: int) -> int:
    from flint import fmpz

    return int(pow(fmpz(base % modulus), exponent, modulus))


def _jacobi(top: int, n: int) -> int:
    from flint import fmpz

    return int(fmpz(top).jacobi(n))


def _check_coprime(n: int, p: int, q: int) -> None:
    if (common := math.gcd(n, 2 * q * (p * p - 4 * q))) != 1:
        raise Invalid(f"gcd(n, 2QD) must be 1, not {common}")


def _method_a_star(n: int) -> tuple[int, int]:
    """Selfridge's P and Q. The search ends, since n is no square."""
    sizes = itertools.count(5, 2)
    while True:
        size = next(sizes)
        discriminant = size if size % 4 == 1 else -size
        if _jacobi(discriminant, n) == -1:
            return (5, 5) if discriminant == 5 else (1, (1 - discriminant) // 4)
        if 1 < (common := math.gcd(size, n)) < n:
            raise Invalid(f"the search for D exposes the factor {common}")


def _split_twos(even: int) -> tuple[int, int]:
    twos = (even & -even).bit_length() - 1
    return twos, even >> twos


def _is_strong_probable_prime(n: int) -> bool:
    from flint import fmpz

    twos, odd = _split_twos(n - 1)
    if (power := fmpz(_power(2, odd, n))) == 1:
        return True
    for _ in range(twos):
        if power == n - 1:
            return True
        power = power * power % n
    return False


def _is_strong_lucas_probable_prime(n: int, p: int, q: int) -> bool:
    from flint import fmpz

    twos, odd = _split_twos(n + 1)
    u, v, q_power = map(fmpz, (*lucas(odd, p, q, n), _power(q, odd, n)))
    if u == 0:
        return True
    for _ in range(twos):
        if v == 0:
            return True
        v, q_power = (v * v - 2 * q_power) % n, q_power * q_power % n
    return False
