"""A call's time, less what the pool's own crowding took from it.

Many calls run at once, so that those that sleep overlap. When more of them want a CPU than there are CPUs, each is
charged only for its share. A call thus gets as far within its limit as if it had queued for a CPU of its own.
"""

import contextlib
import time
from collections.abc import Iterator


class Crowd:
    def __init__(self, cpus: float) -> None:
        self.cpus = cpus
        self.running: set[Clock] = set()

    @contextlib.contextmanager
    def clock(self) -> Iterator["Clock"]:
        clock = Clock(self)
        self.running.add(clock)
        try:
            yield clock
        finally:
            self.running.discard(clock)


class Clock:
    def __init__(self, crowd: Crowd) -> None:
        self.busy = True
        """Whether the call wanted a CPU when last asked."""
        self._crowd = crowd
        self._charged = 0.0
        self._last_read = time.monotonic()

    @property
    def crowded(self) -> bool:
        return len(self._crowd.running) > self._crowd.cpus

    def read(self) -> float:
        now = time.monotonic()
        rivals = sum(clock.busy for clock in self._crowd.running.copy()) if self.busy else 0
        self._charged += (now - self._last_read) / max(1.0, rivals / self._crowd.cpus)
        self._last_read = now
        return self._charged
