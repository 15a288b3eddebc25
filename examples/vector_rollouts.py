"""Groups of rollouts against an OpenAI-compatible endpoint. Usage: python examples/vector_rollouts.py MODEL BASE_URL"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gymnasium as gym
import numpy as np
import openai

import math_gym
from math_gym.wrappers import BoxedAnswer, ChatMessages, RecordEpisodes

GROUPS, GROUP_SIZE = 2, 4

model, base_url = sys.argv[1:]
client = openai.OpenAI(base_url=base_url, api_key=os.environ.get("ENDPOINT_API_KEY", "none"))
wrappers = [BoxedAnswer, ChatMessages, partial(RecordEpisodes, folder="runs/rollouts", policy=model)]
sampler = math_gym.Sampler("AIME2025", split="generated")
envs = gym.make_vec(
    "math_gym/AIME2025-v0",
    GROUPS * GROUP_SIZE,
    split="generated",
    tools=["python"],
    max_turns=4,
    autoreset_mode="Disabled",
    env_wrappers=wrappers,
)


def reply(messages, has_ended):
    if has_ended:
        return None  # this slot waits for the others
    request = {"model": model, "messages": messages, "tools": envs.tool_schemas, "max_tokens": 2048}
    return client.chat.completions.create(**request).choices[0].message


with ThreadPoolExecutor(envs.num_envs) as threads:
    for _ in range(2):
        task_ids = sampler.sample(GROUPS)
        envs.reset(options={"task_id": np.repeat(task_ids, GROUP_SIZE)})
        returns, ended = np.zeros(envs.num_envs), np.zeros(envs.num_envs, dtype=bool)
        while not ended.all():
            actions = list(threads.map(reply, envs.get_attr("messages"), ended))
            _, rewards, terminated, truncated, _ = envs.step(actions)
            returns += np.where(truncated, np.nan, rewards)  # a truncated episode was not graded
            ended |= terminated | truncated
        groups = returns.reshape(GROUPS, GROUP_SIZE)
        sampler.update(task_ids, groups)
        print(dict(zip(task_ids, groups.tolist(), strict=True)))
envs.close()
