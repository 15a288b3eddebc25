"""From a model's text to tool calls."""

from math_gym.actions._types import BadCall, Content, Parameter, ToolCall, ToolSpec
from math_gym.actions._write import tool_call

__all__ = ["BadCall", "Content", "Parameter", "ToolCall", "ToolSpec", "tool_call"]
