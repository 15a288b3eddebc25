import itertools
import random

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue
from math_gym.envs.horizon.validators.graph_conjectures import rainbow_hexagons

ERDOS = catalogue()["erdos_811"]
SEYMOUR = catalogue()["seymour_second_neighborhood"]


def cyclic(order, diagonal=-1):
    return [
        [min((u - v) % order, (v - u) % order) % 6 if u != v else diagonal for v in range(order)] for u in range(order)
    ]


def nested_pentagons():
    """Two colours for each digit in base 5. A cycle repeats a colour at the highest digit that it changes."""

    def colour(u, v):
        place = max(place for place in range(3) if u // 5**place != v // 5**place)
        return 2 * place + ((u // 5**place - v // 5**place) % 5 in (2, 3))

    return [[colour(u, v) if u != v else None for v in range(125)] for u in range(125)]


def test_a_regular_colouring_without_a_rainbow_cycle():
    answer = {"t": 2, "color_matrix": nested_pentagons()}
    assert ERDOS(answer, shares=(1, 1, 5, 5, 25, 25)) is None
    with pytest.raises(Invalid, match="6t"):
        ERDOS(answer)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_rainbow_cycles_are_counted_exactly(seed):
    generator, matrix = random.Random(seed), [[-1] * 7 for _ in range(7)]
    for u, v in itertools.combinations(range(7), 2):
        matrix[u][v] = matrix[v][u] = generator.randrange(6)
    walks = itertools.permutations(range(7), 6)
    rainbow = sum(len({matrix[walk[i - 1]][walk[i]] for i in range(6)}) == 6 for walk in walks)
    assert 12 * sum(rainbow_hexagons(matrix).values()) == rainbow


@pytest.mark.parametrize(
    "answer",
    [
        *(cyclic(13, mark) for mark in (-1, 0, 6, 9, None, "", ".", "*", "x", "X", "-")),
        *(
            {"C": [gap.join(map(str, row)) for row in cyclic(13, mark)]}
            for gap, mark in [("", "-"), (" ", 9), (",", "")]
        ),
    ],
)
def test_a_balanced_colouring_with_rainbow_cycles(answer):
    with pytest.raises(Invalid, match="rainbow 6-cycles"):
        ERDOS(answer)


def with_first_edge(colour):
    matrix = cyclic(13)
    matrix[0][1] = colour
    return matrix


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ({"t": 0, "matrix": [[-1]]}, "positive even"),
        (cyclic(7), "positive even"),
        (cyclic(14), "positive even"),
        ([[]] * 313, "1 to 301"),
        ({"t": 4, "matrix": cyclic(13)}, "t is declared"),
        (with_first_edge(2), "not symmetric"),
        ([[0] * 13] * 13, "12 edges of colour 0, not 2"),
        (["".join(map(str, row)) for row in cyclic(13, 6)], "compact"),
        *((cyclic(13, mark), "diagonal") for mark in (1, False, 0.0, "y", [])),
        *((with_first_edge(junk), r"matrix\[0\]\[1\]") for junk in (-1, 6, True, 1.0, None, float("nan"))),
    ],
)
def test_colourings_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        ERDOS(answer)


TRIANGLE = [[0, 1], [1, 2], [2, 0]]


def test_a_directed_cycle_ties():
    assert SEYMOUR({"n": 3, "arcs": TRIANGLE}, ratio=2) is None
    with pytest.raises(Invalid, match="1 out-neighbours and 1 at distance two"):
        SEYMOUR(TRIANGLE)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([], "at least 1"),
        ({"n": 0, "arcs": []}, "at least 1"),
        ({"n": 10**30, "arcs": []}, "at most 5000"),
        ({"n": 4, "arcs": TRIANGLE}, "vertex 3 has 0"),
        ({"n": 3, "arcs": [*TRIANGLE, [0, 3]]}, "not among"),
        ([*TRIANGLE, [0, -1]], "vertex -1 has 0"),
        ({"arcs": [[0, 1], [1, 0]]}, "opposite"),
        (["011", "101", "110"], "opposite"),
        ([[1]], "loop"),
        (TRIANGLE * 2, "repeats"),
        ("Bw", "none of the keys"),
    ],
)
def test_digraphs_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        SEYMOUR(answer, ratio=2)


@given(st.integers(3, 12), st.integers(0, 10**6))
def test_second_neighbourhoods_are_at_distance_two(order, seed):
    graph = nx.tournament.random_tournament(order, seed)
    graph.remove_edges_from(list(graph.edges)[::4])
    distances = dict(nx.all_pairs_shortest_path_length(graph))
    sizes = [[list(distances[v].values()).count(step) for step in (1, 2)] for v in range(order)]
    vertex = next(v for v, (first, second) in enumerate(sizes) if second >= first)
    with pytest.raises(Invalid, match="vertex {} has {} out-neighbours and {} at".format(vertex, *sizes[vertex])):
        SEYMOUR({"n": order, "arcs": [list(arc) for arc in graph.edges]})
