"""Codes and designs of record size, or near it."""

import math
from collections.abc import Callable
from itertools import combinations, permutations, product

import numpy as np
from scipy.optimize import least_squares

Points = list[list[float]]


def signed(supports: list[tuple[int, ...]], dimension: int) -> Points:
    """Every unit vector whose entries have one size on one of the supports, and are 0 elsewhere."""
    return [
        [signs[support.index(axis)] / len(support) ** 0.5 if axis in support else 0.0 for axis in range(dimension)]
        for support in supports
        for signs in product((1, -1), repeat=len(support))
    ]


def roots(dimension: int) -> Points:
    return signed(list(combinations(range(dimension), 2)), dimension)


def e6() -> Points:
    halves = [signs for signs in product((1, -1), repeat=6) if math.prod(signs) == 1]
    layers = [[sign / 8**0.5 for sign in signs[:5]] + [signs[5] * 0.375**0.5] for signs in halves]
    return [[*point, 0.0] for point in roots(5)] + layers


def quadruples(dimension: int) -> Points:
    """From the Steiner quadruple system on 10 points: 306 points in dimension 9, and 502 in dimension 11."""
    bases = [(0, 1, 3, 4), (0, 1, 2, 6), (0, 2, 4, 7)]
    blocks = [tuple((point + turn) % 10 for point in base) for base in bases for turn in range(10)]
    axes = [(axis,) for axis in range(dimension)]
    return signed([block for block in blocks if max(block) < dimension] + axes, dimension)


def two_24_cells() -> Points:
    return roots(4) + signed([(0,), (1,), (2,), (3,), (0, 1, 2, 3)], 4)


def two_snub_cubes() -> Points:
    """Two orbits of the cube's rotations, placed so that the four invariants up to degree 9 have the right means."""
    matrices = [
        np.eye(3)[list(order)] * signs for order in permutations(range(3)) for signs in product((1, -1), repeat=3)
    ]
    rotations = [matrix for matrix in matrices if np.linalg.det(matrix) > 0]

    def units(seeds: np.ndarray) -> np.ndarray:
        return np.array([seed / np.linalg.norm(seed) for seed in seeds.reshape(2, 3)])

    def errors(seeds: np.ndarray) -> list[float]:
        x, y, z = units(seeds).T
        odd = x * y * z * (x * x - y * y) * (y * y - z * z) * (z * z - x * x)
        return [odd.mean(), *((x**power + y**power + z**power).mean() - 3 / (power + 1) for power in (4, 6, 8))]

    starts = np.random.default_rng(0).normal(size=(50, 6))
    fits = (least_squares(errors, start, xtol=1e-15, ftol=None, gtol=None, max_nfev=200) for start in starts)
    seeds = units(next(fit.x for fit in fits if fit.cost < 1e-28))
    return [(rotation @ seed).tolist() for seed in seeds for rotation in rotations]


def spiral() -> Points:
    """Far from the record, but any 15 points take the same work."""
    heights = [(2 * index - 14) / 15 for index in range(15)]
    return [
        [math.sqrt(1 - z * z) * math.cos(2.4 * turn), math.sqrt(1 - z * z) * math.sin(2.4 * turn), z]
        for turn, z in enumerate(heights)
    ]


def kerdock(dimension: int) -> Points:
    """The record code in dimension 16 or 64: the axes, and the Gray image of a linear recurrence modulo 4."""
    taps = {16: (1, 3, 2), 64: (1, 2, 1, 0, 0)}[dimension]
    gray = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1]]) / dimension**0.5
    points = signed([(axis,) for axis in range(dimension)], dimension)
    for start in product(range(4), repeat=len(taps)):
        word = list(start)
        while len(word) < dimension // 2 - 1:
            word.append(int(np.dot(taps, word[-len(taps) :])) % 4)
        points += [gray[(np.array([*word, 0]) + constant) % 4].ravel().tolist() for constant in range(4)]
    return points


def crowded_kerdock() -> object:
    """No larger code exists. This one is large enough to be examined, and only its last point spoils it."""
    points = [*kerdock(64), [0.6, 0.8] + [0.0] * 62]
    return {"family": "Kerdock", "test_cases": [{"n": len(points), "dimension": 64, "points": points}]}


OBJECTS: dict[str, Callable[[], object]] = {
    "kissing_number_dim5": lambda: roots(5),
    "kissing_number_dim6": e6,
    "kissing_number_dim9": lambda: quadruples(9),
    # The record of 593 has no short description.
    "kissing_number_dim11": lambda: quadruples(11),
    "spherical_7_design_minimal": two_24_cells,
    "spherical_9_design_s2": two_snub_cubes,
    "tammes_n15": spiral,
    "parametric_spherical_codes": crowded_kerdock,
}
