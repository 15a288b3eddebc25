import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from flint import arb, arb_poly
from hypothesis import given
from hypothesis import strategies as st
from mpmath import mp

from math_gym.envs.horizon.validators import Invalid, _ramsey_proof, catalogue

RAMSEY = catalogue()["ramsey_asymptotic"]
OBJECTS = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/horizon/objects/ramsey_bound.py"))


def constant(value):
    return {"breakpoints": [], "values": [value]}


@pytest.fixture(scope="module")
def weak():
    return OBJECTS["fit"]([0.1], 40)


@pytest.fixture(scope="module")
def strong():
    return OBJECTS["OBJECTS"]["ramsey_asymptotic"]()


def entropy(t):
    return (1 + t) * mp.log(1 + t) - t * mp.log(t)


def region(mu):
    return entropy(mu) + (-0.25 * mu + 0.033 * mu**2 + 0.08 * mu**3) * mp.exp(-mu)


def by_definition(coefficients, t, m, y_of_x):
    """F', -log X and the margin of condition 3, as the problem states them."""

    def f(t):
        return entropy(t) + sum(a * t**power for power, a in enumerate(coefficients, 1)) * mp.exp(-t)

    slope = mp.diff(f, t)
    x = (1 - mp.exp(-slope)) ** (1 / (1 - m)) * (1 - m)
    return slope, -mp.log(x), f(t) + (mp.log(x) + t * mp.log(m) + t * mp.log(y_of_x(x))) / 2


def encloses(ball, value):
    return ball.is_finite() and ball.overlaps(arb(float(value), 1e-12))


def test_a_weak_certificate(weak):
    metric = RAMSEY({**weak, "notes": "c = 3.5"})
    assert float(metric.low) == pytest.approx(4 * np.exp(0.1 / np.e), rel=1e-14)
    assert 0 < metric.high - metric.low < 1e-60


def test_the_real_record_can_be_beaten(problems, grade, returning, weak, strong):
    assert grade(problems["ramsey_asymptotic"], returning(weak)).status == "incorrect"
    verdict = grade(problems["ramsey_asymptotic"], returning(strong))
    assert verdict.reward == 1
    assert "3.7854" in verdict.reason


def test_the_winning_certificate_meets_the_definition_at_the_ends_of_its_pieces(strong):
    mu = np.geomspace(1e-6, 1, 2000)
    u = np.array([float(region(point)) for point in mu])
    edges = [0.001, *strong["M"]["breakpoints"], 1]
    for index, (m, y) in enumerate(zip(strong["M"]["values"], strong["Y"]["values"], strict=True)):
        for t in edges[index : index + 2]:
            slope, a, margin = map(float, by_definition(strong["polynomial_coeffs"], mp.mpf(t), m, lambda _, y=y: y))
            assert min(slope, margin, (a - mu * np.log(y) - u).min(), (mu * a - np.log(y) - u).min()) > 0


@given(st.lists(st.floats(-0.3, 0.3), min_size=1, max_size=3), st.floats(0.01, 0.3), st.floats(-1, 1))
def test_enclosures_hold_the_values_of_the_definition(coefficients, middle, place):
    p, radius = arb_poly([0, *coefficients]), middle / 50
    with mp.workdps(40):
        expected = by_definition(coefficients, mp.mpf(middle) + place * radius, mp.mpf(0.25), lambda _: 0.5)
        margins = _ramsey_proof._on_piece(p, arb(0.75), arb(0.125).log(), arb(0), arb(middle), arb(radius))
        assert all(map(encloses, margins.values(), expected))

        middle, alpha = middle / 300, 0.137 / mp.e
        t = mp.mpf(middle)
        slope, a, margin = by_definition(coefficients, t, t * mp.exp(-t), lambda x: mp.exp(alpha) * (1 - x))
        margins = _ramsey_proof._near_zero(p, arb(middle), arb(0))
        assert all(map(encloses, margins.values(), (1 - mp.exp(-slope), mp.log(4 / 3) - a, margin / t)))


def test_u_is_concave_as_the_tangent_argument_needs():
    cubic = arb_poly([0, -250, 33, 80])
    second = cubic.derivative().derivative() - 2 * cubic.derivative() + cubic
    for index in range(200):
        mu = arb(2 * index + 1, 1) / 400
        assert mu * (1 + mu) * second(mu) * (-mu).exp() < 1000


@pytest.mark.parametrize("y", [0.01, 0.26, 0.5, 0.6, 0.9, 0.999])
def test_the_region_is_that_of_both_orientations(y):
    mu = np.geomspace(1e-4, 1, 1500)
    u, b = np.array([float(region(point)) for point in mu]), -np.log(y)
    sampled = max((u - mu * b).max(), ((u - b) / mu).max())
    assert -1e-12 < float(_ramsey_proof._least_admissible(Fraction(y))) - sampled < 1e-4


def test_the_printed_y_for_small_lambda_is_outside_the_region():
    x, factor = 0.999, np.exp(0.137 / np.e)
    assert -np.log(x) > _ramsey_proof._least_admissible(Fraction(factor * (1 - x)))
    assert -np.log(x) < _ramsey_proof._least_admissible(Fraction(1 - x / factor))


def test_breakpoints_up_to_the_split_are_ignored_with_their_values(weak):
    padded = {"breakpoints": [0, 0.001, *weak["M"]["breakpoints"]], "values": [7, 0.999, *weak["M"]["values"]]}
    assert RAMSEY({**weak, "M": padded}) == RAMSEY(weak)


@pytest.mark.parametrize(("name", "value", "why"), [("Y", 0.999, "condition 2"), ("M", 0.99, "condition 3")])
@pytest.mark.parametrize("start", [Fraction(1, 2), 1 - Fraction(1, 10**99)])
def test_a_fault_on_a_sliver_is_found(weak, name, value, why, start):
    before = [cut for cut in weak[name]["breakpoints"] if cut < start]
    cuts = [*before, str(start), str(start + Fraction(1, 10**100)), *weak[name]["breakpoints"][len(before) :]]
    values = [*weak[name]["values"][: len(before) + 1], value, *weak[name]["values"][len(before) :]]
    with pytest.raises(Invalid, match=why):
        RAMSEY({**weak, name: {"breakpoints": cuts, "values": values}})


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"polynomial_coeffs": []}, "1 to 50 items"),
        ({"polynomial_coeffs": [0.1, *[0] * 50]}, "1 to 50 items"),
        ({"polynomial_coeffs": [float("nan")]}, "finite real"),
        ({"polynomial_coeffs": [True]}, "finite real"),
        ({"polynomial_coeffs": ["1e400"]}, "limit of 1000"),
        ({"polynomial_coeffs": [-20]}, "F' > 0 fails"),
        ({"polynomial_coeffs": [-0.5]}, "condition 3 fails at lambda = 0.0005"),
        ({"polynomial_coeffs": ["-1e400"]}, "F' > 0"),
        ({"polynomial_coeffs": [0.1, *[0] * 47, "1e400", "-1e400"]}, "lambda"),
        ({"polynomial_coeffs": [0.1, *[0] * 48, -0.4]}, "fails at lambda = 0.9"),
        ({"M": constant(0)}, "between 0 and 1"),
        ({"Y": constant(1)}, "between 0 and 1"),
        ({"Y": constant(float("nan"))}, "finite real"),
        ({"Y": constant("0." + "9" * 400)}, "condition 2"),
        ({"Y": constant("1e-400")}, "condition 3"),
        ({"M": constant("0." + "9" * 400)}, "condition 3"),
        ({"M": [0.5]}, "expected a dict"),
        ({"M": {"breakpoints": [0.5], "values": [0.5]}}, "2 items"),
        ({"M": {"breakpoints": [0.5, "1/2"], "values": [0.5] * 3}}, "not above"),
        ({"M": {"breakpoints": [1], "values": [0.5] * 2}}, "not below 1"),
        ({"M": {"breakpoints": [k / 502 for k in range(1, 502)], "values": [0.5] * 502}}, "limit of 500"),
    ],
)
def test_certificates_that_break_a_rule(weak, change, why):
    with pytest.raises(Invalid, match=why):
        RAMSEY({**weak, **change})


def test_an_unfinished_proof_is_no_proof(weak):
    with pytest.raises(Invalid, match="limit of 10 intervals"):
        RAMSEY(weak, budget=10)
