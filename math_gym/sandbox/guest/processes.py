"""Forking, reaping, and what `/proc` says of a process. Where there is no `/proc`, processes look idle and empty."""

import contextlib
import functools
import os
import resource
import select
import signal
import time
from collections.abc import Callable, Iterable, Iterator


def fork(body: Callable[[], int | None], how: Callable[[], int] = os.fork) -> int:
    """Run `body` in a child, which exits with what it returns and never comes back to the caller's frames."""
    pid = how()
    if pid:
        return pid
    status = 1
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        status = body() or 0
    except Exception as error:  # noqa: BLE001 (the policy may read this, so it gets no traceback of ours)
        reason = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        os.write(2, f"A process of the sandbox failed: {reason}.\n".encode())
    finally:
        os._exit(status & 0xFF)


def close_other_fds(*kept: int) -> None:
    start = 3
    for fd in sorted(kept):
        os.closerange(start, fd)
        start = max(start, fd + 1)
    os.closerange(start, max(resource.getrlimit(resource.RLIMIT_NOFILE)[0], 1024))


def wait_readable(fds: Iterable[int], seconds: float | None) -> set[int]:
    poller = select.poll()
    for fd in fds:
        poller.register(fd, select.POLLIN)
    return {fd for fd, _ in poller.poll(None if seconds is None else seconds * 1000)}


class Reaper:
    """Makes `fd` readable when a child of this process changes state."""

    def __init__(self) -> None:
        self.fd, wakeup = os.pipe()
        os.set_blocking(self.fd, False)
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def changes(self, options: int = 0) -> Iterator[tuple[int, int]]:
        """Each such child's pid and wait status. Bounded, since children may die as fast as they are reaped."""
        with contextlib.suppress(BlockingIOError):
            os.read(self.fd, 1 << 16)
        with contextlib.suppress(ChildProcessError):
            for _ in range(1024):
                pid, status = os.waitpid(-1, os.WNOHANG | options)
                if not pid:
                    return
                yield pid, status


def kill(pid: int, number: int = signal.SIGKILL) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.kill(pid, number)


def can_signal(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except PermissionError:
        return False
    return True


def lower_limit(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    allowed = value if hard == resource.RLIM_INFINITY else min(value, hard)
    resource.setrlimit(kind, (allowed, allowed))


def offer_to_the_oom_killer(proc: int | None = None) -> None:
    """So that it takes this process before any of the host's. `proc` is the host's `/proc`, if another is in view."""
    fd = os.open("/proc/self/oom_score_adj" if proc is None else "self/oom_score_adj", os.O_WRONLY, dir_fd=proc)
    os.write(fd, b"1000")
    os.close(fd)


def kill_session(leader: int) -> None:
    kill(-leader)
    for pid in visible():
        with contextlib.suppress(OSError):
            if os.getsid(pid) == leader:
                kill(pid)


def visible() -> list[int]:
    return _numbered("/proc")


def descendants(root: int) -> list[int]:
    found = [root]
    for pid in found:
        for thread in threads(pid):
            found += [child for child in map(int, _read(f"{thread}/children").split()) if child not in found]
    return found[1:]


def kill_descendants() -> None:
    """For a subreaper, which inherits the orphans that each round leaves."""
    while pids := descendants(os.getpid()):
        for pid in pids:
            kill(pid)
        with contextlib.suppress(ChildProcessError):
            os.wait()


def mark_descendants() -> int:
    """The mark is a random value of a limit that no kernel enforces. It lasts through fork, exec and setsid."""
    mark = (1 << 60) + int.from_bytes(os.urandom(7))
    resource.setrlimit(resource.RLIMIT_RSS, (mark, mark))
    return mark


def marked(mark: int) -> list[int]:
    """The other live processes that bear it."""
    found = []
    for pid in visible():
        with contextlib.suppress(OSError):
            if pid != os.getpid() and resource.prlimit(pid, resource.RLIMIT_RSS)[1] == mark and _is_alive(pid):
                found.append(pid)
    return found


def kill_marked(mark: int) -> None:
    while pids := marked(mark):
        for pid in pids:
            kill(pid)
        time.sleep(0.005)  # orphans are not ours to wait for
    with contextlib.suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def _is_alive(pid: int) -> bool:
    return not _states(pid) <= {b"Z", b"X"}


def wants_cpu(pid: int) -> bool:
    return bool(_states(pid) & {b"R", b"D"})


def _states(pid: int) -> set[bytes]:
    return {state for thread in threads(pid) for state in stat_fields(thread)[:1]}


def stat_fields(folder: str) -> list[bytes]:
    """Those after the name, from the state on. None are left of a process or a thread that is gone."""
    return _read(f"{folder}/stat").rpartition(b") ")[2].split()


def thread_count(pid: int) -> int:
    return len(threads(pid))


def tasks_on_this_machine() -> int:
    return int(_read("/proc/loadavg").split()[3].partition(b"/")[2])


def deleted_file_bytes(pid: int) -> int:
    """The disk taken by files that the process holds open, and that no folder lists."""
    sizes = {}
    for thread in threads(pid)[-1:]:
        for fd in _numbered(f"{thread}/fd"):
            with contextlib.suppress(OSError):
                if (status := os.stat(f"{thread}/fd/{fd}")).st_nlink == 0:
                    sizes[status.st_ino] = status.st_blocks * 512
    return sum(sizes.values())


def address_space_bytes() -> int:
    return int(_read("/proc/self/statm").partition(b" ")[0] or 0) * resource.getpagesize()


@functools.cache
def require_memory_sizes() -> None:
    """Without them, every process would look empty, and the limit on their sum would never be met."""
    if not resident_bytes(os.getpid()):
        raise OSError("/proc doesn't give a process's own memory, so a sandbox's memory can't be limited")


def resident_bytes(pid: int) -> int:
    """Cheap, but counts a shared page in full for each process."""
    return _from_a_live_thread(pid, "status", (b"RssAnon:", b"RssShmem:", b"VmSwap:"))


def proportional_bytes(pid: int) -> int:
    """Costs milliseconds. A process can make the figure unreadable, and is then charged in full."""
    return _from_a_live_thread(pid, "smaps_rollup", (b"Pss_Anon:", b"Pss_Shmem:", b"SwapPss:")) or resident_bytes(pid)


def _from_a_live_thread(pid: int, file: str, fields: tuple[bytes, ...]) -> int:
    """A process whose first thread has exited shows its memory only through the others."""
    return next(filter(None, (_sum_of_fields(f"{thread}/{file}", fields) for thread in threads(pid))), 0)


def _sum_of_fields(path: str, fields: tuple[bytes, ...]) -> int:
    return sum(int(line.split()[1]) << 10 for line in _read(path).split(b"\n") if line.startswith(fields))


def threads(pid: int) -> list[str]:
    return [f"/proc/{pid}/task/{thread}" for thread in _numbered(f"/proc/{pid}/task")]


def _numbered(folder: str) -> list[int]:
    try:
        return [int(name) for name in os.listdir(folder) if name.isdigit()]
    except OSError:
        return []


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return b""
