import asyncio
import json

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from openai.types.chat import ChatCompletionMessage

from math_gym import rollout
from math_gym.wrappers import BoxedAnswer, ChatMessages

TASK = {"task_id": "root_sums-v1-1-0"}  # its answer is 211


def make(**keywords):
    env = ChatMessages(BoxedAnswer(gym.make("math_gym/AIME2025-v0", split="generated", **keywords)), system="Think.")
    env.reset(options=TASK)
    return env


def call(name, arguments, call_id=None):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def test_each_call_gets_its_own_tool_message():
    with make(tools=["python"]) as env:
        calls = [call("python", '{"code": "x = 211"}', "a"), call("pithon", "{}"), call("python", {"code": "print(x)"})]
        following, *_ = env.step({"role": "assistant", "content": None, "tool_calls": calls})
        assert [each["content"][:16] for each in following] == ["(no output)", "There is no tool", "211"]
        ids = [each["id"] for each in env.messages[2]["tool_calls"]]
        assert [each["tool_call_id"] for each in following] == ids and ids[0] == "a" and len(set(ids)) == 3

        calls = [call("answer", '{"answer": 211}', "b"), call("answer", '{"answer": "3"}', "c")]
        following, reward, *_ = env.step(ChatCompletionMessage(role="assistant", tool_calls=calls))
        assert reward == 1 and [each["content"] for each in following] == ["Submitted.", "This call was not run."]
        roles = [each["role"] for each in env.messages]
        assert roles == ["system", "user", "assistant", "tool", "tool", "tool", "assistant", "tool", "tool"]


@pytest.mark.parametrize(
    ("message", "reward"),
    [
        (r"\boxed{211}", 1),
        ({"content": [{"type": "text", "text": r"\boxed{211}"}]}, 1),
        ({"content": r"\boxed{211}", "tool_calls": [call("answer", "{")]}, 1),
        ({"content": r"\boxed{211}", "tool_calls": [call("answer", '{"answer": "3"}')]}, 0),
        ({"content": "", "reasoning_content": r"\boxed{211}"}, 0),
    ],
)
def test_what_counts_in_a_message(message, reward):
    assert make().step(message)[1] == reward


@given(st.lists(st.tuples(st.sampled_from(["answer", "other", ""]) | st.text(), st.text()), min_size=1, max_size=4))
def test_any_calls_are_each_answered(calls):
    env = make(max_turns=2)
    following, *_ = env.step({"content": "", "tool_calls": [call(*each) for each in calls]})
    assert len(following) == len(calls) and json.dumps(env.messages)


@pytest.mark.filterwarnings("ignore:.*(unwrapped|render|space)")
def test_it_keeps_gymnasiums_contract_and_works_in_the_vector_env():
    check_env(make(), skip_render_check=True)
    envs = gym.make_vec("math_gym/AIME2025-v0", 2, split="generated", env_wrappers=[BoxedAnswer, ChatMessages])
    prompts, _ = envs.reset(options=TASK)
    assert prompts[0][0]["role"] == "user"
    assert list(envs.step([{"content": r"\boxed{211}"}, "No."])[1]) == [1, 0]
    envs.close()


NOTED = {
    "role": "assistant",
    "content": "Hm.",
    "usage": {"prompt_tokens": 5, "completion_tokens": 2},
    "finish_reason": "stop",
}


def test_a_history_that_goes_on_has_no_usage_or_finish_reason_to_send_to_a_server():
    env = make(max_turns=2)
    env.step(NOTED)
    assert env.messages[2] == {"role": "assistant", "content": "Hm."}


def test_a_policy_of_ones_own_is_not_shown_them_either_but_the_record_counts_them():
    seen = []

    def policy(messages, tool_schemas):
        seen.extend(messages)
        return NOTED

    episode = asyncio.run(rollout(gym.make("math_gym/AIME2025-v0", split="generated", max_turns=2), policy))
    assert {"role": "assistant", "content": "Hm."} in seen and episode.completion_tokens == 4
