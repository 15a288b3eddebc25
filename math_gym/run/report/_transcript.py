"""An episode's messages as the parts that the page shows: problem, reasoning, text, calls and outputs.

Every part keeps its source as `before + text + after`, which is what the raw view shows.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from math_gym.actions import Content, ToolCall, ToolSpec, parse_action
from math_gym.actions._markers import CLOSERS, MARKER, kind_of
from math_gym.episode.benchmark import takes_block
from math_gym.episode.messages import CUT_OFF
from math_gym.episode.mix import Mix
from math_gym.episode.registry import benchmark_names, env_id
from math_gym.episode.tools import OPTIONAL_TOOLS, PROOF
from math_gym.run._scores import benchmark_of
from math_gym.run.records import Episode
from math_gym.run.report._overview import costs
from math_gym.run.report._privacy import Redactor

Part = dict[str, Any]

_INSTRUCTIONS = ("\n**Submission**\n- ", "\n\nTools:\n- ")
"""Where a prompt's boilerplate starts: HorizonMath's rules, or else the list of tools."""
_CALL, _CALL_END = "<tool_call>", "</tool_call>"

_benchmark = cache(benchmark_of)


def transcript(episode: Episode, redactor: Redactor) -> dict[str, Any]:
    specs = _tool_specs(episode.env)
    messages: list[dict[str, Any]] = []
    has_acted = False
    for given in episode.messages:
        message = given if isinstance(given, dict) else {"content": given}
        content = redactor.text(_as_text(message.get("content")))
        if message.get("role") == "assistant":
            role, parts, has_acted = "assistant", list(_action(message, content, specs, redactor)), True
        elif message.get("role") == "system":
            role, parts = "system", [_part("text", content)]
        elif has_acted:
            role, parts = "output", [_part("output", content)]
        else:
            role, parts = "problem", _prompt(content)
        if content or role != "output":
            messages.append({"role": role, "parts": parts})
    return {
        "messages": messages,
        "answer": redactor.text(episode.answer),
        "answerIsCode": takes_block(_benchmark(episode.env)),
        "reference": episode.reference and redactor.text(episode.reference),
        "reason": redactor.text(episode.reason),
        "costs": costs(episode),
        "finishReason": episode.finish_reason and redactor.text(episode.finish_reason),
        "groups": [f"{key} {label}" for key, label in episode.groups.items()],
    }


@cache
def _tool_specs(env: str) -> tuple[ToolSpec, ...]:
    if (benchmark := _benchmark(env)) is Mix:  # an episode doesn't record which benchmark its source is
        each = (spec for name in benchmark_names() for spec in _tool_specs(env_id(name)))
        return tuple({spec.name: spec for spec in each}.values())
    return benchmark.submit_tool, *(tool.spec for tool in (*benchmark.tools, *OPTIONAL_TOOLS.values()))


def _part(kind: str, text: str, **more: object) -> Part:
    return {"kind": kind, "text": text, **more}


def _as_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(each, dict) and "text" in each for each in value):
        return "".join(str(each["text"]) for each in value)
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _prompt(content: str) -> list[Part]:
    start = next((content.rfind(heading) for heading in _INSTRUCTIONS if heading in content), None)
    if start is None:
        return [_part("text", content)]
    return [_part("text", content[:start]), _part("instructions", content[start:].lstrip())]


def _action(message: dict[str, Any], content: str, specs: Sequence[ToolSpec], redactor: Redactor) -> Iterator[Part]:
    if reasoning := message.get("reasoning") or message.get("reasoning_content"):
        yield _part("reasoning", redactor.text(_as_text(reasoning)))
    native = message.get("tool_calls") or []
    # Beside native calls, and in a reply that was cut off, the calls in the text don't count.
    counts = not native and CUT_OFF not in message
    parts = [part for part in _split(content) if part["text"].strip() or part["kind"] != "text"]
    for part in parts:
        yield _read_call(part["text"], part["text"], specs) if counts and part["kind"] == "call" else part
    # Other model families' formats stay in the text, and are followed by what was read from them.
    if counts and not any(part["kind"] == "call" for part in parts) and (calls := _calls(content, specs)):
        yield _part("call", "", calls=calls)
    for call in native if isinstance(native, list) else [native]:
        source = redactor.text(_as_text(call.get("function", call) if isinstance(call, dict) else call))
        yield _read_call(source, f"{_CALL}{source}{_CALL_END}", specs)
    if CUT_OFF in message:
        yield _part("cut_off", redactor.text(_as_text(message[CUT_OFF])))


def _split(content: str) -> list[Part]:
    parts: list[Part] = []
    kept = position = 0
    while marker := MARKER.search(content, position):
        start, position = marker.span()
        if kind_of(marker) == "reasoning_end":  # alone, so the chat template opened the block
            parts.append(_part("reasoning", content[kept:start], after=marker[0]))
            kept = position
        elif kind_of(marker) == "reasoning" or marker[0] == _CALL:
            closer = _CALL_END if marker[0] == _CALL else CLOSERS[marker[0]]
            end = content.find(closer, position)
            end, closer = (len(content), "") if end < 0 else (end, closer)
            parts.append(_part("text", content[kept:start]))
            if marker[0] == _CALL:
                parts.append(_part("call", content[start:end] + closer))
            else:
                parts.append(_part("reasoning", content[position:end], before=marker[0], after=closer))
            kept = position = end + len(closer)
    return [*parts, _part("text", content[kept:])]


def _read_call(source: str, action: str, specs: Sequence[ToolSpec]) -> Part:
    return _part("call", source, calls=_calls(action, specs))


def _calls(action: str, specs: Sequence[ToolSpec]) -> list[dict[str, Any]]:
    """As the environment reads them. Each argument is its name, its value, and whether that is mathematics."""
    parameters = ((spec.name, each) for spec in specs for each in spec.parameters if each != PROOF)
    maths = {(tool, each.name) for tool, each in parameters if each.content is Content.MATH}
    return [
        {"name": call.name, "arguments": [[*pair, (call.name, pair[0]) in maths] for pair in call.arguments.items()]}
        for call in parse_action(action, specs)
        if isinstance(call, ToolCall)
    ]
