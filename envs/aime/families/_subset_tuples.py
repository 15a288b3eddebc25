"""Pairs and triples in a box that satisfy a congruence. Released tasks depend on every character here."""

from itertools import product
from math import prod

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ._subset_counts import classes, is_even_share
from ._subset_words import congruent
from ._templated import Problem


def linear_triples(rng: Rng) -> Problem | None:
    """Whole periods spread evenly over the remainders, which leaves a small box to count."""
    modulus, names = rng.choice((3, 4, 5, 6, 7)), rng.choice(("abc", "xyz", "rst", "ijk"))
    factors = [1, *(rng.choice((1, -1, 2, -2, 3)) for _ in range(2))]
    sides = [rng.integer(1, 4) * modulus + rng.integer(1, min(3, modulus - 1)) for _ in names]
    residue = rng.integer(0, modulus - 1)
    if any(factor % modulus == 0 for factor in factors):
        return None
    count = sum(
        prod(each for _, each in picked)
        for picked in product(*(classes(side, modulus) for side in sides))
        if sum(factor * value for factor, (value, _) in zip(factors, picked, strict=True)) % modulus == residue
    )
    if is_even_share(count, prod(sides), modulus):
        return None
    form = latex.signed_sum(zip(factors, names, strict=True))
    key = (sorted(zip(sides, factors, strict=True)), modulus, residue)
    return _tuples(rng, names, sides, f"${form}$ {congruent(residue, modulus)}", count, key)


def quadratic_pairs(rng: Rng) -> Problem | None:
    modulus, names = rng.choice((5, 7, 8, 9)), rng.choice(("ab", "xy", "uv", "st"))
    sides, residue = [rng.integer(12, 70) for _ in names], rng.integer(0, modulus - 1)
    xx, xy, yy = rng.choice(((1, 0, 1), (1, 0, -1), (1, 0, 2), (0, 1, 0), (1, 1, 0), (1, 0, 3)))
    count = sum(
        one * other
        for (x, one), (y, other) in product(*(classes(side, modulus) for side in sides))
        if (xx * x * x + xy * x * y + yy * y * y) % modulus == residue
    )
    if is_even_share(count, prod(sides), modulus):
        return None
    form = latex.signed_sum([(xx, f"{names[0]}^2"), (xy, names), (yy, f"{names[1]}^2")])
    key = (sorted(sides) if xx == yy else sides, xx, xy, yy, modulus, residue)
    return _tuples(rng, names, sides, f"${form}$ {congruent(residue, modulus)}", count, key)


def _tuples(rng: Rng, names: str, sides: list[int], rule: str, count: int, key: object) -> Problem:
    ranges = latex.listing([rf"$1 \le {name} \le {side}$" for name, side in zip(names, sides, strict=True)])
    noun, shown = "pairs" if len(names) == 2 else "triples", f"$({', '.join(names)})$"
    setting = (
        f"<<Integers with {ranges} are chosen so that {rule};;"
        f"A safe's dials can show any integers {shown} with {ranges}, and it opens exactly when {rule};;"
        f"A lattice point {shown} with {ranges} is marked if {rule}>>."
    )
    return Problem(setting, f"the number of <<ordered ;;>>{noun} {shown} with this property", count, 2, key, least=30)
