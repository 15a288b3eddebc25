"""Remove the states one at a time, passing each one's traffic on, until only the exits are left."""

import re
from collections import defaultdict
from fractions import Fraction

from generated.reading import fraction_answer


def confirms(task):
    text = task.problem.replace("$", "")
    start = re.search(r"starts [a-z ]+ ([0-9A-Z]+)", text)[1]
    exits = re.findall(r"[0-9A-Z]+", re.search(r"stops as soon as (.*?)\.", text)[1].replace("no tokens", "0"))
    goal = re.search(r" ends [a-z ]+ ([0-9A-Z]+)", text)[1]
    via = found[1] if (found := re.search(r"Given that .* visited (\w)", text)) else None
    assert len(exits) == 2
    assert goal in exits

    # A state also remembers whether the walk has been to `via`.
    flows, waiting = {"source": {(start, False): Fraction(1)}}, [(start, False)]
    while waiting:
        place, seen = state = waiting.pop()
        if state not in flows and place not in exits:
            flows[state] = {(to, seen or to == via): chance for to, chance in _steps(text, place)}
            assert sum(flows[state].values()) == 1
            waiting += flows[state]
    while len(flows) > 1:
        state, onward = flows.popitem()
        leaving = 1 - onward.pop(state, 0)
        for flow in flows.values():
            if arriving := flow.pop(state, 0):
                for to, chance in onward.items():
                    flow[to] = flow.get(to, 0) + arriving * chance / leaving
    ends = defaultdict(Fraction, flows["source"])
    value = ends[goal, True] / (ends[goal, True] + ends[goal, False]) if via else ends[goal, False]
    return fraction_answer(task.problem, value) == int(task.reference)


def _steps(text, place):
    if "two-way" in text:
        near = [link.replace(place, "") for link in re.findall(r"\b[A-Z]{2}\b", text) if place in link]
        return [(each, Fraction(1, len(near))) for each in near]
    chances = [Fraction(int(a), int(b)) for a, b in re.findall(r"\\frac\{(\d+)\}\{(\d+)\}", text)]
    here = int(place)
    if found := re.search(r"clockwise from 1 to (\d+).* two places clockwise with", text):
        count = int(found[1])
        return [(str((here + 2) % count or count), chances[0]), (str(here - 1 or count), 1 - chances[0])]
    assert re.search(r"(wins|goes right) with probability", text)
    up = chances[here % 2] if re.search(r"is even, and \S+ if it is odd", text) else chances[0]
    return [(str(here + 1), up), (str(here - 1), 1 - up)]
