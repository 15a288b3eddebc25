"""List every path, division or tiling, and test each against the words."""

import re
from itertools import accumulate, pairwise, product

from generated.checks._counting import WORDS, after, checker, numbers

_POINT = r"\((\d+), (\d+)\)"


def _points(text):
    return [(int(x), int(y)) for x, y in re.findall(_POINT, text)]


def _every_path(start, end, allowed=lambda x, y: True):
    paths = [(start,)]
    for _ in range(sum(end) - sum(start)):
        steps = ((path, (path[-1][0] + right, path[-1][1] + 1 - right)) for path in paths for right in (0, 1))
        paths = [(*path, (x, y)) for path, (x, y) in steps if x <= end[0] and y <= end[1] and allowed(x, y)]
    return paths


def _obeying(paths, rules):
    verbs = r"(pass through|never visit|visit|avoid|miss|not use|never use|use|travel along)"
    found = re.findall(rf"{verbs} ((?:the segment from \(.*?\) to )?\(.*?\))", rules)
    assert found
    for verb, place in found:
        wanted, points = verb in ("pass through", "visit", "use", "travel along"), tuple(_points(place))
        paths = [path for path in paths if (points in (pairwise(path) if points[1:] else zip(path))) == wanted]
    return paths


def _streets(text):
    trip, rules = text.split(". ")[:2]
    barrier = re.search(r"(?:above the line y =|region y \\le) x(?: \+ (\d))?", rules)
    paths = _every_path((0, 0), _points(trip)[-1], lambda x, y: not barrier or y <= x + int(barrier[1] or 0))
    paths = _obeying(paths, rules)
    if turns := re.search(r"exactly (\d) ", rules):
        bends = (sum(a[0] != c[0] and a[1] != c[1] for a, c in zip(path, path[2:], strict=False)) for path in paths)
        return sum(each == int(turns[1]) for each in bends)
    return len(paths)


def _leads(text):
    won, lost, lead, deficit, x, y, *never = numbers(text)[:8]
    paths = _every_path((0, 0), (won, lost), lambda a, b: -deficit <= a - b <= lead and [a, b] != never)
    return sum((x, y) in path and max(a - b for a, b in path) == lead for path in paths)


def _two_walkers(text):
    a, b, c, d = _points(text)[:4]
    first, second = (_obeying(_every_path(*trip), text.split("each must")[1]) for trip in ((a, b), (c, d)))
    return sum(one.isdisjoint(other) for one, other in product(map(set, first), second))


def _shares(text):
    total, bounds = numbers(text)[0], re.findall(r"(most|more than|least|fewer than) (\d+)", text)
    assert len(bounds) == WORDS[re.search(r"among (\w+)", text)[1]]
    *choices, last = (range(int(each) + 1) if how[0] == "m" else range(int(each), total + 1) for how, each in bounds)
    return sum(total - sum(shares) in last for shares in product(*choices))


def _strip(text):
    length, *tiles = map(int, re.findall(r"of length (\d+)", text))
    rows, done = [(0,)], []
    while rows:
        done += [row for row in rows if row[-1] == length]
        rows = [(*row, row[-1] + tile) for row in rows for tile in tiles if row[-1] + tile <= length]
    cracks = set(after(r"at distance (.*?) from", text))
    return sum(cracks.isdisjoint(row) for row in done)


def _cuts(text):
    length, shortest, longest, *knots = numbers(text)[:5]
    pieces = WORDS[re.search(r"into (\w+) pieces", text)[1]]
    every = product(range(shortest, longest + 1), repeat=pieces)
    return sum(sum(sizes) == length and set(knots).isdisjoint(accumulate(sizes)) for sizes in every)


confirms = checker(
    (r"the origin|from \(0, 0\)", _streets),
    (r"lead was exactly", _leads),
    (r"pairs of", _two_walkers),
    (r" so that ", _shares),
    (r"no joint", _strip),
    (r" pieces, ", _cuts),
)
