"""What tools take, and what is found in a model's text."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any


class Content(Enum):
    r"""What an argument holds, which decides whether `\n` in `\neq` is LaTeX or a line break."""

    MATH = auto()
    CODE = auto()
    """Code, commands and paths: valid escapes stay escapes."""
    FILE = auto()
    """Either, by the call's `path` argument."""


@dataclass(frozen=True)
class Parameter:
    """One parameter of a tool. Every parameter is a required string.

    Args:
        name: The name by which the model passes it.
        description: What the model is told about it.
        content: What it holds, which decides how backslashes in its value are read.
    """

    name: str
    description: str
    content: Content = Content.CODE


@dataclass(frozen=True)
class ToolSpec:
    """A tool as it is described to the model.

    Args:
        name: The name by which the model calls it.
        description: What the model is told that it does.
        parameters: Its parameters, in order.
    """

    name: str
    description: str
    parameters: tuple[Parameter, ...] = ()

    def schema(self) -> dict[str, Any]:
        """The tool in OpenAI's function format."""
        properties = {p.name: {"type": "string", "description": p.description} for p in self.parameters}
        parameters = {"type": "object", "properties": properties, "required": list(properties)}
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return {"type": "function", "function": function}


@dataclass(frozen=True)
class ToolCall:
    """A call of a known tool, with exactly its parameters."""

    name: str
    arguments: dict[str, str]


@dataclass(frozen=True)
class BadCall:
    """An attempt at a call that can't be run. `advice` tells the model how to mend it."""

    advice: str
