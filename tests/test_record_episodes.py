from functools import partial

import gymnasium as gym
import pytest
from gymnasium.wrappers import RecordEpisodeStatistics, TimeLimit

from math_gym import MathGymError, tool_call
from math_gym.run import records
from math_gym.wrappers import ChatMessages, RecordEpisodes
from support import read_jsonl

ID, TASK = "math_gym/AIME2025-v0", {"task_id": "root_sums-v1-1-0"}
RIGHT = tool_call("answer", answer="211")


def test_gymnasiums_own_wrappers_work_and_a_time_limit_is_recorded(tmp_path):
    env = TimeLimit(gym.make(ID, split="generated", max_turns=5), 2)
    env = RecordEpisodeStatistics(RecordEpisodes(env, tmp_path, policy="mine"))
    for last, total in ((RIGHT, 1), ("Hm.", 0)):
        prompt, _ = env.reset(options=TASK)
        env.step("Hm.")
        *_, truncated, info = env.step(last)
        assert truncated and (info["episode"]["r"], info["episode"]["l"]) == (total, 2)
    first, second = read_jsonl(tmp_path / "episodes.jsonl")
    assert (first["env"], first["policy"], first["answer"], first["sample"]) == (ID, "mine", "211", 0)
    assert [each["content"] for each in first["messages"]][:2] == [prompt, "Hm."]
    assert (second["status"], second["sample"], second["groups"]["family"]) == ("unanswered", 1, "root_sums")


@pytest.mark.parametrize("mode", ["vector_entry_point", "async"])
def test_threads_and_processes_share_a_folder_and_a_later_run_adds_to_it(tmp_path, mode):
    wrappers = {"wrappers" if mode == "async" else "env_wrappers": [partial(RecordEpisodes, folder=tmp_path)]}
    for _ in range(2):
        envs = gym.wrappers.vector.RecordEpisodeStatistics(gym.make_vec(ID, 3, mode, split="generated", **wrappers))
        for _ in range(5):
            envs.reset(options=TASK)
            assert list(envs.step([RIGHT] * 3)[4]["episode"]["r"]) == [1, 1, 1]
        envs.close()
        with (tmp_path / "episodes.jsonl").open("a") as file:
            file.write('{"env": "torn')
    assert sorted(episode.sample for episode, _ in records.read_episodes(tmp_path)) == list(range(30))


def test_chat_messages_are_kept_as_they_are(tmp_path):
    env = RecordEpisodes(ChatMessages(gym.make(ID, split="generated")), tmp_path)
    env.reset(options=TASK)
    env.step({"reasoning": "Easy.", "tool_calls": [{"function": {"name": "answer", "arguments": {"answer": "211"}}}]})
    (episode,) = read_jsonl(tmp_path / "episodes.jsonl")
    assert episode["reward"] == 1 and episode["messages"] == env.get_wrapper_attr("messages")


def test_other_tasks_are_refused(tmp_path):
    RecordEpisodes(gym.make(ID, split="generated"), tmp_path)
    with pytest.raises(MathGymError, match="split was 'generated', and is now 'generated_test'"):
        RecordEpisodes(gym.make(ID, split="generated_test"), tmp_path)
