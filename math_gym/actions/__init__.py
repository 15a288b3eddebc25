"""From a model's text to its tool calls or its final answer."""

from math_gym.actions._arguments import repair_arguments
from math_gym.actions._blocks import STOP_STRINGS, Block, bare_code, code_blocks
from math_gym.actions._boxes import last_boxed
from math_gym.actions._decoded import call_action
from math_gym.actions._escapes import restore_latex
from math_gym.actions._final import FinalAnswer, Marker, final_answer, is_committed
from math_gym.actions._opened import after_reasoning, ends_in_reasoning, last_opener, open_reasoning
from math_gym.actions._parse import outside_reasoning, parse_action
from math_gym.actions._solutions import solution_answer
from math_gym.actions._statements import has_statement_marker
from math_gym.actions._types import BadCall, Content, Parameter, ToolCall, ToolSpec
from math_gym.actions._unmarked import readings
from math_gym.actions._write import tool_call

__all__ = [
    "STOP_STRINGS",
    "BadCall",
    "Block",
    "Content",
    "FinalAnswer",
    "Marker",
    "Parameter",
    "ToolCall",
    "ToolSpec",
    "after_reasoning",
    "bare_code",
    "call_action",
    "code_blocks",
    "ends_in_reasoning",
    "final_answer",
    "has_statement_marker",
    "is_committed",
    "last_boxed",
    "last_opener",
    "open_reasoning",
    "outside_reasoning",
    "parse_action",
    "readings",
    "repair_arguments",
    "restore_latex",
    "solution_answer",
    "tool_call",
]
