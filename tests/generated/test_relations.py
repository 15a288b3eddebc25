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


@pytest.mark.parametrize("version", (1, 2))
def test_one_test_point_pays_on_the_first_version_and_not_on_the_second(version):
    """A sample of all levels together is large enough to tell a few points over chance from none."""
    pairs = trial.families(all_versions=True)
    (pair,) = [pair for pair in pairs if (pair[1].name, pair[1].version) == ("relation", version)]
    signs = [each for name, each in POLICIES.items() if name.startswith("the relation by the sign") and each.is_limited]
    count = COUNT // 2 if version > 1 else 20
    scores = trial.scores(*pair, signs, LEVELS, trial.Effort(tasks=count, examples=60, rounds=0))
    means = [mean(score.reward for score in scores if score.policy == policy) for policy in signs]
    assert all(score.applied == score.tasks for score in scores)
    assert max(means) <= CHANCE + 0.05 if version > 1 else max(means) > 0.45
