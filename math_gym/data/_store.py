"""Tasks in Arrow's format. Large files are converted once into the cache, and every process maps that copy."""

import hashlib
import json
import uuid
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from math_gym.data._batches import TEXT_COLUMNS, read_batches
from math_gym.data._layout import Layout
from math_gym.data._sources import DataWarning, cache_folder
from math_gym.errors import DataError

_VERSION = 1
"""Raise it whenever the same file would be converted differently."""
_SMALL_BYTES = 1 << 20
_MOST_ROWS_NAMED = 100

Summary = dict[str, Any]


def stamp(files: Sequence[Path]) -> str:
    """Changes when a file does. A small one can be rewritten within a tick of the clock, so its bytes count."""
    digest = hashlib.sha256()
    for path in files:
        status = path.stat()
        times = b"%d %d %d" % (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        digest.update(path.read_bytes() if status.st_size <= _SMALL_BYTES else times)
    return digest.hexdigest()[:16]


def is_small(files: Sequence[Path]) -> bool:
    return sum(path.stat().st_size for path in files) <= _SMALL_BYTES


def open_store(files: Sequence[Path], layout: Layout, version: str) -> tuple[Any, Summary]:
    """The table of the rows that have a problem and an answer. `version` is the files' stamp."""
    if not is_small(files):
        try:
            return _cached(files, layout, version)
        except DataError:
            raise
        except OSError as error:
            message = f"The cache can't be written ({error}), so each process holds its own copy. Set MATH_GYM_CACHE."
            warnings.warn(message, DataWarning, stacklevel=2)
    sink = pa.BufferOutputStream()
    _convert(files, layout, sink)
    return _read(sink.getvalue())


def _cached(files: Sequence[Path], layout: Layout, version: str) -> tuple[Any, Summary]:
    folder = cache_folder() / "tasks"
    key = repr((_VERSION, [str(path) for path in files], layout)) + (layout.encoding or "")
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    target = folder / f"{name}-{version}.arrow"
    with suppress(OSError, pa.ArrowInvalid):  # absent, or cut short
        return _read(pa.memory_map(str(target)))
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{name}.lock"):
        with suppress(OSError, pa.ArrowInvalid):  # another process may have made it meanwhile
            return _read(pa.memory_map(str(target)))
        for outdated in folder.glob(f"{name}-*"):  # a process that has one mapped keeps its pages
            outdated.unlink(missing_ok=True)
        draft = folder / f"{name}-{uuid.uuid4().hex}.draft"
        try:
            with pa.OSFile(str(draft), "wb") as sink:
                _convert(files, layout, sink)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return _read(pa.memory_map(str(target)))


def _read(source: Any) -> tuple[Any, Summary]:
    reader = pa.ipc.open_file(source, options=pa.ipc.IpcReadOptions(use_threads=False))
    last = reader.get_batch_with_custom_metadata(reader.num_record_batches - 1)
    return reader.read_all(), json.loads(last.custom_metadata[b"summary"])


def _convert(files: Sequence[Path], layout: Layout, sink: Any) -> None:
    schema = pa.schema([(name, pa.string()) for name in TEXT_COLUMNS] + [("number", pa.int64()), ("place", pa.int64())])
    starts, units, ids = [], [], []
    named: list[str] = []
    rows = 0
    with pa.ipc.new_file(sink, schema, options=pa.ipc.IpcWriteOptions(use_threads=False)) as writer:
        for path in files:
            starts.append(rows + 1)
            unit = "row"
            for unit, places, texts in read_batches(path, layout):
                numbers = np.arange(rows + 1, (rows := rows + len(places)) + 1)
                record = pa.record_batch([*texts.values(), numbers, places], schema=schema)
                lengths = [pc.binary_length(texts[name]).to_numpy() for name in ("problem", "answer")]
                if not (whole := np.minimum(*lengths) > 0).all():
                    record = record.filter(whole)
                    named += [where(files, path, unit, at) for at in places[~whole][: _MOST_ROWS_NAMED - len(named)]]
                writer.write_batch(record)
                ids.append(np.fromiter(map(hash, record["id"].to_pylist()), np.int64, len(record)))
            units.append(unit)
        if not (kept := sum(map(len, ids))):
            raise DataError(f"Cannot load {files[0]}: no row has both a problem and an answer.")
        summary = {"starts": starts, "units": units, "skipped": rows - kept, "named": named, "own_ids": _distinct(ids)}
        writer.write_batch(record.slice(0, 0), custom_metadata={"summary": json.dumps(summary)})


def _distinct(parts: list[Any]) -> bool:
    """By 64-bit hashes, since the ids themselves would take most of the conversion's memory."""
    hashes = np.concatenate([*parts, [hash("")]])  # so that an empty id counts as a repeat
    hashes.sort()
    return bool((hashes[1:] != hashes[:-1]).all())


def where(files: Sequence[Path], path: Path, unit: str, place: int) -> str:
    return f"{unit} {place}" if len(files) == 1 else f"{unit} {place} of {path.name}"
