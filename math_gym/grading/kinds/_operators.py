"""Notation for matrices and operators that means something else for numbers."""

from math_gym.grading._question import Question
from math_gym.grading.kinds._shapes import of_bounded_size
from math_gym.grading.syntax.nodes import (
    Bracketed,
    Call,
    Collection,
    Matrix,
    Node,
    Operation,
    Symbol,
    difference,
    integer,
    is_operation,
    operation,
)


def with_operator_conventions(sides: list[Node], texts: str, question: Question) -> list[Node]:
    """The reference and the answer, with commutators written out and with what may not be simplified held in place."""
    reference = sides[0]
    if not reference.symbols | sides[1].symbols:
        return sides
    if "," in texts and ("[" in texts or "\\{" in texts):
        sides = [_with_commutators(side, question.is_about("operators"), is_in_formula=False) for side in sides]
    if "matrix" in texts and "I" in texts:
        sides = list(map(_with_identities, sides))
    if "^" in texts or "exp" in texts:
        if any(map(_is_conjugation, reference.walk())):
            sides = list(map(_with_order_kept, sides))
        if any(map(_is_gram_inverse, reference.walk())):
            sides = list(map(_with_gram_matrices_shifted, sides))
    return sides


def _with_commutators(node: Node, is_about_operators: bool, is_in_formula: bool) -> Node:
    is_formula = is_operation(node, "+", "*", "neg")
    node = node.map(lambda child: _with_commutators(child, is_about_operators, is_formula))
    is_bracket = (type(node) is Bracketed and node.tag == "[]") or (type(node) is Collection and node.tag == "set")
    if not is_bracket or not is_in_formula or len(node.args) != 2 or not all(each.symbols for each in node.args):
        return node
    if not is_about_operators and not all(Symbol(name).letter.isupper() for name in node.symbols):
        return node
    forward, backward = operation("*", *node.args), operation("*", *node.args[::-1])
    return of_bounded_size(difference(forward, backward) if node.tag == "[]" else operation("+", forward, backward))


def _with_identities(node: Node) -> Node:
    """`I` in a sum with a square matrix that is written out."""
    size = next((len(each.args) for each in node.walk() if type(each) is Matrix), 0)
    names = node.symbols & {"I", f"I_{size}", "vec:I"}
    if not size or not names or not any(is_operation(each, "+") and each.symbols & names for each in node.walk()):
        return node
    if any(type(each) is Matrix and each.symbols & names for each in node.walk()):
        return node  # it is a current, or a moment of inertia
    return node.substitute(dict.fromkeys(names, Operation("diag", (integer(1),) * size)))


def _is_exponential(node: Node) -> bool:
    return bool(node.symbols) and (is_operation(node, "exp") or (is_operation(node, "^") and node.args[0].tag == "e"))


def _is_conjugation(node: Node) -> bool:
    """`e^A B e^{-A}`, which nobody writes of numbers."""
    if not is_operation(node, "*") or len(node.args) != 3:
        return False
    left, middle, right = node.args
    return (
        _is_exponential(left)
        and _is_exponential(right)
        and left.symbols == right.symbols
        and not _is_exponential(middle)
    )


def _with_order_kept(node: Node) -> Node:
    return Call("#in order", node.args) if _is_conjugation(node) else node.map(_with_order_kept)


def _is_gram_inverse(node: Node) -> bool:
    if not is_operation(node, "^") or not is_operation(node.args[0], "*") or not is_operation(node.args[1], "neg"):
        return False
    return any(is_operation(each, "transpose") and each.args[0] in node.args[0].args for each in node.args[0].args)


def _with_gram_matrices_shifted(node: Node) -> Node:
    """`(AᵀA)⁻¹` is written of a matrix that is not square. The probes are square, so it must not be let cancel."""
    if _is_gram_inverse(node):
        return operation("^", operation("+", node.args[0], Symbol("#shift")), node.args[1])
    return node.map(_with_gram_matrices_shifted)
