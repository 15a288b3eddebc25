"""A bound on how long a download may take. The libraries' own timeouts leave out name look-ups and retries."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

SILENCE_SECONDS = 10.0
"""How long a server may take to answer."""
_SLOWEST_BYTES_PER_SECOND = 20_000
_LONGEST_CAUSE = 400

T = TypeVar("T")


class DownloadFailed(Exception):
    """Its text is the cause alone. `fetch` adds the source and the remedy."""


def in_time(request: Callable[[], T], size: int = 0) -> T:
    """The result of a request for `size` bytes. Any failure, lateness included, is a `DownloadFailed`."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(request())
        except Exception as error:  # noqa: BLE001 - raised below; the types vary with the libraries' HTTP clients
            outcome.set_exception(error)

    # A daemon, unlike an executor's thread, does not hold up the interpreter's exit while it hangs.
    threading.Thread(target=attempt, name="math_gym-download", daemon=True).start()
    seconds = SILENCE_SECONDS + size / _SLOWEST_BYTES_PER_SECOND
    if not wait([outcome], seconds).done:
        raise DownloadFailed(f"timed out after {seconds:.0f} s")
    if (error := outcome.exception()) is not None:
        cause = " ".join(str(error).split())[:_LONGEST_CAUSE]
        raise DownloadFailed(f"{type(error).__name__}: {cause}") from error
    return outcome.result()
