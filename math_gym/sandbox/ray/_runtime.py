"""This process's connection to Ray: the user's if there is one, else to `RAY_ADDRESS`, else to a Ray of our own."""

import contextlib
import logging
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import ray
import ray.util.client

from math_gym._forks import Lock
from math_gym.errors import SandboxError
from math_gym.sandbox._options import ray_came_through_fork
from math_gym.sandbox.guest.processes import wait_readable
from math_gym.sandbox.local import _descriptors
from math_gym.sandbox.local._server import reap
from math_gym.sandbox.local._visibility import PACKAGE
from math_gym.sandbox.ray._internals import ray_constants, reread_authentication

_START_SECONDS = 180.0
_STOP_SECONDS = 30.0
_TOKEN_VARIABLES = ("RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH")

lock = Lock()
"""Held from `session()` until the call into Ray is made: where Ray is down, its functions start a new one."""
_users: set[object] = set()
_undo = contextlib.ExitStack()


def session() -> str | None:
    """Names the present connection, if there is one. Handles from another are useless."""
    if not ray.is_initialized():
        return None
    if ray.util.client.ray.is_connected():
        return "client"
    context = ray.get_runtime_context()
    return f"{context.get_node_id()}/{context.get_job_id()}"


def acquire(user: object) -> None:
    if ray_came_through_fork():
        raise SandboxError(
            'Ray does not work in a fork of a process that uses it. Pass executor="local", or spawn the process.'
        )
    with lock:
        _users.add(user)
        if session() is not None:
            return
        _undo.close()
        try:
            if (address := os.environ.get("RAY_ADDRESS", "")) in ("", "local"):
                _start()
            else:
                _connect(address)
        except BaseException:
            _undo.close()
            raise


def release(user: object) -> None:
    """The last user undoes what `acquire` did, and nothing else."""
    with lock:
        _users.discard(user)
        if not _users:
            _undo.close()


def _connect(address: str) -> None:
    try:
        ray.init(address=address, logging_level=logging.ERROR, log_to_driver=False)
    except ConnectionError as error:
        raise SandboxError(f'Can\'t join Ray at {address}: {error} Pass executor="local" to do without.') from error
    ours = session()
    _undo.callback(lambda: ray.shutdown() if session() == ours else None)


def _start() -> None:
    """Ray asks cloud metadata addresses where it is, whatever its settings, unless its home has a bootstrap file."""
    scratch = Path(tempfile.mkdtemp(prefix="math-gym-ray-"))
    _undo.callback(shutil.rmtree, scratch, ignore_errors=True)
    (scratch / "ray_bootstrap_config.yaml").write_text("{}\n")
    _undo.callback(reread_authentication)
    if not os.environ.get("RAY_AUTH_MODE"):  # older releases ask for no token unless they are told to
        _undo.enter_context(_variable("RAY_AUTH_MODE", "token"))
    if not any(map(os.environ.get, _TOKEN_VARIABLES)):
        (scratch / "token").write_text(secrets.token_hex(32))
        _undo.enter_context(_variable("RAY_AUTH_TOKEN_PATH", str(scratch / "token")))
    reread_authentication()
    address = _start_head(scratch)
    # The head listens on loopback alone, and Ray would swap that address for the machine's outer one.
    _undo.callback(setattr, ray_constants, "ENABLE_RAY_CLUSTER", ray_constants.ENABLE_RAY_CLUSTER)
    ray_constants.ENABLE_RAY_CLUSTER = False
    _connect(address)


def _start_head(scratch: Path) -> str:
    search_path = [*map(os.path.abspath, sys.path), str(PACKAGE.parent)]
    environment = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"} | {
        "HOME": str(scratch),
        # With another home, the user's site folder would be lost.
        "PYTHONPATH": os.pathsep.join(search_path),
        "RAY_USAGE_STATS_ENABLED": "0",
        # It would kill an actor for what a sandbox holds. The kernel kills the sandbox.
        "RAY_memory_monitor_refresh_ms": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    }
    link, far_end = _descriptors.socket_pair()
    _undo.enter_context(link)
    with far_end, tempfile.TemporaryFile() as log:
        head = subprocess.Popen(
            [sys.executable, "-P", "-m", "math_gym.sandbox.ray._head", str(scratch)],
            stdin=far_end.fileno(),
            stdout=log,
            stderr=log,
            env=environment,
            start_new_session=True,
        )
        far_end.close()
        _undo.callback(reap, head, _STOP_SECONDS)
        _undo.callback(_descriptors.hang_up, link)
        if wait_readable([link.fileno()], _START_SECONDS) and (address := link.recv(1024)):
            return address.decode()
        log.seek(0)
        complaint = log.read().decode(errors="replace")[-2000:]
        raise SandboxError(f'Ray did not start. Pass executor="local" to do without it.\n{complaint}')


@contextlib.contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        os.environ.pop(name, None)
        if before is not None:
            os.environ[name] = before
