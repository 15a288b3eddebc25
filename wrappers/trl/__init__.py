"""For TRL's `GRPOTrainer`: a data set, a reward function, and environments whose tools the trainer drives.

All three take an environment's name and the keywords of `gym.make`.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

from math_gym.actions import ToolCall, parse_action
from math_gym.episode.messages import Message, assistant_message, message_action
from math_gym.episode.pool import Envs, last_step
from math_gym.task import Status, Verdict
from math_gym.wrappers._extras import require
from math_gym.wrappers._prompts import prompts, trl_row
from math_gym.wrappers.trl._tools import ToolEnvironment, environment_class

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
    **keywords: Any,
) -> "Dataset":
    """Rows of `prompt`, `task_id` and `split`: the first `size` tasks, or of the endless split a seeded draw of 1,000.

    A prompt is a list of messages, or plain text for a base model if `conversational` is false.
    """
    from datasets import Dataset

    rows = [
        trl_row(env, messages if conversational else "\n\n".join(message["content"] for message in messages))
        for env, messages in prompts(name, size, seed, system, keywords)
    ]
    return Dataset.from_list(rows)


def reward_function(name: str, *, boxed: bool = True, **keywords: Any) -> Callable[..., list[float | None]]:
    """Grades a batch in parallel, gives None for `ungraded`, and logs the share of each status.

    Beside `environment_factory`, it takes over those episodes' rewards, so that they count once.
    """
    return _Rewards(Envs(name, boxed, keywords))


def environment_factory(name: str, *, boxed: bool = True, **keywords: Any) -> Callable[[], Any]:
    """Makes environments with a method for each tool. The first submission is latched."""
    return environment_class(Envs(name, boxed, keywords))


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
                return environment._hand_over(_closing_text(completions[row]))
            if task_id is None:
                raise ValueError("The data set needs a column 'task_id', as math_gym.wrappers.trl.dataset() gives it.")
            with self._envs.at(str(task_id[row]), None if split is None else split[row]) as env:
                return last_step(env, _action(env, prompts[row] if prompts else "", completions[row]))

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


def _action(env: Any, prompt: Completion, completion: Completion) -> str:
    if isinstance(completion, str):
        # Where the prompt opens the reasoning, a completion that never closes it has no answer.
        return f"<think>{completion}" if isinstance(prompt, str) and _OPEN_REASONING.search(prompt) else completion
    specs = env.get_wrapper_attr("tool_specs")
    messages = [assistant_message(each) for each in completion if each.get("role", "assistant") == "assistant"]
    *earlier, last = [message_action(message, specs) for message in messages] or [""]
    # There are several messages if the trainer ran tools of the user's own.
    submitting = (
        action
        for action in earlier
        if any(isinstance(call, ToolCall) and call.name == specs[0].name for call in parse_action(action, specs))
    )
    return next(submitting, last)


def _closing_text(completion: Completion) -> str:
    """The last message, unless it called tools. It may hold a box, or calls that TRL could not read."""
    last = assistant_message(completion) if isinstance(completion, str) else completion[-1]
    return assistant_message(last)["content"] if last["role"] == "assistant" and not last.get("tool_calls") else ""
