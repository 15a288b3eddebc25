"""Graphs at the size limits. They meet every hypothesis, and fail only the final inequality."""

from collections.abc import Callable

import networkx as nx


def _dense() -> object:
    edges = nx.gnp_random_graph(200, 0.5, seed=0).edges
    return {"n": 200, "edges": [list(edge) for edge in edges], "vector": [f"1/{10**399 + v}" for v in range(200)]}


def _girth_five() -> object:
    graph = nx.cycle_graph(300)
    for u, v in nx.gnm_random_graph(300, 3000, seed=0).edges:
        if nx.shortest_path_length(graph, u, v) >= 4:
            graph.add_edge(u, v)
    return [list(edge) for edge in graph.edges]


OBJECTS: dict[str, Callable[[], object]] = {
    "line_graph_inertia": lambda: [list(edge) for edge in nx.complete_graph(25).edges],
    "max_laplacian_44": _dense,
    "max_laplacian_46": _dense,
    "distance_spectral_independence_inertia": _girth_five,
}
