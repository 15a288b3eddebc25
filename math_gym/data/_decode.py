"""From a file's bytes to lines of text."""

from collections.abc import Iterator
from itertools import chain, filterfalse
from pathlib import Path

# Any wider choice misreads short Windows-1252 files. Other encodings must be named.
_RECOGNISED = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1252".split()  # noqa: SIM905
_BLOCK_BYTES = 1 << 16


def checked_start(path: Path) -> bytes:
    """The first bytes of a file, unless they show that it holds no data."""
    if not (start := next(filter(bytes.strip, _blocks(path)), b"")):
        raise ValueError("it is empty")
    opening = start.removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if opening.startswith(b"version https://git-lfs"):
        raise ValueError("it is a git-lfs pointer, not the data: run `git lfs pull` in its repository")
    if opening.startswith((b"<!doctype", b"<html")):
        raise ValueError("it is a web page, not the data: save the raw file")
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")):
        raise ValueError("it is an archive or a workbook: unpack it, or save it as CSV")
    return start


def encoding_of(path: Path) -> str:
    """What chardet makes of the file, up to the first stretch that is not ASCII, however far in that is."""
    import chardet

    blocks = _blocks(path)
    if (sample := next(blocks)).isascii():
        sample += next(filterfalse(bytes.isascii, blocks), b"")
    sample += next(blocks, b"")
    found = chardet.detect(sample, include_encodings=_RECOGNISED, no_match_encoding="utf-8")
    encoding = found["encoding"] or "Windows-1252"  # it names none for a short file that holds a control character
    # Whole UTF-8 characters mean a damaged file, which Windows-1252 would garble.
    if encoding == "Windows-1252" and not all(block.decode(errors="ignore").isascii() for block in _blocks(path)):
        raise _invalid(path, "utf-8")
    return encoding


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """The file's lines, each ending in a line feed however it was saved, and with no byte-order mark."""
    try:
        with path.open(encoding=encoding) as file:
            yield from chain([file.readline().lstrip("\ufeff")], file)
    except UnicodeDecodeError as error:
        raise _invalid(path, encoding) from error


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(lambda: file.read(_BLOCK_BYTES), b"")


def _invalid(path: Path, encoding: str) -> ValueError:
    with path.open(encoding=encoding, errors="replace") as file:
        line = next((number for number, text in enumerate(file, start=1) if "\ufffd" in text), 1)
    return ValueError(f"line {line} is not valid {encoding}: save the file as UTF-8, or name its encoding=")
