"""The other end of `shim.py`: a fork of the agent that acts as a `python` command typed in bash."""

import atexit
import gc
import marshal
import os
import re
import shlex
import socket
import sys
import threading
from collections.abc import Callable, Mapping

from . import interpreter, processes

FD_VARIABLE = "WARM_PYTHON_FD"

_PLAIN_CALL = re.compile(r"""python3? (?:-c (?:'[^']{0,20000}'|"[^"$`\\]{0,20000}")|[\w./-]{1,200}\.py)\s{0,9}""")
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
        import_folder = _import_folder(arguments, folder)
        if import_folder is None or _start_up_variables(environment) != _start_up_variables(os.environ):
            return 0
        shim.sendall(b"w")
    os.umask(mask)
    os.environ.clear()
    os.environ.update(environment)
    sys.path.insert(0, import_folder)
    return _run_main(arguments, seed)


def without_a_shell(command: str, folder: str, seed: str | None) -> Callable[[], int] | None:
    """What runs one plain call of Python in a fork, sparing the start of bash and the shim. None for all else."""
    if not _PLAIN_CALL.fullmatch(command) or not command.isascii():
        return None
    arguments = shlex.split(command)[1:]
    if (import_folder := _import_folder(arguments, folder)) is None:
        return None

    def run_plainly() -> int:
        os.setsid()
        processes.close_other_fds()
        os.chdir(folder)
        os.environ["PWD"] = folder
        sys.path.insert(0, import_folder)
        return _run_main(arguments, seed)

    return run_plainly


def _import_folder(arguments: list[str], folder: str) -> str | None:
    """What Python would put first on `sys.path`, or None for a command line that needs the real interpreter."""
    if not arguments or arguments[0] == "-" or (arguments[0] == "-c" and len(arguments) > 1):
        first = ""
    elif arguments[0].startswith(("-", "/dev/", "/proc/")) or arguments[0].endswith((".pyc", ".pyz", ".zip")):
        return None
    elif os.path.isfile(script := os.path.join(folder, arguments[0])):
        first = os.path.dirname(os.path.realpath(script))
    else:
        return None
    try:
        shadows_a_module = any(name.removesuffix(".py") in sys.modules for name in os.listdir(first or folder))
    except OSError:
        return None
    return None if shadows_a_module else first


def _start_up_variables(environment: Mapping[str, str]) -> dict[str, str]:
    return {
        name: value
        for name, value in environment.items()
        if name.startswith(("PYTHON", "LD_", "SYMPY_", "MPMATH_")) and name not in _HARMLESS_VARIABLES
    }


def _run_main(arguments: list[str], seed: str | None) -> int:
    inline = arguments[:1] == ["-c"]
    namespace = vars(interpreter.begin(seed, ["-c", *arguments[2:]] if inline else arguments or [""]))
    sys.set_int_max_str_digits(0)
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
