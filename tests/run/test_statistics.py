"""The estimates, against brute force and simulation."""

import itertools
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from math_gym import Status
from math_gym.run._scores import Scores, differences
from math_gym.run._statistics import estimate, majority, pass_at
from math_gym.run.records import Episode

TRIALS = 2000


def test_pass_at_k_is_the_share_of_subsets_with_a_correct_sample():
    for samples in range(1, 9):
        for correct, k in itertools.product(range(samples + 1), range(1, samples + 1)):
            subsets = itertools.combinations(range(samples), k)
            assert pass_at(k, samples, correct) == pytest.approx(fmean(min(each) < correct for each in subsets))


@pytest.mark.parametrize("chance", [0.02, 0.3, 0.9])
def test_pass_at_k_is_unbiased(chance):
    expected = sum(stats.binom.pmf(correct, 16, chance) * pass_at(4, 16, correct) for correct in range(17))
    assert expected == pytest.approx(1 - (1 - chance) ** 4)
    drawn = np.random.default_rng(0).binomial(16, chance, 5000)
    assert fmean(pass_at(4, 16, int(correct)) for correct in drawn) == pytest.approx(expected, abs=0.015)


def test_with_one_sample_a_task_the_interval_is_jeffreys_and_covers_95_percent():
    intervals = [estimate([1.0] * right + [0.0] * (30 - right)) for right in range(31)]
    for right in range(1, 30):
        expected = stats.beta.ppf([0.025, 0.975], right + 0.5, 30 - right + 0.5)
        assert [intervals[right].low, intervals[right].high] == pytest.approx(expected)
    assert intervals[0].low == 0 and intervals[0].high > 0.07 and intervals[30].high == 1
    coverage = [
        stats.binom.pmf(range(31), 30, truth) @ [each.low <= truth <= each.high for each in intervals]
        for truth in np.linspace(0.01, 0.99, 99)
    ]
    assert 0.945 < fmean(coverage) < 0.96 and min(coverage) > 0.88


@pytest.mark.parametrize(
    ("tasks", "samples", "shape"),
    [(30, 16, (0.3, 0.3)), (30, 4, (0.1, 1)), (30, 64, (0.05, 2)), (100, 8, (2, 2)), (500, 2, (1, 3))],
)
def test_intervals_cover_the_truth_when_a_tasks_samples_agree(tasks, samples, shape):
    rng, truth = np.random.default_rng(0), shape[0] / sum(shape)
    runs = rng.binomial(samples, rng.beta(*shape, (TRIALS, tasks))) / samples
    covered = fmean(each.low <= truth <= each.high for each in map(estimate, runs.tolist()))
    assert 0.935 < covered < (1 if truth < 0.05 else 0.98)


@pytest.mark.parametrize(("tasks", "samples"), [(30, 1), (30, 8), (200, 4)])
def test_paired_intervals_cover_the_true_difference(tasks, samples):
    rng = np.random.default_rng(0)
    first = rng.beta(0.5, 0.5, (TRIALS, tasks))
    gaps = (rng.binomial(samples, first + 0.2 * (1 - first)) - rng.binomial(samples, first)) / samples
    covered = fmean(each.low <= 0.1 <= each.high for each in (estimate(gap, least=-1) for gap in gaps.tolist()))
    assert 0.935 < covered < 0.995


@given(st.lists(st.floats(-3, 3), min_size=1, max_size=20))
def test_an_interval_holds_its_mean_whatever_the_rewards(values):
    result = estimate(values)
    assert result.low <= result.value <= result.high and result.low < result.high


@given(st.lists(st.sampled_from("RaAbBc"), max_size=12))
def test_majority_agrees_with_counting(answers):
    votes = Counter(answer if answer == "R" else answer.lower() for answer in answers)
    winners = [answer for answer, count in votes.items() if count == max(votes.values())]
    wrong = Counter(answer for answer in answers if answer != "R")
    expected = 1 / len(winners) if "R" in winners else 0
    assert majority(votes["R"], wrong, lambda a, b: a.lower() == b.lower()) == expected


def score(rows, env="PrincipiaBench", policy="mine"):
    """Each row is a task, a status, an answer and the task's groups."""
    common = {"env": f"math_gym/{env}-v0", "policy": policy, "reason": "", "messages": []}
    episodes = [
        Episode(task_id=task, reward=float(end == "correct"), status=Status(end), answer=text, groups=groups, **common)
        for task, end, text, groups in rows
    ]
    return Scores(episodes).rows()[0]


@pytest.mark.parametrize(
    ("env", "groups", "wrong", "expected"),
    [
        ("PrincipiaBench", {}, ["1/2", r"\frac{2}{4}", "0.5"], 0),
        ("PrincipiaBench", {}, ["0.3", "1/3", "2/6"], 0.5),
        ("AIME2025", {}, ["1", "2", "3"], 1),
        ("IneqMath", {"type": "relation"}, ["B", ">=", r"(B) $\geq$"], 0),
        ("HorizonMath", {}, ["a", "a", "a"], None),
    ],
)
def test_equivalent_answers_vote_together(env, groups, wrong, expected):
    rows = [("t", "correct", "7", groups)] * 2 + [("t", "unanswered", "", groups)] * 5
    assert score(rows + [("t", "incorrect", answer, groups) for answer in wrong], env).majority == expected


def test_tasks_weigh_the_same_and_ungraded_episodes_are_left_out():
    one, two = {"exam": "I", "type": "same"}, {"exam": "II", "type": "same"}
    rows = [("a", "correct", "1", one)] * 4 + [("b", "incorrect", "1", two), ("b", "ungraded", "", two)] * 2
    result = score([*rows, ("c", "ungraded", "", two)])
    assert (result.mean.value, result.mean.tasks, result.pass_at) == (0.5, 2, {1: 0.5, 2: 0.5})
    assert result.statuses == {"correct": 4, "incorrect": 2, "ungraded": 3}
    assert {key: {k: v.value for k, v in parts.items()} for key, parts in result.breakdown.items()} == {
        "exam": {"I": 1, "II": 0}
    }
    assert score([("c", "ungraded", "", two)]).mean is None


def test_a_difference_is_over_the_tasks_in_common():
    old = score([("a", "incorrect", "", {}), ("b", "correct", "", {}), ("c", "correct", "", {})])
    new = score([("a", "correct", "", {}), ("b", "correct", "", {}), ("d", "incorrect", "", {})], policy="other")
    ((_, _, difference),) = differences([old], [new])
    assert (difference.value, difference.tasks) == (0.5, 2) and difference.low < 0
