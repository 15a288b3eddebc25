"""Where the task is to put a value into a stated form, an equal value in another form has not done it."""

from math_gym.grading._findings import Finding, different, unknown
from math_gym.grading._question import Question
from math_gym.grading.syntax.nodes import Node, Operation, is_operation


def in_another_form(question: Question, reference: Node, answer: Node) -> Finding | None:
    """A refusal if the reference has the form that is asked for, and the answer does not."""
    if not reference.symbols and question.is_about("the form x + yi") and _is_rectangular(reference):
        if not _is_rectangular(answer):
            return different("It is not in the form x + yi.")
        if _has_functions(answer) and not _has_functions(reference):
            return unknown("It leaves its real or imaginary part to be worked out.")
    elif question.is_about("the form of one wave") and _is_one_wave(reference) and not _is_one_wave(answer):
        return different("It is not in the form of one sine or cosine.")
    return None


def _is_rectangular(node: Node) -> bool:
    """Whether `i` is only added, or scaled by a real number."""
    imaginary = [part for part in node.args if "i" in part.tags]
    is_scaled = (is_operation(node, "*") and len(imaginary) == 1) or (
        is_operation(node, "/") and "i" not in node.args[1].tags
    )
    is_linear = type(node) is not Operation or is_operation(node, "+", "neg") or is_scaled
    return not imaginary or (is_linear and all(map(_is_rectangular, imaginary)))


def _has_functions(node: Node) -> bool:
    return not node.tags.isdisjoint(("e", "exp", "sin", "cos"))


def _is_one_wave(node: Node) -> bool:
    return sum(is_operation(each, "sin", "cos") and bool(each.symbols) for each in node.walk()) == 1
