"""The rows of a JSON, JSON Lines, CSV or TSV file, streamed, each with its line. Every value stays text."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, takewhile
from pathlib import Path

from math_gym.data._decode import encoding_of, read_lines
from math_gym.data._json import Row, json_values, without_repeats
from math_gym.data._layout import Columns, Layout

_MOST_ROWS_ABOVE_HEADER = 50
_decoder = partial(json.JSONDecoder, parse_int=str, parse_float=str, parse_constant=lambda c: None if c == "NaN" else c)

Lines = Callable[[], Iterator[str]]
"""Reads the file from its start, each time that it is called."""
Table = tuple[Columns, Iterator[tuple[int, Row]]]
Records = Iterator[tuple[int, list[str]]]


def read_text_file(path: Path, layout: Layout) -> Table:
    lines = partial(read_lines, path, layout.encoding or encoding_of(path))
    start = "".join(islice(filter(str.strip, lines()), 3))
    is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', start)
    return _read_json(lines, layout) if is_json else _read_delimited(lines, layout)


def _read_json(lines: Lines, layout: Layout) -> Table:
    """Reads the file twice, since the choice of columns depends on the keys of every row."""
    seen: Row = {}
    count = 0
    for line, value in json_values(lines(), _decoder(object_pairs_hook=without_repeats), typed=True):
        if not isinstance(value, dict):
            raise ValueError(f"line {line} does not hold a JSON object")
        seen |= _flat(value)
        count += 1
    if not count:
        raise ValueError("it has no rows")
    lists = [key for key, value in seen.items() if value and isinstance(value, list)]
    if count == 1 and len(lists) == 1 and not layout.recognises(list(seen)):  # an object around the list of rows
        text = "".join(lines())
        if start := re.search(re.escape(json.dumps(lists[0])) + r"\s*:\s*(?=\[)", text):
            inner = text[start.end() : _decoder().raw_decode(text, start.end())[1]]
            return _read_json(partial(io.StringIO, "\n" * text.count("\n", 0, start.end()) + inner), layout)
    columns, rows = layout.match(list(seen)), json_values(lines(), _decoder(), typed=True)
    return columns, ((line, _flat(row)) for line, row in rows) if "." in "".join(columns.names) else rows


def _flat(row: Row) -> Row:
    """With a key `outer.inner` for each field of an object."""
    if dict not in map(type, row.values()):
        return row
    return {f"{key}.{name}": row[key][name] for key in row if isinstance(row[key], dict) for name in row[key]} | row


def _read_delimited(lines: Lines, layout: Layout) -> Table:
    """The header is the first row that names both columns, under any delimiter. Failing that, it is the likeliest."""
    csv.field_size_limit(2**31 - 1)
    reach = 10_000 + sum(1 for _ in takewhile(lambda line: not line.strip(" ,;|\t\r\n"), lines()))
    candidates = [
        ((layout.recognises(cells), sum(map(bool, cells)) > 1, -line), delimiter, line, cells)
        for delimiter in ",\t;|"
        # Under the wrong delimiter, a quote may seem never to close, so the lines are bounded too.
        for line, cells in islice(_records(islice(lines(), reach), delimiter), _MOST_ROWS_ABOVE_HEADER)
    ]
    if not candidates:
        raise ValueError("it has no rows")
    _, delimiter, first, header = max(candidates, key=lambda each: each[0])

    def rows() -> Iterator[tuple[int, Row]]:
        width = max(position for position, name in enumerate(header, start=1) if name)
        for line, cells in _records(islice(lines(), first - 1, None), delimiter, first, strict=True):
            if cells in (header, ["```"]):  # a repeated header, or the end of a code fence
                continue
            if len(cells) < width or any(cells[width:]):
                raise ValueError(
                    f"line {line} has {len(cells)} fields, but the header has {width}: "
                    f"give each row all its fields, and put text that holds {delimiter!r} in double quotes"
                )
            yield line, dict(zip(header, cells, strict=False))

    try:
        return layout.match(header), rows()
    except ValueError as error:
        raise ValueError(f"in the header at line {first}, {error}") from error


def _records(lines: Iterable[str], delimiter: str, first: int = 1, strict: bool = False) -> Records:
    """The rows that are not blank, numbered from line `first`. If `strict`, a stray quote is an error."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), first
    try:
        for record in reader:
            if any(cells := list(map(str.strip, record))):
                yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        advice = "put the whole field in double quotes, and double those inside it"
        raise ValueError(f"the row at line {line} has a stray or unclosed double quote ({error}): {advice}") from error
