"""Output that is safe for a terminal, and errors that are fit for one."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from math_gym.errors import MathGymError

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


@contextmanager
def bad_values_as_errors() -> Iterator[None]:
    """Around code that checks the user's arguments. Elsewhere a ValueError is a bug, and keeps its traceback."""
    try:
        yield
    except ValueError as error:
        raise MathGymError(str(error)) from error


def say(text: str) -> None:
    print(printable(text))


def notify(text: str) -> None:
    print(printable(f"notice: {text}"), file=sys.stderr)


def printable(text: str) -> str:
    """Control characters spelt out, so that data can't steer the terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
