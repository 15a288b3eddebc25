"""Numbers as actions. Each becomes text, which goes through the same parser and grader as a language model's."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

import gymnasium as gym
import numpy as np

from math_gym.episode.core import core_of
from math_gym.episode.env import MathEnv
from math_gym.episode.settings import check_count
from math_gym.wrappers.rllib._tokenizer import Tokenizer


class DiscreteActions(gym.ActionWrapper[Any, Any, str], gym.utils.RecordConstructorArgs):
    """Makes each action an integer that picks from a fixed list. The attribute `texts` holds the text of each choice.

    Args:
        env: A math_gym environment whose actions are text.
        answers: The first choices. Picking one submits it, with the benchmark's own tools.
        actions: The remaining choices. Picking one sends it to the environment as it is.
    """

    def __init__(self, env: gym.Env[Any, str], answers: Iterable[str | int] = (), actions: Iterable[str] = ()) -> None:
        written = [str(answer) for answer in _listed("answers", answers, (str, int, np.integer))]
        actions = _listed("actions", actions, (str,))
        gym.utils.RecordConstructorArgs.__init__(self, answers=written, actions=actions)
        self._core, self._answers = _text_core(env, "DiscreteActions"), written
        gym.ActionWrapper.__init__(self, env)
        self.texts = (*map(self._core.submit_action, written), *actions)
        if not self.texts:
            raise ValueError("There is nothing to choose from: give answers, actions or both.")
        self.action_space = gym.spaces.Discrete(len(self.texts))

    def action(self, action: Any) -> str:
        if action not in self.action_space:
            raise ValueError(f"An action is an integer from 0 to {len(self.texts) - 1}, not {action!r}.")
        choice = int(action)
        # In a Mix, the way to submit depends on the task.
        return self._core.submit_action(self._answers[choice]) if choice < len(self._answers) else self.texts[choice]


class TokenActions(gym.ActionWrapper[Any, Any, str], gym.utils.RecordConstructorArgs):
    """Makes each action an array of tokens, which is decoded into text.

    Each entry is a position in `vocabulary`, or the value of the attribute `stop`, which ends the text early.

    Args:
        env: A math_gym environment whose actions are text.
        tokenizer: A tokenizer that has `decode`. By default the tokens are UTF-8 bytes.
        length: The number of entries in an action.
        vocabulary: The ids of the tokens that the policy may write. By default, all of them.
        submit: Whether the text is submitted as the answer. If false, it is the whole action, and may hold tool calls.
    """

    def __init__(
        self,
        env: gym.Env[Any, str],
        tokenizer: Any = None,
        *,
        length: int = 16,
        vocabulary: Iterable[int] | None = None,
        submit: bool = True,
    ) -> None:
        vocabulary = None if vocabulary is None else list(vocabulary)
        gym.utils.RecordConstructorArgs.__init__(
            self, tokenizer=tokenizer, length=length, vocabulary=vocabulary, submit=submit, _disable_deepcopy=True
        )
        self._core = _text_core(env, "TokenActions")
        gym.ActionWrapper.__init__(self, env)
        self._tokenizer = Tokenizer(tokenizer)
        self._submit = submit
        self.vocabulary = self._tokenizer.vocabulary(vocabulary)
        self.stop = len(self.vocabulary)
        check_count("length", length)
        self.action_space = gym.spaces.MultiDiscrete([self.stop + 1] * length)

    def action(self, action: Any) -> str:
        if np.asarray(action) not in self.action_space:
            raise ValueError(f"An action has shape {self.action_space.shape}, from 0 to {self.stop}, not {action!r}.")
        positions = takewhile(lambda position: position != self.stop, action)
        text = self._tokenizer.decode([self.vocabulary[position] for position in positions])
        return self._core.submit_action(text) if self._submit else text


def _text_core(env: gym.Env[Any, str], wrapper: str) -> MathEnv:
    core = core_of(env, wrapper)
    if not isinstance(env.action_space, gym.spaces.Text):
        raise TypeError(f"{wrapper} needs an env with text actions, not {env.action_space}.")
    return core


def _listed(name: str, given: Iterable[Any], kinds: tuple[type, ...]) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a list, not {given!r}.")
    items = list(given)
    for item in items:
        if not isinstance(item, kinds):
            raise TypeError(f"{name} can't hold {item!r}. Write it as a string.")
    return items
