"""JSON values, one at a time and each with its line, so that a large file is never held whole."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

Row = dict[str, Any]
"""One row of a data file, as a dictionary from the names of its columns to their values."""

_BLANK = re.compile(r"[\s\ufeff]*")
_COMMA = re.compile(r"[\s\ufeff]*,?[\s\ufeff]*")


def json_values(lines: Iterator[str], decoder: json.JSONDecoder, *, unpack: bool) -> Iterator[tuple[int, Any]]:
    """One value after another. With `unpack`, commas may part them, and an array around them is looked into."""
    text, position, counted, line, may_open, in_array = "", 0, 0, 1, unpack, False
    # What is left over is less than one value. Reading as much again keeps the time linear when a value is huge.
    while more := "".join(islice(lines, 256 + text.count("\n", position))):
        line += text.count("\n", counted, position)
        text, position, counted, unfinished = text[position:] + more, 0, 0, None
        gap = _COMMA if unpack and not may_open else _BLANK
        while (blank := gap.match(text, position)) and (position := blank.end()) < len(text):
            line, counted = line + text.count("\n", counted, position), position
            if (may_open and text[position] == "[") or (in_array and text[position] == "]"):
                position, may_open, in_array, gap = position + 1, False, may_open, _BLANK
                continue
            try:
                value, position = decoder.raw_decode(text, position)
            except (ValueError, RecursionError) as error:
                cause = str(error)
                if isinstance(error, json.JSONDecodeError):
                    cause = f"{error.msg}: line {line + text.count(chr(10), position, error.pos)} column {error.colno}"
                unfinished = ValueError(f"the row at line {line} is not valid JSON ({cause})")
                if getattr(error, "pos", 0) < len(text):
                    raise unfinished from error
                break
            yield line, value
            may_open, gap = False, _COMMA if unpack else _BLANK
    if position < len(text) and unfinished:
        raise unfinished
    if in_array:
        raise ValueError(f"it is cut short after the row at line {line}: the array is not closed")


def without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    if len(row := dict(pairs)) < len(pairs) and (keys := [key for key, value in pairs if row[key] != value]):
        raise ValueError(f"the key {keys[0]!r} has two values in one object")
    return row
