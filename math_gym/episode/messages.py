"""Between an assistant's chat message and an action, and between a turn's outputs and chat messages."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from math_gym.actions import Marker, ToolSpec, after_reasoning, call_action, final_answer, open_reasoning
from math_gym.episode.tools import head_and_tail
from math_gym.limits import LEAST_SHOWN_CHARACTERS
from math_gym.llm import text_of, token_counts

_PLAIN = {"role", "content"}

Message = dict[str, Any]
CUT_OFF = "cut_off"
"""The key of an assistant's message that says why it has no end. Nothing in such a message counts."""
USAGE, FINISH_REASON = "usage", "finish_reason"
"""The keys of an assistant's message that say what it cost, and how its server ended it."""
_NOTES = {CUT_OFF, USAGE, FINISH_REASON}
_KNOWN = {*_PLAIN, *_NOTES, "reasoning", "reasoning_content", "tool_calls", "annotations"}
_KNOWN_OF_CALL = {"id", "type", "function", "name", "arguments", "index"}


def assistant_message(given: Any, turn: int = 0) -> Message:
    """Turn text, a dict or a client's object into a plain message, with text as `content` and an id on every call.

    Fields that we don't know are kept, since a server may want them back, as Gemini does its signatures.
    """
    if isinstance(given, str):
        return {"role": "assistant", "content": given}
    if type(given) is dict and given.keys() == _PLAIN and type(given["content"]) is str:
        return {"role": "assistant", "content": given["content"]}
    if hasattr(given, "model_dump"):
        given = given.model_dump()
    if not isinstance(given, Mapping):
        raise TypeError(f"An action is the assistant's message or its text, not {type(given).__name__}.")
    message: Message = {"role": "assistant", "content": text_of(given)}
    if reasoning := given.get("reasoning") or given.get("reasoning_content"):
        message["reasoning"] = str(reasoning)
    if calls := given.get("tool_calls"):
        message["tool_calls"] = [_call(call, f"call{turn % 100:02}{place:03}") for place, call in enumerate(calls)]
    if usage := token_counts(given.get(USAGE)):
        message[USAGE] = usage
    message |= {key: str(given[key]) for key in (FINISH_REASON, CUT_OFF) if given.get(key)}
    return message | _unknown(given, _KNOWN)


def without_notes(message: Message) -> Message:
    """A copy for a server or a chat template, without what is there only for our records."""
    return {key: value for key, value in message.items() if key not in _NOTES}


def without_unknown(message: Message) -> Message:
    """A copy without the fields that we don't know, on an assistant's message and on its calls."""
    if message["role"] != "assistant":
        return message
    known = {key: value for key, value in message.items() if key in _KNOWN}
    if calls := known.get("tool_calls"):
        known["tool_calls"] = [{key: call[key] for key in call if key in _KNOWN_OF_CALL} for call in calls]
    return known


def _unknown(given: Mapping[str, Any], known: set[str]) -> dict[str, Any]:
    """Only JSON data, which can be recorded and sent. A client's object has None for each field that it lacks."""
    return {key: value for key, value in given.items() if key not in known and _is_json(key, value)}


def _is_json(key: object, value: object) -> bool:
    try:
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return False
    return isinstance(key, str) and value is not None


def _call(call: Mapping[str, Any], spare_id: str) -> dict[str, Any]:
    function = call.get("function") or call
    arguments = function.get("arguments")
    function = {"name": str(function.get("name") or ""), "arguments": "{}" if arguments is None else arguments}
    return {"id": call.get("id") or spare_id, "type": "function", "function": function} | _unknown(call, _KNOWN_OF_CALL)


def message_action(message: Message, specs: Sequence[ToolSpec], opens_reasoning: bool = False) -> str:
    """The message as an action for an environment with these tools and this value of `opens_reasoning`.

    With `tool_calls`, the content's own calls don't count: they may be a server's copy.
    """
    content: str = message["content"]
    is_parsed = "reasoning" in message  # a server has already taken the reasoning out
    if opens_reasoning and not is_parsed:
        content = open_reasoning(content)
    if "tool_calls" in message:
        content, is_parsed = _calls_as_text(message, content, specs), True
    return after_reasoning(content) if opens_reasoning and is_parsed else content


def _calls_as_text(message: Message, content: str, specs: Sequence[ToolSpec]) -> str:
    actions = [
        call_action(specs, function["name"], function["arguments"])
        if isinstance(function["arguments"], Mapping)
        else f"<tool_call>{json.dumps(function, default=str)}</tool_call>"
        for function in (call["function"] for call in message["tool_calls"])
    ]
    # Kept for BoxedAnswer, which turns to it if every call is broken.
    answer = final_answer(content)
    return "\n".join([*actions, rf"\boxed{{{answer.text}}}"] if answer.marker is Marker.BOX else actions)


def within_limit(outputs: list[str], limit: int) -> list[str]:
    """The outputs of one turn. If they are too long together, each is cut to an equal share."""
    if sum(map(len, outputs)) <= limit:
        return outputs
    return [head_and_tail(text, max(limit // len(outputs), LEAST_SHOWN_CHARACTERS)) for text in outputs]


def replies(message: Message, observation: str, outputs: Sequence[str], limit: int) -> list[Message]:
    """The messages that answer the assistant's. Servers insist on an answer to every call."""
    if "tool_calls" not in message:
        return [{"role": "user", "content": observation}]
    calls = message["tool_calls"]
    texts = [*outputs, *["This call was not run."] * (len(calls) - len(outputs))][: len(calls)]
    texts = within_limit(texts, limit)
    return [
        {"role": "tool", "tool_call_id": call["id"], "content": text} for call, text in zip(calls, texts, strict=True)
    ]
