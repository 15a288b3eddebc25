"""What a benchmark may say of its references, and readings that the standard sets showed to be wrong."""

import random

import pytest

from math_gym import grade
from math_gym.grading import grade_within


def paid(tolerance, reference, answer):
    return grade_within(tolerance, reference, answer, "", "auto", None).reward == 1


@pytest.mark.parametrize(
    ("tolerance", "reference", "right", "wrong"),
    [
        (0, "3.21", "321/100", "3.214"),
        (0, r"(1.25, 2)", r"(\frac54, 2)", "(1.251, 2)"),
        (0.01, "300", "302", "304"),
        (0.01, "-1.6", "-1.56", "-1.54"),
        (0.01, "0.5", "0.52", "0.54"),
        (0.01, "7e37", "7.3e37", "7.4e37"),
        (0.01, r"300 \text{ m}", r"0.301 \text{ km}", r"301 \text{ km}"),
        (0.01, "0", "0.0", "0.001"),
        (0.01, "100 x", "100.0 x", "100.5 x"),
    ],
)
def test_a_tolerance(tolerance, reference, right, wrong):
    assert (paid(tolerance, reference, right), paid(tolerance, reference, wrong)) == (True, False)


def test_a_long_number_takes_what_is_within_the_share_and_no_more():
    rng = random.Random(0)
    for _ in range(200):
        digits, power, off = rng.randrange(1000, 10000), rng.randrange(-30, 30), rng.uniform(-0.03, 0.03)
        assert paid(0.01, f"{digits / 1000:.3f}e{power}", f"{digits / 1000 * (1 + off):.12f}e{power}") == (
            abs(off) < 0.01
        )


@pytest.mark.parametrize("tolerance", [-0.1, 1, float("nan")])
def test_a_tolerance_is_a_share(tolerance):
    with pytest.raises(ValueError, match="tolerance must be"):
        paid(tolerance, "1", "1")


@pytest.mark.parametrize(
    ("question", "reference", "right", "wrong"),
    [
        ("Find all positive integers $n$ for which this holds.", "n = 4k + 3", "n = 4m - 1", "n = 5k + 3"),
        ("Determine all ordered pairs $(a, b)$ that work.", "(3, 0), (-3, 1)", "(-3, 1), (3, 0)", "(0, 3), (1, -3)"),
        (r"Write $\frac{7}{8}$ as a decimal.", "0.875", ".875", r"\frac{7}{8}"),
    ],
)
def test_the_question_settles_the_reading(question, reference, right, wrong):
    rewards = [grade(reference=reference, answer=each, question=question).reward for each in (right, wrong)]
    assert rewards == [1, 0]
