"""From a tool call to the text of an action."""

import json
import re

# A line that starts with `u` would be read as \nu. Escaping the letter too says that the line break is meant.
_LOOKS_LIKE_LATEX = re.compile(r"\\\\|(\\n(?=(?:[eiu]|eg)(?![a-zA-Z]))|\\t(?=o(?![a-zA-Z])|an [a-z]{2})|\\r(?=m\b))(.)")


def tool_call(name: str, /, **arguments: object) -> str:
    """Write a tool call as text that `env.step` accepts. Join several to make several calls in one turn.

    Args:
        name: The tool's name, such as `"answer"` or `"python"`.
        arguments: The tool's arguments, such as `answer="70"`.
    """
    call = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
    call = _LOOKS_LIKE_LATEX.sub(lambda match: f"{match[1]}\\u{ord(match[2]):04x}" if match[1] else match[0], call)
    return f"<tool_call>\n{call}\n</tool_call>"
