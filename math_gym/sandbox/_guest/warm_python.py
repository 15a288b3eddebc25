"""The other end of `shim.py`: a fork of the agent that acts as a `python` command typed in bash."""

import atexit
import gc
import marshal
import os
import shlex
import socket
import sys
import threading
from collections.abc import Mapping

from . import interpreter, processes

FD_VARIABLE = "WARM_PYTHON_FD"

_HARMLESS_FLAGS = ("-u", "-B")
_HARMLESS_VARIABLES = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")


def programs() -> dict[str, str]:
    """The files that go first on a sandbox's PATH."""
    python = shlex.quote(sys.executable)
    launcher = f'#!/bin/sh\nexec {python} -IS "${{0%/*}}/shim.py" {python} "$@"\n'
    with open(os.path.join(os.path.dirname(__file__), "shim.py"), encoding="utf-8") as shim:
        return {"shim.py": shim.read(), "python": launcher, "python3": launcher}


def run(request_fd: int, streams: list[int], seed: str | None) -> int:
    """Leaving without a word on the request's socket tells the shim to start the real interpreter."""
    os.setsid()
    for target, fd in enumerate(streams):
        os.dup2(fd, target)
    processes.close_other_fds(request_fd)
    with socket.socket(fileno=request_fd) as shim, shim.makefile("rb") as request:
        arguments, folder, raw_environment, mask = marshal.loads(request.read())
        environment = {os.fsdecode(name): os.fsdecode(value) for name, value in raw_environment.items()}
        os.chdir(folder)
        while arguments and arguments[0] in _HARMLESS_FLAGS:
            del arguments[0]
        import_folder = _import_folder(arguments)
        if import_folder is None or _start_up_variables(environment) != _start_up_variables(os.environ):
            return 0
        if any(name.removesuffix(".py") in sys.modules for name in os.listdir(import_folder or ".")):
            return 0  # it would shadow a module that is loaded already
        shim.sendall(b"w")
    os.umask(mask)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.insert(0, import_folder)
    return _run_main(arguments, seed)


def _import_folder(arguments: list[str]) -> str | None:
    """What Python would put first on `sys.path`, or None for a command line that needs the real interpreter."""
    if not arguments or arguments[0] == "-" or (arguments[0] == "-c" and len(arguments) > 1):
        return ""
    script = arguments[0]
    if script.startswith(("-", "/dev/", "/proc/")) or script.endswith((".pyc", ".pyz", ".zip")):
        return None
    return os.path.dirname(os.path.realpath(script)) if os.path.isfile(script) else None


def _start_up_variables(environment: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in environment.items()
        if name.startswith(("PYTHON", "LD_", "SYMPY_", "MPMATH_")) and name not in _HARMLESS_VARIABLES
    }


def _run_main(arguments: list[str], seed: str | None) -> int:
    inline = arguments[:1] == ["-c"]
    namespace = vars(interpreter.begin(seed, ["-c", *arguments[2:]] if inline else arguments or [""]))
    status = 0
    try:
        source: str | bytes
        if inline:
            filename, source = "<string>", arguments[1]
        elif not arguments or arguments[0] == "-":
            filename = namespace["__file__"] = "<stdin>"
            source = sys.stdin.buffer.read()
        else:
            filename = namespace["__file__"] = os.path.abspath(arguments[0])
            with open(filename, "rb") as script:
                source = script.read()
        exec(compile(source, filename, "exec"), namespace)
    except SystemExit as leaving:
        status = interpreter.exit_status(leaving)
    except BaseException as error:  # noqa: BLE001
        interpreter.print_traceback(error)
        status = 1
    # What an interpreter does as it ends. Without it, a file that was never closed would stay empty.
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    interpreter.flush()
    interpreter.flush_files()
    namespace.clear()
    gc.collect()
    return status
