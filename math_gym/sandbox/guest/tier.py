"""What a tier of isolation provides. An instance serves one sandbox."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import NamedTuple

from . import linux, processes
from .protocol import Settings


class Folders(NamedTuple):
    """As the code sees them."""

    work: str
    temporary: str
    programs: str


class Tier(ABC):
    restricts_code = False
    """After `confine`: whether `restrict_code` has anything to do."""

    @staticmethod  # noqa: B027
    def prepare() -> None:
        """In the server, once: the work that every sandbox would otherwise repeat."""

    def fork(self, body: Callable[[], None]) -> None:
        """In the server: run `body` in a child."""
        processes.fork(body, linux.fork)

    @abstractmethod
    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        """In that child: build the sandbox, with these executable files, and return in the process that supervises."""

    @abstractmethod
    def confine(self, settings: Settings) -> None:
        """In a worker: give up, for good, whatever the code may not do."""

    def restrict_code(self) -> None:  # noqa: B027
        """In each process that is about to run model code: give up what only the agent needs."""

    def exceeded_limit(self, settings: Settings, pids: list[int]) -> str | None:
        """In the supervisor: a limit that the kernel doesn't hold in this tier, if it is passed."""
        return None

    def recover_from(self, limit: str) -> None:  # noqa: B027
        """In the supervisor, after the processes that passed it are gone."""

    @abstractmethod
    def pids(self) -> list[int]:
        """In the supervisor: every other process of the sandbox."""

    @abstractmethod
    def kill_all(self) -> None:
        """In the supervisor: end and reap them."""

    @abstractmethod
    def leave(self) -> None:
        """In the supervisor, last: remove what would outlive it."""
