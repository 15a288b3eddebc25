"""A run: every policy on the chosen tasks of every environment."""

import asyncio
import dataclasses
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import gymnasium as gym

from math_gym import sandbox
from math_gym.episode.benchmark import declaration
from math_gym.episode.boxed_answer import BoxedAnswer
from math_gym.episode.env import MathEnv
from math_gym.episode.registry import env_id
from math_gym.episode.settings import Role, Settings, check_count, names_of
from math_gym.episode.splits import GENERATED, Split
from math_gym.errors import MathGymError, SandboxError
from math_gym.run import records
from math_gym.run._folder import RunFolder
from math_gym.run._model import Model
from math_gym.run._policies import BUILT_IN_POLICIES, Policy, built_in_policy, import_policy, policy_name
from math_gym.run._rollout import rollout
from math_gym.run._scores import Scores
from math_gym.run.records import Episode
from math_gym.sandbox import _hosts

_ENDLESS_LIMIT = 10
_KNOWN_BY_NAME = "A function is known by its name alone. If it plays differently now, use another folder."
_FREE_TO_CHANGE = (*names_of(Role.PLACE), "concurrency", "base_url", "retries")
"""What changes no score, and so may differ when a run resumes."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Who plays what, how often, and under which settings."""

    names: tuple[str, ...]
    policies: tuple[str | Policy, ...]
    settings: Settings
    limit: int | None
    samples: int
    boxed: bool
    concurrency: int

    def __post_init__(self) -> None:
        for name in ("limit", "samples", "concurrency"):
            check_count(name, getattr(self, name), may_be_none=name == "limit")

    def record(self) -> dict[str, Any]:
        """All but the settings as JSON data, in one spelling, and with no key."""
        model = next((policy for policy in self.policies if isinstance(policy, Model)), None)
        return {
            **{name: value for name, value in vars(self).items() if name != "settings"},
            "names": sorted(set(map(env_id, self.names))),
            "policies": sorted(set(map(policy_name, self.policies))),
            "model": model and model.settings,
        }


def default_split(names: Sequence[str]) -> str:
    return GENERATED if all(declaration(name).families for name in names) else "test"


@dataclass(frozen=True)
class _Batch:
    """One policy on one environment."""

    env_id: str
    policy: str
    indices: Sequence[int]


class Run:
    """Planned when made, so that bad names, missing data and a missing policy are errors before the first episode."""

    def __init__(self, plan: Plan, notify: Callable[[str], None], out: Path | None = None) -> None:
        self._out = out
        self._plan, self._settings = plan, plan.settings
        self._notify = notify
        self._policies = {
            policy_name(each): import_policy(each) if isinstance(each, str) else each
            for each in plan.policies
            if each not in BUILT_IN_POLICIES
        }
        self._envs = {each: cast(MathEnv, self._make(each).unwrapped) for each in map(env_id, plan.names)}
        self._leave_out_what_cannot_run()
        self._splits = self._splits_of(out)
        names = dict.fromkeys(map(policy_name, plan.policies))
        self._batches = [self._batch(each, policy) for each in self._envs for policy in names]
        self.size = sum(len(batch.indices) for batch in self._batches) * plan.samples
        if not self.size:
            raise MathGymError("No task is left to play.")
        self._fingerprints = {each: env.split.fingerprint for each, env in self._envs.items()}
        self.scores = Scores(fingerprints=self._fingerprints)
        """Of the episodes so far, those of an earlier start included."""
        self.finished = 0

    def play(self, on_episode: Callable[[Episode], None]) -> None:
        """`on_episode` is given each new episode, once it is recorded."""
        with ExitStack() as stack:
            where = self._hold_sandbox(stack) if any(env.needs_sandbox for env in self._envs.values()) else None
            folder = None
            if self._out is not None:
                folder = RunFolder(self._out, self._description(where), _FREE_TO_CHANGE, self._count)
                stack.callback(folder.close)
                if self.finished:
                    self._notify(f"Resuming {self._out}: {self.finished:,} of {self.size:,} episodes are done.")
                    if not all(isinstance(policy, Model) for policy in self._policies.values()):
                        warnings.warn(_KNOWN_BY_NAME, stacklevel=1)
            listeners = [self._count, on_episode] if folder is None else [folder.append, self._count, on_episode]
            asyncio.run(self._play_all(self._missing(folder), stack, listeners))

    def _splits_of(self, out: Path | None) -> dict[str, Split]:
        """A run goes on with the families that it began with, since they decide which task an index names."""
        splits = {each: env.split for each, env in self._envs.items()}
        if out is not None and records.has_run(out):
            stored = records.stored_families(out)
            for each, split in splits.items():
                if split.labels() != (began := split.as_stored(stored.get(each))).labels():
                    splits[each] = began
                    self._notify(f"{each} goes on with the families and versions that {out} began with.")
        return splits

    def _count(self, episode: Episode) -> None:
        self.scores.add(episode)
        self.finished += 1

    def _description(self, where: dict[str, str] | None) -> dict[str, Any]:
        # As the benchmark holds them, so that a file's path is absolute.
        benchmark = next(iter(self._envs.values())).declared
        keywords = {name: getattr(benchmark, name) for name in self._settings.benchmark_options}
        settings = self._plan.record() | self._settings.record() | {"keywords": keywords}
        families = {each: labels for each, split in self._splits.items() if (labels := split.labels())}
        tasks = {"fingerprints": self._fingerprints, "families": families}
        return {"settings": settings, "planned": self.size, "sandbox": where, **tasks}

    def _make(self, env_id: str) -> gym.Env[str, str]:
        env: gym.Env[str, str] = gym.make(env_id, disable_env_checker=True, **self._settings.keywords())
        return BoxedAnswer(env) if self._plan.boxed else env

    def _batch(self, env_id: str, policy: str) -> _Batch:
        limit, tasks = self._plan.limit, self._splits[env_id].tasks
        if tasks is None:
            return _Batch(env_id, policy, range(limit or _ENDLESS_LIMIT))
        if policy != "reference":
            return _Batch(env_id, policy, range(len(tasks))[:limit])
        indices: list[int] = []
        open_problems = 0
        for index in range(len(tasks)):
            if len(indices) == limit:
                break
            if tasks[index].reference is None:
                open_problems += 1
            else:
                indices.append(index)
        if open_problems:
            self._notify(f"{env_id}: reference skips {open_problems} tasks that have no reference.")
        return _Batch(env_id, policy, indices)

    def _leave_out_what_cannot_run(self) -> None:
        """Only from a check by the built-in policies: a model's scores are never cut short."""
        system, settings = _hosts.foreign_system(), self._settings
        if system is None or self._policies or settings.isolation != "auto":
            return
        if system != "Windows" and sandbox.resolve_executor(settings.executor) == "ray":
            return  # its nodes may run Linux
        left_out = [each for each, env in self._envs.items() if env.needs_sandbox]
        if not left_out:
            return
        reason = f"the sandbox needs Linux. {_hosts.advice()}"
        if len(left_out) == len(self._envs):
            raise SandboxError(f"Nothing can be played, because {reason}")
        self._notify(f"Leaving out {' and '.join(left_out)}, because {reason}")
        for each in left_out:
            self._envs.pop(each).close()

    def _hold_sandbox(self, stack: ExitStack) -> dict[str, str]:
        """Keep the pool up for the whole run, and find out now whether it works."""
        executor = sandbox.open_executor(self._settings.executor, self._settings.isolation)
        stack.callback(executor.close)
        try:
            return {"executor": sandbox.resolve_executor(self._settings.executor), "isolation": executor.isolation()}
        except SandboxError:
            if self._policies or self._settings.isolation != "auto":
                raise
        self._notify(
            "No sandbox works here (see `math-gym doctor`). The built-in policies go on without isolation, "
            "since their code is ours. A model's code would be refused."
        )
        self._settings = dataclasses.replace(self._settings, isolation="none")
        return self._hold_sandbox(stack)

    def _missing(self, folder: RunFolder | None) -> Iterator[tuple[_Batch, int, int]]:
        """A task's samples come together, so that a server can reuse its prompt."""
        for batch in self._batches:
            played = {} if folder is None else folder.played(batch.env_id, batch.policy)
            for index in batch.indices:
                done = played.get(self._splits[batch.env_id].pick({"index": index}).id, 0) if played else 0
                yield from ((batch, index, each) for each in range(self._plan.samples) if not done >> each & 1)

    async def _play_all(
        self, queue: Iterator[tuple[_Batch, int, int]], stack: ExitStack, listeners: list[Callable[[Episode], None]]
    ) -> None:
        # One queue, so that the slowest episode of a batch doesn't hold up the next batch.
        count = min(self._plan.concurrency, self.size)
        players = [asyncio.create_task(self._play_from(queue, stack, listeners)) for _ in range(count)]
        try:
            playing = set(players)
            while playing:
                # A Ctrl-C that comes just as the loop falls asleep is seen only when it next wakes.
                done, playing = await asyncio.wait(playing, timeout=0.25, return_when=asyncio.FIRST_EXCEPTION)
                for player in done:
                    player.result()
        finally:
            for player in players:
                player.cancel()
            await asyncio.gather(*players, return_exceptions=True)
            for policy in self._policies.values():
                if isinstance(policy, Model):
                    await policy.aclose()

    async def _play_from(
        self, queue: Iterator[tuple[_Batch, int, int]], stack: ExitStack, listeners: list[Callable[[Episode], None]]
    ) -> None:
        envs: dict[str, gym.Env[Any, Any]] = {}
        for batch, index, sample in queue:
            if batch.env_id not in envs:
                envs[batch.env_id] = stack.enter_context(self._make(batch.env_id))
            env = envs[batch.env_id]
            policy = self._policies.get(batch.policy) or built_in_policy(batch.policy, cast(MathEnv, env.unwrapped))
            choice: dict[str, Any] = {"index": index}
            if (split := self._splits[batch.env_id]) is not self._envs[batch.env_id].split:
                choice = {"task_id": split.pick(choice).id}
            episode = await rollout(env, policy, seed=sample, options=choice)
            episode = dataclasses.replace(episode, sample=sample, policy=batch.policy)
            for listener in listeners:
                listener(episode)
