import pickle
import threading

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from math_gym import tool_call
from math_gym.episode.spaces import UnicodeText
from math_gym.wrappers import BoxedAnswer, ChatMessages
from support import toy
from support.toy import answer, right_answer


def make(num_envs=3, **options):
    return gym.make_vec(toy.ID, num_envs, **options)


def test_same_step_is_the_default():
    envs = make()
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    _, info = envs.reset(seed=0)
    ids = list(info["task_id"])
    observations, rewards, terminated, truncated, info = envs.step([right_answer(ids[0]), answer("1"), ""])
    assert (list(rewards), terminated.all(), truncated.any()) == ([1, 0, 0], True, False)
    assert list(info["final_info"]["status"]) == ["correct", "incorrect", "unanswered"]
    assert list(info["final_info"]["task_id"]) == ids
    assert observations in envs.observation_space
    assert all(text.startswith("What is twice") for text in observations)


def test_next_step_discards_the_action_after_an_end():
    envs = make(1, autoreset_mode=AutoresetMode.NEXT_STEP)
    envs.reset(options={"task_id": "d1"})
    steps = [envs.step([answer("2")]) for _ in range(3)]
    assert [(step[1][0], step[4]["status"][0]) for step in steps] == [(1, "correct"), (0, "pending"), (1, "correct")]


def test_disabled_waits_for_a_masked_reset():
    envs = make(2, autoreset_mode="Disabled", max_turns=3)
    envs.reset(options={"index": [0, 1]})
    before, _, terminated, _, _ = envs.step([answer("2"), ""])
    with pytest.raises(gym.error.ResetNeeded):
        envs.step(["", ""])
    after, info = envs.reset(options={"reset_mask": terminated, "task_id": "d5"})
    assert (after[1], list(info["_task_id"])) == (before[1], [True, False])
    assert list(envs.step([answer("10"), answer("4")])[1]) == [1, 1]


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("wrappers", [[], [BoxedAnswer, ChatMessages]], ids=["text", "chat"])
def test_a_slot_that_is_given_none_does_nothing(mode, wrappers):
    envs = make(2, autoreset_mode=mode, max_turns=2, env_wrappers=wrappers)
    before, _ = envs.reset(options={"index": [0, 1]})
    for _ in range(3):
        observations, rewards, terminated, truncated, info = envs.step([None, None])
        assert observations == before and info == {} and not (rewards.any() or terminated.any() or truncated.any())
    observations, _, _, _, info = envs.step(["Hm.", None])
    assert observations[1] == before[1] and list(info["_turn"]) == [True, False]
    assert envs.get_attr("turns_left") == (1, 2)
    assert list(envs.step([answer("2"), answer("4")])[1]) == [1, 1]


def test_a_slot_that_has_ended_waits_and_is_paid_once():
    envs = make(2, autoreset_mode="Disabled", max_turns=3)
    envs.reset(options={"index": [0, 1]})
    steps = [envs.step(actions) for actions in ([answer("2"), ""], [None, ""], [None, answer("4")], [None, None])]
    assert [list(step[1]) for step in steps] == [list(step[2]) for step in steps] == [[1, 0], [0, 0], [0, 1], [0, 0]]


def test_none_is_the_discarded_action_of_next_step_mode():
    envs = make(1, autoreset_mode="NextStep")
    prompts, _ = envs.reset(options={"task_id": "d1"})
    envs.step([answer("2")])
    assert envs.step([None])[0] == prompts


def test_task_ids_limit_every_slot():
    envs = make(3, task_ids=iter(["d2", "d5", "d7"]))
    assert sorted(envs.reset(seed=0)[1]["task_id"]) == [task.id for task in envs.tasks] == ["d2", "d5", "d7"]
    with pytest.raises(ValueError, match="task_ids"):
        envs.reset(options={"task_id": [None, None, "d1"]})


def test_each_slot_of_a_mix_has_its_own_prompt_and_tools():
    sources = {
        "plain": {"name": "support.toy:Doubling", "prompt": "Q: {problem}"},
        "code": {"name": "support.toy:Doubling", "prompt": "boxed", "tools": ["python"], "weight": 3},
    }
    envs = gym.make_vec("math_gym/Mix-v0", 2, sources=sources)
    assert envs.stop_strings == gym.make(toy.ID, prompt="boxed", tools=["python"]).unwrapped.stop_strings != []
    assert make(1).stop_strings == []
    assert [schema["function"]["name"] for schema in envs.tool_schemas] == ["answer", "python"]
    prompts, _ = envs.reset(options={"task_id": ["plain/d1", "code/d2"]})
    assert prompts[0].startswith("Q: What") and prompts[1].startswith("What")
    observations, rewards, *_ = envs.step([r"\boxed{2}", "```python\nprint(2 * 2)\n```"])
    assert list(rewards) == [1, 0] and observations[1].split() == ["```output", "4", "```"]
    assert list(envs.step([None, r"\boxed{4}"])[1]) == [0, 1]
    labels = [each.partition("/")[0] for seed in range(200) for each in envs.reset(seed=seed)[1]["task_id"]]
    envs.close()
    assert 0.68 < labels.count("code") / len(labels) < 0.82


def test_given_tasks_stay_and_the_other_slots_share_a_walk():
    envs = make(4)
    _, info = envs.reset(seed=3, options={"task_id": ["d2", "d2", None, None]})
    seen = [list(info["task_id"])] + [list(envs.step([""] * 4)[4]["task_id"]) for _ in range(6)]
    assert all(ids[:2] == ["d2", "d2"] for ids in seen)
    walked = [each for ids in seen for each in ids[2:]]
    assert len(set(walked[:7])) == len(set(walked[7:])) == 7
    assert list(envs.reset(seed=3)[1]["task_id"]) == walked[:4]


class Rendezvous(gym.Wrapper):
    barrier = threading.Barrier(64, timeout=120)

    def step(self, action):
        self.barrier.wait()
        return super().step(action)


def test_64_episodes_step_at_once():
    envs = make(64, tools=["python"], env_wrappers=[Rendezvous])
    envs.reset(seed=0)
    observations, *_ = envs.step([tool_call("python", code=f"{slot} + 1") for slot in range(64)])
    envs.close()
    assert observations == tuple(str(slot + 1) for slot in range(64))


def test_wrapped_slots_and_pickling():
    envs = make(2, env_wrappers=[BoxedAnswer])
    envs.reset(options={"index": np.array([0, 1])})
    envs.step(["", ""])
    copy = pickle.loads(pickle.dumps(envs))
    assert list(copy.step([r"\boxed{2}", r"\boxed{2}"])[1]) == [1, 0]
    assert [task.id for task in copy.get_attr("task")] == ["d1", "d2"]


def test_bad_batches():
    envs = make()
    with pytest.raises(gym.error.ResetNeeded):
        envs.step([""] * 3)
    with pytest.raises(ValueError, match="3 entries"):
        envs.reset(options={"task_id": ["d1"]})
    envs.reset()
    for actions in ("abc", ["a"]):
        with pytest.raises(ValueError, match="3 actions"):
            envs.step(actions)


@pytest.mark.parametrize(
    ("mode", "options"),
    [("sync", {}), ("async", {}), ("async", {"shared_memory": False}), ("async", {"copy": False})],
    ids=str,
)
def test_stock_vector_envs_carry_any_text(mode, options):
    envs = make(2, vectorization_mode=mode, vector_kwargs=options)
    observations, _ = envs.reset(options={"task_id": "d4"})
    assert list(observations) == [gym.make(toy.ID).reset(options={"task_id": "d4"})[0]] * 2
    assert list(envs.step([answer(r"\frac{16}{2}"), answer("9")])[1]) == [1, 0]
    envs.close()


@pytest.mark.parametrize("context", ["fork", "spawn"])
def test_async_workers_run_code(context):
    envs = gym.make_vec("math_gym/IneqMath-v0", 2, "async", {"context": context}, split="generated")
    envs.reset(seed=0)
    observations, *_ = envs.step([tool_call("bash", command=f"echo π{slot}") for slot in range(2)])
    envs.close()
    assert observations == ("π0", "π1")


def test_the_space():
    space = UnicodeText(5, seed=0)
    assert all(text in space for text in ("", "a b", "𝔽\x00\ud800", space.sample()))
    assert "sixsix" not in space and 5 not in space
    with pytest.raises(ValueError, match="Tokenize"):
        gym.spaces.flatten(space, "a")
