"""A file of any format, as batches of text columns. Parquet is streamed, and stays in Arrow where it can."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from math_gym.actions import solution_answer
from math_gym.data._cells import cell_text
from math_gym.data._layout import Columns, Layout
from math_gym.data._rows import check_is_data
from math_gym.data._text_files import read_text_file

TEXT_COLUMNS = ("problem", "answer", "id", "type")
_BATCH_ROWS = 8192


@dataclass(frozen=True)
class Batch:
    unit: str
    """What `places` count: "line" or "row"."""
    places: Any
    texts: dict[str, Any]
    """A trimmed string array for each of `TEXT_COLUMNS`, empty where there is no value."""


def read_batches(path: Path, layout: Layout) -> Iterator[Batch]:
    with path.open("rb") as file:
        start = file.read(200)
    if start.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
        check_is_data(start)
        yield from _parquet_batches(path, layout)
        return
    columns, rows = read_text_file(path.read_bytes(), path.suffix.lower(), layout)
    for first in range(0, len(rows), _BATCH_ROWS):
        lines, part = zip(*rows[first : first + _BATCH_ROWS], strict=True)
        cells = {name: [row.get(name) for row in part] for name in _names(columns)}
        yield _batch("line", np.array(lines), cells, columns)


def _parquet_batches(path: Path, layout: Layout) -> Iterator[Batch]:
    # Without threads, which would outlive the read and make a later fork unsafe.
    with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        nested = [field for field in file.schema_arrow if pa.types.is_struct(field.type)]
        columns = layout.match(file.schema_arrow.names + [inner.name for field in nested for inner in field.flatten()])
        first = 1
        for batch in file.iter_batches(_BATCH_ROWS, columns=_names(columns), use_threads=False):
            table = pa.Table.from_batches([batch])
            flat = table.flatten()
            cells = {name: (flat if name in flat.column_names else table)[name].chunk(0) for name in _names(columns)}
            yield _batch("row", np.arange(first, first + len(batch)), cells, columns)
            first += len(batch)


def _names(columns: Columns) -> list[str]:
    return list(dict.fromkeys(name for role in TEXT_COLUMNS if (name := getattr(columns, role)) is not None))


def _batch(unit: str, places: Any, cells: dict[str, Any], columns: Columns) -> Batch:
    texts = dict.fromkeys(TEXT_COLUMNS, pa.repeat("", len(places)))
    for role in TEXT_COLUMNS:
        if (name := getattr(columns, role)) is None:
            continue
        try:
            # A form feed or a tab at the start may be what JSON made of \frac or \times.
            texts[role] = pc.utf8_ltrim(pc.utf8_rtrim_whitespace(_strings(cells[name]).fill_null("")), " \xa0")
        except _BadCell as error:
            if role in ("problem", "answer"):  # the others can be done without
                position, cause = error.args
                raise ValueError(f"the {name!r} of {unit} {places[position]} {cause}") from error
    answers = texts["answer"]
    if columns.worked or pc.any(pc.match_substring_regex(answers, r"####|\\boxed|\\fbox")).as_py():
        marked = ((text, solution_answer(text)) for text in answers.to_pylist())
        results = [text if result is None and not columns.worked else result or "" for text, result in marked]
        texts["answer"] = pa.array(results, pa.string())
    return Batch(unit, places, texts)


class _BadCell(Exception):
    """Holds the cell's position in its batch, and what is wrong with it."""


def _strings(cells: Any) -> Any:
    if isinstance(cells, list):
        return _one_by_one(cells)
    kind = cells.type
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_nan(cells), None, cells).cast(pa.string())
    if pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        return cells.cast(pa.string())
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        items = cells.flatten()
        if pa.types.is_struct(items.type) and {"role", "content"} <= {field.name for field in items.type}:
            from_user = np.flatnonzero(pc.equal(pc.struct_field(items, "role"), "user").fill_null(False))
            last = np.full(len(cells), -1)
            np.maximum.at(last, pc.list_parent_indices(cells).to_numpy()[from_user], from_user)
            return _strings(pc.struct_field(items, "content").take(pa.array(last, mask=last < 0)))
    return _one_by_one(cells.to_pylist())


def _one_by_one(values: Iterable[object]) -> Any:
    texts = []
    for position, value in enumerate(values):
        try:
            texts.append(cell_text(value))
        except ValueError as error:
            raise _BadCell(position, error) from error
    return pa.array(texts, pa.string())
