"""From a tool call to the text of an action."""

import json


def tool_call(name: str, /, **arguments: object) -> str:
    """The action that calls a tool. Join several to make several calls in one turn."""
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments}, ensure_ascii=False)}\n</tool_call>"
