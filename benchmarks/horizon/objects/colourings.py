"""Colourings and graphs to time the validators on."""

from collections.abc import Callable
from itertools import combinations


def schur() -> object:
    """Valid, with N = 364: Schur's own construction. The record of 536 came from a long search."""
    colouring: list[int] = []
    for colour in range(6):
        colouring = colouring + [colour] * (len(colouring) + 1) + colouring
    return [0, *colouring]


def van_der_waerden() -> object:
    """The record, from the squares modulo 617."""
    return [1, *(int(pow(place, 308, 617) == 1) for place in range(1, 3703))]


def ramsey() -> object:
    """Valid, with 37 vertices against the record's 42: a Paley graph, so both searches run to their end."""
    squares = {x * x % 37 for x in range(1, 37)}
    return {"n": 37, "coloring": [[int((u - v) % 37 in squares) for v in range(37)] for u in range(37)]}


def turan() -> object:
    """Invalid: it exhausts the budget of nodes, which is the most work. The record graph needs no search.

    A nearly bipartite graph without twins, beside a clique too small to hold the pattern and too large to delete.
    """
    edges = [[u, v] for u in range(22) for v in range(22, 44) if v - u != 22]
    edges += [[hub, hub + spoke] for hub in (0, 22) for spoke in range(1, 22)]
    return {"n": 50, "edges": edges + [list(pair) for pair in combinations(range(44, 50), 2)]}


OBJECTS: dict[str, Callable[[], object]] = {
    "schur_6": schur,
    "vdw_W72_ap7": van_der_waerden,
    "ramsey_coloring_k5": ramsey,
    "turan_petersen": turan,
}
