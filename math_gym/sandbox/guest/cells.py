"""The process behind a workspace's `python` tool: it runs cells in one namespace."""

import ast
import importlib
import itertools
import os
import signal
import socket
import sys
from typing import Any

from . import interpreter
from .protocol import Inbox, Settings, reply, send


def serve(agent: socket.socket, settings: Settings, seed: str | None) -> None:
    namespace = vars(interpreter.begin(seed, [""]))
    sys.path.insert(0, "")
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
                _run(code, f"<cell {number}>", namespace)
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


def _run(code: str, filename: str, namespace: dict[str, Any]) -> None:
    interpreter.remember_source(filename, code)
    importlib.invalidate_caches()  # other tools may have written modules since the last cell
    statements = compile(code, filename, "exec", ast.PyCF_ONLY_AST).body  # type: ignore[attr-defined]
    echoed = [statements.pop()] if statements and isinstance(statements[-1], ast.Expr) else []
    exec(compile(ast.Module(statements, []), filename, "exec"), namespace)
    if echoed:
        exec(compile(ast.Interactive(echoed), filename, "single"), namespace)
