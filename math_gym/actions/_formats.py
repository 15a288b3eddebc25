"""How each model family marks reasoning, calls and the ends of turns. All formats are always read.

A family is one row, which needs only the tokens that no earlier row has.
"""

from typing import NamedTuple

NAMESPACE = r"(?:[｜|]DSML[｜|] ?|\w{1,12}:)?"
"""What may stand before the name of an XML tag."""
_KEY = r"""([^<>"'\n]{0,200}+)"""
_M3 = r"\]<\]minimax\[>\["


class Format(NamedTuple):
    """Tokens are separated by spaces. In one, `*` is an optional namespace, and `｜` and `▁` also match ASCII."""

    family: str
    reasoning: str = ""
    """Pairs of an opening and a closing token."""
    is_plain_text: bool = False
    """Whether those are tags that any model writes when a prompt asks for them, and not a family's own tokens."""
    calls: str = ""
    """Tokens that only a call can follow."""
    separators: str = ""
    """Tokens between a tool's name and its arguments."""
    call_ends: str = ""
    frames: str = ""
    """Tokens that end a turn or enclose its text, and say nothing."""

    # For reasoning that is a message of its own. What ends it ends other messages too, so alone it proves nothing.
    channel: str = ""
    """What in the header of a message makes it reasoning."""
    channel_body: str = ""
    """The rest of that header."""
    channel_ends: str = ""
    """Tokens that end it, the usual one first."""
    next_message: str = ""
    """The token that follows the usual end, if the turn goes on."""
    spoken: str = ""
    """Ends of headers that name a recipient who is no tool."""
    bare_reasoning: str = ""
    """A regular expression for reasoning at the start of a text that was decoded without special tokens."""

    # For calls in tags, whose values are literal. These are regular expressions, since tags have attributes.
    function: str = ""
    """The tag that opens a call, up to the tool's name. Its first character is literal."""
    after_name: str = ""
    argument: str = ""
    """The tag that opens a value. Its one group is the parameter's name."""
    argument_end: str = ""
    function_end: str = ""


FORMATS = (
    Format(
        "Hermes, Qwen",
        reasoning="<think> </think>",
        calls="<tool_call>",
        call_ends="</tool_call>",
        frames="<|im_end|> <|endoftext|>",
    ),
    Format(
        "Qwen3-Coder",
        call_ends="</function>",
        function="<function=",
        after_name=" ?>",
        argument=rf"""<{NAMESPACE}parameter(?:=| name=)["']?{_KEY}[^<>\n]{{0,40}}+>""",
        argument_end=f"</{NAMESPACE}parameter>",
        function_end=f"</{NAMESPACE}(?:function|tool_call)>",
    ),
    Format(
        "Anthropic",
        reasoning="<thinking> </thinking> <reasoning> </reasoning>",
        is_plain_text=True,
        calls="<*function_calls>",
        function=f"<{NAMESPACE}(?:invoke|function) name=",
        function_end=f"</{NAMESPACE}invoke>",
    ),
    Format(
        "MiniCPM5",
        argument=rf"""<param name=["']{_KEY}["']>""",
        argument_end=r"</param>(?=\s*+(?:<param |</function>))",
    ),
    Format(
        "GLM",
        frames="<|user|> <|observation|>",
        argument=r"<arg_key>([^<]{0,200}+)</arg_key>\s*+<arg_value>",
        argument_end=f"</{NAMESPACE}arg_value>",
    ),
    Format(
        "DeepSeek",
        calls="<｜tool▁call▁begin｜>",
        separators="<｜tool▁sep｜>",
        call_ends="<｜tool▁call▁end｜>",
        frames="<｜end▁of▁sentence｜>",
    ),
    Format(
        "Kimi K1.5 and K2",
        reasoning="◁think▷ ◁/think▷",
        separators="<|tool_call_argument_begin|>",
        call_ends="<|tool_call_end|>",
    ),
    Format(
        "Kimi K3",
        reasoning="<|open|>think<|sep|> <|close|>think<|sep|>",
        frames="<|open|>response<|sep|> <|close|>response<|sep|> <|close|>message<|sep|> <|end_of_msg|>",
        function=r"<\|open\|>call tool=",
        after_name=r"[^<>\n]{0,40}+<\|sep\|>",
        argument=rf'<\|open\|>argument key="{_KEY}[^<>\n]{{0,40}}+<\|sep\|>',
        argument_end=r"<\|close\|>argument<\|sep\|>",
        function_end=r"<\|close\|>call<\|sep\|>",
    ),
    Format(
        "MiniMax M3",
        reasoning="<mm:think> </mm:think>",
        function=f"{_M3}<invoke name=",
        argument=rf"{_M3}<(?!tool_call>)(\w{{1,200}}+)>",
        argument_end=rf"{_M3}</(?!invoke>|tool_call>)\w{{1,200}}+>",
        function_end=f"{_M3}</(?:invoke|tool_call)>",
    ),
    Format(
        "Llama",
        calls="<|python_tag|> <|python_start|>",
        frames="<|eot_id|> <|eom_id|> <|end_of_text|> <|eot|> <|eom|>",
    ),
    Format("Mistral", reasoning="[THINK] [/THINK]", calls="[TOOL_CALLS]", separators="[ARGS]", frames="</s>"),
    Format(
        "Gemma",
        reasoning="<|channel>thought <channel|>",
        calls="<|tool_call> <start_function_call> ```tool_code ```tool_call",
        call_ends="<tool_call|>",
        frames="<eos> <end_of_turn> <turn|> <|tool_response>",
    ),
    Format(
        "gpt-oss",
        frames="<|end|> <|call|> <|return|>",
        channel="<|channel|>analysis",
        channel_body="<|message|>",
        channel_ends="<|end|> <|start|> <|call|> <|return|> <|channel|>",
        next_message="<|start|>",
        bare_reasoning=r"analysis(?=[A-Z]).*?(?:assistant(?:final|(?=commentary| to=))|\Z)",
    ),
    Format(
        "Muse",
        channel="to=self<|message|>",
        channel_ends="<|eom|> <|eot|> <|start|>",
        next_message="<|start|>",
        spoken="to=user<|message|> to=commentary<|message|>",
        bare_reasoning=r" ?to=self(?!<\|).*?(?:assistant(?: to=user|(?= to=(?!self)))|\Z)",
    ),
    Format(
        "Inkling",
        calls="<|content_invoke_tool_json|>",
        frames="<|message_model|> <|content_text|> <|end_message|> <|content_model_end_sampling|>",
        channel="<|content_thinking|>",
        channel_ends="<|end_message|>",
        next_message="<|message_model|>",
    ),
    Format(
        "Command",
        reasoning="<|START_THINKING|> <|END_THINKING|>",
        calls="<|START_ACTION|>",
        frames="<|START_RESPONSE|> <|END_RESPONSE|> <|START_TEXT|> <|END_TEXT|> <|END_OF_TURN_TOKEN|>",
    ),
    Format("Hunyuan 3", separators="<tool_sep>"),
    Format("Seed-OSS", reasoning="<seed:think> </seed:think>"),
    Format("ERNIE 5.5", reasoning="<ernie:think> </ernie:think>", frames="<|ernie:im_end|>"),
    Format("Apertus", reasoning="<|inner_prefix|> <|inner_suffix|>"),
    Format("LFM2", calls="<|tool_call_start|>"),
    Format("Nemotron", calls="<TOOLCALL>"),
    Format("Laguna", frames="</assistant>"),
    Format("SmolVLM", frames="<end_of_utterance>"),
)
