"""How a request to an OpenAI-compatible endpoint fails, and how long to wait before the next."""

import email.utils
import json
import random
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60.0


class Cause(Enum):
    BUSY = auto()
    """The endpoint says to come back later."""
    UNREACHABLE = auto()
    BROKEN = auto()
    """A server error or a garbled reply."""
    SLOW = auto()
    REFUSED = auto()
    """The key, the account or the address is refused."""
    REQUEST = auto()
    """Something in this request is refused: its length, its text or a parameter."""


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
        return self.cause in (Cause.REFUSED, Cause.REQUEST)

    @property
    def may_be_provoked(self) -> bool:
        """Whether a request's own text can bring it about: by its length, a filter, or a crash of the server."""
        return self.cause is Cause.REQUEST or (self.cause is not Cause.BUSY and self.status in (403, 451, 500))

    @property
    def in_full(self) -> str:
        """With the server's words, so not for the model's eyes."""
        return f"{self.summary}: {self.said}" if self.said else self.summary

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
    except (openai.APITimeoutError, TimeoutError):
        raise Failure(Cause.SLOW, "no reply in time") from None
    except openai.APIConnectionError:
        raise Failure(Cause.UNREACHABLE, "no connection") from None
    except openai.APIStatusError as error:
        status, headers, said = error.status_code, error.response.headers, words(error.response.text)
        cause = _cause(status, said, "retry-after" in headers)
        raise Failure(cause, f"HTTP {status}", said, _retry_after(headers), status) from None
    except openai.APIError as error:  # in the middle of a stream
        raise reported(error.body) from None


def reported(error: Any) -> Failure:
    """An error that came inside a 200. Its code stands for the status."""
    said, code = words(error), str(error.get("code")) if isinstance(error, dict) else ""
    if not re.fullmatch("[45][0-9][0-9]", code):
        return Failure(Cause.BROKEN, "an error in place of a reply", said)
    return Failure(_cause(int(code), said, False), f"error {code} in place of a reply", said, status=int(code))


def words(error: Any) -> str:
    """An error's message, and then its other texts, such as its code or what a provider behind it said."""
    with suppress(ValueError, TypeError, RecursionError):
        error = json.loads(error)
    try:
        first, *rest = dict.fromkeys(_texts(error))
    except (ValueError, RecursionError):
        return ""
    return f"{first} ({', '.join(rest)})" if rest else first


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=lambda key: key not in ("error", "message"))]
    if isinstance(value, list):
        for each in value:
            yield from _texts(each)
    elif isinstance(value, str) and value not in ("", "error"):
        yield value


def _cause(status: int, said: str, names_a_time: bool) -> Cause:
    if status in (429, 503, 529):
        return Cause.REFUSED if "insufficient_quota" in said else Cause.BUSY
    if status in (408, 409) or status >= 500:
        return Cause.BROKEN
    if names_a_time:  # as OpenRouter's 402 does, when too much is being spent at once
        return Cause.BUSY
    return Cause.REQUEST if status in (400, 413, 422) else Cause.REFUSED


def _retry_after(headers: Mapping[str, str]) -> float:
    """In seconds. The header holds those, or a date."""
    value = headers.get("retry-after", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?", value):
        return float(value)
    try:
        return email.utils.parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError):
        return 0.0
