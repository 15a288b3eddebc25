"""From what a trainer or a server has already decoded to the text of an action."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from math_gym.actions._arguments import repair_arguments
from math_gym.actions._types import ToolCall, ToolSpec
from math_gym.actions._write import tool_call


def call_action(specs: Sequence[ToolSpec], name: str, arguments: Mapping[str, Any]) -> str:
    """With numbers as text and LaTeX restored. A bad call stays bad, so that the environment says how to mend it."""
    spec = next((each for each in specs if each.name == name), None)
    call = spec and repair_arguments(spec, arguments)
    if isinstance(call, ToolCall):
        return tool_call(name, **call.arguments)
    return f"<tool_call>{json.dumps({'name': name, 'arguments': arguments}, default=str)}</tool_call>"
