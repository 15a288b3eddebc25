"""Write out every string that obeys the rules, and follow a race letter by letter."""

import re
from fractions import Fraction
from functools import cache
from itertools import combinations, groupby, pairwise, product

from generated.checks._counting import COLOUR, after, checker, endings, numbers, stock


def _gaps(text):
    total, chosen, gap = numbers(text)[:3]
    results = [
        all(b - a > gap for a, b in pairwise((*places, places[0] + total) if "circle" in text else places))
        for places in combinations(range(total), chosen)
    ]
    return Fraction(sum(results), len(results) if "probability" in text else 1)


def _rule(words):
    named = numbers(words)
    tests = {
        "odd": lambda length: length % 2 == 1,
        "even": lambda length: length % 2 == 0,
        "divisible": lambda length: length % named[0] == 0,
        "at most": lambda length: length <= named[0],
        "at least": lambda length: length >= named[0],
        "other than": lambda length: length != named[0],
        " or ": lambda length: length in named,
    }
    (test,) = (test for word, test in tests.items() if word in words)
    return test


def _colourings(text):
    """Rows are grown run by run. In a ring, the two outer runs are judged once they have been joined."""
    is_ring, counts = "numbered" in text, stock(text)
    total = sum(counts.values()) or numbers(text)[0]
    counts = counts or dict.fromkeys(re.findall(COLOUR, text), total)
    rules = dict.fromkeys(counts, bool)
    rules |= {colour: _rule(words) for colour, words in re.findall(rf"({COLOUR}) run (?:has|must have) ([^,.]+)", text)}
    changes = re.search(r"exactly (\d+) (?:pairs|times)", text)

    def grown(row, runs):
        if len(row) == total:
            if not changes or runs == int(changes[1]) + 1:
                yield row
        elif not changes or runs <= int(changes[1]):
            for colour in (each for each in counts if (each,) != row[-1:]):
                for length in range(1, min(counts[colour] - row.count(colour), total - len(row)) + 1):
                    if rules[colour](length) or (is_ring and (not row or len(row) + length == total)):
                        yield from grown(row + (colour,) * length, runs + 1)

    def obeys(ring):
        cut = next(at for at in range(total) if ring[at] != ring[at - 1])
        return all(rules[colour](len(list(run))) for colour, run in groupby(ring[cut:] + ring[:cut]))

    return [row for row in grown((), 0) if not is_ring or obeys(row)]


def _runs(text):
    rows = _colourings(text)
    for pattern, at in ((r"the first \w+ is", 0), ("the last is", -1), ("position 1 turns out to be", 0)):
        if found := re.search(f"{pattern} ({COLOUR})", text):
            rows = [row for row in rows if row[at] == found[1]]
    if found := re.search("two ends (match|differ)", text):
        rows = [row for row in rows if (row[0] == row[-1]) == (found[1] == "match")]
    measures = {
        f"are both ({COLOUR})": lambda row, colour: row[0] == row[1] == colour,
        r"adjacent \w+ (match)": lambda row, _: row[0] == row[1],
        f"clockwise is ({COLOUR})": lambda row, colour: row[1] == colour,
        f"expected number of ({COLOUR})": lambda row, colour: sum(a != b == colour for a, b in pairwise(row + row[:1])),
    }
    for pattern, measure in measures.items():
        if found := re.search(pattern, text):
            return Fraction(sum(measure(row, found[1]) for row in rows), len(rows))
    return len(rows)


def _banned(text):
    listed = re.search(r"(?:not contain|allowed to spell|forbid a \w+ to have) (.+?)(?: as a| in consecutive|\.)", text)
    return re.split(",? or |, ", listed[1])


def _words(text):
    letters, banned = re.findall(r"\b\w\b", re.search(r"\b(?:\w, )*\w,? or \w\b", text)[0]), _banned(text)
    words = map("".join, product(letters, repeat=numbers(text)[0]))
    words = [word for word in words if not any(block in word for block in banned)]
    for pattern, test in (("the block", str.__contains__), ("begin with", str.startswith), ("end with", str.endswith)):
        if found := re.search(rf"{pattern} (\w+)", text):
            words = [word for word in words if test(word, found[1])]
    if not (places := re.findall(r"(\w) in position (\d+)", text)):
        return len(words)
    (seen, known), (wanted, asked) = places
    words = [word for word in words if word[int(known) - 1] == seen]
    return Fraction(sum(word[int(asked) - 1] == wanted for word in words), len(words))


def _arrangements(text):
    counts, letters = zip(*re.findall(r"(\d+) copies of (\w)", text), strict=True)
    banned = _banned(text)
    marked, where = found.groups() if (found := re.search(r"with (\w) at (\w+)", text)) else ("", "any")
    allowed = {"any": (0,), "neither": (0,), "exactly": (1,), "both": (2,), "one": (1, 2)}[where]

    @cache
    def ways(first, last, left):
        if not any(left):
            return (first == marked) + (last == marked) in allowed
        return sum(
            ways(first or letter, letter, (*left[:at], left[at] - 1, *left[at + 1 :]))
            for at, letter in enumerate(letters)
            if left[at] and last + letter not in banned
        )

    return ways("", "", tuple(map(int, counts)))


def _race(text):
    odds = {letter: int(count) for count, letter in re.findall(r"(\d+) marked (\w)", text)}
    if not odds:
        (heads,) = after(r"h with probability (\S+)", text)
        odds = {"h": heads, "t": 1 - heads}
    owners = {block: name for name, block in re.findall(r"(\w+) (?:waits for|bets on|has picked|backs) (\w+)", text)}

    def step(state):
        """A state is the first letter, and as many of the latest as can still start a pattern."""
        first, tail = state
        if tail in owners:
            return []
        moves = []
        for letter, count in odds.items():
            later = tail + letter
            while not any(block.startswith(later) for block in owners):
                later = later[1:]
            moves.append((Fraction(count) / sum(odds.values()), 0, (first or letter, later)))
        return moves

    results = [(first, owners[tail], chance) for (first, tail), (chance, _) in endings(("", ""), step).items()]
    player, outcome = re.search(r"that (\w+) (wins|is the winner|won|did not win)", text).groups()
    results = [(first, chance) for first, winner, chance in results if (winner == player) != ("not" in outcome)]
    total = sum(chance for _, chance in results)
    if found := re.search(r"letter was (\w)", text):
        return sum(chance for first, chance in results if first == found[1]) / total
    return total


confirms = checker(
    ("between them", _gaps),
    (r"\brun\b", _runs),
    ("copies of", _arrangements),
    (r"^(?!.*copies of).*(not contain|allowed to spell|forbid)", _words),
    (r"\bwin(s|ner)\b", _race),
)
