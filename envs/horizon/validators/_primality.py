"""Proofs that an integer is composite, or that it is prime."""

from . import _read as read
from ._encodings import has, keep
from ._frame import Invalid
from ._integer_expressions import MAX_BITS, integer_expression, limit_operators

MAX_NODES = 10_000
MAX_POWERS = 16
"""A certificate may cost as much as this many modular powers of the largest size."""

_DETERMINISTIC_BELOW = 2**64
_DIVISOR_KEYS = ("divisor", "factor", "proper_divisor")
_FACTORS_KEYS = ("factorization", "factors")
_CERTIFICATE_KEYS = ("certificate", "primality_certificate")


def proven_composite(answer: object) -> int:
    """The submitted n. Every proof that comes with it must hold."""
    if isinstance(answer, list) and len(answer) == 2:
        answer = {"n": answer[0], "divisor": answer[1]}
    n = integer_expression(read.field(answer, "n"), "n", low=2)
    has_divisor, has_factors = has(answer, _DIVISOR_KEYS), has(answer, _FACTORS_KEYS)
    if has_divisor:
        divisor = _proper(read.field(answer, *_DIVISOR_KEYS), "the divisor", n)
        if n % divisor:
            raise Invalid(f"the divisor, {read.show(divisor)}, does not divide n")
    if has_factors:
        _check_factors(read.field(answer, *_FACTORS_KEYS), n)
    if not (has_divisor or has_factors):
        if n >= _DETERMINISTIC_BELOW:
            raise Invalid("n is 2**64 or more, so it needs a divisor or a factorization")
        if _is_small_prime(n):
            raise Invalid(f"n must be composite, but {n} is prime")
    return n


def proven_prime(answer: object) -> int:
    """The submitted p. A certificate that comes with it must hold, even where none is needed."""
    p = integer_expression(read.field(answer, "p", "n", bare=True), "p", low=2)
    if has(answer, _CERTIFICATE_KEYS):
        _check_pratt(read.field(answer, *_CERTIFICATE_KEYS), p)
    elif p >= _DETERMINISTIC_BELOW:
        raise Invalid("p is 2**64 or more, so it needs a certificate")
    elif not _is_small_prime(p):
        raise Invalid(f"p must be prime, but {p} is composite")
    return p


def _is_small_prime(n: int) -> bool:
    from flint import fmpz

    return bool(fmpz(n).is_prime())


def _proper(value: object, what: str, n: int) -> int:
    if not 1 < (factor := integer_expression(value, what)) < n:
        raise Invalid(f"{what} must lie strictly between 1 and n, but is {read.show(factor)}")
    return factor


def _listed(value: object) -> list[object]:
    return read.items(value, "the factorization", (1, MAX_BITS), keep)


def _check_factors(value: object, n: int) -> None:
    pairs = value.items() if isinstance(value, dict) else [(factor, 1) for factor in _listed(value)]
    limit_operators(value, "the factorization")
    rest = n
    for factor, exponent in pairs:
        rest = _divide_out(rest, _proper(factor, "a factor", n), exponent, "n")
    if rest != 1:
        raise Invalid(f"the factors do not multiply to n: {read.show(rest)} is left over")


def _divide_out(rest: int, factor: int, exponent: object, whole: str) -> int:
    times = integer_expression(exponent, "an exponent", low=1)
    if times * (factor.bit_length() - 1) > rest.bit_length() or rest % factor**times:
        raise Invalid(f"the factors do not multiply to {whole}: {read.show(factor)} occurs too often")
    return int(rest // factor**times)


def _check_pratt(certificate: object, p: int) -> None:
    from flint import fmpz

    limit_operators(certificate, "the certificate")
    pending, nodes, work = [(certificate, p)], 1, 0
    while pending:
        node, n = pending.pop()
        name = f"the certificate for {read.show(n)}"
        if integer_expression(read.field(node, "n"), "a certificate's n") != n:
            raise Invalid(f"{name} is about another number")
        if n == 2:
            continue
        records = _listed(read.field(node, "factorization"))
        if (nodes := nodes + len(records)) > MAX_NODES:
            raise Invalid(f"the certificate is over the limit of {MAX_NODES} nodes")
        rest, primes = n - 1, set()
        for record in records:
            prime = integer_expression(read.field(record, "prime"), "a listed prime", low=2)
            rest = _divide_out(rest, prime, read.field(record, "exp"), f"n - 1 in {name}")
            primes.add(prime)
            pending.append((read.field(record, "certificate"), prime))
        if rest != 1:
            raise Invalid(f"the factors do not multiply to n - 1 in {name}: {read.show(rest)} is left over")
        if (work := work + (len(primes) + 1) * _cost_of_power(n.bit_length())) > MAX_POWERS * _cost_of_power(MAX_BITS):
            raise Invalid(f"the certificate is over the limit of work: {MAX_POWERS} modular powers of {MAX_BITS} bits")
        witness = fmpz(integer_expression(read.field(node, "a"), "a witness") % n)
        if pow(witness, n - 1, n) != 1:
            raise Invalid(f"a**(n - 1) is not 1 modulo n in {name}")
        for prime in sorted(primes):
            if (pow(witness, (n - 1) // prime, n) - 1).gcd(n) != 1:
                raise Invalid(f"gcd(a**((n - 1)/q) - 1, n) is not 1 for q = {read.show(prime)} in {name}")


def _cost_of_power(bits: int) -> int:
    return int(bits**2.5)
