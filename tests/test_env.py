"""The rules of an episode."""

import pickle

import gymnasium as gym
import pytest
from hypothesis import given
from hypothesis import strategies as st

from math_gym import tool_call
from math_gym.episode.env import MathEnv
from support import toy
from support.toy import answer


def started(**options):
    env = gym.make(toy.ID, **options)
    env.reset(options={"task_id": "d3"})
    return env


def outcome(step):
    _, reward, terminated, truncated, info = step
    return reward, terminated, truncated, info["status"]


@pytest.mark.parametrize(
    ("action", "reward", "status"),
    [
        (answer("6"), 1, "correct"),
        (answer("006"), 1, "correct"),
        (answer("7"), 0, "incorrect"),
        (answer("7") + answer("6"), 0, "incorrect"),
        (answer("6") + answer("7"), 1, "correct"),
        (f"<think>{answer('6')}</think>", 0, "unanswered"),
        ("6", 0, "unanswered"),
        (answer(" "), 0, "invalid"),
    ],
)
def test_one_turn(action, reward, status):
    assert outcome(started().step(action)) == (reward, True, False, status)


@pytest.mark.parametrize(
    ("action", "limit"),
    [
        ("π" * (2 << 20) + answer("6"), "4 MiB"),
        (answer("6" * 20_001), "20,000"),
        (answer("(" * 201 + "6" + ")" * 201), "200 levels"),
    ],
    ids=["action", "answer", "nesting"],
)
def test_a_limit_is_invalid_and_named(action, limit):
    *_, info = started().step(action)
    assert info["status"] == "invalid"
    assert limit in info["reason"]


@pytest.mark.parametrize("action", ["hello", tool_call("reply", answer="6"), tool_call("answer"), "<tool_call>{"])
def test_an_unusable_action_is_told_how_to_mend_it(action):
    env = started(max_turns=2)
    step = env.step(action)
    assert outcome(step) == (0, False, False, "pending")
    assert "answer" in step[0]
    assert outcome(env.step(answer("6"))) == (1, True, False, "correct")


def test_the_turn_limit_terminates():
    env = started(max_turns=2)
    env.step("")
    step = env.step("")
    assert outcome(step) == (0, True, False, "unanswered")
    assert step[4]["turn"] == 2


def test_there_is_no_second_submission():
    env = started()
    env.step(answer("7"))
    with pytest.raises(gym.error.ResetNeeded):
        env.step(answer("6"))


def test_our_failure_truncates_and_our_bug_raises():
    env = MathEnv("support.toy:Unreliable")
    env.reset()
    step = env.step(answer("lost"))
    assert outcome(step) == (0, False, True, "ungraded")
    assert step[4]["answer"] == "lost"
    env.reset()
    with pytest.raises(KeyError):
        env.step(answer("6"))


@given(st.text(st.characters()))
def test_step_takes_any_string(text):
    env = started()
    observation, _, terminated, truncated, _ = env.step(text)
    assert terminated and not truncated
    assert observation in env.observation_space


def walk(env, seed, count):
    return [env.reset(seed=None if turn else seed)[1]["task_id"] for turn in range(count)]


def test_a_walk_serves_each_task_once_a_round_in_a_seeded_order():
    env = gym.make(toy.ID)
    ids = walk(env, 1, 14)
    assert sorted(ids[:7]) == sorted(ids[7:]) == [task.id for task in env.unwrapped.tasks]
    assert ids[:7] != ids[7:]
    assert walk(env, 1, 14) == ids != walk(env, 2, 14)


def test_generated_streams_are_apart_and_never_held_out():
    env = gym.make("math_gym/AIME2025-v0", split="generated", level=[1, 2], family="root_sums-v1")
    first, second = walk(env, 1, 50), walk(env, 2, 50)
    assert len({*first, *second}) == 100
    assert {tuple(each.split("-")[:3]) for each in first} == {("root_sums", "v1", "1"), ("root_sums", "v1", "2")}
    assert min(int(each.split("-")[3]) for each in first) >= 100_000
    assert not hasattr(env.unwrapped, "tasks")
    held_out = gym.make("math_gym/AIME2025-v0", split="generated_test", level=1, family="root_sums-v1").unwrapped.tasks
    assert [task.id for task in held_out] == [f"root_sums-v1-1-{seed}" for seed in range(10)]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"task_id": "d9"}, "no task 'd9'"),
        ({"index": 7}, "has 7 tasks"),
        ({"index": -1}, "no index -1"),
        ({"taskid": "d1"}, "'task_id' or 'index'"),
        ({"task_id": "d1", "index": 0}, "'task_id' or 'index'"),
        ({"task_id": ["d1"]}, "vector env"),
    ],
)
def test_bad_reset_options(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        gym.make(toy.ID).reset(options=options)


@pytest.mark.parametrize(
    "options",
    [
        {"split": "dev"},
        {"level": 1},
        {"split": "generated", "level": 6},
        {"split": "generated", "family": "nothing"},
        {"tools": ["ruby"]},
        {"max_turns": 0},
        {"timeout": 0},
        {"memory_mb": -1},
        {"executor": "slurm"},
        {"isolation": "maybe"},
        {"grader": "me"},
        {"max_turn": 3},
    ],
    ids=str,
)
def test_a_bad_keyword_is_named(options):
    with pytest.raises((ValueError, TypeError), match=list(options)[-1]):
        gym.make("math_gym/AIME2025-v0", **options)


def test_python_keeps_variables_for_one_episode():
    with started(tools=["python"]) as env:
        assert env.unwrapped.max_turns == 32
        observation, *_ = env.step(tool_call("python", code="x = 3") + tool_call("python", code="2 * x"))
        assert observation == "(no output)\n\n6"
        assert outcome(env.step(answer("6"))) == (1, True, False, "correct")
        env.reset()
        assert "NameError" in env.step(tool_call("python", code="x"))[0]


def test_long_output_is_shown_by_its_ends():
    with started(tools=["python"]) as env:
        call = tool_call("python", code="print('head' + 'x' * 10**6 + 'tail')")
        observation, *_ = env.step(call + call)
    assert len(observation) <= 16_000
    assert observation.startswith("head") and observation.endswith("tail")


def test_calls_and_code_past_their_limits_are_not_run():
    with started(tools=["python"]) as env:
        assert "256 calls" in env.step(tool_call("python", code="1") * 256 + answer("6"))[0]
        assert "1 MiB" in env.step(tool_call("python", code="#" * (1 << 20) + "#"))[0]


def test_a_copy_never_blames_the_policy_for_the_workspace_left_behind():
    with started(tools=["python"]) as env:
        env.step(tool_call("python", code="x = 3"))
        with pickle.loads(pickle.dumps(env)) as copy:
            assert outcome(copy.step(tool_call("python", code="x"))) == (0, False, True, "ungraded")
        assert env.step(tool_call("python", code="x"))[0] == "3"
