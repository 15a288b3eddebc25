"""The laws of spelling, mutation and exclusion, on generated objects of every kind and on the case files."""

import itertools
import random

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from math_gym import grade
from math_gym.grading import kinds
from support import cases
from support.generated_objects import GENERATORS

every_kind = pytest.mark.parametrize("kind", GENERATORS)
seeds = st.integers(0, 2**32).map(random.Random)
few = settings(max_examples=10, phases=[Phase.generate])  # a smaller seed is no simpler
# Each is a set or a formula that could stand for many things at once.
CATCH_ALLS = [
    r"\mathbb{R}",
    r"\mathbb{R} \setminus \{\frac{1234}{997}\}",
    r"x \ne \frac{1234}{997}",
    r"\emptyset",
    "0",
    "0 = 0",
    "x = x",
    r"\frac{0}{0}",
    r"0\sqrt{-1-x^2}",
    "0:0:0",
    "C",
    "C_1 + C_2 x + C_3 x^2",
    r"n \equiv 0 \pmod 1",
    r"x = t,\ t \in \mathbb{R}",
    r"k,\ k \in \mathbb{Z}",
    r"(-\infty, \infty)",
    r"\pm\infty",
    r"\ldots",
    r"1, 2, 3, \ldots",
]


def is_paid(reference, answer, question=""):
    return grade(reference=reference, answer=answer, question=question).reward == 1


def test_every_kind_has_a_generator():
    modules = {kind.compare.__module__.rpartition(".")[2] for kind in kinds.KINDS}
    assert modules - {"formula"} == set(GENERATORS)  # `formula` only reads a text for the other kinds


@every_kind
@few
@given(seeds)
def test_spelling_an_object_is_paid_however_it_is_printed(kind, seed):
    question, (reference, *spellings), _ = GENERATORS[kind](seed)
    verdicts = {each: grade(reference=reference, answer=each, question=question) for each in spellings}
    assert {each: verdict.reason for each, verdict in verdicts.items() if not verdict.reward} == {}, reference


@every_kind
@few
@given(seeds)
def test_mutation_a_changed_object_is_not_paid(kind, seed):
    question, spellings, mutants = GENERATORS[kind](seed)
    exact = [each for each in spellings if "approx" not in each]
    assert [pair for pair in itertools.product(exact, mutants) if is_paid(*pair, question)] == []


def exclusion_breaks(references, answers, question):
    """The answers that are paid against two references of which neither is paid against the other."""
    breaks = []
    for answer in dict.fromkeys(answers):
        paying = [reference for reference in references if is_paid(reference, answer, question)]
        breaks += [
            (answer, one, other)
            for one, other in itertools.combinations(paying, 2)
            if not is_paid(one, other, question) and not is_paid(other, one, question)
        ]
    return breaks


@every_kind
@settings(few, max_examples=2)
@given(seeds)
def test_exclusion_no_answer_is_paid_for_two_objects(kind, seed):
    """The references are of one kind, under its own question. The answers are of every kind."""
    own = [GENERATORS[kind](seed) for _ in range(4)]
    examples = own + [generate(seed) for generate in GENERATORS.values()]
    answers = CATCH_ALLS + [text for each in examples for text in each.spellings + each.mutants]
    assert exclusion_breaks(dict.fromkeys(each.spellings[0] for each in own), answers, own[0].question) == []


def test_exclusion_holds_for_every_answer_in_the_case_files():
    seed = random.Random(0)
    references = [generate(seed).spellings[0] for generate in GENERATORS.values()] + ["0", "1", "x", r"\emptyset"]
    names = ["exploits", "advanced_pairs", "answer_pairs", "more_pairs", "edge_pairs", "mixed_pairs"]
    answers = CATCH_ALLS + [row["answer"] for name in names for row in cases(name)]
    for answer in answers:
        assert exclusion_breaks(seed.sample(references, 6), [answer], question="") == []
