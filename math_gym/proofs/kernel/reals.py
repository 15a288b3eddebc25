"""The exact sign of a constant that is made from rationals by arithmetic and roots."""

from math import prod

from flint import fmpz

from .refusals import spend
from .signs import NEGATIVE, POSITIVE, ZERO, Signs
from .terms import Term, subterms

Interval = tuple[fmpz, fmpz]
"""Bounds on a number, in units of 2 ^ -precision."""


def constant_sign(term: Term) -> Signs:
    """Narrow an interval around a defined constant, until it leaves out 0 or is too small to hold anything else."""
    nodes = list(subterms(term, set()))
    zero_bits = _zero_bits(nodes)
    precision = 64
    while True:
        if interval := _enclose(nodes, precision):
            low, high = interval
            if low > 0 or high < 0:
                return POSITIVE if low > 0 else NEGATIVE
            if max(-low, high).bit_length() < precision - zero_bits:
                return ZERO
        precision *= 2


def _zero_bits(nodes: list[Term]) -> int:
    """If the last node isn't 0, its size is at least 2 ^ -bits (Burnikel, Funke, Mehlhorn, Schirra and Schmitt, 2001).

    Each node is a quotient of algebraic integers, whose conjugates are at most 2 ^ top and 2 ^ bottom.
    """
    sizes: dict[bytes, tuple[int, int]] = {}
    for node in nodes:
        parts = [sizes[part.key] for part in node.parts]
        top, bottom = sum(size[0] for size in parts), sum(size[1] for size in parts)
        match node.kind:
            case "number":
                top, bottom = node.data.p.bit_length(), (node.data.q - 1).bit_length()
            case "sum":
                top = bottom + max(upper - lower for upper, lower in parts) + len(parts).bit_length()
            case "power" if node.data < 0:
                top, bottom = -node.data * bottom, -node.data * top
            case "power":
                top, bottom = node.data * top, node.data * bottom
            case "root":
                top = (top + (node.data - 1) * bottom) // node.data + 1
        sizes[node.key] = top, bottom
    degree: int = prod(node.data for node in nodes if node.kind == "root")
    return (degree - 1) * top + bottom


def _enclose(nodes: list[Term], precision: int) -> Interval | None:
    """Bounds on the last node, or None if a divisor can't be told from 0 at this precision."""
    one = fmpz(1) << precision

    def charge(bits: int) -> None:
        spend(300 + bits * bits.bit_length() // 4)

    def times(first: Interval, second: Interval) -> Interval:
        charge(max(end.bit_length() for end in (*first, *second, one)))
        corners = [x * y for x in first for y in second]
        return min(corners) >> precision, (max(corners) >> precision) + 1

    def floor_root(end: fmpz, order: int) -> fmpz:
        charge(end.bit_length() + precision * order)
        size = (abs(end) << precision * (order - 1)).root(order)
        return size if end >= 0 else -size - 1

    found: dict[bytes, Interval] = {}
    for node in nodes:
        charge(precision)
        parts = [found[part.key] for part in node.parts]
        match node.kind:
            case "number":
                low = node.data.p * one // node.data.q
                result = low, low + 1
            case "sum":
                result = sum(low for low, _ in parts), sum(high for _, high in parts)
            case "root":
                low, high = parts[0] if node.data % 2 else (max(end, fmpz(0)) for end in parts[0])
                result = floor_root(low, node.data), floor_root(high, node.data) + 1
            case _:
                if node.kind == "power" and node.data < 0:
                    low, high = parts[0]
                    if low <= 0 <= high:
                        return None
                    parts = [(one * one // high, one * one // low + 1)]
                result = one, one
                for part in parts * abs(node.data) if node.kind == "power" else parts:
                    result = times(result, part)
        found[node.key] = result
    return result
