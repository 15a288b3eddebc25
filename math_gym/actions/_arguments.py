"""From an attempt at a call to a `ToolCall`, or to advice on how to mend it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from math_gym.actions._types import BadCall, Content, ToolCall, ToolSpec
from math_gym.actions._values import Decoded, Null, Pairs, Value

_MATH_FILES = (".txt", ".tex", ".md", "/answer")
_NAMESPACES = ("functions.", "tools.", "default_api.")


@dataclass(slots=True)
class Attempt:
    """A call as written, not yet checked against the tools."""

    name: str
    pairs: Pairs = field(default_factory=list)
    problem: str = ""
    """Why it can't be read, if so."""


def tool_name(written: str) -> str:
    name = written.strip()
    return name.partition(".")[2] if name.startswith(_NAMESPACES) else name


def resolve(attempt: Attempt, specs: Mapping[str, ToolSpec]) -> ToolCall | BadCall:
    spec = specs.get(tool_name(attempt.name))
    if attempt.problem:
        example = spec or next(iter(specs.values()), ToolSpec("...", ""))
        return _advise(f"The tool call can't be read: {attempt.problem}.", example)
    if spec is None:
        return BadCall(f"There is no tool {_quote(attempt.name)}. The tools are: {', '.join(specs) or 'none'}.")
    return _bind(spec, attempt.pairs)


def repair_arguments(spec: ToolSpec, arguments: Mapping[str, object]) -> ToolCall | BadCall:
    """Check arguments that are already decoded, make strings of them, and restore the LaTeX in them."""
    try:
        pairs: Pairs = [(str(key), _as_value(value)) for key, value in arguments.items()]
    except (RecursionError, TypeError, ValueError):  # Too deep, odd keys, or an integer too long to print.
        return _advise(f"Every argument of `{spec.name}` must be a string.", spec)
    return _bind(spec, pairs)


def _as_value(value: object) -> Value:
    if value is None:
        return Null("null")
    if isinstance(value, str):
        return Decoded(value)
    if isinstance(value, bool | list | tuple | dict):
        return Value(json.dumps(value, ensure_ascii=False, default=str))
    return Value(str(value))


def _bind(spec: ToolSpec, pairs: Pairs) -> ToolCall | BadCall:
    names = [parameter.name for parameter in spec.parameters]
    given: dict[str, Value] = {}
    for index, (key, value) in enumerate(pairs):
        if key is None:
            if index >= len(names):
                return _advise(f"`{spec.name}` got too many arguments.", spec)
            key = names[index]
        if key not in names:
            return _advise(f"`{spec.name}` has no argument {_quote(key)}.", spec)
        if given.setdefault(key, value).source != value.source:
            return _advise(f"`{spec.name}` got different values for `{key}`.", spec)
    if missing := [f"`{name}`" for name in names if name not in given or isinstance(given[name], Null)]:
        return _advise(f"The call of `{spec.name}` is missing {' and '.join(missing)}.", spec)
    math_file = "path" in given and f"/{given['path'].text()}".strip().lower().endswith(_MATH_FILES)
    arguments = {
        p.name: given[p.name].text(p.content is Content.MATH or (p.content is Content.FILE and math_file))
        for p in spec.parameters
    }
    return ToolCall(spec.name, arguments)


def _advise(fault: str, spec: ToolSpec) -> BadCall:
    arguments = ", ".join([f'"{parameter.name}": "..."' for parameter in spec.parameters])
    return BadCall(f'{fault} Write: <tool_call>{{"name": "{spec.name}", "arguments": {{{arguments}}}}}</tool_call>')


def _quote(text: str) -> str:
    return repr(text if len(text) <= 32 else text[:32] + "...")
