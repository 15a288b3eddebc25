"""A program written against the first release. It must keep running as it is, so don't edit it."""

import asyncio
import pickle
import tempfile
from dataclasses import dataclass
from pathlib import Path

import gymnasium as gym

import math_gym
from math_gym.benchmark import answer_tool
from math_gym.data import DataWarning
from math_gym.env import MathEnv
from math_gym.records import Episode
from math_gym.resources import Resources
from math_gym.wrappers import BoxedAnswer, ChatMessages, Curriculum, RecordEpisodes
from math_gym.wrappers.verl import compute_score


@dataclass(frozen=True, kw_only=True)
class Doubling(math_gym.Benchmark):
    submit_tool = answer_tool("say")
    count: int = 3

    def load(self, split):
        return [math_gym.Task(f"d{n}", f"Double {n}.", str(2 * n)) for n in range(self.count)]


def doubler(messages, tools):
    return rf"\boxed{{{2 * int(messages[0]['content'].split()[1].rstrip('.'))}}}"


def main(folder):
    assert math_gym.grade(reference=r"\frac12", answer="0.5", question="", grader="auto", judge=None).reward == 1
    assert Resources(timeout=5, memory_mb=512).check_answer(reference="2", answer="3").status == "incorrect"
    assert compute_score("gsm8k", "#### 72", "72", None, memory_limit_mb=1024, timeout=3)["score"] == 1
    assert issubclass(DataWarning, Warning)

    env = gym.make("math_gym/AIME2025-v0", split="generated", level=[1, 2], family="floor_sums", tools=None)
    env = BoxedAnswer(RecordEpisodes(Curriculum(env), folder / "recorded", policy="mine"))
    assert isinstance(env.unwrapped, MathEnv)
    env.reset(seed=1)
    assert env.step(rf"\boxed{{{env.unwrapped.task.reference}}}")[1:4] == (1.0, True, False)

    chat = pickle.loads(pickle.dumps(ChatMessages(gym.make("math_gym/AIME2024-v0", split="generated_test"))))
    assert chat.reset(options={"index": 0})[0][0]["role"] == "user"

    envs = gym.make_vec("math_gym/AIME2025-v0", num_envs=2, split="generated", level=1)
    envs.reset(seed=0)
    assert list(envs.step([math_gym.tool_call("answer", answer="-1")] * 2)[1]) == [0, 0]
    envs.close()

    math_gym.register("Doubling", "__main__:Doubling")
    episode = asyncio.run(math_gym.rollout(BoxedAnswer(gym.make("math_gym/Doubling-v0")), doubler, seed=0))
    assert isinstance(episode, Episode) and episode.status is math_gym.Status.CORRECT
    options = {"split": None, "limit": None, "samples": 2, "concurrency": 2, "boxed": True, "judge": None, "count": 4}
    score = math_gym.evaluate("Doubling", doubler, out=folder / "run", **options)
    assert math_gym.read_scores(folder / "run")[0].episodes == score.episodes == 8


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
