"""A copy of a user's file without some of its rows. Rows are numbered from 1, as the reader counts them."""

import json
import os
import uuid
from collections.abc import Iterable, Iterator, Set
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.parquet as pq

from math_gym.data._decode import checked_start, encoding_of, read_lines
from math_gym.data._json import Row
from math_gym.data._layout import Layout
from math_gym.data._stored_tasks import StoredTasks
from math_gym.data._text_files import holds_json, is_one_array, json_rows, read_text_file
from math_gym.errors import DataError

_BATCH_ROWS = 1024


def check_target(path: Path, target: Path) -> None:
    """Raises `ValueError` unless a copy of the file may be written there."""
    if not path.is_file():
        raise ValueError(f"A copy is made of one file on this machine, and {path} is not one.")
    if target.exists() and target.samefile(path):
        raise ValueError(f"The copy would overwrite {path}. Give it another name.")
    if target.suffix.lower() != path.suffix.lower():
        raise ValueError(f"The copy has the format of {path.name}, so its name must end in {path.suffix!r} too.")
    if not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise ValueError(f"Cannot write {target}: it must be a regular file, in a folder that exists.")


def copy_without(tasks: StoredTasks, positions: Iterable[int], target: Path) -> None:
    """Copies the one file behind the tasks, without the rows of the tasks at these positions."""
    (path,), dropped = tasks.files, set(map(tasks.row_number, positions))
    check_target(path, target)
    draft = target.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        start, suffix = checked_start(path), path.suffix.lower()
        if start.startswith(b"PAR1"):
            _copy_parquet(path, draft, dropped)
        elif suffix == ".arrow":
            _copy_arrow(path, draft, dropped, has_mark=start.startswith(b"ARROW1"))
        else:
            _copy_text(path, draft, dropped, tasks)
        if tasks.is_stale():  # so the numbers may be of other rows
            raise ValueError("it changed while it was being checked")
        os.replace(draft, target)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise DataError(f"Cannot copy {path} to {target}: {str(error).rstrip('.')}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _copy_parquet(path: Path, draft: Path, dropped: Set[int]) -> None:
    with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        codec = file.metadata.row_group(0).column(0).compression.replace("UNCOMPRESSED", "NONE")
        with pq.ParquetWriter(draft, file.schema_arrow, compression=codec) as writer:
            _write_batches(file.iter_batches(_BATCH_ROWS, use_threads=False), writer, dropped)


def _copy_arrow(path: Path, draft: Path, dropped: Set[int], has_mark: bool) -> None:
    with pa.OSFile(str(path)) as source:
        source.seek(8 if has_mark else 0)
        stream = pa.ipc.open_stream(source)
        with (pa.ipc.new_file if has_mark else pa.ipc.new_stream)(str(draft), stream.schema) as writer:
            _write_batches(stream, writer, dropped)


def _write_batches(batches: Iterable[Any], writer: Any, dropped: Set[int]) -> None:
    first = 1
    for batch in batches:
        kept = [number not in dropped for number in range(first, first + len(batch))]
        first += len(batch)
        if any(kept):
            writer.write_batch(batch if all(kept) else batch.filter(pa.array(kept)))


def _copy_text(path: Path, draft: Path, dropped: Set[int], tasks: StoredTasks) -> None:
    encoding = tasks.layout.encoding or encoding_of(path)
    lines = partial(read_lines, path, encoding)
    with path.open(encoding=encoding, newline="") as source:
        if not holds_json(path, lines):
            starts = (line for line, _ in read_text_file(path, tasks.layout).rows)
            with draft.open("w", encoding=encoding, newline="") as copy:
                copy.writelines(_kept_lines(source, starts, dropped))
            return
        newline = "\r\n" if source.readline().endswith("\r\n") else "\n"
    with draft.open("w", encoding=encoding, newline=newline) as copy:
        texts = (text for _, text in json_rows(lines, _Verbatim()))
        if len(first := list(islice(texts, 2))) == 1 < tasks.row_count:
            whole = json.loads(first[0], parse_float=_Literal, parse_int=_Literal)
            copy.write(_dumped(_pruned(whole, tasks.row_count, dropped, tasks.layout)) + "\n")
        else:
            _write_json(_kept(chain(first, texts), dropped), copy, is_one_array(lines))


def _kept_lines(lines: Iterable[str], starts: Iterator[int], dropped: Set[int]) -> Iterator[str]:
    """A row reaches from its first line to the next row's."""
    row, following = 0, next(starts, None)
    for number, line in enumerate(lines, start=1):
        if number == following:
            row, following = row + 1, next(starts, None)
        if row not in dropped:
            yield line


def _kept(rows: Iterable[Any], dropped: Set[int]) -> Iterator[Any]:
    return (row for number, row in enumerate(rows, start=1) if number not in dropped)


class _Verbatim(json.JSONDecoder):
    """Gives a value as it was written."""

    def raw_decode(self, s: str, idx: int = 0) -> tuple[str, int]:
        end = _LITERALLY.raw_decode(s, idx)[1]
        return s[idx:end], end


class _Literal(str):
    """A number's text, since an answer's digits count."""


_LITERALLY = json.JSONDecoder(parse_int=_Literal)


def _write_json(rows: Iterator[str], copy: TextIO, as_array: bool) -> None:
    if not as_array:
        copy.writelines(f"{row}\n" for row in rows)
        return
    copy.write("[\n" + next(rows, ""))
    copy.writelines(f",\n{row}" for row in rows)
    copy.write("\n]\n")


def _pruned(whole: Row, count: int, dropped: Set[int], layout: Layout) -> Row:
    """One object that holds all the rows: in a list, or as pandas writes them, by column, by index or split."""
    by_column = layout.recognises(list(whole)) == 2
    if not by_column and all(isinstance(row, dict) for row in whole.values()):
        return dict(_kept(whole.items(), dropped))
    keyed = [column for column in whole.values() if by_column and isinstance(column, dict)]
    keys = set(_kept(dict.fromkeys(key for column in keyed for key in column), dropped))

    def pruned(name: str, part: Any) -> Any:
        if isinstance(part, dict) and by_column:
            return {key: cell for key, cell in part.items() if key in keys}
        has_rows = isinstance(part, list) and len(part) == count and name != "columns"
        return list(_kept(part, dropped)) if has_rows else part

    return {name: pruned(name, part) for name, part in whole.items()}


def _dumped(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {_dumped(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_dumped, value)) + "]"
    return value if isinstance(value, _Literal) else json.dumps(value)
