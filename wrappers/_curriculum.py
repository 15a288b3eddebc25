"""Steers generated tasks toward those that the policy solves some of the time."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from gymnasium.vector import SyncVectorEnv, VectorEnv, VectorWrapper

from math_gym.episode.env import MathEnv
from math_gym.episode.generated import family_and_level
from math_gym.episode.splits import EndlessSplit, Walk
from math_gym.episode.vector import MathVectorEnv
from math_gym.task import Status
from math_gym.wrappers._levels import LevelRecord


class _Steering:
    """What a curriculum offers, on one environment or on many."""

    def _steer(self, envs: Sequence[gym.Env[Any, Any]]) -> None:
        self._record = LevelRecord()
        for env in envs:
            if not isinstance(env.unwrapped, MathEnv):
                raise TypeError(f"Curriculum wraps a math_gym environment, not {env.unwrapped}.")
            split = env.unwrapped.split
            if not isinstance(split, EndlessSplit):
                raise ValueError(f"Curriculum needs split='generated', not {split.name!r}.")
            split.choose_level = self._record.choose
            self._split = split

    def _learn(self, task_id: str, status: str, reward: SupportsFloat) -> None:
        if status not in (Status.PENDING, Status.UNGRADED):
            self._record.add(*family_and_level(task_id), min(max(float(reward), 0.0), 1.0))

    def levels(self) -> dict[str, dict[int, float]]:
        """Return, for each family, the chance that its next task has each level."""
        levels = self._split.levels
        return {
            family.name: dict(zip(levels, self._record.weights(family.name, levels), strict=True))
            for family in self._split.served
        }

    def state_dict(self) -> dict[str, Any]:
        """Return the policy's recent results as JSON data, to save with a checkpoint."""
        return dict(self._record.state())

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Go on from a checkpoint.

        Args:
            state: What `state_dict` returned.
        """
        self._record.restore(state)


class Curriculum(_Steering, gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Chooses the level of each generated task by how well the policy has done lately.

    A GRPO group that is all right or all wrong teaches nothing, so levels that are solved about half the time are drawn
    most. An `unanswered` episode counts as a failure, and an `ungraded` one is not counted.

    Args:
        env: An environment with `split="generated"`, or a vector env of them, whose slots then share one record.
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
        self._learn(info["task_id"], info["status"], reward)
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
        self._walk: Walk | None = None

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if self._group_size > 1 and not {"task_id", "index"} & set(options or ()):
            if seed is not None or self._walk is None:
                self._walk = self._split.walk(np.random.default_rng(seed))
            tasks = [self._walk.next()["task_id"] for _ in range(self.num_envs // self._group_size)]
            options = {**(options or {}), "task_id": [task for task in tasks for _ in range(self._group_size)]}
        return self.env.reset(seed=seed, options=options)

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        step = _, rewards, terminated, _, infos = self.env.step(actions)
        ended = infos.get("final_info", infos)  # which of the two depends on the autoreset mode
        for slot in np.flatnonzero(terminated):
            self._learn(ended["task_id"][slot], ended["status"][slot], rewards[slot])
        return step
