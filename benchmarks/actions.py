"""How parsing compares with `json.loads` on a plain call, and how it grows on hostile actions.

Exits with 1 if an action four times as long takes over ten times as long (quadratic growth would be sixteen).
"""

import json
import sys
import time
from functools import partial
from timeit import repeat

from math_gym.actions import Content, Parameter, ToolSpec, final_answer, parse_action, tool_call

TOOLS = [ToolSpec("answer", "", (Parameter("answer", "", Content.MATH),))]
MIB = 2**20
VALUE = '<tool_call>{"name": "answer", "arguments": {"answer": '
# A start, and a unit that is repeated after it.
HOSTILE = [
    ("", "Some prose, with $x^{2}$.\n"),
    ("", tool_call("answer", answer="1")),
    ("", "<tool_call>"),
    ("", "<tool_call>["),
    ("", '{"a":'),
    ("", '{"a":"'),
    ("", '{"a":\''),
    ("", '{"a":<|"|>'),
    ("", '{"a":<escape></think>'),
    ("", "<think>"),
    ("", "</think>"),
    ("", "<|channel|>"),
    ("", "<function=a><parameter=b>"),
    ("", "<function=a><parameter=b></function>"),
    ("", "answer(1)\n"),
    ("", "answer(x\n"),
    ("", "</think>answer(x "),
    ("", "answer('\n"),
    ("", "\n"),
    ("", "[ "),
    ("", "\\boxed{"),
    ("\\boxed{", "{"),
    ("", "\\boxed{1} or "),
    ("", "The answer is "),
    ("", "```a "),
    (VALUE + "[", "[],"),
    (VALUE, "9"),
    (VALUE + '"', "\\n"),
]


def seconds(start: str, unit: str, size: int) -> float:
    text = start + unit * (size // len(unit)) + ('"}}' if start.endswith('"') else "")
    began = time.process_time()
    parse_action(text, TOOLS)
    final_answer(text)
    return time.process_time() - began


def main() -> int:
    action = tool_call("answer", answer="204")
    ours, peer = (
        min(repeat(run, number=1000, repeat=9)) * 1000
        for run in (partial(parse_action, action, TOOLS), partial(json.loads, action.splitlines()[1]))
    )
    print(f"A plain call: {ours:.0f} µs, {ours / peer:.0f} times json.loads of its JSON")
    worst = 0.0
    for start, unit in HOSTILE:
        small, large = seconds(start, unit, MIB), seconds(start, unit, 4 * MIB)
        growth = large / max(small, 0.01)
        worst = max(worst, growth)
        print(f"{(start[-8:] + unit)[:40]!r:48} 4 MiB: {large:5.2f} s, {growth:4.1f} times 1 MiB", flush=True)
    return int(worst > 10)


if __name__ == "__main__":
    sys.exit(main())
