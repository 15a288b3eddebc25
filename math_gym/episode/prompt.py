"""The end of every first observation: the tools, how to call them, and the turn limit."""

from collections.abc import Sequence

from math_gym.actions import ToolSpec, tool_call


def instructions(specs: Sequence[ToolSpec], max_turns: int) -> str:
    """`specs` starts with the tool that submits."""
    listing = [f"- {spec.name}({', '.join(p.name for p in spec.parameters)}): {spec.description}" for spec in specs]
    turns = "You have 1 turn." if max_turns == 1 else f"You have {max_turns} turns, and must submit within them."
    if max_turns == 1 and len(specs) > 1:
        turns += " Write all the calls that you need in this one message, and they will run in order."
    return "\n".join(["Tools:", *listing, "", how_to_call(specs), "", turns])


def how_to_call(specs: Sequence[ToolSpec]) -> str:
    submit = specs[0]
    lead = "To submit, write:" if len(specs) == 1 else "Every tool is called in the same way. To submit, write:"
    return f"{lead}\n{tool_call(submit.name, **{parameter.name: '...' for parameter in submit.parameters})}"
