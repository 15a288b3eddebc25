"""Lets a `Sampler` choose an environment's tasks, and tells it the rewards."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from gymnasium.vector import SyncVectorEnv, VectorEnv, VectorWrapper

from math_gym.episode import lineup
from math_gym.episode.core import core_of
from math_gym.episode.env import MathEnv
from math_gym.episode.level_record import LevelRecord
from math_gym.episode.sampler import Sampler
from math_gym.episode.settings import Role, names_of
from math_gym.episode.splits import EndlessSplit, Guide, Split
from math_gym.episode.vector import MathVectorEnv
from math_gym.task import Status


class _GuidingSampler(Sampler, Guide):
    """A sampler for environments that are already made. It draws with their generators, so `reset`'s seed holds."""

    def __init__(self, splits: Sequence[Split]) -> None:
        self._open(splits[-1], seed=0)
        self._slots = {split: split for split in splits}
        """What each environment's split serves, which a loaded state may change."""

    def choose(self, split: Split, count: int, rng: np.random.Generator, begins_walk: bool) -> list[str]:
        with self._lock:
            if self._generated and isinstance(served := self._slots[split], EndlessSplit):
                return self._generated.over(served).draw(count, rng)  # slots may differ in families and levels
            if begins_walk:
                for record in self._records.values():
                    record.start_afresh()
            return self._draw(count, rng)

    def learn(self, task_ids: Sequence[str], rewards: Sequence[SupportsFloat]) -> None:
        # An inner wrapper may reshape rewards, and generated_test plays any generated task that it is asked for.
        known = [place for place, task_id in enumerate(task_ids) if self._has(task_id)]
        self.update([task_ids[place] for place in known], np.clip([float(rewards[place]) for place in known], 0, 1))

    def levels(self) -> dict[str, dict[int, float]]:
        with self._lock:
            return {
                prefix + family: chances
                for prefix, record in self._records.items()
                if isinstance(record, LevelRecord)
                for family, chances in record.levels().items()
            }

    def state_dict(self) -> dict[str, Any]:
        if self._generated is None:
            return super().state_dict()
        with self._lock:
            versions = [each for split in self._slots.values() for each in split.versions()]
            return {"format": 1, **lineup.to_state(versions), **self._generated.state()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self._load(state, "curriculum")
        if self._generated:
            labels = lineup.from_state(state if state["format"] == 1 else state["sources"][""])
            self._slots = {split: split.as_stored(labels) for split in self._slots}

    def _has(self, task_id: str) -> bool:
        return self._generated is not None or super()._has(task_id)


class _Steering:
    """What a curriculum offers, on one environment or on many."""

    def _steer(self, envs: Sequence[gym.Env[Any, Any]]) -> None:
        cores = [core_of(env, "Curriculum") for env in envs]
        self._split = cores[-1].split
        if any(_tasks_of(core) != _tasks_of(cores[-1]) for core in cores if core.split is not self._split):
            raise ValueError("The slots under a Curriculum must have the same tasks, or all have split='generated'.")
        self._sampler = _GuidingSampler([core.split for core in cores])
        for core in cores:
            core.split.guide = self._sampler

    def levels(self) -> dict[str, dict[int, float]]:
        """Return, for each generated family, the chance that its next task has each level.

        In a `Mix`, a family is named `label/family`.
        """
        return self._sampler.levels()

    def state_dict(self) -> dict[str, Any]:
        """Return the policy's recent results as JSON data, to save with a checkpoint."""
        return self._sampler.state_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Go on from a checkpoint, with the families and versions that it was made with.

        Args:
            state: What `state_dict` returned, here or on a `Sampler` of the same tasks.
        """
        self._sampler.load_state_dict(state)


def _tasks_of(env: MathEnv) -> object:
    """What is equal for environments that can share a sampler."""
    if isinstance(env.split, EndlessSplit):
        return None
    sources = [
        (source.label, source.split.fingerprint, [source.settings.record()[name] for name in names_of(Role.TASKS)])
        for source in env.sources
    ]
    return env.env_id, env.settings.task_ids, sources


class Curriculum(_Steering, gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Lets a `Sampler` choose each episode's task, by how well the policy has done lately.

    A GRPO group that is all right or all wrong teaches nothing, so tasks, or families and levels, that are solved some
    of the time are drawn most. An `unanswered` episode counts as a failure, and an `ungraded` one is not counted.

    Args:
        env: An environment, or a vector env, whose slots then share one record.
        group_size: On a vector env, each `reset` gives the same task to this many slots. It must divide `num_envs`.
    """

    def __new__(cls, env: Any = None, group_size: int = 1) -> Any:
        return _VectorCurriculum(env, group_size) if isinstance(env, VectorEnv) else super().__new__(cls)

    def __init__(self, env: Any, group_size: int = 1) -> None:
        if group_size != 1:
            raise ValueError(f"group_size={group_size!r} needs a vector env.")
        gym.utils.RecordConstructorArgs.__init__(self)
        gym.Wrapper.__init__(self, env)
        self._steer([env])

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        step = _, reward, _, _, info = self.env.step(action)
        if info["status"] not in (Status.PENDING, Status.UNGRADED):
            self._sampler.learn([info["task_id"]], [reward])
        return step


class _VectorCurriculum(_Steering, VectorWrapper):
    def __init__(self, env: VectorEnv[Any, Any, Any], group_size: int) -> None:
        VectorWrapper.__init__(self, env)
        inner = env.unwrapped
        if not isinstance(inner, MathVectorEnv | SyncVectorEnv):
            raise TypeError(f"{type(inner).__name__} can't share one curriculum. Use gym.make_vec's default.")
        if type(group_size) is not int or group_size < 1 or env.num_envs % group_size:
            raise ValueError(f"group_size must divide num_envs={env.num_envs}, and {group_size!r} doesn't.")
        if group_size > 1 and not isinstance(inner, MathVectorEnv):
            raise TypeError("group_size needs gym.make_vec's default vector env, which can give slots their tasks.")
        self._steer(inner.envs)
        self._group_size = group_size
        self._rng = np.random.default_rng()

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if self._group_size > 1 and not {"task_id", "index"} & set(options or ()):
            if seed is not None:
                self._rng = np.random.default_rng(seed)
            groups = self.num_envs // self._group_size
            tasks = self._sampler.choose(self._split, groups, self._rng, begins_walk=seed is not None)
            options = {**(options or {}), "task_id": [task for task in tasks for _ in range(self._group_size)]}
        return self.env.reset(seed=seed, options=options)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        step = _, rewards, terminated, _, infos = self.env.step(actions)
        ended = infos.get("final_info", infos)  # which of the two depends on the autoreset mode
        slots = [
            slot
            for slot in np.flatnonzero(terminated)
            if ended["status"][slot] not in (Status.PENDING, Status.UNGRADED)
        ]
        self._sampler.learn([ended["task_id"][slot] for slot in slots], [rewards[slot] for slot in slots])
        return step
