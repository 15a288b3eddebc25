"""Counterexamples to conjectures on coloured and on directed graphs."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations
from typing import Any

from . import _encodings as encodings
from . import _read as read
from ._adjacency import MAX_LISTED, first_true, oriented_graph
from ._frame import Invalid, validator

MAX_T = 50
MAX_VERTICES = 5000

_COLOURING = ("color_matrix", "matrix", "coloring", "colors", "edge_colors", "C")
_MARKS = ("", ".", "*", "x", "X", "-")
_NUMBERS = {str(number): number for number in range(-1, 10)}


@validator("erdos_811", limits=f"t up to {MAX_T}", shares=(1, 1, 1, 1, 1, 1))
def no_rainbow_hexagon(answer: object, *, shares: Sequence[int]) -> None:
    """Each vertex has `t * shares[c]` edges of colour c, and no 6-cycle has all six colours."""
    import numpy as np

    rows = read.items(read.field(answer, *_COLOURING, bare=True), "matrix", (1, 6 * MAX_T + 1), encodings.keep)
    t, rest = divmod(len(rows) - 1, sum(shares))
    if rest or t % 2 or not t:
        raise Invalid(f"the order must be {sum(shares)}t + 1 for a positive even t, not {len(rows)}")
    read.declared(answer, "t", t)
    colours = np.array([_colour_row(row, index, len(rows)) for index, row in enumerate(rows)])
    if pair := first_true(colours != colours.T):
        raise Invalid(f"the matrix is not symmetric at {pair}")
    for colour, share in enumerate(shares):
        degrees = (colours == colour).sum(axis=1)
        if vertex := first_true(degrees != t * share):
            raise Invalid(f"vertex {vertex[0]} has {degrees[vertex]} edges of colour {colour}, not {t * share}")
    if counts := rainbow_hexagons(colours.tolist()):
        raise Invalid(f"there are {sum(counts.values())} rainbow 6-cycles, such as one with the colours {min(counts)}")


@validator(
    "seymour_second_neighborhood", limits=f"{MAX_VERTICES} vertices, and {MAX_LISTED} arcs if they are listed", ratio=1
)
def second_neighbourhood(answer: object, *, ratio: int) -> None:
    """Every second neighbourhood is smaller than `ratio` times the first."""
    import numpy as np

    graph = oriented_graph(answer, 1, MAX_VERTICES)
    packed = np.packbits(graph.adjacency, axis=1)
    for vertex, row in enumerate(graph.adjacency):
        # Without opposite arcs, two steps never lead back to the vertex itself.
        reached = np.bitwise_or.reduce(packed[row], axis=0)
        first, second = int(row.sum()), int(np.unpackbits(reached & ~packed[vertex]).sum())
        if second >= ratio * first:
            raise Invalid(f"vertex {graph.show(vertex)} has {first} out-neighbours and {second} at distance two")


def rainbow_hexagons(colours: Sequence[Sequence[int]]) -> dict[tuple[int, ...], int]:
    """How many rainbow 6-cycles have each cyclic order of colours that occurs. The diagonal must be no colour."""
    import numpy as np

    matrix = np.array(colours)

    @cache
    def walks(word: tuple[int, ...]) -> Any:
        """Entry (u, v) counts the walks from u to v with these colours."""
        if word[0] > word[-1]:
            return walks(word[::-1]).T
        last = (matrix == word[-1]).astype(np.int64)
        return last if len(word) == 1 else walks(word[:-1]) @ last

    counts = {}
    for rest in permutations(range(1, 6)):
        if rest[0] < rest[-1]:
            word = (0, *rest)
            closed = (walks(word[:3]) * walks(word[3:]).T).sum()
            # A closed rainbow walk repeats no edge, so if it is no cycle, it is two triangles that share one vertex.
            turns = (word[start:] + word[:start] for start in range(3))
            bow_ties = sum(walks(turn[:3]).diagonal() @ walks(turn[3:]).diagonal() for turn in turns)
            if closed != bow_ties:
                counts[word] = int(closed - bow_ties)
    return counts


def _colour_row(value: object, index: int, order: int) -> list[int]:
    """With -1 on the diagonal."""
    what = f"matrix[{index}]"
    if isinstance(value, str):
        tokens = encodings.tokens(value, what, order)
        if tokens[index] in ("6", "9") and "".join(tokens) == value.strip():
            raise Invalid(f"{what} is compact, so it can't have {tokens[index]} on the diagonal")
        value = [_NUMBERS.get(token, token) for token in tokens]
    row = read.items(value, what, order, encodings.keep)
    mark = row[index]
    if not (mark is None or mark in _MARKS or (type(mark) is int and mark in (-1, 0, 6, 9))):
        raise Invalid(f"{what} can't have {read.show(mark)} on the diagonal")
    return [
        -1 if column == index else read.integer(colour, f"{what}[{column}]", low=0, high=5)
        for column, colour in enumerate(row)
    ]
