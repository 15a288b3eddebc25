"""Writes out the several values that `±` and `∓` stand for."""

import itertools
from collections.abc import Iterator

from math_gym.grading.syntax.nodes import Collection, Node, Operation, Qualified, Relation, Unreadable, is_operation

_MOST_SIGNS = 4


def expand_signs(node: Node) -> Node:
    """An item with `±` as its several values. The signs move together if there is a `∓`, and freely if not."""
    if type(node) is Collection:
        items: list[Node] = []
        for item in node.args:
            expanded = expand_signs(item)
            items += expanded.args if type(expanded) is Collection and type(item) is not Collection else [expanded]
        return Collection(node.tag, tuple(items))
    if type(node) is Qualified:
        return Qualified(node.tag, (expand_signs(node.args[0]), *node.args[1:]))
    if type(node) is Relation and (node.tag in "∈∉≠" or type(node.args[1]) is Collection):
        right = expand_signs(node.args[1])
        if node.tag == "≠" and type(right) is Collection:
            return Relation("∉", (node.args[0], Collection("set", right.args)))
        return Relation(node.tag, (node.args[0], right, *node.args[2:]))
    if is_operation(node, "union", "intersection", "without"):
        return node.map(expand_signs)
    signs = [each.tag for each in node.walk() if is_operation(each, "±", "∓")]
    if not signs:
        return node
    if len(signs) > _MOST_SIGNS:
        raise Unreadable("it has too many ± signs")
    choices = itertools.product((True, False), repeat=len(signs))
    values = [_choose(node, iter(choice)) for choice in choices if "∓" not in signs or len(set(choice)) == 1]
    return Collection("or", tuple(values))


def _choose(node: Node, upper_signs: Iterator[bool]) -> Node:
    node = node.map(lambda child: _choose(child, upper_signs))
    if not is_operation(node, "±", "∓"):
        return node
    return node.args[0] if next(upper_signs) == (node.tag == "±") else Operation("neg", node.args)
