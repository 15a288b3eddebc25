import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue

DTS = catalogue()["dts_7_5_min_scope"]
SIDON = catalogue()["sidon_subset"]


def test_an_optimal_small_difference_triangle_set():
    assert DTS({"n": 2, "k": 2, "rows": [[0, 1, 4], [0, 2, 7]], "scope": 1}, count=2, order=2) == 7


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ({"rows": [[0, 1, 4]]}, "2 items"),
        ({"rows": [[0, 1, 4], [0, 2]]}, "3 items"),
        ({"rows": [[0, 1, 4], [0, 2, 7]], "n": 3}, "n is declared"),
        ({"rows": [[0, 1, 4], [0, 2, 7]], "k": 2.0}, "k must be an integer"),
        ({"rows": [[0, 1, 4], [-1, 1, 6]]}, "starts at -1"),
        ({"rows": [[0, 1, 4], [0, 7, 2]]}, "does not increase"),
        ({"rows": [[0, 1, 4], [0, 2, 7.0]]}, "integer"),
        ({"rows": [[0, 1, 2], [0, 3, 7]]}, "difference 1 repeats"),
        ({"rows": [[0, 1, 4], [0, 2, 6]]}, r"4 - 0 in rows\[0\], and 6 - 2 in rows\[1\]"),
    ],
)
def test_triangle_sets_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        DTS(answer, count=2, order=2)


def test_only_a_smaller_scope_wins(problems, grade, returning, with_record):
    code = returning({"rows": [[0, *(3 ** (5 * row + place) for place in range(5))] for row in range(7)]})
    task, scope = problems["dts_7_5_min_scope"], 3**34
    assert grade(task, code).status == "incorrect"
    assert grade(with_record(task, value=str(scope)), code).status == "incorrect"
    assert grade(with_record(task, value=str(scope + 1)), code).reward == 1


def test_a_sidon_subset_in_any_order():
    assert SIDON([7, 1, 5, 2], pool=range(1, 9)) == SIDON({"subset": [1, 2, 5, 7]}, pool=range(1, 9)) == 4


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([], "1 to 8 items"),
        ([1, 1], "repeats"),
        ([1, 9], "9 is not in"),
        ([3, 1, 2], "difference 1"),
        ([1, 2, 6, 7], "difference"),
        ([1, 2.0], "integer"),
        ([True, 2], "integer"),
    ],
)
def test_subsets_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        SIDON(answer, pool=range(1, 9))
