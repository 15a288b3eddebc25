"""Notation that has more than one accepted meaning, and names that are the same thing."""

from collections.abc import Iterator

from math_gym.grading.comparing.conditions import with_plain_cases
from math_gym.grading.comparing.question import Question
from math_gym.grading.comparing.shapes import assignment
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Call, Node, Operation, Symbol, operation

_TWO_PI = operation("*", nodes.integer(2), Symbol("pi"))
_INDEPENDENT = ("x", "t", "r")


def readings(reference: Node, answer: Node, texts: str, question: Question) -> Iterator[tuple[Node, Node]]:
    """The pair under each convention that it may follow, the usual one first. `texts` saves most walks."""
    sides = [reference, answer]
    if "∈" in texts or "\\in" in texts or "cases" in texts:
        sides = [with_plain_cases(side) for side in sides]
    if "hbar" in texts and {"hbar", "h"} <= reference.symbols | answer.symbols:
        sides = [side.substitute({"hbar": operation("/", Symbol("h"), _TWO_PI)}) for side in sides]
    if (
        "k_" in texts
        and {"k_B", "k"} <= reference.symbols ^ answer.symbols
        and ("k" in reference.symbols) != ("k_B" in reference.symbols)
    ):
        sides = [side.substitute({"k_B": Symbol("k")}) for side in sides]
    if "(" in texts:
        sides = _settle_calls(sides)
    if "log" in texts and _means_base_ten(reference, answer):
        sides = [_in_base_ten(side) for side in sides]
    yield sides[0], sides[1]
    if "C" in reference.symbols & answer.symbols or question.says(r"\\int(?![_a-z])|∫|antiderivative|indefinite"):
        expected, given = map(_rise, sides)
        if expected is not None and given is not None:
            yield expected, given


def _rise(antiderivative: Node) -> Node | None:
    """Its change between two points, if it is a function of one variable plus a constant such as `C`."""
    value = pair[1] if (pair := assignment(antiderivative)) else antiderivative
    constants = [term.tag for term in value.args if type(term) is Symbol and term.tag in ("C", "c", "K", "k", "C_1")]
    variables = value.symbols - set(constants)
    if not nodes.is_operation(value, "+") or len(constants) != 1 or len(variables) != 1:
        return None
    value = Operation("+", tuple(term for term in value.args if term.tag != constants[0]))
    return nodes.difference(value, value.substitute({min(variables): Symbol("#")}))


def _settle_calls(sides: list[Node]) -> list[Node]:
    """A name that also stands alone is no function: `y(x)` is then `y`, and `a(b)` a product."""
    everything = [node for side in sides for node in side.walk()]
    called = {node.tag for node in everything if type(node) is Call and len(node.args) == 1}
    bare = called and called & {node.tag for node in everything if type(node) is Symbol}
    if not bare:
        return sides

    def settle(node: Node) -> Node:
        if type(node) is Call and node.tag in bare and len(node.args) == 1 and node.tag != "f":
            argument = node.args[0]
            if argument.tag in _INDEPENDENT:
                return Symbol(node.tag)
            if argument.tag != "0":
                return operation("*", Symbol(node.tag), argument)
        return node.map(settle)

    return [settle(side) for side in sides]


def _means_base_ten(reference: Node, answer: Node) -> bool:
    """For a bare `log`. It goes by notation and never by the value, or one answer could hold two guesses."""
    tags = {node.tag for side in (reference, answer) for node in side.walk()}
    if tags & {"lg", "log10"} or any(
        node.tag == "log" and node.args[-1].tag == "10" for node in reference.walk() if node.args
    ):
        return True
    return not (tags & {"ln", "e", "exp"} or reference.symbols)


def _in_base_ten(node: Node) -> Node:
    node = node.map(_in_base_ten)
    return Operation("log10", node.args) if nodes.is_operation(node, "log") and len(node.args) == 1 else node
