"""What the checks of the counting and probability families share: reading numbers, and following a random process."""

import re
from collections import defaultdict
from fractions import Fraction
from functools import cache

from generated.endings import asked

WORDS = {word: count for count, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], 1)}
COLOUR = r"\b(?:red|blue|green|yellow|white|black|purple|gray|pink|brown|silver|gold)\b"


def checker(*readers):
    """`confirms`, from pairs of a pattern and a function of the text. Exactly one pattern must fit a statement."""

    @cache
    def answer(problem):
        text = re.sub(r"\\frac\{(\d+)\}\{(\d+)\}", r"\1/\2", problem).replace("$", "").lower()
        (reader,) = [reader for pattern, reader in readers if re.search(pattern, text)]
        return asked(problem, reader(text))

    return lambda task: answer(task.problem) == int(task.reference)


def numbers(text):
    return [Fraction(each) if "/" in each else int(each) for each in re.findall(r"\d+(?:/\d+)?", text)]


def after(pattern, text):
    """The numbers in the pattern's group."""
    return numbers(re.search(pattern, text)[1])


def stock(text):
    return {colour: int(count) for count, colour in re.findall(rf"(\d+) ({COLOUR})", text)}


def endings(start, step):
    """For each final state, its chance and the expected gain on the runs that end there, times that chance.

    `step(state)` lists (chance, gain, next state), and is empty at a final state. States are removed one at a time, and
    each one's traffic is passed on.
    """
    flows, waiting = {"source": {start: (Fraction(1), 0)}}, [start]
    while waiting:
        if (state := waiting.pop()) not in flows and (moves := step(state)):
            assert sum(chance for chance, _, _ in moves) == 1
            flows[state] = {}
            for chance, gain, to in moves:
                if chance:
                    _add(flows[state], to, chance, chance * gain)
            waiting += flows[state]
    while len(flows) > 1:
        state, onward = flows.popitem()
        stay, stay_gain = onward.pop(state, (0, 0))
        loops = (Fraction(1) / (1 - stay), Fraction(stay_gain) / (1 - stay) ** 2)
        for flow in flows.values():
            if state in flow:
                arriving = _then(flow.pop(state), loops)
                for to, leaving in onward.items():
                    _add(flow, to, *_then(arriving, leaving))
    return flows["source"]


def mean_gain(start, step):
    return sum(gain for _, gain in endings(start, step).values())


def spread(chances, step):
    """The chances of the states one step later. `step(state)` lists (odds, next state)."""
    later = defaultdict(Fraction)
    for state, chance in chances.items():
        moves = [(odds, to) for odds, to in step(state) if odds]
        total = sum(odds for odds, _ in moves)
        for odds, to in moves:
            later[to] += chance * odds / total
    return later


def _then(first, second):
    return first[0] * second[0], first[0] * second[1] + first[1] * second[0]


def _add(flow, to, chance, gain):
    before = flow.get(to, (0, 0))
    flow[to] = (before[0] + chance, before[1] + gain)
