"""A second method confirms each reference, and the environment pays for that answer alone.

A family whose answer is code has its check and its near misses among its benchmark's tests. One whose answer
is a proof has them in test_proofs.py.
"""

import json
import re
from dataclasses import replace
from importlib import import_module

import gymnasium as gym
import pytest
from generated.catalogue import ENTRIES, FULL, held_out, training
from generated.near_misses import near_misses
from generated.reading import formulas

from math_gym.episode.generated import LEVELS

ANSWER_STYLE = [entry for entry in ENTRIES if not (entry.takes_code or entry.takes_proof)]


def check_module(entry):
    version = f"_v{entry.family.version}" if entry.family.version > 1 else ""
    return import_module(f"generated.checks.{entry.family.name}{version}")


def check_of(entry):
    return check_module(entry).confirms


def misses_of(entry, task):
    """A check module may define its own `near_misses(reference)`, in place of the general one."""
    misses = getattr(check_module(entry), "near_misses", near_misses)(task.reference)
    assert misses, task
    return misses


def graded(env, task, text):
    """The reward that `step` would give, without the cost of an episode."""
    return env.unwrapped.benchmark.grade(task, text, env.unwrapped._resources).reward


def reward(env, task, text):
    env.reset(options={"task_id": task.id})
    return env.step(env.unwrapped.benchmark.submit_action(text))[1]


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("entry", ANSWER_STYLE, ids=str)
def test_a_second_method_confirms_the_reference(entry, level):
    for task, _ in training(entry, level, 1000 if FULL else 3) + held_out(entry, level, 10 if FULL else 1):
        assert check_of(entry)(task), task


@pytest.mark.parametrize("entry", ANSWER_STYLE, ids=str)
def test_the_second_method_refuses_near_misses(entry):
    for level in LEVELS if FULL else (1, 4):
        ((task, _),) = training(entry, level, 1)
        for miss in misses_of(entry, task):
            assert not check_of(entry)(replace(task, reference=miss)), (task, miss)


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_the_reference_earns_one(entry):
    with gym.make(entry.env_id, split="generated") as env:
        for level in LEVELS:
            for task, _ in training(entry, level, 20 if FULL else 1):
                assert reward(env, task, task.reference) == 1, task
                assert env.unwrapped.task == task


@pytest.mark.parametrize("entry", ANSWER_STYLE, ids=str)
def test_near_misses_and_copies_from_the_statement_earn_nothing(entry):
    with gym.make(entry.env_id, split="generated") as env:
        for level in LEVELS if FULL else (1, 5):
            for task, _ in training(entry, level, 4 if FULL else 1):
                misses = misses_of(entry, task)
                hedges = [f"{task.reference} or {misses[0]}", f"{misses[0]}, {task.reference}"]
                copies = [task.problem, *re.findall(r"[0-9]+", task.problem), *formulas(task.problem)]
                if entry.is_relation:  # its options are shown, the right one among them, and `a` names one
                    names = task.reference[1].lower(), task.reference[4:].strip("$")
                    copies = [each for each in copies if each not in names]
                paid = [text for text in dict.fromkeys(misses + hedges + copies) if graded(env, task, text) != 0]
                assert not paid, task


@pytest.mark.parametrize("entry", ANSWER_STYLE, ids=str)
def test_metadata_is_json_and_stays_out_of_sight(entry):
    ((task, _),) = training(entry, 5, 1)
    assert json.loads(json.dumps(task.metadata)) == task.metadata
    with gym.make(entry.env_id, split="generated") as env:
        observation, info = env.reset(options={"task_id": task.id})
    assert task.problem in observation
    assert "certificate" not in f"{observation} {info}"
