"""The process behind a workspace's `python` tool: it runs cells in one namespace."""

import ast
import contextlib
import importlib
import itertools
import os
import resource
import signal
import socket
import sys
import threading
import time
from typing import Any

from . import interpreter
from .protocol import Inbox, Settings, reply, send

_IDLE_SECONDS = 1.0
_IDLE_SHARE = 0.02
_BUSY_PREEMPTIONS = 3
_STILL_RUNNING = b"[A thread is still running. What it prints will be shown by a later call.]\n"


def serve(agent: socket.socket, settings: Settings, seed: str | None) -> None:
    namespace = vars(interpreter.begin(seed, [""]))
    sys.path.insert(0, "")
    sys.set_int_max_str_digits(0)
    inbox, pid = Inbox(agent), os.getpid()
    for number in itertools.count(1):
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt that comes late must not end the process
        try:
            code = inbox.receive()["code"]
        except EOFError:
            return
        try:
            try:
                signal.signal(signal.SIGINT, signal.default_int_handler)
                earlier, started = set(threading.enumerate()), time.process_time()
                _run(code, f"<cell {number}>", namespace)
                _await_threads(earlier, settings.timeout - (time.process_time() - started))
            finally:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
            answer = reply("ok")
        except SystemExit as leaving:
            status = interpreter.exit_status(leaving)
            if os.getpid() != pid:
                os._exit(status & 0xFF)
            answer = reply("error", f"The code exited with status {status}.") if status else reply("ok")
        except BaseException as error:  # noqa: BLE001
            answer = interpreter.failure(error, settings)
        interpreter.flush()
        if os.getpid() != pid:  # a fork that the code made
            return
        send(agent, answer)


def _await_threads(earlier: set[threading.Thread], seconds_left: float) -> None:
    """A script waits for its threads. A cell's may be meant to outlast it, so it waits only while they compute."""
    window = min(_IDLE_SECONDS, seconds_left / 4)
    stop_at = time.process_time() + seconds_left / 2
    while thread := next((each for each in threading.enumerate() if each not in earlier and _is_awaited(each)), None):
        before, preempted = time.process_time(), _preemptions()
        thread.join(window)
        now = time.process_time()
        is_idle = now - before < _IDLE_SHARE * window and _preemptions() - preempted < _BUSY_PREEMPTIONS
        if thread.is_alive() and (now >= stop_at or is_idle):
            with contextlib.suppress(OSError):  # the code may have closed it
                os.write(1, _STILL_RUNNING)
            return


def _preemptions() -> int:
    """On a busy machine, these tell a thread that waits for a CPU from one that sleeps."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_nivcsw


def _is_awaited(thread: threading.Thread) -> bool:
    """The workers of an executor last until it is shut down."""
    module = getattr(getattr(thread, "_target", None) or thread, "__module__", None)
    return not thread.daemon and thread.is_alive() and not str(module).startswith("concurrent.futures")


def _run(code: str, filename: str, namespace: dict[str, Any]) -> None:
    interpreter.remember_source(filename, code)
    importlib.invalidate_caches()  # other tools may have written modules since the last cell
    statements = compile(code, filename, "exec", ast.PyCF_ONLY_AST).body  # type: ignore[attr-defined]
    echoed = [statements.pop()] if statements and isinstance(statements[-1], ast.Expr) else []
    exec(compile(ast.Module(statements, []), filename, "exec"), namespace)
    if echoed:
        exec(compile(ast.Interactive(echoed), filename, "single"), namespace)
