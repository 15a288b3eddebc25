"""What a sandbox's processes have computed, and whether they are waiting for a CPU. The host's clock charges by it."""

import resource
import signal
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import processes
from .protocol import Message

_TICKS_PER_SECOND = 100  # in /proc, whatever the kernel's own rate
_ATTEMPTS = 5
_YIELDING_POLICIES = (3, 5)  # SCHED_BATCH, which lets the supervisor keep it waiting, and SCHED_IDLE
# Places in a `stat` file, counted from the state.
_PARENT, _FAULTS, _REAPED_FAULTS, _TIMES, _NICE, _STARTED, _IGNORED, _POLICY = 1, 7, 8, slice(11, 15), 16, 19, 30, 38


class _Process(NamedTuple):
    parent: int
    faults: int
    reaped_faults: int
    is_zombie: bool
    ignores_children: bool


class _Totals(NamedTuple):
    each: dict[tuple[int, bytes], _Process]
    """By its number and its time of birth."""
    reaped_faults: int
    cpu_seconds: float


class Meter:
    """In the supervisor, which reaps every orphan.

    The kernel adds a dead process's CPU time and page faults to those of the parent that waits for it. In a workspace,
    code can refuse to wait, and the time is then lost. Page faults give that away even for a process that lived for
    less than a tick.
    """

    def __init__(self, pids: Callable[[], list[int]]) -> None:
        self._pids = pids
        self._last = _Totals({}, 0, 0.0)

    def report(self) -> Message:
        """The CPU time since the last report, or None if it can't be known, and what the threads are doing now."""
        pids = self._pids()
        every_thread = (processes.stat_fields(thread) for pid in pids for thread in processes.threads(pid))
        runnable = [fields for fields in every_thread if fields[:1] == [b"R"]]
        last, now = self._last, self._steady_totals(pids)
        cpu = None
        if now is not None:
            self._last = now
            if (now.each or processes.stat_fields("/proc/self")) and not _loses_time(last, now):
                cpu = max(now.cpu_seconds - last.cpu_seconds, 0.0)
        return {"event": "load", "cpu": cpu, "runnable": len(runnable), "asleep": all(map(_holds_back, runnable))}

    def _steady_totals(self, pids: list[int]) -> _Totals | None:
        """A process that is reaped while they are read would count twice, or, if its parent came first, not at all."""
        # A listing can miss one that is changing parents.
        known = sorted({*pids, *(pid for pid, _ in self._last.each)}, reverse=True)
        totals = _totals(known)
        for _ in range(_ATTEMPTS):
            again = _totals(known)
            if again.each.keys() == totals.each.keys():
                return totals
            totals = again
        return None


def _totals(pids: Iterable[int]) -> _Totals:
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    each, reaped_faults, seconds = {}, reaped.ru_minflt, reaped.ru_utime + reaped.ru_stime
    for pid in pids:
        if (fields := processes.stat_fields(f"/proc/{pid}")) and fields[0] != b"X":
            each[pid, fields[_STARTED]] = _Process(
                parent=int(fields[_PARENT]),
                faults=int(fields[_FAULTS]),
                reaped_faults=int(fields[_REAPED_FAULTS]),
                is_zombie=fields[0] == b"Z",
                ignores_children=bool(int(fields[_IGNORED]) >> (signal.SIGCHLD - 1) & 1),
            )
            reaped_faults += int(fields[_REAPED_FAULTS])
            seconds += sum(map(int, fields[_TIMES])) / _TICKS_PER_SECOND
    return _Totals(each, reaped_faults, seconds)


def _loses_time(last: _Totals, now: _Totals) -> bool:
    """A parent that lives on must show its own children's faults, so that no other process can cover for it."""
    owed: Counter[int] = Counter()
    for key, process in last.each.items():
        if key not in now.each:
            owed[process.parent] += max(process.faults, 1)
    parents = {process.parent for process in now.each.values()}
    for key, process in now.each.items():
        if process.ignores_children and key[0] in parents:
            return True
        before = last.each.get(key)
        if before and not process.is_zombie and process.reaped_faults - before.reaped_faults < owed[key[0]]:
            return True
    return now.reaped_faults - last.reaped_faults < owed.total()


def _holds_back(thread: list[bytes]) -> bool:
    """A thread that has lowered its own priority waits by its own choice, which is as good as sleeping."""
    own = processes.stat_fields("/proc/self")
    yields = int(thread[_POLICY]) in _YIELDING_POLICIES and thread[_POLICY] != own[_POLICY]
    return yields or int(thread[_NICE]) > int(own[_NICE])
