import math
import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, Uncertified, catalogue

BUILD = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/horizon/objects/spheres.py"))
KISSING = catalogue()["kissing_number_dim5"]
DESIGN = catalogue()["spherical_9_design_s2"]
TAMMES = catalogue()["tammes_n15"]
FAMILY = catalogue()["parametric_spherical_codes"]
OCTAHEDRON = BUILD["signed"]([(0,), (1,), (2,)], 3)


def at(angle, length=1.0):
    return [length * math.cos(angle), length * math.sin(angle), 0]


def family(*codes, **change):
    cases = [{"n": len(code), "dimension": len(code[0]), "points": code, "min_distance": 2, **change} for code in codes]
    return {"family": "", "test_cases": cases}


@pytest.mark.parametrize(
    ("problem", "metric", "worse"),
    [
        ("kissing_number_dim5", 40, 39),
        ("kissing_number_dim6", 72, 71),
        ("kissing_number_dim9", 306, 305),
        ("kissing_number_dim11", 502, 501),
        ("spherical_7_design_minimal", 48, 49),
        ("spherical_9_design_s2", 48, 49),
    ],
)
def test_known_configurations_beat_a_worse_record(problem, metric, worse, problems, grade, returning, with_record):
    code = returning({"points": BUILD["OBJECTS"][problem]()})
    verdict = grade(with_record(problems[problem], value=str(worse)), code)
    assert verdict.reward == 1
    assert f"with metric {metric}," in verdict.reason


def test_only_a_result_that_needs_the_slack_is_uncertified():
    assert KISSING(BUILD["roots"](5)) == 40
    assert isinstance(KISSING([at(0), at(math.pi / 3 - 1e-12)], dimension=3), Uncertified)


@pytest.mark.parametrize("check", [KISSING, DESIGN, TAMMES])
@pytest.mark.parametrize(
    ("last", "why"),
    [
        ([0, 0, math.nan], "finite"),
        ([0, 0, "-inf"], "finite"),
        ([False, 0, -1], "finite"),
        ([0, 0, -1, 0], "3 items"),
        ([0, 0, 0], "unit"),
        ([0, 0, -1.00000001], "unit"),
        ([0, 0, -0.99999999], "unit"),
        ([-0.0, "0/3", "1.000000001"], r"points\[5\] repeats points\[4\]"),
    ],
)
def test_a_bad_point_among_good_ones(check, last, why):
    parameters = {"count": 6} if check is TAMMES else {"dimension": 3}
    with pytest.raises(Invalid, match=why):
        check([*OCTAHEDRON[:5], last], **parameters)


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ([at(0), at(math.pi / 3 - 2e-12)], r"points\[0\] and points\[1\]"),
        ([at(0, 1 - 4e-9), at(math.pi / 3 - 1e-9, 1 - 4e-9)], "cosine above"),
        ([at(0), at(1e-300)], "cosine above"),
        ([], "1 to 1000"),
        ([at(0)] * 1001, "1 to 1000"),
        ({"points": [at(0)], "dimension": 5}, "declared"),
    ],
)
def test_kissing_configurations_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        KISSING(answer, dimension=3)


@given(st.floats(0, 7), st.floats(1e-11, 1), st.booleans())
def test_sixty_degrees_is_the_boundary_in_any_position(start, change, wider):
    points = [at(start), at(start + math.pi / 3 + (change if wider else -change))]
    if wider:
        assert KISSING(points, dimension=3) == 2
    else:
        with pytest.raises(Invalid, match="cosine above"):
            KISSING(points, dimension=3)


@pytest.mark.parametrize(
    ("points", "strength", "why"),
    [
        ([], 1, "1 to 500"),
        (OCTAHEDRON, 4, r"x1\^4 is 0.333333333333333, not within 1e-12 of 1/5"),
        ([at(1e-10), *OCTAHEDRON[1:]], 3, r"mean of x2\^1"),
        ((np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]]) / 3**0.5).tolist(), 3, r"x1\^1 x2\^1 x3\^1"),
        ([at(0), at(1e-20), at(math.pi), at(math.pi + 1e-14)], 1, "count as a repeat"),
    ],
)
def test_designs_that_break_a_rule(points, strength, why):
    with pytest.raises(Invalid, match=why):
        DESIGN(points, strength=strength)


def test_a_design_is_judged_by_its_directions():
    assert DESIGN([at(0, 1 + 4e-9), *OCTAHEDRON[1:]], strength=3).metric == 6


@pytest.mark.parametrize(
    ("points", "degrees"),
    [
        (OCTAHEDRON, 90),
        (OCTAHEDRON[:2], 180),
        ([at(turn * math.tau / 3) for turn in range(3)], 120),
        ([at(0, 1 + 4e-9), at(math.pi / 4, 1 + 4e-9)], 45),
        ([at(0), at(1e-300)], math.degrees(1e-300)),
    ],
)
def test_the_least_angle(points, degrees):
    angle = TAMMES(points, count=len(points))
    assert float(angle.low) == pytest.approx(degrees, rel=1e-14, abs=0) == float(angle.high)


def test_tammes_takes_exactly_fifteen_points(problems, grade, returning, with_record):
    points = BUILD["spiral"]()
    assert grade(with_record(problems["tammes_n15"], value="46.9"), returning(points)).reward == 1
    with pytest.raises(Invalid, match="15 items"):
        TAMMES(points[1:])


def test_the_tammes_record_is_the_known_algebraic_number(problems):
    cosine = math.cos(math.radians(float(problems["tammes_n15"].metadata["record"]["value"])))
    assert abs(np.polyval([13, -1, 6, 2, -3, -1], cosine)) < 1e-14


def test_a_code_counts_only_if_it_is_larger_with_no_slack():
    code, lowered = BUILD["kerdock"](16), [(16, 287)]
    assert FAMILY(family(code)) == 0
    assert FAMILY(family(code, OCTAHEDRON), records=lowered) == 1
    assert FAMILY(family([[1, "1e-400", *[0] * 14], *code[1:]]), records=lowered) == 0
    assert FAMILY(family([*code, [0.6, 0.8, *[0] * 14]])) == 0
    assert FAMILY(family([[*point, 0] for point in code]), records=lowered) == 0


def test_a_family_would_beat_a_lower_record(problems, grade, returning, with_record):
    task, code = problems["parametric_spherical_codes"], returning(family(OCTAHEDRON))
    assert grade(task, code).status == "incorrect"
    assert grade(with_record(task, value="-1"), code).reward == 1


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (family(), "1 to 50"),
        ({**family(OCTAHEDRON), "family": 1}, "string"),
        (family(OCTAHEDRON[:1]), "at least 2"),
        (family(OCTAHEDRON, n=289), "289 items"),
        (family(OCTAHEDRON, n=6.0), "integer"),
        (family(OCTAHEDRON, dimension=16), "16 items"),
        (family(OCTAHEDRON, n=5001), "at most 5000"),
        (family(OCTAHEDRON, n=5000, dimension=256), "coordinates in all"),
        (family(OCTAHEDRON * 2), "repeats"),
        (family(OCTAHEDRON, OCTAHEDRON[::-1]), r"test_cases\[1\] repeats"),
        (family([[1], [-2]]), "unit"),
        (family([[str(Fraction(1, 10**399 + axis)) for axis in range(16)]] * 2), "common denominator"),
    ],
)
def test_families_that_break_a_rule(answer, why):
    with pytest.raises(Invalid, match=why):
        FAMILY(answer)
