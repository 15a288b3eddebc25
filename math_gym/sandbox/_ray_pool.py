"""A pool of Ray actors, each with a `Worker`. Jobs go to the least busy one; a workspace stays with its actor."""

import concurrent.futures
import contextlib
import importlib
import math
import sys
import threading
import time
from dataclasses import dataclass, field
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from math_gym.errors import InfrastructureError, SandboxError, WorkspaceLost
from math_gym.sandbox import _ray_runtime
from math_gym.sandbox._options import RayPool
from math_gym.sandbox._types import Limits, Result
from math_gym.sandbox._visibility import PACKAGE, hidden_paths

_START_SECONDS = 120.0
_STOP_SECONDS = 20.0
_POLL_SECONDS = 0.5
_SHUN_SECONDS = 5.0  # about as long as an actor takes to restart
_ATTEMPTS = 4
_SPARE_THREADS = 128  # beyond its slots, so that opening and closing workspaces needn't wait for running code


class _ActorLost(InfrastructureError):
    pass


@dataclass(eq=False)
class _Actor:
    handle: Any
    session: str | None
    calls: int = 0
    workspaces: set[str] = field(default_factory=set)
    shunned_until: float = 0.0
    last_chosen: float = 0.0

    def reluctance(self) -> tuple[bool, int, float]:
        return self.shunned_until > time.monotonic(), self.calls + len(self.workspaces), self.last_chosen


def _actor_class() -> type:
    """Made in a function, so that Ray sends it whole to workers that can't yet import this package."""

    class SandboxActor:
        def __init__(self, import_folder: str, isolation: str, options: dict[str, Any]) -> None:
            sys.path.insert(0, import_folder)
            try:
                self._worker = importlib.import_module("math_gym.sandbox._worker").Worker(isolation, **options)
            finally:
                sys.path.remove(import_folder)

        def perform(self, method: str, *arguments: Any) -> Any:
            return getattr(self._worker, method)(*arguments)

    return SandboxActor


class ActorPool:
    def __init__(self, options: RayPool, isolation: str) -> None:
        self._options = options
        self._isolation = isolation
        self._start_lock = threading.Lock()
        self._books = threading.Lock()
        self._actors: list[_Actor] = []
        self._homes: dict[str, _Actor] = {}
        self._tier = ""
        self._stopped = False

    def isolation(self) -> str:
        self._start()
        return self._tier

    def run(self, request: bytes, limits: Limits, seed: int | None) -> Result:
        result: Result = self._ask_any("run", request, limits, seed)[1]
        return result

    def open_workspace(self, limits: Limits, seed: int | None) -> str:
        actor, key = self._ask_any("open_workspace", limits, seed)
        self._homes[key] = actor
        actor.workspaces.add(key)
        return str(key)

    def call(self, key: str, operation: str, request: bytes) -> Result:
        """Never retried: a command that was replayed would find an empty workspace."""
        if (actor := self._homes.get(key)) is None:
            raise WorkspaceLost("The workspace is gone: it was closed.")
        self._book(actor, 1)
        try:
            result: Result = self._ask(actor, "call", key, operation, request)
        except _ActorLost as error:
            raise WorkspaceLost(f"The workspace is gone: {error}") from error
        finally:
            self._book(actor, -1)
        return result

    def close_workspace(self, key: str) -> None:
        if (actor := self._homes.pop(key, None)) is not None:
            actor.workspaces.discard(key)
            with contextlib.suppress(InfrastructureError):
                self._ask(actor, "close_workspace", key, seconds=_STOP_SECONDS)

    def calls_served(self) -> dict[str, int]:
        served: dict[str, int] = {}
        for actor in self._actors:
            with contextlib.suppress(InfrastructureError):
                served |= self._ask(actor, "calls_served", seconds=_STOP_SECONDS)
        return served

    def stop(self) -> None:
        self._stopped = True
        with self._start_lock:
            self._dismiss()

    def _start(self) -> list[_Actor]:
        with self._start_lock:
            if self._stopped:
                raise InfrastructureError("The pool was closed.")
            with _ray_runtime.lock:
                if self._actors and self._actors[0].session == _ray_runtime.session():
                    return self._actors
            try:
                _ray_runtime.acquire(self)
                self._hire()
                self._tier = self._await_actors()
            except BaseException:
                self._dismiss()
                raise
            return self._actors

    def _hire(self) -> None:
        with _ray_runtime.lock:
            wanted = self._options.resources or {}
            nodes = sum(node["Alive"] and wanted.keys() <= node["Resources"].keys() for node in ray.nodes())
            count = self._options.actors or max(2, nodes)
            worker_options = {
                "slots": self._options.slots,
                "neighbours": math.ceil(count / max(nodes, 1)),
                "hidden": hidden_paths(),
            }
            # No CPU and no placement group: a trainer's own actors may hold every one, and wait for ours.
            actor_class: Any = ray.remote(_actor_class()).options(
                num_cpus=0,
                resources=dict(wanted),
                scheduling_strategy="SPREAD",
                max_concurrency=(self._options.slots or 0) + _SPARE_THREADS,
                max_restarts=-1,
                max_task_retries=0,
            )
            self._actors = [
                _Actor(actor_class.remote(str(PACKAGE.parent), self._isolation, worker_options), _ray_runtime.session())
                for _ in range(count)
            ]

    def _await_actors(self) -> str:
        try:
            pending = [(actor, self._submit(actor, "isolation")) for actor in self._actors]
            tiers = {self._collect(actor, future, _START_SECONDS) for actor, future in pending}
        except _ActorLost as error:
            raise SandboxError(
                f"The Ray actors of {self._options} did not start: {error} Check that the cluster has their "
                'resources and that math_gym is installed on its nodes, or pass executor="local".'
            ) from error
        return ", ".join(sorted(tiers))

    def _dismiss(self) -> None:
        actors, self._actors = self._actors, []
        answering = [actor for actor in actors if self._tier and actor.shunned_until < time.monotonic()]
        try:
            with contextlib.suppress(InfrastructureError):
                concurrent.futures.wait([self._submit(actor, "stop") for actor in answering], _STOP_SECONDS)
            with _ray_runtime.lock:
                for actor in actors:
                    if actor.session == _ray_runtime.session():
                        ray.kill(actor.handle)
        finally:
            _ray_runtime.release(self)

    def _ask_any(self, method: str, *arguments: Any) -> tuple[_Actor, Any]:
        for attempt in range(_ATTEMPTS):
            actors = self._start()
            with self._books:
                now = time.monotonic()
                actor = min(actors, key=_Actor.reluctance)
                actor.calls += 1
                actor.last_chosen = now
            try:
                if attempt:
                    time.sleep(max(0.0, actor.shunned_until - now))
                return actor, self._ask(actor, method, *arguments)
            except _ActorLost as error:
                cause = error
            finally:
                self._book(actor, -1)
        raise InfrastructureError(f"No Ray actor answered in {_ATTEMPTS} tries: {cause}") from cause

    def _book(self, actor: _Actor, calls: int) -> None:
        with self._books:
            actor.calls += calls

    def _ask(self, actor: _Actor, method: str, *arguments: Any, seconds: float = math.inf) -> Any:
        return self._collect(actor, self._submit(actor, method, *arguments), seconds)

    def _submit(self, actor: _Actor, method: str, *arguments: Any) -> concurrent.futures.Future[Any]:
        with _ray_runtime.lock:
            if actor.session != _ray_runtime.session():
                raise _ActorLost("Ray was shut down.")
            future: concurrent.futures.Future[Any] = actor.handle.perform.remote(method, *arguments).future()
            return future

    def _collect(self, actor: _Actor, future: concurrent.futures.Future[Any], seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        while not concurrent.futures.wait([future], _POLL_SECONDS).done:
            if self._stopped or not ray.is_initialized():
                raise _ActorLost("the pool was closed, or Ray was shut down.")
            if time.monotonic() > deadline:
                actor.shunned_until = time.monotonic() + _SHUN_SECONDS
                raise _ActorLost(f"an actor gave no answer in {seconds:g} s.")
        try:
            return future.result()
        except RayTaskError as error:
            raise error.cause from error
        except RayError as error:
            actor.shunned_until = time.monotonic() + _SHUN_SECONDS
            raise _ActorLost(f"a Ray actor was lost ({error}).") from error
