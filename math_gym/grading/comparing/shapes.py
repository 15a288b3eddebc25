"""Tells what kind of object a node is, and puts the several ways to write one kind into a single form."""

from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import (
    ELLIPSIS,
    Bracketed,
    Chain,
    Collection,
    Node,
    Operation,
    Quantity,
    Relation,
    Symbol,
    is_operation,
)

EQUALITIES = "=≈"
PROGRESSION = "…"
"""The tag of `Bracketed(first, step, last)`, made from a list with an ellipsis."""
_MOST_LISTED = 1000


def is_condition(node: Node) -> bool:
    if type(node) is Collection and node.tag != "set":
        return all(map(is_condition, node.args))
    return type(node) in (Relation, Chain)


def is_equation(node: Node) -> bool:
    if type(node) is Chain:
        return all(link.tag in EQUALITIES for link in node.args)
    return type(node) is Relation and node.tag in EQUALITIES


def is_region(node: Node) -> bool:
    """An inequality or a set that is not just listed. `(1, 2)` is not one until it is set against one."""
    kind = type(node)
    if kind is Relation or kind is Chain:
        return not is_equation(node)
    if kind is Collection:
        return node.tag != "set" and any(map(is_region, node.args))
    if kind is Bracketed:
        return len(node.args) == 2 and (node.tag in ("(]", "[)") or any(map(is_infinite, node.args)))
    if kind is Operation:
        return node.tag in ("union", "intersection", "without") or (node.tag == "+" and is_region(node.args[0]))
    return kind is nodes.SetBuilder or (kind is nodes.Special and node.tag not in ("inf", "..."))


def is_infinite(node: Node) -> bool:
    return (node.args[0] if is_operation(node, "neg") else node) == nodes.INFINITY


def is_name(node: Node) -> bool:
    """`x`, `f(x)`, `|v|`, `I/I_0` or `(x, y)`: something that a value can be given to."""
    if type(node) in (Symbol, nodes.Call):
        return node.tag != "pi"
    return (type(node) is Bracketed or is_operation(node, "/", "abs")) and all(map(is_name, node.args))


def _unknowns(node: Node) -> set[str]:
    """Its variables and functions, apart from the arguments of a function that it is."""
    if type(node) is nodes.Call:
        return {node.tag}
    return {node.tag} if type(node) is Symbol else {name for arg in node.args for name in _unknowns(arg)}


def assignment(node: Node) -> tuple[Node, Node] | None:
    """The name and the value, if the node is an equation that gives one to the other."""
    if type(node) is not Relation or node.tag not in EQUALITIES:
        return None
    left, right = node.args
    if is_name(left) and _unknowns(left).isdisjoint(each.tag for each in right.walk()):
        return left, right
    if type(right) is Symbol and right.symbols and not left.symbols:
        return right, left
    return None


def tidy(node: Node) -> Node:
    kind = type(node)
    if kind is Collection:
        return _tidy_collection(node)
    if kind is Operation and type(node.args[-1]) is Quantity and len(node.args[-1].args) == 1:
        quantity = node.args[-1]  # the sign after `-5%` or `100/3 %` belongs to the whole
        if node.tag == "neg" or (node.tag in "*/" and not node.symbols and type(node.args[0]) is not Quantity):
            return Quantity(quantity.tag, (Operation(node.tag, (*node.args[:-1], quantity.args[0])),))
    return node


def _tidy_collection(node: Node) -> Node:
    items: list[Node] = []
    has_or = node.tag == "or"
    for item in node.args:
        is_nested = type(item) is Collection and item.tag != "set" and not is_region(item)
        items += _flattened(item) if is_nested else [item]
        has_or |= is_nested and item.tag == "or"
    if ELLIPSIS in items:
        return _progression(node.tag, items)
    if len(items) == 1 and not is_region(items[0]) and type(items[0]) is not Collection:
        return tidy(items[0])
    if is_region(node):
        return node
    return Collection("set" if node.tag == "set" else "or" if has_or else "list", tuple(_as_points(items)))


def _flattened(node: Node) -> list[Node]:
    if type(node) is Collection and node.tag != "set":
        return [leaf for item in node.args for leaf in _flattened(item)]
    return [node]


def _as_points(items: list[Node]) -> list[Node]:
    """`x = 1, y = 2 or x = 3, y = 4` as two values of `(x, y)`."""
    pairs = [pair for item in items if (pair := assignment(item))]
    names = tuple(dict.fromkeys(name for name, _ in pairs))
    count = len(names)
    if len(pairs) < len(items) or not 1 < count < len(items) or len(items) % count:
        return items
    groups = [dict(pairs[start : start + count]) for start in range(0, len(pairs), count)]
    if any(len(group) < count for group in groups):
        return items
    return [
        Relation("=", (Bracketed("()", names), Bracketed("()", tuple(group[name] for name in names))))
        for group in groups
    ]


def _progression(tag: str, items: list[Node]) -> Node:
    """`1, 3, ..., 9` written out, and `1, 3, ..., 2n - 1` or `1, 3, ...` by its first, step and last."""
    items = [pair[1] if (pair := assignment(item)) else item for item in items]
    gap = items.index(ELLIPSIS)
    before, after = _wholes(items[:gap]), items[gap + 1 :]
    if before and ELLIPSIS not in after:
        step = before[1] - before[0] if len(before) > 1 else 1
        if step and before == list(range(before[0], before[0] + step * len(before), step)):
            if ends := _wholes(after):
                listed = range(before[0], ends[-1] + (1 if step > 0 else -1), step)
                if len(before) + len(ends) <= len(listed) <= _MOST_LISTED and list(listed[-len(ends) :]) == ends:
                    return Collection(tag, tuple(map(nodes.integer, listed)))
            last = after[-1] if after else nodes.INFINITY
            return Bracketed(PROGRESSION, (nodes.integer(before[0]), nodes.integer(step), last))
    return nodes.Opaque("list", tuple(items))


def _wholes(items: list[Node]) -> list[int]:
    """Their values if they are all integers, and otherwise nothing."""
    values = []
    for item in items:
        digits = item.args[0] if is_operation(item, "neg") else item
        if not nodes.is_whole(digits) or len(digits.tag) > 15:
            return []
        values.append(int(digits.tag) * (1 if digits is item else -1))
    return values
