"""Makes a fork of the server behave as a new interpreter would."""

import builtins
import contextlib
import errno
import gc
import io
import linecache
import os
import random
import signal
import sys
import tempfile
import traceback
import types

from . import linux
from .protocol import Message, Settings, reply
from .tier import Folders

_OUR_FILES = (os.path.dirname(__file__) + os.sep, "<frozen importlib")


def move_in(folders: Folders) -> None:
    path = os.pathsep.join((folders.programs, os.environ["PATH"]))
    variables = {"HOME": folders.work, "TMPDIR": folders.temporary, "PATH": path, "PYTHONINTMAXSTRDIGITS": "0"}
    for name, value in variables.items():  # `update` would ask an abstract class, which is slow in a new fork
        os.environ[name] = value
    tempfile.tempdir = None
    if not os.path.isdir(folders.work):
        os.makedirs(folders.work)
    with contextlib.suppress(PermissionError):  # an earlier worker's code may have locked the folder
        os.chmod(folders.work, 0o755)
    os.chdir(folders.work)


def begin(seed: str | None, argv: list[str]) -> types.ModuleType:
    """Get ready to run model code, and return its `__main__`."""
    linux.name_process("python")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = argv
    _reopen_streams()
    _reseed(seed)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    return main


def remember_source(filename: str, source: str) -> None:
    """So that tracebacks and `inspect` show the lines of code that has no file."""
    linecache.cache[filename] = (len(source), None, io.StringIO(source, newline=None).readlines(), filename)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):  # the code may have closed or replaced it
            stream.flush()


def flush_files() -> None:
    """Write out every file that the code left open, whichever module or cycle holds it."""
    for candidate in gc.get_objects():  # the server's own objects are frozen, and not among these
        if issubclass(type(candidate), io.TextIOWrapper | io.BufferedWriter | io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                candidate.flush()


def print_traceback(error: BaseException) -> None:
    flush()
    with contextlib.suppress(Exception):
        report = traceback.TracebackException.from_exception(error)
        parts = [report]
        for part in parts:
            part.stack[:] = [frame for frame in part.stack if not frame.filename.startswith(_OUR_FILES)]
            parts += filter(None, [part.__cause__, part.__context__, *(part.exceptions or ())])
        sys.stderr.write("".join(report.format()))


def failure(error: BaseException, settings: Settings) -> Message:
    """Print the traceback, and name the exception or the limit behind it."""
    traceback.clear_frames(error.__traceback__)  # after a MemoryError, this makes room
    print_traceback(error)
    try:
        summary = f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:  # noqa: BLE001 (`__str__` is the code's own)
        summary = type(error).__name__
    number = error.errno if isinstance(error, OSError) else None
    if isinstance(error, MemoryError) or number == errno.ENOMEM:
        return reply("limit", f"{settings.over('memory')} {summary}")
    if number in (errno.ENOSPC, errno.EFBIG):
        return reply("limit", f"{settings.over('disk')} {summary}")
    is_a_refused_start = number == errno.EAGAIN or (isinstance(error, RuntimeError) and "start new thread" in summary)
    if is_a_refused_start:
        return reply("limit", f"{settings.over('processes')} {summary}")
    return reply("error", f"The code raised {summary}")


def exit_status(request: SystemExit) -> int:
    if request.code is None or isinstance(request.code, int):
        return request.code or 0
    print(request.code, file=sys.stderr)
    return 1


def _reopen_streams() -> None:
    """Unbuffered, so that output keeps its order and survives a kill."""
    stdin = io.TextIOWrapper(io.BufferedReader(io.FileIO(0, closefd=False)), "utf-8", "surrogateescape")
    stdout, stderr = (
        io.TextIOWrapper(io.FileIO(fd, "w", closefd=False), "utf-8", "backslashreplace", write_through=True)
        for fd in (1, 2)
    )
    vars(sys).update(stdin=stdin, stdout=stdout, stderr=stderr, __stdin__=stdin, __stdout__=stdout, __stderr__=stderr)


def _reseed(seed: str | None) -> None:
    """Without this, every fork would draw the server's numbers."""
    source = random.Random(seed)
    random.seed(source.getrandbits(128))
    for name in ("numpy.random", "sympy.core.random"):
        if name in sys.modules:
            sys.modules[name].seed(source.getrandbits(32))
