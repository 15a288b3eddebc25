"""For SkyRL: an environment of skyrl-gym that plays the rows of `math-gym export`."""

import warnings
import weakref
from collections.abc import Mapping
from typing import Any

from math_gym.episode import pool
from math_gym.episode.messages import Message
from math_gym.task import Status
from math_gym.wrappers._extras import require
from math_gym.wrappers._labels import Result, check_options

require("skyrl", "skyrl_gym")

from skyrl_gym.envs.base_text_env import BaseTextEnv  # noqa: E402

__all__ = ["MathGymEnv"]


class MathGymEnv(BaseTextEnv):
    """One episode, on the task of one row. Register it with `skyrl_gym.register("math_gym", MathGymEnv)`.

    Args:
        env_config: Not used. SkyRL has such settings only for its own environments.
        extras: The row's columns, with its ticket in `extra_info`, and SkyRL's `max_turns`.
        **options: Keywords of `gym.make` that bear on scoring, such as `judge`, from the `kwargs` of `register`.
    """

    def __init__(self, env_config: Any, extras: Mapping[str, Any], **options: Any) -> None:
        super().__init__()
        check_options(options)
        if not (ticket := (extras.get("extra_info") or {}).get("ticket")):
            raise ValueError(
                "The row has no extra_info['ticket']. Write the rows with `math-gym export --format skyrl`."
            )
        self._driver = pool.begin(ticket, **options)
        self._result: Result | None = None
        # SkyRL doesn't close the environment of a rollout that fails or is cancelled.
        self._give_back = weakref.finalize(self, pool.end, self._driver)
        allowed = self._driver.core.max_turns
        self.max_turns = min(allowed, extras.get("max_turns") or allowed)
        if self.max_turns < allowed:
            warnings.warn(
                f"The rows allow {allowed} turns, but generator.max_turns ends each episode after {self.max_turns}.",
                stacklevel=1,
            )

    def init(self, prompt: list[Message]) -> tuple[list[Message], dict[str, Any]]:
        """Return the row's prompt as it is, and the `stop_strings` at which to stop generating.

        Args:
            prompt: The row's messages.
        """
        return prompt, {"stop_strings": self._driver.core.stop_strings}

    def step(self, action: str) -> dict[str, Any]:
        """Play one turn, and return `observations`, `reward`, `done`, and the step's `info` as `metadata`.

        Args:
            action: The model's reply.
        """
        if not self._give_back.alive:
            raise RuntimeError("The episode is over. Make a new environment for each one.")
        self.turns += 1
        try:
            if self.turns >= self.max_turns:
                self._driver.core.skip_to_last_turn()
            following, reward, *_, info = self._driver.play(action)
        except BaseException:
            self._give_back()
            raise
        if done := self._driver.verdict is not None:
            self.close()
        return {"observations": [] if done else following, "reward": float(reward), "done": done, "metadata": info}

    def get_metrics(self) -> dict[str, float]:
        """End the episode, and return a 0 or 1 for each status, the tools' counts and `reward/<source>`."""
        self.close()
        return {} if self._result is None else self._result.metrics_by_source()

    def close(self) -> None:
        """Free the sandbox. An episode that is not over, as when the context is full, is `unanswered`."""
        if self._give_back.alive:
            try:
                self._driver.give_up(Status.UNANSWERED, "The trainer ended the episode before any submission.")
                self._result = self._driver.verdict and Result.of(self._driver)
            finally:
                self._give_back()
