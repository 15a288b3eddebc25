"""The rows of a JSON, JSON Lines, CSV or TSV file, each with its line. Every value stays text."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from math_gym.data._layout import Columns, Layout
from math_gym.data._rows import Row, check_is_data, without_repeats

_BLANK = re.compile(r"[\s\ufeff]*")
_DELIMITERS = ",\t;|"
_MOST_ROWS_ABOVE_HEADER = 50

Numbered = list[tuple[int, Row]]


def read_text_file(content: bytes, suffix: str, layout: Layout) -> tuple[Columns, Numbered]:
    check_is_data(content)
    text = _decode(content).replace("\r\n", "\n").replace("\r", "\n")
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return _read_json(text, layout)
    return _read_delimited(text, layout)


def _decode(content: bytes) -> str:
    if content.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise ValueError("it is an archive or a workbook: unpack it, or save it as CSV")
    encoding = json.detect_encoding(content)  # by the byte-order mark, or by where the zero bytes are
    try:
        return content.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        # Whole UTF-8 characters elsewhere mean a damaged file, which Windows-1252 would garble.
        if encoding == "utf-8" and content.decode(errors="ignore").isascii():
            with suppress(UnicodeDecodeError):
                return content.decode("cp1252")
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise ValueError(f"line {line} is not valid {encoding}: save the file as UTF-8") from error


def _read_json(text: str, layout: Layout) -> tuple[Columns, Numbered]:
    rows = []
    for line, value in _json_values(text):
        if not isinstance(value, dict):
            raise ValueError(f"line {line} does not hold a JSON object")
        rows.append((line, _flat(value)))
    if len(rows) == 1 and not layout.recognises(list(rows[0][1])):  # an object around the list of rows
        lists = [key for key, value in rows[0][1].items() if value and isinstance(value, list)]
        if len(lists) == 1 and (start := re.search(re.escape(json.dumps(lists[0])) + r"\s*:\s*(?=\[)", text)):
            end = json.JSONDecoder().raw_decode(text, start.end())[1]
            return _read_json("\n" * text.count("\n", 0, start.end()) + text[start.end() : end], layout)
    if not rows:
        raise ValueError("it has no rows")
    return layout.match(list(dict.fromkeys(name for _, row in rows for name in row))), rows


def _json_values(text: str) -> Iterator[tuple[int, Any]]:
    """The items of one array, or one value after another."""
    decoder = json.JSONDecoder(
        object_pairs_hook=without_repeats,
        parse_int=str,
        parse_float=str,
        parse_constant=lambda name: None if name == "NaN" else name,
    )

    def after_blanks(position: int) -> int:
        return blank.end() if (blank := _BLANK.match(text, position)) else position

    position, counted, line = after_blanks(0), 0, 1
    if in_array := text.startswith("[", position):
        position = after_blanks(position + 1)
    while position < len(text):
        if in_array and text[position] == "]":
            in_array, position = False, after_blanks(position + 1)
            continue
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the row at line {line} is not valid JSON ({error})") from error
        yield line, value
        position = after_blanks(position)
        if text.startswith(",", position):
            position = after_blanks(position + 1)
    if in_array:
        raise ValueError(f"it is cut short after the row at line {line}: the array is not closed")


def _flat(row: Row) -> Row:
    """With a key `outer.inner` for each field of an object."""
    inner = {
        f"{key}.{name}": each for key, value in row.items() if isinstance(value, dict) for name, each in value.items()
    }
    return inner | row


def _read_delimited(text: str, layout: Layout) -> tuple[Columns, Numbered]:
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), 2**31 - 1)))
    delimiter, header_line, header = _header(text, layout)
    try:
        columns = layout.match(header)
    except ValueError as error:
        raise ValueError(f"in the header at line {header_line}, {error}") from error
    width = max(position for position, name in enumerate(header, start=1) if name)
    rows = []
    for line, cells in _records(text, delimiter, strict_from=header_line):
        if line <= header_line or cells == header:
            continue
        if len(cells) < width or any(cells[width:]):
            raise ValueError(
                f"line {line} has {len(cells)} fields, but the header has {width}: "
                f"give each row all its fields, and put text that holds {delimiter!r} in double quotes"
            )
        rows.append((line, dict(zip(header, cells, strict=False))))
    return columns, rows


def _header(text: str, layout: Layout) -> tuple[str, int, list[str]]:
    """The first row that names both columns, under any delimiter. Failing that, the likeliest, for the message."""
    candidates = [
        (delimiter, line, cells)
        for delimiter in _DELIMITERS
        for line, cells in islice(_records(text, delimiter, strict_from=None), _MOST_ROWS_ABOVE_HEADER)
    ]
    if not candidates:
        raise ValueError("it has no rows")
    return max(candidates, key=lambda each: (layout.recognises(each[2]), sum(map(bool, each[2])) > 1, -each[1]))


def _records(text: str, delimiter: str, strict_from: int | None) -> Iterator[tuple[int, list[str]]]:
    """Rows that are not blank. With `strict_from`, they start at that line, and a stray quote is an error."""
    skipped = (strict_from or 1) - 1
    lines = islice(io.StringIO(text), skipped, None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict_from is not None)
    line = skipped + 1
    try:
        for record in reader:
            if any(cells := [cell.strip() for cell in record]):
                yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"the row at line {line} has a stray or unclosed double quote ({error}): "
            "put the whole field in double quotes, and double those inside it"
        ) from error
