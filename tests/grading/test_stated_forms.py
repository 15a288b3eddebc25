"""Forms that a question asks for, acronyms, and units in brackets."""

import pytest

from math_gym import grade
from math_gym.grading import grade_within

CASES = [
    ("Rewrite $f(x) = x^2 - 1$ as a product.", "(x-1)(x+1)", ["x^2 - 1 = (x+1)(x-1)"], ["x^2 - 1"]),
    (
        r"Let $t = \pi/2$. Give $2e^{it} + 1$ in the form $a + bi$.",
        "1 + 2i",
        ["2i + 1", r"\frac{2 + 4i}{2}", r"2e^{i\pi/2} + 1 = 1 + 2i"],
        [r"2e^{i\pi/2} + 1", r"1 + 2i\sin(\pi/2)", r"\frac{5}{1 - 2i}", "i(2 - i)"],
    ),
    ("What is $z$?", "1 + 2i", [r"2e^{i\pi/2} + 1"], []),
    (
        r"Give the response in the form $A \sin(t + \phi)$.",
        r"\sqrt2 \sin(t + \pi/4)",
        [r"\sqrt2 \sin(t - 7\pi/4)", r"\sin t + \cos t = \sqrt2 \sin(t + \pi/4)"],
        [r"\sin t + \cos t", r"\sin t - \cos t = \sqrt2 \sin(t + \pi/4)"],
    ),
    ("When is profit greatest?", "MR = MC", ["MC = MR"], ["MR = 2MC", "MR = -MC"]),
    ("State all that must hold.", "SRMC = LRMC", ["LRMC = SRMC"], ["SRMC = 2LRMC", "SRMB = LRMB"]),
    (
        "How long does it take?",
        r"45 \text{ minutes}",
        [r"45 \text{ (minutes)}", r"0.75 \text{ (in hours)}", r"45 \text{ (exactly)}"],
        [r"45 \text{ (hours)}", r"t = 45 \text{ (hours)}", r"45 \text{ (meters)}"],
    ),
    ("Find the time in minutes.", "45", [r"45 \text{ (minutes)}"], [r"45 \text{ (hours)}"]),
]


@pytest.mark.parametrize(("question", "reference", "right", "wrong"), CASES)
def test_only_the_right_answers_are_paid(question, reference, right, wrong):
    assert [
        each for each in right + wrong if grade(reference=reference, answer=each, question=question).reward
    ] == right


def test_the_reason_tells_a_tolerance_from_rounding():
    assert (
        grade_within(0.01, "15625", "15500", "", "auto", None).reason == "It is within the tolerance of the reference."
    )
    assert grade(reference="1.57", answer="1.571").reason == "It rounds to the reference."
