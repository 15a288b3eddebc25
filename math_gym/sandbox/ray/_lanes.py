"""Back-pressure. A call waits in its own process until an actor has room in the lane for its kind.

Each kind has a lane to itself, so that opening, closing and files never wait behind running code.
"""

import itertools
import random
import threading
from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from math_gym._threads import check_interrupt
from math_gym.errors import InfrastructureError

Actor = TypeVar("Actor", bound=Hashable)

_CHECK_SECONDS = 2.0


class ActorLost(InfrastructureError):
    """The actor died, or stopped answering. The message completes a sentence."""


def lane_widths(slots: int) -> dict[str, int]:
    return {"code": slots, "files": 32, "open": 16, "close": 16}


@dataclass(eq=False)
class _Ticket(Generic[Actor]):
    number: int
    called: threading.Event = field(default_factory=threading.Event)
    actor: Actor | None = None


class Lane(Generic[Actor]):
    """First come, first served, whether a call needs one actor or will take any."""

    def __init__(self, load: Callable[[Actor], int]) -> None:
        self._load = load
        self._lock = threading.Lock()
        self._numbers = itertools.count(1)
        self._room: dict[Actor, int] = {}
        self._last_turn: dict[Actor, float] = {}
        self._queues: dict[Actor | None, deque[_Ticket[Actor]]] = {None: deque()}

    def add(self, actor: Actor, width: int) -> None:
        with self._lock:
            self._room[actor], self._queues[actor] = width, deque()
            self._last_turn[actor] = random.SystemRandom().random()  # or every process would start with the same one
            self._serve(actor)

    def remove(self, actor: Actor) -> None:
        with self._lock:
            if self._room.pop(actor, None) is not None:
                del self._last_turn[actor]
                for ticket in self._queues.pop(actor):
                    ticket.called.set()

    def enter(self, wanted: Actor | None, check: Callable[[], None]) -> Actor:
        """Wait for room on that actor, or on any. `check` is called now and then, and raises to give up."""
        with self._lock:
            if wanted not in self._queues:
                raise ActorLost("its Ray actor was lost.")
            ticket: _Ticket[Actor] = _Ticket(next(self._numbers))
            self._queues[wanted].append(ticket)
            if free := [actor for actor in (self._room if wanted is None else [wanted]) if self._room[actor]]:
                self._serve(min(free, key=lambda actor: (self._load(actor), self._last_turn[actor])))
        try:
            while not ticket.called.wait(_CHECK_SECONDS):
                check_interrupt()
                check()
        except BaseException:
            with self._lock:
                if not ticket.called.is_set():
                    self._queues[wanted].remove(ticket)
            if ticket.actor is not None:
                self.exit(ticket.actor)
            raise
        if ticket.actor is None:
            raise ActorLost("its Ray actor was lost.")
        return ticket.actor

    def exit(self, actor: Actor) -> None:
        with self._lock:
            if actor in self._room:
                self._room[actor] += 1
                self._serve(actor)

    def room(self, actor: Actor) -> int:
        return self._room.get(actor, 0)

    def _serve(self, actor: Actor) -> None:
        while self._room[actor] and (queues := [queue for queue in (self._queues[actor], self._queues[None]) if queue]):
            ticket = min(queues, key=lambda queue: queue[0].number).popleft()
            self._room[actor] -= 1
            self._last_turn[actor] = ticket.number
            ticket.actor = actor
            ticket.called.set()
