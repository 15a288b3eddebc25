"""Turning what a submission returns into plain data."""

import itertools
import json
import numbers
import operator
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from mpmath import libmp, mp

_MAX_NESTING = 200
_MAX_NUMBER_DIGITS = 2000
_MAX_OBJECT_DIGITS = 390  # a little under what validators read


class Refusal(Exception):
    """The submission gave nothing that can be scored. The message is a whole sentence."""


def decimal_text(value: Any) -> str:
    """A real number's digits, at the precision that it was returned with."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Decimal):
        return str(value)
    if not isinstance(value, bool):
        if isinstance(value, numbers.Rational):
            with mp.workdps(_MAX_NUMBER_DIGITS):
                return _mpf_text(mp.mpf(int(value.numerator)) / int(value.denominator), _MAX_NUMBER_DIGITS)
        if hasattr(value, "_mpf_"):
            return _mpf_text(value, _MAX_NUMBER_DIGITS)
        if isinstance(value, numbers.Real):
            return repr(float(value))
    advice = " Take its `.real`." if isinstance(value, complex | mp.mpc) else ""
    raise Refusal(f"The result must be a real number, not a value of type {type(value).__name__}.{advice}")


def to_plain(value: Any, max_bytes: int) -> Any:
    """JSON data, in which bool, int and float stay distinct. Validators decide what is acceptable."""
    return _Converter(max_bytes).convert(value, 0)


def _mpf_text(value: Any, max_digits: int) -> str:
    parts = value._mpf_
    digits = max(mp.dps, libmp.prec_to_dps(parts[3]))
    return str(libmp.to_str(parts, min(digits, max_digits)))


def _is_instance(value: Any, module: str, name: str) -> bool:
    """A value of a library that was never imported can't exist, so this needn't import it."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


class _Converter:
    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._least_bytes = 0  # what the JSON will take at least, which stops an endless iterator

    def convert(self, value: Any, depth: int) -> Any:
        self._least_bytes += 2 + (len(value) if isinstance(value, str) else 0)
        if self._least_bytes > self._max_bytes:
            raise self._too_large()
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if depth >= _MAX_NESTING:
            raise Refusal(f"The result is nested more than {_MAX_NESTING} levels deep.")
        if not isinstance(value, list | tuple | Mapping):
            self._least_bytes -= 2  # it is about to be counted again
            return self.convert(self._simpler(value), depth + 1)
        if not isinstance(value, Mapping):
            return [self.convert(item, depth + 1) for item in value]
        converted = {self._key(key, depth): self.convert(item, depth + 1) for key, item in value.items()}
        if len(converted) != len(value):
            raise Refusal("The result has a dict with two keys that are the same as text.")
        return converted

    def _key(self, key: Any, depth: int) -> str:
        plain = self.convert(key, depth + 1)
        return plain if isinstance(plain, str) else json.dumps(plain, separators=(",", ":"))

    def _simpler(self, value: Any) -> Any:
        """The value, one step nearer to plain data."""
        if _is_instance(value, "numpy", "floating"):
            return float(value)
        if hasattr(value, "tolist") and not _is_instance(value, "numpy", "complexfloating"):
            return value.tolist()  # arrays and scalars of numpy, and matrices of mpmath and sympy
        if hasattr(type(value), "__index__"):
            return operator.index(value)
        if isinstance(value, numbers.Rational):
            return int(value.numerator) if value.denominator == 1 else f"{value.numerator}/{value.denominator}"
        if _is_instance(value, "sympy", "Expr") and not value.is_Float:
            return str(value)
        if hasattr(value, "_mpf_"):
            return _mpf_text(value, _MAX_OBJECT_DIGITS)
        if isinstance(value, Decimal):
            return str(value)
        if isinstance(value, bytes | bytearray):
            return value.decode("latin-1")  # graph6 and sparse6
        if isinstance(value, numbers.Complex):
            return _gaussian_integer(value)
        if _is_instance(value, "networkx", "Graph"):
            return _graph(value)
        if isinstance(value, set | frozenset):
            return _in_fixed_order(value)
        if isinstance(value, Iterable):
            return self._drain(value)
        raise Refusal(f"The result holds a value of type {type(value).__name__}, which is not plain data.")

    def _drain(self, items: Iterable[Any]) -> list[Any]:
        room = (self._max_bytes - self._least_bytes) // 2
        drained = list(itertools.islice(items, room + 1))
        if len(drained) > room:
            raise self._too_large()
        return drained

    def _too_large(self) -> Refusal:
        return Refusal(f"The result is over the limit of {self._max_bytes >> 20} MiB.")


def _gaussian_integer(value: Any) -> str:
    parts = value.real, value.imag
    if not all(abs(part) <= 2**53 and part == int(part) for part in parts):
        raise Refusal("The result holds a complex number whose parts are not exact integers.")
    return f"{int(parts[0])}{int(parts[1]):+}*I"


def _graph(graph: Any) -> dict[str, Any]:
    """Vertices keep their labels, sorted if they can be. Parallel edges are kept, for validators to refuse."""
    try:
        vertices = sorted(graph)
    except TypeError:
        vertices = list(graph)
    return {"n": len(graph), "vertices": vertices, "arcs" if graph.is_directed() else "edges": list(graph.edges())}


def _in_fixed_order(items: Iterable[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=repr)
