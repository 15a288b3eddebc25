"""What a score keeps of each task: enough to tell repeated problems, and to pair it with another score."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from math_gym._forks import cached_property
from math_gym.run._statistics import Sample


class TaskResult(NamedTuple):
    reward: float
    """The sum over the graded episodes."""
    graded: int
    ungraded: int = 0
    problem: str | None = None
    """A hash, as the next two are. The first release recorded neither the problem nor the reference."""
    reference: str | None = None
    prompt: str | None = None
    is_generated: bool = False

    def mean(self, ungraded: float | None = None) -> float | None:
        """Ungraded episodes are left out, unless a reward is given for them."""
        if ungraded is not None:
            return (self.reward + ungraded * self.ungraded) / (self.graded + self.ungraded)
        return self.reward / self.graded if self.graded else None


@dataclass(frozen=True)
class TaskResults:
    by_id: dict[str, TaskResult]
    fingerprint: str | None = None

    @cached_property
    def _problems(self) -> dict[str, str]:
        # A run from the first release that was resumed knows some of its problems only by their prompts.
        known = {task.prompt: task.problem for task in self.by_id.values() if task.prompt and task.problem}
        return {
            key: task.problem or known.get(task.prompt or "") or task.prompt or key for key, task in self.by_id.items()
        }

    def means(self, ungraded: float | None = None) -> dict[str, float]:
        return {key: mean for key, task in self.by_id.items() if (mean := task.mean(ungraded)) is not None}

    def sample(self, values: Iterable[tuple[str, float]]) -> Sample:
        """A value for each task's id, gathered by problem."""
        problems: dict[str, list[float]] = {}
        for key, value in values:
            problems.setdefault(self._problems[key], []).append(value)
        return list(problems.values())

    def minus(self, other: "TaskResults", ungraded: float | None = None) -> Sample:
        """The gaps on the tasks that both have. If our ungraded episodes earn 0 the other's earn 1, and the reverse."""
        ours, theirs = self.means(ungraded), other.means(None if ungraded is None else 1 - ungraded)
        return self.sample((key, mean - theirs[key]) for key, mean in ours.items() if key in theirs)

    def has_data_of(self, other: "TaskResults") -> bool:
        """An id may be no more than a row's number, so it takes more to show that two tasks are one."""
        has_fingerprints = bool(self.fingerprint and other.fingerprint)
        if has_fingerprints and self.fingerprint != other.fingerprint:
            return False
        for key in self.by_id.keys() & other.by_id.keys():
            ours, theirs = self.by_id[key], other.by_id[key]
            if ours.problem and theirs.problem:
                if (ours.problem, ours.reference) != (theirs.problem, theirs.reference):
                    return False
            elif not (has_fingerprints or ours.is_generated or ours.prompt == theirs.prompt):
                return False
        return True
