"""Counterexamples to conjectures on the eigenvalues of graphs."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from . import _encodings as encodings
from . import _read as read
from ._adjacency import Graph, first_true, simple_graph
from ._bitsets import neighbour_sets
from ._frame import Invalid, validator
from ._real_roots import has_eigenvalue_above_root, inertia

MAX_MATRIX = 300
MAX_LAPLACIAN = 200
MAX_WITH_VECTOR = 5000
MAX_LAPLACIAN_EDGES = 100_000
MAX_NODES = 50_000

_VECTOR = ("rayleigh_vector", "vector", "eigenvector_certificate")
_INDEPENDENT_SET = ("independent_set", "stable_set", "alpha_set", "S")
_VECTOR_SCALE = 2**256
_LAPLACIAN_LIMITS = (
    f"{MAX_LAPLACIAN} vertices, or {MAX_WITH_VECTOR} vertices and {MAX_LAPLACIAN_EDGES} edges with a vector that "
    "proves the violation"
)

Radicand = Callable[[int, int, Fraction, Fraction], Fraction]


@validator("line_graph_inertia", limits=f"{MAX_MATRIX} edges")
def line_graph_inertia(answer: object) -> None:
    graph = simple_graph(answer, 2, MAX_MATRIX + 1)
    edges = _connected_edges(graph, MAX_MATRIX)
    signs = inertia([[len({*first} & {*second}) % 2 for second in edges] for first in edges])
    if signs.positive <= signs.negative + 1:
        raise Invalid(
            f"the conjecture holds: the line graph has {signs.positive} positive and {signs.negative} negative "
            "eigenvalues"
        )


def _radicand_44(du: int, dv: int, mu: Fraction, mv: Fraction) -> Fraction:
    return 2 * ((du - 1) ** 2 + (dv - 1) ** 2 + mu * mv - du * dv)


def _radicand_46(du: int, dv: int, mu: Fraction, mv: Fraction) -> Fraction:
    return 2 * (du**2 + dv**2) - 16 * du * dv / (mu + mv) + 4


@validator("max_laplacian_44", limits=_LAPLACIAN_LIMITS, number=44, radicand=_radicand_44)
@validator("max_laplacian_46", limits=_LAPLACIAN_LIMITS, number=46, radicand=_radicand_46)
def laplacian_bound(answer: object, *, number: int, radicand: Radicand) -> None:
    """The top Laplacian eigenvalue is above 2 + sqrt(radicand) at every edge where that is real."""
    import numpy as np

    graph = simple_graph(answer, 2, MAX_WITH_VECTOR)
    encodings.declared(graph.fields, ("conjecture_id", "id", "instance"), number)
    edges = _connected_edges(graph, MAX_LAPLACIAN_EDGES)
    quotient = _rayleigh_quotient(graph, edges) if encodings.has(graph.fields, _VECTOR) else 0
    degrees = graph.adjacency.sum(axis=1)
    d = degrees.tolist()
    m = [Fraction(int(degrees[row].sum()), degree) for row, degree in zip(graph.adjacency, d, strict=True)]
    largest, edge = max((radicand(d[u], d[v], m[u], m[v]), (u, v)) for u, v in edges)
    if largest < 0 or (quotient > 2 and (quotient - 2) ** 2 > largest):
        return
    if graph.order > MAX_LAPLACIAN:
        raise Invalid(f"no vector proves the violation, and without one the limit is {MAX_LAPLACIAN} vertices")
    if not has_eigenvalue_above_root((np.diag(degrees - 2) - graph.adjacency).tolist(), largest):
        raise Invalid(
            f"the bound holds: no Laplacian eigenvalue is above 2 + sqrt({largest}), its value at the edge of "
            f"vertices {graph.show(*edge)}"
        )


@validator(
    "distance_spectral_independence_inertia",
    limits=f"{MAX_MATRIX} vertices, and {MAX_NODES} nodes of search unless the given independent set is large enough",
    excess=1,
    nodes=MAX_NODES,
)
def distance_inertia(answer: object, *, excess: int, nodes: int) -> None:
    """An independent set has `excess` more vertices than the distance matrix has eigenvalues up to 0."""
    import networkx as nx
    import numpy as np

    graph = simple_graph(answer, 3, MAX_MATRIX)
    edges = _connected_edges(graph, MAX_MATRIX**2)
    if len(edges) < graph.order:
        raise Invalid(f"there are fewer edges than vertices: {len(edges)} and {graph.order}")
    adjacency = graph.adjacency.astype(int)
    common = adjacency @ adjacency
    if pair := first_true(np.triu(common + adjacency, 1) > 1):
        raise Invalid(f"the girth is below 5: a triangle or a 4-cycle passes through vertices {graph.show(*pair)}")
    given = _independent_set(graph) if encodings.has(graph.fields, _INDEPENDENT_SET) else []
    distances = dict(nx.all_pairs_shortest_path_length(nx.Graph(edges)))
    bound = graph.order - inertia([[distances[u][v] for v in range(graph.order)] for u in range(graph.order)]).positive
    if len(given) < bound + excess and not has_independent_set(graph.order, edges, bound + excess, nodes):
        raise Invalid(
            f"the conjecture holds: the distance matrix has {bound} negative or zero eigenvalues, and no "
            f"{bound + excess} vertices are independent"
        )


def has_independent_set(order: int, edges: Sequence[tuple[int, int]], size: int, nodes: int) -> bool:
    """Branch and bound, on sets of vertices as bits."""
    neighbours = neighbour_sets(order, edges)
    pending = [((1 << order) - 1, size)]
    for _ in range(nodes):
        free, wanted = pending.pop()
        if wanted <= 0:
            return True
        degrees = sorted(((neighbours[v] & free).bit_count(), v) for v in range(order) if free >> v & 1)
        if len(degrees) - _matching_size(neighbours, free, [v for _, v in degrees]) >= wanted:
            # Some largest set holds any given vertex that has at most one neighbour.
            forced = degrees[0][0] <= 1
            _, vertex = degrees[0] if forced else degrees[-1]
            pending.append((free & ~(1 << vertex | neighbours[vertex]), wanted - 1))
            if not forced:
                pending.append((free & ~(1 << vertex), wanted))
        if not pending:
            return False
    raise Invalid(f"no independent set that is given is large enough, and the search hit its limit of {nodes} nodes")


def _matching_size(neighbours: Sequence[int], free: int, vertices: Sequence[int]) -> int:
    """That of a greedy matching. An independent set misses an end of each of its edges."""
    size = 0
    for vertex in vertices:
        if free >> vertex & 1 and (partners := neighbours[vertex] & free):
            free ^= 1 << vertex | partners & -partners
            size += 1
    return size


def _connected_edges(graph: Graph, most: int) -> list[tuple[int, int]]:
    import networkx as nx

    if (count := int(graph.adjacency.sum()) // 2) > most:
        raise Invalid(f"{count} edges are over the limit of {most}")
    edges = graph.edges()
    reached = nx.node_connected_component(nx.Graph([(0, 0), *edges]), 0)
    if apart := set(range(graph.order)) - reached:
        raise Invalid(f"the graph is not connected: no path joins vertices {graph.show(0, min(apart))}")
    return edges


def _rayleigh_quotient(graph: Graph, edges: Sequence[tuple[int, int]]) -> Fraction:
    """A lower bound on the top Laplacian eigenvalue."""
    given = read.items(read.field(graph.fields, *_VECTOR), "the vector", graph.order, read.rational)
    if not (largest := max(map(abs, given))):
        raise Invalid("the vector is zero")
    # Any vector gives a true bound. Rounding it avoids a common denominator with millions of digits.
    vector = [round(entry * _VECTOR_SCALE / largest) for entry in given]
    return Fraction(sum((vector[u] - vector[v]) ** 2 for u, v in edges), sum(entry**2 for entry in vector))


def _independent_set(graph: Graph) -> list[int]:
    def vertex(name: object, what: str) -> int:
        if name in graph.labels:
            return graph.labels.number(name, what)
        return read.integer(name, what, low=0, high=graph.order - 1)

    members = read.items(read.field(graph.fields, *_INDEPENDENT_SET), "independent_set", (0, graph.order), vertex)
    read.distinct(members, "independent_set")
    if pair := first_true(graph.adjacency[members][:, members]):
        raise Invalid(f"the independent set has the adjacent vertices {graph.show(*(members[i] for i in pair))}")
    return members
