"""The disk that sandboxes share where none can mount its own. Part of it is kept in reserve, for their small files."""

import os
from typing import NamedTuple

from .protocol import MAX_FILES

_RESERVE_BYTES = 256 << 20
_SHARES = 64


class Space(NamedTuple):
    size: int
    files: int

    def exceeds(self, other: "Space") -> bool:
        return self.size > other.size or self.files > other.files


class SharedDisk:
    """As it is now."""

    def __init__(self, path: str) -> None:
        disk = os.statvfs(path)
        self.size = disk.f_blocks * disk.f_frsize
        self._free = Space(disk.f_bavail * disk.f_frsize, disk.f_favail)
        # A file system that sets no limit reports a total of 0, and so has no reserve to run out of.
        self._reserve = Space(min(self.size // 4, _RESERVE_BYTES), min(disk.f_files // 4, MAX_FILES))
        self.share = Space(self._reserve.size // _SHARES, self._reserve.files // _SHARES)
        """What one sandbox may take of the reserve."""

    @property
    def is_low(self) -> bool:
        return self._reserve.exceeds(self._free)

    @property
    def is_full(self) -> bool:
        return self.share.exceeds(self._free)
