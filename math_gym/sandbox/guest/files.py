"""A workspace's file operations. They run inside the sandbox, so a planted symlink leads nowhere that code can't go."""

import errno
import os
import stat
from typing import BinaryIO

from .protocol import Excerpt, Message, Settings, reply

_ALIAS = "/app"


class Files:
    def __init__(self, folder: str, settings: Settings) -> None:
        self._folder = folder
        self._settings = settings

    def perform(self, operation: str, arguments: Message) -> Message:
        method = {"read": self._read, "write": self._write, "view": self._view, "replace": self._replace}[operation]
        failed = f"Can't {'edit' if operation == 'replace' else operation} {arguments['path'][:200]!r}"
        try:
            answer: Message = method(**{**arguments, "path": self._locate(arguments["path"])})  # type: ignore[operator]
        except MemoryError:
            return reply("limit", f"{failed}. {self._settings.over('memory')}")
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EFBIG):
                return reply("limit", f"{failed}. {self._settings.over('disk')}")
            return reply("error", f"{failed}: {error.strerror}.")
        except (ValueError, RecursionError) as error:  # a NUL or a lone surrogate in the path, or countless folders
            return reply("error", f"{failed}: {error}.")
        return answer

    def _locate(self, path: str) -> str:
        if path == _ALIAS or path.startswith(_ALIAS + "/"):
            return self._folder + path.removeprefix(_ALIAS)
        return os.path.join(self._folder, path)

    def _read(self, path: str, max_bytes: int) -> Message:
        with _open(path, os.O_RDONLY) as file:
            data = file.read(min(max_bytes, os.fstat(file.fileno()).st_size) + 1)
        if len(data) > max_bytes:
            return reply("limit", f"The file is over the limit of {max_bytes:,} bytes.")
        return reply("ok", value=data.decode(errors="replace"))

    def _write(self, path: str, text: str) -> Message:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return _store(path, _to_bytes(text))

    def _view(self, path: str) -> Message:
        excerpt = Excerpt(self._settings.output_chars)
        if os.path.isdir(path):
            for name in sorted(os.listdir(path)):
                excerpt.add(os.fsencode(name) + (b"/\n" if os.path.isdir(os.path.join(path, name)) else b"\n"))
        else:
            with _open(path, os.O_RDONLY) as file:
                excerpt.add(file.read(excerpt.end_bytes))
                if (middle := os.fstat(file.fileno()).st_size - 2 * excerpt.end_bytes) > 0:
                    excerpt.skip(middle)
                    file.seek(middle, os.SEEK_CUR)
                excerpt.add(file.read(excerpt.end_bytes))
        return reply("ok", output=excerpt.text())

    def _replace(self, path: str, old: str, new: str) -> Message:
        if not old:
            return reply("error", "The text to replace is empty. Nothing was changed.")
        with _open(path, os.O_RDONLY) as file:
            data = file.read()
        target = old.encode(errors="surrogatepass")
        first = data.find(target)
        if first < 0:
            return reply("error", "The text to replace was not found in the file. Nothing was changed.")
        if data.find(target, first + 1) >= 0:
            return reply("error", "The text to replace occurs more than once: give more of it. Nothing was changed.")
        return _store(path, data.replace(target, _to_bytes(new)))


def _to_bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _store(path: str, data: bytes) -> Message:
    with _open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC) as file:
        file.write(data)
    return reply("ok")


def _open(path: str, flags: int) -> BinaryIO:
    fd = os.open(path, flags | os.O_NONBLOCK | os.O_NOCTTY, 0o644)  # a FIFO would block
    if not stat.S_ISREG(os.fstat(fd).st_mode):
        os.close(fd)
        raise OSError(errno.EINVAL, "it is not a regular file")
    return open(fd, "rb") if flags == os.O_RDONLY else open(fd, "wb")
