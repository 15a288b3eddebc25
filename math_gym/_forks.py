"""What lets a process fork while its other threads use this package.

A child has only the thread that forked, so whatever another thread had locked would stay locked for ever. A fork
therefore waits until no other thread holds one of our locks or is importing for us.
"""

import os
import sys
import threading
import time
import weakref
from collections.abc import Callable
from importlib import _bootstrap, import_module
from types import FrameType
from typing import TYPE_CHECKING, Any

_PATIENCE_SECONDS = 10.0
"""The holder may be downloading, or waiting for this very fork. The child then does that work again."""
_TURN_SECONDS = 0.01

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property as cached_property
else:

    class cached_property:
        """Python 3.11's own holds one lock for all instances while it computes."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute
            self.__doc__ = compute.__doc__

        def __set_name__(self, owner: type, name: str) -> None:
            self._name = name

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            return self if instance is None else vars(instance).setdefault(self._name, self._compute(instance))


class Lock:
    """A reentrant lock that a fork waits for, and that no absent thread holds in the child."""

    def __init__(self) -> None:
        self.inner = threading.RLock()
        _locks.add(weakref.ref(self, _locks.discard))

    def __enter__(self) -> None:
        self.inner.acquire()

    def __exit__(self, *_: object) -> None:
        self.inner.release()

    def __reduce__(self) -> tuple[Any, ...]:
        return Lock, ()


class _Fork(threading.local):
    """The fork that this thread is making."""

    def __init__(self) -> None:
        self._held: list[Lock] = []
        self._others_imports: set[str] = set()

    def prepare(self) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        busy, modules = None, len(sys.modules)
        while True:
            # Never waiting long with a lock in hand makes this safe in whatever order threads nest them.
            if busy is not None:
                self._take(busy, max(0, deadline - time.monotonic()))
            is_late = time.monotonic() > deadline
            missed = (lock for lock in _all_locks() if not self._take(lock, _TURN_SECONDS) and not is_late)
            busy, owners = next(missed, None), _import_owners()
            importers = _threads_importing_for_us(owners)
            # An import that is only slow must finish: pyarrow imports pandas under a lock that no child can free.
            if importers and len(sys.modules) > modules:
                deadline, is_late, modules = time.monotonic() + _PATIENCE_SECONDS, False, len(sys.modules)
            if is_late or (busy is None and not importers):
                break
            self.release()
            if busy is None:
                time.sleep(_TURN_SECONDS)
        # Those may last as long as the program, and are not ours to undo.
        self._others_imports = {name for name, owner in owners.items() if owner and owner not in importers}

    def release(self) -> None:
        while self._held:
            self._held.pop().inner.release()

    def mend_child(self) -> None:
        self.release()
        for lock in _all_locks():
            if not self._take(lock, 0):
                lock.inner = threading.RLock()
        self.release()
        for name, owner in _import_owners().items():
            if name not in self._others_imports and owner != threading.get_ident():
                _import_locks.pop(name, None)
                if getattr(getattr(sys.modules.get(name), "__spec__", None), "_initializing", False):
                    del sys.modules[name]  # as after an import that failed

    def _take(self, lock: Lock, seconds: float) -> bool:
        if is_taken := lock.inner.acquire(timeout=seconds):
            self._held.append(lock)
        return is_taken


def _all_locks() -> list[Lock]:
    return [lock for reference in _locks.copy() if (lock := reference()) is not None]


def _import_owners() -> dict[str, int | None]:
    """For each module that is being imported, the thread that has its lock."""
    return {name: lock.owner for name, reference in _import_locks.copy().items() if (lock := reference()) is not None}


def _threads_importing_for_us(owners: dict[str, int | None]) -> set[int]:
    frames = sys._current_frames()
    return {
        owner
        for name, owner in owners.items()
        if owner and owner != threading.get_ident() and (_is_ours(name) or _imports_for_us(frames.get(owner)))
    }


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] in ("math_gym", "gymnasium")


def _imports_for_us(frame: FrameType | None) -> bool:
    """Whether our code is among the callers of an import on this stack."""
    is_importing = False
    while frame is not None:
        is_importing = is_importing or frame.f_globals is vars(_bootstrap)
        if is_importing and _is_ours(str(frame.f_globals.get("__name__"))):
            return True
        frame = frame.f_back
    return False


def in_child(start_afresh: Callable[[], object]) -> None:
    """Have this called in the child of every fork, on systems that fork."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=start_afresh)


_locks: set[weakref.ref[Lock]] = set()
_import_locks: dict[str, weakref.ref[Any]] = vars(_bootstrap)["_module_locks"]  # Python has no public view of them
_fork = _Fork()
if hasattr(os, "register_at_fork"):
    # These take locks before a fork too. The last to register goes first, and we must wait before they do.
    for _library in ("logging", "concurrent.futures.thread", "filelock"):
        import_module(_library)
    os.register_at_fork(before=_fork.prepare, after_in_parent=_fork.release, after_in_child=_fork.mend_child)

starting_process = Lock()
"""Held around `Popen` and while its pipes are made. A fork would keep them open, and we wait for them to close."""
