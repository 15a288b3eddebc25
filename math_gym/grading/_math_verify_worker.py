"""The process that runs math-verify: a JSON request a line in, a word a line out. It imports nothing of math_gym."""

import contextlib
import faulthandler
import json
import logging
import os
import re
import signal
import sys
import warnings
from typing import Any

_MEMORY_BYTES = 1 << 30
_WALL_SECONDS_PER_CPU_SECOND = 2
_MARKED_OR_PROSE = re.compile(r"\\boxed|(?<!\\)\$|\\\(|(?<!\\)\\\[|(?<![\\A-Za-z])[A-Za-z]{3,} +[A-Za-z]{2,}")


def _parse(text: str) -> Any:
    from math_verify import parse

    # The library finds only marked mathematics, and would pick a lone number out of bare LaTeX.
    return parse(text if _MARKED_OR_PROSE.search(text) else f"\\boxed{{{text.strip()}}}", parsing_timeout=None)


def compare(reference: str, answer: str) -> str:
    from math_verify import verify

    if not (expected := _parse(reference)):
        return "unread_reference"
    if not (given := _parse(answer)):
        return "unread_answer"
    return "equal" if verify(expected, given, allow_set_relation_comp=True, timeout_seconds=None) else "different"


def _limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # macOS has no such limit, and a lower one may be in force
            resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))


def _end_after(cpu_seconds: float) -> None:
    """Even inside native code, and after the parent has gone. Zero cancels it."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)  # with no handler, the kernel ends the process
    elif cpu_seconds:  # Windows has no timer of CPU time. This watchdog is a thread that needs no GIL.
        faulthandler.dump_traceback_later(cpu_seconds * _WALL_SECONDS_PER_CPU_SECOND, exit=True, file=1)
    else:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    logging.disable()
    warnings.simplefilter("ignore")
    compare(r"\frac{x}{2}", "x/2")
    _limit_memory()
    print("ready", file=replies, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        _end_after(request["cpu_seconds"])
        reply = compare(request["reference"], request["answer"])
        _end_after(0)
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
