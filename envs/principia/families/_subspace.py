"""A subspace that is reached by kernels, intersections, eigenspaces and orthogonal complements."""

from dataclasses import dataclass
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero
from ._lattices import Vector, combination, identity, inner, kernel, random_vector, reduced

_DIMENSION = 4
_LARGEST_ENTRY = 20
_REQUESTS = {
    1: "the kernel of $A$",
    2: r"the subspace $U \cap W$",
    3: "the eigenspace of $A$ that belongs to its repeated eigenvalue",
    4: r"the subspace $U \cap W$",
    5: r"the orthogonal complement of $U \cap W$ within $W$, for the standard inner product",
}


@dataclass(frozen=True)
class Spaces:
    level: int
    rows: tuple[Vector, ...]
    """Of the matrix, or at level 2 the vectors that span U."""
    others: tuple[Vector, ...]
    """The vectors that span W, if there is one."""
    eigenvalue: int


class Subspace(Family[Spaces]):
    """A subspace of four-dimensional space, as the span of a basis.

    The levels go from a kernel to an intersection of spans and the eigenspace of a repeated eigenvalue. Above those,
    the eigenspace is intersected with a span, and then the result's orthogonal complement in that span is found.
    """

    name = "subspace"

    def draw(self, rng: Rng, level: int) -> Spaces | None:
        eigenvalue, rows = _diagonalisable(rng) if level > 2 else (0, _vectors(rng, 2 if level == 1 else 3))
        if level == 1:
            rows = rng.shuffled([*rows, combination((nonzero(rng, 2), nonzero(rng, 2)), rows)])
        others = _vectors(rng, rng.integer(2, 3) if level == 2 else 3) if level in (2, 4, 5) else []
        if level > 2 and any(_shows_eigenvalue(each) for each in (rows, list(zip(*rows, strict=True)))):
            return None
        is_small = all(abs(entry) <= _LARGEST_ENTRY for row in rows for entry in row)
        return Spaces(level, tuple(rows), tuple(others), eigenvalue) if is_small else None

    def solve(self, parameters: Spaces) -> Solution | None:
        level, rows, others = parameters.level, parameters.rows, parameters.others
        # Each space is held as the vectors that it is orthogonal to, so that to intersect is to join lists.
        normals = kernel(rows) if level == 2 else list(rows)
        if level > 2:
            normals = [combination((1, -parameters.eigenvalue), pair) for pair in zip(rows, identity(4), strict=True)]
        walls = kernel(others) if others else []
        basis = kernel(normals + walls)
        if len(basis) != {2: len(others) - 1, 4: 1, 5: 1}.get(level, 2):
            return None
        if level == 5:
            basis = kernel(basis + walls)
        normals = kernel(basis)
        shown = [*rows, *others, *(zip(*rows, strict=True) if level > 2 else ()), *identity(_DIMENSION)]
        if any(not any(inner(normal, each) for normal in normals) for each in shown):
            return None  # part of the answer could be copied or guessed
        basis = reduced(basis)
        return Solution(_span(basis)) if all(abs(entry) < 100 for each in basis for entry in each) else None

    def state(self, parameters: Spaces, rng: Rng) -> str:
        level = parameters.level
        matrix = latex.matrix(map(str, row) for row in parameters.rows)
        lines = [f"U = {_span(list(parameters.rows))}" if level == 2 else f"A = {matrix}"]
        if parameters.others:
            lines.append(f"W = {_span(list(parameters.others))}")
        opening = rng.choice((r"Work in $\mathbb{R}^4$, and let", r"In the real vector space $\mathbb{R}^4$, let"))
        shown = latex.display(r", \qquad ".join(lines) + ".")
        action = "Here $A$ acts on column vectors. " if level != 2 else ""
        eigenspace = f"Let $U$ be {_REQUESTS[3]}. " if level > 3 else ""
        form = rng.choice(
            (
                "Give the answer as the span of a basis, listing the entries of each vector.",
                "Write it as the span of a basis, with explicit entries.",
                "Express it as the span of a basis, with each vector written out in full.",
            )
        )
        return f"{opening}{shown}{action}{eigenspace}{rng.choice(('Find', 'Determine'))} {_REQUESTS[level]}. {form}"

    def size(self, parameters: Spaces) -> int:
        """The number of linear systems and characteristic equations to solve."""
        return (1, 2, 2, 3, 4)[parameters.level - 1]

    def key(self, parameters: Spaces) -> str:
        rows = parameters.rows if parameters.level > 2 else sorted(parameters.rows)
        return repr((rows, sorted(parameters.others)))


def _vectors(rng: Rng, count: int) -> list[Vector]:
    """Independent, and each with no common factor."""
    while True:
        vectors = [random_vector(rng, _DIMENSION, 3) for _ in range(count)]
        if all(gcd(*each) == 1 for each in vectors) and len(kernel(vectors)) == _DIMENSION - count:
            return vectors


def _diagonalisable(rng: Rng) -> tuple[int, list[Vector]]:
    """An eigenvalue, and a matrix that has it twice beside two others."""
    repeated, *simple = rng.sample(range(-4, 6), 3)
    rows = [[0] * _DIMENSION for _ in range(_DIMENSION)]
    for at, value in enumerate(rng.shuffled([repeated, repeated, *simple])):
        rows[at][at] = value
    cycle = rng.shuffled(range(_DIMENSION))
    steps = [(cycle[at], cycle[at - 1]) for at in range(_DIMENSION)] + [(cycle[0], cycle[2]), (cycle[1], cycle[3])]
    for target, source in steps:  # a row operation and its inverse on the columns keep the eigenvalues
        times = rng.choice((-1, 1, 1, -1, 2, -2))
        rows[target] = [a + times * b for a, b in zip(rows[target], rows[source], strict=True)]
        for row in rows:
            row[source] -= times * row[target]
    return repeated, [tuple(row) for row in rows]


def _shows_eigenvalue(rows: list[Vector]) -> bool:
    return any(not any(row[:at] + row[at + 1 :]) for at, row in enumerate(rows))


def _span(vectors: list[Vector]) -> str:
    return rf"\operatorname{{span}}\{{{', '.join(map(str, vectors))}\}}"
