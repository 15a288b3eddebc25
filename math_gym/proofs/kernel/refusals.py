"""How the kernel says no, and the limits past which it stops. Work is counted, so no verdict depends on a clock."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

MAX_WORK = 15_000_000
"""A unit takes up to about 15 nanoseconds."""
MAX_DEPTH = 60
MAX_DEGREE = 1000
MAX_TERMS = 50_000
MAX_PRODUCTS = 1_000_000
MAX_BITS = 20_000
MAX_ROOT_ORDER = 360
MAX_GENERATORS = 64


class Refused(Exception):
    """A step doesn't follow. Each `{}` in the message stands for one of the terms."""

    def __init__(self, message: str, *terms: object) -> None:
        super().__init__(message)
        self.message = message
        self.terms = terms


class TooLarge(Exception):
    """A proof is past a limit."""


def require(condition: object, message: str, *terms: object) -> None:
    """Check a side condition."""
    if not condition:
        raise Refused(message, *terms)


def limit(size: int, most: int, what: str) -> None:
    if size > most:
        raise TooLarge(f"the limit of {most:,} {what}")


_spent: ContextVar[list[int]] = ContextVar("spent")


@contextmanager
def budget(units: int = MAX_WORK) -> Iterator[None]:
    """Allow the code inside this much work."""
    token = _spent.set([0, units])
    try:
        yield
    finally:
        _spent.reset(token)


def spend(units: int) -> None:
    """Charge for work before doing it."""
    account = _spent.get()
    account[0] += units
    if account[0] > account[1]:
        raise TooLarge(f"the limit of {account[1]:,} units of work")
