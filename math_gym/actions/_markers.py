"""The tokens that open calls, bound reasoning and end turns, in every model family."""

import re

PREFIX = r"(?:[｜|]DSML[｜|] ?|\w{1,12}:)?"
"""What may stand before the name of an XML tag."""
NAME = r"[\w.\-]{1,200}+"
_BAR, _GAP = "[｜|]", "[▁_ ]"

_REASONING_START = r"<(?:seed:)?think>|<thinking>|<reasoning>|\[THINK]|◁think▷|<\|channel>thought"
REASONING_END = r"</(?:seed:)?think>|</thinking>|</reasoning>|\[/THINK]|◁/think▷|<channel\|>"
END_OF_TURN = (
    r"<\|(?:im_end|eot_id|eom_id|end|end_of_text|endoftext|return|call|eot|eom|user|observation)\|>"
    rf"|</s>|<eos>|<end_of_turn>|<turn\|>|<\|tool_response>|<{_BAR}end{_GAP}of{_GAP}sentence{_BAR}>"
)
END_OF_CALL = r"</tool_call>|</function>|<\|tool_call_end\|>|<｜tool▁call▁end｜>|<tool_call\|>"
SEPARATOR = rf"\[ARGS]|<{_BAR}tool{_GAP}sep{_BAR}>|<\|tool_call_argument_begin\|>"

# The group that matches names the kind of marker. The lookahead lets a search skip prose quickly.
MARKER = re.compile(
    r"(?=[<\[{◁`\n])(?:"
    r"(?P<call><tool_call>|<\|tool_call>|<start_function_call>|\[TOOL_CALLS]|<\|python_tag\|>|<\|python_start\|>"
    rf"|<\|tool_call_start\|>|<{_BAR}tool{_GAP}call{_GAP}begin{_BAR}>|<{PREFIX}function_calls>|<TOOLCALL>"
    r"|```tool_(?:code|call)\b)"
    rf"|(?P<reasoning>{_REASONING_START})"
    rf"|(?P<reasoning_end>{REASONING_END})"
    rf"|(?P<end_of_turn>{END_OF_TURN})"
    rf"""|(?P<function><function=|<{PREFIX}(?:invoke|function) name=)"""
    r"|(?P<harmony><\|(?:start|channel)\|>(?:[^<]{0,200}+<\|(?:channel|constrain)\|>){0,3}+[^<{]{0,200}+"
    r"(?:<\|message\|>)?)"
    r"""|(?P<json>(?:\[\s*+)?\{\s*+(?:["']\w{1,40}+["']|name)\s*+:)"""
    r"|(?P<fence>```)"
    rf"|(?P<line>\n(?=[ \t]*+\[?{NAME}\()))"
)


def may_hold_marker(text: str) -> bool:
    """A test that is far quicker than a search. Every marker has one of these in it."""
    return any(part in text for part in ("\n", "<", "[", "◁", "`", '"', "'", "name"))


def reasoning_closer(opener: str) -> str:
    """The token that closes a reasoning block."""
    return "<channel|>" if opener == "<|channel>thought" else f"{opener[0]}/{opener[1:]}"
