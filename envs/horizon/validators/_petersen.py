"""The search for a Petersen subgraph, induced or not. A graph is the bitset of each vertex's neighbours."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from ._bitsets import bitset, least, members
from ._frame import Invalid

# The vertices are the pairs from five things, and disjoint pairs are adjacent.
_PAIRS = [set(pair) for pair in combinations(range(5), 2)]
_ADJACENT = [[first.isdisjoint(second) for second in _PAIRS] for first in _PAIRS]


def find_petersen(graph: Sequence[int], budget: int) -> list[int] | None:
    """The ten vertices of a copy, or None if there is none. Raises `Invalid` after `budget` nodes of search."""
    alive = (1 << len(graph)) - 1
    # The Petersen graph keeps an odd cycle when any two vertices go. This settles every subgraph of the record.
    if any(_is_bipartite(graph, alive & ~bitset(pair)) for pair in combinations(range(len(graph)), 2)):
        return None
    search = _Search(graph, budget)
    for root in sorted(range(len(graph)), key=lambda vertex: -graph[vertex].bit_count()):
        if alive >> root & 1:
            copy = search.extend({0: 1 << root} | dict.fromkeys(range(1, len(_PAIRS)), alive))
            if copy is not None:
                return sorted(copy)
            # The pattern is vertex-transitive, so no copy holds the root in any role, nor any twin of it.
            alive &= ~search.twins[root]
    return None


class _Search:
    def __init__(self, graph: Sequence[int], budget: int) -> None:
        self._graph = graph
        self._budget = budget
        self._nodes = 0
        self.twins = [
            bitset(v for v, theirs in enumerate(graph) if not (ours ^ theirs) & ~bitset((u, v)))
            for u, ours in enumerate(graph)
        ]

    def extend(self, options: Mapping[int, int]) -> list[int] | None:
        """Place the rest of the pattern, given the vertices still open to each of its roles."""
        if not options:
            return []
        role = min(options, key=lambda other: options[other].bit_count())
        adjacent, untried = _ADJACENT[role], options[role]
        while untried:
            self._nodes += 1
            if self._nodes > self._budget:
                raise Invalid(f"the search for a Petersen subgraph is over the limit of {self._budget:,} nodes")
            vertex = least(untried)
            untried &= ~self.twins[vertex]  # swapping two unused twins is an automorphism
            near, rest = self._graph[vertex], ~(1 << vertex)
            narrowed = {
                other: open_ & (near if adjacent[other] else rest) for other, open_ in options.items() if other != role
            }
            if all(narrowed.values()) and (copy := self.extend(narrowed)) is not None:
                return [vertex, *copy]
        return None


def _is_bipartite(graph: Sequence[int], unseen: int) -> bool:
    """Breadth first through the given vertices: an odd cycle shows as an edge within a layer."""
    layer = 0
    while unseen:
        layer = layer or 1 << least(unseen)
        unseen &= ~layer
        reached = 0
        for vertex in members(layer):
            reached |= graph[vertex]
        if reached & layer:
            return False
        layer = reached & unseen
    return True
