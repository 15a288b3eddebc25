"""Chat messages in and out, in OpenAI's format."""

from collections.abc import Mapping
from typing import Any, SupportsFloat

import gymnasium as gym

from math_gym.episode.core import core_of
from math_gym.episode.messages import Message, assistant_message, message_action, replies


class Messages(gym.Space[Any]):
    """A list of chat messages, or with `single`, one message or its text."""

    def __init__(self, *, single: bool = False) -> None:
        super().__init__()
        self.single = single

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        message = {"role": "assistant" if self.single else "user", "content": str(self.np_random.integers(1000))}
        return message if self.single else [message]

    def contains(self, x: Any) -> bool:
        if self.single:
            return isinstance(x, str | Mapping) or hasattr(x, "model_dump")
        return isinstance(x, list) and all(isinstance(each, Mapping) and "role" in each for each in x)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Messages) and other.single == self.single

    def __repr__(self) -> str:
        return f"Messages(single={self.single})"


class ChatMessages(gym.Wrapper[list[Message], Any, str, str], gym.utils.RecordConstructorArgs):
    """An action is the assistant's message, and an observation is the list of messages that follow it.

    Each of its `tool_calls` gets a `tool` message; text alone gets a `user` message. `messages` holds the whole
    conversation, ready to send.
    """

    def __init__(self, env: gym.Env[str, str], system: str | None = None) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, system=system)
        gym.Wrapper.__init__(self, env)
        self._core = core_of(env, "ChatMessages")
        self._opening = [] if system is None else [{"role": "system", "content": system}]
        self.messages: list[Message] = []
        self.observation_space = Messages()
        self.action_space = Messages(single=True)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[list[Message], dict[str, Any]]:
        prompt, info = self.env.reset(seed=seed, options=options)
        self.messages = [*map(dict, self._opening), {"role": "user", "content": prompt}]
        return list(self.messages), info

    def step(self, action: Any) -> tuple[list[Message], SupportsFloat, bool, bool, dict[str, Any]]:
        message = assistant_message(action, turn=len(self.messages))
        observation, reward, terminated, truncated, info = self.env.step(message_action(message, self._core.tool_specs))
        following = replies(message, observation, self._core.outputs)
        self.messages = [*self.messages, message, *following]
        return following, reward, terminated, truncated, info
