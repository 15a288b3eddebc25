"""The arbitrary functions of a general solution, as in `f(x - ct) + g(x + ct)`."""

from math_gym.grading._question import Question
from math_gym.grading.kinds._shapes import assignment
from math_gym.grading.syntax.nodes import (
    Call,
    Node,
    Operation,
    Qualified,
    Relation,
    Symbol,
    difference,
    integer,
    is_operation,
    operation,
)

_LETTERS = ("f", "g", "h", "F", "G", "H", "phi", "psi", "Phi", "Psi")
_TWO_POINTS = {"x": (2, 19), "y": (3, 7), "z": (5, 31), "t": (11, 53), "r": (13, 43)}


def with_arbitrary_functions(node: Node, question: Question) -> Node:
    """If each function occurs once, its argument tells it from the others, so all can be given one name."""
    if type(node) is Qualified:
        return Qualified(node.tag, (with_arbitrary_functions(node.args[0], question), *node.args[1:]))
    if (pair := assignment(node)) is not None:
        return Relation("=", (pair[0], with_arbitrary_functions(pair[1], question)))
    called = _with_calls(node, question)
    names = [each.tag for each in called.walk() if type(each) is Call and _is_arbitrary(each, question)]
    return _renamed(called, set(names)) if names and len(set(names)) == len(names) else node


def _is_arbitrary(node: Node, question: Question) -> bool:
    return Symbol(node.tag).letter in _LETTERS and not question.spells(node.tag)


def _with_calls(node: Node, question: Question) -> Node:
    """`g(x + ct)`, which is read as a product, as a call."""
    node = node.map(lambda child: _with_calls(child, question))
    for index, (name, argument) in enumerate(
        zip(node.args, node.args[1:], strict=False) if is_operation(node, "*") else ()
    ):
        if type(name) is Symbol and _is_arbitrary(name, question) and is_operation(argument, "+", "/", "*"):
            return Operation("*", (*node.args[:index], Call(name.tag, (argument,)), *node.args[index + 2 :]))
    return node


def _renamed(node: Node, names: set[str]) -> Node:
    if type(node) is Call and node.tag in names and len(node.args) == 1:
        return Call("#arbitrary", (_standardised(node.args[0]),))
    return node.map(lambda child: _renamed(child, names))


def _standardised(argument: Node) -> Node:
    """The argument scaled and shifted to be 0 at one point and 1 at another, since the function absorbs that."""
    first, second = (
        argument.substitute({name: integer(values[point]) for name, values in _TWO_POINTS.items()}) for point in (0, 1)
    )
    return operation("/", difference(argument, first), difference(second, first))
