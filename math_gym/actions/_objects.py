"""What a JSON value means: calls, a chat message, or mere data."""

import re
from collections.abc import Container, Iterator

from math_gym.actions._arguments import Attempt, tool_name
from math_gym.actions._values import Group, MalformedError, Null, Quoted, Reader, Value

_NAME_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "input", "args", "tool_input", "action_input")
_CALL_TYPES = ("function_call", "tool_use", "tool_call")
_CALL_KEYS = ("tool_calls", "tool_call", "function_call", "functionCall")
_REASONING_TYPES = ("thinking", "redacted_thinking", "reasoning", "reasoning_text")
_REASONING_KEYS = ("reasoning", "reasoning_content", "thinking")
NAMELESS = "it names no tool"
RAW_TOOL = "python"
"""gpt-oss is trained to send a tool of this name bare code, in place of an object of arguments."""
KEYED = re.compile(r"""\s*+(?:```\w*+\s*+)?\{\s*+(?:["']|code\s*+:|\}|\Z)""")
"""The start of such an object, wherever it is cut off. A set of numbers or a comprehension doesn't have it."""


def interpret(value: Value, names: Container[str], *, marked: bool) -> Iterator[Attempt | str]:
    """The calls in a value, and the text of its messages, in order. Data yields nothing.

    `marked` says that the value stands where only a call can, so that it is one even if it names no known tool.
    """
    if not isinstance(value, Group) or not value.keyed:
        if isinstance(value, Group):
            for _, item in value.pairs:
                yield from interpret(item, names, marked=marked)
        elif marked and not isinstance(value, Null) and value.source not in ("", "[]"):
            yield Attempt("", problem=NAMELESS)
        return
    fields = {key: item for key, item in value.pairs if not isinstance(item, Null)}
    kind = fields["type"].source if "type" in fields else ""
    name = next((fields[key] for key in _NAME_KEYS if key in fields), None)
    if "role" in fields or (name is None and not marked and _is_message(fields)):
        yield from _message(fields, names)
    elif isinstance(name, Group) and name.keyed:
        yield from interpret(name, names, marked=marked or (kind == "function" and "id" in fields))
    elif name is not None:
        if marked or kind in _CALL_TYPES or (tool_name(name.source) in names and not _is_schema(fields)):
            yield _call(name.source, value)
    elif marked:
        yield Attempt("", problem=NAMELESS)
    elif kind in _REASONING_TYPES or "thought" in fields:
        yield ""
    elif "text" in fields and (kind in ("text", "output_text") or len(fields) == 1):
        yield fields["text"].text()
    elif inner := fields.get("message") or fields.get("choices") or fields.get("output"):
        yield from interpret(inner, names, marked=False)


def with_arguments(name: str, arguments: Value) -> Attempt:
    """A call whose arguments are an object, a list, or either encoded once more as a string, or else bare code."""
    attempt = _structured(name, arguments)
    may_be_code = attempt.problem and tool_name(name) == RAW_TOOL and isinstance(arguments, Quoted)
    return Attempt(name, [(None, arguments)]) if may_be_code and not KEYED.match(arguments.text()) else attempt


def _structured(name: str, arguments: Value) -> Attempt:
    if isinstance(arguments, Quoted):
        source = arguments.text().strip() or "{}"
        reader = Reader(source, 0)
        try:
            arguments = reader.value()
        except MalformedError as error:
            return Attempt(name, problem=error.problem)
        if source[reader.position :].strip("} \n"):
            return Attempt(name, problem="text follows its arguments")
    if isinstance(arguments, Null) or arguments.source == "[]":
        return Attempt(name)
    if not isinstance(arguments, Group) or (arguments.keyed and any(key is None for key, _ in arguments.pairs)):
        return Attempt(name, problem="its arguments are not an object")
    return Attempt(name, arguments.pairs)


def _call(name: str, call: Group) -> Attempt:
    if any(key == "name" and item.source != name for key, item in call.pairs):
        return Attempt(name, problem="it has two names")
    arguments = [item for key, item in call.pairs if key in _ARGUMENT_KEYS and not isinstance(item, Null)]
    if any(item.source != arguments[0].source for item in arguments[1:]):
        return Attempt(name, problem="it has two sets of arguments")
    return with_arguments(name, arguments[0]) if arguments else Attempt(name)


def _is_message(fields: dict[str | None, Value]) -> bool:
    if any(key in fields for key in _CALL_KEYS):
        return True
    return "content" in fields and any(key in fields for key in _REASONING_KEYS)


def _message(fields: dict[str | None, Value], names: Container[str]) -> Iterator[Attempt | str]:
    yield ""  # A message is never mere data, even if nothing in it counts.
    if "role" in fields and fields["role"].source not in ("assistant", "model"):
        return
    content = fields.get("content") or fields.get("parts")
    if isinstance(content, Group):
        yield from interpret(content, names, marked=False)
    elif content is not None:
        yield content.text()
    for key in _CALL_KEYS:
        if key in fields:
            yield from interpret(fields[key], names, marked=True)


def _is_schema(fields: dict[str | None, Value]) -> bool:
    parameters = fields.get("parameters")
    if isinstance(parameters, Group) and any(key == "properties" for key, _ in parameters.pairs):
        return True
    return "input_schema" in fields or ("description" in fields and not fields.keys() & {"arguments", "input"})
