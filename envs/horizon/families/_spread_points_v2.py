"""Lattice points of a cube of high dimension, as far apart as the words of a classical code.

The code is moved by a random symmetry of the cube. A few of its words are given as points already placed, so that a
solver's own copy of the code has to be moved onto them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import mul

from math_gym.episode.generated import Family, Rng, Solution

from ._solutions import record_solution

_CUBES = (
    r"A *site* is a point of $\mathbb{{Z}}^{{{dimension}}}$ whose coordinates are all in ${values}$. These sites are "
    "taken, and each is written as the string of its coordinates:",
    "Call a point of the grid ${values}^{{{dimension}}}$ a *site*. Beacons already stand at the following sites, whose "
    "coordinates are written without commas:",
    "The *sites* are the points of ${values}^{{{dimension}}}$. The sites below are occupied. Each line gives one of "
    "them, with a digit for each coordinate.",
)
_REQUESTS = (
    "Choose ${count}$ more sites so that, among all ${total}$, the squared distance between any two is greater than "
    "${record}$.",
    "Add ${count}$ sites to these, to make ${total}$ in which the smallest squared distance between two exceeds "
    "${record}$.",
    "Find ${count}$ further sites such that no two of the ${total}$ have a squared distance of ${record}$ or less.",
)
_FORMAT = """The metric is the smallest squared Euclidean distance between two of the sites, the given ones included. \
Answer in this form:

```python
def proposed_solution():
    return [[...], ...]  # the new sites only, each as a list of integers
```"""


@dataclass(frozen=True)
class _Code:
    words: Callable[[], Sequence[str]]
    distance: int
    """The least squared distance between two words."""
    totals: tuple[int, int] | None = None
    """The range of the number of points to ask for. By default it is every word."""
    side: int = 1


def _conference_rows(prime: int) -> list[list[int]]:
    """Paley's matrix: a border, and the quadratic characters of the differences. Its rows are orthogonal."""
    squares = {each * each % prime for each in range(prime)}
    character = [0] + [1 if each in squares else -1 for each in range(1, prime)]
    return [[0] + [1] * prime] + [[character[-1], *character[-row:], *character[:-row]] for row in range(prime)]


def _hadamard_rows(order: int) -> list[list[int]]:
    """By Paley's two constructions, and by doubling."""
    if order in _PALEY_ORDERS:
        return [[each or 1 for each in row] for row in _conference_rows(order - 1)]
    if order % 8 == 0:
        return [row + [sign * each for each in row] for row in _hadamard_rows(order // 2) for sign in (1, -1)]
    blocks = {0: ((1, -1), (-1, -1)), 1: ((1, 1), (1, -1)), -1: ((-1, -1), (-1, 1))}
    rows = _conference_rows(order // 2 - 1)
    return [[entry for each in row for entry in blocks[each][half]] for row in rows for half in (0, 1)]


@cache
def _cross(rows: Callable[[int], list[list[int]]], argument: int, side: int) -> list[str]:
    """Orthogonal rows and their negatives, as points of the cube."""
    digits = {-1: "0", 0: "1", 1: str(side)}
    return ["".join(digits[sign * each] for each in row) for row in rows(argument) for sign in (1, -1)]


def _hadamard(order: int) -> _Code:
    return _Code(partial(_cross, _hadamard_rows, order, 1), order // 2)


def _conference(prime: int) -> _Code:
    return _Code(partial(_cross, _conference_rows, prime, 2), 2 * prime, side=2)


def _shortened(code: _Code, totals: tuple[int, int] | None = None) -> _Code:
    """The half of a binary code that starts with 0, less that coordinate."""
    return _Code(cache(lambda: [word[1:] for word in code.words() if word[0] == "0"]), code.distance, totals)


def _punctured(code: _Code) -> _Code:
    return _Code(cache(lambda: [word[1:] for word in code.words()]), code.distance - 1, code.totals)


@cache
def _extended_cyclic(taps: tuple[int, ...], period: int, modulus: int) -> list[str]:
    """The sequences of a linear recurrence modulo 2 or 4, each after a 0, plus each constant.

    A digit modulo 4 becomes two bits, by Gray's map.
    """
    sequence = [0] * (len(taps) - 1) + [1]
    while len(sequence) < period + len(taps):
        sequence.append(sum(map(mul, taps, sequence[-len(taps) :])) % modulus)
    generators = [[1] * (period + 1)] + [[0, *sequence[start : start + period]] for start in range(len(taps))]
    # A word is a number with a hexadecimal digit for each coordinate, so that one sum adds them all.
    mask, words = int(str(modulus - 1) * (period + 1), 16), [0]
    for generator in (int("".join(map(str, each)), 16) for each in generators):
        words = [(word + times * generator) & mask for times in range(modulus) for word in words]
    texts = [f"{word:0{period + 1}x}" for word in words]
    if modulus == 2:
        return texts
    high, low = str.maketrans("0123", "0011"), str.maketrans("0123", "0110")
    return [text.translate(high) + text.translate(low) for text in texts]


_PALEY_ORDERS = (12, 20, 24, 44, 48, 60, 68, 72, 80, 84)
_GOLD = _Code(partial(_extended_cyclic, (1, 0, 0, 1, 0, 1, 1, 0, 1, 1), 31, 2), 12, (1050, 1200))
_KASAMI = _Code(partial(_extended_cyclic, (1, 1, 1, 0, 1, 0, 1, 0, 1), 63, 2), 28, (600, 1000))
_KERDOCK = _Code(partial(_extended_cyclic, (1, 2, 1, 0, 0), 31, 4), 28, (1050, 1200))
_SHORT_KERDOCK = _shortened(_KERDOCK, (1050, 1200))

# For each level: the number of points that are given, and the codes. The totals of level 5 are beyond the subcodes
# that level 4 has in the same dimensions.
_LEVELS = {
    1: (2, [_hadamard(12), _shortened(_hadamard(12)), _shortened(_hadamard(20)), _conference(5), _conference(13)]),
    2: (2, [code for order in _PALEY_ORDERS[3:] for code in (_hadamard(order), _shortened(_hadamard(order)))]),
    3: (3, [*map(_hadamard, (56, 76, 88)), *map(_conference, (37, 41, 53, 61, 73))]),
    4: (3, [_GOLD, _KASAMI, _punctured(_KASAMI), _shortened(_GOLD, (600, 1000)), _shortened(_KASAMI, (400, 512))]),
    5: (3, [_KERDOCK, _punctured(_KERDOCK), _SHORT_KERDOCK, _shortened(_SHORT_KERDOCK, (600, 1000))]),
}


@dataclass(frozen=True)
class Placement:
    code: _Code
    given: tuple[int, ...]
    """Indices into the code's words."""
    count: int
    axes: tuple[tuple[int, int], ...]
    """The symmetry: for each coordinate, the one that it is taken from, and whether it is reflected."""

    def points(self, indices: Sequence[int]) -> list[str]:
        words = self.code.words()
        joined = "".join(words[index] for index in indices)
        digits = "012"[: self.code.side + 1]
        copies = joined, joined.translate(str.maketrans(digits, digits[::-1]))
        columns = [copies[reflected][axis :: len(self.axes)] for axis, reflected in self.axes]
        by_column = "".join(columns)
        return [by_column[row :: len(indices)] for row in range(len(indices))]


class SpreadPoints(Family[Placement]):
    """Lattice points of a cube of high dimension, to be added to a few given ones and kept as far apart as a good code.

    Level 1 is small enough to search. Level 2 takes quadratic residues, and level 3 a conference matrix or a Hadamard
    matrix built in two steps. Level 4 takes a cyclic code from a field of 32 or 64 elements, and level 5 one of
    Kerdock's nonlinear codes.
    """

    name = "spread_points"
    version = 2

    def draw(self, rng: Rng, level: int) -> Placement:
        given, codes = _LEVELS[level]
        code = rng.choice(codes)
        words = code.words()
        total = rng.integer(*code.totals) if code.totals else len(words)
        axes = tuple((axis, rng.integer(0, 1)) for axis in rng.shuffled(range(len(words[0]))))
        return Placement(code, tuple(rng.sample(range(len(words)), given)), total - given, axes)

    def solve(self, parameters: Placement) -> Solution:
        code = parameters.code
        others = [index for index in range(len(code.words())) if index not in parameters.given]
        packed = sorted(int(point, code.side + 1) for point in parameters.points(others[: parameters.count]))
        base, last = code.side + 1, len(parameters.axes) - 1
        winner = f"[[point // {base} ** k % {base} for k in range({last}, -1, -1)] for point in {packed}]"
        cube = {"count": parameters.count, "side": code.side, "given": parameters.points(parameters.given)}
        return record_solution(winner, code.distance - 1, cube, validator="spread_points_v2")

    def state(self, parameters: Placement, rng: Rng) -> str:
        values = r"\{0, 1\}" if parameters.code.side == 1 else r"\{0, 1, 2\}"
        cube = rng.choice(_CUBES).format(dimension=len(parameters.axes), values=values)
        given = "\n".join(f"- {point}" for point in parameters.points(parameters.given))
        request = rng.choice(_REQUESTS).format(
            count=parameters.count, total=self.size(parameters), record=parameters.code.distance - 1
        )
        return f"{cube}\n\n{given}\n\n{request}\n\n{_FORMAT}"

    def size(self, parameters: Placement) -> int:
        return parameters.count + len(parameters.given)

    def key(self, parameters: Placement) -> str:
        return repr((sorted(parameters.points(parameters.given)), parameters.count, parameters.code.distance))
