"""Reads the conditions, tests a set against them, and finds one of its own from linear recurrences."""

import ast
import random
import re
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product
from math import gcd, prod

import numpy as np
from sympy import ZZ, isprime, primefactors, primitive_root
from sympy.polys.galoistools import gf_pow_mod


@dataclass
class Conditions:
    top: int
    divisor: int
    barred: set
    order: int
    products: bool
    modulus: int | None
    record: int

    def admits(self, number):
        return 1 <= number <= self.top and number % self.divisor not in self.barred

    def is_won_by(self, marks):
        values = map(prod if self.products else sum, combinations_with_replacement(marks, self.order))
        values = [value % self.modulus if self.modulus else value for value in values]
        return len(marks) > self.record and all(map(self.admits, marks)) and len(set(values)) == len(values)


def read(problem):
    pool, rest = problem.split("\n\n")[:2]
    _, top, divisor, *barred = map(int, re.findall(r"\d+", pool))
    side = re.search(r"\$(a(?: \+ )?b(?:(?: \+ )?c)?)", rest)[1]
    *modulus, record = map(int, re.findall(r"\d+", rest))
    order = len(side.replace(" + ", ""))
    return Conditions(top, divisor, set(barred), order, "+" not in side, modulus[0] if modulus else None, record)


def returned(code):
    return ast.literal_eval(code.partition("return ")[2])


def confirms(task):
    return read(task.problem).is_won_by(returned(task.reference))


@cache
def sequence(prime, degree):
    """One period of a linear recurrence of the greatest period."""
    period = prime**degree - 1
    for taps in product(range(1, prime), repeat=degree):
        power = lambda n, taps=taps: gf_pow_mod([1, 0], n, [1, *taps], prime, ZZ)  # noqa: E731
        if power(period) == [1] and all(power(period // each) != [1] for each in primefactors(period)):
            terms = [0] * (degree - 1) + [1]
            while len(terms) < period:
                terms.append(-sum(tap * terms[-1 - back] for back, tap in enumerate(taps)) % prime)
            return np.array(terms)


def classical(size, order):
    """The moduli for which a textbook gives a set of this size, each with its set."""
    if isprime(size):  # an affine line
        terms = sequence(size, order)
        yield len(terms), np.flatnonzero((terms == 1) & ((np.roll(terms, 1) == 0) | (order == 2)))
    if order == 2 and isprime(prime := size + 1):
        root, period = primitive_root(prime), prime * size
        yield period, np.array([x for x in range(period) if pow(root, x, prime) == x % prime])
    if order == 2 and isprime(prime := size - 1):  # a projective line
        period = prime**2 + prime + 1
        yield period, np.flatnonzero(sequence(prime, 3)[:period] == 0)


def solve(problem):
    wanted, rng = read(problem), random.Random(0)
    sets = classical(wanted.record + 1, wanted.order)
    if wanted.products:
        period, marks = next(each for each in sets if wanted.order * each[0] < wanted.modulus)
        root = primitive_root(wanted.modulus)
        powers = np.array([pow(root, int(mark), wanted.modulus) for mark in marks])
        images = (powers * factor % wanted.modulus for factor in range(1, wanted.modulus))
    else:
        period, marks = next(each for each in sets if wanted.modulus in (None, each[0]) and each[0] <= wanted.top)
        scales = [each for each in range(period) if gcd(each, period) == 1]
        images = ((marks * rng.choice(scales) + rng.randrange(period)) % period + 1 for _ in range(10**6))
    return next(image.tolist() for image in images if all(map(wanted.admits, image)))
