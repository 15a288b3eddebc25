"""The rows of a JSON, JSON Lines, CSV or TSV file, streamed, each with its line."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from math_gym.data._cells import is_chat
from math_gym.data._decode import encoding_of, read_lines
from math_gym.data._json import Row, json_values, without_repeats
from math_gym.data._layout import Layout

_MOST_ROWS_ABOVE_HEADER = 50

Lines = Callable[[], Iterator[str]]
"""Reads the file from its start, each time that it is called."""
Records = Iterator[tuple[int, list[str]]]


class Table(NamedTuple):
    names: list[str]
    """Of the columns, with `outer.inner` for each field of an object."""
    rows: Iterator[tuple[int, Row]]
    unit: str = "line"
    """What the number beside each row counts."""
    header: int | None = None
    """The line of the names, if they have one."""


class _Decimal(float):
    """A number that prints as it was written, since an answer's digits count."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


_decoder = partial(
    json.JSONDecoder,
    parse_int=lambda text: int(text) if len(text) < 600 and text != "-0" else text,
    parse_float=_Decimal,
    parse_constant=lambda name: None if name == "NaN" else name,
)


def read_text_file(path: Path, layout: Layout) -> Table:
    lines = partial(read_lines, path, layout.encoding or encoding_of(path))
    return _read_json(lines, layout) if holds_json(path, lines) else _read_delimited(lines, layout)


def holds_json(path: Path, lines: Lines) -> bool:
    start = "".join(islice(filter(str.strip, lines()), 4))
    return path.suffix.lower() in (".json", ".jsonl", ".ndjson") or bool(re.match(r'\s*(\[\s*){0,2}\{\s*"', start))


def json_rows(lines: Lines, decoder: json.JSONDecoder) -> Iterator[tuple[int, Any]]:
    """The values that stand one after another, or in one array, each with its line."""
    return json_values(lines(), decoder, typed=not _has_arrays_as_rows(lines))


def is_one_array(lines: Lines) -> bool:
    first = next((line for line in map(str.strip, lines()) if line and not line.startswith(("//", "```"))), "")
    return first.startswith("[") and not _has_arrays_as_rows(lines)


def _has_arrays_as_rows(lines: Lines) -> bool:
    first, second, *_ = *map(str.strip, islice(filter(str.strip, lines()), 2)), "", ""
    return first.endswith("]") and second.startswith("[")


def _read_json(lines: Lines, layout: Layout) -> Table:
    """Reads the file twice, since the choice of columns depends on the keys of every row."""
    seen: Row = {}
    count = 0
    for _, row in _objects(lines, _decoder(object_pairs_hook=without_repeats)):
        seen |= _flat(row)
        count += 1
    if not count:
        raise ValueError("it has no rows")
    if count == 1 and (rows := _rows_within(row, layout)):
        names = dict.fromkeys(name for row in rows for name in _flat(row))
        return Table(list(names), enumerate(rows, start=1), "row")
    lists = [key for key, value in row.items() if isinstance(value, list) and value and _is_row(value[0], layout)]
    if count == 1 and len(lists) == 1 and layout.recognises(list(seen)) < 2:  # an object around the list of rows
        text = "".join(lines())
        if start := re.search(re.escape(json.dumps(lists[0])) + r"\s*:\s*(?=\[)", text):
            inner = text[start.end() : _decoder().raw_decode(text, start.end())[1]]
            return _read_json(partial(io.StringIO, "\n" * text.count("\n", 0, start.end()) + inner), layout)
    return Table(list(seen), _objects(lines, _decoder()))


def _objects(lines: Lines, decoder: json.JSONDecoder) -> Iterator[tuple[int, Row]]:
    for line, value in json_rows(lines, decoder):
        if isinstance(value, dict):
            yield line, value
        elif is_chat(value):  # in Open-Reasoner-Zero's files, the assistant's message holds the reference
            truth = value[-1].get("ground_truth")
            truth = truth.get("value") if isinstance(truth, dict) else truth
            yield line, {"messages": value} | ({} if truth is None else {"ground_truth": truth})
        else:
            raise ValueError(f"line {line} does not hold a JSON object")


def _is_row(value: object, layout: Layout) -> bool:
    """A message of a chat is not one."""
    return isinstance(value, dict) and (not is_chat([value]) or layout.recognises(list(_flat(value))) == 2)


def _rows_within(whole: Row, layout: Layout) -> list[Row] | None:
    """The rows of a file that is one object, as pandas writes it: by column, by index, or split."""
    names, values = list(whole), list(whole.values())
    keyed = {name: column for name, column in whole.items() if isinstance(column, dict) and "text" not in column}
    listed = {name: column for name, column in whole.items() if isinstance(column, list) and not is_chat(column)}
    if all(isinstance(whole.get(key), list) for key in ("columns", "data")):
        if all(isinstance(row, list) and len(row) == len(whole["columns"]) for row in whole["data"]):
            return [dict(zip(map(str, whole["columns"]), row, strict=True)) for row in whole["data"]]
    elif layout.recognises(names) < 2:
        if values and all(isinstance(row, dict) and layout.recognises(list(_flat(row))) for row in values):
            return values
    elif layout.recognises(list(keyed)) == 2:
        keys = dict.fromkeys(key for column in keyed.values() for key in column)
        return [{name: column.get(key) for name, column in keyed.items()} for key in keys]
    elif layout.recognises(list(listed)) == 2 and any(
        len(listed[name]) > 1 for name in listed if layout.recognises([name])
    ):
        lengths = {name: len(column) for name, column in listed.items()}
        if len(set(lengths.values())) > 1:
            raise ValueError(f"its columns differ in length: {lengths}")
        return [dict(zip(listed, row, strict=True)) for row in zip(*listed.values(), strict=True)]
    return None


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

    return Table(header, rows(), header=first)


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
