"""What a reply asks an environment to do: make calls, run a code block, or submit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from math_gym.actions import (
    BadCall,
    Block,
    Marker,
    ToolCall,
    code_blocks,
    final_answer,
    is_committed,
    open_reasoning,
    outside_reasoning,
    parse_action,
)
from math_gym.episode.prompt import least_marker
from math_gym.episode.source import Source

_PRINTS = re.compile(r"^[^#\n]*?\bprint *\(", re.MULTILINE)


@dataclass(frozen=True)
class Submission:
    """An answer, a program or a proof that is submitted with no call."""

    text: str


Request = Sequence[ToolCall | BadCall] | Block | Submission


def read(reply: str, source: Source, *, takes_boxes: bool, is_last_turn: bool) -> Request:
    """A reply that asks for nothing gives no calls. Under a plain prompt, a box submits whatever `takes_boxes` says."""
    text = open_reasoning(reply) if source.settings.opens_reasoning else reply
    if source.runs_blocks and (request := _up_to_first_block(text, source, is_last_turn)):
        return request
    calls = parse_action(text, source.tool_specs)
    # While turns remain, a broken call is better mended than passed over for a box in the text around it.
    if any(isinstance(call, ToolCall) for call in calls) or (calls and not is_last_turn):
        return calls
    if source.benchmark.takes_code:
        submission = _last_block(text, source) if source.is_plain else None
    elif source.benchmark.takes_proof:
        # While turns remain and there is a tool to check it with, a block may be a draft.
        submission = _last_block(text, source) if source.is_plain or (takes_boxes and is_last_turn) else None
    else:
        submission = _marked(text, source) if source.is_plain or takes_boxes else None
    return submission or (source.runs_blocks and _block_at_the_end(text)) or calls


def _up_to_first_block(text: str, source: Source, is_last_turn: bool) -> Request | None:
    """What follows a block was written without its output, so it doesn't count."""
    visible = outside_reasoning(text)
    block = next((each for each in code_blocks(visible) if each.is_python), None)
    if block is None:
        return None
    before = visible[: block.start]
    if calls := parse_action(before, source.tool_specs):
        # The last call may hold the block as an argument.
        return calls if isinstance(calls[-1], ToolCall) else None
    if source.benchmark.takes_proof:
        return (is_last_turn and _last_block(text, source)) or block
    if not source.benchmark.takes_code:
        return _marked(before, source, goes_on=True) or block
    if is_last_turn:
        return _last_block(text, source)
    is_final = source.benchmark.is_solution(block.code) and not _PRINTS.search(block.code)
    return Submission(block.code) if is_final else block


def _marked(text: str, source: Source, goes_on: bool = False) -> Submission | None:
    least = least_marker(source.settings.prompt) if source.is_plain else Marker.BOX
    if least is Marker.BOX and "box" not in text:  # the search for a statement is the slow part of reading
        return None
    answer = final_answer(text)
    is_marked = answer.marker >= least and (not goes_on or is_committed(answer, text))
    return Submission(answer.text) if is_marked else None


def _last_block(text: str, source: Source) -> Submission | None:
    blocks = list(code_blocks(outside_reasoning(text)))
    if source.benchmark.takes_proof:
        # A model may label a proof as any language that it resembles.
        blocks = [block for block in blocks if not block.is_python]
        fallback = [block for block in blocks if block.language == "proof"]
        blocks = fallback or blocks
    else:
        blocks = fallback = [block for block in blocks if block.is_code] or blocks
    blocks = [block for block in blocks if source.benchmark.is_solution(block.code)] or fallback
    return Submission(blocks[-1].code) if blocks else None


def _block_at_the_end(text: str) -> Block | None:
    """A model that stops to see a block's output may still be reasoning."""
    return next((block for block in code_blocks(text) if block.is_python and block.ends(text)), None)
