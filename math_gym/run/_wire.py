"""Chat messages as an endpoint sends them, and as it will take them back."""

import json
from typing import Any

from math_gym.episode.messages import Message, assistant_message
from math_gym.llm._endpoints import Cause, Failure

CUT_OFF = "cut_off"
"""The key of a policy's message that says why it has no end. Nothing in such a message counts."""


def read_reply(body: str, turn: int) -> Message:
    try:
        choice = json.loads(body)["choices"][0]
        ending = choice.get("finish_reason")
        if ending in ("abort", "error"):
            raise Failure(Cause.BROKEN, "the server gave up on its reply")
        message: Message = assistant_message({**choice["message"]}, turn)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Failure(Cause.BROKEN, "a reply that is not a chat completion") from None
    return message | {CUT_OFF: "The reply was cut off at the token limit."} if ending == "length" else message


def outgoing(messages: list[Message], reasoning_key: str) -> list[Message]:
    """Reasoning goes back only beside tool calls, where some models need it."""
    sent = []
    for message in messages:
        copy = {key: value for key, value in message.items() if key != "reasoning"}
        if "tool_calls" in message:
            copy["tool_calls"] = [_acceptable(call) for call in message["tool_calls"]]
            if "reasoning" in message:
                copy[reasoning_key] = message["reasoning"]
        sent.append(copy)
    # A lone surrogate can't be sent as UTF-8.
    clean: list[Message] = json.loads(json.dumps(sent, ensure_ascii=False).encode("utf-8", "replace"))
    return clean


def _acceptable(call: dict[str, Any]) -> dict[str, Any]:
    """Servers parse the calls of earlier turns, and refuse a conversation that holds a broken one."""
    arguments = written = call["function"]["arguments"]
    if isinstance(written, str):
        try:
            arguments = json.loads(written)
        except (ValueError, RecursionError):
            arguments = None
    if not isinstance(arguments, dict):
        written = json.dumps({"as_written": written})
    elif not isinstance(written, str):
        written = json.dumps(arguments)
    return call | {"function": {"name": call["function"]["name"] or "unnamed", "arguments": written}}
