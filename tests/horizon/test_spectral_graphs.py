from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue
from math_gym.envs.horizon.validators._real_roots import has_eigenvalue_above_root, inertia
from math_gym.envs.horizon.validators.spectral_graphs import has_independent_set

LINE = catalogue()["line_graph_inertia"]
DISTANCE = catalogue()["distance_spectral_independence_inertia"]
LAPLACIAN = pytest.mark.parametrize("check", [catalogue()["max_laplacian_44"], catalogue()["max_laplacian_46"]])


def data(graph, **more):
    return {"n": len(graph), "edges": [list(edge) for edge in graph.edges], **more}


def lowered(check):
    """A bound that is false by a hair wherever the true one is tight."""
    return lambda *values: check.parameters["radicand"](*values) - Fraction(1, 10**40)


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=6), st.fractions(0, 20, max_denominator=4))
def test_exact_facts_about_a_known_spectrum(spectrum, radicand):
    size = len(spectrum)
    reflection = size * np.eye(size, dtype=int) - 2
    matrix = (reflection @ np.diag(spectrum) @ reflection).tolist()  # its eigenvalues are size^2 times as large
    assert inertia(matrix) == tuple(np.sign(spectrum).tolist().count(sign) for sign in (1, 0, -1))
    top = max(spectrum)
    for square in (radicand, Fraction(top**2)):
        assert has_eigenvalue_above_root(matrix, square * size**4) == (top > 0 and top**2 > square)


PENTAGONS = nx.disjoint_union(nx.cycle_graph(5), nx.cycle_graph(5))
COUNTEREXAMPLE = nx.disjoint_union(nx.cycle_graph(4), PENTAGONS)
COUNTEREXAMPLE.add_edges_from([(0, 4), (1, 9)])


def test_a_networkx_counterexample_on_line_graphs_wins(problems, grade, returning):
    code = returning(f"nx.relabel_nodes(nx.Graph({COUNTEREXAMPLE.edges}), str)", before="import networkx as nx")
    assert grade(problems["line_graph_inertia"], code).reward == 1


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (data(PENTAGONS), "not connected"),
        (data(COUNTEREXAMPLE, n=15), "not connected"),
        (data(nx.cycle_graph(5)), "3 positive and 2 negative"),
        (data(nx.cycle_graph(4)), "1 positive and 1 negative"),
        (data(nx.path_graph(2)), "0 positive"),
        (data(nx.empty_graph(1)), "at least 2"),
        (data(nx.complete_graph(26)), "limit of 300"),
        ([*data(COUNTEREXAMPLE)["edges"], [1, 0]], "repeats"),
    ],
)
def test_line_graphs_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        LINE(answer)


@LAPLACIAN
@pytest.mark.parametrize("graph", [nx.cycle_graph(6), nx.complete_bipartite_graph(3, 3), nx.cubical_graph()])
def test_a_tie_is_no_violation(check, graph):
    vector = [1 - 2 * side for _, side in sorted(nx.bipartite.color(graph).items())]
    for more in ({}, {"vector": vector}, {"vector": [f"{x}/{10**399}" for x in vector]}, {"vector": [1] * len(graph)}):
        with pytest.raises(Invalid, match="the bound holds"):
            check(data(graph, **more))
        assert check(data(graph, id=check.parameters["number"], **more), radicand=lowered(check)) is None


@LAPLACIAN
def test_a_large_graph_needs_a_good_vector(check):
    cycle = nx.cycle_graph(202)
    assert check(data(cycle, rayleigh_vector=["-7/3", "7/3"] * 101), radicand=lowered(check)) is None
    for more in ({}, {"vector": [1] * 202}):
        with pytest.raises(Invalid, match="limit is 200"):
            check(data(cycle, **more), radicand=lowered(check))


@LAPLACIAN
def test_negative_radicands_are_left_out(check):
    path = data(nx.path_graph(4), vector=[1] * 4)
    assert check(path, radicand=lambda *_: Fraction(-1)) is None
    with pytest.raises(Invalid, match=r"sqrt\(3\)"):  # the quotient 0 is further than that from 2, but below it
        check(path, radicand=lambda du, dv, *_: Fraction(3 if du == dv else -100))


@pytest.mark.parametrize(("problem", "radicand"), [("max_laplacian_44", 8), ("max_laplacian_46", 12)])
def test_the_radicands_of_a_star(problem, radicand):
    with pytest.raises(Invalid, match=rf"sqrt\({radicand}\)"):
        catalogue()[problem](data(nx.star_graph(3)))


@LAPLACIAN
@pytest.mark.parametrize(
    ("more", "why"),
    [
        ({"n": 5}, "not connected"),
        ({"instance": 45}, "instance is declared"),
        ({"vector": [0, "0/3", 0, 0]}, "zero"),
        ({"vector": [1, -1, 1]}, "4 items"),
        *(({"vector": [junk, -1, 1, -1]}, "vector") for junk in (1.0, True, float("nan"), "1/0", "inf", 10**400)),
    ],
)
def test_laplacian_answers_that_break_a_rule(check, more, why):
    with pytest.raises(Invalid, match=why):
        check(data(nx.cycle_graph(4), **more), radicand=lowered(check))


# The Petersen graph has 9 distance eigenvalues up to 0, four of them 0, and independent sets of 4 vertices.
PETERSEN = nx.petersen_graph()


@pytest.mark.parametrize("more", [{}, {"S": []}, {"stable_set": [0, 2]}, {"independent_set": [0, 2, 8, 9]}])
def test_the_independence_number_is_compared_with_the_inertia(more):
    assert DISTANCE(data(PETERSEN, **more), excess=-5) is None
    with pytest.raises(Invalid, match="9 negative or zero eigenvalues, and no 5"):
        DISTANCE(data(PETERSEN, **more), excess=-4)
    with pytest.raises(Invalid, match="no 10 vertices"):
        DISTANCE(data(PETERSEN, **more))


def test_a_certificate_spares_the_search_and_prefers_labels():
    shifted = {"edges": [[u + 1, v + 1] for u, v in PETERSEN.edges], "vertices": list(range(1, 11))}
    assert DISTANCE({**shifted, "S": [0, 3, 9, 10]}, excess=-5, nodes=1) is None
    with pytest.raises(Invalid, match="repeats"):
        DISTANCE({**shifted, "S": [0, 1, 3, 9]}, excess=-5)
    with pytest.raises(Invalid, match="limit of 1 nodes"):
        DISTANCE(shifted, excess=-5, nodes=1)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (data(nx.star_graph(5)), "fewer edges"),
        (data(PENTAGONS), "not connected"),
        (data(nx.cycle_graph(3)), "girth"),
        (data(nx.cycle_graph(4)), "girth"),
        (data(nx.cycle_graph(301)), "at most 300"),
        (data(PETERSEN, S=list(range(10))), "adjacent vertices 0 and 1"),
        (data(PETERSEN, S=[0] * 10), "repeats"),
        *((data(PETERSEN, S=[junk]), "independent_set") for junk in (-1, 10, 1.0, True, "1")),
    ],
)
def test_distance_answers_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        DISTANCE(answer, excess=-300)


@given(st.integers(1, 14), st.floats(0, 1), st.integers(0, 1000))
def test_the_search_finds_the_independence_number(order, density, seed):
    graph = nx.gnp_random_graph(order, density, seed)
    _, alpha = nx.max_weight_clique(nx.complement(graph), weight=None)
    assert has_independent_set(order, list(graph.edges), alpha, 10**5)
    assert not has_independent_set(order, list(graph.edges), alpha + 1, 10**5)
