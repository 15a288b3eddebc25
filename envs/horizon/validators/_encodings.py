"""What the readers of objects with many encodings have in common: alternatives, text rows and labels."""

import json
import math
import re
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from . import _read as read
from ._frame import Invalid

MAX_NESTING = 20

Value = TypeVar("Value")
Keys = tuple[str, ...]

_SEPARATOR = re.compile(r"\s*,\s*|\s+")


def has(answer: object, keys: Iterable[str]) -> bool:
    return isinstance(answer, dict) and any(key in answer for key in keys)


def declared(answer: object, keys: Keys, actual: int) -> None:
    for key in keys:
        read.declared(answer, key, actual)


def decode(answer: object, what: str, forms: Mapping[Keys, Callable[[object], Value]]) -> Value:
    """The value in whichever form the dict has a key of. Several forms must give the same value."""
    values = {keys[0]: form(read.field(answer, *keys)) for keys, form in forms.items() if has(answer, keys)}
    if not values:
        raise Invalid(f"{what} has none of the keys {', '.join(repr(keys[0]) for keys in forms)}")
    first, *others = values
    for other in others:
        if values[other] != values[first]:
            raise Invalid(f"the encodings {first!r} and {other!r} of {what} conflict")
    return values[first]


def deeper(depth: int, what: str) -> int:
    if depth >= MAX_NESTING:
        raise Invalid(f"{what} is nested beyond the limit of {MAX_NESTING} levels")
    return depth + 1


def tokens(text: str, what: str, length: int) -> list[str]:
    """Exactly `length` items: those between commas or spaces if there are any, or else the characters."""
    text = text.strip()
    if len(text) > 16 * length:
        raise Invalid(f"{what} is too long for {length} items")
    parts = _SEPARATOR.split(text) if _SEPARATOR.search(text) else list(text)
    if len(parts) != length:
        raise Invalid(f"{what} must have {length} items, not {len(parts)}")
    return parts


def keep(value: object, what: str) -> Any:
    """For `read.items`, where only the shape is to be checked."""
    return value


def label(value: object, what: str, *, typed: bool = True, depth: int = 0) -> Hashable:
    """A scalar or a nested array, made hashable. If `typed`, then 1, 1.0 and True differ."""
    if isinstance(value, list):
        depth = deeper(depth, what)
        return tuple(label(item, what, typed=typed, depth=depth) for item in value)
    if isinstance(value, dict) or (isinstance(value, float) and not math.isfinite(value)):
        raise Invalid(f"{what} can't have {read.show(value)} as a label")
    return (type(value), value) if typed and isinstance(value, bool | float) else value


class Labels:
    """Distinct names for the numbers from 0."""

    def __init__(self, names: Sequence[object], what: str) -> None:
        read.distinct((label(name, what, typed=False) for name in names), what)
        self._names = names
        self._numbers = {label(name, what): number for number, name in enumerate(names)}

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return label(name, "the object") in self._numbers

    def number(self, name: object, what: str) -> int:
        number = self._numbers.get(name if type(name) is int else label(name, what))
        if number is None:
            raise Invalid(f"{what} is {read.show(name)}, which is not among the {len(self)} labels")
        return number

    def show(self, number: int) -> str:
        name = self._names[number]
        return f"number {number}" if isinstance(name, list) else read.show(name)


def listed_labels(answer: object, keys: Keys, size: read.Size) -> Labels | None:
    if not has(answer, keys):
        return None
    return Labels(read.items(read.field(answer, *keys), keys[0], size, keep), keys[0])


def inferred_labels(names: Iterable[object], what: str, most: int) -> Labels:
    """The names that occur: sorted if all are integers, and otherwise in the order of their first use."""
    found: dict[Hashable, Any] = {}
    for name in names:
        if name is None or isinstance(name, bool | float):
            raise Invalid(f"{what} can have {read.show(name)} as a label only if the labels are listed")
        found.setdefault(label(name, what), name)
        if len(found) > most:
            raise Invalid(f"{what} is over the limit of {most} labels")
    ordered = list(found.values())
    return Labels(sorted(ordered) if all(type(name) is int for name in ordered) else ordered, what)


def pair_keys(answer: object) -> list[str]:
    """The keys that were tuples in Python. They arrive as JSON text."""
    return [key for key in answer if key.startswith("[")] if isinstance(answer, dict) else []


def parse_pair(key: str) -> list[Any]:
    try:
        pair = json.loads(key) if len(key) <= 1000 else None
    except (ValueError, RecursionError):
        pair = None
    if not (isinstance(pair, list) and len(pair) == 2):
        raise Invalid(f"the key {read.show(key)} is not a pair of at most 1000 characters")
    return pair
