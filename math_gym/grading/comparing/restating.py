"""A problem is equal to its own answer, so an answer that only repeats the problem must not count."""

from math_gym.grading.comparing import shapes
from math_gym.grading.comparing.findings import Comparer
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node, is_operation

_ASKS_FOR_WORK = (
    r"\b(?:compute|evaluate|simplify|calculate|expand|factor\w*|rationali[sz]e|reduce|value of|what is|find)\b"
)


def restates_question(comparer: Comparer, reference: Node, answer: Node) -> bool:
    """For an answer that is equal to the reference."""
    question = comparer.question
    value = pair[1] if (pair := shapes.assignment(answer)) else answer
    expected = pair[1] if (pair := shapes.assignment(reference)) else reference
    if value == expected or _is_plain(value):
        return False
    if shapes.is_condition(value):
        is_unsolved = len(value.symbols) == 1 and _weight(value) > _weight(reference)
        problems = (each for each in question.objects if shapes.is_condition(each) and each != reference)
        return is_unsolved and any(
            _weight(each) > _weight(reference) and comparer.compare(each, reference).is_equal and not _is_bound(value)
            for each in problems
        )
    if _postponed(value) - _postponed(expected) and question.says(
        r"\\int|\\sum|\\prod|\\[lc]?dots|remainder|\bmod|\bsum\b|integral"
    ):
        return True
    if not question.says(_ASKS_FOR_WORK) or question.says(r"\bwhich\b|\(B\)"):
        return False
    problems = (part for each in question.objects for part in (each.args if shapes.is_equation(each) else (each,)))
    return _pieces(value) != _pieces(expected) and _pieces(value) in map(_pieces, problems)


def _pieces(node: Node) -> list[str]:
    """What it is made of, in any order."""
    return sorted(each.tag for each in node.walk())


def _is_plain(node: Node) -> bool:
    node = node.args[0] if is_operation(node, "neg") else node
    is_fraction = is_operation(node, "/") and not any(arg.args for arg in node.args)
    return is_fraction or not node.args or type(node) in (nodes.Bracketed, nodes.Quantity)


def _is_bound(condition: Node) -> bool:
    """Whether the variable only ever stands alone on its side."""
    relations = [each for each in condition.walk() if type(each) is nodes.Relation]
    return all(type(side) is nodes.Symbol or not side.symbols for each in relations for side in each.args)


def _weight(node: Node) -> int:
    """How many operations hold a variable."""
    return sum(type(each) is nodes.Operation and bool(each.symbols) for each in node.walk())


def _postponed(node: Node) -> set[str]:
    """The sums, integrals and remainders that it leaves for the reader to work out."""
    return {each.tag for each in node.walk() if type(each) is nodes.Iterated or is_operation(each, "mod")}
