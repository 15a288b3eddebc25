"""One process's view of a pool of Ray actors. Jobs go to whichever has room; a workspace stays with its actor.

The pool has a number of seats, and each seat is an actor's name. The processes of a Ray job thus find the same actors,
and the first that needs an empty seat fills it.
"""

import contextlib
import hashlib
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import ray

from math_gym.errors import InfrastructureError, MathGymError, SandboxError, WorkspaceLost
from math_gym.sandbox._options import RayPool
from math_gym.sandbox._types import Limits, Result
from math_gym.sandbox.ray import _runtime
from math_gym.sandbox.ray._lanes import ActorLost, Lane, lane_widths
from math_gym.sandbox.ray._lease import Lease, eligible_nodes

_START_SECONDS = 120.0
_STRAGGLER_SECONDS = 20.0
_REPORT_SECONDS = 20.0
_REST_SECONDS = 1.0
_ATTEMPTS = 4
_PAUSES_SECONDS = (0.1, 0.5, 1.0, 2.0, 0.0)


class ActorPool:
    def __init__(self, options: RayPool, isolation: str) -> None:
        self._options = options
        self._isolation = isolation
        self._lock = threading.Lock()
        self._seats: _Seats | None = None
        self._homes: dict[str, tuple[_Seats, Lease]] = {}
        self._stopped = False

    def isolation(self) -> str:
        return self._start().tier

    def run(self, request: bytes, limits: Limits, seed: int | None) -> Result:
        result: Result = self._ask_any("code", "run", request, limits, seed)[2]
        return result

    def open_workspace(self, limits: Limits, seed: int | None) -> str:
        seats, lease, key = self._ask_any("open", "open_workspace", limits, seed)
        self._homes[key] = seats, lease
        lease.workspaces.add(key)
        return str(key)

    def call(self, key: str, operation: str, request: bytes) -> Result:
        """Never retried: a command that was replayed would find an empty workspace."""
        if (home := self._homes.get(key)) is None:
            raise WorkspaceLost("The workspace is gone: it was closed.")
        seats, lease = home
        lane = "code" if operation in ("bash", "python") else "files"
        try:
            result: Result = seats.ask(lease, lane, "call", key, operation, request)[1]
        except ActorLost as error:
            raise WorkspaceLost(f"The workspace is gone: {error}") from error
        return result

    def close_workspace(self, key: str) -> None:
        if (home := self._homes.pop(key, None)) is not None:
            seats, lease = home
            lease.workspaces.discard(key)
            with contextlib.suppress(InfrastructureError):
                seats.ask(lease, "close", "close_workspace", key)

    def calls_served(self) -> dict[str, int]:
        served: dict[str, int] = {}
        for lease in list(self._seats.ready) if self._seats else ():
            with contextlib.suppress(InfrastructureError):
                served |= lease.ask("calls_served", seconds=_REPORT_SECONDS)
        return served

    def stop(self) -> None:
        self._stopped = True
        if (seats := self._seats) is not None:
            seats.closed = True  # ends a start that is under way, which holds the lock
        with self._lock:
            self._dismiss()

    def _start(self) -> "_Seats":
        with self._lock:
            if self._stopped:
                raise InfrastructureError("The pool was closed.")
            with _runtime.lock:
                if self._seats is not None and self._seats.session == _runtime.session():
                    return self._seats
            self._dismiss()
            try:
                _runtime.acquire(self)
                self._seats = _Seats(self._options, self._isolation)
                self._seats.start()
            except BaseException:
                self._dismiss()
                raise
            return self._seats

    def _dismiss(self) -> None:
        seats, self._seats = self._seats, None
        try:
            if seats is not None:
                seats.close()
        finally:
            _runtime.release(self)

    def _ask_any(self, lane: str, method: str, *arguments: Any) -> tuple["_Seats", Lease, Any]:
        for _ in range(_ATTEMPTS):
            seats = self._start()
            try:
                return seats, *seats.ask(None, lane, method, *arguments)
            except ActorLost as error:
                cause = error
        raise InfrastructureError(f"A call failed {_ATTEMPTS} times, the last because {cause}") from cause


class _Seats:
    """The leases of one connection to Ray."""

    def __init__(self, options: RayPool, isolation: str) -> None:
        self.ready: list[Lease] = []
        self.tier = ""
        self.closed = False
        self._options = options
        self._isolation = isolation
        self._changed = threading.Condition()  # never held while calling Ray, whose callbacks take it
        self._lanes = {name: Lane(self._load) for name in lane_widths(0)}
        self._leases: dict[int, Lease] = {}
        self._filling: set[int] = set()
        self._failed_at: dict[int, float] = {}
        self._failure: MathGymError = ActorLost("no node took them.")
        self._deserted_at = time.monotonic()
        with _runtime.lock:
            self.session = _runtime.session()
            if self.session is None:
                raise InfrastructureError("Ray was shut down.")
            self._count = options.actors or max(2, len(eligible_nodes(options)))
            kind = hashlib.sha256(f"{options} {isolation}".encode()).hexdigest()[:12]
            self._name = f"sandbox-{ray.get_runtime_context().get_job_id()}-{kind}"

    def start(self) -> None:
        self._fill()
        with self._changed:
            while self._filling and not self.ready and not self.closed:
                self._changed.wait(_REST_SECONDS)
            self._changed.wait_for(lambda: not self._filling or self.closed, _STRAGGLER_SECONDS)
            ready = list(self.ready)
        if self.closed:
            raise InfrastructureError("The pool was closed.")
        if isinstance(self._failure, SandboxError):
            raise self._failure
        if not ready:
            raise SandboxError(
                f"The Ray actors of {self._options} did not start: {self._failure} Check that the cluster has their "
                'resources and that math_gym is installed on its nodes, or pass executor="local".'
            ) from self._failure
        if len(ready) < self._count:
            warnings.warn(f"Only {len(ready)} of the {self._count} actors of {self._options} are up.", stacklevel=1)
        self.tier = ", ".join(sorted({lease.tier for lease in ready}))

    def ask(self, wanted: Lease | None, lane: str, method: str, *arguments: Any) -> tuple[Lease, Any]:
        if wanted is None:
            self._fill()
        lease = self._lanes[lane].enter(wanted, self._check)
        try:
            return lease, lease.ask("work", lane, method, *arguments)
        finally:
            self._lanes[lane].exit(lease)

    def close(self) -> None:
        with self._changed:
            self.closed = True
            leases = list(self._leases.values())
        try:
            with ThreadPoolExecutor(max(1, len(leases))) as threads:
                list(threads.map(Lease.give_up, leases))
        except RuntimeError:  # no thread starts once the interpreter is stopping
            for lease in leases:
                lease.give_up()

    def _load(self, lease: Lease) -> int:
        return len(lease.workspaces) - self._lanes["code"].room(lease) - self._lanes["open"].room(lease) + lease.slots

    def _check(self) -> None:
        """For a call that is waiting for room."""
        with _runtime.lock:
            if self.closed or self.session != _runtime.session():
                raise ActorLost("the pool was closed, or Ray was shut down.")
        self._fill()
        if not self.ready and time.monotonic() - self._deserted_at > _START_SECONDS:
            raise InfrastructureError(f"The pool has had no Ray actor for {_START_SECONDS:g} s: {self._failure}")

    def _fill(self) -> None:
        """Only ever on demand: an idle process must not talk to a Ray that its owner may be shutting down."""
        with self._changed:
            if len(self.ready) == self._count or self.closed:
                return
            now = time.monotonic()
            if not self.ready and not self._filling and now - self._deserted_at > _START_SECONDS:
                self._deserted_at = now
            for seat in set(range(self._count)) - self._filling:
                if self._leases.get(seat) not in self.ready and now >= self._failed_at.get(seat, 0) + _REST_SECONDS:
                    self._filling.add(seat)
                    threading.Thread(target=self._fill_seat, args=[seat], daemon=True).start()

    def _fill_seat(self, seat: int) -> None:
        deadline = time.monotonic() + _START_SECONDS
        try:
            if seat in self._leases:
                self._leases[seat].give_up()  # its actor may only have been out of reach
            for pause in _PAUSES_SECONDS:
                try:
                    return self._take_lease(seat, deadline - time.monotonic())
                except MathGymError as error:
                    failure = error
                self._leases[seat].give_up()
                if self.closed or not isinstance(failure, InfrastructureError) or time.monotonic() + 1 > deadline:
                    break
                time.sleep(pause)
            self._failure, self._failed_at[seat] = failure, time.monotonic()
        finally:
            with self._changed:
                self._filling.discard(seat)
                self._changed.notify_all()

    def _take_lease(self, seat: int, seconds: float) -> None:
        lease = Lease(self.session, self._forget)
        with self._changed:
            self._leases[seat] = lease
            if self.closed:
                raise ActorLost("the pool was closed.")
        with lease.connected():
            nodes = eligible_nodes(self._options)
        if not nodes:
            raise ActorLost("the cluster has no node.")
        # At the start, each seat has its own turn of the nodes. Later, an actor goes where there are fewest.
        turn = nodes[seat % len(nodes) :] + nodes[: seat % len(nodes)]
        taken = [other.node for other in list(self.ready)] if self.tier else []
        lease.take(self._options, self._isolation, f"{self._name}-{seat}", min(turn, key=taken.count), round(seconds))
        with self._changed:
            if lease.loss:
                raise ActorLost(lease.loss)
            self.ready.append(lease)
            for name, width in lane_widths(lease.slots).items():
                self._lanes[name].add(lease, width)

    def _forget(self, lease: Lease) -> None:
        with self._changed:
            if lease in self.ready:
                self.ready.remove(lease)
                self._deserted_at = time.monotonic()
                for lane in self._lanes.values():
                    lane.remove(lease)
