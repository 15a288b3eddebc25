"""Sets of small non-negative integers, held as the bits of one int."""

from collections.abc import Iterable, Iterator


def bitset(elements: Iterable[int]) -> int:
    bits = 0
    for element in elements:
        bits |= 1 << element
    return bits


def least(bits: int) -> int:
    return (bits & -bits).bit_length() - 1


def members(bits: int) -> Iterator[int]:
    while bits:
        yield least(bits)
        bits &= bits - 1


def neighbour_sets(order: int, edges: Iterable[tuple[int, int]]) -> list[int]:
    """For each vertex of a graph, the set of its neighbours."""
    graph = [0] * order
    for u, v in edges:
        graph[u] |= 1 << v
        graph[v] |= 1 << u
    return graph
