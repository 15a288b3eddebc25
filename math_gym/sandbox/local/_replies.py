"""Reads a worker's reply. Model code could have written it, so nothing about it is assumed."""

import json
import math
from typing import Any

from math_gym.sandbox._types import Outcome, Result
from math_gym.sandbox.guest.protocol import MAX_MESSAGE_CHARACTERS

_MAX_DEPTH = 200  # deeper values would overflow the stack of whoever pickles or walks them


def read_reply(line: bytes | bytearray, output: str, output_chars: int) -> tuple[Result, bool]:
    """The result, and whether its worker can go on."""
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
