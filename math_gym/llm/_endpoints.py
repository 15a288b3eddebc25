"""How a request to an OpenAI-compatible endpoint fails, and how long to wait before the next."""

import email.utils
import random
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60.0
_BLAMES_THE_PROMPT = re.compile(
    r"context.?(length|size|window)|too.(long|large)|content.?(filter|policy|management)|invalid_prompt", re.IGNORECASE
)


class Cause(Enum):
    BUSY = auto()
    """The endpoint says to come back later."""
    UNREACHABLE = auto()
    BROKEN = auto()
    """A server error or a garbled reply."""
    SLOW = auto()
    REFUSED = auto()
    """Sending the same again won't help."""
    PROMPT = auto()
    """Refused, as too long or by a filter."""


@dataclass(eq=False)
class Failure(Exception):
    """A request that gave no reply. `summary` is ours. `said` is the server's, and may quote the prompt."""

    cause: Cause
    summary: str
    said: str = ""
    retry_after: float = 0.0
    status: int = 0

    def __str__(self) -> str:
        return self.summary

    @property
    def is_refusal(self) -> bool:
        return self.cause in (Cause.REFUSED, Cause.PROMPT)

    def pause(self, retries: int) -> float:
        """The seconds to wait, after that many retries."""
        jitter = random.SystemRandom().uniform(0.75, 1.25)  # leaves the user's seeded stream alone
        backoff = FIRST_PAUSE_SECONDS * 2.0 ** min(retries, 20) * jitter
        return min(max(backoff, self.retry_after), _LONGEST_PAUSE_SECONDS)


@contextmanager
def failures() -> Iterator[None]:
    """Around a request, to turn the library's errors into a `Failure`."""
    import openai

    try:
        yield
    except openai.APITimeoutError:
        raise Failure(Cause.SLOW, "no reply in time") from None
    except openai.APIConnectionError:
        raise Failure(Cause.UNREACHABLE, "no connection") from None
    except openai.APIStatusError as error:
        status, said, wait = error.status_code, error.response.text, _retry_after(error.response.headers)
        raise Failure(_cause(status, said), f"HTTP {status}", said, wait, status) from None


def _cause(status: int, said: str) -> Cause:
    # A prompt over a whole minute's allowance of tokens gets a 429.
    if status == 413 or (status in (400, 422, 429) and _BLAMES_THE_PROMPT.search(said)):
        return Cause.PROMPT
    if status in (429, 503, 529):
        return Cause.REFUSED if "insufficient_quota" in said else Cause.BUSY
    return Cause.BROKEN if status in (408, 409) or status >= 500 else Cause.REFUSED


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds. The header holds those, or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", value):
        return float(value)
    try:
        return email.utils.parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0
