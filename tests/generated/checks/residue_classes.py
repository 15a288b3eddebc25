"""Every integer of a full period is tried in the congruences as they are stated."""

import re
from math import lcm

import numpy as np
from generated.checks._numerical import function_of
from generated.reading import formulas


def confirms(task):
    shown = next(each for each in formulas(task.problem) if r"\pmod" in each)
    stated = [
        re.fullmatch(r"(.+) \\equiv (\d+) \\pmod\{(\d+)\}", each) for each in shown.split(r" \quad \text{and} \quad ")
    ]
    residues, period = classes(task.reference)
    moduli = [int(each[3]) for each in stated]
    # A base has a prime modulus p, so its powers repeat after p - 1 steps.
    x = np.arange(lcm(period, *moduli, *(int(each[3]) - 1 for each in stated if "^x" in each[1])))
    holds = np.ones(len(x), bool)
    for found, modulus in zip(stated, moduli, strict=True):
        factor, base = re.fullmatch(r"(.*?)(?:(?: \\cdot )?(\d+)\^x)?", found[1]).groups()
        powers = np.array([int(base or 1) ** exponent % modulus for exponent in range(modulus - 1)])
        values = function_of(factor or "1", np)(x=x % modulus) * powers[x % (modulus - 1)]
        holds &= (values - int(found[2])) % modulus == 0
    return max(residues) < period and np.array_equal(holds, np.isin(x % period, residues))


def classes(reference):
    *residues, modulus = map(int, re.findall(r"\d+", reference))
    return residues, modulus


def near_misses(reference):
    """A class moved, added or left out, and half of each class."""
    residues, modulus = classes(reference)
    other = next(each for each in range(1, modulus) if each not in residues)
    misses = [([other, *residues[1:]], modulus), ([*residues, other], modulus), (residues[1:], modulus)]
    misses.append((residues, 2 * modulus))
    return [rf"x \equiv {', '.join(map(str, each))} \pmod{{{period}}}" for each, period in misses if each]
