"""Threads for work that waits. Unlike an executor's, they don't hold up the exit, and a fork starts its own."""

import contextlib
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

from math_gym._forks import in_child

Item = TypeVar("Item")
Result = TypeVar("Result")

_IDLE_SECONDS = 10.0
_TICK_SECONDS = 0.1
_UNWIND_SECONDS = 0.5

_Inbox = queue.SimpleQueue[tuple[Future[Any], Callable[[], Any]]]
_idle: list[_Inbox] = []
_this_thread = threading.local()
in_child(_idle.clear)


def submit(function: Callable[..., Result], *arguments: Any) -> Future[Result]:
    """Call the function at once, on a thread of its own."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = _Inbox()
        threading.Thread(target=_serve, args=[inbox], name="math_gym", daemon=True).start()
    future: Future[Result] = Future()
    inbox.put((future, lambda: function(*arguments)))
    return future


def run_all(function: Callable[[Item], Result], items: Iterable[Item], at_once: int) -> list[Result]:
    """Each item's result. The first item's error, if any, is raised only when no call is still running.

    Ctrl-C is raised promptly. Calls that have not begun are dropped, and the others end at their next
    `check_interrupt`.
    """
    waiting = deque(enumerate(items))
    results: list[Any] = [None] * len(waiting)
    errors: dict[int, Exception] = {}
    interrupted = threading.Event()

    def work() -> None:
        _this_thread.interrupted = interrupted
        try:
            while not interrupted.is_set():
                try:
                    place, item = waiting.popleft()
                except IndexError:
                    return
                try:
                    results[place] = function(item)
                except Exception as error:  # noqa: BLE001 (it is raised below)
                    errors[place] = error
        finally:
            del _this_thread.interrupted

    workers: list[Future[None]] = []
    try:
        while waiting and len(workers) < min(at_once, len(results)):
            workers.append(submit(work))
        while wait(workers, _TICK_SECONDS).not_done:  # a signal doesn't end a wait on every system
            check_interrupt()
    except BaseException:
        interrupted.set()
        wait(workers, _UNWIND_SECONDS)
        raise
    for worker in workers:
        worker.result()
    if errors:
        raise errors[min(errors)]
    return results


def check_interrupt() -> None:
    """For loops that wait. Python raises Ctrl-C in the main thread only, and this passes it on to `run_all`'s."""
    if (interrupted := getattr(_this_thread, "interrupted", None)) is not None and interrupted.is_set():
        raise KeyboardInterrupt


def _serve(inbox: _Inbox) -> None:
    while True:
        try:
            _fulfil(*inbox.get(timeout=_IDLE_SECONDS), inbox)
        except queue.Empty:
            with contextlib.suppress(ValueError):  # it has just been taken, so work is coming
                _idle.remove(inbox)
                return


def _fulfil(future: Future[Result], call: Callable[[], Result], inbox: _Inbox) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(call())
        except BaseException as error:  # noqa: BLE001 (whoever waits for the future gets it)
            future.set_exception(error)
    _idle.append(inbox)
