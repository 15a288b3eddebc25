"""Puts a conversation in a form that endpoints accept."""

import json
from typing import Any

from math_gym.episode.messages import Message, without_notes


def outgoing(messages: list[Message], reasoning_key: str) -> list[Message]:
    """Reasoning goes back only beside tool calls, where some models need it."""
    sent = []
    for message in messages:
        copy = {key: value for key, value in without_notes(message).items() if key != "reasoning"}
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
