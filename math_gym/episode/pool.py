"""Environments to borrow, for code that scores many responses at once."""

import re
import threading
import weakref
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import gymnasium as gym

from math_gym.episode.benchmark import declaration
from math_gym.episode.boxed_answer import BoxedAnswer
from math_gym.episode.driver import Driver
from math_gym.episode.registry import env_id
from math_gym.episode.splits import GENERATED, GENERATED_TEST
from math_gym.task import Verdict

Env = gym.Env[str, str]

_GENERATED_ID = re.compile(r"[a-z0-9_]+-v\d+-\d-\d+")


class Envs:
    """Lends each thread an environment of its own, for whichever split a task is from."""

    def __init__(self, name: str, boxed: bool, keywords: Mapping[str, Any]) -> None:
        self._arguments = name, boxed, dict(keywords)
        self._idle: defaultdict[str, list[Env]] = defaultdict(list)
        self._lock = threading.Lock()
        self._made: list[Env] = []
        weakref.finalize(self, close_all, self._made)
        # So that a bad keyword is an error before training starts. The generated split needs no data.
        self.sample = self.take(None, keywords.get("split"))
        self.give_back(self.sample)

    def take(self, task_id: str | None, split: str | None) -> Env:
        name, boxed, keywords = self._arguments
        split = split or keywords.get("split")
        if split is None:
            could_be_generated = task_id is None or _GENERATED_ID.fullmatch(task_id)
            split = GENERATED if could_be_generated and declaration(name).families else "test"
        with self._lock:
            if self._idle[split]:
                return self._idle[split].pop()
        if split not in (GENERATED, GENERATED_TEST) and keywords.get("split") != split:
            keywords = keywords | {"level": None, "family": None}  # they are for the training set
        keywords = keywords | {"split": split}
        env: Env = gym.make(env_id(name), disable_env_checker=True, **keywords)
        self._made.append(env)
        return BoxedAnswer(env) if boxed else env

    def give_back(self, env: Env) -> None:
        with self._lock:
            self._idle[env.get_wrapper_attr("split").name].append(env)

    @contextmanager
    def at(self, task_id: str, split: str | None, seed: int = 0) -> Iterator[Env]:
        env = self.take(task_id, split)
        try:
            env.reset(seed=seed, options={"task_id": task_id})
            yield env
        finally:
            self.give_back(env)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments


def last_step(env: Env, action: str) -> Verdict:
    """End the episode with this action, however many turns it had left."""
    return Driver(env).finish(action)


def close_all(envs: list[Env]) -> None:
    for env in envs:
        env.close()
