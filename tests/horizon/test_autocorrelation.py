from fractions import Fraction
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym.envs.horizon.validators import Invalid, catalogue

UNSIGNED = catalogue()["autocorr_upper"]
SIGNED = catalogue()["autocorr_signed_upper"]
ARCSINE = [comb(2 * k, k) / 4**k for k in range(100)]


def ratio(values):
    values, size = [Fraction(value) for value in values], len(values)
    peak = max(sum(values[i] * values[t - i] for i in range(size) if 0 <= t - i < size) for t in range(2 * size - 1))
    return 2 * size * peak / sum(values) ** 2


def assert_encloses(metric, exact):
    assert metric.low <= exact <= metric.high
    assert metric.high - metric.low < exact / 10**20


@given(st.lists(st.fractions(-100, 100, max_denominator=9), min_size=10, max_size=14).filter(sum))
def test_the_metric_is_the_definition(values):
    assert_encloses(SIGNED([str(value) for value in values]), ratio(values))


def test_both_forms_and_a_claimed_score():
    assert UNSIGNED(ARCSINE) == UNSIGNED({"values": ARCSINE, "ratio": 1.3})
    assert_encloses(UNSIGNED(ARCSINE), ratio(ARCSINE))


def test_the_peak_is_not_taken_in_absolute_value():
    assert_encloses(SIGNED([3, -2, *[0] * 8]), 180)


@pytest.mark.parametrize("height", [5e-324, 3.44e-162, 1.7e308, "1e-400", "9e400", "1/3", 10**399])
def test_scale_gains_nothing(height):
    assert_encloses(UNSIGNED([height] * 100), 2)


def test_a_spike_among_tiny_values_and_a_negative_sum():
    assert_encloses(UNSIGNED([1e300, *[1e-300] * 99]), ratio([1e300, *[1e-300] * 99]))
    assert_encloses(SIGNED([-1] * 10), 2)


@pytest.mark.parametrize(
    ("check", "values", "why"),
    [
        (UNSIGNED, ARCSINE[:99], "100 to 1000000 items"),
        (UNSIGNED, [1] * (10**6 + 1), "100 to 1000000 items"),
        (UNSIGNED, [*ARCSINE, -5e-324], r"values\[100\] is negative"),
        (UNSIGNED, [0, -0.0] * 50, "all values are 0"),
        (SIGNED, [1] * 9, "10 to 1000000 items"),
        (SIGNED, [1, -1] * 5, "sum to 0"),
        (SIGNED, [1, "-1/3", "-1/3", "-1/3"] * 3, "sum to 0"),
        (SIGNED, [1e300, -1e300, *[1] * 8], "limit of 1e-30"),
        *((SIGNED, [*ARCSINE, junk], "finite real") for junk in (float("nan"), float("inf"), "nan", True, None, [1])),
    ],
)
def test_values_that_break_a_rule(check, values, why):
    with pytest.raises(Invalid, match=why):
        check(values)


@pytest.mark.parametrize("problem", ["autocorr_upper", "autocorr_signed_upper"])
def test_a_lower_ratio_wins_but_the_record_rounded_up_does_not(problem, problems, grade, returning, with_record):
    task, code, value = problems[problem], returning(ARCSINE), float(ratio(ARCSINE))
    assert grade(with_record(task, value=str(value + 1e-15)), code).status == "incorrect"
    assert grade(with_record(task, value=str(value + 1e-9)), code).reward == 1
