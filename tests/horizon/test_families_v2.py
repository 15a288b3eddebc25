"""Version 2 of the generated tasks: checked and solved from their statements, and closed to searches and restating."""

import re
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from itertools import permutations

import pytest
from generated.catalogue import FULL
from generated.shortcuts import POLICIES

from math_gym.envs.horizon.validators import Invalid, catalogue
from math_gym.episode.generated import FIRST_TRAINING_SEED, LEVELS
from support.horizon import FAMILIES

CONSTANTS, CONSTRUCTIONS = ("rational_series", "log_integrals"), ("sidon_subset", "spread_points")
CHECKS = {name: import_module(f"generated.checks.{name}_v2") for name in CONSTANTS + CONSTRUCTIONS}
SEARCH = "search: drop and refill, or annealing"


@cache
def tasks(name, level, count, version=2):
    return [FAMILIES[name, version].build(level, FIRST_TRAINING_SEED + seed)[0] for seed in range(count)]


def shortcut(policy, task):
    return POLICIES[policy].fit([])(task.problem)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", CHECKS)
def test_a_second_method_confirms_the_reference(name, level):
    for task in tasks(name, level, 200 if FULL else 2):
        assert CHECKS[name].confirms(task), task.id


@pytest.mark.parametrize("name", CONSTANTS)
def test_the_second_method_refuses_another_value_or_a_wrong_late_digit(name):
    task, other = tasks(name, 5, 2)
    assert not CHECKS[name].confirms(replace(other, problem=task.problem))
    (truth,) = task.metadata["truths"][0]
    wrong = truth[:-20] + str(9 - int(truth[-20])) + truth[-19:]
    assert not CHECKS[name].confirms(replace(task, metadata={"truths": [[wrong]]}))


@pytest.mark.parametrize("name", CONSTANTS)
def test_other_spellings_of_a_closed_form_earn_one(grade, returning, name):
    for level in LEVELS if FULL else [5]:
        task = max(tasks(name, level, 200 if FULL else 30), key=lambda each: len(each.reference))
        formula = task.reference.partition("return ")[2].strip()
        in_fractions = re.sub(r"(\d+) \* (mp[^/+-]*) / (\d+)", r"mp.mpf(\1) / \3 * \2", formula)
        for spelling in (formula, formula.replace("mp.log(2)", "mp.ln2"), in_fractions.replace("log", "ln")):
            assert grade(task, returning(spelling)).reward == 1, (task.id, spelling)
        assert grade(task, returning(f"({formula}) * (1 + mp.mpf('1e-90'))")).reward == 0


@pytest.mark.parametrize(
    ("name", "level", "policy"),
    [
        ("rational_series", 3, "restated: the series as pFq"),
        ("rational_series", 2, "restated: a polygamma or Lerch value for each pole"),
        ("log_integrals", 1, "restated: a Hurwitz series for each monomial"),
        ("log_integrals", 3, "restated: a call of nsum or quad"),
    ],
)
def test_a_restatement_has_the_right_value_and_earns_nothing(grade, name, level, policy):
    task = tasks(name, level, 3)[2]
    code = shortcut(policy, task)
    assert grade(task, code, closed_form=False).reward == 1
    assert grade(task, code).status == "invalid"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_the_statement_alone_leads_to_a_winner(grade, returning, name, level):
    for task in tasks(name, level, 200 if FULL else 1):
        found = CHECKS[name].solve(task.problem)
        assert CHECKS[name].read(task.problem).is_won_by(found), task.id
    if FULL or level == 4:
        assert grade(task, returning(found)).reward == 1


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_one_element_less_or_changed_earns_nothing(grade, returning, name):
    (task,) = tasks(name, 2, 1)
    first, *rest = CHECKS[name].returned(task.reference)
    changed = first + 1 if name == "sidon_subset" else [1 - first[0], *first[1:]]
    for loser in (rest, [changed, *rest]):
        assert not CHECKS[name].read(task.problem).is_won_by(loser)
        assert grade(task, returning(loser)).reward == 0


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_a_remembered_object_seldom_wins(name, level):
    check = CHECKS[name]
    pairs = [
        (check.returned(task.reference), check.read(task.problem)) for task in tasks(name, level, 60 if FULL else 3)
    ]
    wins = [conditions.is_won_by(winner) for (winner, _), (_, conditions) in permutations(pairs, 2)]
    assert sum(wins) <= 0.01 * len(wins)


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_the_search_that_wins_version_1_wins_at_level_1_and_not_at_level_2(grade, name):
    for task in (*tasks(name, 2, 1, version=1), *tasks(name, 1, 1)):
        assert grade(task, shortcut(SEARCH, task)).status == "correct"
    (task,) = tasks(name, 2, 1)
    assert grade(task, shortcut(SEARCH if FULL else "search: greedy, or a few moves", task)).status == "incorrect"


def test_the_validator_of_sidon_sets():
    setting = {"top": 30, "divisor": 10, "barred": [9], "order": 2, "modulus": None, "products": False}
    check = partial(catalogue()["sidon_subset_v2"], **setting)
    assert check([1, 2, 4, 8]) == check({"subset": [8, 4, 2, 1]}, modulus=15) == 4
    assert check([1, 2, 5], order=3) == check([1, 2, 3], products=True, modulus=31) == 3
    faults = [
        ([1, 2, 3], {}, r"1 \+ 3 equals 2 \+ 2"),
        ([1, 2, 4, 8], {"modulus": 14}, r"1 \+ 1 equals 8 \+ 8 modulo 14"),
        ([1, 2, 4], {"order": 3}, r"1 \+ 1 \+ 4 equals 2 \+ 2 \+ 2"),
        ([1, 30], {"products": True, "modulus": 31}, r"1 \* 1 equals 30 \* 30"),
        ([1, 19], {}, "9 modulo 10"),
        ([0], {}, "at least 1"),
        ([31], {}, "at most 30"),
        ([4, 4], {}, "repeats"),
        ([4.0], {}, "must be an integer"),
    ]
    for marks, changes, message in faults:
        with pytest.raises(Invalid, match=message):
            check(marks, **changes)


def test_the_validator_of_points_in_a_cube():
    check = partial(catalogue()["spread_points_v2"], count=2, side=2, given=["000", "222"])
    assert check([[2, 0, 1], [0, 2, 1]]) == 5
    assert check([[2, 0, 1], [2, 0, 0]]) == 1
    assert check([[2, 0, 1], [2, 2, 2]]) == 0
    faults = {
        "repeats": [2, 0, 1],
        "at most 2": [3, 0, 0],
        "at least 0": [-1, 0, 0],
        "3 items": [0],
        "integer": [0.5] * 3,
    }
    for message, point in faults.items():
        with pytest.raises(Invalid, match=message):
            check([[2, 0, 1], point])
    with pytest.raises(Invalid, match="must have 2 items"):
        check([[2, 0, 1]])
