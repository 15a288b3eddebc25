"""The fork server. It gets only a tier's name and a socket for each sandbox, so no job's data stays in its memory."""

import contextlib
import functools
import gc
import importlib
import os
import signal
import socket
import sys
from types import ModuleType

from . import linux, supervisor, warm_python
from .landlock import Landlock
from .namespaces import Namespaces
from .protocol import TIER_NAME_BYTES, send
from .tier import Tier
from .unconfined import Unconfined

_TIERS: dict[str, type[Tier]] = {"namespaces": Namespaces, "landlock": Landlock, "none": Unconfined}
_USUAL_DIGITS = 110  # those at which HorizonMath evaluates a submission
_SMALL = ("decimal", "fractions", "statistics", "mpmath")
_SCIPY = ("scipy.integrate", "scipy.linalg", "scipy.optimize", "scipy.sparse", "scipy.special", "scipy.stats")
LIBRARIES = {
    "none": (),
    "mpmath": _SMALL,
    "sympy": (*_SMALL, "sympy"),
    "all": (*_SMALL, "sympy", "networkx", "numpy", "numpy.random", *_SCIPY),
}


def serve(fd: int, libraries: str) -> None:
    host = socket.socket(fileno=fd)
    os.umask(0o022)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    # Where the package is hidden behind an empty folder, it would import as an empty package.
    sys.modules["math_gym"] = None  # type: ignore[assignment]
    programs = warm_python.programs()
    modules = {name: importlib.import_module(name) for name in LIBRARIES[libraries]}
    if "mpmath" in modules:
        _exercise_mpmath(modules["mpmath"])
    if "sympy" in modules:
        _exercise_sympy(modules["sympy"])
    if "scipy.linalg" in modules:
        _exercise_openblas(modules["numpy"], modules["scipy.linalg"])
    for tier in _TIERS.values():
        with contextlib.suppress(OSError):  # it is met again, and reported, if that tier is asked for
            tier.prepare()
    gc.collect()
    gc.freeze()
    if sys.platform == "linux":
        linux.prepare()
        linux.use_huge_pages()
    signal.signal(signal.SIGCHLD, _reap)
    os.dup2(1, 2)  # the host reads our errors only until we are ready
    with contextlib.suppress(ConnectionError):
        host.sendall(b"r")
        while _fork_sandbox(host, programs):
            pass
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)


def _reap(*_: object) -> None:
    """Were the signal ignored instead, the sandboxes' CPU time would be added to no process's total."""
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _fork_sandbox(host: socket.socket, programs: dict[str, str]) -> bool:
    name, fds, _, _ = socket.recv_fds(host, TIER_NAME_BYTES, 1)
    for fd in fds:
        with socket.socket(fileno=fd) as control:
            tier = _TIERS[name.decode().strip()]()
            try:
                tier.fork(functools.partial(_supervise, host, tier, control, programs))
            except OSError as error:
                with contextlib.suppress(OSError):
                    send(control, supervisor.failure(error))
    return bool(name)


def _supervise(host: socket.socket, tier: Tier, control: socket.socket, programs: dict[str, str]) -> None:
    host.close()
    supervisor.supervise(tier, control, programs)


def _exercise_mpmath(mpmath: ModuleType) -> None:
    """The first gamma function at a precision fills a table, which takes thirty times as long as using it."""
    with mpmath.workdps(_USUAL_DIGITS):
        mpmath.gamma(mpmath.mpf(1) / 7)


def _exercise_sympy(sympy: ModuleType) -> None:
    """Run what loads more on first use."""
    x = sympy.Symbol("x")
    sympy.simplify(sympy.sin(x) ** 2 + sympy.cos(x) ** 2)
    sympy.integrate(x * sympy.exp(x), x)
    sympy.solve(x**2 - 2, x)
    sympy.factor(x**4 - 1)
    sympy.limit(sympy.tan(x) / x, x, 0)
    sympy.integrate(x**2 * sympy.cos(2 * x), (x, 0, 1))


def _exercise_openblas(numpy: ModuleType, linalg: ModuleType) -> None:
    """It maps a large buffer on first use, and aborts if a memory limit refuses it."""
    matrix = numpy.eye(200)
    linalg.lu(matrix @ matrix)
