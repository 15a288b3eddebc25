import math
import runpy
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

OBJECTS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/horizon/objects/plane.py"))["OBJECTS"]
HEILBRONN = catalogue()["heilbronn_n12"]
TRIANGLES = catalogue()["keich_thin_triangles_128"]
CROSSINGS = catalogue()["crossing_number_kn"]
SQUARE = [[0, 0], [1, 0], [1, 1], [0, 1]]


def drawings(*sets, **extra):
    return {"drawings": [{"n": len(points), "points": points, **extra} for points in sets]}


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


@pytest.mark.parametrize(
    ("problem", "answer", "worse"),
    [
        ("heilbronn_n12", OBJECTS["heilbronn_n12"](), "0.0325988586"),
        ("keich_thin_triangles_128", {"intercepts": [0] * 128}, "0.4"),
        ("crossing_number_kn", drawings([[x, x * x] for x in range(99)]), str(math.comb(99, 4) + 1)),
    ],
    ids=["heilbronn", "triangles", "crossings"],
)
def test_only_a_better_metric_wins(problem, answer, worse, problems, grade, returning, with_record):
    assert grade(problems[problem], returning(answer)).status == "incorrect"
    assert grade(with_record(problems[problem], value=worse), returning(answer)).reward == 1


def test_the_least_triangle():
    assert HEILBRONN({"points": SQUARE}, count=4) == Fraction(1, 2)
    assert HEILBRONN([*SQUARE, ["1/3", "1/3"]], count=5) == 0


@pytest.mark.parametrize(
    ("last", "why"),
    [
        ([], "4 items"),
        ([["-1e-400", 1]], "outside"),
        ([[0, math.nextafter(1, 2)]], "outside"),
        ([[0, math.nan]], "finite"),
        ([[0, True]], "finite"),
        ([[0, 1, 0]], "2 items"),
        ([["2/2", 1.0]], "repeats"),
    ],
)
def test_heilbronn_points_that_break_a_rule(last, why):
    with pytest.raises(Invalid, match=why):
        HEILBRONN(SQUARE[:3] + last, count=4)


@given(st.lists(st.integers(-60, 60), min_size=1, max_size=6), st.sampled_from([0, 10**18, -(10**300)]))
def test_the_area_agrees_with_sampling_wherever_the_triangles_are(hundredths, offset):
    count, x = len(hundredths), (np.arange(2000) + 0.5) / 2000
    tops = np.sort([start / 100 + slope / count * x for slope, start in enumerate(hundredths)], axis=0)
    bottoms = np.maximum(tops - (1 - x) / count, np.vstack([np.full_like(x, -9), tops[:-1]]))
    area = TRIANGLES({"intercepts": [str(offset + Fraction(start, 100)) for start in hundredths]}, count=count)
    assert float(area) == pytest.approx((tops - bottoms).sum(0).mean(), abs=1e-6)


def test_exact_areas():
    assert TRIANGLES({"intercepts": [0, 1e18, -1e300]}, count=3) == Fraction(1, 2)
    assert TRIANGLES({"intercepts": [0, "-1/4"]}, count=2) == Fraction(11, 32)


@pytest.mark.parametrize(
    ("intercepts", "why"),
    [
        ([0] * 127, "128 items"),
        ([0] * 127 + [math.inf], "finite"),
        ([0] * 127 + [False], "finite"),
        ([f"1/{10**300 + index}" for index in range(128)], "common denominator"),
    ],
)
def test_intercepts_that_break_a_rule(intercepts, why):
    with pytest.raises(Invalid, match=why):
        TRIANGLES({"intercepts": intercepts})


@given(st.lists(st.tuples(st.integers(0, 100), st.integers(1, 9)), min_size=4, max_size=7, unique_by=lambda p: p[0]))
def test_crossings_agree_with_testing_every_pair_of_edges(seeds):
    points = [(Fraction(x, 3), Fraction(x * x % 101, denominator)) for x, denominator in seeds]
    assume(all(turn(*triple) for triple in combinations(points, 3)))
    expected = sum(
        turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0
        for (a, b), (c, d) in combinations(combinations(points, 2), 2)
    )
    assert CROSSINGS(drawings([[str(x), str(y)] for x, y in points]), count=len(points)) == expected


def test_the_best_drawing_counts_however_thin_it_is():
    assert CROSSINGS(drawings(SQUARE), count=4) == 1
    assert CROSSINGS(drawings(SQUARE, [[0, 0], ["1e400", 0], [0, "1e-399"], [1, "1e-400"]]), count=4) == 0


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (drawings(), "1 to 10"),
        (drawings(*[SQUARE] * 11), "1 to 10"),
        (drawings(SQUARE, SQUARE[:3]), "n is declared"),
        (drawings(SQUARE[:3], n=4), "4 items"),
        (drawings(SQUARE, n=4.0), "integer"),
        (drawings([*SQUARE[:3], [-0.0, "0"]]), "repeats"),
        (drawings([*SQUARE[:3], [0, math.nan]]), "finite"),
        (drawings(SQUARE, [*SQUARE[:3], ["1/3", "1/3"]]), r"0, 2 and 3 of drawings\[1\] are collinear"),
    ],
)
def test_drawings_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        CROSSINGS(answer, count=4)
