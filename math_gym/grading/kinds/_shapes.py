"""Tells what kind of object a node is, and puts the several ways to write one kind into a single form."""

import itertools

from math_gym.grading.numeric.arithmetic import TooCostly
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

EQUALITIES = "=≈∼"
PROGRESSION = "…"
"""The tag of `Bracketed(first, step, last)`, made from a list with an ellipsis."""
_FORMULAS = (nodes.Number, Symbol, nodes.Call, nodes.Opaque, nodes.Iterated, nodes.Piecewise, Quantity)
_OF_A_NAME = ("/", "abs", "det", "trace", "transpose", "dim", "deg", "ker", "sup", "inf", "conj")
_MOST_NODES = 1500
_MOST_LISTED = 1000


def of_bounded_size(node: Node) -> Node:
    """The node, unless putting one formula into another has made it too large to go through."""
    if next(itertools.islice(node.walk(), _MOST_NODES, None), None) is not None:
        raise TooCostly
    return node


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


def is_formula(node: Node) -> bool:
    """Whether it is arithmetic, which has a value at each point, and not a relation, a set or a list."""
    kind = type(node)
    if kind is Operation:
        return node.tag != "ratio" and not is_region(node)
    return kind in _FORMULAS or node == nodes.INFINITY


def is_name(node: Node) -> bool:
    """`x`, `f(x)`, `|v|`, `I/I_0`, `A⁻¹`, `T^{μν}` or `(x, y)`: something that a value can be given to."""
    if type(node) in (Symbol, nodes.Call):
        return node.tag != "pi"
    if is_operation(node, "^"):
        base, exponent = node.args[0], node.args[-1]
        is_capital = type(base) is Symbol and base.letter[:1].isupper()
        is_index = bool(exponent.symbols) and all(each.tag == "*" or type(each) is Symbol for each in exponent.walk())
        return bool(base.symbols) and is_name(base) and (is_index or (is_capital and is_operation(exponent, "neg")))
    return (type(node) is Bracketed or is_operation(node, *_OF_A_NAME)) and all(map(is_name, node.args))


def _unknowns(node: Node) -> set[str]:
    """The variables and functions of a name, apart from its arguments and indices."""
    if type(node) in (Symbol, nodes.Call):
        return {node.tag}
    return {name for arg in (node.args[:1] if is_operation(node, "^") else node.args) for name in _unknowns(arg)}


def terms(node: Node) -> tuple[Node, ...]:
    """The sides of an equation or a chain of them. Anything else is its own only term."""
    if not is_equation(node):
        return (node,)
    return node.terms if isinstance(node, Chain) else node.args


def value_of(node: Node) -> Node:
    """The node without the name that it is given to, if it has one."""
    pair = assignment(node)
    return node if pair is None else pair[1]


def named_values(collection: Node) -> dict[Node, Node]:
    """Each item's name and value, if they all have names and no two the same."""
    named = dict(pair for item in collection.args if (pair := assignment(item)))
    return named if type(collection) is Collection and len(named) == len(collection.args) else {}


def assignment(node: Node) -> tuple[Node, Node] | None:
    """The name and the value, if the node is an equation that gives one to the other."""
    if type(node) is not Relation or node.tag not in EQUALITIES:
        return None
    left, right = node.args
    if is_name(left) and _unknowns(left).isdisjoint(each.tag for each in right.walk()):
        return left, right
    if left.tag == "pi" and type(right) in (Bracketed, nodes.Matrix):  # a stationary distribution
        return left, right
    if type(right) is Symbol and right.symbols and not left.symbols:
        return right, left
    return None


def tidy(node: Node) -> Node:
    kind = type(node)
    if kind is Collection:
        return _tidy_collection(node)
    if kind is Relation and node.tag == "∈" and type(node.args[1]) is Collection and node.args[1].tag == "set":
        name, members = node.args
        if ELLIPSIS not in members.args:
            return tidy(Collection("or", tuple(Relation("=", (name, member)) for member in members.args)))
        return Relation("∈", (name, listed)) if type(listed := tidy(members)) is Collection else listed
    if kind is Relation and node.tag == "=" and type(node.args[0]) is nodes.Matrix:  # a column of names
        rows = node.args[0].args
        if all(len(row.args) == 1 and type(row.args[0]) is Symbol for row in rows):
            return Relation("=", (Bracketed("()", tuple(row.args[0] for row in rows)), node.args[1]))
    if kind is nodes.SetBuilder and type(node.args[0]) is Bracketed and is_equation(node.args[1]):
        is_curve = [each.tag for each in node.args[0].args] in (["x", "y"], ["x", "y", "z"])
        return node.args[1] if is_curve else node
    if is_operation(node, "mod") and all(map(nodes.is_whole, node.args)) and _is_less(*node.args):
        return Relation("≡", (nodes.UNNAMED, *node.args))
    if kind is Operation and node.args and type(node.args[-1]) is Quantity and len(node.args[-1].args) == 1:
        quantity = node.args[-1]  # the sign after `-5%` or `100/3 %` belongs to the whole
        if node.tag == "neg" or (node.tag in "*/" and not node.symbols and type(node.args[0]) is not Quantity):
            return Quantity(quantity.tag, (Operation(node.tag, (*node.args[:-1], quantity.args[0])),))
    return node


def _is_less(one: Node, other: Node) -> bool:
    return (len(one.tag), one.tag) < (len(other.tag), other.tag)


def _tidy_collection(node: Node) -> Node:
    items: list[Node] = []
    has_or = node.tag == "or"
    for item in node.args:
        is_nested = type(item) is Collection and item.tag != "set" and not is_region(item)
        items += _flattened(item) if is_nested else _one_by_one(tidy(item) if is_operation(item, "mod") else item)
        has_or |= is_nested and item.tag == "or"
    if ELLIPSIS in items:
        return _progression(node.tag, items)
    if len(items) == 1 and not is_region(items[0]) and type(items[0]) is not Collection:
        return tidy(items[0])
    if is_region(node):
        return node
    return Collection("set" if node.tag == "set" else "or" if has_or else "list", tuple(_as_points(items)))


def _one_by_one(item: Node) -> list[Node]:
    """`x = y = 1` as a value for each name."""
    *names, value = terms(item)
    if len(names) < 2 or not all(map(is_name, names)) or type(value) is Symbol:
        return [item]
    return [Relation("=", (name, value)) for name in names]


def _flattened(node: Node) -> list[Node]:
    if type(node) is Collection and node.tag != "set":
        return [leaf for item in node.args for leaf in _flattened(item)]
    return _one_by_one(node)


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
    items = list(map(value_of, items))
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
