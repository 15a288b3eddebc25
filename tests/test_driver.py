"""Every way in which an episode ends reaches the wrappers."""

import asyncio
import json

import gymnasium as gym
import pytest
from gymnasium.wrappers import TimeLimit

from math_gym import Model, Status, rollout
from math_gym.episode.driver import Driver
from math_gym.wrappers import BoxedAnswer, ChatMessages, Curriculum, RecordEpisodes
from support import read_jsonl
from support.endpoint import Endpoint, completion, error
from support.toy import answer

TASK = {"task_id": "root_sums-v1-1-0"}
RIGHT = r"\boxed{211}"


def make():
    return BoxedAnswer(gym.make("math_gym/AIME2025-v0", split="generated", max_turns=5))


def play(env, *script):
    async def scenario(model):
        try:
            return await rollout(env, model, options=TASK)
        finally:
            await model.aclose()

    with Endpoint(script[-1] if script else RIGHT) as endpoint:
        endpoint.script.extend(script)
        return asyncio.run(scenario(Model("model", endpoint.url, retries=0)))


def full_context(request):
    return error(400, "This exceeds the context length.") if len(request.body["messages"]) > 1 else "Hm."


@pytest.mark.parametrize(
    ("last", "status", "cut_off", "roles", "learnt"),
    [
        (completion(f"Maybe {RIGHT}, but", "length"), "unanswered", True, 4, {"rewards": 0, "episodes": 1}),
        (full_context, "unanswered", True, 4, {"rewards": 0, "episodes": 1}),
        (error(500), "ungraded", False, 3, None),
        (RIGHT, "correct", False, 5, {"rewards": 1, "episodes": 1}),
    ],
    ids=["token limit", "full context", "endpoint failure", "submission"],
)
def test_the_recorder_and_the_curriculum_see_what_rollout_returns(tmp_path, last, status, cut_off, roles, learnt):
    env = Curriculum(RecordEpisodes(make(), tmp_path, policy="model"))
    episode = play(env, "Hm.", last)
    assert (episode.status, episode.cut_off, len(episode.messages)) == (status, cut_off, roles)
    (line,) = read_jsonl(tmp_path / "episodes.jsonl")
    assert line == json.loads(episode.line()) | {"seconds": line["seconds"]}  # each has its own clock
    assert env.state_dict()["families"] == ({"root_sums": {"1": learnt}} if learnt else {})

    assert play(env).reward == 1
    assert [each["cut_off"] for each in read_jsonl(tmp_path / "episodes.jsonl")] == [cut_off, False]


@pytest.mark.parametrize("recorder_is_outside", [True, False])
def test_chat_messages_ends_the_episode_at_a_cut_off_message(tmp_path, recorder_is_outside):
    if recorder_is_outside:
        env = RecordEpisodes(ChatMessages(make()), tmp_path)
    else:
        env = ChatMessages(RecordEpisodes(make(), tmp_path))
    env.reset(options=TASK)
    assert env.step({"content": RIGHT, "cut_off": "Out of tokens."})[:4] == ([], 0, True, False)
    (episode,) = read_jsonl(tmp_path / "episodes.jsonl")
    assert (episode["status"], episode["reason"], episode["cut_off"]) == ("unanswered", "Out of tokens.", True)
    assert episode["messages"] == env.get_wrapper_attr("messages")


def test_an_episode_that_a_wrapper_stops_is_unanswered():
    assert play(TimeLimit(make(), 1), "Hm.").status == "unanswered"


def test_the_first_submission_finishes_an_episode_and_it_ends_only_once():
    driver = Driver(make())
    driver.reset(options=TASK)
    verdict = driver.finish("Hm.", answer("211"), answer("3"), "Done.")
    driver.give_up(Status.UNGRADED, "Too late.")
    assert verdict.reward == 1 and driver.finish(answer("3")) == verdict


def test_giving_up_after_a_step_has_raised_closes_the_env_with_no_verdict():
    driver = Driver(make())
    driver.reset(options=TASK)
    with pytest.raises(TypeError):
        driver.step(None)
    driver.give_up(Status.UNANSWERED, "The client left.")
    assert driver.verdict is None
    with pytest.raises(gym.error.ResetNeeded):
        driver.env.step(RIGHT)
