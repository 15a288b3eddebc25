"""RLlib's PPO learns remainders modulo 4, and is measured on numbers that training never serves."""

import argparse
from collections import Counter

import numpy as np
import torch
from ray.rllib.algorithms.ppo import PPOConfig

import math_gym
from math_gym.wrappers import rllib


class Remainders(math_gym.Family):
    name = "remainders"

    def draw(self, rng, level):
        return rng.integer(10_000, 999_999)

    def solve(self, number):
        return math_gym.Solution(str(number % 4))

    def state(self, number, rng):
        return f"What is the remainder when {number} is divided by 4?"


def first_line(text):
    """A tokenizer: the bytes of the question, without the instructions that every prompt shares."""
    return text.partition("\n")[0].encode()


ENV = "math_gym/AIME2025-v0"
SETTINGS = {"split": "generated", "family": Remainders, "level": 1, "tokenizer": first_line, "answers": range(4)}


def held_out(env, count):
    """Tasks with distinct problems. Seeds below 100,000 give numbers that split="generated" never draws."""
    tasks = {}
    for seed in range(100_000):
        env.reset(options={"task_id": f"remainders-v1-1-{seed}"})
        tasks[env.unwrapped.task.problem] = env.unwrapped.task
        if len(tasks) == count:
            break
    return list(tasks.values())


def mean_reward(module, env, tasks):
    """Of the policy's likeliest action."""
    rewards = []
    for task in tasks:
        observation, _ = env.reset(options={"task_id": task.id})
        logits = module.forward_inference({"obs": torch.from_numpy(observation)[None]})["action_dist_inputs"]
        rewards.append(env.step(int(logits.argmax()))[1])
    return np.mean(rewards)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=20)
    parser.add_argument("--env-runners", type=int, default=0, help="0 samples in this process")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    config = (
        PPOConfig()
        .environment(ENV, env_config=SETTINGS)
        .env_runners(num_env_runners=arguments.env_runners, num_envs_per_env_runner=20, sample_timeout_s=None)
        .training(train_batch_size_per_learner=1000, minibatch_size=250, num_epochs=4, lr=3e-3, entropy_coeff=0.01)
        .rl_module(model_config={"fcnet_hiddens": [64]})
        .debugging(seed=arguments.seed)
    )
    with rllib.ray_session(), rllib.make(ENV, **SETTINGS) as env:
        rllib.register()
        tasks = held_out(env, 1000)
        best_constant = max(Counter(task.reference for task in tasks).values()) / len(tasks)
        print(f"{len(tasks)} held-out tasks, on which the best constant answer earns {best_constant:.3f}")
        algorithm = config.build_algo()
        print(f"episodes {0:6}  held-out reward {mean_reward(algorithm.get_module(), env, tasks):.3f}")
        for iteration in range(1, arguments.iterations + 1):
            episodes = algorithm.train()["env_runners"]["num_episodes_lifetime"]
            if iteration % 4 == 0 or iteration == arguments.iterations:
                reward = mean_reward(algorithm.get_module(), env, tasks)
                print(f"episodes {episodes:6.0f}  held-out reward {reward:.3f}", flush=True)
        algorithm.stop()


if __name__ == "__main__":
    main()
