"""Reads the cube, tests points against it, and finds its own: a textbook code, moved onto the given points."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
from sympy import isprime


@dataclass
class Cube:
    side: int
    given: np.ndarray
    count: int
    record: int

    def is_won_by(self, points):
        if np.shape(points) != (self.count, self.given.shape[1]):
            return False
        rows = np.array([*self.given, *points], dtype=float)
        norms = (rows**2).sum(axis=1)
        gaps = (norms[:, None] + norms - 2 * rows @ rows.T)[np.triu_indices(len(rows), 1)]
        return np.isin(rows, range(self.side + 1)).all() and gaps.min() > self.record


def read(problem):
    cube, listed, request = problem.split("\n\n")[:3]
    given = np.array([[int(digit) for digit in line] for line in re.findall(r"- (\d+)", listed)])
    count, total, record = map(int, re.findall(r"\d+", request))
    assert given.shape == (total - count, int(re.search(r"\^\{(\d+)\}", cube)[1]))
    return Cube(int(re.search(r"(\d)\\\}", cube)[1]), given, count, record)


def returned(code):
    names = {}
    exec(code, names)
    return names["proposed_solution"]()


def confirms(task):
    return read(task.problem).is_won_by(returned(task.reference))


def conference(prime):
    matrix = np.ones((prime + 1, prime + 1), dtype=int)
    euler = np.array([(pow(each, prime // 2, prime) + 1) % prime - 1 for each in range(prime)])
    matrix[1:, 1:] = euler[np.subtract.outer(range(prime), range(prime))]
    matrix[1:, 0], matrix[0, 0] = euler[-1], 0
    return matrix


def hadamard(order):
    if isprime(order - 1):
        return conference(order - 1) + np.eye(order, dtype=int)
    if order % 8 == 0:
        return np.kron([[1, 1], [1, -1]], hadamard(order // 2))
    core, unit = conference(order // 2 - 1), np.eye(order // 2, dtype=int)
    return np.block([[core + unit, core - unit], [core - unit, -core - unit]])


def field_powers(degree, tap):
    """The powers of a generator of the field of 2^degree elements, as bits."""
    powers = [1]
    while len(powers) < 2**degree - 1:
        doubled = 2 * powers[-1]
        powers.append(doubled ^ (2**degree + 2**tap + 1) if doubled >> degree else doubled)
    return np.array(powers)


@cache
def quadratic_code(degree, tap, exponent):
    """The functions tr(ax) + tr(bx^exponent) + c, where the second trace may be that of a subfield."""
    powers = field_powers(degree, tap)
    steps = np.arange(len(powers))
    linear, quadratic = (
        np.unique([0 * steps, *(powers[(power * steps + shift) % len(steps)] & 1 for shift in steps)], axis=0)
        for power in (1, exponent)
    )
    words = np.pad((linear[:, None] ^ quadratic).reshape(-1, len(steps)), ((0, 0), (1, 0)))
    return np.vstack([words, 1 - words])


@cache
def kerdock():
    """From its quadratic forms on F_32 x F_2, with no arithmetic modulo 4."""
    powers = field_powers(5, 2)
    trace = np.bitwise_xor.reduce(powers[np.outer(range(31), [1, 2, 4, 8, 16]) % 31], axis=1)

    def tr(exponent, shift):
        return np.append(trace[exponent * (np.arange(31) + shift) % 31], 0)

    forms = [np.concatenate([tr(3, u) ^ tr(5, u), tr(3, u) ^ tr(5, u) ^ tr(1, u)]) for u in range(31)]
    basis = [*(np.tile(np.append(powers >> bit & 1, 0), 2) for bit in range(5)), np.repeat([0, 1], 32), [1] * 64]
    affine = np.array([*product((0, 1), repeat=7)]) @ np.array(basis) % 2
    return (np.array([[0] * 64, *forms])[:, None] ^ affine).reshape(-1, 64)


def code_for(cube):
    dimension, distance, total = cube.given.shape[1], cube.record + 1, len(cube.given) + cube.count
    if cube.side == 2:
        return np.vstack([conference(dimension - 1), -conference(dimension - 1)]) + 1
    if total <= 2 * dimension:
        words = np.vstack([hadamard(2 * distance), -hadamard(2 * distance)]).clip(0)
    elif dimension <= 32:
        words = quadratic_code(5, 2, 3)
    else:
        shortenings = 64 - dimension - distance % 2
        words = quadratic_code(6, 1, 9) if total << shortenings <= 1024 else kerdock()
    words = words[:, distance % 2 :] if total > 2 * dimension else words
    while words.shape[1] > dimension:
        words = words[words[:, 0] == 0, 1:]
    return words


def matches(words, given, chosen=()):
    """The tuples of words that are as far from each other as the given points."""
    if len(chosen) == len(given):
        yield list(chosen)
        return
    fits = np.ones(len(words), dtype=bool)
    for index, point in zip(chosen, given, strict=False):
        fits &= ((words - words[index]) ** 2).sum(axis=1) == ((given[len(chosen)] - point) ** 2).sum()
    for index in np.flatnonzero(fits):
        yield from matches(words, given, (*chosen, index))


def standard(rows, side):
    """The columns in a form that no symmetry of the cube changes, each with its place and whether it was reflected."""
    columns = [(tuple(column), tuple(side - column)) for column in rows.T]
    return zip(*sorted((min(pair), place, pair[1] < pair[0]) for place, pair in enumerate(columns)), strict=True)


def solve(problem):
    cube = read(problem)
    words = code_for(cube)
    wanted, targets, turned = standard(cube.given, cube.side)
    for chosen in matches(words, cube.given):
        found, sources, reflected = standard(words[chosen], cube.side)
        if found == wanted:
            others = np.delete(words, chosen, axis=0)[: cube.count, sources]
            moved = np.where(np.not_equal(turned, reflected), cube.side - others, others)
            return moved[:, np.argsort(targets)].tolist()
    raise AssertionError("The code has no words that lie as the given points do.")
