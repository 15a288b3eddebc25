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
