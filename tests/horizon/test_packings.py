import math
import runpy
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from math_gym.envs.horizon._records import Record
from math_gym.envs.horizon.validators import Invalid, catalogue

OBJECTS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/horizon/objects/packings.py"))["OBJECTS"]
LATTICE = catalogue()["lattice_packing_dim10"]
PERIODIC = catalogue()["periodic_packing_dim10"]
SQUARE = [[1, 0], [0, 1]]


@pytest.mark.parametrize("problem", OBJECTS)
def test_the_record_ties_and_would_beat_a_lower_one(problem, problems, grade, returning, with_record):
    task, answer = problems[problem], OBJECTS[problem]()
    record, density = Record(**task.metadata["record"]), catalogue()[problem](answer)
    assert float(density.low) == pytest.approx(float(record.value), rel=1e-14, abs=0)
    assert record.judge(density).status == "incorrect"
    assert grade(with_record(task, value=str(float(record.value) * (1 - 1e-11))), returning(answer)).reward == 1


@pytest.mark.parametrize("digits", [3, 9, 12, 14])
@pytest.mark.parametrize("problem", ["lattice_packing_dim10", "lattice_packing_dim12"])
def test_rounding_the_record_gains_nothing(problem, digits, problems):
    density = catalogue()[problem](np.round(OBJECTS[problem]()["basis"], digits).tolist())
    assert Record(**problems[problem].metadata["record"]).judge(density).status == "incorrect"


@pytest.mark.parametrize(
    "basis",
    [
        SQUARE,
        [["1e-400", 0], [0, "1e-400"]],
        [[1e308, 0], [0, -1e308]],
        [[10**150 + 1, 10**150], [10**150, 10**150 - 1]],
    ],
)
def test_scale_and_skew_change_nothing(basis):
    density = LATTICE(basis, dimension=2)
    assert 0 < density.high - density.low < 1e-40
    assert float(density.low) == pytest.approx(math.pi / 4, rel=1e-15, abs=0)


def test_the_shortest_vector_need_not_come_first_in_a_reduced_basis():
    density = LATTICE([[1000, 0], [0, 999]], dimension=2)
    assert float(density.low) == pytest.approx(math.pi / 4 * 0.999)


def test_degenerate_packings_have_next_to_no_density():
    assert PERIODIC({"basis": [["1e400", 0], [0, "1e-400"]], "shifts": [[0, 0], [1, 0]]}, dimension=2).high < 1e-300
    assert PERIODIC({"basis": SQUARE, "shifts": [[0, 0], [1, "1e-400"]]}, dimension=2).high < 1e-40


@settings(max_examples=60)
@given(
    st.lists(st.integers(-2, 2), min_size=16, max_size=16),
    st.lists(st.tuples(*[st.integers(0, 6)] * 4).filter(any), max_size=3, unique=True),
)
def test_the_density_agrees_with_brute_force(entries, sevenths):
    basis = np.reshape(entries, (4, 4)) + 4 * np.eye(4, dtype=int)
    # With this least singular value, no vector outside the box below is as short as a row.
    assume(np.linalg.svd(basis)[1][-1] * 4 > np.linalg.norm(basis, axis=1).min())
    shifts = np.array([(0, 0, 0, 0), *sevenths]) @ basis
    box = 7 * np.array(list(product(range(-4, 5), repeat=4))) @ basis
    lengths = np.concatenate([((box + gap) ** 2).sum(1) for gap in [0, *(a - b for a, b in combinations(shifts, 2))]])
    expected = len(shifts) * math.pi**2 / 32 * lengths[lengths > 0].min() ** 2 / abs(np.linalg.det(7 * basis))
    density = PERIODIC({"basis": (7 * basis).tolist(), "shifts": shifts.tolist()}, dimension=4)
    assert float(density.low) == pytest.approx(expected) == float(density.high)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"basis": [[1, 0]]}, "2 items"),
        ({"basis": [[1, 0, 0], [0, 1, 0]]}, "2 items"),
        ({"basis": [[1, 2], ["1/3", "2/3"]]}, "determinant 0"),
        ({"basis": [[1, 0], [0, math.inf]]}, "finite"),
        ({"basis": [[True, 0], [0, 1]]}, "finite"),
        ({"shifts": []}, "1 to 128"),
        ({"shifts": [[index / 256, 0] for index in range(129)]}, "1 to 128"),
        ({"shifts": [[0.5, 0.5]]}, "zero vector"),
        ({"shifts": [[0, 0], [math.nan, 0]]}, "finite"),
        ({"shifts": [[0, 0], [1e300, -7]]}, r"shifts\[1\] repeats"),
        ({"shifts": [[0, 0], [0.5, 0], ["-3/2", 4]]}, r"shifts\[2\] repeats .*shifts\[1\]"),
        ({"k": 3}, "k is declared"),
    ],
)
def test_packings_that_break_a_rule(change, why):
    with pytest.raises(Invalid, match=why):
        PERIODIC({"basis": SQUARE, "shifts": [[0, 0], [0.5, 0.5]], **change}, dimension=2)


def test_limits_are_named():
    with pytest.raises(Invalid, match="limit of 5 nodes"):
        LATTICE(OBJECTS["lattice_packing_dim10"](), budget=5)
    with pytest.raises(Invalid, match="common denominator"):
        LATTICE([[str(Fraction(1, 10**300 + 10 * row + column)) for column in range(10)] for row in range(10)])
