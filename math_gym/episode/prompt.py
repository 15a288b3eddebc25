"""The first observation, under each value of `prompt=`."""

from collections.abc import Sequence
from functools import lru_cache
from weakref import WeakKeyDictionary

from math_gym.actions import Marker, ToolSpec, code_blocks, has_statement_marker, outside_reasoning, tool_call
from math_gym.episode.settings import PLACEHOLDER
from math_gym.episode.source import Source
from math_gym.episode.tools import PYTHON
from math_gym.sandbox import Limits
from math_gym.task import Task

_ASKS_FOR_A_BOX = r"Please reason step by step, and put your final answer within \boxed{}."
_ASKS_FOR_CODE = "Please reason step by step, and end with your solution in a code block."
_ASKS_FOR_A_PROOF = "Please reason step by step, and end with your whole proof in a ```proof code block."
_OFFERS_PYTHON = "To run Python, write it in a ```python code block and stop, and you will be shown what it prints."
_WHICH_BLOCK = "A solution is submitted if its block prints nothing."

_instructions: WeakKeyDictionary[Source, str] = WeakKeyDictionary()


def first_observation(source: Source, task: Task, limits: Limits) -> str:
    if not source.is_plain:
        if source not in _instructions:
            _instructions[source] = instructions(source.tool_specs, source.max_turns)
        return f"{source.benchmark.prompt(task, limits)}\n\n{_instructions[source]}"
    problem = source.benchmark.plain_prompt(task, limits)
    if source.settings.prompt != "boxed":
        return source.settings.prompt.replace(PLACEHOLDER, problem)
    request = _ASKS_FOR_A_PROOF if source.benchmark.takes_proof else _ASKS_FOR_A_BOX
    request = _ASKS_FOR_CODE if source.benchmark.takes_code else request
    if source.runs_blocks:
        request += f" {_OFFERS_PYTHON} {_WHICH_BLOCK}" if source.benchmark.takes_code else f" {_OFFERS_PYTHON}"
    return f"{problem}\n\n{request}"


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


def reminder(source: Source, reply: str) -> tuple[str, str]:
    """For a reply that asks for nothing: the reason in `info`, and what the model is told."""
    if not source.is_plain:
        advice = how_to_call(source.tool_specs)
        if PYTHON.spec in source.tool_specs and any(block.is_code for block in code_blocks(outside_reasoning(reply))):
            call = tool_call(PYTHON.spec.name, code="...")
            advice = f"A code block is not run. To run Python, write:\n{call}\n{advice}"
        return "The action held no tool call.", f"No tool call was found outside reasoning. {advice}"
    if source.benchmark.takes_code:
        return "The reply held no code block.", "No solution was found outside reasoning. Write it in a code block."
    if source.benchmark.takes_proof:
        return "The reply held no proof block.", "No proof was found outside reasoning. Write it in a ```proof block."
    form = (
        r"within \boxed{}" if least_marker(source.settings.prompt) is Marker.BOX else "in the form that was asked for"
    )
    return "The reply marked no answer.", f"No final answer was found outside reasoning. Put it {form}."


@lru_cache(maxsize=64)
def least_marker(template: str) -> Marker:
    """A template that asks for `Answer:`, `####` or `<answer>`, and not for a box, may be answered that way."""
    return Marker.STATEMENT if "boxed" not in template and has_statement_marker(template) else Marker.BOX
