"""A formula as a tree. Code builds it by ordinary arithmetic, and a part is worked out only if it is needed."""

import hashlib
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from math import log10
from typing import Any

from mpmath import libmp, mp

from . import price
from .rule import CONSTANTS, MAX_PRICE, NAMES, Breach

GUARD_DIGITS = 30
_NOISY_DIGITS = 20
_LARGEST_RECOGNISED = 10**6
_IDENTITIES = {"add": 0, "mul": 1}
"""Where sums and products start. They cost nothing."""


@dataclass(frozen=True)
class Priced:
    """A tree that has been worked out. A part that is used twice counts twice."""

    value: Any
    nudged: tuple[Any, ...]
    """The value moved a little, in each way that an inexact part moves it. The next step may magnify or damp that."""
    shape: str
    """Equal for trees that differ only in the values of the solution's arguments."""
    length: float
    extremity: float = 0.0
    points: frozenset[int] = frozenset()
    """The test points whose arguments it holds."""
    fraction: Fraction | None = None


class Term:
    def __init__(self, work_out: Callable[[], Priced]) -> None:
        self._work_out = work_out

    @cached_property
    def priced(self) -> Priced:
        return self._work_out()

    @property
    def real(self) -> "Term":
        return apply("re", self)

    @property
    def imag(self) -> "Term":
        return apply("im", self)

    def conjugate(self) -> "Term":
        return apply("conj", self)

    def __call__(self, **_: Any) -> "Term":
        """A constant may be called for its value, as in `mp.pi()`."""
        return self

    def __pos__(self) -> "Term":
        return self

    def __neg__(self) -> "Term":
        return apply("neg", self)

    def __abs__(self) -> "Term":
        return apply("abs", self)

    # What the code learns from these can only steer it to some tree, which is then paid for in full.
    def __bool__(self) -> bool:
        return bool(self.priced.value)

    def __index__(self) -> int:
        return int(self.priced.value)

    def __hash__(self) -> int:
        return hash(self.priced.value)


def _compare(name: str) -> Callable[[Term, Any], Any]:
    return lambda left, right: getattr(operator, name)(left.priced.value, _work_out(right).value)


def _combine(name: str, is_reflected: bool) -> Callable[[Term, Any], Term]:
    return lambda term, other: apply(name, other, term) if is_reflected else apply(name, term, other)


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(Term, f"__{_name}__", _compare(_name))
for _name in ("add", "sub", "mul", "truediv", "pow", "floordiv", "mod"):
    setattr(Term, f"__{_name}__", _combine(_name, False))
    setattr(Term, f"__r{_name}__", _combine(_name, True))


def lift(number: Any) -> Term:
    """A Python number is priced as a literal, however it was come by."""
    if isinstance(number, Term):
        return number
    if isinstance(number, complex):
        return apply("add", number.real, apply("mul", number.imag, apply("j")))
    if not isinstance(number, int | float | str):
        raise Breach(f"a value of type {type(number).__name__} is not a number")
    if isinstance(number, str) and re.search(r"[eE][+-]?[\d_]{5}", number):
        raise Breach("an exponent has over 4 digits")  # it would take minutes to read
    fraction = Fraction(str(number) if isinstance(number, float) else number)
    if isinstance(number, float) and float(simple := fraction.limit_denominator(_LARGEST_RECOGNISED)) == number:
        fraction = simple  # 1/3 is meant exactly
    return Term(partial(_literal, fraction))


def arguments(point: int, texts: Sequence[int | str]) -> list[Term]:
    def work_out(place: int) -> Priced:
        length = price.of_symbol("argument") + log10(len(texts))
        value = mp.mpf(texts[place])
        return Priced(value, (), f"argument {place}", length, points=frozenset([point]))

    return [Term(partial(work_out, place)) for place in range(len(texts))]


def apply(name: str, /, *operands: Any, **keywords: Any) -> Term:
    """A constant or function of mpmath, or one of Python's operators."""
    return Term(partial(_apply, name, _copy(operands), _copy(keywords)))


def _copy(operand: Any) -> Any:
    """The code may yet change its lists."""
    if isinstance(operand, dict):
        return {key: _copy(item) for key, item in operand.items()}
    if isinstance(operand, list | tuple | range | Iterator):
        return (tuple if isinstance(operand, tuple) else list)(map(_copy, operand))
    return operand


def _work_out(operand: Any) -> Priced:
    """Lists and dicts need no symbol, since a function takes them only at fixed places."""
    if isinstance(operand, dict):
        items = [_work_out(item) for item in operand.values()]
        length = price.BIT + sum(price.BIT + price.of_symbol(key) for key in operand) + _length(items)
        return _join(repr(list(operand)), items, lambda values: dict(zip(operand, values, strict=True)), length)
    if isinstance(operand, list | tuple):
        items = [_work_out(item) for item in operand]
        length = price.of_list([item.length for item in items], [item.fraction for item in items])
        return _join("list", items, lambda values: type(operand)(map(_plain, values)), length)
    return lift(operand).priced


def _apply(name: str, operands: Sequence[Any], keywords: Mapping[str, Any]) -> Priced:
    parts = [_work_out(operand) for operand in (*operands, *keywords.values())]
    for part, other in zip(parts, reversed(parts), strict=True):
        if name in _IDENTITIES and part.fraction == _IDENTITIES[name]:
            return other
    length = price.of_symbol(name) + sum(map(price.of_symbol, keywords)) + _length(parts)
    length += price.BIT * len(parts) * (name in NAMES)
    if length + sum(part.extremity for part in parts) > MAX_PRICE:
        raise Breach(f"its price is over {MAX_PRICE} digits")
    tree = _join(repr((name, *keywords)), parts, partial(_call, name, list(keywords)), length)
    value, fraction = _without_noise(mp.convert(tree.value))
    extremity, nudged = price.of_extremity(value), []
    if fraction is None and mp.isfinite(value):
        nudge = mp.mpf(10) ** -(mp.dps // 2)
        gains = [(moved / tree.value - 1) / nudge for moved in tree.nudged]
        extremity = max([extremity, *map(price.of_condition, gains)])
        # A complex value keeps the direction of each change, since `re`, `im`, `abs` or `arg` may yet drop it.
        directions = [mp.sign(gain) for gain in gains if gain] if isinstance(value, mp.mpc) else []
        nudged = [value * (1 + nudge * direction) for direction in directions or [-1]]
    tree = replace(tree, value=value, nudged=tuple(nudged), extremity=tree.extremity + extremity)
    if not tree.points and fraction is not None:
        return min(_literal(fraction), tree, key=lambda each: each.length + each.extremity)
    return tree


def _call(name: str, keywords: Sequence[str], values: Sequence[Any]) -> Any:
    if name in CONSTANTS:
        return +getattr(mp, name)
    if name == "floordiv":
        return mp.floor(values[0] / values[1])
    count = len(values) - len(keywords)
    function = getattr(mp if name in NAMES else operator, name)
    return function(*values[:count], **dict(zip(keywords, values[count:], strict=True)))


def _literal(fraction: Fraction) -> Priced:
    value = mp.mpf(fraction.numerator) / fraction.denominator
    shape = f"{fraction.numerator:x}/{fraction.denominator:x}"
    return Priced(value, (), shape, price.of_fraction(fraction), price.of_extremity(value), fraction=fraction)


def _join(label: str, parts: Sequence[Priced], combine: Callable[[list[Any]], Any], length: float) -> Priced:
    values = [part.value for part in parts]
    changed = ([*values[:at], each, *values[at + 1 :]] for at, part in enumerate(parts) for each in part.nudged)
    return Priced(
        combine(values),
        tuple(map(combine, changed)),
        hashlib.blake2b(repr((label, [part.shape for part in parts])).encode()).hexdigest(),
        length,
        sum(part.extremity for part in parts),
        frozenset().union(*(part.points for part in parts)),
    )


def _plain(item: Any) -> Any:
    """To mpmath, a tuple of two ints may be a fraction."""
    return int(item) if isinstance(item, mp.mpf) and mp.isint(item) and abs(item) < _LARGEST_RECOGNISED else item


def _length(parts: Sequence[Priced]) -> float:
    return sum(part.length for part in parts)


def _without_noise(value: Any) -> tuple[Any, Fraction | None]:
    """Rounding must not make sin(pi) a tiny number. Also gives the short fraction that the value is, if it is one."""
    noise = mp.mpf(10) ** (_NOISY_DIGITS - mp.dps)
    value = mp.chop(value, noise)
    if isinstance(value, mp.mpf) and abs(value) < _LARGEST_RECOGNISED:
        fraction = Fraction(*map(int, libmp.to_rational(value._mpf_))).limit_denominator(_LARGEST_RECOGNISED)
        if abs(value - (exact := _literal(fraction).value)) < noise:
            return exact, fraction
    return value, None
