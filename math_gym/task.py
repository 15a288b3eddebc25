"""The vocabulary: tasks, sets of them, and how a submission turned out."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, overload


class Status(StrEnum):
    """Where an episode stands. Every status but `PENDING` ends it."""

    PENDING = "pending"
    """A tool ran, or the action held no usable call."""
    CORRECT = "correct"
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
    """Our side failed. Only this status is left out of scores."""


@dataclass(frozen=True)
class Verdict:
    """A reward, with the reason for it. The reason reaches `info`, so it never quotes the reference."""

    reward: float
    status: Status
    reason: str

    @classmethod
    def correct(cls, reason: str) -> "Verdict":
        return cls(1.0, Status.CORRECT, reason)

    @classmethod
    def incorrect(cls, reason: str) -> "Verdict":
        return cls(0.0, Status.INCORRECT, reason)

    @classmethod
    def invalid(cls, reason: str) -> "Verdict":
        return cls(0.0, Status.INVALID, reason)

    @classmethod
    def undecided(cls, reason: str) -> "Verdict":
        return cls(0.0, Status.UNDECIDED, reason)


@dataclass(frozen=True)
class Task:
    """One problem.

    `reference` earns 1 when submitted, and is None for an open problem. Neither it nor `metadata` reaches the policy.
    """

    id: str
    problem: str
    reference: str | None
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)


class TaskSet(Sequence[Task]):
    """The tasks of a finite split, with the fingerprint of the rows that they were made from."""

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
        position = self._positions.get(task_id)
        return None if position is None else self[position]

    def is_stale(self) -> bool:
        """Whether the files behind it have changed, so that a new environment should load them again."""
        return False

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {task.id: position for position, task in enumerate(self._tasks)}
