"""The trusted process of a sandbox. It starts workers, watches the limits on the whole tree, and runs no model code."""

import contextlib
import os
import resource
import socket
import time
from collections.abc import Mapping

from . import agent, interpreter, job, linux, processes
from .protocol import MAX_OPEN_FILES, MAX_PROCESSES, REPORT_LOAD, START_WORKER, WAKE, Inbox, Message, Settings, send
from .tier import Folders, Tier
from .usage import Meter

_POLL_SECONDS = 0.25
_IDLE_POLL_SECONDS = 3.0
_POLLS_BEFORE_IDLE = 4


def failure(error: Exception) -> Message:
    return {"event": "failed", "reason": str(error)}


def supervise(tier: Tier, control: socket.socket, programs: Mapping[str, str]) -> None:
    try:
        settings = Settings(**Inbox(control).receive())
        folders = tier.enter(settings, programs)
        linux.name_process("supervisor")
        send(control, {"event": "built"})
        _Supervisor(tier, control, settings, folders).run()
    except (EOFError, ConnectionError):
        pass  # the host is gone
    except OSError as error:
        send(control, failure(error))
    finally:
        tier.kill_all()
        tier.leave()


class _Supervisor:
    def __init__(self, tier: Tier, control: socket.socket, settings: Settings, folders: Folders) -> None:
        self._tier = tier
        self._control = control
        self._settings = settings
        self._folders = folders
        self._worker: int | None = None
        self._reaper = processes.Reaper()
        self._meter = Meter(tier.pids)
        self._quiet_polls = 0
        self._next_check = time.monotonic() + _POLL_SECONDS
        # Workers inherit the preloaded libraries, which are not theirs to pay for. Later, code can make us grow.
        self._memory_allowance = settings.heap_bytes + processes.resident_bytes(os.getpid())

    def run(self) -> None:
        try:
            while True:
                wait = max(self._next_check - time.monotonic(), 0)
                ready = processes.wait_readable((self._control.fileno(), self._reaper.fd), wait)
                self._reap()
                if self._control.fileno() in ready:
                    self._obey()
                if time.monotonic() >= self._next_check:
                    self._check()
        finally:
            self._kill_all()

    def _check(self) -> None:
        pids = self._tier.pids()
        if limit := self._exceeded_limit(pids) or self._tier.exceeded_limit(self._settings, pids):
            self._kill_all()
            self._tier.recover_from(limit)
            send(self._control, {"event": "ended", "limit": limit})
        # Hundreds of workspaces wait on a model at once, each with just its agent and its Python.
        is_quiet = len(pids) <= 2 and not any(map(processes.wants_cpu, pids))
        self._quiet_polls = self._quiet_polls + 1 if is_quiet else 0
        is_idle = self._quiet_polls >= _POLLS_BEFORE_IDLE
        self._next_check = time.monotonic() + (_IDLE_POLL_SECONDS if is_idle else _POLL_SECONDS)

    def _obey(self) -> None:
        command, fds, _, _ = socket.recv_fds(self._control, 1, 2)
        if command == START_WORKER:
            self._kill_all()
            self._worker = processes.fork(lambda: self._work(*fds), linux.fork)
            for fd in fds:
                os.close(fd)
            send(self._control, {"event": "started"})
        elif command == REPORT_LOAD:
            send(self._control, self._meter.report())
        elif command != WAKE:
            raise EOFError
        self._quiet_polls = 0
        self._next_check = min(self._next_check, time.monotonic() + _POLL_SECONDS)

    def _reap(self) -> None:
        for pid, status in self._reaper.changes(os.WUNTRACED):
            if pid == self._worker:  # one that was stopped would never answer, so it counts as killed
                code = -os.WSTOPSIG(status) if os.WIFSTOPPED(status) else os.waitstatus_to_exitcode(status)
                self._end_worker({"event": "ended", "code": code})

    def _exceeded_limit(self, pids: list[int]) -> str | None:
        if len(pids) > MAX_PROCESSES:
            return "processes"
        if len(pids) > 1 and all(  # a lone process is held by its own rlimit
            sum(map(measure, pids)) > self._memory_allowance
            for measure in (processes.resident_bytes, processes.proportional_bytes)
        ):
            return "memory"
        return None

    def _end_worker(self, event: Message) -> None:
        self._kill_all()
        send(self._control, event)

    def _kill_all(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            processes.kill(-worker)  # all that can be done where there is no /proc
        self._tier.kill_all()

    def _work(self, channel_fd: int, output_fd: int) -> int:
        channel = socket.socket(fileno=channel_fd)
        try:
            os.setsid()
            with contextlib.suppress(OSError):
                os.fchmod(output_fd, 0o666)  # or `> /dev/stderr` fails after a change of user
            os.dup2(output_fd, 1)
            os.dup2(output_fd, 2)
            in_use = processes.address_space_bytes()
            self._tier.confine(self._settings)
            processes.close_other_fds(channel_fd)
            _set_rlimits(self._settings, in_use)
            interpreter.move_in(self._folders)
        except OSError as error:
            send(channel, failure(error))
            return 1
        # No model code has run yet, so the host can believe this much.
        send(channel, {"event": "ready"})
        inbox = Inbox(channel)
        try:
            seed = inbox.receive()["seed"]  # it comes late, so that a sandbox can be made before its episode
        except (EOFError, ConnectionError):
            return 0
        if self._settings.role == "job":
            self._tier.restrict_code()
            return job.run(channel, inbox, self._settings, seed)
        return agent.serve(channel, inbox, self._settings, seed, self._folders, self._tier)


def _set_rlimits(settings: Settings, in_use: int) -> None:
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: settings.disk_bytes,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
    }
    if in_use:
        limits[resource.RLIMIT_AS] = min(in_use + settings.heap_bytes, 1 << 62)
    for kind, value in limits.items():
        processes.lower_limit(kind, value)
