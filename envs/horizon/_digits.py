"""Counting matching digits, in `decimal` contexts of our own: no precision is shared between threads."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from itertools import takewhile

FULL_DIGITS = 20
CONFIRMING_DIGITS = 50
_DOUBTFUL_DIGITS = 3
_MAX_CHARACTERS = 100_000
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,8})?")
_PRINTED = re.compile(r"[0-9]+\.[0-9]+")


def read_decimal(text: object) -> Decimal | None:
    """The finite number that `text` spells, if it does."""
    if isinstance(text, str) and len(text) <= _MAX_CHARACTERS and _DECIMAL.fullmatch(text):
        return Decimal(text)
    return None


def required_digits(truth: Decimal) -> int:
    """A short truth's last digit may have been rounded, so it isn't asked for."""
    length = len(truth.as_tuple().digits)
    return FULL_DIGITS if length >= FULL_DIGITS else length - 1


def confirming_digits(truth: Decimal) -> int:
    """What an exact formula is sure to match. The last digits of a computed truth may be off."""
    return min(len(truth.as_tuple().digits) - _DOUBTFUL_DIGITS, CONFIRMING_DIGITS)


def matching_digits(answer: Decimal, truth: Decimal) -> int:
    """How many leading significant digits agree, up to the length of `truth`."""
    if answer.is_zero() or answer.is_signed() != truth.is_signed() or abs(answer.adjusted() - truth.adjusted()) > 1:
        return 0
    expected = truth.as_tuple().digits
    if Context(prec=len(expected), rounding=ROUND_HALF_UP, traps=[]).plus(answer) == truth:
        return len(expected)
    if answer.adjusted() == truth.adjusted():
        pairs = zip(answer.as_tuple().digits, expected, strict=False)
        return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    # 0.9999 and 1.0001 share no digit, yet are close.
    context = Context(prec=2 * len(expected) + FULL_DIGITS, traps=[])
    inverse_error = context.divide(truth, context.subtract(answer, truth))
    return min(max(0, inverse_error.adjusted()), len(expected))


def disclosed_digits(prompt: str, truth: Decimal) -> int:
    """The most digits that can be had by copying a number from the prompt."""
    return max((matching_digits(Decimal(shown), truth.copy_abs()) for shown in _PRINTED.findall(prompt)), default=0)
