"""Small classifiers. A row is a pair of features and a label."""

from collections import Counter, defaultdict

from ._text import commonest


def table(rows):
    """A function from features to the label that went with them most often, or else to the commonest."""
    groups = defaultdict(list)
    for features, label in rows:
        groups[features].append(label)
    best, default = {key: commonest(group) for key, group in groups.items()}, commonest(label for _, label in rows)
    return lambda features: best.get(features, default)


def _purity(rows):
    return sum(count**2 for count in Counter(label for _, label in rows).values()) / len(rows)


def tree(rows, depth=3):
    """A decision tree by Gini impurity, as a function from a tuple of numbers to a label."""
    splits = []
    for feature in range(len(rows[0][0]) if depth else 0):
        values = sorted(features[feature] for features, _ in rows)
        for cut in sorted(set(values[:: len(values) // 16 + 1]) - {values[-1]}):
            low, high = ([row for row in rows if (row[0][feature] > cut) == side] for side in (False, True))
            splits.append((_purity(low) + _purity(high), feature, cut, low, high))
    if not splits:
        label = commonest(label for _, label in rows)
        return lambda _: label
    _, feature, cut, *halves = max(splits)
    branches = [tree(half, depth - 1) for half in halves]
    return lambda features: branches[features[feature] > cut](features)


def accuracy(classifier, rows):
    """Of a classifier that is made from one half of the rows and tried on the other."""
    predict, fresh = classifier(rows[::2]), rows[1::2]
    return sum(predict(features) == label for features, label in fresh) / max(len(fresh), 1)
