"""The rows of a Parquet, JSON or JSON Lines file."""

import json
import re
from collections.abc import Sequence
from typing import Any

from math_gym.data._fetch import fetch
from math_gym.data._sources import Source, unusable

Row = dict[str, Any]

_BLANK = re.compile(r"[\s\ufeff]*")


def read_rows(source: Source, columns: Sequence[str] = ()) -> list[Row]:
    """Fetch a file and read its rows, each of which must have a value in all of `columns`. Raises `DataError`."""
    path = fetch(source)
    try:
        rows = _parse(path.read_bytes(), is_parquet=source.path.lower().endswith(".parquet"))
        _check_shape(rows, columns)
    except (OSError, ValueError, RecursionError) as error:
        raise unusable(source, f"{path} is unreadable ({error})") from error
    return rows


def check_is_data(content: bytes) -> None:
    start = content[:200].removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if not content.strip():
        raise ValueError("it is empty")
    if start.startswith(b"version https://git-lfs"):
        raise ValueError("it is a git-lfs pointer, not the data: run `git lfs pull` in its repository")
    if start.startswith((b"<!doctype", b"<html")):
        raise ValueError("it is a web page, not the data: save the raw file")


def _parse(content: bytes, *, is_parquet: bool) -> list[Any]:
    check_is_data(content)
    return _parse_parquet(content) if is_parquet else _parse_json(content)


def _parse_parquet(content: bytes) -> list[Any]:
    import pyarrow
    import pyarrow.parquet

    try:
        # Without threads, which would outlive the read and make a later fork unsafe.
        table = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)).read(use_threads=False)
        return list(table.to_pylist())
    except pyarrow.ArrowException as error:
        raise ValueError(f"it is not a whole Parquet file: {error}") from error


def _parse_json(content: bytes) -> list[Any]:
    """One array of rows, or one row after another, whatever the file's suffix."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise ValueError(f"it is not Unicode text at byte {error.start}: save it as UTF-8") from error
    decoder = json.JSONDecoder(object_pairs_hook=without_repeats)
    values, position = [], 0
    while (blank := _BLANK.match(text, position)) and blank.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, blank.end())
        except json.JSONDecodeError as error:
            raise ValueError(f"it is not valid JSON: {error}") from error
        values.append(value)
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def without_repeats(pairs: list[tuple[str, Any]]) -> Row:
    row: Row = {}
    for key, value in pairs:
        if key in row and row[key] != value:
            raise ValueError(f"the key {key!r} has two values in one object")
        row[key] = value
    return row


def _check_shape(rows: list[Any], columns: Sequence[str]) -> None:
    if not rows:
        raise ValueError("it has no rows")
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, dict):
            raise ValueError(f"row {number} is a {type(row).__name__}, not an object")
        for column in columns:
            if row.get(column) is None:
                raise ValueError(f"row {number} has no value for {column!r}; its columns are {list(row)[:20]}")
