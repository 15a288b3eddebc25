"""Remove the states one at a time, passing each one's traffic on. A state remembers what the question needs."""

import re
from collections import defaultdict
from fractions import Fraction

from generated.checks._counting import WORDS, after, checker, endings, numbers, stock


def _duel(text):
    people = re.split(r",? and |, ", text.split(" take turns")[0])
    chances = dict(zip(people, after(r"probabilities (.*?)respectively", text), strict=True))

    def step(turn):
        if turn in people:
            return []
        return [(chances[people[turn]], 0, people[turn]), (1 - chances[people[turn]], 0, (turn + 1) % len(people))]

    return endings(0, step)[re.search(r"that (\w+) is the one", text)[1]][0]


def _walk(text, start, odds):
    place = r"(?:(?:branch|rung|floor|ledge|tier) )?(\w)\b"
    goal = re.search(rf"(?:ends up|finishes) at {place}", text)
    via = re.search(rf"(?:visits to|arrivals at|visits|conditional probability that) {place}", text)
    via, counts_visits = via and via[1], re.search(r"visits to|arrivals at", text)

    def step(state):
        here, seen = state
        return [
            (Fraction(each) / sum(odds[here].values()), to == via if counts_visits else 1, (to, seen or to == via))
            for to, each in odds.get(here, {}).items()
        ]

    assert via != start
    ends = {end: each for end, each in endings((start, False), step).items() if not goal or end[0] == goal[1]}
    chance, gain = map(sum, zip(*ends.values(), strict=True))
    if "expected number" in text:
        assert "conditional" in text or chance == 1
        return gain / chance
    return (ends[goal[1], True][0] if via else chance) / (chance if "conditional" in text else 1)


def _ladder(text):
    places, chances = map(numbers, re.search(r"\. from (.*?) with probability (.*?)respectively", text).groups())
    assert after(r"(?:arrival at|reaching) (.*?)\.", text) == [places[0] - 1, places[-1] + 1]
    odds = {str(at): {str(at + 1): up, str(at - 1): 1 - up} for at, up in zip(places, chances, strict=True)}
    return _walk(text, str(numbers(text)[0]), odds)


def _maze(text):
    odds = defaultdict(dict)
    for group in re.search(r": (.*?)\.", text)[1].split("; "):
        for one, other in re.findall(r"\b(\w)(\w)\b", group.replace("each of", "")):
            odds[one][other] = odds[other][one] = WORDS[group.split()[0]]
    for stop in re.search(r"(\w) or (\w)\.", text).groups():
        del odds[stop]
    return _walk(text, re.search(r"(?:starting|off) from (\w)", text)[1], dict(odds))


def _race(text):
    counts = stock(text)
    bets = {
        tuple(run.split("-")): name for name, run in re.findall(r"(\w+) (?:bets on|backs|waits for) ([\w-]+)", text)
    }
    (length,) = set(map(len, bets))

    def step(past):
        total = sum(counts.values())
        return [(Fraction(counts[each], total), 1, (*past, each)[-length:]) for each in counts if past not in bets]

    ends = {bets[run]: each for run, each in endings((), step).items()}
    chance, gain = ends[re.search(r"that (\w+) wins", text)[1]]
    return gain / chance if "conditional expected" in text else chance


confirms = checker((r"take turns", _duel), (r" up one ", _ladder), (r"two-way", _maze), (r"its owner wins", _race))
