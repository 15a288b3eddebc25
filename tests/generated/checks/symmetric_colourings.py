"""List every design, and sort the list into classes. Symmetries are found from coordinates, and no cycle is counted."""

import re
from functools import cache
from itertools import combinations, permutations, product

import numpy as np
from generated.checks._counting import after, checker, numbers, stock

_SIDES = {"triangle": 3, "square": 4, "pentagon": 5, "hexagon": 6, "heptagon": 7, "octagon": 8, "nonagon": 9}
_SIDES |= {"decagon": 10, "dodecagon": 12}


def _answer(text, turned, mirrored):
    """From each design's least image under rotations, and under the other symmetries."""
    pairs = set(zip(turned, mirrored, strict=True))
    if "own mirror image" in text:
        return sum((one == other) == ("that match" in text) for one, other in pairs)
    return len({min(pair) for pair in pairs}) if "reflection" in text else len(pairs)


def _classes(text, motions, parts):
    """A part is its points and the list of its designs. A motion is a matrix."""
    least = {}
    for matrix in motions:
        codes = np.zeros(1, np.int64)
        for points, designs in parts:
            distances = np.linalg.norm((points @ matrix)[:, None] - points, axis=2)
            assert distances.min(axis=1).max() < 1e-9
            images = np.array(designs, np.int8)[:, distances.argmin(axis=1)]
            ranks = np.unique(np.ascontiguousarray(images).view(f"V{len(points)}").ravel(), return_inverse=True)[1]
            codes = (codes[:, None] * len(designs) + ranks).ravel()
        side = np.linalg.det(matrix) > 0
        least[side] = np.minimum(least.get(side, codes), codes)
    return _answer(text, least[True].tolist(), least[False].tolist())


def _marked(size, counts):
    designs = [(0,) * size]
    for colour, count in enumerate(counts, 1):
        designs = [
            tuple(colour if index in chosen else each for index, each in enumerate(design))
            for design in designs
            for chosen in combinations([index for index in range(size) if not design[index]], count)
        ]
    return designs


def _with_sum(size, low, high, total):
    if not size * low <= total <= size * high:
        return []
    if not size:
        return [()]
    firsts = range(low, min(high, total) + 1)
    return [(first, *rest) for first in firsts for rest in _with_sum(size - 1, low, high, total - first)]


def _board(text):
    rows, columns, high, wide = numbers(text)[:4]
    centres = np.array(list(product(range(rows), range(columns)))) - [(rows - 1) / 2, (columns - 1) / 2]
    cells = centres[(abs(centres) > [high / 2, wide / 2]).any(axis=1)]
    if "each corner" in text:
        cells = centres[(abs(centres) < [rows / 2 - high, columns / 2 - wide]).any(axis=1)]
    assert len(cells) == rows * columns - high * wide * (4 if "each corner" in text else 1)
    every = [np.diag(signs)[::order] for signs in product((1, -1), repeat=2) for order in (1, -1)]
    motions = [each for each in every if _points(cells @ each) == _points(cells)]
    designs = _marked(len(cells), after(r"exactly (\d.*?)(?:rest|others)", text))
    if re.search(r"may not share a side|cannot have an edge", text):
        designs = [each for each in designs if abs(np.subtract(*cells[np.flatnonzero(each)])).sum() > 1]
    return _classes(text, motions, [(cells, designs)])


def _points(array):
    return {tuple(point) for point in array.round(6).tolist()}


def _ring(text):
    plain, *counts = stock(text.split(". ")[0]).values()
    low, high = [*after(r"followed by (.*?) before", text), plain][:2] if "followed by" in text else (0, plain)
    orders = set(permutations("".join(letter * count for letter, count in zip("ab", counts, strict=False))))
    rings = [
        "".join(bead + "p" * gap for bead, gap in zip(order, gaps, strict=True))
        for order, gaps in product(orders, _with_sum(sum(counts), low, high, plain))
    ]

    def least(ring):
        return min(ring[start:] + ring[:start] for start, bead in enumerate(ring) if bead == "a")

    return _answer(text, [least(ring) for ring in rings], [least(ring[::-1]) for ring in rings])


@cache
def _solid(shape, sides):
    """The centres of its parts, and its symmetries."""
    ring = [(np.cos(2 * np.pi * step / sides), np.sin(2 * np.pi * step / sides)) for step in range(sides)]
    signs = list(product((1, -1), repeat=3))
    corners = {
        "tetrahedron": [each for each in signs if np.prod(each) > 0],
        "cube": signs,
        "octahedron": [*np.eye(3), *-np.eye(3)],
        "prism": [(x, y, z) for x, y in ring for z in (2, -2)],
        "pyramid": [*((x, y, 0) for x, y in ring), (0, 0, 3)],
        "gluing": [*((x, y, 0) for x, y in ring), (0, 0, 3), (0, 0, -3)],
    }[shape]
    corners = np.array(corners) - np.mean(corners, axis=0)
    faces = set()
    for a, b, c in combinations(corners, 3):
        heights = ((corners - a) @ np.cross(b - a, c - a)).round(9)
        if heights.min() == 0 or heights.max() == 0:
            faces.add(frozenset(np.flatnonzero(heights == 0).tolist()))
    edges = [one & other for one, other in combinations(faces, 2) if len(one & other) == 2]
    parts = {"vertices": corners}
    for name, sets in (("faces", faces), ("edges", edges)):
        parts[name] = np.array([corners[list(each)].mean(axis=0) for each in sets])
    parts["lateral edges"] = parts["edges"][abs(parts["edges"][:, 2]) < 1e-9]
    frame = next(np.array(each) for each in combinations(corners, 3) if abs(np.linalg.det(each)) > 1e-6)
    every = np.linalg.inv(frame) @ np.array(list(permutations(corners, 3)))
    rigid = every[abs(every @ every.transpose(0, 2, 1) - np.eye(3)).max(axis=(1, 2)) < 1e-9]
    return parts, [each for each in rigid if _points(corners @ each) == _points(corners)]


def _polygon(sides):
    angles = 2 * np.pi * np.arange(sides) / sides
    corners = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    motions = [np.array([[x, y], [-y * way, x * way]]) for x, y in corners for way in (1, -1)]
    return {"vertices": corners, "sides": (corners + np.roll(corners, 1, axis=0)) / 2}, motions


def _figure(text):
    opening = text.split(". ")[0]
    sides = next((count for name, count in _SIDES.items() if re.search(rf"\b{name}", opening)), 0)
    shape = re.search(r"gluing|tetrahedron|cube|octahedron|prism|pyramid", opening)
    points, motions = _solid(shape[0], sides) if shape else _polygon(sides)
    parts = []
    starts = r"(?:each|exactly \d+) of its "
    for clause, name in re.findall(rf"({starts}(lateral edges|\w+).*?)(?=\. |{starts})", text):
        size, given = len(points[name]), numbers(clause)
        if clause.startswith("exactly"):
            designs = _marked(size, given)
        elif "an integer" in clause:
            designs = _with_sum(size, *given)
        else:
            designs = list(product(range(given[0]), repeat=size))
        if "adjacent" in clause:
            assert not shape
            designs = [each for each in designs if all(each[index] != each[index - 1] for index in range(size))]
        parts.append((points[name], designs))
    return _classes(text, motions, parts)


confirms = checker(
    (r"unit squares", _board),
    (r"being identical|of a color are alike", _ring),
    (r"^(?!.*unit squares).* of its ", _figure),
)
