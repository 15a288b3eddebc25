"""A fork server with its sandboxes. The local pool is one of these, and so is each Ray actor."""

import contextlib
import errno
import hashlib
import os
import tempfile
import threading
import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from math_gym._threads import check_interrupt
from math_gym.errors import InfrastructureError, SandboxError, WorkspaceLost
from math_gym.sandbox import _hosts
from math_gym.sandbox._options import TIERS
from math_gym.sandbox._types import Limits, Outcome, Result
from math_gym.sandbox.guest.protocol import Settings
from math_gym.sandbox.guest.shared_disk import SharedDisk
from math_gym.sandbox.local._sandbox import Sandbox, SetUpFailed
from math_gym.sandbox.local._server import Servers, libraries_for
from math_gym.sandbox.local._spares import Spares
from math_gym.sandbox.local._visibility import hidden_paths, readable_paths, resolve, view

_ATTEMPTS = 3
_FILE_SECONDS = 30.0
_ROOM_SECONDS = 15.0  # for the supervisor of whoever filled the disk to empty it
_STOPS = 3  # for an agent to interrupt the code, to kill it, and to say so
_RESTARTED = "The workspace was restarted: its variables and background jobs are gone."
_REPLACED = "The code ended its own workspace, and a new, empty one took its place."
_SIGNS_OF_A_LIMIT = {
    "MemoryError": "memory",
    "Cannot allocate memory": "memory",
    "No space left on device": "disk",
    "File size limit exceeded": "disk",
    "Resource temporarily unavailable": "processes",
}


@dataclass
class _Workspace:
    settings: Settings
    sandbox: Sandbox
    lock: threading.Lock = field(default_factory=threading.Lock)
    notice: str = ""
    """What befell it between calls, to be told with the next command's output."""


class Worker:
    """Thread-safe. Starts nothing until it is used."""

    def __init__(
        self,
        isolation: str,
        *,
        slots: int | None = None,
        hidden: Sequence[str] = (),
        preload: bool = True,
    ) -> None:
        """`hidden` adds to what this process hides."""
        cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self._isolation = isolation
        self._hidden = list(hidden)
        self._readable = readable_paths()
        self._shown, self._links = resolve(self._readable)
        self._servers = Servers(preload=preload)
        self.slots = slots or max(64, 2 * cpus)
        self._slots = threading.Semaphore(self.slots)
        self._tier: str | None = None
        self._lock = threading.Lock()
        self._sandboxes: set[Sandbox] = set()
        self._workspaces: dict[str, _Workspace] = {}
        self._spares = Spares(lambda settings: self._open(settings, self.isolation()), self._discard)
        self._calls = 0
        self._stopped = False

    def hide(self, paths: Sequence[str]) -> None:
        """From the sandboxes that are opened from now on."""
        self._hidden = list(dict.fromkeys([*self._hidden, *paths]))

    def isolation(self) -> str:
        with self._lock:
            self._tier = self._tier or self._choose_tier()
            return self._tier

    def probe(self, tier: str) -> str | None:
        """Why the tier doesn't work here, if it doesn't. Only the whole set-up tells: sysctls mislead."""
        try:
            self._discard(self._open(self._settings("job", Limits(), "mpmath"), tier))
        except InfrastructureError as error:
            if not isinstance(error.__cause__, SetUpFailed):
                raise
            return str(error.__cause__)
        return None

    def run(self, request: bytes, limits: Limits, seed: int | None) -> Result:
        self.isolation()
        self._count_call()
        with self._slots:
            for _ in range(_ATTEMPTS):
                sandbox = self._take(self._settings("job", limits, libraries_for(request)), _hashed(seed))
                try:
                    return sandbox.call(request, seconds=limits.timeout)
                except OSError as error:
                    if self._code_is_to_blame(error):
                        return Result(Outcome.CRASHED, message="The code ended its own sandbox, with no result.")
                    cause = error
                finally:
                    self._discard(sandbox)
        raise InfrastructureError(f"A job's sandbox was lost {_ATTEMPTS} times: {cause}") from cause

    def open_workspace(self, limits: Limits, seed: int | None) -> str:
        settings, key = self._settings("workspace", limits, "all"), uuid.uuid4().hex
        self._workspaces[key] = _Workspace(settings, self._take(settings, _hashed(seed)))
        return key

    def call(self, key: str, operation: str, request: bytes) -> Result:
        if (workspace := self._workspaces.get(key)) is None:
            raise WorkspaceLost("The workspace is gone: its worker was closed or restarted.")
        self._count_call()
        self._await_room(workspace.settings)
        with workspace.lock:
            try:
                if operation not in ("bash", "python"):
                    return self._use_files(workspace, operation, request)
                with self._slots:
                    return self._run_code(workspace, request)
            except OSError as error:
                self._discard(workspace.sandbox)
                # A set-up that worked once fails only through what the code left on its disk.
                if key not in self._workspaces or not (isinstance(error, SetUpFailed) or self._code_is_to_blame(error)):
                    self._workspaces.pop(key, None)
                    raise WorkspaceLost(f"The workspace is gone: {error}.") from error
                workspace.sandbox = self._take(workspace.settings, workspace.sandbox.seed)
                return Result(Outcome.CRASHED, message=_REPLACED, seconds=workspace.settings.timeout)  # time unknown

    def close_workspace(self, key: str) -> None:
        if (workspace := self._workspaces.pop(key, None)) is not None:
            workspace.sandbox.hang_up()  # ends a call in flight, which holds the lock
            with workspace.lock:
                self._discard(workspace.sandbox)

    def calls_served(self) -> dict[str, int]:
        return {f"{os.uname().nodename}:{os.getpid()}": self._calls}

    def stop(self) -> None:
        self._stopped = True
        for sandbox in self._sandboxes.copy():
            sandbox.hang_up()
        for key in list(self._workspaces):
            self.close_workspace(key)
        self._spares.stop()
        self._servers.stop()

    def _run_code(self, workspace: _Workspace, request: bytes) -> Result:
        sandbox = self._revive(workspace)
        result = sandbox.call(request, seconds=workspace.settings.timeout, stops=_STOPS)
        if not sandbox.has_worker:
            sandbox.start_worker()  # now, for it ends whatever is still running
            result = replace(result, message=f"{result.message} {_RESTARTED}".strip())
        if result.outcome is Outcome.ERROR:
            result = replace(
                result, message=f"{result.message} {self._hint(workspace.settings, result.output)}".strip()
            )
        notice, workspace.notice = workspace.notice, ""
        return replace(result, output=notice + result.output)

    def _hint(self, settings: Settings, output: str) -> str:
        """A program that meets a limit prints only the system's words, and one that misses /app can't know why."""
        ending = output[-1000:]
        if self._tier != "namespaces" and "/app" in ending and "No such file" in ending:
            return "Only the file tools know the name /app here. Use paths relative to the starting directory, `~`."
        if self._tier == "landlock" and "No space left on device" in ending:
            return f"{settings.over('disk full')} Try again."
        return next((settings.over(limit) for sign, limit in _SIGNS_OF_A_LIMIT.items() if sign in ending), "")

    def _use_files(self, workspace: _Workspace, operation: str, request: bytes) -> Result:
        """A background job may kill the agent at any time. A new agent has none beside it, so one retry is enough."""
        for _ in range(1 if operation == "replace" else 2):
            sandbox = self._revive(workspace)
            result = sandbox.call(request, seconds=_FILE_SECONDS, listen=False)
            if not sandbox.has_worker:
                sandbox.start_worker()
                workspace.notice = f"[{_RESTARTED}]\n"
            elif operation == "write" and result.outcome is not Outcome.OK and self._tier == "landlock":
                self._await_room(workspace.settings)  # a neighbour may have filled the disk for a moment
            else:
                break
        return result

    def _await_room(self, settings: Settings) -> None:
        """Under Landlock, sandboxes share a disk. No code can keep it full, so a disk that stays full is our fault."""
        deadline = time.monotonic() + _ROOM_SECONDS
        with contextlib.suppress(OSError):  # the sandbox will say what is wrong with the folder
            while self._tier == "landlock" and not self._stopped and SharedDisk(settings.scratch).is_full:
                if time.monotonic() > deadline:
                    raise InfrastructureError(f"The disk of {settings.scratch} is full. Free some, or set TMPDIR.")
                check_interrupt()
                time.sleep(0.05)

    def _revive(self, workspace: _Workspace) -> Sandbox:
        sandbox = workspace.sandbox
        ending = sandbox.check_worker()
        if not sandbox.has_worker:
            sandbox.start_worker()
            workspace.notice = f"[{ending.message} {_RESTARTED}]\n" if ending else f"[{_RESTARTED}]\n"
        return sandbox

    def _code_is_to_blame(self, error: OSError) -> bool:
        """For the loss of a supervisor, which only unconfined code can reach."""
        return self._tier == "none" and not self._stopped and error.errno not in (errno.EMFILE, errno.ENFILE)

    def _count_call(self) -> None:
        with self._lock:
            self._calls += 1

    def _choose_tier(self) -> str:
        reasons = []
        for tier in TIERS if self._isolation == "auto" else (self._isolation,):
            if (reason := _hosts.obstacle(tier) or self.probe(tier)) is None:
                return tier
            reasons.append(f"{tier}: {reason}")
        remedy = _hosts.remedy(self._isolation)
        raise SandboxError(f"No sandbox works on this machine ({'; '.join(reasons)}), so no code was run. {remedy}")

    def _settings(self, role: str, limits: Limits, libraries: str) -> Settings:
        return Settings(
            role=role,
            libraries=libraries,
            timeout=limits.timeout,
            memory_mb=limits.memory_mb,
            output_chars=limits.output_chars,
            readable=self._readable,
            view=view(self._shown, self._hidden + hidden_paths()),
            links=self._links,
            scratch=tempfile.gettempdir(),
            highest_landlock_abi=int(os.environ.get("MATH_GYM_TEST_LANDLOCK_ABI", 99)),
        )

    def _take(self, settings: Settings, seed: str | None) -> Sandbox:
        tier = self.isolation()
        self._await_room(settings)
        # Here, since Ctrl-C doesn't reach the thread that makes spares, and the exit waits for that thread.
        with contextlib.suppress(OSError):  # `_open` tries again, and reports it
            self._servers.start(settings.libraries)
        sandbox = self._spares.take(settings) or self._open(settings, tier)
        sandbox.seed = seed
        return sandbox

    def _open(self, settings: Settings, tier: str) -> Sandbox:
        for _ in range(_ATTEMPTS):
            try:
                return self._try_to_open(settings, tier)
            except OSError as error:
                cause = error
        raise InfrastructureError(f"A sandbox could not be started: {cause}") from cause

    def _try_to_open(self, settings: Settings, tier: str) -> Sandbox:
        sandbox = Sandbox(self._servers.fork(settings.libraries, tier), settings)
        self._sandboxes.add(sandbox)
        try:
            if self._stopped:
                raise ConnectionError("the pool was closed")
            sandbox.build()
            sandbox.start_worker()
        except BaseException:
            self._discard(sandbox)
            raise
        return sandbox

    def _discard(self, sandbox: Sandbox) -> None:
        sandbox.close()
        self._sandboxes.discard(sandbox)


def _hashed(seed: int | None) -> str | None:
    """In case the same seed chose the task."""
    return None if seed is None else hashlib.sha256(f"sandbox/{seed}".encode()).hexdigest()
