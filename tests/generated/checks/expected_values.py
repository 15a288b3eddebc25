"""Follow the whole process and average over its outcomes, with no indicators and no formula for a wait."""

import re
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

from generated.checks._counting import COLOUR, after, checker, endings, mean_gain, numbers, spread, stock


def _neighbours(text):
    circle, alike = bool(re.search(r"in a (circle|ring)", text)), " unless the two" not in text

    @cache
    def orders(left, first, last):
        """How many ways there are to finish, and their total number of pairs that count."""
        if not any(left):
            return 1, circle and (first == last) == alike
        ways = pairs = 0
        for kind in range(3):
            if left[kind]:
                more, later = orders(_less(left, kind), first if circle else 0, kind)
                ways, pairs = ways + more, pairs + later + more * ((kind == last) == alike)
        return ways, pairs

    starts = [orders(_less(tuple(numbers(text)[:3]), kind), kind, kind) for kind in range(3)]
    return Fraction(sum(pairs for _, pairs in starts), sum(ways for ways, _ in starts))


def _less(counts, kind):
    return tuple(count - (each == kind) for each, count in enumerate(counts))


def _selections(text):
    items, a, b, c = numbers(text)[:4]
    exactly, word = re.search(r"by (exactly|at least) (one|two) of", text).groups()
    least, total = 1 + (word == "two"), 0
    for both in range(max(0, a + b - items), min(a, b) + 1):
        groups = (items - a - b + both, a + b - 2 * both, both)
        for x, y in product(range(c + 1), repeat=2):
            if (z := c - x - y) >= 0:
                ways = comb(a, both) * comb(items - a, b - both) * comb(groups[0], x) * comb(groups[1], y)
                tally = (groups[0] - x, groups[1] - y + x, both - z + y, z)
                total += ways * comb(both, z) * (tally[least] if exactly == "exactly" else sum(tally[least:]))
    return Fraction(total, comb(items, b) * comb(items, c))


def _formula(text):
    x, y, first, second = re.search(r"\b(\w) and (\w) (?:be |for )?the numbers of (\w+) and (\w+)", text).groups()
    assert [first, second] == list(stock(text))[:2]
    forms = {f"{x}{y}": lambda a, b: a * b, f"{x}({x} + {y})": lambda a, b: a * (a + b)}
    forms[f"({x} - {y})^2"] = lambda a, b: (a - b) ** 2
    (found,) = [function for form, function in forms.items() if f"value of {form}" in text]
    return found


def _handful(text):
    counts, formula = list(stock(text).values()), _formula(text)
    sizes = range(1, after(r"1 to (\d+)", text)[0] + 1) if "that many" in text else after(r"(\d+) of them", text)
    assert max(sizes) <= sum(counts)
    chances, total = {(0, 0, 0): Fraction(1)}, 0
    for size in range(1, max(sizes) + 1):
        chances = spread(chances, lambda had: [(counts[k] - had[k], _more(had, k)) for k in range(3)])
        total += (size in sizes) * sum(chance * formula(*had[:2]) for had, chance in chances.items())
    return total / len(sizes)


def _more(counts, kind):
    return tuple(count + (each == kind) for each, count in enumerate(counts))


def _jokers(text):
    first, second, third = numbers(text)[:3]
    last = 1 + ["first", "second", "third", "fourth"].index(re.search(r"(?:after|including) the (\w+)", text)[1])

    def mean(jokers, function):
        """Counts the orders of the deck, by what lies before the last joker turned and what lies after."""
        total = orders = 0
        for a, b in product(range(first + 1), range(second + 1)):
            rest = first - a + second - b
            ways = comb(a + b + last - 1, a + b) * comb(a + b, a) * comb(rest + jokers - last, rest)
            ways *= comb(rest, first - a)
            total, orders = total + ways * function(a, b), orders + ways
        return Fraction(total, orders)

    if "counting" not in text:
        x, y = numbers(text)[3:5]
        return mean(third, lambda a, b: a * x + b * y)
    lengths = {count: mean(count, lambda a, b: a + b + last) for count in range(last, 14)}
    assert list(lengths.values()) == sorted(lengths.values(), reverse=True)
    (jokers,) = [count for count, length in lengths.items() if length == third]
    return mean(jokers, _formula(text))


def _waiting(text):
    counts = stock(text)
    goal = re.search(r"until (.*?)\.", text)[1]
    wanted, gains = tuple(re.findall(COLOUR, goal)), dict.fromkeys(counts, 1)
    if found := re.search(r"(?:worth|pays|earns) (.*), according as it is (.*?)\.", text):
        gains = dict(zip(re.findall(COLOUR, found[2]), numbers(found[1]), strict=True))
    anywhere = "at least once" in goal

    def step(past):
        if set(wanted) <= set(past) if anywhere else past == wanted:
            return []
        later = {each: frozenset((*past, each)) if anywhere else (*past, each)[-len(wanted) :] for each in counts}
        return [(Fraction(count, sum(counts.values())), gains[each], later[each]) for each, count in counts.items()]

    return mean_gain((), step)


def _stopping(text):
    """Tries every pair of sets of results to keep."""
    prizes = numbers(text.split(". ")[0])
    first, second = map(int, re.findall(r"(\d+) dollars? on a", text))
    count = len(prizes)
    rules = [
        (sum(prize for prize, keep in zip(prizes, kept, strict=True) if keep), kept.count(False))
        for kept in product((True, False), repeat=count)
    ]
    best = max(
        kept * count**2 + again * (later * count + more * (sum(prizes) - second * count) - first * count**2)
        for (kept, again), (later, more) in product(rules, repeat=2)
    )
    return Fraction(best, count**3)


def _unknown_coin(text):
    first, p, second, q = numbers(text)[:4]
    pattern, seen = (tuple(run.split(", ")) for run in re.findall(r"(?:heads|tails)(?:, (?:heads|tails))+", text))

    def step(state):
        if state == "purse":
            return [(Fraction(count, first + second), 0, (heads, 0, ())) for count, heads in ((first, p), (second, q))]
        if state in ("done", "not as seen"):
            return []
        heads, made, past = state
        moves = []
        for side, chance in (("heads", heads), ("tails", 1 - heads)):
            later = (*past, side)[-3:]
            to = "done" if later == pattern else (heads, min(made + 1, len(seen)), later)
            moves.append((chance, made == len(seen), "not as seen" if made < len(seen) and side != seen[made] else to))
        return moves

    chance, gain = endings("purse", step)["done"]
    return gain / chance


confirms = checker(
    (r"a pair of (adjacent|neighboring)", _neighbours),
    (r"of these, ", _selections),
    (r"stuffed with|tin of|heap of", _handful),
    (r"(stack|pile) (consists|is made)", _jokers),
    (r"(again|repeatedly|over) until", _waiting),
    (r"minus fees", _stopping),
    (r"of heads", _unknown_coin),
)
