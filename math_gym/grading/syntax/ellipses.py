"""Turns `a_1 + a_2 + ... + a_n` into a sum, and the like for products, where the first terms show the pattern."""

import re
from collections.abc import Iterator

from math_gym.grading.syntax.nodes import (
    ELLIPSIS,
    INFINITY,
    REMAINDER,
    Iterated,
    Node,
    Operation,
    Special,
    Symbol,
    Unreadable,
    difference,
    integer,
    is_whole,
    operation,
)

_STEP = Symbol("#")
_NUMBERED = re.compile(r"(.+)_([0-9]{1,6})")
_NO_PATTERN = "the terms around the ellipsis show no pattern"


def close_ellipsis(tag: str, parts: list[Node]) -> Node:
    """The sum or product of the parts. A pattern is a term in which one counter rises evenly."""
    if Special not in map(type, parts) or ELLIPSIS not in parts:
        return Operation(tag, tuple(parts))
    try:
        return _with_pattern(tag, parts)
    except Unreadable:
        if tag != "+" or parts.index(ELLIPSIS) != len(parts) - 1:
            raise
    return Operation(tag, (*parts[:-1], REMAINDER))


def _with_pattern(tag: str, parts: list[Node]) -> Node:
    gap = parts.index(ELLIPSIS)
    before, after = parts[:gap], parts[gap + 1 :]
    if len(before) < 2 or ELLIPSIS in after:
        raise Unreadable(_NO_PATTERN)
    first, second = (_small(each) for each in _change(before[-2], before[-1]))
    step = second - first
    if len(before) > 2 and (earlier := set(_changes(before[-3], before[-2]))) and len(earlier) == 1:
        previous = earlier.pop()[0]
        if is_whole(previous) and _small(previous) != first - step:
            raise Unreadable(_NO_PATTERN)
    counter = operation("+", integer(first), operation("*", integer(step), _STEP))
    last: Node = INFINITY
    if after:
        last = operation("/", difference(_change(before[-2], after[0])[1], integer(first)), integer(step))
    term = _with_counter(before[-2], before[-1], counter)
    iterated = Iterated("sum" if tag == "+" else "product", (_STEP, integer(0), last, term))
    return Operation(tag, (*before[:-2], iterated, *after[1:]))


def _small(node: Node) -> int:
    if not is_whole(node) or len(node.tag) > 9:
        raise Unreadable(_NO_PATTERN)
    return int(node.tag)


def _change(one: Node, other: Node) -> tuple[Node, Node]:
    changes = set(_changes(one, other))
    if len(changes) != 1:
        raise Unreadable(_NO_PATTERN)
    return changes.pop()


def _changes(one: Node, other: Node) -> Iterator[tuple[Node, Node]]:
    """The pairs of parts in which two terms differ."""
    if one == other:
        return
    if type(one) is Symbol and type(other) is Symbol and one.letter == other.letter:
        yield _index(one), _index(other)
    elif _same_shape(one, other):
        for pair in zip(one.args, other.args, strict=True):
            yield from _changes(*pair)
    else:
        yield one, other


def _same_shape(one: Node, other: Node) -> bool:
    return bool(one.args) and type(one) is type(other) and one.tag == other.tag and len(one.args) == len(other.args)


def _index(symbol: Node) -> Node:
    numbered = _NUMBERED.fullmatch(symbol.tag)
    return integer(int(numbered[2])) if numbered else symbol.args[0] if symbol.args else symbol


def _with_counter(one: Node, other: Node, counter: Node) -> Node:
    if one == other:
        return one
    if type(one) is Symbol:
        return Symbol(f"{one.tag.partition('_')[0]}_#", (counter,))
    if not _same_shape(one, other):
        return counter
    return type(one)(one.tag, tuple(_with_counter(*pair, counter) for pair in zip(one.args, other.args, strict=True)))
