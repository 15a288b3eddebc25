"""The time that a call is charged: the CPU time of all its processes, and the time for which all of them slept.

Waiting for a CPU is free, whoever causes it. The supervisor is asked now and then what the code has computed, and
whether any of it is runnable. If none is, the time since the last report counts as sleep. The moments are random, so
that code can't arrange to be awake for them.
"""

import os
import random
import time

from math_gym.sandbox.guest.protocol import Message

_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.02, 0.15
_SILENCE_SECONDS = 10.0
_moments = random.SystemRandom()


class Clock:
    def __init__(self) -> None:
        self._charged = 0.0
        self._started = self._reported = time.monotonic()
        self._asked: float | None = None
        self._pause = _SHORTEST_SECONDS

    @property
    def seconds(self) -> float:
        """As of the last report. A silent supervisor, which unconfined code may have stopped, buys little time."""
        silence = 0.0 if self._asked is None else time.monotonic() - self._asked
        return self._charged + max(silence - _SILENCE_SECONDS, 0.0)

    def until_due(self, limit: float) -> float:
        """How long until the next report should be asked for."""
        if self._asked is not None:
            return _LONGEST_SECONDS
        pause = min(self._pause, max(limit - self._charged, _SHORTEST_SECONDS))
        return max(self._reported + pause - time.monotonic(), 0.0)

    def ask(self) -> None:
        self._asked = time.monotonic()

    def charge(self, report: Message) -> None:
        now = time.monotonic()
        span, cpu = now - self._reported, report["cpu"]
        if cpu is None:  # the most that it could have used
            cpu = span * max(min(report["runnable"], os.cpu_count() or 1), 1)
        if self._reported == self._started:  # the first report reaches back to earlier calls
            cpu = min(cpu, span)
        self._charged += max(cpu, span) if report["asleep"] else cpu
        self._reported, self._asked = now, None
        usual = min(max((now - self._started) / 4, _SHORTEST_SECONDS), _LONGEST_SECONDS)
        self._pause = usual * _moments.uniform(0.5, 1.5)
