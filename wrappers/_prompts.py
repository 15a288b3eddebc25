"""A split as rows of prompts, for trainers that read a data set."""

import itertools
import os
import warnings
from collections.abc import Iterator
from typing import Any

import gymnasium as gym

from math_gym.data import locate
from math_gym.episode.core import core_of
from math_gym.episode.env import MathEnv
from math_gym.episode.messages import Message
from math_gym.episode.mix import Mix, MixedSplit
from math_gym.episode.registry import env_id
from math_gym.episode.splits import Split
from math_gym.episode.ticket import Ticket
from math_gym.errors import DataError

ENDLESS_SIZE = 1000


def prompts(
    name: str, size: int | None, seed: int, system: str | None, keywords: dict[str, Any]
) -> Iterator[tuple[MathEnv, list[Message]]]:
    """The environment at each task in turn, with the opening messages. A finite split keeps its order.

    A `Mix` is drawn by weight, unless it has no weights and no `size`, and is finite: then it gives each task once.
    """
    if size is not None and (not isinstance(size, int) or size < 1):
        raise ValueError(f"size must be a positive integer, not {size!r}.")
    opening = [] if system is None else [{"role": "system", "content": system}]
    with core_of(gym.make(env_id(name), **keywords), "A data set") as env:
        _warn_of_test_problems(env, keywords)
        if (count := _draws(env.split, size)) is None:
            resets = (env.reset(options={"index": index}) for index in range(len(env.tasks)))
        else:
            resets = (env.reset(seed=None if index else seed) for index in range(count))
        for prompt, _ in itertools.islice(resets, size):
            yield env, [*opening, {"role": "user", "content": prompt}]


def _draws(split: Split, size: int | None) -> int | None:
    """How many tasks to draw, or None to take them in order."""
    if isinstance(split, MixedSplit) and (size or split.is_weighted or split.tasks is None):
        return size or max(sum(len(part.tasks or ()) for part in split.parts.values()), ENDLESS_SIZE)
    return size or ENDLESS_SIZE if split.tasks is None else None


def _warn_of_test_problems(env: MathEnv, keywords: dict[str, Any]) -> None:
    for source in env.sources:
        own = env.declared.sources[source.label] if isinstance(env.declared, Mix) else {}
        if "split" in keywords or "split" in own:
            continue
        if source.benchmark.families:
            name = type(source.benchmark).__name__
            warnings.warn(f"These are {name}'s test problems. To train, choose the split 'generated'.", stacklevel=4)
        data = getattr(source.benchmark, "data", ())
        for folder in filter(_has_other_training_files, data if isinstance(data, tuple) else [data]):
            warnings.warn(f"These are the test problems in {folder}. To train, choose the split 'train'.", stacklevel=4)


def _has_other_training_files(data: object) -> bool:
    try:
        return isinstance(data, str) and os.path.isdir(data) and locate(data, "train") != locate(data, "test")
    except DataError:
        return False


def trl_row(env: MathEnv, prompt: list[Message] | str) -> dict[str, Any]:
    """It holds no reference: rewards find the task by its id, and its ticket shows that it is the same task."""
    return {"prompt": prompt, "task_id": env.task.id, "split": env.split.name, "ticket": Ticket.of(env).dumps()}
