"""What a server's reply says."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any


def text_of(message: Mapping[str, Any]) -> str:
    """A message's content, which may be missing, text, or a list of parts."""
    if isinstance(content := message.get("content") or "", str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")


def token_counts(usage: Any) -> dict[str, int]:
    """Those of `prompt_tokens` and `completion_tokens` that a dict or a client's object gives as counts."""
    read = usage.get if isinstance(usage, Mapping) else lambda name: getattr(usage, name, None)
    counts = {name: read(name) for name in ("prompt_tokens", "completion_tokens")}
    return {name: int(n) for name, n in counts.items() if isinstance(n, Integral) and n is not True and int(n) >= 0}
