"""How parsing compares with `json.loads` on a plain call, and how it grows on hostile actions.

Given JSON Lines files of `response` or `solution`, it also compares reading those with Math-Verify's `parse`.
Exits with 1 if an action four times as long takes over ten times as long (quadratic growth would be sixteen).
"""

import json
import sys
import time
from functools import partial
from pathlib import Path
from timeit import repeat

import math_verify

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
    ("", "<|content_thinking|>"),
    (" to=self", "assistant to=self"),
    ("", '<|open|>call tool="a"<|sep|><|open|>argument key="b"<|sep|>'),
    ("", ']<]minimax[>[<invoke name="a">]<]minimax[>[<b>'),
    ("<function=a><parameter=b>", "\n<arg_key>c</arg_key> "),
    ("\\boxed{1}", "wait"),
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


def read(text: str) -> None:
    parse_action(text, TOOLS)
    final_answer(text)


def compare_on(path: Path) -> None:
    rows = map(json.loads, path.read_bytes().splitlines())
    texts = [row["response"] if "response" in row else row["solution"] for row in rows]
    # The peer runs once, since it caches what it has parsed.
    ours, peer = (
        min(repeat(lambda run=run: list(map(run, texts)), timer=time.process_time, number=1, repeat=times))
        for run, times in ((read, 5), (partial(math_verify.parse, parsing_timeout=None), 1))
    )
    print(f"{path.name}: {ours / len(texts) * 1e6:.0f} µs a response, {peer / ours:.0f} times as quick as Math-Verify")


def seconds(start: str, unit: str, size: int) -> float:
    text = start + unit * (size // len(unit)) + ('"}}' if start.endswith('"') else "")
    began = time.process_time()
    read(text)
    return time.process_time() - began


def main() -> int:
    action = tool_call("answer", answer="204")
    ours, peer = (
        min(repeat(run, timer=time.process_time, number=1000, repeat=9)) * 1000
        for run in (partial(parse_action, action, TOOLS), partial(json.loads, action.splitlines()[1]))
    )
    print(f"A plain call: {ours:.0f} µs, {ours / peer:.0f} times json.loads of its JSON")
    for path in sys.argv[1:]:
        compare_on(Path(path))
    worst = 0.0
    for start, unit in HOSTILE:
        small, large = seconds(start, unit, MIB), seconds(start, unit, 4 * MIB)
        growth = large / max(small, 0.01)
        worst = max(worst, growth)
        print(f"{(start[-8:] + unit)[:40]!r:48} 4 MiB: {large:5.2f} s, {growth:4.1f} times 1 MiB", flush=True)
    return int(worst > 10)


if __name__ == "__main__":
    sys.exit(main())
