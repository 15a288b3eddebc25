"""Gymnasium wrappers for math_gym's environments. Each trainer's adapter is a module here, imported on first use."""

from importlib import import_module
from types import ModuleType

from math_gym.episode.boxed_answer import BoxedAnswer
from math_gym.wrappers._chat import ChatMessages
from math_gym.wrappers._curriculum import Curriculum
from math_gym.wrappers._record_episodes import RecordEpisodes

__all__ = ["BoxedAnswer", "ChatMessages", "Curriculum", "RecordEpisodes"]


def __getattr__(name: str) -> ModuleType:
    if name not in ("openreward", "openrlhf", "rllib", "skyrl", "slime", "trl", "verifiers", "verl"):
        raise AttributeError(f"module 'math_gym.wrappers' has no attribute {name!r}")
    return import_module(f"{__name__}.{name}")
