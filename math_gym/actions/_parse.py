"""What a model's text says: its calls, and its text outside reasoning."""

from collections.abc import Sequence

from math_gym.actions._arguments import resolve
from math_gym.actions._scan import attempts, visible_text
from math_gym.actions._types import BadCall, ToolCall, ToolSpec


def parse_action(text: str, tools: Sequence[ToolSpec]) -> list[ToolCall | BadCall]:
    """Find every tool call that a model's text makes outside its reasoning, in order.

    A call that can't be run is returned as a `BadCall`. No text makes it raise, and it takes linear time.

    Args:
        text: What the model wrote.
        tools: The tools that it may call.
    """
    specs = {tool.name: tool for tool in tools}
    return [resolve(attempt, specs) for attempt in attempts(text, specs)]


def outside_reasoning(text: str) -> str:
    """The text without reasoning and end-of-turn tokens. A chat message in JSON gives its content."""
    return visible_text(text)
