"""A run: every policy on the chosen tasks of every environment."""

import asyncio
import dataclasses
import itertools
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import gymnasium as gym

from math_gym import sandbox
from math_gym.env import MathEnv
from math_gym.errors import MathGymError, SandboxError
from math_gym.grading import Judge, describe_judge
from math_gym.records import Episode
from math_gym.registry import env_id
from math_gym.run._folder import RunWriter
from math_gym.run._policies import BUILT_IN_POLICIES, built_in_policy, import_policy
from math_gym.run._rollout import rollout
from math_gym.wrappers import BoxedAnswer

_ENDLESS_LIMIT = 10


@dataclass(frozen=True, kw_only=True)
class Settings:
    names: tuple[str, ...]
    policies: tuple[str, ...]
    split: str
    keywords: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    """The benchmarks' own."""
    limit: int | None = None
    level: tuple[int, ...] | None = None
    family: tuple[str, ...] | None = None
    samples: int = 1
    tools: tuple[str, ...] = ()
    boxed: bool = True
    executor: str = "auto"
    isolation: str = "auto"
    grader: str = "auto"
    judge: Judge | None = None
    concurrency: int = 16

    def record(self) -> dict[str, Any]:
        return {**vars(self), "judge": self.judge and describe_judge(self.judge)}


@dataclass(frozen=True)
class _Batch:
    """One policy on one environment."""

    env_id: str
    policy: str
    indices: list[int]


class Run:
    """Planned when made, so that bad names, missing data and a missing policy are errors before the first episode."""

    def __init__(self, settings: Settings, notify: Callable[[str], None], out: Path | None = None) -> None:
        self._out = out
        self._settings = settings
        self._notify = notify
        self._imported = {name: import_policy(name) for name in settings.policies if name not in BUILT_IN_POLICIES}
        envs = {each: cast(MathEnv, self._make(each).unwrapped) for each in map(env_id, settings.names)}
        self._needs_sandbox = any(env.needs_sandbox for env in envs.values())
        self._fingerprints = {each: getattr(env.split.tasks, "fingerprint", None) for each, env in envs.items()}
        self._batches = [
            self._plan(each, env, policy) for each, env in envs.items() for policy in dict.fromkeys(settings.policies)
        ]
        self.size = sum(len(batch.indices) for batch in self._batches) * settings.samples
        if not self.size:
            raise MathGymError("No task is left to play.")

    def play(self, on_episode: Callable[[Episode], None]) -> None:
        with ExitStack() as stack:
            where = self._hold_sandbox(stack) if self._needs_sandbox else None
            listeners = [on_episode]
            if self._out is not None:
                record = {"settings": self._settings.record(), "sandbox": where, "fingerprints": self._fingerprints}
                writer = RunWriter(self._out, record)
                stack.callback(writer.close)
                listeners.insert(0, writer.append)
            asyncio.run(self._play_batches(stack, listeners))

    def _make(self, env_id: str) -> gym.Env[str, str]:
        settings = self._settings
        options = {
            name: getattr(settings, name)
            for name in ("split", "level", "family", "tools", "executor", "isolation", "grader", "judge")
        }
        env: gym.Env[str, str] = gym.make(env_id, disable_env_checker=True, **options, **settings.keywords)
        return BoxedAnswer(env) if settings.boxed else env

    def _plan(self, env_id: str, env: MathEnv, policy: str) -> _Batch:
        limit, tasks = self._settings.limit, env.split.tasks
        if tasks is None:
            return _Batch(env_id, policy, list(range(limit or _ENDLESS_LIMIT)))
        indices: list[int] = []
        open_problems = 0
        for index in range(len(tasks)):
            if len(indices) == limit:
                break
            if policy == "reference" and tasks[index].reference is None:
                open_problems += 1
            else:
                indices.append(index)
        if open_problems:
            self._notify(f"{env_id}: reference skips {open_problems} tasks that have no reference.")
        return _Batch(env_id, policy, indices)

    def _hold_sandbox(self, stack: ExitStack) -> dict[str, str]:
        """Keep the pool up for the whole run, and find out now whether it works."""
        executor = sandbox.open_executor(self._settings.executor, self._settings.isolation)
        stack.callback(executor.close)
        try:
            return {"executor": sandbox.resolve_executor(self._settings.executor), "isolation": executor.isolation()}
        except SandboxError:
            if self._imported or self._settings.isolation != "auto":
                raise
        self._notify(
            "No sandbox works here (see `math-gym doctor`). The built-in policies go on without isolation, "
            "since their code is ours. A model's code would be refused."
        )
        self._settings = dataclasses.replace(self._settings, isolation="none")
        return self._hold_sandbox(stack)

    async def _play_batches(self, stack: ExitStack, listeners: list[Callable[[Episode], None]]) -> None:
        # One queue, so that the slowest episode of a batch doesn't hold up the next batch.
        queue = (
            (batch, index, sample)
            for batch in self._batches
            for index, sample in itertools.product(batch.indices, range(self._settings.samples))
        )
        players = (self._play_from(queue, stack, listeners) for _ in range(min(self._settings.concurrency, self.size)))
        await asyncio.gather(*players)

    async def _play_from(
        self, queue: Iterator[tuple[_Batch, int, int]], stack: ExitStack, listeners: list[Callable[[Episode], None]]
    ) -> None:
        envs: dict[str, gym.Env[Any, Any]] = {}
        for batch, index, sample in queue:
            if batch.env_id not in envs:
                envs[batch.env_id] = stack.enter_context(self._make(batch.env_id))
            env = envs[batch.env_id]
            policy = self._imported.get(batch.policy) or built_in_policy(batch.policy, cast(MathEnv, env.unwrapped))
            seed = zlib.crc32(f"{index}:{sample}".encode())
            episode = await rollout(env, policy, seed=seed, options={"index": index})
            episode = dataclasses.replace(episode, sample=sample, policy=batch.policy)
            for listener in listeners:
                listener(episode)
