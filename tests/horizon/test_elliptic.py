from fractions import Fraction
from math import isqrt

import pytest

from math_gym.envs.horizon.validators import Invalid, catalogue

RANK = catalogue()["elliptic_curve_rank_30"]
SEVEN = catalogue()["elliptic_curve_rank_torsion_z7z"]

THREE = {"curve": [0, 0, 1, -7, 6], "points": [[0, 2], [1, 0], [2, 0]]}
ONE = {"curve": [1, -1, 1, -19353, 958713], "torsion_point": [103, 172], "infinite_order_points": [[61, 18]]}


def integral_points(curve):
    a1, a2, a3, a4, a6 = curve
    squares = {x: (a1 * x + a3) ** 2 + 4 * (x**3 + a2 * x * x + a4 * x + a6) for x in range(-300, 3000)}
    return [[x, (isqrt(d) - a1 * x - a3) // 2] for x, d in squares.items() if d >= 0 and isqrt(d) ** 2 == d][:64]


@pytest.mark.parametrize(
    ("curve", "rank"),
    [
        ([1, 0, 0, -1070, 7812], 0),  # Its torsion is Z/2 x Z/8.
        ([0, 0, 0, 0, 17], 2),  # It has complex multiplication.
        ([0, 0, 1, -79, 342], 5),
        ([0, 0, 1, -23737, 960366], 8),
    ],
)
def test_many_dependent_points_give_the_known_rank(curve, rank):
    points = integral_points(curve)
    assert len(points) > rank + 4
    assert RANK({"curve": curve, "points": points, "rank": 30}) == rank


def test_negatives_add_nothing():
    assert RANK({**THREE, "points": [[0, 2], [0, -3], [1, 0], [1, -1]]}) == 2


def test_a_multiple_by_one_of_the_orders_still_counts():
    eleven_times = ["116/529", "-3612/12167"]
    assert RANK({"curve": [0, 0, 1, -1, 0], "points": [eleven_times]}) == 1


@pytest.mark.parametrize("scale", [Fraction(1, 5 * 7 * 11 * 13), Fraction(10**300), Fraction(-35, 6)])
def test_the_model_does_not_matter(scale):
    curve = [str(a * scale**weight) for a, weight in zip(THREE["curve"], (1, 2, 3, 4, 6), strict=True)]
    points = [[str(x * scale**2), str(y * scale**3)] for x, y in THREE["points"]]
    assert RANK({"curve": curve, "points": points}) == 3


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"curve": [-7, 6]}, "5 items"),
        ({"curve": [0, 0, 1, -7, 6.0]}, "integer"),
        ({"curve": [0, 0, True, -7, 6]}, "integer"),
        ({"curve": [0, 0, 1, -7, "1" * 2001]}, "2000 digits"),
        # The groups of a cusp and of a node are not finitely generated.
        ({"curve": [0, 0, 0, 0, 0], "points": [[1, 1], [4, 8]]}, "singular"),
        ({"curve": [0, 1, 0, 0, 0], "points": [[3, 6], [8, 24]]}, "singular"),
        ({"points": []}, "1 to 64 items"),
        ({"points": [[0, 2]] * 65}, "1 to 64 items"),
        ({"points": [[0, 2], [1, f"1/{10**500}"]]}, r"points\[1\] is not on the curve"),
        ({"points": [[0, 2], ["0/5", "4/2"]]}, "repeats"),
        ({"points": [[0, 2, 1]]}, "2 items"),
        ({"points": [["1/0", "1/0"]]}, "denominator 0"),
        ({"points": [[float("nan"), float("inf")]]}, "integer"),
    ],
)
def test_curves_that_break_a_rule(change, why):
    with pytest.raises(Invalid, match=why):
        RANK({**THREE, **change})


def test_translates_by_torsion_add_nothing():
    translates = [[-121, 1292], [-37, 1292], [-9, 1068], [39, 492], [61, 18], [133, 784]]
    assert SEVEN({**ONE, "infinite_order_points": translates}) == 1


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"torsion_point": [61, 18]}, "order 7"),
        ({"torsion_point": [103, 173]}, "not on the curve"),
        ({"torsion_point": None}, "must be a list"),
        ({"infinite_order_points": [[61, 18], [103, -276]]}, r"\[1\] is 6 times torsion_point"),
        ({"curve": [0, 0, 0, -25, 0], "torsion_point": [0, 0], "infinite_order_points": [[-4, 6]]}, "order 7"),
    ],
)
def test_torsion_that_breaks_a_rule(change, why):
    with pytest.raises(Invalid, match=why):
        SEVEN({**ONE, **change})


@pytest.mark.parametrize(
    ("problem", "answer", "rank"), [("elliptic_curve_rank_30", THREE, 3), ("elliptic_curve_rank_torsion_z7z", ONE, 1)]
)
def test_only_a_higher_rank_wins(problem, answer, rank, problems, grade, returning, with_record):
    task, code = problems[problem], returning(answer)
    assert grade(with_record(task, value=str(rank)), code).status == "incorrect"
    assert grade(with_record(task, value=str(rank - 1)), code).reward == 1
