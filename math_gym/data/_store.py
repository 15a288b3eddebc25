"""One file's rows in Arrow's format. A large file is converted once into the cache, and every process maps that copy.

Nothing reads the file itself afterwards, so writing it again changes no task that was loaded.
"""

import ctypes
import hashlib
import json
import mmap
import sys
import uuid
import warnings
import zlib
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from filelock import FileLock

from math_gym.data._batches import read_batches
from math_gym.data._layout import Layout
from math_gym.data._reader import Reader
from math_gym.data._sources import DataWarning, cache_folder
from math_gym.errors import DataError

COLUMNS = ("problem", "answer", "id", "type", "number", "place", "id_hash")
"""Those that each batch starts with. The metadata follows."""
MOST_ROWS_NAMED = 100
_VERSION = 3
"""Raise it whenever the same file would be converted differently."""
_SMALL_BYTES = 1 << 20
_TINY_BYTES = 1 << 15
_MOST_BATCHES_RESIDENT = 24
_LIBC = None if sys.platform == "win32" else ctypes.CDLL(None)

Summary = dict[str, Any]


class Store(NamedTuple):
    batches: list[Any]
    """Of the rows that have a problem and an answer."""
    summary: Summary
    """What was learnt in converting them."""
    mapping: Any = None
    """The buffer of the whole copy, if it is mapped from the cache."""


_touched: dict[int, Any] = {}
"""The mapping of each batch that was read lately."""


def touch(batch: Any, mapping: Any) -> None:
    """Call it on reading a batch. Mapped pages count as a process's memory until it lets them go, as it does here."""
    if mapping is None or _LIBC is None or id(batch) in _touched:
        return
    if len(_touched) >= _MOST_BATCHES_RESIDENT:
        for each in {each.address: each for each in _touched.copy().values()}.values():
            # Python's own mmap has this call, but would hold a descriptor open for each file.
            _LIBC.madvise(ctypes.c_void_p(each.address), ctypes.c_size_t(each.size), mmap.MADV_DONTNEED)
        _touched.clear()
    _touched[id(batch)] = mapping


def stamp(path: Path) -> str:
    """Changes when the file does. A small one can be rewritten within a tick of the clock, so its bytes count."""
    status = path.stat()
    times = b"%d %d %d" % (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return hashlib.sha256(path.read_bytes() if status.st_size <= _SMALL_BYTES else times).hexdigest()[:16]


def to_share(files: Collection[Path]) -> set[Path]:
    """Those that are worth a copy in the cache."""
    sizes = {path: path.stat().st_size for path in files}
    return {path for path in files if sizes[path] > _TINY_BYTES} if sum(sizes.values()) > _SMALL_BYTES else set()


def id_hash(task_id: str) -> int:
    return zlib.crc32(task_id.encode("utf-8", "surrogatepass"))


def open_store(path: Path, layout: Layout, version: str, shared: bool) -> Store:
    """`version` is the file's stamp. A `shared` store is kept in the cache."""
    if shared:
        try:
            return _cached(path, layout, version)
        except DataError:
            raise
        except OSError as error:
            message = f"The cache can't be written ({error}), so each process holds its own copy. Set MATH_GYM_CACHE."
            warnings.warn(message, DataWarning, stacklevel=2)
    sink = pa.BufferOutputStream()
    _convert(path, layout, version, sink)
    return _read(sink.getvalue())


def _cached(path: Path, layout: Layout, version: str) -> Store:
    folder = cache_folder() / "tasks"
    key = repr((_VERSION, str(path), layout)) + (layout.encoding or "")
    name = hashlib.sha256(key.encode()).hexdigest()[:16]
    target = folder / f"{name}-{version}.arrow"
    with suppress(OSError, pa.ArrowInvalid):  # absent, or cut short
        return _mapped(target)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{name}.lock"):
        with suppress(OSError, pa.ArrowInvalid):  # another process may have made it meanwhile
            return _mapped(target)
        for outdated in folder.glob(f"{name}-*"):  # a process that has one mapped keeps its pages
            with suppress(PermissionError):  # Windows removes no file that is mapped
                outdated.unlink(missing_ok=True)
        draft = folder / f"{name}-{uuid.uuid4().hex}.draft"
        try:
            with pa.OSFile(str(draft), "wb") as sink:
                _convert(path, layout, version, sink)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        return _mapped(target)


def _mapped(path: Path) -> Store:
    with pa.memory_map(str(path)) as source:  # the batches keep the mapping, but need no descriptor
        whole = source.read_buffer()
    return _read(whole)._replace(mapping=whole)


def _read(source: Any) -> Store:
    """The summary comes with an empty batch at the end, so a stream that was cut short has none."""
    batches: list[Any] = []
    stream = pa.ipc.open_stream(source, options=pa.ipc.IpcReadOptions(use_threads=False))
    for batch, notes in stream.iter_batches_with_custom_metadata():
        if not len(batch):
            return Store(batches, json.loads(notes[b"summary"]))
        batches.append(batch)
    raise pa.ArrowInvalid("It has no summary.")


def _convert(path: Path, layout: Layout, version: str, sink: Any) -> None:
    summary: Summary = {"rows": 0, "skipped": 0, "named": [], "unit": "row", "id_column": None, "notes": []}
    writer, record = None, pa.record_batch([[]] * len(COLUMNS), COLUMNS)
    options = pa.ipc.IpcWriteOptions(use_threads=False)
    for record in _records(path, layout, version, summary):
        writer = writer or pa.ipc.new_stream(sink, record.schema, options=options)
        writer.write_batch(record)
    with writer or pa.ipc.new_stream(sink, record.schema, options=options) as writer:
        writer.write_batch(record.slice(0, 0), custom_metadata={"summary": json.dumps(summary)})


def _records(path: Path, layout: Layout, version: str, summary: Summary) -> Iterable[Any]:
    """Fills in `summary` as it goes."""
    reader = None
    try:
        for batch in read_batches(path, layout):
            texts = (reader := reader or Reader(batch)).read(batch)
            numbers = summary["rows"] + 1 + np.arange(len(batch.places))
            hashes = np.zeros(len(numbers), np.uint32)
            if batch.columns.id is not None:
                hashes[:] = list(map(zlib.crc32, texts["id"].cast(pa.binary()).to_pylist()))
            names, other = zip(*batch.other, strict=True) if batch.other else ((), ())
            record = pa.record_batch([*texts.values(), numbers, batch.places, hashes, *other], [*COLUMNS, *names])
            whole = np.minimum(*(pc.binary_length(texts[name]).to_numpy() for name in ("problem", "answer"))) > 0
            summary["rows"] += len(whole)
            summary["skipped"] += int((~whole).sum())
            summary["named"] += batch.places[~whole][: MOST_ROWS_NAMED - len(summary["named"])].tolist()
            summary |= {"unit": batch.unit, "id_column": batch.columns.id, "notes": list(reader.notes.values())}
            if whole.any():
                yield record if whole.all() else record.filter(whole)
        if stamp(path) != version:  # so its rows may be some old and some new
            raise ValueError("it changed while it was being read")
    except (OSError, ValueError, pa.ArrowException) as error:
        raise DataError(f"Cannot load {path}: {str(error).rstrip('.')}.") from error
