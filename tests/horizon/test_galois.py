import random
from collections import Counter
from math import comb, factorial

import pytest
from flint import fmpz_poly, fq_default_ctx

from math_gym.envs.horizon.validators import Invalid, Uncertified, catalogue
from math_gym.envs.horizon.validators.galois import M23, SZ8, Group, cycle_type

MATHIEU = catalogue()["inverse_galois_m23"]
SUZUKI = catalogue()["inverse_galois_suzuki"]

PSL32 = Group(name="PSL(3,2)", degree=7, required=("7", "1 2 4"), others=("1^7", "1^3 2^2", "1 3^2"))
TRINKS = [3, -7, 0, 0, 0, 0, 0, 1]


def alternating(degree):
    """A generalised Laguerre polynomial, whose group for an odd degree is alternating by a theorem of Schur."""
    return [comb(degree + 1, k + 1) * factorial(degree) // factorial(k) * (-1) ** k for k in range(degree + 1)]


def cyclic(degree):
    """The minimal polynomial of 2 cos(2 pi / p), for the prime p = 2 * degree + 1."""
    return [int(coefficient) for coefficient in fmpz_poly.cos_minpoly(2 * degree + 1).coeffs()]


def type_of(permutation):
    unseen, lengths = set(permutation), []
    while unseen:
        point, length = unseen.pop(), 1
        while (point := permutation[point]) in unseen:
            unseen.remove(point)
            length += 1
        lengths.append(length)
    return cycle_type(lengths)


@pytest.mark.parametrize("answer", [TRINKS, {"coefficients": TRINKS[::-1]}, [str(-(10**900) * c) for c in TRINKS]])
def test_a_polynomial_with_the_group_passes_uncertified(answer):
    result = MATHIEU(answer, group=PSL32)
    assert isinstance(result, Uncertified)
    assert result.metric is None


@pytest.mark.parametrize(
    ("coefficients", "why"),
    [
        (TRINKS[:-1], "8 items"),
        ([*TRINKS[:-1], 0], "leading coefficient"),
        ([*TRINKS[:-1], 1.0], "integer"),
        ([*TRINKS[:-1], True], "integer"),
        ([*TRINKS[:-1], float("nan")], "integer"),
        ([*TRINKS[:-1], "1/1"], "integer"),
        ([*TRINKS[:-1], 10**1000], "1000 digits"),
        ([0] * 7 + [1], "reducible"),
        ([-1, 0, 0, 0, 0, 0, 0, 1], "reducible"),
        ([-1, -1, 0, 0, 0, 0, 0, 1], "not a square"),
        (alternating(7), "no cycle type"),
        ([1, -9, 14, 28, -7, -12, 1, 1], "none of 400 primes gives factors of degrees 1 2 4"),
    ],
)
def test_polynomials_that_break_a_rule(coefficients, why):
    with pytest.raises(Invalid, match=why):
        MATHIEU(coefficients, group=PSL32)


@pytest.mark.parametrize(
    ("check", "coefficients", "why"),
    [
        (MATHIEU, cyclic(23), "none of 400 primes gives factors of degrees 3 5 15"),
        (MATHIEU, alternating(23), "no cycle type of M23"),
        (SUZUKI, cyclic(65), "degrees 65, which is no cycle type"),
        (SUZUKI, alternating(65), "no cycle type of Sz"),
    ],
)
def test_other_even_groups_of_full_degree(check, coefficients, why):
    with pytest.raises(Invalid, match=why):
        check(coefficients)


def test_the_sandbox_refutes_a_subgroup(problems, grade, returning):
    verdict = grade(problems["inverse_galois_m23"], returning({"coefficients": cyclic(23)}))
    assert verdict.status == "invalid"
    assert "3 5 15" in verdict.reason


def test_the_cycle_types_of_m23_on_a_random_walk():
    shift, other = [*range(1, 23), 0], list(range(23))
    for cycle in (3, 17, 10, 7, 9), (4, 13, 14, 19, 5), (8, 18, 11, 12, 23), (15, 20, 22, 21, 16):
        for index, point in enumerate(cycle):
            other[cycle[index - 1] - 1] = point - 1
    generator, element = random.Random(0), list(range(23))
    seen = {type_of(element)}
    for _ in range(40_000):
        element = [element[point] for point in generator.choice((shift, other))]
        seen.add(type_of(element))
    assert seen == {*M23.required, *M23.others}


def test_the_cycle_types_of_all_of_sz8_on_the_tits_ovoid():
    field = fq_default_ctx(2, 3)
    zero, one, k = field.zero(), field.one(), field.gen()
    scalars = [zero, *(k**power for power in range(7))]
    points = [(x, y) for x in scalars for y in scalars]

    def invert(x, y):
        norm = x * y + x**6 + y**4
        return y / norm, x / norm

    # The origin is point 0, and infinity is point 64.
    generators = [
        [*(points.index((x + one, y + x)) for x, y in points), 64],
        [*(points.index((k * x, k**5 * y)) for x, y in points), 64],
        [64, *(points.index(invert(x, y)) for x, y in points[1:]), 0],
    ]
    tables = [bytes(generator).ljust(256) for generator in generators]
    group, frontier = set(), {bytes(range(65))}
    while frontier and len(group) <= 29120:
        group |= frontier
        frontier = {element.translate(table) for element in frontier for table in tables} - group
    counts = Counter(map(type_of, group))
    assert counts == {"1^65": 1, "1 2^32": 455, "1 4^16": 3640, "5^13": 5824, "1^2 7^9": 12480, "13^5": 6720}
    assert set(counts) == {*SZ8.required, *SZ8.others}
