"""The worker of a one-shot job: import the modules that came with it, call one function, send back its value."""

import importlib
import os
import socket
import sys
from collections.abc import Mapping
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import interpreter
from .protocol import Inbox, Settings, encode, reply


def run(channel: socket.socket, inbox: Inbox, settings: Settings, seed: str | None) -> int:
    pid = os.getpid()
    interpreter.begin(seed, ["job"])
    try:
        request = inbox.receive()
        sys.meta_path.insert(0, _ShippedModules(request["modules"]))
        module, _, function = request["entry"].partition(":")
        answer = _encode_value(getattr(importlib.import_module(module), function)(request["argument"]))
    except SystemExit as leaving:
        return interpreter.exit_status(leaving)
    except BaseException as error:  # noqa: BLE001
        answer = encode(interpreter.failure(error, settings))
    interpreter.flush()
    if os.getpid() == pid:  # a fork that the code made may get here too
        channel.sendall(answer)
    return 0


def _encode_value(value: object) -> bytes:
    try:
        return encode(reply("ok", value=value))
    except (TypeError, ValueError, RecursionError) as error:
        return encode(reply("error", f"The result can't be sent as JSON: {error}"))


class _ShippedModules(Loader):
    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        if any(file.startswith(f"{stem}/") for file in self._sources):
            return ModuleSpec(name, self, origin=f"{stem}/__init__.py", is_package=True)
        return ModuleSpec(name, self, origin=f"{stem}.py") if f"{stem}.py" in self._sources else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None and module.__spec__.origin is not None
        file = module.__file__ = module.__spec__.origin
        source = self._sources.get(file, "")  # a folder needs no `__init__.py`
        interpreter.remember_source(file, source)
        exec(compile(source, file, "exec"), vars(module))
