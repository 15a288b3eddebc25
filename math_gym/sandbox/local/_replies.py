"""Reads a worker's reply. Model code could have written it, so nothing about it is assumed."""

import json
import math
from typing import Any

from math_gym.sandbox._types import Outcome, Result
from math_gym.sandbox.guest.protocol import MAX_MESSAGE_CHARACTERS

_MAX_DEPTH = 200  # deeper values would overflow the stack of whoever pickles or walks them
_MAX_VALUES = 1 << 20  # each costs memory, and time in which no other thread of the host runs


def read_reply(line: bytes | bytearray, output: str, output_chars: int) -> tuple[Result, bool]:
    """The result, and whether its worker can go on."""
    if _has_too_many_values(line):
        message = f"The result is over the limit of {_MAX_VALUES:,} values."
        return Result(Outcome.LIMIT, output=output, message=message), False
    try:
        reply = json.loads(line.decode(), parse_float=_finite, parse_constant=_finite)
        _check_depth(reply)
        outcome = Outcome(reply["outcome"])
        message = _text(reply["message"], MAX_MESSAGE_CHARACTERS)
        output = _text(reply.get("output", output), output_chars)
    except (ValueError, TypeError, KeyError, RecursionError):
        return Result(Outcome.CRASHED, output=output, message="The code sent a result that can't be read."), False
    if outcome is Outcome.OK:
        return Result(outcome, reply.get("value"), output), not reply.get("restart")
    return Result(outcome, output=output, message=message or "The code failed."), not reply.get("restart")


def _has_too_many_values(line: bytes | bytearray) -> bool:
    """Counted without parsing: outside the strings, a bracket or a comma comes before each value."""
    if len(line) <= _MAX_VALUES or _count_marks(line) <= _MAX_VALUES:
        return False
    plain = bytes(line).replace(b"\\\\", b"").replace(b'\\"', b"")
    if plain.count(b'"') > 4 * _MAX_VALUES:  # more than a key and a string for each
        return True
    return _count_marks(b"".join(plain.split(b'"')[::2])) > _MAX_VALUES


def _count_marks(text: bytes | bytearray) -> int:
    return sum(map(text.count, b"[{,"))


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _text(value: object, limit: int) -> str:
    if not isinstance(value, str):
        raise TypeError(type(value))
    return value[:limit].encode(errors="replace").decode()


def _check_depth(value: Any) -> None:
    level = [value] if type(value) in (list, dict) else []
    for _ in range(_MAX_DEPTH + 1):
        level = [
            item
            for container in level
            for item in (container.values() if type(container) is dict else container)
            if type(item) in (list, dict)
        ]
        if not level:
            return
    raise ValueError("nested too deeply")
