"""Groups of rollouts against an OpenAI-compatible endpoint. Usage: python examples/vector_rollouts.py MODEL BASE_URL"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gymnasium as gym
import openai

from math_gym.wrappers import BoxedAnswer, ChatMessages, RecordEpisodes

model, base_url = sys.argv[1:]
client = openai.OpenAI(base_url=base_url, api_key=os.environ.get("ENDPOINT_API_KEY", "none"))
wrappers = [BoxedAnswer, ChatMessages, partial(RecordEpisodes, folder="runs/rollouts", policy=model)]
envs = gym.make_vec("math_gym/AIME2025-v0", 8, split="generated", tools=["python"], max_turns=4, env_wrappers=wrappers)


def reply(messages):
    request = {"model": model, "messages": messages, "tools": envs.tool_schemas, "max_tokens": 2048}
    return client.chat.completions.create(**request).choices[0].message


envs.reset(seed=0, options={"index": [0] * 4 + [1] * 4})  # two groups; a slot plays its task again when it ends
with ThreadPoolExecutor(envs.num_envs) as threads:
    for _ in range(4):
        _, rewards, terminated, _, _ = envs.step(list(threads.map(reply, envs.get_attr("messages"))))
        print(f"{terminated.sum()} episodes ended, with a total reward of {rewards.sum():g}")
envs.close()
