"""What is kept of an episode, and what the trainer's logs get of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

from math_gym.episode.driver import Driver
from math_gym.episode.mix import Mix
from math_gym.task import Status, Verdict


class Result(NamedTuple):
    verdict: Verdict
    source: str | None
    """The task's label in a mixture."""
    counts: dict[str, float]
    """Of tool calls, errors and timeouts. It is empty if the task has no tools."""

    @classmethod
    def of(cls, driver: Driver, verdict: Verdict) -> Self:
        """Call it before the driver's environment is given back."""
        source = driver.core.source
        label = source.label if isinstance(driver.core.declared, Mix) else None
        return cls(verdict, label, driver.metrics() if len(source.tool_specs) > 1 else {})

    @property
    def reward(self) -> float | None:
        return None if self.verdict.status is Status.UNGRADED else self.verdict.reward


def log_metrics(results: Sequence[Result], log_metric: Callable[[str, float], None]) -> None:
    """Processes may differ in their sources. TRL takes the union of their keys, and the mean of all their values."""
    statuses = Counter(result.verdict.status for result in results)
    for status in Status:
        if status is not Status.PENDING:
            log_metric(f"status/{status}", statuses[status] / len(results))
    values = defaultdict(list)
    for result in results:
        if result.source is not None and result.reward is not None:
            values[f"sources/{result.source}/reward"].append(result.reward)
        for name, count in result.counts.items():
            values[f"episodes/{name}"].append(count)
    for name, each in values.items():
        mean = sum(each) / len(each)
        for _ in each:  # so that a process weighs as much as it has episodes
            log_metric(name, mean)
