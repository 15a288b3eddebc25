"""The numeric spaces, and real PPO iterations on them."""

import math
import re
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

from math_gym import RayPool, tool_call
from math_gym.episode.resources import Resources
from math_gym.errors import WorkspaceLost
from support import ROOT
from support.ray_sandbox import run_with_real_ray, sandbox_actors, with_real_ray

pytest.importorskip("tensorboardX", reason="the extra 'rllib' is not installed")

from math_gym.wrappers import rllib

ROOT_SUMS = {"task_id": "root_sums-v1-1-0"}  # its answer is 211


def aime(**keywords):
    return rllib.make("AIME2025", split="generated", **keywords)


def word_tokenizer():
    tokenizers = pytest.importorskip("tokenizers")
    inner = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 0, "21": 1, "1": 2, "Find": 3}, unk_token="?"))
    inner.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    inner.decoder = tokenizers.decoders.Fuse()
    return inner


def transformers_tokenizer():
    return pytest.importorskip("transformers").PreTrainedTokenizerFast(tokenizer_object=word_tokenizer())


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
@pytest.mark.parametrize("name", ["AIME2025", "PrincipiaBench"])
@pytest.mark.parametrize("observation", ["bag", "ids"])
def test_numeric_envs_keep_gymnasiums_contract(name, observation):
    with rllib.make(name, split="generated", observation=observation, observation_size=64) as env:
        check_env(env, skip_render_check=True)
        assert env.reset(seed=0)[0].dtype == np.float32


def test_a_choice_is_graded_as_text():
    with aime() as env:
        for choice, reward in ((211, 1), (212, 0)):
            env.reset(options=ROOT_SUMS)
            assert env.step(choice)[1:3] == (reward, True)


@pytest.mark.parametrize(
    ("tokenizer", "ids"), [(lambda: None, b"211"), (word_tokenizer, [1, 2]), (transformers_tokenizer, [1, 2])]
)
def test_tokens_spell_an_answer(tokenizer, ids):
    with aime(tokenizer=tokenizer(), answer_tokens=5) as env:
        env.reset(options=ROOT_SUMS)
        action = [*ids, env.get_wrapper_attr("stop"), 1, 1][:5]
        _, reward, _, _, info = env.step(np.array(action))
    assert (reward, info["status"]) == (1, "correct")


def test_ids_are_cut_and_padded():
    text = gym.make("math_gym/AIME2025-v0", split="generated").reset(options=ROOT_SUMS)[0].encode()
    assert list(aime(observation="ids", observation_size=9).reset(options=ROOT_SUMS)[0]) == list(text[:9])
    padded = aime(observation="ids", observation_size=len(text) + 2).reset(options=ROOT_SUMS)[0]
    assert list(padded) == [*text, -1, -1]


@given(st.text(st.characters(), max_size=50), st.sampled_from([None, str.split]))
def test_a_bag_counts_every_run_of_tokens(text, tokenizer):
    env = aime(tokenizer=tokenizer, observation_size=8)
    bag = env.observation(text)
    count = len(text.split() if tokenizer else text.encode("utf-8", "replace"))
    assert bag in env.observation_space
    assert round(float(np.expm1(bag).sum())) == sum(max(count - skipped, 0) for skipped in range(3))


def test_an_ungraded_step_shows_what_the_policy_acted_on(monkeypatch):
    def fail(*_, **__):
        raise WorkspaceLost("lost")

    monkeypatch.setattr(Resources, "check_answer", fail)
    with aime() as env:
        first, _ = env.reset(options=ROOT_SUMS)
        last, _, terminated, truncated, info = env.step(211)
    assert (info["status"], terminated, truncated) == ("ungraded", False, True)
    assert np.array_equal(first, last)


@pytest.mark.parametrize(
    ("keywords", "complaint"),
    [
        ({"observation": "text"}, "'bag' or 'ids'"),
        ({"observation_size": 0}, "positive integer"),
        ({"answers": "123"}, "must be a list"),
        ({"answers": [0.5]}, "Write it as a string"),
        ({"answers": []}, "nothing to choose"),
        ({"answers": [1], "answer_tokens": 2}, "not both"),
        ({"tokenizer": "gpt2"}, "object with encode"),
        ({"tokenizer": str.split, "answer_tokens": 2}, "decode"),
        ({"vocabulary": [256]}, "no token 256"),
    ],
)
def test_bad_keywords_are_named(keywords, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        aime(**keywords)


@with_real_ray
def test_two_env_runners_share_our_actors(tmp_path):
    from ray.rllib.algorithms.ppo import PPOConfig

    class Log(gym.Wrapper):
        def step(self, action):
            result = self.env.step(action)
            with (tmp_path / "steps").open("a") as log:
                print(self.unwrapped.task.id, result[0].strip()[:20] == "42", result[1], file=log)
            return result

    settings = {
        "split": "generated",
        "family": "root_sums-v1",
        "tools": ["python"],
        "executor": RayPool(actors=2),
        "max_turns": 2,
        "answers": [0],
        "actions": [tool_call("python", code="print(6 * 7)")],
        "env_wrappers": [Log, lambda env: gym.wrappers.TransformReward(env, lambda reward: reward + 1)],
        "observation_size": 32,
    }
    config = (
        PPOConfig()
        .environment("math_gym/AIME2025-v0", env_config=settings)
        .env_runners(num_env_runners=2, num_envs_per_env_runner=2, num_cpus_per_env_runner=0.5, sample_timeout_s=None)
        .training(train_batch_size_per_learner=32, minibatch_size=16, num_epochs=1)
        .rl_module(model_config={"fcnet_hiddens": [8]})
        .debugging(seed=0)
    )
    with rllib.ray_session():
        rllib.register()
        algorithm = config.build_algo()
        results = [algorithm.train() for _ in range(2)]
        assert len(sandbox_actors()) == 2
        algorithm.stop()
    assert results[-1]["env_runners"]["num_env_steps_sampled_lifetime"] >= 64
    assert 1 <= results[-1]["env_runners"]["episode_return_mean"] <= 2.1
    assert math.isfinite(results[-1]["learners"]["default_policy"]["total_loss"])
    steps = [line.split() for line in (tmp_path / "steps").read_text().splitlines()]
    tasks = [task for task, _, _ in steps]
    assert max(map(tasks.count, tasks)) <= 2, "two environments were given the same seed"
    assert any(ran == "True" for _, ran, _ in steps)


def test_the_example_learns(tmp_path):
    done = run_with_real_ray([sys.executable, ROOT / "examples" / "rllib_ppo.py", "--iterations", "4"], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    rewards = [float(reward) for reward in re.findall(r"held-out reward (\S+)", done.stdout)]
    assert rewards[-1] > rewards[0] + 0.3
