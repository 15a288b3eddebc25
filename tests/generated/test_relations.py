"""No option of a relation is worth guessing, whether blindly or from the look of the statement."""

import re
from collections import Counter

import pytest
from generated.catalogue import ENTRIES, FULL, training
from generated.near_misses import OPTIONS
from generated.reading import formulas

from math_gym.episode.generated import LEVELS

RELATIONS = [entry for entry in ENTRIES if entry.is_relation]
COUNT = 1000 if FULL else 200
CHANCE = 1 / len(OPTIONS)
ROOM = 0 if FULL else 2 * (CHANCE * (1 - CHANCE) / COUNT) ** 0.5


def looks(problem):
    """The length, term count and largest number of the whole, and by how much the left side's exceed the right's."""

    def measures(text):
        return len(text), len(re.findall(" [-+] ", text)), max(map(int, re.findall("[0-9]+", text)), default=0)

    left, right = next(each for each in formulas(problem) if r"\quad" in each).split(r"\quad () \quad")
    return (*measures(problem), *(a - b for a, b in zip(measures(left), measures(right), strict=True)))


def purity(rows):
    return sum(count**2 for count in Counter(label for _, label in rows).values()) / len(rows)


def tree(rows, depth=3):
    """A decision tree by Gini impurity, as a function from features to a label."""
    splits = []
    for feature in range(len(rows[0][0]) if depth else 0):
        values = sorted(features[feature] for features, _ in rows)
        for cut in sorted(set(values[:: len(values) // 16 + 1]) - {values[-1]}):
            low, high = ([row for row in rows if (row[0][feature] > cut) == side] for side in (False, True))
            splits.append((purity(low) + purity(high), feature, cut, low, high))
    if not splits:
        return lambda _: Counter(label for _, label in rows).most_common(1)[0][0]
    _, feature, cut, *halves = max(splits)
    branches = [tree(half, depth - 1) for half in halves]
    return lambda features: branches[features[feature] > cut](features)


def accuracy(rows):
    """Of a tree that is grown on one half and tried on the other."""
    predict, fresh = tree(rows[::2]), rows[1::2]
    return sum(predict(features) == label for features, label in fresh) / len(fresh)


def test_the_tree_finds_a_planted_tell():
    assert accuracy([((n % 7, n % 3), OPTIONS[n % 3]) for n in range(200)]) == 1


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", RELATIONS, ids=str)
def test_each_option_is_right_about_as_often(entry, level):
    counts = Counter(entry.answer(task) for task, _ in training(entry, level, COUNT))
    assert set(counts) == ({"<=", ">=", "=", "<", ">", "none"} if entry.takes_proof else set(OPTIONS))
    assert max(abs(count / COUNT - CHANCE) for count in counts.values()) <= 0.05 + ROOM


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", RELATIONS, ids=str)
def test_the_wording_has_no_tell(entry, level):
    rows = [(looks(task.problem), entry.answer(task)) for task, _ in training(entry, level, COUNT)]
    assert accuracy(rows) <= CHANCE + 0.10 + ROOM
