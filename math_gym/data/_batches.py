"""A file of any format, streamed as batches of cells. Parquet stays in Arrow."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from math_gym.data._decode import checked_start
from math_gym.data._json import Row
from math_gym.data._layout import Columns, Layout
from math_gym.data._text_files import Table, read_text_file

_BATCH_ROWS = 8192
_BATCH_BYTES = 1 << 21


@dataclass(frozen=True)
class Batch:
    columns: Columns
    unit: str
    """The word "line" or "row"."""
    places: Any
    """The number of each line or row."""
    cells: dict[str, Any]
    """A list or an Arrow array for each of `columns.names`."""
    other: list[tuple[str, Any]]
    """An Arrow array for each column of metadata. One named "" holds several, as a JSON object."""
    preface: str = ""
    """Where the columns are named, to start a message with."""


def read_batches(path: Path, layout: Layout) -> Iterator[Batch]:
    start, suffix = checked_start(path), path.suffix.lower()
    if start.startswith(b"PAR1") or suffix == ".parquet":
        # Without threads, which would outlive the read and make a later fork unsafe.
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
            rows = min(max(4 * _BATCH_BYTES * file.metadata.num_rows // (size + 1), 64), _BATCH_ROWS)
            yield from _arrow_batches(file.schema_arrow, file.iter_batches(rows, use_threads=False), layout)
    elif suffix == ".arrow":
        with pa.OSFile(str(path)) as source:
            source.seek(8 if start.startswith(b"ARROW1") else 0)  # Arrow's file format is a stream after a mark
            stream = pa.ipc.open_stream(source, options=pa.ipc.IpcReadOptions(use_threads=False))
            yield from _arrow_batches(stream.schema, stream, layout)
    else:
        yield from _text_batches(read_text_file(path, layout), layout)


def _text_batches(table: Table, layout: Layout) -> Iterator[Batch]:
    preface = "" if table.header is None else f"in the header at line {table.header}, "
    try:
        columns = layout.match(table.names)
    except ValueError as error:
        raise ValueError(f"{preface}{error}") from error
    names, wanted, encode = columns.names, set(filter(columns.is_metadata, table.names)), json.JSONEncoder().encode
    cell = _field if "." in "".join(names) else dict.get
    while True:
        part, size = [], 0
        for place, row in table.rows:
            other = encode({name: value for name, value in row.items() if name in wanted}) if wanted else ""
            part.append((place, other, *[cell(row, name) for name in names]))
            if (size := size + len(other)) > _BATCH_BYTES or len(part) == _BATCH_ROWS:
                break
        if not part:
            return
        places, others, *cells = map(list, zip(*part, strict=True))
        metadata = [("", pa.array(others, pa.string()))] if wanted else []
        yield Batch(columns, table.unit, np.array(places), dict(zip(names, cells, strict=True)), metadata, preface)


def _field(row: Row, name: str) -> object:
    if name in row:
        return row[name]
    outers = (key for key in row if name.startswith(f"{key}.") and isinstance(row[key], dict))
    return next((row[key].get(name[len(key) + 1 :]) for key in outers), None)


def _arrow_batches(schema: Any, batches: Iterable[Any], layout: Layout) -> Iterator[Batch]:
    nested = [field for field in schema if pa.types.is_struct(field.type)]
    columns = layout.match(schema.names + [inner.name for field in nested for inner in field.flatten()])
    first = 1
    for batch in filter(len, batches):
        flat = (table := pa.Table.from_batches([batch])).flatten()
        cells = {name: (flat if name in flat.column_names else table)[name].chunk(0) for name in columns.names}
        named = zip(schema.names, batch.columns, strict=True)
        other = [(name, _as_in_json(column)) for name, column in named if columns.is_metadata(name)]
        yield Batch(columns, "row", np.arange(first, first := first + len(batch)), cells, other)


def _as_in_json(column: Any) -> Any:
    if pa.types.is_float32(kind := column.type) or pa.types.is_float64(kind):
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_timestamp(kind):  # in UTC, which needs no table of time zones
        return column.cast(pa.timestamp(kind.unit)).cast(pa.string())
    return column.cast(pa.string()) if pa.types.is_date(kind) or pa.types.is_decimal(kind) else column
