"""This process's lease on one named actor, which it makes if the job has none of that name yet."""

import concurrent.futures
import contextlib
import importlib
import math
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from math_gym._threads import check_interrupt
from math_gym.errors import InfrastructureError
from math_gym.sandbox._options import RayPool
from math_gym.sandbox.local._visibility import PACKAGE, hidden_paths
from math_gym.sandbox.ray import _internals, _runtime
from math_gym.sandbox.ray._lanes import ActorLost

NAMESPACE = "math_gym"

_POLL_SECONDS = 0.5
_PING_SECONDS = 5.0
_SILENT_SECONDS = 120.0
_STOP_SECONDS = 20.0
_PENDING_CALLS = 100_000  # Ray's own bound must never bind: every lease is a pending call, and lanes bound the rest

Reply = concurrent.futures.Future[Any]


def _actor_class() -> type:
    """Made in a function, so that Ray sends it whole to workers that can't yet import this package."""

    class SandboxActor:
        def __init__(self, import_folder: str, isolation: str, slots: int | None) -> None:
            sys.path.insert(0, import_folder)
            try:
                self._host = importlib.import_module("math_gym.sandbox.ray._host").Host(isolation, slots)
            finally:
                sys.path.remove(import_folder)

        async def perform(self, method: str, *arguments: Any) -> Any:
            return await getattr(self._host, method)(*arguments)

    return SandboxActor


def eligible_nodes(options: RayPool) -> list[str]:
    """In an order that every process agrees on. A node with no CPUs, as a head often is, is not meant for work."""
    wanted = options.resources or {"CPU": sys.float_info.min}
    alive = {node["NodeID"]: node["Resources"] for node in ray.nodes() if node["Alive"]}
    fitting = [node for node, has in alive.items() if all(has.get(name, 0) >= wanted[name] for name in wanted)]
    return sorted(fitting or alive)


class Lease:
    def __init__(self, session: str | None, on_loss: Callable[["Lease"], None]) -> None:
        self.node = ""
        self.slots = 0
        self.tier = ""
        self.workspaces: set[str] = set()
        self.loss = ""
        """Why the lease is over, once it is."""
        self._id = uuid.uuid4().hex
        self._session = session
        self._on_loss = on_loss
        self._actor: Any = None
        self._held: Any = None
        self._ping: tuple[Reply, float] | None = None
        self._ping_lock = threading.Lock()

    def take(self, options: RayPool, isolation: str, name: str, node: str, seconds: float) -> None:
        # Just after any node's death, Ray often ignores a soft choice. So it is soft only where a node can be full.
        may_move = bool(options.resources)
        placement = NodeAffinitySchedulingStrategy(node, soft=may_move, _spill_on_unavailable=may_move)
        with self.connected():
            # No CPU and no placement group: a trainer's own actors may hold every one, and wait for ours.
            actor_class: Any = ray.remote(_actor_class()).options(
                name=name,
                namespace=NAMESPACE,
                get_if_exists=True,
                lifetime="detached",
                num_cpus=0,
                resources=dict(options.resources or {}),
                scheduling_strategy=placement,
                max_concurrency=_PENDING_CALLS,
                max_restarts=0,
            )
            try:
                self._actor = actor_class.remote(str(PACKAGE.parent), isolation, options.slots)
            except ValueError as error:
                raise ActorLost(f"an actor died as it was looked up ({error}).") from error
            self._held = self._actor.perform.remote("hold", self._id)
            self._held.future().add_done_callback(lambda _: self.lose("its Ray actor was lost."))
        self.node, self.slots = self.ask("join", [self._held], hidden_paths(), seconds=seconds)
        self.tier = self.ask("work", "open", "isolation")

    def give_up(self) -> None:
        """The actor lives on if another process uses it."""
        was_lost = self.loss
        self.lose("the pool was closed.")
        with contextlib.suppress(InfrastructureError, RayError, TimeoutError):
            with self.connected(even_if_lost=True):
                if self._actor is None:
                    return
                if not self.node and not _internals.is_alive(self._actor):
                    ray.kill(self._actor)  # it has found no node, and can't end itself
                    return
                left = self._actor.perform.remote("leave", self._id).future()
            if not was_lost and self.node and left.result(_STOP_SECONDS):
                self._kill()

    def lose(self, reason: str) -> None:
        self.loss = self.loss or reason
        self._on_loss(self)

    def ask(self, method: str, *arguments: Any, seconds: float = math.inf) -> Any:
        reply, started = self._send(method, *arguments), time.monotonic()
        while not concurrent.futures.wait([reply], _POLL_SECONDS).done:
            check_interrupt()
            if self.loss or not ray.is_initialized():
                raise ActorLost(self.loss or "Ray was shut down.")
            if time.monotonic() - started > seconds:
                raise ActorLost(f"an actor gave no answer in {seconds:g} s.")
            if self.node:
                self._check_pulse()
        try:
            return reply.result()
        except RayTaskError as error:
            raise error.cause from error
        except RayError as error:
            self.lose("its Ray actor was lost.")
            raise ActorLost(f"its Ray actor was lost ({error}).") from error

    @contextlib.contextmanager
    def connected(self, *, even_if_lost: bool = False) -> Iterator[None]:
        with _runtime.lock:
            if self._session != _runtime.session():
                raise ActorLost("Ray was shut down.")
            if self.loss and not even_if_lost:
                raise ActorLost(self.loss)
            yield

    def _send(self, method: str, *arguments: Any) -> Reply:
        with self.connected():
            reply: Reply = self._actor.perform.remote(method, self._id, *arguments).future()
            return reply

    def _check_pulse(self) -> None:
        """Ray reports a dead actor or node, but not a frozen actor. No code can keep its event loop from answering."""
        with self._ping_lock:
            now = time.monotonic()
            if self._ping is None or (self._ping[0].done() and now - self._ping[1] > _PING_SECONDS):
                self._ping = self._send("ping"), now
            elif not self._ping[0].done() and now - self._ping[1] > _SILENT_SECONDS:
                self.lose(f"its Ray actor was silent for {_SILENT_SECONDS:g} s.")
                self._kill()

    def _kill(self) -> None:
        with self.connected(even_if_lost=True):
            ray.kill(self._actor)
