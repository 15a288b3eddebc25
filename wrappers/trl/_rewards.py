"""The reward function."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from math_gym._threads import run_all
from math_gym.episode.messages import Message
from math_gym.episode.pool import Envs
from math_gym.wrappers.trl import _completions, _internals
from math_gym.wrappers.trl._completions import Completion
from math_gym.wrappers.trl._result import Result, log_metrics
from math_gym.wrappers.trl._tools import ToolEnvironment, task_names

MOST_THREADS = 64

_Names = tuple[str, str | None, str | None]
"""A task's id, split and ticket."""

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
        if (results := math_gym_result) is None:
            prompts = prompts or [""] * len(completions)
            if reader is None or completion_ids is None:
                said = list(map(_completions.said, prompts, completions))
            else:
                said = list(map(reader.said, prompts, completions, completion_ids))
            columns = (task_id, split, ticket, environments)
            rows = list(zip(*([None] * len(completions) if each is None else each for each in columns), strict=True))
            results = self._grade(rows, said, reader is not None and not trainer.tools)
        if log_metric is not None and results:
            log_metrics(results, log_metric)
        if log_extra is not None:
            log_extra("status", [result.verdict.status.value for result in results])
            log_extra("reason", [result.verdict.reason for result in results])
        return [result.reward for result in results]

    def _grade(self, rows: list[tuple[Any, ...]], said: list[list[Message]], runs_nothing: bool) -> list[Result]:
        """Threads are only for episodes that wait. On the checker's work they would take turns, and slowly."""

        def play(place: int) -> Result:
            *names, environment = rows[place]
            if isinstance(environment, ToolEnvironment):
                return environment._hand_over(said[place])
            driver = self.envs.begin(*task_names(*names))
            try:
                if runs_nothing and driver.core.stop_strings:
                    raise ValueError(_BLOCKS_ARE_NOT_RUN)
                return Result.of(driver, driver.finish(*said[place]))
            finally:
                self.envs.end(driver)

        simple = (place for place, row in enumerate(rows) if row[-1] is None and len(said[place]) == 1)
        groups: list[tuple[_Names, list[int]]] = [
            (task_names(*row[:-1]), list(places)) for row, places in groupby(simple, rows.__getitem__)
        ]
        scores = self.envs.score_at_once([(*names, [said[place][0] for place in places]) for names, places in groups])
        results = {
            place: Result(verdict, scored[0], {})
            for (_, places), scored in zip(groups, scores, strict=True)
            if scored is not None
            for place, verdict in zip(places, scored[1], strict=True)
        }
        left = [place for place in range(len(rows)) if place not in results]
        results.update(zip(left, run_all(play, left, MOST_THREADS), strict=True))
        return [results[place] for place in range(len(rows))]


def find_rewards(trainer: Any, caller: str) -> Rewards:
    found = [each for each in trainer.reward_funcs if isinstance(each, Rewards)]
    if len(found) != 1:
        raise ValueError(f"{caller} needs one reward_function() among the trainer's reward_funcs, not {len(found)}.")
    return found[0]
