"""The rules against gaming, for each family at each level. MATH_GYM_TEST_FULL=1 takes the whole sample."""

import re
from collections import Counter
from statistics import median

import gymnasium as gym
import pytest
from generated.catalogue import ENTRIES, FULL, allowance, held_out, sample, training
from generated.reading import formulas, unsized

from math_gym.episode.generated import LEVELS, Rng

SINGLE_ANSWER = [entry for entry in ENTRIES if not entry.is_construction]
ANSWER_STYLE = [entry for entry in ENTRIES if not entry.takes_code]
UNTIDY = re.compile(
    r"[-+] *[-+]|(?<![\w^_}])[01] ?(?:[a-zA-Z(]|\\sqrt)|\^[01](?!\d)"
    r"|[-+] 0(?!\d)|\\frac\{\w+\}\{1\}|\\sqrt\{[01]\}|\{\}"
)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", [entry for entry in SINGLE_ANSWER if not entry.is_relation], ids=str)
def test_no_constant_answer_pays(entry, level):
    references = [entry.answer(task) for task, _ in sample(entry, level)]
    counts = [count for _, count in Counter(references).most_common(10)]
    one, ten = (0.03, 0.15) if "AIME" in entry.env_id else (0.05, 0.30)
    assert counts[0] <= allowance(one, len(references))
    # In a slice, the ten commonest are counted once each merely for having been drawn.
    assert sum(counts) <= allowance(ten, len(references)) + (0 if FULL else 10)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_the_task_space_is_large(entry, level):
    keys = [entry.family.key(parameters) for _, parameters in sample(entry, level)]
    # Repeats grow with the square of the sample, so a slice should have a smaller share of them.
    share = (0.4 if level == 1 else 0.1) * (1 if FULL else len(keys) / 1000)
    assert len(keys) - len(set(keys)) <= allowance(share, len(keys))


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_held_out_tasks_are_never_trained_on(entry):
    whole = (4, 100) if entry.is_construction else (200, 2000)
    few, many = whole if FULL else (1 if entry.is_construction else 2, len(sample(entry, 1)))
    held = {entry.family.key(each) for level in LEVELS for _, each in held_out(entry, level, few)}
    trained = {entry.family.key(each) for level in LEVELS for _, each in training(entry, level, many)}
    assert held.isdisjoint(trained)


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_size_rises_with_the_level(entry):
    sizes = [median(entry.family.size(parameters) for _, parameters in sample(entry, level)) for level in LEVELS]
    assert sizes == sorted(sizes)
    assert sizes[0] < sizes[-1]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", SINGLE_ANSWER, ids=str)
def test_enough_draws_succeed_that_no_id_runs_out_of_them(entry, level):
    """With one in five accepted and one in ten held out, 1,000 draws all fail for two ids in a billion."""
    rng, draws = Rng("acceptance"), 1000 if FULL else 30
    drawn = [entry.family.draw(rng, level) for _ in range(draws)]
    rejected = sum(each is None or entry.family.solve(each) is None for each in drawn)
    assert rejected <= (0.8 * draws if FULL else draws - 2)


@pytest.mark.parametrize("entry", ANSWER_STYLE, ids=str)
def test_statements_are_tidy_and_never_show_the_answer(entry):
    for task, _ in (each for level in LEVELS for each in sample(entry, level)):
        shown = formulas(task.problem)
        assert not [each for each in (*shown, entry.answer(task)) if UNTIDY.search(each)], task
        answer = unsized(entry.answer(task)).removeprefix("C = ")
        if answer.isdigit():
            assert answer not in re.findall(r"[0-9]+", task.problem), task
        elif not entry.is_relation:
            assert answer not in unsized(task.problem), task
        if "AIME" in entry.env_id:
            assert 0 <= int(answer) <= 999, task


@pytest.mark.parametrize("entry", ANSWER_STYLE, ids=str)
def test_the_wording_varies(entry):
    for level in LEVELS:
        assert len({tuple(words(task.problem)) for task, _ in sample(entry, level)}) >= 8


def words(problem):
    """The prose, with each formula masked."""
    return re.findall(r"\w+", re.sub(r"(\$\$?).+?\1", " 0 ", problem.lower(), flags=re.DOTALL))


def runs(problem):
    """Every 13 words in a row, with numbers masked. A formula's symbols count, but not variables and numbers alone."""
    without_layout = re.sub(r"\\(left|right|quad)\b", " ", problem.lower())
    tokens = re.findall(r"[a-z]+|0", re.sub(r"[0-9]+", "0", without_layout))
    passages = (tokens[start : start + 13] for start in range(len(tokens) - 12))
    return {" ".join(passage) for passage in passages if any(len(token) > 1 for token in passage)}


def without_boilerplate(problem):
    """Without the formulaic sentences that ask for m + n, for the best constant, or for a relation."""
    sentences = re.split(r"(?<=[.?:])\s", problem)
    return " ".join(
        each
        for each in sentences
        if not re.search(r"prime|squarefree|remainder when|constant \$C\$|relation|\(A\) ", each)
    )


def test_no_statement_shares_a_passage_with_a_test_problem(mirror):
    published = set()
    for name in ("AIME2024", "AIME2025", "AIME2026", "IneqMath"):
        with gym.make(f"math_gym/{name}-v0") as env:
            published.update(*(runs(task.problem) for task in env.unwrapped.tasks))
            copies = [re.sub("[0-9]+", "7", task.problem) for task in env.unwrapped.tasks]
        assert sum(bool(runs(without_boilerplate(copy)) & published) for copy in copies) > 0.8 * len(copies)
    for entry in ANSWER_STYLE:
        for task, _ in (each for level in LEVELS for each in sample(entry, level)):
            assert not runs(without_boilerplate(task.problem)) & published, task
