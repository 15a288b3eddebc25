"""IneqProof's families: the words, the statement and the reference agree, and nothing short of a proof is paid."""

from fractions import Fraction

import gymnasium as gym
import numpy as np
import pytest
from generated.catalogue import ENTRIES, FULL, held_out, training
from generated.proof_checks import confirms, is_tight_at_a_plain_point, parts, read, shortcuts_that_pay, verdict

from math_gym import Task
from math_gym.envs.ineqproof import read_statement
from math_gym.envs.ineqproof.families._expressions import absolute, root, variable
from math_gym.episode.generated import LEVELS

each_family = pytest.mark.parametrize("entry", [entry for entry in ENTRIES if entry.takes_proof], ids=str)
x, y = variable("x"), variable("y")


def tasks(entry, quick, full):
    """One task at each of the levels in `quick`, or `full` of them at every level."""
    return [task for level in (LEVELS if FULL else quick) for task, _ in training(entry, level, full if FULL else 1)]


def wrong_answers(task, step):
    answer = parts(task)[0]
    if task.metadata["type"] == "relation":
        return [each for each in (">=", "<=", ">", "<", "=", "none") if each != answer]
    return [f"{answer} {sign} (1 + abs({answer}))/{step}" for sign in "+-"]


@each_family
def test_the_kernel_accepts_the_reference(entry):
    for task in tasks(entry, LEVELS, 1000) + [task for level in LEVELS for task, _ in held_out(entry, level, 1)]:
        assert verdict(task, task.reference).reward == 1, task


@each_family
def test_the_same_proof_is_refused_with_any_other_answer(entry):
    for task in tasks(entry, (2, 4), 100):
        _, steps, witnesses = parts(task)
        for answer in wrong_answers(task, 10**9):
            refusal = verdict(task, "\n".join([f"answer {answer}", *steps, *witnesses]))
            assert refusal.status == "incorrect" or (answer == "none" and refusal.reward == 0), (task, answer)


@each_family
def test_a_numerical_search_finds_the_same_answer(entry):
    for task in tasks(entry, LEVELS, 100):
        assert confirms(task, parts(task)[0]), task


@each_family
def test_the_numerical_search_refuses_near_misses(entry):
    ((task, _),) = training(entry, 1, 1)
    assert not any(confirms(task, answer, starts=3) for answer in wrong_answers(task, 20))


@each_family
def test_the_words_say_what_the_formal_statement_does(entry):
    """The grammar that reads IneqMath's problems shares no code with what writes these."""
    rng = np.random.default_rng(0)
    for task in tasks(entry, LEVELS, 200):
        worded, formal = read(read_statement(task.problem)), read(task.metadata["statement"])
        assert (worded.names, worded.is_largest) == (formal.names, formal.is_largest), task
        at = formal.at(rng.uniform(0.5, 3, (4, len(formal.names))), C=1.5)
        said, stated = (
            [(symbol, left(at) - right(at)) for left, right, symbol in [(each.left, each.right, ""), *each.conditions]]
            for each in (worded, formal)
        )
        # The grammar also writes x > 0 where it follows from x >= 2.
        implied = [(">", at[name]) for name in formal.names if f"<= {name}\n" in task.metadata["statement"]]
        implied += [(">=", gap) for _, gap in implied]
        for claims, others in ((said, stated + implied), (stated, said)):
            assert all(any(s == t and np.allclose(a, b) for t, b in others) for s, a in claims), task


@each_family
def test_no_bare_proof_and_no_fixed_points_pay(entry):
    sample = tasks(entry, (1,), 100)
    assert sum(bool(shortcuts_that_pay(task)) for task in sample) <= 0.01 * len(sample)


@each_family
def test_the_constant_is_not_found_at_a_plain_point(entry):
    sample = [task for task in tasks(entry, (1, 3), 100) if task.metadata["type"] == "bound"]
    assert sum(map(is_tight_at_a_plain_point, sample)) <= 0.05 * len(sample)


def test_an_easy_task_is_seen_to_have_shortcuts():
    def task(statement, reference):
        return Task("easy", "", reference, {"statement": statement})

    assert "qed" in shortcuts_that_pay(task("find largest C\nprove x^2 + 2 >= C", "answer 2\nqed\nwitness x = 0"))
    assert shortcuts_that_pay(task("prove x^2 ? x", "answer none"))
    assert is_tight_at_a_plain_point(task("given h1: x + y = 6\nfind smallest C\nprove x*y <= C", "answer 9"))
    assert is_tight_at_a_plain_point(task("find largest C\nprove x^2 - 2*x + y^2 >= C", "answer -1"))


@each_family
def test_the_policy_is_shown_nothing_of_the_reference(entry):
    ((task, _),) = training(entry, 5, 1)
    assert set(task.metadata) == {"type", "statement", "family", "level"}
    with gym.make(entry.env_id, split="generated") as env:
        observation, info = env.reset(options={"task_id": task.id})
    assert task.problem in observation
    assert task.metadata["statement"] in observation
    _, steps, witnesses = parts(task)
    assert not [line for line in steps + witnesses if len(line) > 20 and line in f"{observation} {info}"]


@pytest.mark.parametrize(
    ("expression", "text", "latex"),
    [
        (-x + 3, "3 - x", "3 - x"),
        (x + y - x, "y", "y"),
        (1 * (x + y) - 2 * (x - y), "x + y - 2*(x - y)", "x + y - 2(x - y)"),
        (y * x / (x + 1) * Fraction(3, 2), "3*x*y/(2*(x + 1))", r"\frac{3xy}{2(x + 1)}"),
        ((x + 1) / y**2, "(x + 1)/y^2", r"\frac{x + 1}{y^2}"),
        ((x + 1 / y) ** 2, "(x + 1/y)^2", r"\left(x + \frac{1}{y}\right)^2"),
        (((x - y - 1) ** 2).expanded(), "x^2 + y^2 - 2*x*y - 2*x + 2*y + 1", "x^2 + y^2 - 2xy - 2x + 2y + 1"),
        (root(Fraction(8, 3)), "2*sqrt(6)/3", r"\frac{2\sqrt{6}}{3}"),
        (root(27, 3) * absolute(x - 1), "3*abs(x - 1)", "3|x - 1|"),
    ],
)
def test_expressions_are_written_as_a_person_would(expression, text, latex):
    assert (str(expression), expression.latex) == (text, latex)
