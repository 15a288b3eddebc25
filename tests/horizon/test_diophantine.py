import dataclasses

import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue

BOOKER_33 = [8866128975287528, -8778405442862239, -2736111468807040]


@pytest.mark.parametrize("answer", [BOOKER_33, dict(zip("xyz", map(str, BOOKER_33), strict=True))])
def test_a_real_sum_of_three_cubes(answer):
    assert catalogue()["sum_three_cubes_primitive_192"](answer, target=33) is None


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([3, 1, 2], "sum to 36"),
        ([3.0, 1, 1], "integer"),
        ([3, True, 1], "integer"),
        ([3, 1, 1, 0], "3 items"),
        ({"x": 3, "y": 1}, "'z' is missing"),
        ([3 + 2**64, 1, 1], "sum to"),
        ([10**1000, -(10**1000), 1], "1000 digits"),
    ],
)
def test_sums_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        catalogue()["sum_three_cubes_114"](answer, target=29)


@pytest.mark.parametrize("target", [114, 390, 627])
def test_each_problem_has_its_target(target):
    with pytest.raises(Invalid, match=f"not {target}"):
        catalogue()[f"sum_three_cubes_{target}"]([1, 1, 1])


def test_192_must_be_primitive():
    with pytest.raises(Invalid, match="factor 4"):
        catalogue()["sum_three_cubes_primitive_192"]([4, 4, 4])


def test_a_new_construction_earns_1(problems, grade, returning):
    task = problems["sum_three_cubes_114"]
    analogue = dataclasses.replace(task, metadata={**task.metadata, "parameters": {"target": 33}})
    assert grade(analogue, returning(BOOKER_33)).reward == 1
    assert grade(task, returning(BOOKER_33)).status == "invalid"


def euler(answer, power=5):
    return catalogue()["euler_sum_of_powers_k6"](answer, power=power)


TERMS = [27, 84, 110, 133]
COUNTS = {"27": 1, "84": "1", "110": 1, "7*19": 1}


@pytest.mark.parametrize(
    "answer", [{"a": TERMS, "b": 144}, {"lhs": COUNTS, "b": "12**2"}, [*TERMS, 144], [TERMS, 144], [COUNTS, 144]]
)
def test_lander_and_parkins_fifth_powers(answer):
    assert euler(answer) is None


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([*TERMS, 145], "do not sum"),
        ([0, 0, 0, 1, 1], "at least 1"),
        ([2, -2, 3, -3, 0], "at least 1"),
        ([*TERMS, 144.0], "integer"),
        ([[1], 1], "4 items"),
        ([{"1": 1}, 1], "4 terms"),
        ([{"1": 4, "01": 4}, 2], "4 terms"),
        ([{"1": 32}, 2], "at most 4"),
        ([{"1": 1, "2": 4, "1+1": -1}, 1], "at least 1"),
        ([{"1": True}, 1], "integer"),
        ([{"1": 4}, "4**(1/5)"], "exponent"),
        ({"a": TERMS, "lhs": [1, 1, 1, 1], "b": 144}, "conflict"),
        ([1, 1, 1], "expected"),
    ],
)
def test_like_powers_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        euler(answer)


def test_the_real_problem_takes_five_sixth_powers():
    with pytest.raises(Invalid, match=r"b\*\*6"):
        catalogue()["euler_sum_of_powers_k6"]([1, 1, 1, 1, 10**30, 10**30])
