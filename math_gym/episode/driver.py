"""Plays an episode through an environment's wrappers. The runner and the adapters leave its ending to this module."""

from collections.abc import Mapping, Sequence
from typing import Any, SupportsFloat

import gymnasium as gym

from math_gym.episode.core import core_of
from math_gym.episode.env import Interruption
from math_gym.episode.messages import CUT_OFF, Message, assistant_message, message_action, replies
from math_gym.task import Status, Verdict

Step = tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]


class Driver:
    """Takes a policy's messages, and keeps the conversation and the result.

    Every ending is a step of `env`, so wrappers that record or learn see each one.

    Args:
        env: An environment that takes text, under any wrappers. Call `reset` unless its episode has begun.
        messages: The conversation so far.
    """

    def __init__(self, env: gym.Env[str, str], messages: Sequence[Message] = ()) -> None:
        self.env, self.core = env, core_of(env, "An episode")
        self.messages = list(messages)
        self._counts = self.core.counts
        self.info: dict[str, Any] = {}
        self.reward = 0.0
        """The sum of the steps' rewards."""
        self.verdict: Verdict | None = None
        """None until the episode is over."""
        self._is_in_step = self._is_released = False

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin the episode, and add its prompt to `messages`. A driver plays one episode."""
        prompt, self.info = self.env.reset(seed=seed, options=options)
        self._counts = self.core.counts
        self.messages.append({"role": "user", "content": prompt})

    def step(self, action: str) -> Step:
        """Play one turn as text, for a caller that keeps no conversation."""
        self._is_in_step = True
        step = _, reward, terminated, truncated, self.info = self.env.step(action)
        self._is_in_step = False
        self.reward += float(reward)
        if terminated or truncated:
            self.verdict = final_verdict(self.reward, self.info)
        return step

    def play(self, given: Any) -> Step:
        """Play the assistant's message, or its text. The observation is the list of messages that answer it.

        A message that was cut off is not read, and ends the episode as `unanswered`.
        """
        message = assistant_message(given, turn=len(self.messages))
        if CUT_OFF in message:
            step, following = self._interrupt(Status.UNANSWERED, message[CUT_OFF], message), []
        else:
            step = self.step(self._action(message))
            following = replies(message, step[0], self.core.outputs, self.core.source.settings.max_output_chars)
        self.messages += [message, *following]
        return following, *step[1:]

    def finish(self, *given: Any) -> Verdict:
        """End the episode in one more turn, unless it is over, and return its verdict.

        Args:
            given: The assistant's messages, or their text. The first that submits is played, or else the last.
        """
        if self.verdict is None:
            *earlier, last = given or [""]
            self.core.skip_to_last_turn()
            self.play(next(filter(self._submits, earlier), last))
        return self.verdict or final_verdict(self.reward, self.info)

    def give_up(self, status: Status, reason: str) -> None:
        """End the episode with no submission, unless it is over. This frees its workspace.

        If the last step raised, or is still running on another thread, the environment is closed, with no verdict.

        Args:
            status: `UNANSWERED` if the policy is the cause, and `UNGRADED` if it is not.
            reason: Why, as a sentence.
        """
        if self._is_in_step:
            self.env.close()
        elif self.verdict is None:
            self._interrupt(status, reason)

    def metrics(self) -> dict[str, float]:
        """The episode's `tool_calls`, `tool_errors` and `tool_timeouts` so far, for a trainer's logs."""
        return {name: float(count) for name, count in self._counts.items()}

    def release(self) -> bool:
        """Leave the environment ready for another driver. Returns False if that was already done."""
        if self._is_released:
            return False
        self._is_released = True
        self.give_up(Status.UNANSWERED, "The episode was abandoned.")
        return True

    def _interrupt(self, status: Status, reason: str, cut_off: Message | None = None) -> Step:
        self.core.interruption = Interruption(Verdict(0.0, status, reason), cut_off)
        return self.step("")

    def _action(self, message: Message) -> str:
        return message_action(message, self.core.tool_specs, self.core.source.settings.opens_reasoning)

    def _submits(self, given: Any) -> bool:
        return self.core.would_submit(self._action(assistant_message(given)))


def final_verdict(reward: float, info: Mapping[str, Any]) -> Verdict:
    """From an episode's last step. One that a wrapper such as `TimeLimit` stopped is `unanswered`."""
    status = Status(info["status"])
    return Verdict(reward, Status.UNANSWERED if status is Status.PENDING else status, info["reason"])
