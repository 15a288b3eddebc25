"""A file of any format, streamed as batches of text columns. Parquet stays in Arrow where it can."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from math_gym.actions import solution_answer
from math_gym.data._cells import cell_text
from math_gym.data._decode import checked_start
from math_gym.data._layout import Columns, Layout
from math_gym.data._text_files import read_text_file
from math_gym.errors import DataError

TEXT_COLUMNS = ("problem", "answer", "id", "type")
_BATCH_ROWS = 8192

Batch = tuple[str, Any, dict[str, Any]]
"""The word "line" or "row", the number of each, and a trimmed string array for each of `TEXT_COLUMNS`."""


def read_batches(path: Path, layout: Layout) -> Iterator[Batch]:
    try:
        is_parquet = checked_start(path).startswith(b"PAR1") or path.suffix.lower() == ".parquet"
        yield from _parquet_batches(path, layout) if is_parquet else _text_batches(path, layout)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise DataError(f"Cannot load {path}: {str(error).rstrip('.')}.") from error


def _text_batches(path: Path, layout: Layout) -> Iterator[Batch]:
    columns, rows = read_text_file(path, layout)
    names = columns.names
    while part := [(line, *map(row.get, names)) for line, row in islice(rows, _BATCH_ROWS)]:
        lines, *cells = map(list, zip(*part, strict=True))
        yield _batch("line", np.array(lines), dict(zip(names, cells, strict=True)), columns)


def _parquet_batches(path: Path, layout: Layout) -> Iterator[Batch]:
    # Without threads, which would outlive the read and make a later fork unsafe.
    with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        nested = [field for field in file.schema_arrow if pa.types.is_struct(field.type)]
        columns = layout.match(file.schema_arrow.names + [inner.name for field in nested for inner in field.flatten()])
        first = 1
        for batch in file.iter_batches(_BATCH_ROWS, columns=columns.names, use_threads=False):
            flat = (table := pa.Table.from_batches([batch])).flatten()
            cells = {name: (flat if name in flat.column_names else table)[name].chunk(0) for name in columns.names}
            yield _batch("row", np.arange(first, first := first + len(batch)), cells, columns)


def _batch(unit: str, places: Any, cells: dict[str, Any], columns: Columns) -> Batch:
    texts = dict.fromkeys(TEXT_COLUMNS, pa.repeat("", len(places)))
    for role, name in columns.roles.items():
        try:
            # A form feed or a tab at the start may be what JSON made of \frac or \times.
            texts[role] = pc.utf8_ltrim(pc.utf8_rtrim_whitespace(_strings(cells[name], places).fill_null("")), " \xa0")
        except ValueError as error:
            if role in ("problem", "answer"):  # the others can be done without
                raise ValueError(f"the {name!r} of {unit} {error}") from error
    if columns.worked or pc.any(pc.match_substring_regex(texts["answer"], r"####|\\boxed|\\fbox")).as_py():
        marked = ((text, solution_answer(text)) for text in texts["answer"].to_pylist())
        results = [text if result is None and not columns.worked else result or "" for text, result in marked]
        texts["answer"] = pa.array(results, pa.string())
    return unit, places, texts


def _strings(cells: Any, places: Any) -> Any:
    """A string array from a list or an array. The text of a `ValueError` starts with the bad cell's place."""
    if isinstance(cells, list):
        with suppress(pa.ArrowException, UnicodeError):  # usually all are text already
            return pa.array(cells, pa.string())
        return pa.array(list(map(cell_text, cells, places)), pa.string())
    if pa.types.is_floating(kind := cells.type):
        return pc.if_else(pc.is_nan(cells), None, cells).cast(pa.string())
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        return cells.cast(pa.string())
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        items = cells.flatten()
        if pa.types.is_struct(items.type) and {"role", "content"} <= {field.name for field in items.type}:
            from_user = np.flatnonzero(pc.equal(pc.struct_field(items, "role"), "user").fill_null(False))
            last = np.full(len(cells), -1)
            np.maximum.at(last, pc.list_parent_indices(cells).to_numpy()[from_user], from_user)
            return _strings(pc.struct_field(items, "content").take(pa.array(last, mask=last < 0)), places)
    return pa.array(list(map(cell_text, cells.to_pylist(), places)), pa.string())
