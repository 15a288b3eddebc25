"""Rows that are in memory, saved in the cache under their hash, so that other processes can be told their name."""

import hashlib
import json
import uuid
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from math_gym.data._sources import cache_folder
from math_gym.errors import DataError

_BATCH_ROWS = 8192


def spill_rows(rows: Iterable[object]) -> str:
    """As JSON Lines, since a column's values need not have one type."""

    def write(path: Path) -> None:
        encode = json.JSONEncoder(default=_as_json).encode
        with path.open("w", encoding="ascii", newline="\n") as file:
            for position, row in enumerate(rows):
                if not isinstance(row, Mapping):
                    raise TypeError(f"data[{position}] is not a dict, as the rows before it are: {row!r:.60}.")
                try:
                    file.write(encode(row) + "\n")
                except (TypeError, ValueError) as error:
                    raise TypeError(f"data[{position}] can't be written as JSON: {error}.") from error

    return _spill(".jsonl", write)


def spill_table(table: Any) -> str:
    """A `pyarrow.Table` or a `datasets.Dataset`, as Parquet."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if not isinstance(table, pa.Table):
        if table.format["type"] == "custom":  # its transform makes the rows
            return spill_rows(table)
        table = table.with_format("arrow")  # whose slices follow a shuffle or a filter

    def write(path: Path) -> None:
        try:
            with pq.ParquetWriter(path, table[:1].schema.remove_metadata()) as writer:
                for start in range(0, len(table), _BATCH_ROWS):
                    writer.write_table(table[start : start + _BATCH_ROWS].combine_chunks())
        except pa.ArrowException as error:
            raise TypeError(f"data= has a column that can't be written as Parquet: {error}.") from error

    return _spill(".parquet", write)


def _spill(suffix: str, write: Callable[[Path], None]) -> str:
    from filelock import FileLock

    folder = cache_folder() / "rows"
    draft = folder / f"{uuid.uuid4().hex}.draft"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            write(draft)
            target = folder / f"{_digest(draft)}{suffix}"
            with FileLock(folder / "lock"):  # replacing it would disturb a process that is reading the same rows
                if not target.exists() or _digest(target) != target.stem:
                    draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"Cannot save the rows of data= in {folder} ({error}). Set MATH_GYM_CACHE.") from error
    return str(target)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _as_json(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Fraction | Decimal | date | uuid.UUID | Path):
        return str(value)
    raise TypeError(f"it holds a {type(value).__name__}")
