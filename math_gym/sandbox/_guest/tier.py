"""What a tier of isolation provides. An instance serves one sandbox."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from . import processes
from .protocol import Settings


class Folders(NamedTuple):
    """As the code sees them."""

    work: str
    temporary: str
    programs: str


class Tier(ABC):
    def fork(self, body: Callable[[], None]) -> None:
        """In the server: run `body` in a child."""
        processes.fork(body)

    @abstractmethod
    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        """In that child: build the sandbox, with these executable files, and return in the process that supervises."""

    @abstractmethod
    def confine(self, settings: Settings) -> None:
        """In a worker: give up, for good, whatever the code may not do."""

    @abstractmethod
    def pids(self) -> list[int]:
        """In the supervisor: every other process of the sandbox."""

    @abstractmethod
    def kill_all(self) -> None:
        """In the supervisor: end and reap them."""

    @abstractmethod
    def leave(self) -> None:
        """In the supervisor, last: remove what would outlive it."""
