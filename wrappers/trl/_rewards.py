"""The reward function."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from math_gym.episode.benchmark import Benchmark
from math_gym.episode.driver import Driver
from math_gym.episode.messages import Message
from math_gym.episode.pool import Envs
from math_gym.episode.source import Source
from math_gym.wrappers.trl import _completions, _internals
from math_gym.wrappers.trl._completions import Completion
from math_gym.wrappers.trl._result import Result, log_metrics
from math_gym.wrappers.trl._tools import ToolEnvironment, begin_row

MOST_THREADS = 64

_BLOCKS_ARE_NOT_RUN = (
    "These rows offer Python in code blocks, but the trainer won't run them. "
    "Call math_gym.wrappers.trl.play_episodes(trainer) before trainer.train()."
)


class Rewards:
    def __init__(self, envs: Envs) -> None:
        self.envs = envs
        self.__name__ = "math_gym"

    def __call__(
        self,
        prompts: Sequence[Completion] | None = None,
        completions: Sequence[Completion] = (),
        *,
        completion_ids: Sequence[list[int]] | None = None,
        task_id: Sequence[str] | None = None,
        split: Sequence[str] | None = None,
        ticket: Sequence[str | None] | None = None,
        environments: Sequence[object] | None = None,
        math_gym_result: Sequence[Result] | None = None,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: Callable[[str, list[str]], None] | None = None,
        **_: Any,
    ) -> list[float | None]:
        trainer = _internals.trainer_of(log_metric)
        # Another's `rollout_func` may render prompts, and end completions, in its own way.
        reader = _completions.Reader(trainer) if trainer is not None and trainer.rollout_func is None else None

        def said(row: int) -> list[Message]:
            prompt = prompts[row] if prompts else ""
            if reader is None or completion_ids is None:
                return _completions.said(prompt, completions[row])
            return reader.said(prompt, completions[row], completion_ids[row])

        def start(row: int) -> Result | Future[Result]:
            if environments is not None and isinstance(environment := environments[row], ToolEnvironment):
                return threads.submit(environment._hand_over, said(row))
            messages = said(row)
            driver = begin_row(self.envs, *(None if each is None else each[row] for each in (task_id, split, ticket)))
            if not _may_wait(driver.core.source):
                return self._finish(driver, messages)  # threads would only take turns, and slowly
            if reader is not None and driver.core.stop_strings and not trainer.tools:
                self.envs.end(driver)
                raise ValueError(_BLOCKS_ARE_NOT_RUN)
            free.acquire()  # each episode that has begun holds an environment
            future = threads.submit(self._finish, driver, messages)
            future.add_done_callback(lambda _: free.release())
            return future

        if (results := math_gym_result) is None:
            free = threading.Semaphore(MOST_THREADS)
            with ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="math_gym-trl") as threads:
                started = [start(row) for row in range(len(completions))]
            results = [each.result() if isinstance(each, Future) else each for each in started]
        if log_metric is not None and results:
            log_metrics(results, log_metric)
        if log_extra is not None:
            log_extra("status", [result.verdict.status.value for result in results])
            log_extra("reason", [result.verdict.reason for result in results])
        return [result.reward for result in results]

    def _finish(self, driver: Driver, messages: Iterable[Message]) -> Result:
        try:
            return Result.of(driver, driver.finish(*messages))
        finally:
            self.envs.end(driver)


def find_rewards(trainer: Any, caller: str) -> Rewards:
    found = [each for each in trainer.reward_funcs if isinstance(each, Rewards)]
    if len(found) != 1:
        raise ValueError(f"{caller} needs one reward_function() among the trainer's reward_funcs, not {len(found)}.")
    return found[0]


def _may_wait(source: Source) -> bool:
    """Whether an episode may wait on a sandbox, a judge or a worker, as a benchmark's own grader may too."""
    is_checked = source.settings.judge is None and source.settings.grader == "auto"
    return not is_checked or len(source.tool_specs) > 1 or type(source.benchmark).grade is not Benchmark.grade
