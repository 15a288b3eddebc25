"""Counting designs up to rotation and reflection."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import ClassVar, Self

from math_gym.episode.generated import Rng

from ._scenarios import Scenario, colours, names, staged, stock
from ._symmetry_groups import (
    Free,
    Marks,
    Point,
    Proper,
    Rule,
    Total,
    acting_on,
    count_classes,
    parts_of,
    symmetries,
)
from ._symmetry_words import marking, question, rule_clause
from ._templated import Kinds, TemplatedFamily

_MOST_DESIGNS = 6000
_MARKS = ((1,), (2,), (3,), (4,), (1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (2, 1, 1))
_POLYGONS = {3: "triangle", 4: "square", 5: "pentagon", 6: "hexagon", 7: "heptagon", 8: "octagon", 9: "nonagon"}
_POLYGONS |= {10: "decagon", 12: "dodecagon"}
_SOLIDS = (
    *(("tetrahedron", 0), ("cube", 0), ("octahedron", 0), ("pyramid", 4), ("pyramid", 5), ("pyramid", 6)),
    *(("prism", 3), ("prism", 4), ("prism", 5), ("prism", 6), ("bipyramid", 3), ("bipyramid", 5)),
)


@dataclass(frozen=True)
class Board(Scenario):
    sides: tuple[int, ...]
    hole: tuple[int, ...]
    notched: bool
    """Whether a block of the hole's size is cut from each corner, rather than one from the centre."""
    marks: tuple[int, ...]
    apart: bool
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        rows = rng.integer(4, 13)
        sides = (rows, rng.integer(rows, 18))
        margins, notched = [rng.integer(1, (side - 1) // 2) for side in sides], rng.integer(0, 1) == 1
        hole = tuple(each if notched else side - 2 * each for side, each in zip(sides, margins, strict=True))
        marks = rng.choice(((2,), (2,), (2,), (1, 1), (3,) if rows < 6 and level == 1 else (2,)))
        return cls(sides, hole, notched, marks, level > 1, rng.choice(("turns", "all", "all")))

    def value(self) -> int | None:
        if self.sides[0] * self.sides[1] - self.hole[0] * self.hole[1] * (4 if self.notched else 1) > 128:
            return None
        every = product(*(range(1 - side, side, 2) for side in self.sides))
        cells = [cell for cell in every if not all(map(self._cut, cell, self.sides, self.hole))]
        swaps = (1, -1) if self.sides[0] == self.sides[1] and self.hole[0] == self.hole[1] else (1,)
        motions = [(x * y * swap < 0, partial(_moved, x, y, swap)) for x, y, swap in product((1, -1), (1, -1), swaps)]
        designs = count_classes(acting_on(motions, [cells]), [Marks(self.marks)], self.asked)
        if not self.apart or designs > 2 * self.heights.stop:
            return designs
        # Two adjacent marks amount to one point between them: midway if they are alike, and nearer the first if not.
        present, weight = set(cells), len(self.marks)
        pairs = [((x, y), (x + dx, y + dy)) for x, y in cells for dx, dy in ((2, 0), (-2, 0), (0, 2), (0, -2))]
        between = {(weight * x + near[0], weight * y + near[1]) for (x, y), near in pairs if near in present}
        return designs - count_classes(acting_on(motions, [sorted(between)]), [Marks((1,))], self.asked)

    def pose(self, rng: Rng) -> tuple[str, str]:
        whole, cell = rng.choice((("plaque", "cell"), ("patio", "slab"), ("stencil", "square"), ("rug", "patch")))
        sides, hole = (f"${rows} \\times {columns}$" for rows, columns in (self.sides, self.hole))
        block = f"a block of {hole} at each corner" if self.notched else f"the central {hole} block"
        same, subject = question(self.asked, True, rng)
        return (
            f"A {whole} is <<formed;;made>> from a grid of {sides} unit squares by <<removing;;cutting out;;leaving "
            f"out>> {block} (rows by columns in both cases). "
            f"{marking(self.marks, 'its ' + cell + ('es' if cell == 'patch' else 's'), colours(rng, 2))}. "
            f"{'<<These two may not share a side;;The two cannot have an edge in common>>. ' * self.apart}{same}",
            subject,
        )

    def ideas(self) -> int:
        return 1 + self.apart

    def _cut(self, offset: int, side: int, hole: int) -> bool:
        """Whether a line of cells, so many half units from the middle, meets what is removed."""
        return abs(offset) > side - 2 * hole if self.notched else abs(offset) < hole


@dataclass(frozen=True)
class Ring(Scenario):
    """Special beads are the corners of a polygon, whose sides are the runs of plain beads."""

    marks: tuple[int, ...]
    plain: int
    least: int
    most: int | None
    asked: str

    @classmethod
    def draw(cls, rng: Rng, level: int) -> Self:
        marks = rng.choice(((3,), (3,), (4,), (4,), (2, 1), (2, 2), (3, 1), (5,), *(((6,), (3, 2)) * (level > 2))))
        if level > 2:
            gaps = _total(rng, sum(marks))
            return cls(marks, gaps.total, gaps.low, gaps.high, "chiral" if level == 5 else "turns")
        least, spare = rng.integer(1, 20) * (level > 1), rng.integer(5, {3: 64, 4: 26, 5: 16}[sum(marks)])
        return cls(marks, least * sum(marks) + spare, least, None, rng.choice(("turns", "all")))

    def value(self) -> int:
        group = symmetries("polygon", sum(self.marks), ("vertices", "sides"))
        corners = Marks(self.marks)
        return count_classes(group, [corners, Total(self.least, self.most or self.plain, self.plain)], self.asked)

    def pose(self, rng: Rng) -> tuple[str, str]:
        opening, thing = rng.choice(
            (
                ("A bracelet is strung with {}, evenly spaced", "bead"),
                ("A wreath carries {} at equal intervals around a circle", "bulb"),
                ("Equally spaced around the rim of a round cake are {}", "candle"),
                ("The circular edge of a brooch is set with {} at equal distances", "gem"),
            )
        )
        plain, *special = colours(rng, len(self.marks) + 1)
        setting = opening.format(stock((self.plain, *self.marks), (plain, *special), thing))
        setting += f"<<, those of one color being identical;;. {thing}s of a color are alike>>."
        if self.least:
            size = f"at least ${self.least}$" + (f" and at most ${self.most}$" if self.most else "")
            setting += (
                f" <<Going around, each;;Clockwise, every>> {thing} that is not {plain} <<must be;;is>> followed by "
                f"{size} {plain} one{'s' * ((self.most or self.least) > 1)} before the next that is not."
            )
        same, subject = question(self.asked, True, rng)
        return f"{setting} {same}", subject

    def ideas(self) -> int:
        return 1 + bool(self.least) + bool(self.most) + (self.asked == "chiral")


@dataclass(frozen=True)
class Figure(Scenario):
    """A polygon or a solid, with a rule for each of one or two kinds of part."""

    heights: ClassVar[range] = range(31, 1500)
    shape: str
    sides: int
    rules: tuple[tuple[str, Rule], ...]
    asked: str

    @classmethod
    def polygon(cls, rng: Rng, level: int) -> Self:
        sides = (
            rng.choice((3, 4, 4, 5, 6, 6, 7, 8, 9, 10, 12)) if level == 1 else rng.integer(3, 6 if level == 3 else 5)
        )
        first, second = rng.shuffled(("vertices", "sides"))
        rules: dict[str, Rule] = {first: _simple(rng, sides) if level == 1 else _total(rng, sides)}
        if level in (1, 4):
            rules[second] = Proper(rng.integer(3, 5)) if level == 4 and rng.integer(0, 1) else _simple(rng, sides)
        return cls("polygon", sides, tuple(sorted(rules.items())), "turns" if level < 3 else "all")

    @classmethod
    def solid(cls, rng: Rng, level: int) -> Self:
        shape, sides = rng.choice(_SOLIDS)
        sizes = {part: len(points) for part, points in parts_of(shape, sides).items()}
        first = rng.choice([part for part, size in sizes.items() if size <= 8])
        second = rng.choice([part for part in sizes if part != first])
        rules: dict[str, Rule] = {first: _simple(rng, sizes[first]) if level == 3 else _total(rng, sizes[first])}
        if level != 4:
            rules[second] = _simple(rng, sizes[second]) if level == 3 else Marks(rng.choice(_MARKS[:2]))
        asked = rng.choice(("achiral", "chiral")) if level == 5 else "turns"
        return cls(shape, sides, tuple(sorted(rules.items())), asked)

    def value(self) -> int | None:
        group = symmetries(self.shape, self.sides, tuple(part for part, _ in self.rules))
        rules = [rule for _, rule in self.rules]
        if self.asked == "achiral" and count_classes(group, rules, "turns") > _MOST_DESIGNS:
            return None
        return count_classes(group, rules, self.asked)

    def pose(self, rng: Rng) -> tuple[str, str]:
        (name,), palette = names(rng, 1), colours(rng, 6)
        rules = [
            rule_clause(rule, f"its {part}", palette[3 * index :])
            for index, (part, rule) in enumerate(rng.shuffled(self.rules))
        ]
        same, subject = question(self.asked, self.shape == "polygon", rng)
        thing = (
            "<<badge;;coaster;;medallion;;logo>>"
            if self.shape == "polygon"
            else "<<ornament;;paperweight;;toy;;pendant>>"
        )
        opening = f"<<{name}'s {thing} is;;Each {thing} in a workshop is shaped like;;{name} is decorating>>"
        return f"{opening} {self._name()}. {'<<. ;;, and >>'.join(rules)}. {same}", subject

    def ideas(self) -> int:
        steps = sum(1 + isinstance(rule, Total) for _, rule in self.rules)
        return steps + (self.shape != "polygon") + (self.asked != "turns")

    def _name(self) -> str:
        if not self.sides:
            return "a cube" if self.shape == "cube" else f"a regular {self.shape}"
        base = {3: "an equilateral ", 4: "a "}.get(self.sides, "a regular ") + _POLYGONS[self.sides]
        return {
            "polygon": base,
            "pyramid": f"a right pyramid whose base is {base}",
            "prism": f"a right prism on {base}" + " base, taller than it is wide" * (self.sides == 4),
            "bipyramid": f"the solid made by gluing two congruent right pyramids along their common base, {base}",
        }[self.shape]


class SymmetricColourings(TemplatedFamily):
    """Count the designs on a ring, a board, a polygon or a solid, where those that a symmetry relates are the same.

    The levels go from flat figures to solids, and add side conditions such as spacing or a given sum of
    bounded labels. The last asks how many designs match their own mirror image, or how many do not.
    """

    name = "symmetric_colourings"

    def kinds(self) -> Kinds:
        return staged(
            {
                1: ((Board.draw, 4), (Board.draw, 4), (Ring.draw, 1), (Figure.polygon, 3)),
                2: ((Board.draw, 2), (Ring.draw, 2), (Figure.polygon, 2)),
                3: ((Figure.solid, 1), *((Figure.polygon, 3), (Ring.draw, 3)) * 2),
                4: ((Figure.polygon, 3), (Figure.solid, 2)),
                5: ((Ring.draw, 2), (Figure.solid, 2)),
            }
        )


def _moved(x: int, y: int, swap: int, cell: Point) -> Point:
    return (x * cell[0], y * cell[1])[::swap]


def _simple(rng: Rng, size: int) -> Rule:
    if size <= 6 and rng.integer(0, 2) == 0:
        return Free(rng.integer(2, 9 - size))
    return Marks(rng.choice([marks for marks in _MARKS if sum(marks) < size]))


def _total(rng: Rng, size: int) -> Total:
    """Both bounds matter."""
    low, width = rng.integer(1, 20), rng.integer(2, {3: 30, 4: 16, 5: 9, 6: 6}.get(size, 4))
    return Total(low, low + width, size * low + rng.integer(width + 1, min(3 * width + 2, (size - 1) * width - 1)))
