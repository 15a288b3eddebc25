"""The symmetries of polygons and solids, as cycles on their parts, and Burnside's lemma over them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import permutations, product
from math import prod

Point = tuple[int, ...]
Motion = tuple[bool, Callable[[Point], Point]]
"""Whether it reverses orientation, and where it takes a point."""
Cycles = tuple[int, ...]
Group = list[tuple[bool, tuple[Cycles, ...], int]]
"""Symmetries that act alike: whether they reverse orientation, their cycles on each part, and how many there are."""


@dataclass(frozen=True)
class Free:
    colours: int

    def fixed(self, cycles: Cycles, mirror: bool) -> int:
        return int(self.colours ** len(cycles))


@dataclass(frozen=True)
class Proper:
    """Neighbours differ. Only for the corners or the sides of a polygon."""

    colours: int

    def fixed(self, cycles: Cycles, mirror: bool) -> int:
        others, length = self.colours - 1, len(cycles)
        if mirror:  # an axis that passes between two neighbours would make them equal
            return int(self.colours * others ** (length - 1)) if cycles.count(1) == 2 else 0
        return int(others**length + (-1) ** length * others)


@dataclass(frozen=True)
class Marks:
    """So many of each colour, and the rest plain."""

    counts: tuple[int, ...]

    def fixed(self, cycles: Cycles, mirror: bool) -> int:
        return _marked(self.counts, cycles)


@dataclass(frozen=True)
class Total:
    """Integers from `low` to `high` with this sum."""

    low: int
    high: int
    total: int

    def fixed(self, cycles: Cycles, mirror: bool) -> int:
        if (spare := self.total - self.low * sum(cycles)) < 0:
            return 0
        ways = [1] + [0] * spare
        for length in cycles:  # multiplies by (1 - x^reach) / (1 - x^length)
            reach = length * (self.high - self.low + 1)
            ways = [each - (ways[index - reach] if index >= reach else 0) for index, each in enumerate(ways)]
            for index in range(length, spare + 1):
                ways[index] += ways[index - length]
        return ways[spare]


Rule = Free | Proper | Marks | Total


def count_classes(group: Group, rules: Sequence[Rule], asked: str) -> int:
    """Up to "turns", up to "all" symmetries, or those up to turns that are "achiral" or "chiral"."""
    fixed = {False: 0, True: 0}
    for mirror, cycles, many in group:
        fixed[mirror] += many * prod(rule.fixed(each, mirror) for rule, each in zip(rules, cycles, strict=True))
    rotations = sum(many for mirror, _, many in group if not mirror)
    turns, achiral = fixed[False] // rotations, fixed[True] // rotations
    return {"turns": turns, "all": (turns + achiral) // 2, "achiral": achiral, "chiral": turns - achiral}[asked]


def acting_on(motions: Iterable[Motion], parts: Sequence[Sequence[Point]]) -> Group:
    tally = Counter((mirror, tuple(_cycles(move, part) for part in parts)) for mirror, move in motions)
    return [(mirror, cycles, many) for (mirror, cycles), many in tally.items()]


@cache
def symmetries(shape: str, sides: int, parts: tuple[str, ...]) -> Group:
    return acting_on(_motions(shape, sides), [parts_of(shape, sides)[part] for part in parts])


@cache
def parts_of(shape: str, sides: int) -> dict[str, list[Point]]:
    """The centres of the parts: in space, or as (half steps around the axis, height) with -1 for the axis itself."""
    if not sides:
        one, two, three = ([p for p in product((-1, 0, 1), repeat=3) if p.count(0) == zeros] for zeros in (2, 1, 0))
        if shape == "tetrahedron":
            vertices, faces = ([p for p in three if prod(p) == side] for side in (1, -1))
            return {"vertices": vertices, "edges": one, "faces": faces}
        vertices, faces = (three, one) if shape == "cube" else (one, three)
        return {"vertices": vertices, "edges": two, "faces": faces}

    def ring(offset: int, *heights: int) -> list[Point]:
        return list(product(range(offset, 2 * sides, 2), heights))

    poles: list[Point] = [(-1, -1), (-1, 1)]
    return {
        "polygon": {"vertices": ring(0, 0), "sides": ring(1, 0)},
        "pyramid": {
            "vertices": [*ring(0, 0), poles[1]],
            "edges": ring(1, 0) + ring(0, 1),
            "faces": [*ring(1, 1), poles[0]],
        },
        "prism": {"vertices": ring(0, -1, 1), "faces": ring(1, 0) + poles, "lateral edges": ring(0, 0)},
        "bipyramid": {"vertices": ring(0, 0) + poles, "faces": ring(1, -1, 1)},
    }[shape]


def _motions(shape: str, sides: int) -> list[Motion]:
    if sides:
        flips = (1, -1) if shape in ("prism", "bipyramid") else (1,)
        every = product(range(sides), (1, -1), flips)
        return [(way != flip, partial(_about_axis, sides, turn, way, flip)) for turn, way, flip in every]
    return [
        (prod(signs) * (b - a) * (c - a) * (c - b) < 0, partial(_in_space, (a, b, c), signs))
        for (a, b, c), signs in product(permutations(range(3)), product((1, -1), repeat=3))
        if shape != "tetrahedron" or prod(signs) == 1
    ]


def _about_axis(sides: int, turn: int, way: int, flip: int, point: Point) -> Point:
    return -1 if point[0] < 0 else (way * point[0] + 2 * turn) % (2 * sides), flip * point[1]


def _in_space(axes: Point, signs: Point, point: Point) -> Point:
    return tuple(sign * point[axis] for axis, sign in zip(axes, signs, strict=True))


def _cycles(move: Callable[[Point], Point], points: Sequence[Point]) -> Cycles:
    seen: set[Point] = set()
    lengths = []
    for point in points:
        before = len(seen)
        while point not in seen:
            seen.add(point)
            point = move(point)
        lengths.append(len(seen) - before)
    return tuple(sorted(filter(None, lengths)))


@lru_cache(maxsize=4096)
def _marked(counts: tuple[int, ...], cycles: Cycles) -> int:
    ways = Counter({counts: 1})
    for length in cycles:
        for left, many in list(ways.items()):
            for index, count in enumerate(left):
                if count >= length:
                    ways[(*left[:index], count - length, *left[index + 1 :])] += many
    return ways[(0,) * len(counts)]
