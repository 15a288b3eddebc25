"""The one strict reader of a submitted object.

Every function takes untrusted JSON data and `what`, the value's name in messages. It returns exact values or raises
`Invalid`, and checks sizes before it does any work.
"""

import math
import re
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from ._frame import Invalid

MAX_DIGITS = 400
MAX_EXPONENT = 400

_INTEGER = re.compile(r"[+-]?([0-9]+)")
_RATIO = re.compile(r"[+-]?([0-9]+)/([0-9]+)")
_DECIMAL = re.compile(r"[+-]?(?=\.?[0-9])([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]{1,9}))?")
_MAX_SHOWN = 40

Item = TypeVar("Item")
Size = int | tuple[int, int]
"""An exact length, or the least and the greatest."""


def show(value: object) -> str:
    """A short description for a message, however large the value is."""
    if isinstance(value, list | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    if isinstance(value, int) and abs(value) >= 10**_MAX_SHOWN:
        return f"an integer of {value.bit_length()} bits"
    if isinstance(value, str) and len(value) > _MAX_SHOWN:
        return f"{value[:_MAX_SHOWN]!r}..."
    return repr(value)


def field(answer: object, *names: str, bare: bool = False) -> object:
    """The value under a key, which may have aliases. With `bare`, an answer that is no dict is that value itself."""
    if not isinstance(answer, dict):
        if bare:
            return answer
        raise Invalid(f"expected a dict with the key {names[0]!r}, not {show(answer)}")
    present = [name for name in names if name in answer]
    if not present:
        raise Invalid(f"the key {names[0]!r} is missing")
    for alias in present[1:]:
        if not _same(answer[alias], answer[present[0]]):
            raise Invalid(f"the keys {present[0]!r} and {alias!r} conflict")
    return answer[present[0]]


def declared(answer: object, name: str, actual: int) -> None:
    """If the answer declares a size, it must be the true one."""
    if isinstance(answer, dict) and name in answer and integer(answer[name], name) != actual:
        raise Invalid(f"{name} is declared as {show(answer[name])}, but must be {actual}")


def integer(
    value: object, what: str, *, low: int | None = None, high: int | None = None, digits: int = MAX_DIGITS
) -> int:
    """A JSON integer: never a bool or a float, not even 3.0."""
    if type(value) is not int:
        raise Invalid(f"{what} must be an integer, not {show(value)}")
    if abs(value) >= _power_of_ten(digits):
        raise _too_long(what, digits)
    if low is not None and value < low:
        raise Invalid(f"{what} must be at least {low}, not {show(value)}")
    if high is not None and value > high:
        raise Invalid(f"{what} must be at most {high}, not {show(value)}")
    return value


def big_integer(value: object, what: str, *, digits: int = MAX_DIGITS) -> int:
    """An integer, or its decimal digits as a string."""
    if isinstance(value, str) and _match(_INTEGER, value, what, digits):
        return int(value)
    return integer(value, what, digits=digits)


def rational(value: object, what: str, *, digits: int = MAX_DIGITS) -> Fraction:
    """A big integer, or `"p/q"`."""
    if isinstance(value, str) and (ratio := _match(_RATIO, value, what, digits)):
        if int(ratio[2]) == 0:
            raise Invalid(f"{what} has the denominator 0")
        return Fraction(value)
    if type(value) is int or (isinstance(value, str) and _INTEGER.fullmatch(value)):
        return Fraction(big_integer(value, what, digits=digits))
    raise Invalid(f'{what} must be an integer or a string "p/q", not {show(value)}')


def real(value: object, what: str, *, digits: int = MAX_DIGITS) -> Fraction:
    """A rational, a finite float or a decimal string, at its exact value."""
    if type(value) is float and math.isfinite(value):
        return Fraction(value)
    if type(value) is int or (isinstance(value, str) and _RATIO.fullmatch(value)):
        return rational(value, what, digits=digits)
    decimal = _DECIMAL.fullmatch(value) if isinstance(value, str) else None
    if decimal is None:
        raise Invalid(f"{what} must be a finite real number, not {show(value)}")
    mantissa = decimal[1] + (decimal[2] or "")
    if len(mantissa.lstrip("0")) > digits or len(mantissa) > digits + MAX_EXPONENT:
        raise _too_long(what, digits)
    if abs(int(decimal[3] or 0)) > MAX_EXPONENT:
        raise Invalid(f"the exponent of {what} is over the limit of {MAX_EXPONENT}")
    return Fraction(decimal[0])


def items(value: object, what: str, size: Size, read: Callable[[object, str], Item]) -> list[Item]:
    """A list of the given size, with each item read by `read`."""
    if not isinstance(value, list):
        raise Invalid(f"{what} must be a list, not {show(value)}")
    least, most = (size, size) if isinstance(size, int) else size
    if not least <= len(value) <= most:
        wanted = least if least == most else f"{least} to {most}"
        raise Invalid(f"{what} must have {wanted} items, not {len(value)}")
    return [read(item, f"{what}[{index}]") for index, item in enumerate(value)]


def table(value: object, what: str, rows: Size, columns: int, read: Callable[[object, str], Item]) -> list[list[Item]]:
    return items(value, what, rows, lambda row, name: items(row, name, columns, read))


def distinct(values: Iterable[Hashable], what: str) -> None:
    """Pass values in canonical form, so that one object in two spellings counts as a repeat."""
    first: dict[Hashable, int] = {}
    for index, value in enumerate(values):
        if first.setdefault(value, index) != index:
            raise Invalid(f"{what}[{index}] repeats {what}[{first[value]}]")


def _match(pattern: re.Pattern[str], text: str, what: str, digits: int) -> re.Match[str] | None:
    match = pattern.fullmatch(text)
    if match and max(map(len, match.groups())) > digits:
        raise _too_long(what, digits)
    return match


def _same(first: Any, second: Any) -> bool:
    """Equality under which 1, 1.0 and True differ. It keeps its own stack, since the nesting is untrusted."""
    pending = [(first, second)]
    while pending:
        left, right = pending.pop()
        if type(left) is not type(right):
            return False
        if isinstance(left, list) and len(left) == len(right):
            pending.extend(zip(left, right, strict=True))
        elif isinstance(left, dict) and left.keys() == right.keys():
            pending.extend((left[key], right[key]) for key in left)
        elif isinstance(left, list | dict) or left != right:
            return False
    return True


def _too_long(what: str, digits: int) -> Invalid:
    return Invalid(f"{what} is over the limit of {digits} digits")


@cache
def _power_of_ten(exponent: int) -> int:
    return int(10**exponent)
