"""The record packings: the laminated lattice, the Coxeter-Todd lattice and Best's packing."""

from collections.abc import Callable
from itertools import product

import numpy as np
from flint import fmpz_mat


def laminated() -> object:
    """E8 with minimal norm 4, and two more layers."""
    basis = np.zeros((10, 10))
    basis[0, 0] = 2
    for row in range(1, 7):
        basis[row, row - 1 : row + 1] = -1, 1
    basis[7, :8] = 0.5
    basis[8, [0, 8]] = 1
    basis[9, [0, 1, 2, 3, 8]] = 0.5
    basis[9, 9] = 0.75**0.5
    return {"basis": basis.tolist()}


def coxeter_todd() -> object:
    """The vectors of six Eisenstein integers a + bw that reduce to the hexacode modulo 2."""
    one, w, zero = (1, 0), (0, 1), (0, 0)
    words = [[one, zero, zero, one, w, w], [zero, one, zero, w, one, w], [zero, zero, one, w, w, one]]
    words += [[(-b, a - b) for a, b in word] for word in words]
    generators = [*np.reshape(words, (6, 12)).tolist(), *(2 * np.eye(12, dtype=int)).tolist()]
    basis = np.array(fmpz_mat(generators).hnf().tolist()[:12], dtype=int)
    return {"basis": (basis @ np.kron(np.eye(6), [[1, 0], [-0.5, 0.75**0.5]])).tolist()}


def best() -> object:
    """Construction A on the Gray image of the pentacode."""
    seeds = [[c - d, b, c, d, b + c] for b, c, d in product((1, -1), repeat=3)]
    words = np.array([np.roll(seed, turn) for seed in seeds for turn in range(5)]) % 4
    bits = np.hstack([words >> 1, (words ^ words >> 1) & 1])
    return {"basis": (2 * np.eye(10, dtype=int)).tolist(), "shifts": (bits ^ bits[0]).tolist()}


OBJECTS: dict[str, Callable[[], object]] = {
    "lattice_packing_dim10": laminated,
    "lattice_packing_dim12": coxeter_todd,
    "periodic_packing_dim10": best,
}
