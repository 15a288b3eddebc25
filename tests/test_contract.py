"""What every registered environment must do. A new benchmark gets all of this without a line of test code."""

import json
import pickle
import subprocess
import sys
import warnings

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from math_gym.episode import registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.splits import split_names

IDS = [registry.env_id(name) for name in registry.benchmark_names()]
INFO_TYPES = {"task_id": str, "status": str, "reason": str, "answer": str, "turn": int}


# There is no copy of PrincipiaBench's own file.
SPLITS = [(env_id, "generated") for env_id in IDS if declaration(env_id).families]
SPLITS += [(env_id, "test") for env_id in IDS if "Principia" not in env_id]


@pytest.fixture(params=SPLITS, ids="-".join)
def env(request):
    env_id, split = request.param
    if split == "test":
        request.getfixturevalue("mirror")
    with gym.make(env_id, split=split) as env:
        yield env


def test_check_env_has_no_complaint(env):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


def test_a_pickled_env_plays_on_in_a_new_process(env):
    env.reset(seed=1)
    env.step(env.unwrapped.benchmark.submit_action(env.unwrapped.benchmark.guess(env.unwrapped.task)))
    script = """
import json, pickle, sys
env = pickle.load(sys.stdin.buffer)
observation, _ = env.reset()
benchmark, task = env.unwrapped.benchmark, env.unwrapped.task
_, reward, terminated, _, _ = env.step(benchmark.submit_action(task.reference or benchmark.guess(task)))
env.close()
print(json.dumps([observation, reward, terminated]))
"""
    worker = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(env), stdout=subprocess.PIPE, check=True)
    observation, _ = env.reset()
    assert json.loads(worker.stdout) == [observation, float(env.unwrapped.task.reference is not None), True]


def test_reference_earns_one_and_guess_nothing(env):
    benchmark = env.unwrapped.benchmark
    for seed in range(3):
        _, info = env.reset(seed=seed)
        assert {key: type(value) for key, value in info.items()} == INFO_TYPES
        task = env.unwrapped.task
        for submission, expected in ((benchmark.guess(task), 0.0), (task.reference, 1.0)):
            if submission is not None:
                env.reset(options={"task_id": task.id})
                _, reward, terminated, truncated, info = env.step(benchmark.submit_action(submission))
                assert (reward, terminated, truncated) == (expected, True, False), info
                assert {key: type(value) for key, value in info.items()} == INFO_TYPES


def test_echoing_the_prompt_earns_nothing(env):
    prompt, _ = env.reset(seed=0)
    assert env.step(prompt)[1] == 0


def test_the_prompt_names_every_tool_and_the_turn_limit(env):
    prompt, _ = env.reset(seed=0)
    assert all(schema["function"]["name"] in prompt for schema in env.unwrapped.tool_schemas)
    assert f"{env.unwrapped.max_turns} turn" in prompt
    assert ("generated_test" in split_names(env.unwrapped.benchmark)) == bool(env.unwrapped.benchmark.families)
