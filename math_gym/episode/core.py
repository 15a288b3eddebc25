"""Reaching the environment under its wrappers."""

from typing import Any

import gymnasium as gym

from math_gym.episode.env import MathEnv


def core_of(env: gym.Env[Any, Any], wrapper: str) -> MathEnv:
    if isinstance(env, gym.vector.VectorEnv):
        raise TypeError(f"{wrapper} wraps one environment. For a vector env, give it to gym.make_vec in env_wrappers=.")
    if not isinstance(env.unwrapped, MathEnv):
        raise TypeError(f"{wrapper} wraps a math_gym environment, not {env.unwrapped}.")
    return env.unwrapped
