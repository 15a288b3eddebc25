"""The process that runs math-verify: a JSON request a line in, a word a line out. It imports nothing of math_gym."""

import contextlib
import json
import logging
import os
import re
import resource
import signal
import sys
import warnings
from typing import Any

_MEMORY_BYTES = 1 << 30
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


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    logging.disable()
    warnings.simplefilter("ignore")
    compare(r"\frac{x}{2}", "x/2")
    with contextlib.suppress(ValueError, OSError):  # macOS has no such limit, and a lower one may be in force
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    print("ready", file=replies, flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        # With no handler, the kernel ends the process, even inside native code and after the parent has gone.
        signal.setitimer(signal.ITIMER_PROF, request["cpu_seconds"])
        reply = compare(request["reference"], request["answer"])
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(reply, file=replies, flush=True)


if __name__ == "__main__":
    main()
