"""A `rollout_func` that plays whole episodes, and masks the tokens that the model was shown."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from math_gym._threads import run_all
from math_gym.episode.pool import Envs
from math_gym.wrappers._tokens import Transcript
from math_gym.wrappers.trl import _internals
from math_gym.wrappers.trl._completions import Completion
from math_gym.wrappers.trl._internals import Row
from math_gym.wrappers.trl._result import Result
from math_gym.wrappers.trl._rewards import MOST_THREADS, find_rewards
from math_gym.wrappers.trl._tools import task_names


def attach(trainer: Any) -> None:
    envs = find_rewards(trainer, "play_episodes").envs
    if trainer.tools or trainer.rollout_func is not None:
        raise ValueError("play_episodes needs a trainer that has no tools, environment_factory or rollout_func.")
    if trainer.max_completion_length is None:
        raise ValueError("play_episodes needs a max_completion_length, which is the limit for a whole episode.")
    trainer.rollout_func = rollouts = _Rollouts(envs)
    _internals.before_generating(trainer, rollouts.take_rows)


class _Rollouts:
    def __init__(self, envs: Envs) -> None:
        self._envs = envs
        self._rows: list[Row] = []

    def take_rows(self, rows: list[Row]) -> None:
        self._rows = rows  # not a copy, since a sampler may yet change them

    def __call__(self, prompts: Sequence[Completion], trainer: Any) -> dict[str, Any]:
        tokenizer, budget = _internals.tokenizer(trainer), trainer.max_completion_length
        with ExitStack() as stack:
            episodes = []
            for row, prompt in zip(self._rows, prompts, strict=True):
                driver = self._envs.begin(*task_names(row.get("task_id"), row.get("split"), row.get("ticket")))
                stack.callback(self._envs.end, driver)
                episodes.append(Transcript(tokenizer, prompt, driver, budget, **trainer.chat_template_kwargs))
            _play(trainer, episodes)
            results = [Result.of(each.driver, each.driver.finish()) for each in episodes]
        return {
            "prompt_ids": [each.prompt_ids for each in episodes],
            "completion_ids": [each.response_ids for each in episodes],
            "logprobs": [each.logprobs for each in episodes] if trainer.use_vllm else None,
            "env_mask": [each.mask for each in episodes],
            "math_gym_result": results,  # TRL gives any other key to the reward functions
        }


def _play(trainer: Any, episodes: list[Transcript]) -> None:
    from accelerate.utils import gather_object  # type: ignore[import-untyped]

    running = episodes
    # Processes that share a vLLM server or shard the model must generate together, even if one has finished.
    while any(gather_object([bool(running)])):
        replies = _internals.generate(trainer, [each.ids for each in running] or [episodes[0].prompt_ids])
        run_all(lambda pair: pair[0].add(*pair[1]), zip(running, replies, strict=False), MOST_THREADS)
        running = [each for each in running if not each.is_over]
