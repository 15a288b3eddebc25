"""Lattice points of the complex plane, and their rotations. Released tasks depend on every result here."""

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Surd, nonzero
from ._templated import plus

Gaussian = tuple[int, int]
Cyclotomic = tuple[int, ...]
"""The coefficients of the powers 0 to 3 of the rotation by 30 degrees."""


def lattice_point(rng: Rng, bound: int) -> Gaussian:
    return rng.integer(-bound, bound), nonzero(rng, bound)


def norm(z: Gaussian) -> int:
    return z[0] ** 2 + z[1] ** 2


def minus(z: Gaussian, w: Gaussian) -> Gaussian:
    return z[0] - w[0], z[1] - w[1]


def times(z: Gaussian, w: Gaussian) -> Gaussian:
    return z[0] * w[0] - z[1] * w[1], z[0] * w[1] + z[1] * w[0]


def written(z: Gaussian) -> str:
    return latex.signed_sum([(z[0], ""), (z[1], "i")])


def offset_from(name: str, z: Gaussian) -> str:
    return latex.signed_sum([(1, plus(name, -z[0])), (-z[1], "i")])


def lifted(z: Gaussian) -> Cyclotomic:
    return z[0], 0, 0, z[1]


def turned(point: Cyclotomic, centre: Cyclotomic, degrees: int) -> Cyclotomic:
    a, b, c, d = (p - q for p, q in zip(point, centre, strict=True))
    for _ in range(degrees // 30 % 12):
        a, b, c, d = -d, a, b + d, c
    return tuple(p + q for p, q in zip((a, b, c, d), centre, strict=True))


def squared_length(point: Cyclotomic) -> Surd:
    a, b, c, d = point
    return Surd.of(a * a + b * b + c * c + d * d + a * c + b * d, a * b + b * c + c * d, 3)
