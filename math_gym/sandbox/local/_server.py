"""The host's handle on its fork servers."""

import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from math_gym._forks import starting_process
from math_gym._threads import check_interrupt
from math_gym.errors import SandboxError
from math_gym.sandbox.guest.processes import wait_readable
from math_gym.sandbox.guest.protocol import TIER_NAME_BYTES
from math_gym.sandbox.local import _descriptors
from math_gym.sandbox.local._visibility import server_environment

_BOOT = Path(__file__).resolve().parents[1] / "guest" / "boot.py"
_START_SECONDS = 300.0
_STOP_SECONDS = 10.0
_TICK_SECONDS = 0.1
# The words in a job that call for each set of libraries, largest first. Three parts of sympy import numpy themselves.
_SIGNS = {
    "all": (b"networkx", b"numpy", b"scipy", b"lambdify", b"plot", b"stats"),
    "sympy": (b"sympy",),
    "mpmath": (b"",),
}


def libraries_for(job: bytes) -> str:
    """A fork costs more the more is loaded. A job can still import a library that it never names, from scratch."""
    return next(libraries for libraries, signs in _SIGNS.items() if any(sign in job for sign in signs))


class Servers:
    """One for each set of libraries, or with no `preload`, one for all."""

    def __init__(self, *, preload: bool) -> None:
        bare = None if preload else _ForkServer("none")
        self._servers = {libraries: bare or _ForkServer(libraries) for libraries in _SIGNS}

    def start(self, libraries: str) -> None:
        self._servers[libraries].start()

    def fork(self, libraries: str, tier: str) -> socket.socket:
        return self._servers[libraries].fork(tier)

    def stop(self) -> None:
        for server in self._servers.values():
            server.stop()


class _ForkServer:
    """Starts on first use, and again if it has died. Sandboxes don't need it once they are forked."""

    def __init__(self, libraries: str) -> None:
        self._libraries = libraries
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._stopped = False

    def start(self) -> None:
        with self._lock:
            self._link()

    def fork(self, tier: str) -> socket.socket:
        """The control socket of a new sandbox."""
        with self._lock:
            link = self._link()
            control, far_end = _descriptors.socket_pair()
            with far_end:
                try:
                    socket.send_fds(link, [tier.encode().ljust(TIER_NAME_BYTES)], [far_end.fileno()])
                except OSError:
                    control.close()
                    self._end()  # a dying server closes its socket well before it can be reaped
                    raise
            return control

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            self._end()

    def _link(self) -> socket.socket:
        if self._stopped:
            raise ConnectionError("the pool was closed")
        if self._running is None or self._running[0].poll() is not None:
            self._end()
            self._running = self._start()
        return self._running[1]

    def _start(self) -> tuple[subprocess.Popen[bytes], socket.socket]:
        """By exec: a fork would carry this process's reference answers and tokens in its heap."""
        check_interrupt()
        _descriptors.raise_limit()
        link, far_end = _descriptors.socket_pair()
        with tempfile.TemporaryFile() as errors:
            with far_end, starting_process:
                process = subprocess.Popen(
                    [sys.executable, "-P", str(_BOOT), str(far_end.fileno()), self._libraries],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=errors,
                    pass_fds=[far_end.fileno()],
                    cwd="/",
                    env=server_environment(),
                    start_new_session=True,
                )
            ready = False
            try:
                ready = _greets(link)
            finally:
                if not ready:
                    link.close()
                    reap(process, 0)
            if ready:
                return process, link
            errors.seek(0)
            if complaint := errors.read().decode(errors="replace").strip():
                raise SandboxError(f"The sandbox's fork server did not start:\n{complaint[-2000:]}")
            raise ConnectionError("the fork server was killed, or hung, as it started")

    def _end(self) -> None:
        if self._running is None:
            return
        (process, link), self._running = self._running, None
        _descriptors.hang_up(link)
        link.close()
        reap(process, _STOP_SECONDS if self._stopped else 0)


def _greets(link: socket.socket) -> bool:
    for _ in range(round(_START_SECONDS / _TICK_SECONDS)):
        if wait_readable([link.fileno()], _TICK_SECONDS):
            return bool(link.recv(1))
        check_interrupt()
    return False


def reap(process: subprocess.Popen[bytes], seconds: float) -> None:
    """Wait for the process to end, and kill it if that takes longer than `seconds`."""
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
