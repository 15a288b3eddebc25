"""What the host and a sandbox say to each other, and the words for what the model is told.

The control socket joins the host to the supervisor, and is trusted. It carries the `Settings`, then one-byte commands;
events come back. When it closes, the sandbox ends. The channel joins the host to a worker: a seed and then
requests go in, and untrusted replies come back. All but the commands are lines of JSON.
"""

import json
import signal
import socket
from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]

TIER_NAME_BYTES = 16
START_WORKER = b"s"
"""End every process and fork a new worker. Comes with the worker's channel and output pipe."""
REPORT_LOAD = b"?"
WAKE = b"w"
"""Code is about to run, so watch the limits closely."""

MAX_PROCESSES = 64
MAX_FILES = 16_384
MAX_FOLDER_DEPTH = 64
MAX_OPEN_FILES = 512
TIMED_OUT = "The code timed out"
MAX_MESSAGE_CHARACTERS = 900


@dataclass(frozen=True, kw_only=True)
class Settings:
    role: str
    """`"job"` or `"workspace"`."""
    libraries: str
    """Which fork server it comes from: a key of `server.LIBRARIES`."""
    timeout: float
    memory_mb: int
    output_chars: int
    readable: list[str]
    """The paths that code needs, by the names that it uses."""
    view: dict[str, bool]
    """Whether each of these real paths is shown or hidden, with what lies in it. Outer ones come first."""
    links: dict[str, str]
    """The symlinks that lead from the names to the real paths."""
    scratch: str
    """Where a tier that can't mount a disk makes its folder."""
    highest_landlock_abi: int

    @property
    def disk_bytes(self) -> int:
        """The disk is RAM, so it comes out of the memory limit."""
        return min(max(self.memory_mb // 8, 8), 256) << 20

    @property
    def heap_bytes(self) -> int:
        return max((self.memory_mb << 20) - self.disk_bytes, 32 << 20)

    def over(self, limit: str) -> str:
        disk = f"The code went over the disk limit of {self.disk_bytes >> 20} MB or {MAX_FILES:,} files."
        return {
            "time": f"{TIMED_OUT}: it was stopped at the time limit of {self.timeout:g} s.",
            "memory": f"The code went over the memory limit of {self.memory_mb:,} MB.",
            "processes": f"The code went over the limit of {MAX_PROCESSES} processes and threads.",
            "disk": disk,
            "disk emptied": f"{disk} Folders may be {MAX_FOLDER_DEPTH} deep. All its files were removed.",
            "disk low": "The code wrote too much to a shared disk that is nearly full. All its files were removed.",
            "disk full": "The disk, which is shared, was full.",
        }[limit]


def encode(message: Message) -> bytes:
    return json.dumps(message, allow_nan=False, separators=(",", ":")).encode() + b"\n"


def send(peer: socket.socket, message: Message) -> None:
    peer.sendall(encode(message))


class Inbox:
    """The messages that arrive on a blocking socket."""

    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer
        self._buffer = bytearray()

    @property
    def has_message(self) -> bool:
        """Whether one has been read already, so that polling the socket would miss it."""
        return b"\n" in self._buffer

    def receive(self) -> Message:
        while not self.has_message:
            chunk = self._peer.recv(1 << 18)
            if not chunk:
                raise EOFError
            self._buffer += chunk
        line, _, self._buffer = self._buffer.partition(b"\n")
        return dict(json.loads(line))


def reply(outcome: str, message: str = "", **fields: Any) -> Message:
    return {"outcome": outcome, "message": message[:MAX_MESSAGE_CHARACTERS], **fields}


def describe_exit(code: int) -> str:
    """`code` as `subprocess` gives it: negative for a signal."""
    if code >= 0:
        return f"exited with status {code}"
    try:
        return f"was killed by {signal.Signals(-code).name}"
    except ValueError:
        return f"was killed by signal {-code}"


class Excerpt:
    """The two ends of a stream of any length."""

    def __init__(self, characters: int) -> None:
        self.end_bytes = 2 * characters  # half of the characters, at up to four bytes each
        self._characters = characters
        self._kept = bytearray()
        self._total = 0

    def add(self, chunk: bytes) -> None:
        self._total += len(chunk)
        self._kept += chunk
        del self._kept[self.end_bytes : -self.end_bytes]

    def skip(self, count: int) -> None:
        """Count bytes of the middle that were never read."""
        self._total += count

    def text(self) -> str:
        text = self._kept.decode(errors="replace")
        if self._total == len(self._kept) and len(text) <= self._characters:
            return text
        note = f"\n[... cut here: {self._total:,} bytes, limited to {self._characters:,} characters ...]\n"
        end = max((self._characters - len(note)) // 2, 1)
        return text[:end] + note + text[-end:]
