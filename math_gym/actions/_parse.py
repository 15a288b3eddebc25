"""What a model's text says: its calls, its text outside reasoning, its boxed answer."""

import re
from collections.abc import Sequence

from math_gym.actions._arguments import resolve
from math_gym.actions._scan import Scan
from math_gym.actions._types import BadCall, ToolCall, ToolSpec

_UNBRACED = re.compile(r"-?\d+(?:\.\d+)?|\\[a-zA-Z]+(?:\{[^{}]*+\})*+|[a-zA-Z](?![a-zA-Z])")
# The command alone, as in "put it in \boxed and stop", is no box.
_BOX = re.compile(r"\\(?:boxed|fbox|framebox)(?![a-zA-Z])\s*+(?=\{|\Z|-?\d|\\[a-zA-Z]|[a-zA-Z](?![a-zA-Z]))")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)


def parse_action(text: str, tools: Sequence[ToolSpec]) -> list[ToolCall | BadCall]:
    """Every attempt at a call outside reasoning, in order. Never raises, and takes linear time."""
    specs = {tool.name: tool for tool in tools}
    return [resolve(attempt, specs) for attempt in Scan(text, specs).attempts]


def outside_reasoning(text: str) -> str:
    """The text without reasoning and end-of-turn tokens. A chat message in JSON gives its content."""
    return Scan(text, ()).visible_text()


def last_boxed(text: str) -> str | None:
    r"""The content of the last `\boxed{}`, the innermost if they nest. None if there is none, or it is cut off."""
    start = max((box.end() for box in _BOX.finditer(text)), default=None)
    if start is None:
        return None
    if token := _UNBRACED.match(text, start):
        return token[0]
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return text[start + 1 : brace.start()]
    return None
