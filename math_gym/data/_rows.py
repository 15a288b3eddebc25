"""All the rows of a pinned file, and a digest of them that stays the same however the file was saved."""

import hashlib
import json
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from math_gym.data._decode import checked_start, encoding_of, read_lines
from math_gym.data._fetch import fetch
from math_gym.data._json import Row, json_values, without_repeats
from math_gym.data._sources import DataWarning, GitHubFile, HubFile, unusable


def read_rows(source: HubFile | GitHubFile, columns: Sequence[str] = ()) -> list[Row]:
    """Fetches a pinned Parquet, JSON or JSON Lines file, and returns its rows as dictionaries.

    Use it for a small file from which you build the tasks yourself. `open_tasks` builds them for you.

    Args:
        source: The file to read.
        columns: The columns in which every row must have a value.

    Raises:
        DataError: The file can't be fetched or read, has no rows, or lacks a value in one of `columns`.
    """
    path = fetch(source)
    try:
        checked_start(path)
        if not (rows := _parquet_rows(path) if source.path.lower().endswith(".parquet") else _json_rows(path)):
            raise ValueError("it has no rows")
        for number, row in enumerate(rows, start=1):
            if not isinstance(row, dict):
                raise ValueError(f"row {number} is a {type(row).__name__}, not an object")
            if missing := [column for column in columns if row.get(column) is None]:
                raise ValueError(f"row {number} has no value for {missing[0]!r}; its columns are {list(row)[:20]}")
    except (OSError, ValueError) as error:
        raise unusable(source, f"{path} is unreadable ({error})") from error
    return rows


def _parquet_rows(path: Path) -> list[Any]:
    import pyarrow.parquet

    try:
        # Without threads, which would outlive the read and make a later fork unsafe.
        return list(pyarrow.parquet.ParquetFile(path, pre_buffer=False).read(use_threads=False).to_pylist())
    except pyarrow.ArrowException as error:
        raise ValueError(f"it is not a whole Parquet file: {error}") from error


def _json_rows(path: Path) -> list[Any]:
    """One array of rows, or one row after another, whatever the file's suffix."""
    if (encoding := encoding_of(path)) == "Windows-1252":  # no published file is, so this copy was altered
        raise ValueError("it is not Unicode text: save it as UTF-8")
    decoder = json.JSONDecoder(object_pairs_hook=without_repeats)
    values = [value for _, value in json_values(read_lines(path, encoding), decoder, typed=False)]
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def check_fingerprint(name: str, rows: Iterable[object], expected: str | None) -> str:
    """Returns a short digest of some rows, and gives a `DataWarning` if it is not the one expected.

    Args:
        name: What to call the data in the warning.
        rows: Values that can be written as JSON. Their order counts, but the order of a dictionary's keys doesn't.
        expected: The digest of the rows that the benchmark's scores are reported on, or None to check nothing.
    """
    digest = hashlib.sha256()
    for row in rows:
        digest.update(json.dumps(row, sort_keys=True, separators=(",", ":"), default=str).encode() + b"\n")
    if expected not in (None, actual := digest.hexdigest()[:16]):
        message = f"The rows of {name} differ from the pinned ones: their fingerprint is {actual}, not {expected}."
        warnings.warn(f"{message} Scores may not be comparable with others'.", DataWarning, stacklevel=2)
    return actual
