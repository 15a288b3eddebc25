"""Fuzz the action parser: it must not raise, take long, or lose what `tool_call` wrote. Needs `pip install atheris`."""

import time

import atheris
from harness import fuzz, rows

with atheris.instrument_imports(include=["math_gym"]):
    from math_gym import actions
    from math_gym.actions import BadCall, Content, Marker, Parameter, ToolCall, ToolSpec
    from math_gym.actions._formats import FORMATS
    from math_gym.actions._markers import CLOSERS
    from math_gym.actions._scan import Scan

CPU_SECONDS = 0.25
PARAMETERS = {
    "answer": {"answer": Content.MATH},
    "submit": {"answer": Content.MATH},
    "submit_answer": {},
    "submit_solution": {"code": Content.CODE},
    "python": {"code": Content.CODE},
    "bash": {"command": Content.CODE},
    "create_file": {"path": Content.CODE, "content": Content.FILE},
}
TOOLS = [
    ToolSpec(name, "", tuple(Parameter(key, "", content) for key, content in parameters.items()))
    for name, parameters in PARAMETERS.items()
]
TOKENS = r"""
    call: <|"|> <escape> <function_calls> <|open|> <|close|> <|sep|> ]<]minimax[>[ to=self
    <function=answer> </function> <parameter=answer> </parameter> </invoke> <arg_key> </arg_key> <arg_value>
    </arg_value> <|start|> <|channel|> <|constrain|> <|message|> <|call|> <|end|> analysis commentary assistantfinal
    to=functions.answer ``` ```json ```tool_code {"name": "arguments": "parameters": "function": "tool_calls":
    "role":"assistant" "content": "type": "text": "thinking": "message": "choices": "tool_use" "answer": "path":
    answer( answer= print( r" ''' null None true {} [] }} \" \\ \n \t \u \u000a \u000C \ud83d \ude00 \x41 \U0001f600
    \frac \neq \nu \times \to \begin{ \boxed{ \boxed .txt echo
"""
SPACED_TOKENS = ['<invoke name="answer">', '<parameter name="answer">', '"""', "\n", "\r\n"]
COLUMNS = ("reasoning", "calls", "separators", "call_ends", "frames", "channel", "channel_ends", "spoken")
FORMAT_TOKENS = [token for row in FORMATS for column in COLUMNS for token in getattr(row, column).split()]
# Forms that the cases lack, and that mutation is slow to find behind a regular expression.
MORE_SEEDS = [
    ' to=self<|message|>Hm.<|eom|><|start|>assistant to=answer<|message|><atem:invoke name="answer">',
    '<|open|>call tool="answer"<|sep|><|open|>argument key="answer"<|sep|>7<|close|>argument<|sep|>',
    ']<]minimax[>[<invoke name="answer">]<]minimax[>[<answer>7]<]minimax[>[</answer>]<]minimax[>[</invoke>',
    'analysisLet me see.assistantcommentary to=functions.answer json{"answer": "7"}',
    r"""<tool_call>{"name": "bash", "arguments": {"command": "echo '\times \neq' > answer.txt"}}</tool_call>""",
    r"""answer("\x41\\\frac12", 'more')""",
]


def check(text):
    began = time.process_time()
    calls = actions.parse_action(text, TOOLS)
    actions.last_boxed(actions.outside_reasoning(text))
    actions.restore_latex(text)
    assert isinstance(actions.repair_arguments(TOOLS[0], {"answer": text}), ToolCall)
    seconds = time.process_time() - began
    assert seconds <= CPU_SECONDS, f"{seconds:.2f} s of CPU"
    for call in calls:
        if isinstance(call, BadCall):
            assert 0 < len(call.advice) < 1000
        else:
            assert list(call.arguments) == list(PARAMETERS[call.name])
            assert all(isinstance(value, str) for value in call.arguments.values())
    # Control characters before letters are taken for damaged LaTeX on purpose.
    printable = "".join(character for character in text if character >= " ")
    for name, key in (("answer", "answer"), ("python", "code")):
        written = actions.tool_call(name, **{key: printable})
        assert actions.parse_action(written, TOOLS) == [ToolCall(name, {key: printable})], f"{name} is not read back"
    assert actions.outside_reasoning(text) == Scan(text, ()).visible_text(), (
        "a text that hides something is not scanned"
    )
    opener, closer = list(CLOSERS.items())[len(text) % len(CLOSERS)]
    if closer not in text:
        for reasoning in (opener + text, actions.open_reasoning(text, opener)):
            assert not actions.parse_action(reasoning, TOOLS), "a call inside reasoning counts"
            assert actions.final_answer(reasoning).marker is Marker.NONE, "an answer inside reasoning counts"


if __name__ == "__main__":
    seeds = [row["action"] for row in rows("tool_calls.jsonl")] + MORE_SEEDS
    fuzz(check, seeds=seeds, tokens=sorted({*TOKENS.split(), *SPACED_TOKENS, *FORMAT_TOKENS}), description=__doc__)
