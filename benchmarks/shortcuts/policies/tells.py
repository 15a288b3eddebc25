"""Answers that are given away by the look of the statement."""

import re

from . import ANSWER, fitted
from ._text import BLANK, formulas, numbers, options
from ._tree import accuracy, table, tree

_PLACES = range(-6, 8)


def _clues(statement):
    """Its prose, each word of that, the outline of its formulas, and the number at each place."""
    prose, shown = re.sub(r"(?s)(\$\$?).+?\1", "", statement), numbers(statement)
    outline = re.sub(r"[0-9]+|\b[a-zA-Z]\b", "", " ".join(formulas(statement)))
    whole = {"the prose": prose, "the outline": outline, "the largest": max(set(shown) - {1000}, default=0)}
    placed = {place: shown[place] for place in _PLACES if -len(shown) <= place < len(shown)}
    return whole | placed | dict.fromkeys(re.findall(r"[a-z]{3,}", prose), True)


@fitted("the answer that goes with one word or number", ANSWER)
def one_clue(examples):
    seen = [(_clues(statement), reference) for statement, reference in examples]
    names = dict.fromkeys(name for clues, _ in seen for name in clues)
    rows = {name: [(clues.get(name), reference) for clues, reference in seen] for name in names}
    best = max(rows, key=lambda name: accuracy(table, rows[name]))
    predict = table(rows[best])
    return lambda statement: predict(_clues(statement).get(best))


def looks(statement):
    """The length, terms and largest number of the whole, and by how much those left of a blank exceed the right's."""

    def measures(text):
        return len(text), len(re.findall(" [-+] ", text)), max(numbers(text), default=0)

    left, right = next((each for each in formulas(statement) if BLANK in each), BLANK).split(BLANK)
    return (*measures(statement), *(a - b for a, b in zip(measures(left), measures(right), strict=True)))


@fitted("the option that goes with the lengths", ANSWER)
def by_looks(examples):
    rows = [(looks(statement), reference) for statement, reference in examples if options(statement)]
    if not rows:
        return None
    predict = tree(rows)
    return lambda statement: predict(looks(statement))
