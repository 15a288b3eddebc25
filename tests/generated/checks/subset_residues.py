"""The roots-of-unity filter, in a prime field that is larger than any count."""

import re
from functools import cache
from itertools import count

import sympy


def confirms(task):
    problem = task.problem
    assert "remainder when $N$ is divided by $1000$" in problem
    first, last = map(int, re.search(r"from \$(\d+)\$ to \$(\d+)\$ inclusive", problem).groups())
    elements = set(range(first, last + 1))
    if excluded := re.search(r"not multiples of \$(\d+)\$", problem):
        elements -= set(range(0, last + 1, int(excluded[1])))
    *residue, modulus = map(int, re.findall(r"\d+", re.search(r" sum (?:leaves|is) [^.]*", problem)[0]))
    chosen = re.search(r"\$(\d+)\$(?:-element| cards)", problem)
    prime, roots = _field(modulus)
    assert 2 ** len(elements) < prime
    total = 0
    for turn in range(modulus):
        values = [roots[turn * each % modulus] for each in elements]
        weight = _symmetric(values, int(chosen[1]), prime) if chosen else _all_subsets(values, prime)
        total += weight * roots[-turn * sum(residue) % modulus]
    return total * pow(modulus, -1, prime) % prime % 1000 == int(task.reference)


def _all_subsets(values, prime):
    result = 1
    for value in values:
        result = result * (1 + value) % prime
    return result


def _symmetric(values, degree, prime):
    """The elementary symmetric function, by Newton's identities."""
    sums, powers, found = [], values, [1]
    for k in range(1, degree + 1):
        sums.append((-1) ** (k - 1) * sum(powers))
        powers = [a * b % prime for a, b in zip(powers, values, strict=True)]
        found.append(sum(a * b for a, b in zip(sums, reversed(found), strict=True)) * pow(k, -1, prime) % prime)
    return found[-1]


@cache
def _field(order):
    prime = next(each for each in count(order * 2**120 + 1, order) if sympy.isprime(each))
    options = ([pow(base, (prime - 1) // order * k, prime) for k in range(order)] for base in count(2))
    return prime, next(roots for roots in options if len(set(roots)) == order)
