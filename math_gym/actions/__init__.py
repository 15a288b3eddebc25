"""From a model's text to tool calls."""

from math_gym.actions._arguments import repair_arguments
from math_gym.actions._escapes import restore_latex
from math_gym.actions._parse import last_boxed, outside_reasoning, parse_action
from math_gym.actions._types import BadCall, Content, Parameter, ToolCall, ToolSpec
from math_gym.actions._write import tool_call

__all__ = [
    "BadCall",
    "Content",
    "Parameter",
    "ToolCall",
    "ToolSpec",
    "last_boxed",
    "outside_reasoning",
    "parse_action",
    "repair_arguments",
    "restore_latex",
    "tool_call",
]
