"""The readers of signs, graphs and operation tables."""

import contextlib
import itertools
import json

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, _signs, catalogue
from math_gym.envs.horizon.validators._adjacency import oriented_graph, simple_graph
from math_gym.envs.horizon.validators._operation_tables import operation

SIGNS = st.sampled_from([1, -1])
NAMES = st.integers(-3, 30) | st.text(max_size=2) | st.lists(st.integers(0, 3) | st.just([]), max_size=2)


def squares(entries):
    def square(order):
        return st.lists(st.lists(entries(order), min_size=order, max_size=order), min_size=order, max_size=order)

    return st.integers(2, 5).flatmap(square)


def negatives(signs):
    return [index for index, sign in enumerate(signs) if sign < 0]


def spellings(signs):
    symbols, bits = (["+-"[sign < 0] for sign in signs], "".join("01"[sign < 0] for sign in signs))
    texts = ["".join(symbols), " ".join(symbols), bits, ", ".join(map(str, signs)), " ".join(f"{x:+}" for x in signs)]
    return [signs, symbols, *texts, {"sequence": bits}, {"minus_indices": negatives(signs), "length": len(signs)}]


@given(squares(lambda _: SIGNS))
def test_every_spelling_of_a_sign_matrix(matrix):
    forms = [
        *map(list, zip(*map(spellings, matrix), strict=True)),
        {"array": matrix, "size": len(matrix)},
        {"bit_rows": [[int(sign < 0) for sign in row] for row in matrix]},
        {"minus_positions": [[row, column] for row, signs in enumerate(matrix) for column in negatives(signs)]},
        {"M": {"negative_positions_by_row": list(map(negatives, matrix))}},
    ]
    for form in forms:
        assert _signs.matrix(form, "matrix", len(matrix)) == matrix


def nested(key, value):
    for _ in range(900):
        value = [value] if key is None else {key: value}
    return value


@pytest.mark.parametrize(
    "row",
    [
        *("+", "+-+", "+1", "02", "1,0", "+,,", "１１", [1, 0], [1, True], [1, -1.0], None, nested("sequence", "++")),
        *({"negatives": positions, "n": 2} for positions in ([0, 0], [-1], [2], [True], [0.0], "0")),
        {"negatives": []},
        {"sequence": "++", "length": 3},
        {"sequence": "++", "negatives": [0], "n": 2},
    ],
    ids=itertools.count(),
)
def test_bad_rows_of_signs(row):
    with pytest.raises(Invalid):
        _signs.matrix(["+-", row], "matrix", 2)


@settings(max_examples=30)
@given(st.sampled_from([3, 4, 7, 8, 16, 63, 64]), st.floats(0, 0.5), st.integers(0, 1000))
def test_every_spelling_of_a_graph(order, density, seed):
    graph = nx.gnp_random_graph(order, density, seed)
    matrix, edges = nx.to_numpy_array(graph, dtype=int).tolist(), [list(edge) for edge in graph.edges]
    forms = [
        matrix,
        {"rows": ["".join(map(str, row)) for row in matrix]},
        {"num_nodes": order, "G": {"edge_list": edges}},
        {"order": order, "edges": edges, "adjacency": matrix, "rows": "ignored"},
        {"nodes": [[v] for v in graph], "graph": {"edges": [[[u], [v]] for u, v in edges]}},
        nx.to_graph6_bytes(graph).decode(),
        nx.to_sparse6_bytes(graph).decode(),
        {"g6": nx.to_graph6_bytes(graph, header=False).decode()},
        {"undirected_graph": {"s6": nx.to_sparse6_bytes(graph, header=False).decode()}},
    ]
    for form in forms:
        assert simple_graph(form, 1, 64).adjacency.tolist() == matrix


@given(st.lists(NAMES, min_size=3, max_size=6, unique_by=repr))
def test_the_labels_of_a_directed_cycle(names):
    arcs = [[names[index - 1], name] for index, name in enumerate(names)]
    listed = oriented_graph({"D": {"labels": names, "arc_list": arcs}}, 1, 6)
    assert listed.adjacency.argmax(axis=1).tolist() == [*range(1, len(names)), 0]
    inferred = nx.DiGraph(oriented_graph(arcs, 1, 6).adjacency)
    assert nx.is_isomorphic(inferred, nx.cycle_graph(len(names), nx.DiGraph))


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([[0, 1], [1, 2], [2, 2]], "loop"),
        (["01", "00"], "not symmetric"),
        ([[0, 2, 0], [2, 0, 0], [0, 0, 0]], "0 and 1"),
        ({"A": [[0, True], [True, 0]]}, "0 and 1"),
        ({"A": [[0, 1.0], [1, 0]]}, "0 and 1"),
        *(([[0, 1], [2, end]], "label") for end in (1.0, True, None, float("nan"), {})),
        ({"n": 3, "edges": [[0, -1]]}, "not among"),
        ({"n": 3, "edges": [["a", "b"]]}, "declared"),
        ({"vertices": [1, 1.0], "edges": []}, "repeats"),
        ({"vertices": [nested(None, 0)], "edges": []}, "nested"),
        ({"vertices": [0], "g6": "A_"}, "1 labels"),
        ({"n": 2, "graph": {"n": 3, "edges": []}}, "conflict"),
        ({"edges": [[0, 1]], "g6": "A?"}, "conflict"),
        ({"arcs": [[0, 1]]}, "none of the keys"),
        ({"0": [1], "1": [0]}, "none of the keys"),
        (nested("graph", "A_"), "nested"),
        ("A__", "wrong length"),
        ("~", "ends within"),
        ("~~~~~~~~", "at most 9"),
        (":~~~~~~~~", "at most 9"),
        (":A" + "?" * 100, "limit"),
        ("Aé", "not graph6"),
        (nx.to_sparse6_bytes(nx.MultiGraph([(0, 1), (0, 1)])).decode(), "repeats"),
        (nx.to_sparse6_bytes(nx.Graph([(0, 1), (1, 1)])).decode(), "loop"),
    ],
    ids=itertools.count(),
)
def test_bad_graphs(answer, why):
    with pytest.raises(Invalid, match=why):
        simple_graph(answer, 1, 9)


@given(st.text(st.characters(min_codepoint=63, max_codepoint=126), max_size=8), st.sampled_from(["", ":", ":@", ":C"]))
def test_any_six_bit_text_is_read_or_refused(text, start):
    with contextlib.suppress(Invalid):
        adjacency = simple_graph(start + text, 1, 70).adjacency
        assert (adjacency == adjacency.T).all()


@given(squares(lambda order: st.integers(0, order - 1)), st.lists(NAMES, min_size=5, max_size=5, unique_by=repr))
def test_every_spelling_of_an_operation(table, names):
    names, cells = names[: len(table)], list(itertools.product(range(len(table)), repeat=2))
    named = [[names[product] for product in row] for row in table]
    forms = [
        table,
        {"cayley_table": named, "elements": names},
        {json.dumps([x, y]): table[x][y] for x, y in reversed(cells)},
        {"op": {json.dumps([names[x], names[y]]): named[x][y] for x, y in cells}, "labels": names},
    ]
    for form in forms:
        assert operation(form, 1, 5).products == table


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([[0, 1]], "1 items"),
        ({"[0,0]": 0, "[0,1]": 0, "[1,0]": 0}, "4 products"),
        ({"[0,0]": 0, "[0,1]": 0, "[1,0]": 0, "[0, 0]": 0}, "repeats"),
        ({"[0,0]": 1}, "not among"),
        ({"[0,0,0]": 0}, "not a pair"),
        ({"[" * 999: 0}, "not a pair"),
        ({"[[NaN],0]": 0}, "label"),
        ({"elements": ["a"], "table": {"labels": ["b"], "op": [["b"]]}}, "conflict"),
        ({"table": [[0]], "n": 2}, "declared"),
        (nested("table", [[0]]), "nested"),
    ],
    ids=itertools.count(),
)
def test_bad_operations(answer, why):
    with pytest.raises(Invalid, match=why):
        operation(answer, 1, 5)


KEYS = "n matrix rows edges arcs graph labels table group psi entries core drt type sequence negatives s6 A S [0,0]"
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 4) | st.floats() | st.sampled_from(["", "+-", "01", "A_", "core"]),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=12,
)
FIELDS = ("sign_sequences", "sign_matrices", "magmas", "spectral_graphs", "graph_conjectures")


@given(JUNK)
def test_junk_under_real_keys_is_invalid(answer):
    for check in catalogue().values():
        if check.field in FIELDS:
            with pytest.raises(Invalid):
                check(answer)
