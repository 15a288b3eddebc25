"""The worker of a workspace. It serves the host's requests, and runs model code only in its children.

The host keeps the clock: when time is up it sends `stop`, and again if that isn't enough. The code can kill or jam this
process, and the host then has the supervisor start another.
"""

import contextlib
import errno
import functools
import os
import signal
import socket
import subprocess
from collections.abc import Callable

from . import cells, linux, processes, warm_python
from .files import Files
from .protocol import Inbox, Message, Settings, describe_exit, reply, send
from .tier import Folders, Tier

_REPLY_SECONDS = 1.0
_ARGUMENT_BYTES = 100_000  # Linux refuses a single argument of 128 KiB
_HIGH_FD = min(200, os.sysconf("SC_OPEN_MAX") - 2)  # clear of the small numbers that scripts redirect
_VARIABLES_GONE = "Python was restarted, and its variables are gone."


def serve(
    channel: socket.socket, inbox: Inbox, settings: Settings, seed: str | None, folders: Folders, tier: Tier
) -> int:
    linux.name_process("agent")  # so that `pkill python` spares it
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with contextlib.suppress(EOFError, ConnectionError):
        _Agent(channel, inbox, settings, seed, folders, tier).run()
    return 0


class _Agent:
    def __init__(
        self, channel: socket.socket, inbox: Inbox, settings: Settings, seed: str | None, folders: Folders, tier: Tier
    ) -> None:
        self._channel = channel
        self._inbox = inbox
        self._seed = seed
        self._tier = tier
        self._settings = settings
        self._home = self._shell_folder = folders.work
        self._files = Files(folders.work, settings)
        self._reaper = processes.Reaper()
        self._exit_codes: dict[int, int] = {}
        self._cell: tuple[int, socket.socket] | None = None
        self._shims, shim_end = socket.socketpair()
        os.environ[warm_python.FD_VARIABLE] = str(os.dup2(shim_end.fileno(), _HIGH_FD))
        shim_end.close()
        self._waiting_shims: dict[int, int] = {}  # the pid of a warm fork -> where its shim awaits the status
        self._warm_runs = 0

    def run(self) -> None:
        while True:
            self._wait()
            request = self._inbox.receive()
            operation = request.pop("operation")
            if operation != "stop":  # that one crossed our last reply
                send(self._channel, self._perform(operation, request))

    def _perform(self, operation: str, arguments: Message) -> Message:
        if operation not in ("bash", "python"):
            return self._files.perform(operation, arguments)
        try:
            return self._bash(**arguments) if operation == "bash" else self._python(**arguments)
        except OSError as error:
            if error.errno == errno.EAGAIN:
                return reply("limit", f"{self._settings.over('processes')} Nothing was run.", restart=True)
            return reply("error", f"The code could not be started: {error.strerror}.")

    def _bash(self, command: str) -> Message:
        if "\0" in command:
            return reply("error", "A command can't hold a NUL character. Nothing was run.")
        folder = next((path for path in (self._shell_folder, self._home) if os.path.isdir(f"{path}/.")), "/")
        if (run := warm_python.without_a_shell(command, folder, self._next_seed())) is not None:
            return self._finish_command(self._fork_code(run))
        text = command.encode(errors="replace")
        pieces = [text[start : start + _ARGUMENT_BYTES] for start in range(0, len(text), _ARGUMENT_BYTES)]
        report = _HIGH_FD + 1
        script = f"""trap '{{ pwd >&{report}; }} 2>/dev/null' EXIT; IFS=; eval "set --; IFS=\\$' \\\\t\\\\n'; $*" """
        reader, writer = os.pipe()
        with open(reader, "rb", buffering=0) as last_folder:
            os.set_blocking(reader, False)
            os.dup2(writer, report)
            os.close(writer)
            try:
                shell = subprocess.Popen(
                    ["bash", "-c", script, "bash", *pieces],
                    cwd=folder,
                    pass_fds=(_HIGH_FD, report),
                    start_new_session=True,
                    preexec_fn=self._tier.restrict_code if self._tier.restricts_code else None,  # or it can't vfork
                )
            finally:
                os.close(report)
            shell.returncode = 0  # our own reaper collects it
            answer = self._finish_command(shell.pid)
            if (reported := last_folder.read(4096)) and b"\0" not in reported:
                self._shell_folder = os.fsdecode(reported.removesuffix(b"\n"))
        return answer

    def _finish_command(self, pid: int) -> Message:
        if not self._wait(lambda: pid in self._exit_codes):
            processes.kill_session(pid)
            self._inbox.receive()
            self._wait(lambda: pid in self._exit_codes)
            self._exit_codes.pop(pid, None)
            return reply("limit", self._settings.over("time"))
        code = self._exit_codes.pop(pid)
        return reply("error", f"The command {describe_exit(code)}.") if code else reply("ok")

    def _fork_code(self, body: Callable[[], int | None]) -> int:
        def restricted() -> int | None:
            self._tier.restrict_code()
            return body()

        return processes.fork(restricted)

    def _next_seed(self) -> str | None:
        self._warm_runs += 1
        return self._seed and f"{self._seed}/{self._warm_runs}"

    def _python(self, code: str) -> Message:
        if self._cell is not None and self._cell[0] in self._exit_codes:
            self._end_cell()
            os.write(1, f"[{_VARIABLES_GONE}]\n".encode())
        pid, link = self._cell = self._cell or self._fork_cell()
        with contextlib.suppress(ConnectionError):
            send(link, {"code": code})

        def answered() -> bool:
            return pid in self._exit_codes or bool(processes.wait_readable([link.fileno()], 0))

        if self._wait(answered, link.fileno()):
            if (answer := self._cell_reply(link)) is not None:
                return answer
            return reply("crashed", f"The Python process {describe_exit(self._end_cell())}. {_VARIABLES_GONE}")
        self._inbox.receive()
        processes.kill(pid, signal.SIGINT)
        if self._wait(answered, link.fileno()) and self._cell_reply(link) is not None:
            return reply("limit", f"{self._settings.over('time')} Its variables are kept.")
        self._end_cell()
        return reply("limit", f"{self._settings.over('time')} {_VARIABLES_GONE}")

    def _fork_cell(self) -> tuple[int, socket.socket]:
        link, far_end = socket.socketpair()

        def cell() -> None:
            os.setsid()
            processes.close_other_fds(far_end.fileno())
            del os.environ[warm_python.FD_VARIABLE]
            cells.serve(far_end, self._settings, self._seed)

        with far_end:
            return self._fork_code(cell), link

    def _cell_reply(self, link: socket.socket) -> Message | None:
        link.settimeout(_REPLY_SECONDS)
        try:
            return Inbox(link).receive()
        except (EOFError, OSError, ValueError, TypeError, RecursionError):
            return None
        finally:
            link.settimeout(None)

    def _end_cell(self) -> int:
        assert self._cell is not None
        (pid, link), self._cell = self._cell, None
        processes.kill_session(pid)
        link.close()
        if pid in self._exit_codes:
            return self._exit_codes.pop(pid)
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])

    def _wait(self, done: Callable[[], bool] = lambda: False, *fds: int) -> bool:
        """Serve shims until `done`. False if the host speaks first."""
        while not done():
            if self._inbox.has_message:
                return False
            own = (self._channel.fileno(), self._reaper.fd, self._shims.fileno())
            ready = processes.wait_readable((*own, *self._waiting_shims.values(), *fds), None)
            for pid, fd in self._waiting_shims.items():
                if fd in ready:  # the shim was killed, as by `timeout`
                    processes.kill(pid)
                    processes.kill(-pid)
            self._reap()
            if self._shims.fileno() in ready:
                self._fork_warm_python()
            if self._channel.fileno() in ready:
                return done()
        return True

    def _reap(self) -> None:
        for pid, status in self._reaper.changes():
            code = os.waitstatus_to_exitcode(status)
            if (shim := self._waiting_shims.pop(pid, None)) is None:
                self._exit_codes[pid] = code
                continue
            with contextlib.suppress(OSError):
                os.write(shim, b"%d" % code)
            os.close(shim)

    def _fork_warm_python(self) -> None:
        _, fds, _, _ = socket.recv_fds(self._shims, 1, 5)
        with contextlib.suppress(OSError, ValueError):  # the shim then starts the real interpreter
            request, status, *streams = fds
            run = functools.partial(warm_python.run, request, streams, self._next_seed())
            self._waiting_shims[self._fork_code(run)] = status
            fds.remove(status)
        for fd in fds:
            os.close(fd)
