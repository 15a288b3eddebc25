import random
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

SCHUR = catalogue()["schur_6"]
WAERDEN = catalogue()["vdw_W72_ap7"]
RAMSEY = catalogue()["ramsey_coloring_k5"]
TURAN = catalogue()["turan_petersen"]

SUM_FREE = [0, 0, 1, 1, 0, 2, 2, 0, 2, 2, 0, 1, 1, 0]
RED = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 0]]
BLUE = [[0, 2], [2, 4], [4, 1], [1, 3], [3, 0]]
PENTAGON = [[int((u - v) % 5 in (2, 3)) for v in range(5)] for u in range(5)]
RECORD = [[u, v] for u, v in combinations(range(50), 2) if u < 2 or (u + v) % 2]


def accepts(check, answer, **parameters):
    try:
        check(answer, **parameters)
    except Invalid as error:
        assert "limit" not in str(error)
        return False
    return True


def pentagon_with(entries):
    return [[entries.get((u, v), PENTAGON[u][v]) for v in range(5)] for u in range(5)]


def test_the_best_three_colour_schur_partition_in_both_forms():
    assert SCHUR(SUM_FREE, colours=3) == SCHUR({"coloring": SUM_FREE, "N": 600}, colours=3) == 13


@pytest.mark.parametrize(
    ("colouring", "why"),
    [
        ([1, *SUM_FREE[1:]], "unused"),
        ([0], "2 to 10001 items"),
        ([0, 1, 1], r"1 \+ 1 = 2"),
        ([*SUM_FREE, 0], r"1 \+ 13 = 14"),
        ([*SUM_FREE, 3], "at most 2"),
        ([*SUM_FREE, -1], "at least 0"),
        *(([*SUM_FREE, junk], "integer") for junk in (0.5, float("nan"), None, True)),
    ],
)
def test_schur_colourings_that_break_a_rule(colouring, why):
    with pytest.raises(Invalid, match=why):
        SCHUR(colouring, colours=3)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=12))
def test_sums_agree_with_the_definition(colours):
    c = [0, *colours]
    assert accepts(SCHUR, c) != any(c[x] == c[z - x] == c[z] for z in range(len(c)) for x in range(1, z))


def test_the_record_van_der_waerden_colouring_cannot_be_extended():
    colouring = [1, *(int(pow(place, 308, 617) == 1) for place in range(1, 3703))]
    assert WAERDEN(colouring) == WAERDEN({"coloring": colouring}) == 3703
    assert not any(accepts(WAERDEN, [*colouring, colour]) for colour in (0, 1))
    with pytest.raises(Invalid, match="from 0 with step 617"):  # the longest step
        WAERDEN([0, *colouring[1:]])


@pytest.mark.parametrize(
    ("last", "why"), [(2, "at most 1"), (-1, "at least 0"), (True, "integer"), (1.0, "integer"), (0, "colour 0")]
)
def test_progression_free_colourings_that_break_a_rule(last, why):
    with pytest.raises(Invalid, match=why):
        WAERDEN([0] * 6 + [last])


@given(st.lists(st.integers(0, 1), min_size=1, max_size=10))
def test_progressions_agree_with_the_definition(c):
    found = any(c[a] == c[b] == c[2 * b - a] for a, b in combinations(range(len(c)), 2) if 2 * b - a < len(c))
    assert accepts(WAERDEN, c, terms=3) != found


@pytest.mark.parametrize(
    "form",
    [
        {"coloring": PENTAGON},
        {"coloring": pentagon_with({(0, 0): -1, (1, 1): None})},
        {"red_edges": RED},
        {"red_edges": RED, "blue_edges": BLUE},
        {"coloring": PENTAGON, "red_edges": RED, "blue_edges": BLUE},
    ],
)
def test_the_pentagon_in_every_form(form):
    assert RAMSEY({"n": 5, **form}, clique=3) == 5


@pytest.mark.parametrize(
    ("form", "why"),
    [
        ({"n": 6, "coloring": PENTAGON}, "6 items"),
        ({"n": 6, "red_edges": RED}, "are blue"),
        ({"n": 6, "red_edges": RED, "blue_edges": BLUE}, "no colour"),
        ({"n": 10**9, "red_edges": RED}, "at most 64"),
        ({"n": 5.0, "red_edges": RED}, "integer"),
        ({"red_edges": [*RED, [0, 2]]}, r"\[0, 1, 2\] are red"),
        ({"red_edges": RED[1:]}, r"\[0, 1, 3\] are blue"),
        ({"red_edges": RED, "blue_edges": []}, "no colour"),
        ({"red_edges": RED, "blue_edges": [*BLUE, [1, 0]]}, "both colours"),
        ({"red_edges": [*RED, [1, 0]]}, "repeats"),
        ({"red_edges": [*RED, [1, 1]]}, "loop"),
        ({"red_edges": [*RED, [1, 5]]}, "at most 4"),
        ({"blue_edges": BLUE}, "missing"),
        ({"coloring": PENTAGON, "red_edges": BLUE}, "conflict"),
        ({"coloring": pentagon_with({(1, 0): 1})}, "not symmetric"),
        ({"coloring": pentagon_with({(0, 1): 2, (1, 0): 2})}, "at most 1"),
        *(({"coloring": pentagon_with({(1, 0): junk})}, "integer") for junk in (False, 0.0, float("nan"))),
    ],
)
def test_edge_colourings_that_break_a_rule(form, why):
    with pytest.raises(Invalid, match=why):
        RAMSEY({"n": 5, **form}, clique=3)


@given(st.lists(st.booleans(), min_size=36, max_size=36))
def test_cliques_agree_with_the_definition(bits):
    red = dict(zip(combinations(range(9), 2), bits, strict=True))
    found = any(len({red[pair] for pair in combinations(four, 2)}) == 1 for four in combinations(range(9), 4))
    assert accepts(RAMSEY, {"n": 9, "red_edges": [list(pair) for pair in red if red[pair]]}, clique=4) != found


def test_the_record_graph_and_its_subgraphs_are_petersen_free():
    assert TURAN({"n": 50, "edges": RECORD}) == 673
    assert TURAN({"n": 50, "edges": random.Random(0).sample(RECORD, 600)}) == 600


def test_the_search_clears_dense_graphs_that_are_far_from_bipartite():
    chain = [[u, v] for start in range(0, 48, 8) for u, v in combinations(range(start, min(start + 9, 49)), 2)]
    assert TURAN({"n": 50, "edges": chain}) == 6 * 36
    with pytest.raises(Invalid, match="limit of 5 nodes"):
        TURAN({"n": 50, "edges": chain}, budget=5)


@pytest.mark.parametrize(
    ("edge", "why"),
    [
        ([46, 48], "hold a Petersen"),
        ([3, 5], "hold a Petersen"),
        ([1, 0], "repeats"),
        ([7, 7], "loop"),
        ([0, 50], "at most 49"),
        ([0, -1], "at least 0"),
        ([0, 1, 2], "2 items"),
        *(([0, junk], "integer") for junk in (True, 1.0, 1.5, float("inf"), "1")),
    ],
)
def test_no_edge_can_be_added_to_the_record(edge, why):
    with pytest.raises(Invalid, match=why):
        TURAN({"n": 50, "edges": [*RECORD, edge]})


@pytest.mark.parametrize(("n", "edges", "why"), [(51, RECORD, "n is declared"), (50, [], "no edges")])
def test_graphs_of_the_wrong_size(n, edges, why):
    with pytest.raises(Invalid, match=why):
        TURAN({"n": n, "edges": edges})


def test_the_search_agrees_with_plain_backtracking():
    pattern = nx.petersen_graph()
    earlier = [[other for other in pattern[role] if other < role] for role in range(10)]

    def embeds(near, placed=()):
        if len(placed) == 10:
            return True
        options = set(near).difference(placed).intersection(*(near[placed[role]] for role in earlier[len(placed)]))
        return any(embeds(near, (*placed, vertex)) for vertex in options)

    outcomes = set()
    for seed in range(24):
        graph = nx.gnm_random_graph(10, 20 + seed % 6, seed)
        graph.add_edges_from([(10, vertex) for vertex in [*graph[0], 0][: graph.degree[0] + seed % 2]])  # a twin
        found = embeds({vertex: set(graph[vertex]) for vertex in graph})
        assert accepts(TURAN, {"edges": [list(edge) for edge in graph.edges]}, order=11) != found
        outcomes.add(found)
    assert outcomes == {True, False}


@given(st.permutations(range(14)), st.sets(st.sampled_from(list(combinations(range(14), 2)))))
def test_a_planted_petersen_graph_is_found(places, noise):
    planted = {tuple(sorted((places[u], places[v]))) for u, v in nx.petersen_graph().edges}
    with pytest.raises(Invalid, match="hold a Petersen"):
        TURAN({"edges": [list(edge) for edge in planted | noise]}, order=14)


@pytest.mark.parametrize(
    ("problem", "answer", "record"),
    [
        ("schur_6", SUM_FREE, "12"),
        ("vdw_W72_ap7", [0] * 6 + [1], "6"),
        ("ramsey_coloring_k5", {"n": 5, "red_edges": RED}, "4"),
        ("turan_petersen", {"n": 50, "edges": RECORD}, "672"),
    ],
)
def test_a_colouring_can_win(problems, grade, returning, with_record, problem, answer, record):
    assert grade(with_record(problems[problem], value=record), returning(answer)).reward == 1
