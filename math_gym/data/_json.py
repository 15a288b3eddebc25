"""JSON values, one at a time and each with its line, so that a large file is never held whole."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

Row = dict[str, Any]
"""One row of a data file, as a dictionary from the names of its columns to their values."""

_BLANK = re.compile(r"[\s\ufeff]*")
_FILLER = re.compile(r"(?:[\s\ufeff,]+|(?://|```).*)*")
_TRAILING_COMMA = re.compile(r",\s*[]}]")


def json_values(lines: Iterator[str], decoder: json.JSONDecoder, *, typed: bool) -> Iterator[tuple[int, Any]]:
    """One value after another. A file that a person may have `typed` is read more freely.

    An array around its values is looked into, and commas, `//` comments and code fences between them are passed over.
    """
    text, position, counted, line, may_open, in_array, cause = "", 0, 0, 1, typed, False, ""
    gap = _FILLER if typed else _BLANK
    # What is left over is less than one value. Reading as much again keeps the time linear when a value is huge.
    while more := "".join(islice(lines, 256 + text.count("\n", position))):
        line += text.count("\n", counted, position)
        text, position, counted = text[position:] + more, 0, 0
        while (blank := gap.match(text, position)) and (position := blank.end()) < len(text):
            line, counted = line + text.count("\n", counted, position), position
            if (may_open and text[position] == "[") or (in_array and text[position] == "]"):
                position, may_open, in_array = position + 1, False, may_open
                continue
            try:
                value, position = decoder.raw_decode(text, position)
            except json.JSONDecodeError as error:
                comma = text.rfind(",", position, error.pos + 1)
                stray = typed and error.msg.startswith(("Expecting", "Illegal")) and _TRAILING_COMMA.match(text, comma)
                if stray and comma > position and stray.end() > error.pos:
                    text = f"{text[:comma]} {text[comma + 1 :]}"
                    continue
                cause = f"{error.msg}: line {line + text[position : error.pos].count(chr(10))} column {error.colno}"
                if error.pos == len(text):  # the rest may be in the lines to come
                    break
                raise ValueError(f"the row at line {line} is not valid JSON ({cause})") from error
            except (ValueError, RecursionError) as error:
                raise ValueError(f"the row at line {line} is not valid JSON ({error})") from error
            yield line, value
            may_open = False
    if position < len(text):
        raise ValueError(f"the row at line {line} is not valid JSON ({cause})")
    if in_array:
        raise ValueError(f"it is cut short after the row at line {line}: the array is not closed")


def without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    if len(row := dict(pairs)) < len(pairs) and (keys := [key for key, value in pairs if row[key] != value]):
        raise ValueError(f"the key {keys[0]!r} has two values in one object")
    return row
