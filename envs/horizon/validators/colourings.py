"""Colourings of integers and of edges, and graphs, that avoid a pattern."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from math import comb

from . import _read as read
from ._bitsets import bitset, least, members, neighbour_sets
from ._frame import Invalid, validator
from ._petersen import find_petersen

MAX_SCHUR = 10_000
MAX_WAERDEN = 20_000
MAX_RAMSEY = 64
MAX_NODES = 10_000_000

Edge = tuple[int, int]


@validator("schur_6", limits=f"N is at most {MAX_SCHUR:,}", colours=6)
def sum_free_colouring(answer: object, *, colours: int) -> int:
    """The last integer coloured."""
    colouring = _colouring(answer, (2, MAX_SCHUR + 1), colours)
    if colouring[0] != 0:
        raise Invalid(f"coloring[0] is unused and must be 0, not {colouring[0]}")
    for colour in range(colours):
        part = _colour_class(colouring, colour) & ~1
        for x in members(part):
            if partners := part & (part >> x):
                y = least(partners)
                raise Invalid(f"{x} + {y} = {x + y}, and all have colour {colour}")
    return len(colouring) - 1


@validator("vdw_W72_ap7", limits=f"n is at most {MAX_WAERDEN:,}", terms=7)
def progression_free_colouring(answer: object, *, terms: int) -> int:
    """The number of integers coloured."""
    colouring = _colouring(answer, (1, MAX_WAERDEN), 2)
    for colour in range(2):
        part = _colour_class(colouring, colour)
        for step in range(1, (len(colouring) - 1) // (terms - 1) + 1):
            starts = part
            for term in range(1, terms):
                starts &= part >> term * step
            if starts:
                raise Invalid(f"the {terms} terms from {least(starts)} with step {step} all have colour {colour}")
    return len(colouring)


@validator("ramsey_coloring_k5", limits=f"n is at most {MAX_RAMSEY}", clique=5)
def ramsey_colouring(answer: object, *, clique: int) -> int:
    """The number of vertices."""
    order, red = _red_edges(answer)
    blue = set(combinations(range(order), 2)) - red
    if isinstance(answer, dict) and "blue_edges" in answer and (wrong := _edges(answer, "blue_edges", order) ^ blue):
        raise Invalid(f"the pair {min(wrong)} has {'both colours' if min(wrong) in red else 'no colour'}")
    for name, edges in (("red", red), ("blue", blue)):
        if found := _find_clique(neighbour_sets(order, edges), (1 << order) - 1, clique):
            raise Invalid(f"all edges among the vertices {found} are {name}")
    return order


@validator(
    "turan_petersen",
    limits=f"the search for a Petersen subgraph must end within {MAX_NODES:,} nodes",
    order=50,
    budget=MAX_NODES,
)
def petersen_free_graph(answer: object, *, order: int, budget: int) -> int:
    """The number of edges."""
    read.declared(answer, "n", order)
    edges = _edges(answer, "edges", order)
    if not edges:
        raise Invalid("the graph has no edges")
    if copy := find_petersen(neighbour_sets(order, edges), budget):
        raise Invalid(f"the vertices {copy} hold a Petersen subgraph")
    return len(edges)


def _colouring(answer: object, size: read.Size, colours: int) -> list[int]:
    colour = partial(read.integer, low=0, high=colours - 1)
    return read.items(read.field(answer, "coloring", bare=True), "coloring", size, colour)


def _colour_class(colouring: Sequence[int], colour: int) -> int:
    return bitset(place for place, value in enumerate(colouring) if value == colour)


def _red_edges(answer: object) -> tuple[int, set[Edge]]:
    order = read.integer(read.field(answer, "n"), "n", low=1, high=MAX_RAMSEY)
    assert isinstance(answer, dict)
    if "red_edges" in answer and "coloring" not in answer:
        return order, _edges(answer, "red_edges", order)
    # The diagonal colours no edge, so it may hold anything.
    matrix = read.table(read.field(answer, "coloring"), "coloring", order, order, lambda entry, _: entry)
    red = set()
    for u, v in combinations(range(order), 2):
        colour, mirror = (read.integer(matrix[i][j], f"coloring[{i}][{j}]", low=0, high=1) for i, j in ((u, v), (v, u)))
        if colour != mirror:
            raise Invalid(f"coloring is not symmetric at [{u}][{v}]")
        if colour == 0:
            red.add((u, v))
    if "red_edges" in answer and (wrong := _edges(answer, "red_edges", order) ^ red):
        raise Invalid(f"the keys 'coloring' and 'red_edges' conflict at the pair {min(wrong)}")
    return order, red


def _edges(answer: object, key: str, order: int) -> set[Edge]:
    vertex = partial(read.integer, low=0, high=order - 1)
    edges = [
        (min(ends), max(ends)) for ends in read.table(read.field(answer, key), key, (0, comb(order, 2)), 2, vertex)
    ]
    for index, (u, v) in enumerate(edges):
        if u == v:
            raise Invalid(f"{key}[{index}] is a loop at {u}")
    read.distinct(edges, key)
    return set(edges)


def _find_clique(graph: Sequence[int], candidates: int, size: int) -> list[int] | None:
    if size == 0:
        return []
    for vertex in members(candidates):
        candidates ^= 1 << vertex
        if (rest := _find_clique(graph, candidates & graph[vertex], size - 1)) is not None:
            return [vertex, *rest]
    return None
