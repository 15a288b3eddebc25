"""A sandbox made ahead of need, so that an episode's first call doesn't wait for its set-up."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from math_gym.errors import MathGymError
from math_gym.sandbox.guest.protocol import Settings
from math_gym.sandbox.local._sandbox import Sandbox

_MOST_KINDS = 5


class Spares:
    """One for each of the last few settings that were asked for. No code has run in it."""

    def __init__(self, make: Callable[[Settings], Sandbox], discard: Callable[[Sandbox], None]) -> None:
        self._make = make
        self._discard = discard
        self._builder = ThreadPoolExecutor(1, thread_name_prefix="math_gym-spare")
        self._spares: list[tuple[Settings, Future[Sandbox]]] = []
        self._lock = threading.Lock()

    def take(self, settings: Settings) -> Sandbox | None:
        """The spare, if one is ready and still alive. The next is started at once."""
        with self._lock:
            spare = next((future for kind, future in self._spares if kind == settings), None)
            if spare is not None and not spare.done():
                return None
            self._spares = [(kind, future) for kind, future in self._spares if future is not spare]
            with contextlib.suppress(RuntimeError):  # the pool or the interpreter is stopping
                self._spares.append((settings, self._builder.submit(self._make, settings)))
                if len(self._spares) > _MOST_KINDS:
                    self._builder.submit(self._drop, self._spares.pop(0)[1])
        sandbox = None if spare is None else _built(spare)
        if sandbox is not None and not sandbox.is_untouched():
            self._discard(sandbox)
            return None
        return sandbox

    def stop(self) -> None:
        self._builder.shutdown()
        with self._lock:
            spares, self._spares = self._spares, []
        for _, spare in spares:
            self._drop(spare)

    def _drop(self, spare: Future[Sandbox]) -> None:
        if (sandbox := _built(spare)) is not None:
            self._discard(sandbox)


def _built(spare: Future[Sandbox]) -> Sandbox | None:
    try:
        return spare.result()
    except MathGymError:  # whoever needs a sandbox meets the same failure, and reports it
        return None
