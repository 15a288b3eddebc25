"""The share of GRPO groups with mixed rewards, for a simulated learner, with `Curriculum` and with uniform levels.

The learner has a skill for each family, and solves a task with a chance that falls with its level, blurred by the
task's own difficulty. As in GRPO, it gains only from a group whose rewards differ. It plays the real environment.
"""

import argparse
import math
import random
import statistics
import zlib

import gymnasium as gym

import math_gym
from math_gym.wrappers import Curriculum

GROUP, GROUPS = 8, 4
STEEPNESS, GAIN = 3.0, 0.02
FIRST_SKILLS = {"root_sums": 0.5, "floor_sums": 1.5, "cevian_areas": 2.5}


def mixed_share(steered, seed, rounds):
    envs = gym.make_vec("math_gym/AIME2025-v0", GROUP * GROUPS, split="generated", family=list(FIRST_SKILLS))
    uniform = gym.make("math_gym/AIME2025-v0", split="generated", family=list(FIRST_SKILLS))
    uniform.reset(seed=seed)
    player = Curriculum(envs, group_size=GROUP) if steered else envs
    skills, luck, mixed = dict(FIRST_SKILLS), random.Random(seed), 0

    def act(task):
        difficulty = task.metadata["level"] + random.Random(zlib.crc32(task.id.encode())).gauss(0, 0.3)
        chance = 1 / (1 + math.exp(STEEPNESS * (difficulty - skills[task.metadata["family"]])))
        return math_gym.tool_call("answer", answer=task.reference if luck.random() < chance else "1000")

    for turn in range(rounds):
        if steered:
            player.reset(seed=None if turn else seed)
        else:
            ids = [uniform.reset()[1]["task_id"] for _ in range(GROUPS)]
            player.reset(options={"task_id": [each for each in ids for _ in range(GROUP)]})
        tasks = envs.get_attr("task")
        rewards = player.step([act(task) for task in tasks])[1]
        for task, group in zip(tasks[::GROUP], rewards.reshape(GROUPS, GROUP), strict=True):
            if group.min() < group.max():
                mixed += 1
                skills[task.metadata["family"]] += GAIN
    envs.close()
    return mixed / (rounds * GROUPS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    for name, steered in (("uniform levels", False), ("Curriculum", True)):
        shares = [mixed_share(steered, seed, options.rounds) for seed in range(options.seeds)]
        print(f"{name}: {statistics.mean(shares):.0%} of groups are mixed ({min(shares):.0%} to {max(shares):.0%})")
