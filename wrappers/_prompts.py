"""A split as rows of prompts, for trainers that read a data set."""

import itertools
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium as gym

from math_gym.episode.core import core_of
from math_gym.episode.env import MathEnv
from math_gym.episode.messages import Message
from math_gym.episode.registry import env_id

ENDLESS_SIZE = 1000


def prompts(
    name: str, size: int | None, seed: int, system: str | None, keywords: dict[str, Any]
) -> Iterator[tuple[MathEnv, list[Message]]]:
    """The environment at each task in turn, with the opening messages. A finite split keeps its order."""
    if size is not None and (not isinstance(size, int) or size < 1):
        raise ValueError(f"size must be a positive integer, not {size!r}.")
    opening = [] if system is None else [{"role": "system", "content": system}]
    with core_of(gym.make(env_id(name), **keywords), "A data set") as env:
        if "split" not in keywords and env.benchmark.families:
            warnings.warn(f"These are {name}'s test problems. To train, choose the split 'generated'.", stacklevel=3)
        if env.split.tasks is None:
            resets = (env.reset(seed=None if index else seed) for index in range(size or ENDLESS_SIZE))
        else:
            resets = (env.reset(options={"index": index}) for index in range(len(env.tasks)))
        for prompt, _ in itertools.islice(resets, size):
            yield env, [*opening, {"role": "user", "content": prompt}]


def trl_row(env: MathEnv, prompt: list[Message] | str) -> dict[str, Any]:
    """It holds no reference: rewards find the task by its id."""
    return {"prompt": prompt, "task_id": env.task.id, "split": env.split.name}
