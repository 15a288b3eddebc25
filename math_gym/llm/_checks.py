"""Checks on the arguments that `Model` and `Judge` share."""

import math
import re
from collections.abc import Callable
from numbers import Real
from typing import Any
from urllib.parse import urlsplit

_COUNT = "a positive integer", lambda value: type(value) is int and value > 0
_RULES: dict[str, tuple[str, Callable[[Any], object]]] = {
    **dict.fromkeys(("max_tokens", "votes", "concurrency"), _COUNT),
    "model": ("a name", lambda value: isinstance(value, str) and value.strip()),
    "retries": ("an integer of at least 0", lambda value: type(value) is int and value >= 0),
    "timeout": ("a positive number of seconds", lambda value: isinstance(value, Real) and 0 < float(value) < math.inf),
    "temperature": ("from 0 to 2", lambda value: isinstance(value, int | float) and 0 <= value <= 2),
    "top_p": ("above 0 and at most 1", lambda value: value is None or 0 < value <= 1),
    "stream": ("True or False", lambda value: isinstance(value, bool)),
    "tool_calls": ("one of ['auto', 'native', 'text']", lambda value: value in ("auto", "native", "text")),
}


def check(**arguments: object) -> None:
    for name, value in arguments.items():
        rule, holds = _RULES[name]
        if not holds(value):
            raise ValueError(f"{name} must be {rule}, not {value!r}.")


def checked_key(key: str | None, source: str) -> str | None:
    if key is not None and not (isinstance(key, str) and re.fullmatch(r"[!-~]+", key := key.strip())):
        raise ValueError(f"{source} must be printable ASCII without spaces, and not empty.")
    return key


def checked_url(url: str | None) -> str | None:
    """The errors don't quote it, since it may hold a secret."""
    if url is None:
        return None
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
