"""What goes into the sandbox and what comes out. These values are light, and cross to Ray actors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Protocol

from math_gym.sandbox.guest.protocol import TIMED_OUT


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The limits on one piece of code, together with every process that it starts.

    Args:
        timeout: Seconds of the code's own computing and sleeping. Waiting for a CPU doesn't count.
        memory_mb: Megabytes of memory.
        output_chars: Characters of output that are kept, from its two ends.
    """

    timeout: float = 60.0
    memory_mb: int = 2048
    output_chars: int = 15_000


class Outcome(StrEnum):
    """How a piece of code ended. All of these are the code's own doing."""

    OK = "ok"
    ERROR = "error"
    """It raised, or a command's exit status was not 0, or a file operation failed."""
    LIMIT = "limit"
    """It was stopped at a limit."""
    CRASHED = "crashed"
    """It exited or was killed without a result, or sent one that can't be read."""


@dataclass(frozen=True)
class Result:
    """What came of running a piece of code in the sandbox."""

    outcome: Outcome
    value: Any = None
    """Plain JSON data. The code could have written it itself, so check its shape."""
    output: str = ""
    """The head and tail of stdout and stderr, in the order written."""
    message: str = ""
    """Unless `OK`: a sentence for the model that names the exception, the exit status or the limit."""
    seconds: float = field(default=0.0, compare=False)
    """The time that the code was charged."""

    @property
    def timed_out(self) -> bool:
        """Whether the limit that stopped it was that of time."""
        return self.outcome is Outcome.LIMIT and TIMED_OUT in self.message


@dataclass(frozen=True, kw_only=True)
class Job:
    """One call of `entry` (`"module:function"`) on `argument`, in a sandbox of its own.

    The sandbox can't see this package, so a job brings its code: `modules` maps a file's path, such as `"harness.py"`
    or `"validators/__init__.py"`, to its source. The argument and the return value are JSON data.
    """

    modules: Mapping[str, str]
    entry: str
    argument: Any = None
    limits: Limits = Limits()
    seed: int | None = None


class Workspace(Protocol):
    """A sandbox whose files and Python variables last until it is closed. Relative paths start at `/app`.

    Any call may raise `WorkspaceLost`, but never because of something that the code did.
    """

    seconds: float
    """The time that its calls have been charged so far. Code counts for at most its limit."""

    def bash(self, command: str) -> Result: ...

    def python(self, code: str) -> Result:
        """Run a cell, and echo a final expression as a REPL does."""

    def read(self, path: str, max_bytes: int) -> Result:
        """A regular file's text as `value`. A larger file is a `LIMIT`."""

    def write(self, path: str, text: str) -> Result:
        """Create or replace a file, with its folders."""

    def view(self, path: str) -> Result:
        """A file's head and tail, or a folder's listing, as `output`."""

    def replace(self, path: str, old: str, new: str) -> Result:
        """Replace `old`, which must occur exactly once in the file."""

    def close(self) -> None: ...


class Executor(Protocol):
    """A handle on the pool of sandboxes that this process's environments share. Any thread may call it."""

    def run(self, job: Job) -> Result: ...

    def open_workspace(self, limits: Limits, seed: int | None = None) -> Workspace: ...

    def isolation(self) -> str:
        """The name of the tier in force. Raises `SandboxError` where none works."""

    def close(self) -> None:
        """Release this handle. The last one stops a Ray pool, and Ray if it started that. A local pool stays warm."""
