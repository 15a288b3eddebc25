"""What a server's reply says, and whether it was finished."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from math_gym.llm._endpoints import Cause, Failure, reported

OUT_OF_TOKENS = "The reply was cut off at the token limit."

_CALLED = {"tool_calls", "function_call", "tool_use"}
_FINISHED = {"stop", "eos", "eos_token", "stop_sequence", "end_turn", *_CALLED}
# The model's own text brings these about, so another sample would be a second chance.
_CUT_OFF = {
    **dict.fromkeys(("length", "max_tokens", "model_length", "model_context_window_exceeded"), OUT_OF_TOKENS),
    **dict.fromkeys(
        ("content_filter", "refusal", "safety", "sensitive", "recitation"), "The server's filter cut the reply off."
    ),
    "repetition": "The reply was cut off because it repeated itself.",
    "malformed_function_call": "The server cut the reply off at a call that it could not read.",
}
_SHED = {"abort", "aborted", "insufficient_system_resource"}


@dataclass(frozen=True)
class Reply:
    message: dict[str, Any]
    finish_reason: str | None
    usage: dict[str, int]
    cut_off: str | None
    """Why the model didn't finish, as a sentence."""


def read_reply(body: Any, limit: int | None) -> Reply:
    """Raises `Failure` unless the model finished or was cut off, and a built-in error if the body is garbled."""
    if error := body.get("error") or (body.get("object") == "error" and body) or body["choices"][0].get("error"):
        raise reported(error)
    choice, usage = body["choices"][0], token_counts(body.get("usage"))
    # A minimal server has no such field. One that has it and leaves it empty has not finished.
    ending = (choice.get("finish_reason", "stop") or "").lower()
    cut_off = _CUT_OFF.get(ending)
    if not ending:
        raise Failure(Cause.BROKEN, "a reply that ends with no finish reason")
    if ending not in _FINISHED and not cut_off:
        cause = Cause.BUSY if ending in _SHED else Cause.BROKEN
        raise Failure(cause, "the server gave up on its reply", f"finish_reason: {choice['finish_reason']}")
    if ending in _CALLED and limit and usage.get("completion_tokens") == limit:
        cut_off = OUT_OF_TOKENS  # vLLM says `tool_calls` of any reply that holds one
    message = (choice.get("message") or {}) if cut_off else choice["message"]
    text_of(message)
    if not all(isinstance(call.get("function") or call, dict) for call in message.get("tool_calls") or ()):
        raise TypeError("A call's function is not an object.")
    return Reply(message, choice.get("finish_reason"), usage, cut_off)


def text_of(message: Mapping[str, Any]) -> str:
    """A message's content, which may be missing, text, or a list of parts."""
    if isinstance(content := message.get("content") or "", str):
        return content
    return "".join(part["text"] for part in content if part.get("type") == "text")


def token_counts(usage: Any) -> dict[str, int]:
    """Those of `prompt_tokens` and `completion_tokens` that a dict or a client's object gives as counts."""
    read = usage.get if isinstance(usage, Mapping) else lambda name: getattr(usage, name, None)
    counts = {name: read(name) for name in ("prompt_tokens", "completion_tokens")}
    return {name: int(n) for name, n in counts.items() if isinstance(n, Integral) and int(n) >= 0}
