"""The tier `namespaces`: new user, mount, pid, network, IPC and UTS namespaces, whose pid 1 supervises."""

import contextlib
import functools
import os
import resource
import signal
import socket
from collections.abc import Callable, Mapping

from . import filesystem, linux, processes, seccomp
from .filesystem import USER_ID
from .protocol import MAX_PROCESSES, Settings
from .tier import Folders, Tier

_SPARE_HOST_ID = 65533  # just below `nobody`, and within the range that rootless containers map
_MAPPED = b"mapped"
_NAMESPACES = (
    linux.CLONE_NEWUSER
    | linux.CLONE_NEWNS
    | linux.CLONE_NEWPID
    | linux.CLONE_NEWNET
    | linux.CLONE_NEWIPC
    | linux.CLONE_NEWUTS
)
# A network namespace doesn't bound every family: vsock reaches the hypervisor.
_RULES = (
    *seccomp.COMMON_RULES,
    seccomp.Rule("socket", unless_one_of=(socket.AF_UNIX, socket.AF_INET, socket.AF_INET6)),
    seccomp.Rule("fcntl", argument=1, if_one_of=(seccomp.F_NOTIFY,)),
)


@functools.cache
def _changes_user() -> bool:
    return linux.can_become(_SPARE_HOST_ID)


class Namespaces(Tier):
    @staticmethod
    def prepare() -> None:
        seccomp.prepare(_RULES)
        processes.require_memory_sizes()
        _changes_user()

    def fork(self, body: Callable[[], None]) -> None:
        """Only a process outside the new user namespace may map two ids into it, so the server does."""
        self.prepare()
        server_end, self._server = socket.socketpair()

        def child() -> None:
            server_end.close()
            body()

        with server_end, self._server:
            pid = processes.fork(child, functools.partial(linux.clone, _NAMESPACES))
            try:
                self._map_ids(pid)
            except OSError as error:
                server_end.sendall(f"mapping user ids: {error.strerror}".encode())
            else:
                server_end.sendall(_MAPPED)

    def enter(self, settings: Settings, programs: Mapping[str, str]) -> Folders:
        with self._server:
            if (answer := self._server.recv(1024)) != _MAPPED:
                raise OSError(answer.decode())
        os.setsid()
        socket.sethostname("sandbox")
        # The sandbox's own /proc is read-only, so workers set their `oom_score_adj` through the host's.
        self._host_proc = os.open("/proc", os.O_PATH)
        filesystem.build_root(settings, programs)
        linux.empty_bounding_set()
        # Pid 1 gets no signal from inside that it doesn't handle. It keeps its capabilities in the namespace,
        # which stops a worker with the same user id from reading, tracing or slowing it.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        return filesystem.FOLDERS

    def confine(self, settings: Settings) -> None:
        processes.offer_to_the_oom_killer(self._host_proc)
        os.close(self._host_proc)
        if _changes_user():
            os.setgroups([])
            os.setresgid(USER_ID, USER_ID, USER_ID)
            os.setresuid(USER_ID, USER_ID, USER_ID)
        linux.keep_only_capability(None)
        linux.prctl(linux.PR_SET_DUMPABLE, 1)  # a change of user clears it, and the supervisor reads our memory's size
        resource.setrlimit(resource.RLIMIT_NPROC, (MAX_PROCESSES, MAX_PROCESSES))
        seccomp.install(_RULES + seccomp.RULES_BY_ROLE[settings.role])
        for path in settings.readable:
            if not os.access(path, os.R_OK) and os.path.exists(path):
                raise OSError(f"the sandbox's unprivileged user can't read {path} (mend that with chmod -R a+rX)")

    def pids(self) -> list[int]:
        return [pid for pid in processes.visible() if pid != 1]

    def kill_all(self) -> None:
        assert os.getpid() == 1, "anywhere else, -1 would mean all of the user's processes"
        processes.kill(-1)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()

    def leave(self) -> None:
        """The kernel frees everything."""

    def _map_ids(self, pid: int) -> None:
        """The process limit doesn't bind the host's root, so root's workers become another user."""
        if _changes_user():
            files = {
                "uid_map": f"0 0 1\n{USER_ID} {_SPARE_HOST_ID} 1\n",
                "gid_map": f"0 {os.getegid()} 1\n{USER_ID} {_SPARE_HOST_ID} 1\n",
            }
        else:
            files = {
                "setgroups": "deny",
                "uid_map": f"{USER_ID} {os.geteuid()} 1\n",
                "gid_map": f"{USER_ID} {os.getegid()} 1\n",
            }
        for name, text in files.items():
            with open(f"/proc/{pid}/{name}", "wb", buffering=0) as file:
                file.write(text.encode())
