"""Reading simple graphs and oriented graphs into adjacency matrices."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any

from . import _encodings as encodings
from . import _read as read
from ._encodings import Keys, Labels
from ._frame import Invalid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Adjacency = NDArray[np.bool_]

MAX_LISTED = 2_000_000
MAX_SPARSE6 = 500_000
ORDER_KEYS = ("n", "num_vertices", "num_nodes", "order")
LABEL_KEYS = ("vertices", "nodes", "vertex_labels", "labels")

_EDGES = ("edges", "edge_list")
_MATRIX = ("adjacency_matrix", "adjacency")
_LOOSE_MATRIX = ("matrix", "rows", "array", "A")
_GRAPH6 = ("graph6", "g6")
_SPARSE6 = ("sparse6", "s6")
_NESTS = ("undirected_graph", "graph", "G")
_ARCS = ("arcs", "arc_list", "directed_edges", "directed_edge_list", *_EDGES)
_DIRECTED_MATRIX = ("directed_adjacency_matrix", "digraph_matrix", "tournament_matrix", *_MATRIX)
_DIRECTED_NESTS = ("oriented_graph", "directed_graph", "digraph", "D", "graph", "G")
_KNOWN = frozenset(ORDER_KEYS + LABEL_KEYS + _ARCS + _DIRECTED_MATRIX + _LOOSE_MATRIX + _GRAPH6 + _SPARSE6)
_SIX_BIT_TEXT = re.compile(r"[?-~]+")


@dataclass(frozen=True, eq=False)
class Graph:
    adjacency: "Adjacency"
    labels: Labels
    fields: dict[str, object]
    """The keys of the answer and of the dicts nested in it, where a certificate may be."""

    @property
    def order(self) -> int:
        return len(self.adjacency)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self.adjacency.tobytes() == other.adjacency.tobytes()

    def edges(self) -> list[tuple[int, int]]:
        import numpy as np

        return [(u, v) for u, v in np.argwhere(np.triu(self.adjacency)).tolist()]

    def show(self, *vertices: int) -> str:
        return " and ".join(map(self.labels.show, vertices))


def simple_graph(answer: object, least: int, most: int) -> Graph:
    """An undirected graph on `least` to `most` vertices, without loops or repeated edges."""
    reader = _Reader(_flatten(answer, _NESTS), least, most)
    forms: dict[Keys, Callable[[object], Graph]] = {
        _EDGES: lambda edges: reader.from_pairs(edges, directed=False),
        _MATRIX + (() if encodings.has(reader.fields, _EDGES) else _LOOSE_MATRIX): reader.from_matrix,
        _GRAPH6: reader.from_graph6,
        _SPARSE6: reader.from_sparse6,
    }
    graph = encodings.decode(reader.fields, "the graph", forms)
    if pair := first_true(graph.adjacency != graph.adjacency.T):
        raise Invalid(f"the adjacency matrix is not symmetric at vertices {graph.show(*pair)}")
    return graph


def oriented_graph(answer: object, least: int, most: int) -> Graph:
    """A directed graph on `least` to `most` vertices, without loops, repeated arcs or opposite arcs."""
    reader = _Reader(_flatten(answer, _DIRECTED_NESTS), least, most)
    forms: dict[Keys, Callable[[object], Graph]] = {
        _ARCS: lambda arcs: reader.from_pairs(arcs, directed=True),
        _DIRECTED_MATRIX + (() if encodings.has(reader.fields, _ARCS) else _LOOSE_MATRIX): reader.from_matrix,
    }
    graph = encodings.decode(reader.fields, "the directed graph", forms)
    if pair := first_true(graph.adjacency & graph.adjacency.T):
        raise Invalid(f"opposite arcs join vertices {graph.show(*pair)}")
    return graph


def first_true(mask: "Adjacency") -> tuple[int, ...]:
    """The first index at which an array is true, or the empty tuple."""
    import numpy as np

    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape))) if mask.any() else ()


def _flatten(answer: object, nests: Keys) -> dict[str, object]:
    """One dict for all the levels of nesting, with a raw graph put under the key of its encoding."""
    fields: dict[str, object] = {}
    depth = 0
    while True:
        layer = answer if isinstance(answer, dict) else {_raw_key(answer): answer}
        for key, value in layer.items():
            if key in fields and key in _KNOWN:
                read.field({key: fields[key], f"nested {key}": value}, key, f"nested {key}")
            fields.setdefault(key, value)
        if not encodings.has(layer, nests):
            return fields
        answer, depth = read.field(layer, *nests), encodings.deeper(depth, "the graph")


def _raw_key(value: object) -> str:
    if isinstance(value, str):
        return "sparse6" if value.lstrip().startswith((":", ">>sparse6<<")) else "graph6"
    if not isinstance(value, list):
        raise Invalid(f"expected a graph, not {read.show(value)}")
    pairs = all(isinstance(row, list) and len(row) == 2 for row in value[:2])
    square = pairs and len(value) == 2 and all(entry in (0, 1) for entry in chain(*value))
    return "edges" if pairs and not square else "adjacency_matrix"


class _Reader:
    def __init__(self, fields: dict[str, object], least: int, most: int) -> None:
        self.fields = fields
        self._least, self._most = least, most
        self._labels = encodings.listed_labels(fields, LABEL_KEYS, (least, most))

    def from_pairs(self, value: object, *, directed: bool) -> Graph:
        what = "arcs" if directed else "edges"
        pairs = read.table(value, what, (0, min(MAX_LISTED, self._most**2)), 2, encodings.keep)
        labels = self._labels_of(pairs, what)
        adjacency = self._empty(len(labels))
        for index, (tail, head) in enumerate(pairs):
            name = f"an end of {what}[{index}]"
            u, v = labels.number(tail, name), labels.number(head, name)
            if adjacency[u, v]:
                raise Invalid(f"{what}[{index}] repeats an earlier one")
            adjacency[u, v] = True
            if not directed:
                adjacency[v, u] = True
        return self._finish(adjacency, labels)

    def from_matrix(self, value: object) -> Graph:
        rows = read.items(value, "the adjacency matrix", (self._least, self._most), encodings.keep)
        adjacency = self._empty(len(rows))
        for index, row in enumerate(rows):
            what = f"row {index} of the adjacency matrix"
            if isinstance(row, str):
                digits = encodings.tokens(row, what, len(rows))
                row = list(map({"0": 0, "1": 1}.get, digits))
            if not (isinstance(row, list) and len(row) == len(rows)):
                raise Invalid(f"{what} must have {len(rows)} items, but is {read.show(row)}")
            if set(map(type, row)) != {int} or not set(row) <= {0, 1}:
                raise Invalid(f"{what} must hold only the integers 0 and 1")
            adjacency[index] = row
        return self._finish(adjacency, self._labels)

    def from_graph6(self, value: object) -> Graph:
        import numpy as np

        order, body = _split_order(value, "graph6", "")
        adjacency = self._empty(order)
        size = order * (order - 1) // 2
        if len(body) != (size + 5) // 6:
            raise Invalid(f"the graph6 text has the wrong length for {order} vertices")
        bits = np.unpackbits(np.frombuffer(body, np.uint8)[:, None] - 63, axis=1)[:, 2:].ravel()
        adjacency[np.tri(order, k=-1, dtype=bool)] = bits[:size]
        return self._finish(adjacency | adjacency.T, self._labels)

    def from_sparse6(self, value: object) -> Graph:
        import networkx as nx

        order, body = _split_order(value, "sparse6", ":")
        adjacency = self._empty(order)
        if len(body) > (limit := min(MAX_SPARSE6, order**2 + 16)):
            raise Invalid(f"the sparse6 text is over the limit of {limit} characters for {order} vertices")
        for u, v in nx.from_sparse6_bytes(str(value).strip().encode()).edges():
            if adjacency[u, v]:
                raise Invalid(f"the sparse6 text repeats the edge of vertices {u} and {v}")
            adjacency[u, v] = adjacency[v, u] = True
        return self._finish(adjacency, self._labels)

    def _labels_of(self, pairs: list[list[Any]], what: str) -> Labels:
        if self._labels is not None:
            return self._labels
        if encodings.has(self.fields, ORDER_KEYS) and all(type(end) is int for end in chain.from_iterable(pairs)):
            return Labels(range(self._checked(read.field(self.fields, *ORDER_KEYS))), "vertices")
        return encodings.inferred_labels(chain.from_iterable(pairs), f"the list of {what}", self._most)

    def _checked(self, order: object) -> int:
        return read.integer(order, "the number of vertices", low=self._least, high=self._most)

    def _empty(self, order: int) -> "Adjacency":
        import numpy as np

        return np.zeros((self._checked(order), order), bool)

    def _finish(self, adjacency: "Adjacency", labels: Labels | None) -> Graph:
        order = len(adjacency)
        encodings.declared(self.fields, ORDER_KEYS, order)
        if labels is not None and len(labels) != order:
            raise Invalid(f"there are {len(labels)} labels for {order} vertices")
        graph = Graph(adjacency, labels or Labels(range(order), "vertices"), self.fields)
        if vertex := first_true(adjacency.diagonal()):
            raise Invalid(f"there is a loop at vertex {graph.show(*vertex)}")
        return graph


def _split_order(value: object, name: str, prefix: str) -> tuple[int, bytes]:
    """The number of vertices that graph6 or sparse6 text starts with, and the rest of it."""
    from networkx.readwrite.graph6 import data_to_n

    text = value.strip().removeprefix(f">>{name}<<") if isinstance(value, str) else ""
    if not (text.startswith(prefix) and _SIX_BIT_TEXT.fullmatch(text, len(prefix))):
        raise Invalid(f"{read.show(value)} is not {name} text")
    data = text.removeprefix(prefix).encode()
    head = [byte - 63 for byte in data[:8]]
    try:
        order, rest = data_to_n(head)
    except IndexError:
        raise Invalid(f"the {name} text ends within its number of vertices") from None
    return order, data[len(head) - len(rest) :]
