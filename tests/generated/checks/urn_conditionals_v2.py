"""Walk the whole tree of single draws, and test each branch against the words."""

import re
from fractions import Fraction
from functools import cache

from generated.checks._counting import COLOUR, WORDS, after, checker, stock


def _draws(urn, count, added=-1):
    """Each sequence of colours, with its chance and the urn after it."""
    branches = [(Fraction(1), (), urn)]
    for _ in range(count):
        branches = [
            (chance * left[each] / sum(left.values()), (*drawn, each), left | {each: left[each] + added})
            for chance, drawn, left in branches
            for each in left
            if left[each]
        ]
    return branches


def _given(branches):
    """From weights, each with the chance of what is asked."""
    return sum(weight * chance for weight, chance in branches) / sum(weight for weight, _ in branches)


def _observed(text, urn):
    """The urns that the draws may leave, weighted by the evidence."""
    count = WORDS[re.search(r"(?:draws|takes|pulls) (one|two) ", text)[1]]
    event = re.search(r"(?:(?:out|suppose|know is) that|whether) (.*?)[.,]", text)[1]
    right = after(r"with probability (\S+)", text)[0] if "says yes" in text else 1

    def holds(drawn):
        if event.startswith("their colors"):
            return (drawn[0] == drawn[1]) == event.endswith("match")
        hits = drawn.count(event.split()[-1])
        return hits == 0 if "neither" in event else hits >= (2 if "both" in event else 1)

    return [(chance * (right if holds(drawn) else 1 - right), left) for chance, drawn, left in _draws(urn, count)]


def _wanted(text):
    return re.search(rf"conditional probability that .*?({COLOUR})", text)[1]


def _share(text, urn):
    return Fraction(urn[_wanted(text)], sum(urn.values()))


def _chosen_urn(text):
    branches, named = [], re.search(r"probability that the \w+ is (\w+)", text)
    for group in re.split(r"as well as|along with", text.split(". ")[0]):
        copies, label = re.search(r"\b(one|two|three|four|five) (\w+)", group).groups()
        for weight, left in _observed(text, stock(group)):
            branches.append((WORDS[copies] * weight, named[1] == label if named else _share(text, left)))
    return _given(branches)


def _transfer(text):
    source, target = map(stock, re.split(r", (?:and|while) a ", text.split(". ")[0]))
    branches = []
    for chance, moved, left in _draws(source, WORDS[re.search(r"(?:moves|transfers) (\w+)", text)[1]]):
        answer = _share(text, left) if "still in" in text else set(moved) == {_wanted(text)}
        mixed = {colour: count + moved.count(colour) for colour, count in target.items()}
        branches += [(chance * weight, answer) for weight, _ in _observed(text, mixed)]
    return _given(branches)


def _sample(text):
    least, colour = re.search(rf"at least (\w+) of .*?({COLOUR})", text).groups()
    added = re.search(r"with (\d+) more", text)
    count = WORDS[re.search(r"the first (\w+) drawn" if added else r"(\w+) random", text)[1]]
    assert not added or f"that the {['third', 'fourth', 'fifth'][count - 2]} is" in text
    return _given(
        [
            (chance, _share(text, left) if added else set(drawn) == {_wanted(text)})
            for chance, drawn, left in _draws(stock(text), count, int(added[1]) if added else -1)
            if drawn.count(colour) >= WORDS[least]
        ]
    )


def _running_out(text):
    urn = stock(text)
    early, wanted = (list(urn).index(each) for each in (re.search(r"the (\w+) ones", text)[1], _wanted(text)))

    def less(left, colour):
        return tuple(count - (each == colour) for each, count in enumerate(left))

    @cache
    def orders(left, last=None):
        """The ways to finish in which the known colour goes first, and the last is this one if any is named."""
        if left[early] and not all(left):
            return 0
        if sum(left) == 1:
            return last is None or left[last]
        return sum(orders(less(left, colour), last) for colour in range(3) if left[colour])

    whole = tuple(urn.values())
    return Fraction(orders(whole, wanted) if "very last" in text else orders(less(whole, wanted)), orders(whole))


confirms = checker(
    (r"as well as|along with", _chosen_urn),
    (r"moves|transfers", _transfer),
    (r"at least \w+ of the", _sample),
    (r"random order", _running_out),
)
