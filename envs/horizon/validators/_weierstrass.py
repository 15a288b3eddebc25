"""The curve y^2 = x^3 + ax + b, and a proof that points on it are independent."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from flint import fmpq, fmpz, nmod, nmod_mat

Point = tuple[Any, Any] | None
"""Two rationals or two residues. None is the point at infinity."""

_PRIME_LIMIT = 20_000
# By Mazur's theorem no rational point has one of these orders. One would do, but for points that span a subgroup of an
# index that it divides.
_ORDERS = (11, 13, 17)


def add(first: Point, second: Point, a: Any) -> Point:
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 == x2 and y1 == -y2:
        return None
    slope = (3 * x1 * x1 + a) / (2 * y1) if x1 == x2 else (y2 - y1) / (x2 - x1)
    x3 = slope * slope - x1 - x2
    return x3, slope * (x1 - x3) - y1


def multiples(point: Point, count: int, a: Any) -> list[Point]:
    """0, 1, ..., `count` - 1 times the point."""
    found: list[Point] = [None]
    while len(found) < count:
        found.append(add(found[-1], point, a))
    return found


def proven_rank(a: fmpq, b: fmpq, points: Sequence[tuple[fmpq, fmpq]]) -> int:
    """A lower bound on the rank of the group that the points generate.

    If a prime l divides #E(F_p) exactly once, reducing modulo p and multiplying by #E(F_p)/l is a homomorphism to Z/l
    that kills the rational torsion. Points whose images under such maps are independent over F_l are independent.
    """
    rows: dict[int, list[list[int]]] = {order: [] for order in _ORDERS}
    for prime, a_mod, size in _good_reductions(a, b):
        for order in _ORDERS:
            if size % order == 0 and size % order**2 != 0:
                images = [_times(size // order, _reduce(point, prime), a_mod) for point in points]
                cycle = multiples(next(filter(None, images), None), order, a_mod)
                rows[order].append([cycle.index(image) for image in images])
                if len(rows[order]) >= len(points) and nmod_mat(rows[order], order).rank() == len(points):
                    return len(points)
    return max((int(nmod_mat(matrix, order).rank()) for order, matrix in rows.items() if matrix), default=0)


def _good_reductions(a: fmpq, b: fmpq) -> Iterator[tuple[int, nmod, int]]:
    """p, a modulo p, and #E(F_p)."""
    for prime in range(5, _PRIME_LIMIT, 2):
        if not fmpz(prime).is_prime() or a.q % prime == 0 or b.q % prime == 0:
            continue
        a_mod, b_mod = _residue(a, prime), _residue(b, prime)
        if 4 * a_mod**3 + 27 * b_mod**2 != 0:
            x = np.arange(prime, dtype=np.int64)
            roots = np.bincount(x * x % prime, minlength=prime)
            yield prime, a_mod, 1 + int(roots[((x * x + int(a_mod)) * x + int(b_mod)) % prime].sum())


def _residue(value: fmpq, prime: int) -> nmod:
    return nmod(value.p, prime) / nmod(value.q, prime)


def _reduce(point: tuple[fmpq, fmpq], prime: int) -> Point:
    x, y = point
    return None if x.q % prime == 0 else (_residue(x, prime), _residue(y, prime))


def _times(factor: int, point: Point, a: nmod) -> Point:
    result: Point = None
    for bit in f"{factor:b}":
        result = add(result, result, a)
        if bit == "1":
            result = add(result, point, a)
    return result
