"""The vector env. Steps wait on sandboxes and graders, so its environments run on threads."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import gymnasium as gym
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from math_gym._threads import run_all
from math_gym.actions import ToolSpec
from math_gym.episode.env import MathEnv
from math_gym.episode.settings import check_count
from math_gym.episode.splits import Choice, Walk
from math_gym.task import Task

Result = TypeVar("Result")
Info = dict[str, Any]


class MathVectorEnv(VectorEnv[Any, Any, Any]):
    """Several environments that are stepped together, each on a thread. `gym.make_vec` returns one.

    Args:
        num_envs: How many environments there are. Each position in the batch is called a slot.
        autoreset_mode: When a slot whose episode has ended starts the next one. By default it does so in the same
            step, since Gymnasium's next-step mode would throw away one generation after every episode.
        env_wrappers: Wrappers to apply to each environment. Gymnasium keeps the keyword `wrappers` for its own vector
            envs.
        env_options: Keywords of `gym.make`, for every environment.
    """

    def __init__(
        self,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        env_wrappers: Iterable[Callable[[gym.Env[Any, Any]], gym.Env[Any, Any]]] = (),
        **env_options: Any,
    ) -> None:
        check_count("num_envs", num_envs)
        self.num_envs = num_envs
        self.autoreset_mode = _read_mode(autoreset_mode)
        self.metadata = {**MathEnv.metadata, "autoreset_mode": self.autoreset_mode}
        self._busy: dict[int, int] = {}
        """The slots that a thread is working on, each with the id of that thread's process."""
        self.envs: list[gym.Env[Any, Any]] = []
        self._first = MathEnv(**env_options)
        self.envs = [self._first, *(self._first.sibling() for _ in range(num_envs - 1))]
        for wrapper in env_wrappers:
            self.envs = [wrapper(env) for env in self.envs]
        self.single_observation_space = self.envs[0].observation_space
        self.single_action_space = self.envs[0].action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._walk: Walk | None = None
        self._given: list[Choice | None] = [None] * num_envs
        self._observations: list[Any] = [None] * num_envs
        self._ended = [False] * num_envs

    @property
    def tasks(self) -> Sequence[Task]:
        return self._first.tasks

    @property
    def tool_schemas(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's function format. For a `Mix` they are those of all its sources.

        `get_attr("tool_schemas")` gives the tools of each slot's own task.
        """
        specs: dict[str, ToolSpec] = {}
        for source in self._first.sources:
            for spec in source.tool_specs:
                specs.setdefault(spec.name, spec)
        return [spec.schema() for spec in specs.values()]

    @property
    def stop_strings(self) -> list[str]:
        """Where to stop generating, so that a code block can run. For a `Mix` they are those of all its sources."""
        return list(dict.fromkeys(text for source in self._first.sources for text in source.stop_strings))

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[tuple[Any, ...], Info]:
        """Start a new episode in every slot, and return the prompts and the infos.

        Args:
            seed: One seed, or one for each slot. It fixes the order of the tasks.
            options: `task_id` or `index` chooses the tasks, as one value for all slots or a list with one for each. A
                slot that is given None takes the split's next task. `reset_mask` is a boolean for each slot, and
                resets only those where it is true.
        """
        while os.getpid() in self._busy.copy().values():  # an interrupted step may still wait for a judge
            time.sleep(0.01)
        options = dict(options or {})
        slots = self._masked_slots(options.pop("reset_mask", None))
        given = self._choices(options)
        seeds = self._seeds(seed)
        if seed is not None or self._walk is None:
            super().reset(seed=seeds[0])
            entropy = self.np_random.integers(2**63) if seed is None else [each or 0 for each in seeds]
            self._walk = self._first.split.walk(np.random.default_rng(entropy))
        for slot in slots:
            self._given[slot] = given[slot]
        infos: Info = {}
        for slot, info in self._begin_episodes(slots, seeds).items():
            infos = self._add_info(infos, info, slot)
        return tuple(self._observations), infos

    def step(self, actions: Sequence[Any]) -> tuple[tuple[Any, ...], NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        """Play one action in each slot, and return the observations, rewards, terminations, truncations and infos.

        Args:
            actions: The model's text for each slot, or None for a slot that has nothing to do. Such a slot uses no
                turn, keeps its observation, and has a reward of 0, no ending and no info. In next-step mode, a slot
                that has ended starts its next episode whatever it is given.
        """
        if isinstance(actions, str) or len(actions) != self.num_envs:
            got = "one string" if isinstance(actions, str) else len(actions)
            raise ValueError(f"step takes a sequence of {self.num_envs} actions, not {got}.")
        if self._walk is None:
            raise gym.error.ResetNeeded("No episode is running. Call reset() first.")
        to_restart = [slot for slot, ended in enumerate(self._ended) if ended]
        if self.autoreset_mode is AutoresetMode.DISABLED:
            if played := [slot for slot in to_restart if actions[slot] is not None]:
                raise gym.error.ResetNeeded(
                    f"Slots {played} have ended. Give them None, or call reset(options={{'reset_mask': mask}})."
                )
            to_restart = []
        running = [slot for slot, ended in enumerate(self._ended) if not ended and actions[slot] is not None]
        steps = self._concurrently(lambda slot: self.envs[slot].step(actions[slot]), running)

        rewards = np.zeros(self.num_envs)
        terminated = np.zeros(self.num_envs, dtype=bool)
        truncated = np.zeros(self.num_envs, dtype=bool)
        infos: Info = {}
        for slot, step in steps.items():
            self._observations[slot], rewards[slot], terminated[slot], truncated[slot], info = step
            self._ended[slot] = bool(terminated[slot] or truncated[slot])
            if self._ended[slot] and self.autoreset_mode is AutoresetMode.SAME_STEP:
                to_restart.append(slot)
                info = {"final_obs": self._observations[slot], "final_info": info}
            infos = self._add_info(infos, info, slot)
        for slot, info in self._begin_episodes(to_restart, [None] * self.num_envs).items():
            infos = self._add_info(infos, info, slot)
        return tuple(self._observations), rewards, terminated, truncated, infos

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Return an attribute of each environment. If it is a method, call it and return the results.

        Args:
            name: The attribute's name.
            args: Positional arguments for a method.
            kwargs: Keyword arguments for a method.
        """
        values = [env.get_wrapper_attr(name) for env in self.envs]
        return tuple(value(*args, **kwargs) if callable(value) else value for value in values)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def close_extras(self, **kwargs: Any) -> None:
        # A constructor that raised may have left it unset.
        for env in getattr(self, "envs", ()):
            env.close()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_busy": {}}

    def _begin_episodes(self, slots: list[int], seeds: Sequence[int | None]) -> dict[int, Info]:
        assert self._walk is not None
        # Drawn here, in slot order, so that a seed gives the same tasks whichever thread runs first.
        choices = {slot: dict(self._given[slot] or self._walk.next()) for slot in slots}
        resets = self._concurrently(lambda slot: self.envs[slot].reset(seed=seeds[slot], options=choices[slot]), slots)
        for slot, (observation, _) in resets.items():
            self._observations[slot] = observation
            self._ended[slot] = False
        return {slot: info for slot, (_, info) in resets.items()}

    def _concurrently(self, function: Callable[[int], Result], slots: list[int]) -> dict[int, Result]:
        def work(slot: int) -> Result:
            self._busy[slot] = os.getpid()
            try:
                return function(slot)
            finally:
                self._busy.pop(slot, None)

        try:
            results = run_all(work, slots, len(slots)) if len(slots) > 1 else map(function, slots)
            return dict(zip(slots, results, strict=True))
        except KeyboardInterrupt:
            self._walk = None  # some slots have moved on and others have not, so all must be reset
            raise

    def _masked_slots(self, mask: Any) -> list[int]:
        if mask is None:
            return list(range(self.num_envs))
        mask = np.asarray(mask)
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise ValueError(f"reset_mask must hold {self.num_envs} booleans, not {mask!r}.")
        if self._walk is None and not mask.all():
            raise gym.error.ResetNeeded("The first reset must start every slot.")
        return [int(slot) for slot in np.flatnonzero(mask)]

    def _choices(self, options: Mapping[str, Any]) -> list[Choice | None]:
        choices: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for key, value in options.items():
            values = (
                list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value] * len(choices)
            )
            if len(values) != self.num_envs:
                raise ValueError(f"options[{key!r}] must have {self.num_envs} entries, not {len(values)}.")
            for choice, each in zip(choices, values, strict=True):
                if each is not None:
                    choice[key] = each
        return [choice or None for choice in choices]

    def _seeds(self, seed: int | Sequence[int] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Sequence):
            return [int(seed) + slot for slot in range(self.num_envs)]
        if len(seed) != self.num_envs:
            raise ValueError(f"seed must be an integer or {self.num_envs} of them, not {len(seed)}.")
        return seed


def _read_mode(mode: AutoresetMode | str) -> AutoresetMode:
    for known in AutoresetMode:
        if mode is known or mode in (known.value, known.name, known.name.lower()):
            return known
    raise ValueError(f"autoreset_mode must be one of {[known.value for known in AutoresetMode]}, not {mode!r}.")
