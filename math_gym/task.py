"""The vocabulary: tasks, sets of them, and how a submission turned out."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, overload

from math_gym._forks import cached_property


class Status(StrEnum):
    """How an episode ended, or `PENDING` while it goes on. Each member equals its name in lower case, as a string."""

    PENDING = "pending"
    """A tool ran, or the action held no usable call."""
    CORRECT = "correct"
    """The submission is right, and earns 1."""
    PARTIAL = "partial"
    """Some of the required digits are right."""
    INCORRECT = "incorrect"
    """Wrong, or valid but no better than the record."""
    INVALID = "invalid"
    """Against the rules: empty, too long, code that raises or overruns, not a closed form, an invalid object."""
    UNDECIDED = "undecided"
    """The checker can't tell, and there is no judge."""
    UNANSWERED = "unanswered"
    """The last turn passed with no submission."""
    UNGRADED = "ungraded"
    """math_gym failed, for example by losing a Ray node. Only this status is left out of scores."""


@dataclass(frozen=True)
class Verdict:
    """The result of grading one submission.

    Args:
        reward: A number from 0 to 1.
        status: What kind of result this is.
        reason: A sentence that explains the result. It is copied into `info`, so it must not quote the reference.
    """

    reward: float
    status: Status
    reason: str

    @classmethod
    def correct(cls, reason: str) -> "Verdict":
        """Make a verdict with a reward of 1 for a right answer.

        Args:
            reason: A sentence that explains the result.
        """
        return cls(1.0, Status.CORRECT, reason)

    @classmethod
    def incorrect(cls, reason: str) -> "Verdict":
        """Make a verdict with a reward of 0 for a wrong answer.

        Args:
            reason: A sentence that explains the result.
        """
        return cls(0.0, Status.INCORRECT, reason)

    @classmethod
    def invalid(cls, reason: str) -> "Verdict":
        """Make a verdict with a reward of 0 for a submission that breaks the rules.

        Args:
            reason: A sentence that explains the result.
        """
        return cls(0.0, Status.INVALID, reason)

    @classmethod
    def undecided(cls, reason: str) -> "Verdict":
        """Make a verdict with a reward of 0 for an answer that could not be compared with the reference.

        Args:
            reason: A sentence that explains the result.
        """
        return cls(0.0, Status.UNDECIDED, reason)


@dataclass(frozen=True)
class Task:
    """One problem, with its known answer. The policy never sees `reference` or `metadata`.

    Args:
        id: A name that is unique in its split. `reset(options={"task_id": ...})` selects a task by it.
        problem: The text of the problem.
        reference: An answer that earns 1 when it is submitted, or None for an open problem.
        metadata: Other facts about the task. Scores are broken down by the keys `exam`, `source`, `type`, `level` and
            `family`, where the tasks have them.
    """

    id: str
    problem: str
    reference: str | None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)


class TaskSet(Sequence[Task]):
    """The tasks of a finite split, in order.

    Args:
        tasks: The tasks.
        fingerprint: A hash of the rows that the tasks were made from. A run folder records it, to notice changed data.
    """

    def __init__(self, tasks: Iterable[Task], fingerprint: str | None = None) -> None:
        # A sequence is kept as it is, since it may build its tasks on demand.
        self._tasks = tasks if isinstance(tasks, Sequence) else tuple(tasks)
        self.fingerprint = fingerprint

    def __len__(self) -> int:
        return len(self._tasks)

    @overload
    def __getitem__(self, index: int) -> Task: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Task]: ...
    def __getitem__(self, index: int | slice) -> Task | Sequence[Task]:
        return self._tasks[index]

    def __repr__(self) -> str:
        return f"<{len(self)} tasks>"

    def find(self, task_id: str) -> Task | None:
        """Return the task with this id, or None if there is none."""
        position = self._positions.get(task_id)
        return None if position is None else self[position]

    def is_stale(self) -> bool:
        """Whether the files behind it have changed, so that a new environment should load them again."""
        return False

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {task.id: position for position, task in enumerate(self._tasks)}


class TasksOnDemand(TaskSet):
    """Tasks that are made when they are asked for. A subclass gives `__len__`, `_at` and `find`."""

    def __getitem__(self, index: Any) -> Any:
        position = range(len(self))[index]
        return list(map(self._at, position)) if isinstance(position, range) else self._at(position)

    @abstractmethod
    def _at(self, position: int) -> Task: ...
