from fractions import Fraction
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

DTS = catalogue()["dts_7_5_min_scope"]
SIDON = catalogue()["sidon_subset"]
BASIS = catalogue()["diff_basis_upper"]
RULER = catalogue()["diff_basis_optimal_10000"]
FAMILY = catalogue()["general_diff_basis_algo"]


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


def two_level_ruler(n, step):
    return sorted({*range(step), *range(n - 1, 0, -step)})


def family(*sizes, extra=()):
    return {"algorithm": "", "test_cases": [*({"n": n, "basis": two_level_ruler(n, 32)} for n in sizes), *extra]}


@pytest.mark.parametrize("shift", [0, -3, 2**63 - 2, -(10**300)])
def test_a_basis_may_lie_anywhere(shift):
    assert BASIS({"n": 6, "basis": [shift + mark for mark in (6, 0, 4, 1)], "ratio": 1}) == Fraction(8, 3)


@given(st.sets(st.integers(-12, 12) | st.integers(2**64 - 6, 2**64 + 6), min_size=2), st.integers(1, 14))
def test_bases_agree_with_the_definition(marks, n):
    answer = {"n": n, "basis": list(marks)}
    if {a - b for a in marks for b in marks}.issuperset(range(1, n + 1)):
        assert BASIS(answer) == Fraction(len(marks) ** 2, n)
    else:
        with pytest.raises(Invalid, match=r"differ by|too few pairs"):
            BASIS(answer)


@pytest.mark.parametrize(
    ("n", "marks", "why"),
    [
        (0, [0, 1, 4, 6], "at least 1"),
        (-6, [0, 1, 4, 6], "at least 1"),
        (6.0, [0, 1, 4, 6], "integer"),
        (10**9, [0, 1, 4, 6], "at most 50000000"),
        (7, [0, 1, 4, 6], "too few pairs"),
        (7, [0, 1, 4, 6, 100], "differ by 7"),
        (6, [0, 1, 4, 2**64 + 6], "differ by 2"),
        (6, [0, 1, 4, 6, 6], "repeats"),
        (6, [0, True, 4, 6], "integer"),
        (6, [0, 1, 4, 6, float("nan")], "integer"),
        (1, range(20_001), "2 to 20000 items"),
    ],
)
def test_bases_that_break_a_rule(n, marks, why):
    with pytest.raises(Invalid, match=why):
        BASIS({"n": n, "basis": list(marks)})


def test_a_ruler_in_both_forms():
    assert RULER([0, 1, 2, 6, 10, 13], n=14) == RULER({"basis": [13, 10, 6, 2, 1, 0]}, n=14) == 6


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([1, 2, 3, 7, 11, 14], "at most 13"),
        ([-1, 0, 1, 5, 9, 12], "at least 0"),
        ([0, 1, 2, 6, 9, 13], "differ by 10"),
        (list(range(13)), "differ by 13"),
        ([0, 1, 2, 6, 10, 13, 13], "repeats"),
        ([0, 1, 2, 6, 10, 13.0], "integer"),
        ({"n": 7, "basis": [0, 1, 2, 6, 10, 13]}, "n is declared"),
    ],
)
def test_rulers_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        RULER(answer, n=14)


def test_a_longer_ruler_with_173_marks_cannot_be_passed_off():
    wichmann = [0, *accumulate([1] * 28 + [29] + [57] * 28 + [115] * 58 + [58] * 29 + [1] * 28)]
    assert RULER(wichmann, n=10_034) == 173
    for marks in (wichmann, [mark for mark in wichmann if mark < 9999] + [9999]):
        with pytest.raises(Invalid, match=r"at most 9999|too few pairs|differ by"):
            RULER(marks)


def test_a_family_counts_only_if_every_case_is_below_the_baseline():
    assert FAMILY(family(1000, 1001, 1025)) == 3
    marks = two_level_ruler(1024, 32)
    assert len(marks) == 63
    assert FAMILY(family(1000, 1001, 1025, extra=[{"n": 1024, "basis": marks}])) == 4
    assert FAMILY(family(1000, 1001, 1025, extra=[{"n": 1024, "basis": [*marks, 40]}])) == 0


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (family(1000, 1001), "3 to 50 items"),
        (family(*range(1000, 1051)), "3 to 50 items"),
        (family(1000, 1001, 999), "at least 1000"),
        (family(1000, 1001, 1000), "repeats"),
        ({**family(1000, 1001, 1002), "algorithm": None}, "must be a string"),
        (family(1000, 1001, extra=[[1002]]), "expected a dict"),
        (family(1000, 1001, extra=[{"n": 10**6 + 1, "basis": [0, 1]}]), "at most 1000000"),
        (family(1000, 1001, extra=[{"n": 1002.0, "basis": two_level_ruler(1002, 32)}]), "integer"),
        (family(1000, 1001, extra=[{"n": 1002, "basis": two_level_ruler(1003, 32)}]), "at most 1001"),
        (family(1000, 1001, extra=[{"n": 1002, "basis": two_level_ruler(1001, 32)}]), "differ by 1001"),
    ],
)
def test_families_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        FAMILY(answer)


@pytest.mark.parametrize(
    ("problem", "answer", "record"),
    [
        ("diff_basis_upper", {"n": 6, "basis": [0, 1, 4, 6]}, "2.6667"),
        ("diff_basis_optimal_10000", two_level_ruler(10_000, 100), "200"),
        ("general_diff_basis_algo", family(1000, 1001, 1002), "0"),
    ],
)
def test_a_basis_can_win(problems, grade, returning, with_record, problem, answer, record):
    assert grade(with_record(problems[problem], value=record), returning(answer)).reward == 1
