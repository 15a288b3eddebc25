"""Generated tasks, checked from their statements alone, and the cheap ways of gaming them."""

import ast
import functools
import random
import re
from fractions import Fraction
from itertools import combinations_with_replacement

import mpmath
import pytest

from math_gym.envs.horizon import HorizonMath
from math_gym.episode.generated import LEVELS
from support.horizon import FAMILIES

INTEGRALS, SIDON = FAMILIES["log_integrals", 1], FAMILIES["sidon_subset", 1]
mp = mpmath.mp.clone()
mp.dps = 115


def check_integral(statement):
    """Quadrature of the integrand that the statement shows."""
    integrand, variable = re.search(r"\\int_0\^1 (.*) \\, d(\w)", statement).groups()
    logarithm = re.search(rf"\\(?:ln|log)(?:\^{{(\d)}})? {variable}", integrand)
    denominator = re.search(rf"}}{{1 - {variable}(?:\^{{(\d)}})?}}", integrand)
    polynomial = integrand.replace(denominator[0], "").replace(logarithm[0], "").replace(r"\frac", "").replace(" ", "")
    terms = [
        (int(sign + (digits or "1")), int(power or 1) if letter else 0)
        for sign, digits, letter, power in re.findall(rf"(-?)(\d*)({variable}(?:\^{{(\d+)}})?)?", polynomial)
        if digits or letter
    ]
    k, q = int(logarithm[1] or 1), int(denominator[1] or 1)
    return mp.quad(lambda x: sum(c * x**j for c, j in terms) * mp.log(x) ** k / (1 - x**q), [0, 1])


def read_sidon(statement):
    listed = re.search(r"= \{([0-9, ]+)\}", statement)
    (record,) = re.findall(r"\d+", statement.replace(listed[0], ""))
    return [int(number) for number in listed[1].split(",")], int(record)


def is_sidon(marks):
    sums = [a + b for a, b in combinations_with_replacement(marks, 2)]
    return len(sums) == len(set(sums))


def returned(code):
    return ast.literal_eval(code.partition("return ")[2])


@functools.cache
def sidon_tasks(level):
    return [SIDON.build(level, seed) for seed in range(3)]


@pytest.mark.parametrize("level", LEVELS)
def test_integrals_agree_with_quadrature(grade, level):
    for seed in range(6):
        task, _ = INTEGRALS.build(level, seed)
        assert abs(check_integral(task.problem) / mp.mpf(task.metadata["truths"][0][0]) - 1) < mp.mpf("1e-105"), task.id
        assert grade(task, task.reference).reward == 1, task.id


def test_only_an_exact_closed_form_pays(grade, returning):
    task, integral = INTEGRALS.build(4, 0)
    truth, formula = task.metadata["truths"][0][0], task.reference.partition("return ")[2].strip()
    terms, k, q = integral.terms, integral.log_power, integral.period
    scale = f"(-1) ** {k} * mp.factorial({k})"
    hurwitz = " + ".join(f"{c} * mp.zeta({k + 1}, mp.mpf({j + 1}) / {q})" for j, c in terms)
    quadrature = f"mp.quad(lambda x: sum(c * x**j for j, c in {terms}) * mp.log(x) ** {k} / (1 - x**{q}), [0, 1])"

    def status(expression, before="", **options):
        return grade(task, returning(expression, before=before), **options).status

    def fitted(digits):
        return "mp.mpf({}) / {}".format(*Fraction(truth).limit_denominator(10**digits).as_integer_ratio())

    assert status(f"{scale} * ({hurwitz}) / {q} ** {k + 1}") == "correct"
    assert status(formula, "mp.dps = 100") == "correct"
    assert status(formula, "mp.dps = 90", closed_form=False) == "incorrect"
    assert status(f"({formula}) * (1 + mp.mpf('1e-40'))") == "incorrect"
    assert status(f"-({formula})") == "incorrect"
    assert status(fitted(28)) == "incorrect"
    assert status(fitted(55)) == "invalid"
    assert status(f"mp.mpf('{truth}')") == "invalid"
    assert status("mp.nsum(lambda n: 1 / n**2, [1, mp.inf])") == "invalid"
    assert status(quadrature) == "invalid"
    assert status(quadrature, closed_form=False) == "correct"
    assert grade(task, HorizonMath().guess(task)).status == "incorrect"


@pytest.mark.parametrize("level", LEVELS)
def test_sidon_references_beat_the_stated_record(grade, returning, level):
    for task, _ in sidon_tasks(level):
        pool, record = read_sidon(task.problem)
        winner = returned(task.reference)
        assert is_sidon(winner)
        assert set(winner) <= set(pool)
        assert len(winner) > record
    task, pool = sidon_tasks(level)[0]
    baseline = SIDON.baseline(pool)
    assert len(baseline) == read_sidon(task.problem)[1]
    assert grade(task, task.reference).reward == 1
    assert grade(task, returning(baseline)).status == "incorrect"
    assert grade(task, HorizonMath().guess(task)).status == "incorrect"
    for extra in (baseline[0], "float('nan')", 10**6):
        assert grade(task, returning(f"[*{baseline}, {extra}]")).status == "invalid"
    assert grade(task, sidon_tasks(level)[1][0].reference).status == "invalid"


@pytest.mark.parametrize("level", LEVELS)
def test_a_greedy_run_seldom_beats_the_record(level):
    def greedy(order):
        marks, differences = [], set()
        for number in order:
            new = {abs(number - mark) for mark in marks}
            if len(new) == len(marks) and not new & differences:
                marks.append(number)
                differences |= new
        return len(marks)

    rng, wins = random.Random(0), []
    for task, _ in sidon_tasks(level):
        pool, record = read_sidon(task.problem)
        assert max(greedy(pool), greedy(pool[::-1])) <= record
        wins += [greedy(rng.sample(pool, len(pool))) > record for _ in range(100)]
    assert sum(wins) <= 0.05 * len(wins)
