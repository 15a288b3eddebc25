"""What the judge and a model under test share: an OpenAI-compatible endpoint's settings, and its failures."""

import email.utils
import random
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any
from urllib.parse import urlsplit

FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60.0
_CONNECT_SECONDS = 10.0
_KEY = re.compile(r"[!-~]+")
_BLAMES_THE_PROMPT = re.compile(
    r"context.?(length|size|window)|too.(long|large)|content.?(filter|policy|management)|invalid_prompt", re.IGNORECASE
)


class Cause(Enum):
    BUSY = auto()
    """The endpoint says to come back later."""
    BROKEN = auto()
    """No connection, a server error or a garbled reply."""
    SLOW = auto()
    REFUSED = auto()
    """Sending the same again won't help."""
    PROMPT = auto()
    """Refused, as too long or by a filter."""


class Failure(Exception):
    """Its message is ours. `said` is the server's, which may quote the key or the reference."""

    def __init__(self, cause: Cause, summary: str, said: str = "", retry_after: float = 0.0, status: int = 0) -> None:
        super().__init__(summary)
        self.cause = cause
        self.said = said
        self.retry_after = retry_after
        self.status = status

    def pause(self, retries: int) -> float:
        """The seconds to wait, after that many retries."""
        jitter = random.SystemRandom().uniform(0.75, 1.25)  # leaves the user's seeded stream alone
        return min(
            max(FIRST_PAUSE_SECONDS * 2.0 ** min(retries, 20) * jitter, self.retry_after), _LONGEST_PAUSE_SECONDS
        )


def client_keywords(base_url: str | None, api_key: str | None, timeout: float) -> dict[str, Any]:
    """For the `openai` clients. Each is spelt out, or the library would fill it from the user's OPENAI_ variables."""
    import openai

    key = api_key or "none"
    headers: dict[str, Any] = {"Authorization": f"Bearer {key}"}
    if base_url is not None:
        headers |= {"OpenAI-Organization": openai.Omit(), "OpenAI-Project": openai.Omit()}
    limit = openai.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS))
    return {"api_key": key, "base_url": base_url, "default_headers": headers, "max_retries": 0, "timeout": limit}


@contextmanager
def failures() -> Iterator[None]:
    """Around a request, to turn the library's errors into a `Failure`."""
    import openai

    try:
        yield
    except openai.APITimeoutError:
        raise Failure(Cause.SLOW, "no reply in time") from None
    except openai.APIConnectionError:
        raise Failure(Cause.BROKEN, "no connection") from None
    except openai.APIStatusError as error:
        status, said, wait = error.status_code, error.response.text, _retry_after(error.response.headers)
        raise Failure(_cause(status, said), f"HTTP {status}", said, wait, status) from None


def adapted(request: Mapping[str, Any], complaint: str) -> dict[str, Any] | None:
    """Settings that meet a refusal: reasoning models name the token limit otherwise, and may take no temperature."""
    changed = dict(request)
    if "max_completion_tokens" in complaint and "max_tokens" in changed:
        changed["max_completion_tokens"] = changed.pop("max_tokens")
    elif "temperature" in complaint and "temperature" in changed:
        del changed["temperature"]
    else:
        return None
    return changed


def checked_key(key: str, source: str) -> str:
    if not (isinstance(key, str) and _KEY.fullmatch(key.strip())):
        raise ValueError(f"{source} must be printable ASCII without spaces, and not empty.")
    return key.strip()


def checked_url(url: str) -> str:
    """The errors don't quote it, since it may hold a secret."""
    try:
        parts = urlsplit(url) if isinstance(url, str) and url.isprintable() and " " not in url else urlsplit("")
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError("base_url must be an http or https address, such as http://localhost:8000/v1.")
    if "@" in parts.netloc or parts.query:
        raise ValueError("base_url is recorded, so it may hold no password or query. Give a key as api_key.")
    return url.rstrip("/")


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
