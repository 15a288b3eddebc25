"""Chat messages in and out, in OpenAI's format."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym

from math_gym.episode.core import core_of
from math_gym.episode.driver import Driver, Step
from math_gym.episode.messages import Message, without_notes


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
    """Makes an environment take and give chat messages in OpenAI's format, in place of text.

    An action is the assistant's message, and an observation is the list of messages that answer it: a `tool` message
    for each of its `tool_calls`, or a `user` message if it has none. A message that `Model` marked as cut off ends the
    episode as `unanswered`.

    Args:
        env: A math_gym environment. Put `BoxedAnswer` inside this wrapper.
        system: A system message to begin each conversation with.

    Attributes:
        messages: The whole conversation so far, ready to send to a model.
    """

    def __init__(self, env: gym.Env[str, str], system: str | None = None) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, system=system)
        gym.Wrapper.__init__(self, env)
        core_of(env, "ChatMessages")
        self._opening = [] if system is None else [{"role": "system", "content": system}]
        self.messages: list[Message] = []
        self.observation_space = Messages()
        self.action_space = Messages(single=True)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[list[Message], dict[str, Any]]:
        driver = Driver(self.env, [*map(dict, self._opening)])
        driver.reset(seed, options)
        self.messages = driver.messages
        return list(self.messages), driver.info

    def step(self, action: Any) -> Step:
        driver = Driver(self.env, self.messages)
        step = driver.play(action)
        goes_on = driver.verdict is None  # so the messages may be sent to a server again
        self.messages = list(map(without_notes, driver.messages)) if goes_on else driver.messages
        return step
