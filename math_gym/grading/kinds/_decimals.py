"""Decides which numbers of a reference were rounded. A decimal is exact unless something says otherwise."""

from fractions import Fraction

from flint import fmpq

from math_gym.grading._question import Question
from math_gym.grading.syntax.nodes import Node, Number, Quantity, Relation, is_operation, is_whole

_MOST_FOR_ROUNDING = fmpq(1, 20)
"""Under a tolerance, or the reference 0.01 would take 0.014."""


def with_rounding_settled(reference: Node, question: Question, text: str) -> Node:
    """The reference, in which only a rounded number has a last place."""
    if question.tolerance == 0:
        return _exact(reference)
    if question.tolerance is not None:
        return _widened(reference, fmpq(*Fraction(str(question.tolerance)).as_integer_ratio()))
    if "." not in text and "≈" not in text and "\\approx" not in text and "\\simeq" not in text:
        return reference
    return _settled(reference, question, is_marked=False)


def _settled(node: Node, question: Question, is_marked: bool) -> Node:
    if isinstance(node, Number):
        return node if node.last_place is None or is_marked or _was_rounded(node, question) else _with_place(node, None)
    if type(node) is Relation and node.tag == "≈":
        left, right = node.args
        return Relation("≈", (_settled(left, question, is_marked), _approximate(right)))
    is_scientific = is_operation(node, "*") and any(_is_power_of_ten(factor) for factor in node.args)
    is_marked |= is_scientific or type(node) is Quantity
    return node.map(lambda child: _settled(child, question, is_marked))


def _was_rounded(decimal: Number, question: Question) -> bool:
    if question.is_about("rounding"):
        return True
    if question.is_about("an exact value"):
        return False
    has_many_digits = decimal.value.q != 1 and decimal.value / 100 >= decimal.last_place
    return has_many_digits or question.is_about("physics") or question.is_about("measures")


def _approximate(node: Node) -> Node:
    """What follows `≈`, in which even a whole number was rounded."""
    if isinstance(node, Number):
        return _with_place(node, fmpq(1)) if is_whole(node) else node
    is_scientific = is_operation(node, "*") and all(map(_is_power_of_ten, node.args[1:]))
    if type(node) is Quantity or is_operation(node, "neg") or is_scientific:
        return type(node)(node.tag, (_approximate(node.args[0]), *node.args[1:]))
    return node


def _exact(node: Node) -> Node:
    return _with_place(node, None) if isinstance(node, Number) else node.map(_exact)


def _widened(node: Node, share: fmpq, place_if_whole: int = 0) -> Node:
    """A lone number, which takes what is within the share of it or rounds to it. Anything else is exact."""
    if isinstance(node, Number):
        rounding = min((node.last_place or fmpq(place_if_whole)) / 2, _MOST_FOR_ROUNDING * node.value)
        return _with_place(node, 2 * max(rounding, share * node.value) or None)
    is_scientific = is_operation(node, "*") and all(map(_is_power_of_ten, node.args[1:]))
    if type(node) is Quantity or is_operation(node, "neg") or is_scientific:
        return type(node)(node.tag, (_widened(node.args[0], share, int(is_scientific)), *node.args[1:]))
    return _exact(node)


def _is_power_of_ten(node: Node) -> bool:
    return is_operation(node, "^") and node.args[0].tag == "10"


def _with_place(number: Number, last_place: fmpq | None) -> Number:
    return Number(number.tag, number.value, last_place)
