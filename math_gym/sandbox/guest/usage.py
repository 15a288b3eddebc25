"""What a sandbox's processes have computed, and whether they are waiting for a CPU. The host's clock charges by it."""

import resource
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import processes
from .protocol import Message

_TICKS_PER_SECOND = 100  # in /proc, whatever the kernel's own rate
_ATTEMPTS = 5
_SCHED_IDLE = 5
# Places in a `stat` file, counted from the state.
_FAULTS, _REAPED_FAULTS, _TIMES, _NICE, _STARTED, _POLICY = 7, 8, slice(11, 15), 16, 19, 38


class _Totals(NamedTuple):
    faults: dict[tuple[int, bytes], int]
    """Each live process's page faults, by its number and its time of birth."""
    reaped_faults: int
    cpu_seconds: float


class Meter:
    """In the supervisor, which reaps every orphan.

    The kernel adds a dead process's CPU time and page faults to those of the parent that waits for it. Code can refuse
    to wait, and the time is then lost. Page faults give that away even for a process that lived for less than a tick.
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
            owed = sum(max(faults, 1) for process, faults in last.faults.items() if process not in now.faults)
            if now.faults and now.reaped_faults - last.reaped_faults >= owed:
                cpu = max(now.cpu_seconds - last.cpu_seconds, 0.0)
        return {"event": "load", "cpu": cpu, "runnable": len(runnable), "asleep": all(map(_holds_back, runnable))}

    def _steady_totals(self, pids: list[int]) -> _Totals | None:
        """A process that is reaped while they are read would count twice, or not at all."""
        known = {*pids, *(pid for pid, _ in self._last.faults)}  # a listing can miss one that is changing parents
        totals = _totals(known)
        for _ in range(_ATTEMPTS):
            again = _totals(known)
            if again.faults.keys() == totals.faults.keys():
                return totals
            totals = again
        return None


def _totals(pids: Iterable[int]) -> _Totals:
    reaped = resource.getrusage(resource.RUSAGE_CHILDREN)
    faults, reaped_faults, seconds = {}, reaped.ru_minflt, reaped.ru_utime + reaped.ru_stime
    for pid in pids:
        if (fields := processes.stat_fields(f"/proc/{pid}")) and fields[0] != b"X":
            faults[pid, fields[_STARTED]] = int(fields[_FAULTS])
            reaped_faults += int(fields[_REAPED_FAULTS])
            seconds += sum(map(int, fields[_TIMES])) / _TICKS_PER_SECOND
    return _Totals(faults, reaped_faults, seconds)


def _holds_back(thread: list[bytes]) -> bool:
    """A thread that has lowered its own priority waits by its own choice, which is as good as sleeping."""
    own = processes.stat_fields("/proc/self")
    return int(thread[_NICE]) > int(own[_NICE]) or int(thread[_POLICY]) == _SCHED_IDLE != int(own[_POLICY])
