"""The estimates, against brute force and simulation."""

import dataclasses
import itertools
import json
from collections import Counter
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from math_gym import Status, evaluate, read_scores
from math_gym.cli._tables import show_comparisons, show_scores
from math_gym.episode.registry import STANDARD
from math_gym.run._comparison import compare
from math_gym.run._scores import Scores, standard_means
from math_gym.run._statistics import estimate, estimate_of_sets, majority, pass_at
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


def test_a_vote_among_thousands_of_wrong_answers_makes_few_comparisons():
    asked = []
    wrong = Counter(map(str, range(5000))) + Counter({"a": 20, "A": 20})
    assert majority(30, wrong, lambda a, b: asked.append(a) or a.lower() == b.lower()) == 0
    assert majority(41, wrong, lambda a, b: asked.append(a) or a.lower() == b.lower()) == 1
    assert len(asked) < 2100 and majority(1, Counter(map(str, range(99))), str.__eq__) == 0.01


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
    (comparison,) = compare([old], [new])
    difference = comparison.difference
    assert (difference.value, difference.tasks) == (0.5, 2) and difference.low < 0 and difference == new.minus(old)
    assert dataclasses.replace(new, _results=None).minus(old) == difference
    assert comparison.differing == (("a", 0, 1),)
    assert "no graded task in common" in compare([old], [score([("z", "correct", "", {})])])[0].conclusion


def outcomes(text, **keywords):
    """A task for each letter: correct, incorrect or ungraded."""
    names = {"c": "correct", "i": "incorrect", "u": "ungraded"}
    return score([(str(task), names[letter], "", {}) for task, letter in enumerate(text)], **keywords)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("i" * 30, "c" * 12 + "i" * 18, "significantly better"),
        ("c" * 12 + "i" * 18, "i" * 30, "significantly worse"),
        ("i" * 30, "c" * 2 + "i" * 28, "not significant"),
        ("ci" * 15, "ci" * 15, "not significant"),
        ("i" * 30, "c" * 12 + "i" * 17 + "u", "significantly better"),
        ("i" * 12 + "c" * 18, "c" * 12 + "u" * 18, "ungraded episodes could explain"),
        ("c" * 12 + "u" * 18, "i" * 12 + "c" * 18, "ungraded episodes could explain"),
    ],
)
def test_two_runs_of_one_policy_are_told_in_words_whether_they_differ(old, new, words, capsys):
    (comparison,) = comparisons = compare([outcomes(old)], [outcomes(new)])
    show_comparisons(comparisons, "")
    assert words in capsys.readouterr().out and comparison.is_significant == ("significantly" in words)


@pytest.mark.parametrize(("tasks", "samples"), [(30, 1), (30, 16), (300, 1)])
def test_two_runs_that_differ_by_chance_are_seldom_significant(tasks, samples):
    rng = np.random.default_rng(0)
    chances = rng.beta(0.5, 0.5, (500, tasks))
    gaps = (rng.binomial(samples, chances) - rng.binomial(samples, chances)) / samples
    assert fmean(not each.low <= 0 <= each.high for each in (estimate(gap, -1) for gap in gaps.tolist())) < 0.065


def test_a_score_says_how_far_its_ungraded_episodes_could_move_it(capsys):
    result = score([("a", "correct", "", {}), ("a", "ungraded", "", {}), ("b", "ungraded", "", {})])
    assert (result.mean.value, result.ungraded_range) == (1, (0.25, 1))
    show_scores([result], "", breakdown=False)
    assert "from 0.250 to 1.000" in capsys.readouterr().out
    assert outcomes("ci").ungraded_range is None and outcomes("uu").ungraded_range == (0, 1)


def test_the_standard_sets_get_their_unweighted_mean(capsys):
    texts = ["ci", "cccc", "i" * 10, "c" * 9 + "u", "ciii", "ccci"]
    six = [outcomes(text, env=name) for name, text in zip(STANDARD, texts, strict=True)]
    (row,) = standard_means([*six, outcomes("c"), outcomes("c", env=STANDARD[0], policy="other")])
    assert row.mean.value == pytest.approx(3.5 / 6) and row.ungraded_range == pytest.approx((3.4 / 6, 3.5 / 6))
    assert not standard_means(six[1:])
    show_scores(six, "", breakdown=False)
    assert any("mean of six" in line and "0.583" in line for line in capsys.readouterr().out.splitlines())
    worse = [outcomes("i" * len(text), env=name) for name, text in zip(STANDARD, texts, strict=True)]
    overall = compare(worse, six)[-1]
    assert overall.env is None and overall.difference.value == pytest.approx(3.5 / 6) and overall.is_significant


@pytest.mark.parametrize("truths", [(0.1, 0.05, 0.5, 0.75, 0.3, 0.4), (0.8, 0.7, 0.95, 0.97, 0.5, 0.7)])
def test_the_interval_of_the_standard_mean_covers_the_truth(truths):
    rng, sizes = np.random.default_rng(0), (30, 30, 40, 100, 54, 135)
    runs = (
        [(rng.random((size, 1)) < truth).astype(float).tolist() for size, truth in zip(sizes, truths, strict=True)]
        for _ in range(600)
    )
    assert 0.92 < fmean(each.low <= fmean(truths) <= each.high for each in map(estimate_of_sets, runs)) < 0.98


ROWS = [{"problem": f"What is {100 + i} modulo 2?", "answer": str(i % 2), "level": i // 15} for i in range(30)]


def played(rows, folder, is_old=False, **keywords):
    """`is_old` leaves the folder with no more than the first release recorded."""
    folder.mkdir()
    (data := folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    result = evaluate("Custom", lambda *_: r"\boxed{0}", data=data, out=folder, **keywords)
    if is_old:
        lines = map(json.loads, (folder / "episodes.jsonl").read_text().splitlines())
        old = ({key: line[key] for key in line.keys() - {"problem_hash", "reference"}} for line in lines)
        (folder / "episodes.jsonl").write_text("".join(json.dumps(line) + "\n" for line in old))
    return read_scores(folder)[0] if is_old else result


@pytest.mark.parametrize("is_old", [False, True])
def test_repeated_problems_count_once_in_every_interval(tmp_path, is_old, capsys):
    spaced = [row | {"problem": row["problem"].replace(" ", "  ")} for row in ROWS]
    once, many = played(ROWS, tmp_path / "once"), played(ROWS * 3 + spaced, tmp_path / "many", is_old)
    assert (once.repeats, many.repeats, many.mean.tasks) == (0, 90, 120)
    for part in (lambda each: each.mean, lambda each: each.breakdown["level"]["1"], lambda each: each.minus(each)):
        assert dataclasses.astuple(part(many))[:3] == pytest.approx(dataclasses.astuple(part(once))[:3])
    show_scores([many], "", breakdown=False)
    assert "repeat another's problem: 90" in capsys.readouterr().out


def test_the_interval_covers_the_truth_when_problems_are_repeated_unevenly():
    rng = np.random.default_rng(0)
    runs = ([[float(rng.random() < 0.4)] * copies for copies in [1] * 40 + [8] * 20] for _ in range(1000))
    assert 0.93 < fmean(each.low <= 0.4 <= each.high for each in (estimate_of_sets([run]) for run in runs)) < 0.98


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("has_fingerprints", [False, True])
def test_runs_on_different_data_are_never_paired(tmp_path, is_old, has_fingerprints):
    def run(rows, name, **keywords):
        played(rows, tmp_path / name, is_old, **keywords)
        if not has_fingerprints:  # as a user's own benchmark has none
            (tmp_path / name / "run.json").write_text('{"format": 1}')
        return read_scores(tmp_path / name)

    first = run(ROWS[:4], "first")
    others = [ROWS[4:8], ROWS[3::-1]]
    others += [[ROWS[0] | {"answer": "5"}, *ROWS[1:4]]] if has_fingerprints or not is_old else []
    for number, rows in enumerate(others):
        second = run(rows, str(number))
        (comparison,) = compare(first, second)
        assert comparison.difference is None and "different data" in comparison.conclusion
        assert second[0].minus(first[0]) is None
    prompt = "tools" if is_old and not has_fingerprints else "boxed"
    assert compare(first, run(ROWS[:4], "same", prompt=prompt, limit=3))[0].difference.tasks == 3
