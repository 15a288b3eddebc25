import itertools
import json

import networkx as nx
import numpy as np
import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue

SKEW = catalogue()["skew_hadamard_356"]
RSHCD = catalogue()["rshcd_196_type_minus"]
COCYCLIC = catalogue()["cocyclic_hadamard_188"]
CONFERENCE = catalogue()["symmetric_conference_matrix_86"]


def jacobsthal(prime):
    character = np.array([0] + [1 if pow(x, prime // 2, prime) == 1 else -1 for x in range(1, prime)])
    return character[np.subtract.outer(range(prime), range(prime)) % prime]


def bordered(core, corner, side):
    return [[corner] + [1] * len(core), *([side, *row] for row in core.tolist())]


def changed(matrix, *cells):
    copy = [list(row) for row in matrix]
    for row, column, value in cells:
        copy[row][column] = value
    return copy


CORE = jacobsthal(11) + np.eye(11, dtype=int)
PALEY = bordered(CORE, 1, -1)
TRIANGLE = [PALEY[row][column] for row, column in itertools.combinations(range(12), 2)]
TOURNAMENT = (jacobsthal(11) > 0).astype(int).tolist()
ARCS = np.argwhere(TOURNAMENT).tolist()


@pytest.mark.parametrize(
    "answer",
    [
        PALEY,
        {"H": PALEY, "n": 12},
        {"negative_positions": np.argwhere(np.array(PALEY) < 0).tolist()},
        {"strict_upper_triangle": TRIANGLE, "matrix": PALEY},
        {"type": "upper_triangle", "bitstring": "".join("01"[sign < 0] for sign in TRIANGLE)},
        {"skew_core": {"matrix": CORE.tolist(), "size": 11}},
        {"construction": "core", "matrix": CORE.tolist(), "n": 11},
        {"drt": TOURNAMENT},
        {"tournament_matrix": TOURNAMENT},
        {"tournament": {"digraph": {"arcs": ARCS, "n": 11}}},
        {"construction": "drt", "type": "tournament", "arcs": ARCS},
        {"construction": "tournament", "matrix": TOURNAMENT},
    ],
)
def test_a_skew_hadamard_matrix(answer):
    assert SKEW(answer, order=12) is None
    with pytest.raises(Invalid):
        SKEW(answer)


def test_inner_products_do_not_overflow():
    assert SKEW(bordered(jacobsthal(359) + np.eye(359, dtype=int), 1, -1), order=360) is None
    with pytest.raises(Invalid, match="rows 0 and 1 are not orthogonal"):  # their product is 256
        SKEW({"upper_triangle": {"negatives": []}}, order=258)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ((-np.array(PALEY)).tolist(), "diagonal"),
        ((np.array(PALEY)[:, ::-1] * np.array(PALEY)[:, ::-1].diagonal()).tolist(), "not skew"),
        ({"upper_triangle": [-TRIANGLE[0], *TRIANGLE[1:]]}, "not orthogonal"),
        ({"upper_triangle": TRIANGLE[1:]}, "66 items"),
        (changed(PALEY, (0, 1, 1.0)), "1 or -1"),
        ({"tournament": ARCS[1:]}, "no arc joins"),
        ({"tournament": [*ARCS, ARCS[0][::-1]]}, "opposite"),
        ({"tournament": [*ARCS[1:], ARCS[0][::-1]]}, "not orthogonal"),
        ({"matrix": PALEY, "core": CORE.T.tolist()}, "conflict"),
        ({"construction": "core", "type": "drt", "matrix": CORE.tolist()}, "conflict"),
        ({"upper_triangle": TRIANGLE, "n": 11}, "at least 12"),
        ({"construction": "core"}, "none of the keys"),
    ],
)
def test_skew_matrices_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        SKEW(answer, order=12)


PLUS = 1 - 2 * np.eye(4, dtype=int)[::-1]
MINUS = 1 - 2 * np.eye(4, dtype=int)
SIXTEEN = np.kron(PLUS, MINUS)


def test_both_signs_of_type_minus():
    assert RSHCD({"matrix": SIXTEEN.tolist()}, order=16) is RSHCD((-SIXTEEN).tolist(), order=16) is None


@pytest.mark.parametrize(
    ("matrix", "why"),
    [
        (PLUS, "is 2, not -2"),
        (-PLUS, "is 2, not -2"),
        (np.kron(MINUS, MINUS), "is 4, not -4"),
        (MINUS[[1, 2, 3, 0]], "not symmetric"),
        (MINUS[[1, 0, 2, 3]], "diagonal is not constant"),
        (MINUS * np.outer([1, 1, 1, -1], [1, 1, 1, -1]), "row sum is not constant"),
        (
            np.kron(np.ones((2, 2), int), np.array(changed(np.ones((8, 8), int), *((i, i, -1) for i in range(8))))),
            "orth",
        ),
    ],
)
def test_regular_matrices_that_break_a_rule(matrix, why):
    with pytest.raises(Invalid, match=why):
        RSHCD(matrix.tolist(), order=len(matrix))


KLEIN = [[x ^ y for y in range(4)] for x in range(4)]
SYLVESTER = [[(-1) ** (x & y).bit_count() for y in range(4)] for x in range(4)]
CELLS = list(itertools.product(range(4), repeat=2))
NAMES = ["e", [0, 1], 2.5, None]
NAMED = [[NAMES[product] for product in row] for row in KLEIN]


@pytest.mark.parametrize(
    "answer",
    [
        {"group_table": KLEIN, "cocycle": SYLVESTER},
        {"group": {"op": KLEIN}, "psi": {"bit_rows": ["1111", "1010", "1100", "1001"]}},  # not normalised
        {"group": [[x ^ 3 for x in row] for row in KLEIN], "H": [row[::-1] for row in SYLVESTER[::-1]]},  # identity 3
        {"group": NAMED, "elements": NAMES, "psi": {"entries": [[x, y, SYLVESTER[x][y]] for x, y in CELLS]}},
        {
            "group": {"table": NAMED, "labels": NAMES},
            "psi": {"values": [[[NAMES[x], NAMES[y]], SYLVESTER[x][y]] for x, y in CELLS]},
        },
        {
            "group": {json.dumps([x, y]): x ^ y for x, y in CELLS},
            "psi": {json.dumps([x, y]): SYLVESTER[x][y] for x, y in CELLS},
        },
    ],
)
def test_a_cocyclic_hadamard_matrix(answer):
    assert COCYCLIC(answer, order=4) is None
    with pytest.raises(Invalid):
        COCYCLIC(answer)


def test_a_cocycle_of_a_group_that_is_not_abelian():
    def dihedral(x, y):
        return (x + (y if x < 4 else -y)) % 4 + ((x ^ y) & 4)

    table = [[dihedral(x, y) for y in range(8)] for x in range(8)]
    signs = [1, -1, 1, 1, -1, 1, 1, 1]
    coboundary = [[signs[x] * signs[y] * signs[table[x][y]] for y in range(8)] for x in range(8)]
    with pytest.raises(Invalid, match="not orthogonal"):
        COCYCLIC({"group": table, "psi": coboundary}, order=8)
    with pytest.raises(Invalid, match="cocycle identity"):
        COCYCLIC({"group": table, "psi": np.transpose(coboundary).tolist()}, order=8)


LOOP = [[0, 1, 2, 3, 4], [1, 0, 3, 4, 2], [2, 4, 0, 1, 3], [3, 2, 4, 0, 1], [4, 3, 1, 2, 0]]


@pytest.mark.parametrize(
    ("table", "cocycle", "why"),
    [
        (changed(KLEIN, (0, 3, -1)), SYLVESTER, "not among"),
        ([[0] * 4] * 4, SYLVESTER, "no identity"),
        ([[x | y for y in range(4)] for x in range(4)], SYLVESTER, "no inverse"),
        (LOOP, [[1] * 5] * 5, "not associative"),
        ([[(x + y) % 4 for y in range(4)] for x in range(4)], SYLVESTER, "cocycle identity"),
        (KLEIN, [[1] * 4] * 4, "not orthogonal"),
        (KLEIN, [[0] * 4] * 4, "1 or -1"),
        (KLEIN, {"entries": [[x, y, SYLVESTER[x][y]] for x, y in [CELLS[1], *CELLS[1:]]]}, "repeats"),
        (KLEIN, {"entries": [[x, y, 1] for x, y in CELLS], "matrix": SYLVESTER}, "conflict"),
        (KLEIN, {"[0,0]": 1}, "16 pairs"),
    ],
)
def test_cocycles_that_break_a_rule(table, cocycle, why):
    with pytest.raises(Invalid, match=why):
        COCYCLIC({"group_table": table, "cocycle": cocycle}, order=len(table))


FOURTEEN = bordered(jacobsthal(13), 0, 1)
GRAPH = (jacobsthal(13) > 0).astype(int)


@pytest.mark.parametrize(
    "answer",
    [
        FOURTEEN,
        {"C": [" ".join(map(str, row)) for row in FOURTEEN]},
        {"incidence_matrix": FOURTEEN},
        GRAPH.tolist(),
        {"M": ["".join(map(str, row)) for row in GRAPH]},
        {"graph": np.argwhere(np.triu(GRAPH)).tolist()},
        nx.to_graph6_bytes(nx.Graph(GRAPH)).decode(),
    ],
)
def test_a_conference_matrix_or_its_graph(answer):
    assert CONFERENCE(answer, order=14) is None
    with pytest.raises(Invalid):
        CONFERENCE(answer)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([[-x for x in FOURTEEN[0]], *FOURTEEN[1:]], "not symmetric"),
        (changed(FOURTEEN, (0, 1, -1), (1, 0, -1)), "not orthogonal"),
        ([[0] * 14] * 14, "nowhere else"),
        (changed(FOURTEEN, (0, 0, 1)), "zero on the diagonal"),
        (changed(FOURTEEN, (0, 0, False)), "integer"),
        ((2 * np.array(FOURTEEN)).tolist(), "at most 1"),
        ({"conference_matrix": GRAPH.tolist()}, "14 items"),
        (np.argwhere(np.triu(GRAPH)).tolist(), "14 items"),
        ({"n": 13, "edges": []}, "degree 0, not 6"),
        ({"edges": [list(edge) for edge in nx.circulant_graph(13, [1, 2, 3]).edges]}, "4 common neighbours, not 2"),
    ],
)
def test_conference_objects_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        CONFERENCE(answer, order=14)
