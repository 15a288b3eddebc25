"""Text observations as float32 vectors, the only kind that RLlib's default models take."""

from typing import Any, SupportsFloat

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from math_gym.episode.settings import check_count
from math_gym.task import Status
from math_gym.wrappers.rllib._tokenizer import ID_LIMIT, Tokenizer

Vector = NDArray[np.float32]

_PADDING = -1
_LARGEST_LOG_COUNT = 16
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio: it spreads close numbers far apart


class _Tokenized(gym.ObservationWrapper[Vector, Any, str]):
    def __init__(self, env: gym.Env[str, Any], tokenizer: Any, size: int, low: int, high: int) -> None:
        if not isinstance(env.observation_space, gym.spaces.Text):
            raise TypeError(f"{type(self).__name__} needs one env with text observations, not {env.observation_space}.")
        gym.ObservationWrapper.__init__(self, env)
        self._tokenizer = Tokenizer(tokenizer)
        check_count("size", size)
        self._size = size
        self._text = ""
        self.observation_space = gym.spaces.Box(low, high, (size,), np.float32)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Vector, dict[str, Any]]:
        self._text, info = self.env.reset(seed=seed, options=options)
        return self.observation(self._text), info

    def step(self, action: Any) -> tuple[Vector, SupportsFloat, bool, bool, dict[str, Any]]:
        text, reward, terminated, truncated, info = self.env.step(action)
        # A trainer bootstraps from a truncated episode's last observation. If that is the one the policy acted on,
        # the step is worth what was expected, and our failure is not held against the action.
        if info.get("status") != Status.UNGRADED.value:
            self._text = text
        return self.observation(self._text), reward, terminated, truncated, info


class TokenIds(_Tokenized, gym.utils.RecordConstructorArgs):
    """Turns each observation into a float32 vector of its first token ids, padded at the end with -1.

    It suits a model that has its own embedding.

    Args:
        env: An environment whose observations are text.
        tokenizer: A tokenizer from transformers, tokenizers or tiktoken, or a function from text to ids or words. By
            default the tokens are UTF-8 bytes.
        size: The length of the vector.
    """

    def __init__(self, env: gym.Env[str, Any], tokenizer: Any = None, *, size: int = 1024) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, tokenizer=tokenizer, size=size, _disable_deepcopy=True)
        _Tokenized.__init__(self, env, tokenizer, size, _PADDING, ID_LIMIT)

    def observation(self, observation: str) -> Vector:
        ids = self._tokenizer.encode(observation)[: self._size]
        return np.array(ids + [_PADDING] * (self._size - len(ids)), np.float32)


class BagOfTokens(_Tokenized, gym.utils.RecordConstructorArgs):
    """Turns each observation into a vector that counts its short runs of tokens, however long the text is.

    Each run is hashed to a place in the vector, and that place holds log(1 + count).

    Args:
        env: An environment whose observations are text.
        tokenizer: A tokenizer from transformers, tokenizers or tiktoken, or a function from text to ids or words. By
            default the tokens are UTF-8 bytes.
        size: The length of the vector.
        ngrams: The length of the longest run that is counted.
    """

    def __init__(self, env: gym.Env[str, Any], tokenizer: Any = None, *, size: int = 1024, ngrams: int = 3) -> None:
        gym.utils.RecordConstructorArgs.__init__(
            self, tokenizer=tokenizer, size=size, ngrams=ngrams, _disable_deepcopy=True
        )
        _Tokenized.__init__(self, env, tokenizer, size, 0, _LARGEST_LOG_COUNT)
        check_count("ngrams", ngrams)
        self._ngrams = ngrams

    def observation(self, observation: str) -> Vector:
        ids = np.array(self._tokenizer.encode(observation), np.uint64) + np.uint64(1)
        counts = np.zeros(self._size, np.float32)
        hashes = np.zeros_like(ids)
        for start in range(min(self._ngrams, len(ids))):
            hashes = (hashes[: len(ids) - start] + ids[start:]) * _MULTIPLIER
            hashes ^= hashes >> np.uint64(32)
            counts += np.bincount((hashes % np.uint64(self._size)).astype(np.intp), minlength=self._size)
        return np.log1p(counts).clip(max=_LARGEST_LOG_COUNT)
