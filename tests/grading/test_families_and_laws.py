"""Lattices, residue classes, spans and named parameters, in cases that no generated task has."""

import random

import pytest

from math_gym import grade

CLASSES, GAMMA = r"x \equiv 13, 27 \pmod{35}", r"\text{Gamma}(3, 2)"
PLANE = r"\text{span}\{(1, 0, 2), (0, 1, 3)\}"


@pytest.mark.parametrize(
    ("question", "reference", "answer", "status"),
    [
        ("", CLASSES, r"\{13 \bmod 35, 27 \bmod 35\}", "correct"),
        ("", CLASSES, r"\{x : x = 35k + 13 \text{ or } x = 35k + 27, k \in \mathbb{Z}\}", "correct"),
        ("", CLASSES, r"\{x \in \mathbb{N} : x \equiv 13, 27 \pmod{35}\}", "undecided"),
        ("", CLASSES, r"x \bmod 35 \in \{48, 27\}", "incorrect"),
        ("", r"x = k\pi, k \in \mathbb{Z}", r"\{x \in \mathbb{Z} : x = k\pi, k \in \mathbb{Z}\}", "undecided"),
        ("", r"x \equiv 0 \pmod 5", r"2\mathbb{Z} + 3\mathbb{Z}", "undecided"),
        ("", r"(1 + 2m, 3n), (m, n) \in \mathbb{Z}^2", r"(1 + 2s + 2t, 3t), (s, t) \in \mathbb{Z}^2", "correct"),
        ("", PLANE, r"\langle (1, 1, 5), (0, 1, 3) \rangle", "correct"),
        ("", PLANE, r"\text{span}\{(1, 0, 2), (0, 1, 3), (1, 1, 5)\}", "correct"),
        ("Find a basis.", PLANE, r"\text{span}\{(1, 0, 2), (0, 1, 3), (1, 1, 5)\}", "incorrect"),
        ("", PLANE, r"\{(1, 0, 2), (0, 1, 3)\}", "undecided"),
        ("", PLANE, r"\text{span}\{e_1 + 2e_3, e_2 + 3e_3\}", "undecided"),
        ("", r"\text{span}\{(1, 2, 3)\}", r"\text{span}((0.5, 1, 1.5))", "correct"),
        ("", "N(1, 4)", r"N(\sigma^2 = 1, \mu = 4)", "incorrect"),
        ("", "N(1, 4)", r"N(\text{mean}: 1, \text{precision}: 1/4)", "correct"),
        ("", "N(1, 4)", r"N(1, \text{median} = 4)", "undecided"),
        ("", "N(1, 4)", r"N(\mu = 1, \mu = 4)", "undecided"),
        ("Its law?", r"\text{Exp}(2)", r"\text{Exp}(\text{mean} = 2)", "undecided"),
        ("Its law?", GAMMA, r"\text{Gamma}(3, \text{scale} = 1/2)", "undecided"),
        ("Its law, as Gamma(shape, rate)?", GAMMA, r"\text{Gamma}(k = 3, \theta = 1/2)", "correct"),
        ("Its law, as Gamma(shape, rate)?", GAMMA, r"\text{Gamma}(k = 3, \theta = 2)", "incorrect"),
    ],
)
def test_verdict(question, reference, answer, status):
    assert grade(reference=reference, answer=answer, question=question).status == status


LINE, BY_RATE = r"(x, y) = (1 + 13k, -1 - 38k), k \in \mathbb{Z}", "Its law, as Gamma(shape, rate)?"
SWAPPED = r"\begin{pmatrix} y \\ x \end{pmatrix} = \begin{pmatrix} %s \\ %s \end{pmatrix}"


@pytest.mark.parametrize(
    ("question", "reference", "answer", "reward"),
    [
        ("", LINE, SWAPPED % ("-1 - 38k", "1 + 13k"), 1),
        ("", LINE, SWAPPED % ("1 + 13k", "-1 - 38k"), 0),
        ("", LINE, "(y, x) = (1, -1) + k(13, -38)", 0),
        ("", LINE, r"(1 + 13\min(k, 99), -1 - 38\min(k, 99))", 0),
        ("", LINE, r"(1 + 13(|k + 99| - 99), -1 - 38(|k + 99| - 99))", 0),
        ("", CLASSES, r"\{y \in \mathbb{Z} : x \equiv 13, 27 \pmod{35}\}", 0),
        ("", PLANE, r"\text{span}\{(1, 0, 2)\} + \text{span}\{(0, 1, 3)\}", 1),
        ("", r"\text{span}\{(1, 1, 5)\}", r"\text{span}\{(1, 0, 2)\} + \text{span}\{(0, 1, 3)\}", 0),
        (BY_RATE, GAMMA, r"\text{Gamma}(3, \text{inverse scale} = 2)", 1),
        (BY_RATE, GAMMA, r"\text{Gamma}(3, \text{inverse scale} = 1/2)", 0),
        (BY_RATE, GAMMA, r"\text{Gamma}(3, \text{inverse rate} = 2)", 0),
        ("", "N(1, 4)", r"N(1, \text{inverse variance} = 4)", 0),
        ("", "N(1, 4)", r"N(1, \sigma^{-2} = 4)", 0),
    ],
)
def test_the_right_numbers_earn_only_in_their_right_roles(question, reference, answer, reward):
    assert grade(reference=reference, answer=answer, question=question).reward == reward


def test_a_guess_cannot_hide_in_a_condition():
    assert grade(reference="N(1, 4)", answer=r"W \mid X, N(3, 9) \text{ or } W \sim N(1, 4)").reward == 0


def test_a_change_of_parameters_keeps_a_lattice_just_when_it_is_unimodular():
    rng = random.Random(0)
    reference = r"(1 + 2m, m + 3n, 5 - n), m, n \in \mathbb{Z}"
    outcomes = set()
    for _ in range(40):
        a, b, c, d, shift = (rng.randint(-2, 2) for _ in range(5))
        m, n = f"(({a})s + ({b})t + ({shift})/2)", f"(({c})s + ({d})t)"
        answer = rf"(1 + 2{m}, {m} + 3{n}, 5 - {n}), s, t \in \mathbb{{Z}}"
        is_same = abs(a * d - b * c) == 1 and shift % 2 == 0
        assert grade(reference=reference, answer=answer).status == ("correct" if is_same else "incorrect"), answer
        outcomes.add(is_same)
    assert outcomes == {True, False}
