"""For TRL's `GRPOTrainer`: a data set, a reward function, and environments whose tools the trainer drives.

All three take an environment's name and the keywords of `gym.make`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Unpack

from math_gym.episode.driver import Driver
from math_gym.episode.messages import Message, assistant_message
from math_gym.episode.pool import Envs
from math_gym.episode.settings import Keywords
from math_gym.task import Status, Verdict
from math_gym.wrappers._extras import require
from math_gym.wrappers._prompts import prompts, trl_row
from math_gym.wrappers.trl._tools import NO_TASK_ID, ToolEnvironment, environment_class

if TYPE_CHECKING:
    from datasets import Dataset

require("trl", "trl", "datasets")

__all__ = ["dataset", "environment_factory", "reward_function"]

_MOST_THREADS = 64
_OPEN_REASONING = re.compile(r"<think>\s*\Z")

Completion = str | list[Message]


def dataset(
    name: str,
    *,
    size: int | None = None,
    seed: int = 0,
    system: str | None = None,
    conversational: bool = True,
    **keywords: Unpack[Keywords],
) -> "Dataset":
    """Make a data set of prompts, to pass to `GRPOTrainer` as `train_dataset`.

    Args:
        name: The environment's name, such as `"AIME2025"`.
        size: How many tasks. By default all of a finite split, or 1,000 of the endless split `generated`.
        seed: Decides which tasks are drawn from the endless split. A finite split keeps its order.
        system: A system message to put before each problem.
        conversational: Whether a prompt is a list of chat messages. If false it is plain text, for a base model.
        **keywords: Keywords of `gym.make`, such as `split` and `level`.

    Returns:
        Rows of `prompt`, `task_id` and `split`. They hold no reference answer.
    """
    from datasets import Dataset

    rows = [
        trl_row(env, messages if conversational else "\n\n".join(message["content"] for message in messages))
        for env, messages in prompts(name, size, seed, system, dict(keywords))
    ]
    return Dataset.from_list(rows)


def reward_function(
    name: str, *, boxed: bool = True, **keywords: Unpack[Keywords]
) -> Callable[..., list[float | None]]:
    r"""Make a reward function, to pass to `GRPOTrainer` in `reward_funcs`.

    It grades a batch in parallel, and logs the share of each status. If the trainer also has an `environment_factory`,
    this function reports the rewards of those episodes in their place, so that each counts once.

    Args:
        name: The environment's name, such as `"AIME2025"`.
        boxed: Whether `\boxed{}` submits an answer, as well as a tool call.
        **keywords: Keywords of `gym.make`, such as `judge`.

    Returns:
        A function that gives each completion's reward, or None where our side failed to grade it. It can be pickled.
    """
    return _Rewards(Envs(name, boxed, keywords))


def environment_factory(name: str, *, boxed: bool = True, **keywords: Unpack[Keywords]) -> Callable[[], Any]:
    r"""Make the `environment_factory` of `GRPOTrainer`, with which the model calls tools over several turns.

    The first submission decides an episode's reward, and later calls are not run.

    Args:
        name: The environment's name, such as `"AIME2025"`.
        boxed: Whether `\boxed{}` submits an answer, as well as a tool call.
        **keywords: Keywords of `gym.make`, such as `tools=["python"]`.

    Returns:
        A class of environments that have a method for each tool. It can be pickled.
    """
    factory: type = environment_class(Envs(name, boxed, keywords))
    return factory


class _Rewards:
    def __init__(self, envs: Envs) -> None:
        self._envs = envs
        self.__name__ = "math_gym"

    def __call__(
        self,
        prompts: Sequence[Completion] | None = None,
        completions: Sequence[Completion] = (),
        *,
        task_id: Sequence[str] | None = None,
        split: Sequence[str] | None = None,
        environments: Sequence[object] | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: Callable[[str, list[str]], None] | None = None,
        **_: Any,
    ) -> list[float | None]:
        def grade(row: int) -> Verdict:
            if environments is not None and isinstance(environment := environments[row], ToolEnvironment):
                verdict: Verdict = environment._hand_over(_closing_text(completions[row]))
                return verdict
            if task_id is None:
                raise ValueError(NO_TASK_ID)
            with self._envs.at(str(task_id[row]), None if split is None else split[row]) as env:
                return Driver(env).finish(*_said(prompts[row] if prompts else "", completions[row]))

        with ThreadPoolExecutor(_MOST_THREADS, thread_name_prefix="math_gym-trl") as threads:
            verdicts = list(threads.map(grade, range(len(completions))))
        if log_metric is not None and verdicts:
            counts = Counter(verdict.status for verdict in verdicts)
            for status in Status:
                if status is not Status.PENDING:
                    log_metric(f"status/{status}", counts[status] / len(verdicts))
        if log_extra is not None:
            log_extra("status", [verdict.status.value for verdict in verdicts])
            log_extra("reason", [verdict.reason for verdict in verdicts])
        return [None if verdict.status is Status.UNGRADED else verdict.reward for verdict in verdicts]


def _said(prompt: Completion, completion: Completion) -> Sequence[str | Message]:
    """The assistant's messages. There are several if the trainer ran tools of the user's own."""
    if not isinstance(completion, str):
        return [each for each in completion if each.get("role", "assistant") == "assistant"]
    # Where the prompt opens the reasoning, a completion that never closes it has no answer.
    return [f"<think>{completion}" if isinstance(prompt, str) and _OPEN_REASONING.search(prompt) else completion]


def _closing_text(completion: Completion) -> str:
    """The last message, unless it called tools. It may hold a box, or calls that TRL could not read."""
    last = assistant_message(completion) if isinstance(completion, str) else completion[-1]
    return assistant_message(last)["content"] if last["role"] == "assistant" and not last.get("tool_calls") else ""
