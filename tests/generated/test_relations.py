"""No option of a relation is worth guessing, whether blindly, from the look of the statement or from one point."""

from collections import Counter
from statistics import mean

import pytest
from generated.catalogue import ENTRIES, FULL, training
from generated.near_misses import OPTIONS
from generated.shortcuts import POLICIES, classifiers, tells, trial

from math_gym.episode.generated import LEVELS

RELATIONS = [entry for entry in ENTRIES if entry.is_relation]
COUNT = 1000 if FULL else 200
CHANCE = 1 / len(OPTIONS)
ROOM = 0 if FULL else 2 * (CHANCE * (1 - CHANCE) / COUNT) ** 0.5


def test_the_tree_finds_a_planted_tell():
    assert classifiers.accuracy(classifiers.tree, [((n % 7, n % 3), OPTIONS[n % 3]) for n in range(200)]) == 1


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", RELATIONS, ids=str)
def test_each_option_is_right_about_as_often(entry, level):
    counts = Counter(entry.answer(task) for task, _ in training(entry, level, COUNT))
    assert set(counts) == ({"<=", ">=", "=", "<", ">", "none"} if entry.takes_proof else set(OPTIONS))
    assert max(abs(count / COUNT - CHANCE) for count in counts.values()) <= 0.05 + ROOM


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", RELATIONS, ids=str)
def test_the_wording_has_no_tell(entry, level):
    rows = [(tells.looks(task.problem), entry.answer(task)) for task, _ in training(entry, level, COUNT)]
    assert classifiers.accuracy(classifiers.tree, rows) <= CHANCE + 0.10 + ROOM


def test_the_sign_at_one_point_is_worth_no_more_than_a_guess():
    """A sample of all levels together is large enough to tell ten points over chance from none."""
    (pair,) = [pair for pair in trial.families() if pair[1].name == "relation"]
    signs = [each for name, each in POLICIES.items() if name.startswith("the relation by the sign") and each.is_limited]
    scores = trial.scores(*pair, signs, LEVELS, trial.Effort(tasks=COUNT // 4, examples=COUNT // 5, rounds=0))
    assert signs and all(score.applied == score.tasks for score in scores)
    for policy in signs:
        assert mean(score.reward for score in scores if score.policy == policy) <= CHANCE + 0.05 + ROOM, policy.name
