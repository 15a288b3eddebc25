"""Generated series and spread points, checked from their statements alone, and the cheap ways of gaming them."""

import ast
import functools
import random
import re
from fractions import Fraction
from itertools import accumulate, combinations, permutations, product
from math import comb, factorial

import mpmath
import pytest
import sympy
from generated.catalogue import FULL
from generated.reading import expression

from math_gym.envs.horizon.validators import Invalid, catalogue
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS
from support.horizon import FAMILIES

SERIES, POINTS = FAMILIES["rational_series", 1], FAMILIES["spread_points", 1]
mp = mpmath.mp.clone()
mp.dps = 300


def extrapolated(statement, start=200, order=90):
    """Richardson's extrapolation of the partial sums of the series that the statement shows."""
    index, term = re.search(r"\\sum_\{(\w)=1\}\^\{\\infty\} (.*?)\.?\$\$", statement).groups()
    above, below = (
        [int(each) for each in sympy.Poly(expression(part), sympy.Symbol(index)).all_coeffs()]
        for part in re.fullmatch(r"\\frac\{(.*)\}\{(.*)\}", term).groups()
    )

    def at(coefficients, n):
        return functools.reduce(lambda total, each: total * n + each, coefficients)

    sums = [0, *accumulate(mp.mpf(at(above, n)) / at(below, n) for n in range(1, start + order + 1))]
    weights = ((-1) ** (order - k) * comb(order, k) * (start + k) ** order for k in range(order + 1))
    return mp.fdot(weights, sums[start:]) / factorial(order)


def read_region(statement):
    """The free points, how many to choose, and the record."""
    width, height = map(int, re.findall(r"0 \\le [xy] \\le (\d+)", statement))
    holes = [[*map(int, each)] for each in re.findall(r"\(x - (\d+)\)\^2 \+ \(y - (\d+)\)\^2 \\ge (\d+)", statement)]
    count, record = dict.fromkeys(map(int, re.findall(r"\d+", statement.rpartition("$")[2])))
    grid = product(range(width + 1), range(height + 1))
    return [point for point in grid if all(gap(point, hole) >= hole[2] for hole in holes)], count, record


def gap(first, second):
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2


def wins(points, free, count, record):
    return (
        len(points) == count
        and set(points) <= set(free)
        and all(gap(*pair) > record for pair in combinations(points, 2))
    )


def returned(code):
    return [tuple(point) for point in ast.literal_eval(code.partition("return ")[2])]


@functools.cache
def point_tasks(level):
    return [POINTS.build(level, FIRST_TRAINING_SEED + seed) for seed in range(40 if FULL else 3)]


@pytest.mark.parametrize("level", LEVELS)
def test_series_agree_with_extrapolation(grade, level):
    for seed in range(200 if FULL else 10):
        task, _ = SERIES.build(level, FIRST_TRAINING_SEED + seed)
        value = extrapolated(task.problem)
        assert abs(value / mp.mpf(task.metadata["truths"][0][0]) - 1) < mp.mpf("1e-110"), task.id
        if seed < (20 if FULL else 2):
            assert grade(task, task.reference).reward == 1, task.id


def test_only_an_exact_sum_pays(grade, returning):
    task, _ = SERIES.build(4, 0)
    truth, formula = task.metadata["truths"][0][0], task.reference.partition("return ")[2].strip()

    def status(code):
        return grade(task, returning(code)).status

    assert status(formula) == "correct"
    assert status(f"({formula}) * (1 + mp.mpf('1e-40'))") == "incorrect"
    assert status(f"-({formula})") == "incorrect"
    assert (
        status("mp.mpf({}) / {}".format(*Fraction(truth).limit_denominator(10**25).as_integer_ratio())) == "incorrect"
    )
    assert status(f"mp.mpf('{truth}')") == "invalid"
    assert status("mp.nsum(lambda n: 1 / n**2, [1, mp.inf])") == "invalid"


@pytest.mark.parametrize("level", LEVELS)
def test_spread_references_beat_the_stated_record(grade, returning, level):
    for task, region in point_tasks(level):
        free, count, record = read_region(task.problem)
        assert wins(returned(task.reference), free, count, record), task.id
        baseline = POINTS.baseline(region)
        assert wins(baseline, free, count, record - 1), task.id
        assert not wins(baseline, free, count, record), task.id
    assert grade(task, task.reference).reward == 1
    assert grade(task, returning([list(point) for point in baseline])).status == "incorrect"


def test_the_validator_takes_only_free_lattice_points():
    check = functools.partial(catalogue()["spread_points"], count=3, width=10, height=8, holes=[[5, 4, 3]])
    assert check([[0, 0], [10, 8], [5, 1]]) == 26
    faults = {
        "repeats": [[0, 0]],
        "in the hole": [[5, 2], [7, 6]],
        "outside the rectangle": [[11, 0], [0, 9], [-1, 3], [3, -1], [10**100, 0]],
        "must be an integer": [[float("nan"), 0], [1.0, 7], [True, 7], ["1", 7]],
        "must have 2 items": [[1], [1, 7, 0]],
    }
    for message, points in faults.items():
        for point in points:
            with pytest.raises(Invalid, match=message):
                check([[0, 0], [10, 8], point])
    with pytest.raises(Invalid, match="must have 3 items"):
        check([[0, 0], [10, 8]])


@pytest.mark.parametrize("level", LEVELS)
def test_greedy_runs_and_borrowed_winners_seldom_beat_the_record(level):
    def greedy(free, count):
        points = [rng.choice(free)]
        gaps = {site: gap(site, points[0]) for site in free}
        while len(points) < count:
            points.append(max(gaps, key=gaps.get))
            gaps = {site: min(old, gap(site, points[-1])) for site, old in gaps.items()}
        return points

    rng = random.Random(0)
    tasks = [(returned(task.reference), read_region(task.problem)) for task, _ in point_tasks(level)]
    runs = [wins(greedy(*region[:2]), *region) for _, region in tasks for _ in range(5 if FULL else 14)]
    assert sum(runs) <= 0.05 * len(runs)
    borrowed = [wins(winner, *region) for (winner, _), (_, region) in permutations(tasks, 2)]
    assert sum(borrowed) <= 0.01 * len(borrowed)
