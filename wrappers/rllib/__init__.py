"""Adapts the environments to RLlib, whose models read and write numbers instead of text."""

import functools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Unpack

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import EnvSpec

from math_gym.episode import registry
from math_gym.episode.settings import Keywords
from math_gym.sandbox import ray_session
from math_gym.wrappers._extras import require
from math_gym.wrappers.rllib._numeric_actions import DiscreteActions, TokenActions
from math_gym.wrappers.rllib._numeric_observations import BagOfTokens, TokenIds

require("rllib", "tree", "lz4", "ormsgpack", "tensorboardX", "pandas", "torch")

__all__ = ["BagOfTokens", "DiscreteActions", "TokenActions", "TokenIds", "make", "ray_session", "register"]

_OBSERVATIONS = {"bag": BagOfTokens, "ids": TokenIds}
_USUAL_ANSWERS: dict[str, Iterable[str | int]] = {
    **dict.fromkeys(("AIME2024", "AIME2025", "AIME2026"), range(1000)),
    "IneqMath": [f"({letter})" for letter in "ABCDEF"],
}


def register() -> None:
    """Let RLlib and Tune make each environment by its Gymnasium id, with the keywords of `make` as `env_config`."""
    from ray.tune.registry import register_env

    for name in registry.names():
        # The spec travels along, since an env runner knows nothing of a benchmark that the driver registered.
        spec = gym.spec(registry.env_id(name))
        register_env(spec.id, functools.partial(_make_for_runner, spec))


def make(
    name: str | EnvSpec,
    *,
    tokenizer: Any = None,
    observation: str = "bag",
    observation_size: int = 1024,
    answers: Iterable[str | int] | None = None,
    actions: Iterable[str] | None = None,
    answer_tokens: int | None = None,
    vocabulary: Iterable[int] | None = None,
    env_wrappers: Iterable[Callable[[gym.Env[Any, Any]], gym.Env[Any, Any]]] = (),
    **keywords: Unpack[Keywords],
) -> gym.Env[Any, Any]:
    """Build an environment whose observations and actions are numbers. It can be used without RLlib.

    By default an action is a choice among 0 to 999 on AIME, and among (A) to (F) on IneqMath. On the other benchmarks
    it is an answer spelt in tokens.

    Args:
        name: The environment's name, such as `"AIME2025"`, or its Gymnasium spec.
        tokenizer: A tokenizer from transformers, tokenizers or tiktoken, or a function from text to ids or words. By
            default the tokens are UTF-8 bytes.
        observation: `"bag"` applies `BagOfTokens`, which suits RLlib's default model. `"ids"` applies `TokenIds`.
        observation_size: The length of the observation vector.
        answers: Makes each action a choice among these answers, through `DiscreteActions`.
        actions: Whole actions, such as tool calls, that are offered as further choices.
        answer_tokens: Makes each action an answer of at most this many tokens, through `TokenActions`. By default 16.
        vocabulary: The ids of the tokens that such an answer may use. By default, all of them.
        env_wrappers: Wrappers to apply to the text environment first. If they make its observations or its actions
            numeric, those are left as they are.
        keywords: Keywords of `gym.make`.
    """
    if observation not in _OBSERVATIONS:
        raise ValueError(f"observation must be 'bag' or 'ids', not {observation!r}.")
    chooses = answers is not None or actions is not None
    writes = answer_tokens is not None or vocabulary is not None
    if chooses and writes:
        raise ValueError(
            "Give answers= and actions= for a choice, or answer_tokens= and vocabulary= for text, not both."
        )
    spec = name if isinstance(name, EnvSpec) else gym.spec(registry.env_id(name))
    env = gym.make(spec.id if spec.id in gym.registry else spec, **keywords)
    for wrap in env_wrappers:
        env = wrap(env)
    has_text_actions = isinstance(env.action_space, gym.spaces.Text)
    if chooses:
        env = DiscreteActions(env, () if answers is None else answers, () if actions is None else actions)
    elif has_text_actions and not writes and spec.name in _USUAL_ANSWERS:
        env = DiscreteActions(env, _USUAL_ANSWERS[spec.name])
    elif has_text_actions or writes:
        env = TokenActions(env, tokenizer, length=16 if answer_tokens is None else answer_tokens, vocabulary=vocabulary)
    if isinstance(env.observation_space, gym.spaces.Text):
        env = _OBSERVATIONS[observation](env, tokenizer, size=observation_size)
    return env


def _make_for_runner(spec: EnvSpec, config: Mapping[str, Any]) -> gym.Env[Any, Any]:
    return _OwnTasks(make(spec, **config), getattr(config, "worker_index", 0))


class _OwnTasks(gym.Wrapper[Any, Any, Any, Any], gym.utils.RecordConstructorArgs):
    """Keeps RLlib's seeds from replaying tasks.

    RLlib adds the runner's index to its seed and then the sub-env's, so that runner 1's second env gets the seed of
    runner 2's first. In evaluation it also sends that seed again before every episode.
    """

    def __init__(self, env: gym.Env[Any, Any], runner: int) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, runner=runner)
        gym.Wrapper.__init__(self, env)
        self._runner = runner
        self._seed: int | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if seed is None or seed == self._seed:
            return self.env.reset(options=options)
        self._seed = seed
        return self.env.reset(seed=int(np.random.default_rng([seed, self._runner]).integers(2**63)), options=options)
