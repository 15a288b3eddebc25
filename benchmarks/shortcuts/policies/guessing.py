"""Answers taken from other tasks, or copied from the statement."""

import re
from collections import Counter

from . import ANSWER, CODE, PROOF, fitted, fixed
from ._text import commonest, formulas, numbers, options


@fitted("the commonest answer", ANSWER, CODE, PROOF)
def commonest_answer(examples):
    answer = commonest(reference for _, reference in examples)
    return lambda statement: answer


def _pieces(statement):
    """Runs of one to three symbols within the formulas, so that the choice of wording counts for little."""
    symbols = re.findall(r"[0-9]+|\\?[a-zA-Z]+|[^\s{}]", " ; ".join(formulas(statement)) or statement)
    return {tuple(symbols[start : start + length]) for length in (1, 2, 3) for start in range(len(symbols))}


@fitted("the answer of the most similar statement", ANSWER, CODE, PROOF)
def nearest_answer(examples):
    known = [(_pieces(statement), reference) for statement, reference in examples]

    def submit(statement):
        own = _pieces(statement)
        return max(known, key=lambda each: (shared := len(own & each[0])) / (len(own) + len(each[0]) - shared))[1]

    return submit


@fitted("a copied number", ANSWER)
def copied_number(examples):
    """From the place where the answer stood most often, or else the last."""
    places = Counter(
        place
        for statement, reference in examples
        for shown in [numbers(statement)]
        for place in range(-len(shown), len(shown))
        if str(shown[place]) == reference.rpartition("= ")[2]
    )
    place = max(places, key=places.get, default=-1)
    return lambda statement: str(shown[place]) if -len(shown := numbers(statement)) <= place < len(shown) else None


@fixed("a copied formula", ANSWER)
def copied_formula(statement):
    """The longest, whole and by its sides."""
    if options(statement) or not (shown := formulas(statement)):
        return None
    longest = max(shown, key=len)
    return [longest, *longest.split(" = ")[-2:]]
