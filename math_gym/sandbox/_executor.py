"""Shares in this process's pools, and the workspaces opened through them."""

import _thread
import atexit
import os
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from math_gym import _forks
from math_gym.errors import WorkspaceLost
from math_gym.sandbox import _hosts
from math_gym.sandbox._options import TIERS, RayPool, check_options, resolve_executor
from math_gym.sandbox._types import Executor, Job, Limits, Result, Workspace
from math_gym.sandbox.guest.protocol import encode

_COLLECTOR_PATIENCE_SECONDS = 2.0
_WARM_SECONDS = 60.0
"""How long the local pool outlasts its last share, since its fork server takes seconds to start."""


class Pool(Protocol):
    """Where sandboxes run. Making one starts nothing. Requests are lines of JSON, and a workspace is a key."""

    def isolation(self) -> str: ...
    def run(self, request: bytes, limits: Limits, seed: int | None) -> Result: ...
    def open_workspace(self, limits: Limits, seed: int | None) -> str: ...
    def call(self, key: str, operation: str, request: bytes) -> Result: ...
    def close_workspace(self, key: str) -> None: ...
    def calls_served(self) -> dict[str, int]: ...
    def stop(self) -> None: ...


@dataclass(frozen=True)
class _Kind:
    """Shares of one kind use one pool."""

    ray: RayPool | None
    isolation: str

    def make_pool(self) -> Pool:
        _hosts.require_unix()
        if self.ray is None:
            from math_gym.sandbox.local._worker import Worker

            return Worker(self.isolation)
        from math_gym.sandbox.ray._pool import ActorPool

        return ActorPool(self.ray, self.isolation)


class _Registry:
    """The pools of one process."""

    def __init__(self) -> None:
        self.warm_seconds = _WARM_SECONDS
        self._pools: dict[_Kind, Pool] = {}
        self._shares: dict[object, _Kind] = {}
        self._requests: Counter[Pool] = Counter()
        self._warm: dict[_Kind, threading.Timer] = {}
        """The local pools that have no share, each with the timer that will stop it."""
        self._lock = threading.Lock()
        self._cooling = threading.Lock()  # so that the exit waits for a timer that has begun to stop its pool

    def join(self, token: object, kind: _Kind) -> None:
        with self._lock:
            self._shares[token] = kind
            if (timer := self._warm.pop(kind, None)) is not None:
                timer.cancel()

    @contextmanager
    def pool(self, token: object, kind: _Kind) -> Iterator[Pool]:
        """For the length of one request."""
        self.join(token, kind)  # a share that came through a fork joins here
        with self._lock:
            if kind not in self._pools:
                self._pools[kind] = kind.make_pool()
            pool = self._pools[kind]
            self._requests[pool] += 1
        try:
            yield pool
        finally:
            with self._lock:
                self._requests -= Counter([pool])

    def open_pools(self) -> list[Pool]:
        with self._lock:
            return [pool for kind, pool in self._pools.items() if kind not in self._warm]

    def leave(self, token: object) -> None:
        with self._lock:
            kind = self._shares.pop(token, None)
            if kind is None or kind in self._shares.values() or kind not in self._pools or self._keep_warm(kind):
                return
            pool = self._pools.pop(kind)
        pool.stop()

    def stop_warm(self) -> None:
        """From now on, too, a pool stops with its last share."""
        with self._lock:
            self.warm_seconds = 0
            warm = list(self._warm.items())
        for kind, timer in warm:
            self._cool(kind, timer)
        with self._cooling:
            pass

    def stop_all(self) -> None:
        self.stop_warm()
        for token in list(self._shares):
            self.leave(token)

    def _keep_warm(self, kind: _Kind) -> bool:
        # Only stopping a pool ends a job that is still running in it.
        if kind.ray is not None or not self.warm_seconds or self._requests[self._pools[kind]]:
            return False
        timer: threading.Timer = threading.Timer(self.warm_seconds, lambda: self._cool(kind, timer))
        timer.name, timer.daemon = "math_gym-warm", True
        try:
            timer.start()
        except RuntimeError:  # the interpreter is stopping, or has no thread to give
            return False
        self._warm[kind] = timer
        return True

    def _cool(self, kind: _Kind, timer: threading.Timer) -> None:
        with self._cooling:
            with self._lock:
                if self._warm.get(kind) is not timer:
                    return
                self._warm.pop(kind).cancel()
                pool = self._pools.pop(kind)
            pool.stop()


_registry = _Registry()
_inherited: list[_Registry] = []  # kept alive: collecting a parent's Ray handles in a fork would talk to its Ray


def _start_afresh() -> None:
    global _registry
    _inherited.append(_registry)
    _registry = _Registry()


_forks.in_child(_start_afresh)
atexit.register(lambda: _registry.stop_all())


def open_executor(executor: str | RayPool, isolation: str) -> Executor:
    """Return a handle on the shared pool of sandboxes with these settings. The pool starts when it is first used.

    Args:
        executor: Where code runs: `"auto"`, `"local"`, `"ray"` or a `RayPool`.
        isolation: The sandbox's tier, or `"auto"` for the strongest that works.
    """
    check_options(executor, isolation)
    if resolve_executor(executor) == "local":
        return _Share(_Kind(None, isolation))
    return _Share(_Kind(executor if isinstance(executor, RayPool) else RayPool(), isolation))


def probe_tiers() -> dict[str, str | None]:
    """For each tier that isolates, strongest first: None if it works on this machine, else why not."""
    if _hosts.foreign_system():
        return {tier: _hosts.obstacle(tier) for tier in TIERS}
    from math_gym.sandbox.local._worker import Worker

    worker = Worker("auto", preload=False)
    try:
        return {tier: worker.probe(tier) for tier in TIERS}
    finally:
        worker.stop()


def calls_by_worker() -> dict[str, int]:
    """How many jobs and workspace calls each worker of the open pools has served, by its `host:pid`.

    A worker is a Ray actor, or this process for the local executor.
    """
    calls: Counter[str] = Counter()
    for pool in _registry.open_pools():
        calls.update(pool.calls_served())
    return dict(calls)


def _when_collected(owner: object, clean_up: Callable[[], None]) -> Callable[[], object]:
    """Returns what cancels it. The collector may run inside any lock, so the work is done by another thread."""

    def work(done: threading.Lock) -> None:
        try:
            clean_up()
        finally:
            done.release()

    def hand_over() -> None:
        done = threading.Lock()
        done.acquire()
        _thread.start_new_thread(work, (done,))
        done.acquire(timeout=_COLLECTOR_PATIENCE_SECONDS)

    finalizer = weakref.finalize(owner, hand_over)
    finalizer.atexit = False
    return finalizer.detach


class _Share:
    def __init__(self, kind: _Kind) -> None:
        token = self._token = object()
        self._kind = kind
        self._closed = False
        self._workspaces: weakref.WeakSet[_Workspace] = weakref.WeakSet()
        _registry.join(token, kind)
        self._cancel_clean_up = _when_collected(self, lambda: _registry.leave(token))

    def run(self, job: Job) -> Result:
        request = encode({"modules": dict(job.modules), "entry": job.entry, "argument": job.argument})
        with self._pool() as pool:
            return pool.run(request, job.limits, job.seed)

    def open_workspace(self, limits: Limits, seed: int | None = None) -> Workspace:
        with self._pool() as pool:
            workspace = _Workspace(self, pool, pool.open_workspace(limits, seed), limits.timeout)
            self._workspaces.add(workspace)
        return workspace

    def isolation(self) -> str:
        with self._pool() as pool:
            return pool.isolation()

    def close(self) -> None:
        self._closed = True
        self._cancel_clean_up()
        for workspace in list(self._workspaces):
            workspace.close()
        _registry.leave(self._token)

    def _pool(self) -> AbstractContextManager[Pool]:
        if self._closed:
            raise ValueError("The executor is closed.")
        return _registry.pool(self._token, self._kind)


class _Workspace:
    def __init__(self, share: _Share, pool: Pool, key: str, timeout: float) -> None:
        self._share = share  # keeps the pool running
        self._pool = pool
        self._key = key
        self._timeout = timeout
        self.seconds = 0.0
        pid = self._pid = os.getpid()

        def release() -> None:
            if os.getpid() == pid:
                pool.close_workspace(key)

        self._release = release
        self._cancel_clean_up = _when_collected(self, release)

    def bash(self, command: str) -> Result:
        return self._call("bash", command=command)

    def python(self, code: str) -> Result:
        return self._call("python", code=code)

    def read(self, path: str, max_bytes: int) -> Result:
        return self._call("read", path=path, max_bytes=max_bytes)

    def write(self, path: str, text: str) -> Result:
        return self._call("write", path=path, text=text)

    def view(self, path: str) -> Result:
        return self._call("view", path=path)

    def replace(self, path: str, old: str, new: str) -> Result:
        return self._call("replace", path=path, old=old, new=new)

    def close(self) -> None:
        if self._cancel_clean_up():
            self._release()

    def _call(self, operation: str, **arguments: Any) -> Result:
        if os.getpid() != self._pid:
            raise WorkspaceLost("This process is a fork, and the workspace stayed with its parent.")
        result = self._pool.call(self._key, operation, encode({"operation": operation, **arguments}))
        # How far code gets past its limit depends on the load.
        self.seconds += min(result.seconds, self._timeout) if operation in ("bash", "python") else result.seconds
        return result
