"""The time that a call is charged: the CPU time of all its processes, and the time for which all of them slept.

Waiting for a CPU is free, whoever causes it, and so is waiting for the host. The supervisor is asked now and then what
the code has computed, and whether any of it is runnable. If none is, the pause that was planned before that report
counts as sleep. The moments are random, so that code can't arrange to be awake for them.
"""

import os
import random
import time

from math_gym.sandbox.guest.protocol import Message

_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.02, 0.15
_SILENCE_SECONDS = 10.0
_moments = random.SystemRandom()


class Clock:
    def __init__(self, *, samples_short_calls: bool = False) -> None:
        """Short calls add up in a turn. Sampling each with a chance that grows with its length makes the sum fair."""
        self._charged = self._silence = 0.0
        self._started = self._reported = self._looked = time.monotonic()
        self.awaits_report = False
        self._pause = _SHORTEST_SECONDS
        self._due = self._started + self._pause * (_moments.random() if samples_short_calls else 1)

    @property
    def seconds(self) -> float:
        """As of the last report. A silent supervisor, which unconfined code may have stopped, buys little time."""
        return self._charged + max(self._silence - _SILENCE_SECONDS, 0.0)

    @property
    def is_ignored(self) -> bool:
        return self._silence > _SILENCE_SECONDS

    @property
    def needs_last_report(self) -> bool:
        """The shortest calls are spared its cost."""
        return self.awaits_report or time.monotonic() - self._started > _SHORTEST_SECONDS

    def until_due(self) -> float:
        """How long until the next report should be asked for, or looked for again."""
        now = time.monotonic()
        if not self.awaits_report:
            return max(self._due - now, 0.0)
        self._silence += min(now - self._looked, _LONGEST_SECONDS)  # any more is the host's own delay
        self._looked = now
        return _LONGEST_SECONDS

    def ask(self) -> None:
        self.awaits_report, self._looked = True, time.monotonic()

    def charge(self, report: Message, limit: float, *, may_have_waited: bool = False) -> None:
        """`may_have_waited`: for the host, which makes it no sleep of the code's own."""
        now = time.monotonic()
        cpu = report["cpu"]
        if cpu is None:  # the most that it could have used
            cpu = (now - self._reported) * max(min(report["runnable"], os.cpu_count() or 1), 1)
        if self._reported == self._started:  # the first report reaches back to earlier calls
            cpu = min(cpu, max(now - self._started, self._pause))
        self._charged += max(cpu, self._pause) if report["asleep"] and not may_have_waited else cpu
        self._reported, self._silence, self.awaits_report = now, 0.0, False
        usual = max(min((now - self._started) / 4, limit - self._charged, _LONGEST_SECONDS), _SHORTEST_SECONDS)
        self._pause = usual * _moments.uniform(0.5, 1.5)
        self._due = now + self._pause

    def charge_last(self, report: Message) -> None:
        """The code has answered, so only what it is known to have computed counts."""
        self.charge({**report, "cpu": report["cpu"] or 0.0}, 0.0, may_have_waited=True)
