"""A constant. It is compared exactly, unless the reference was rounded."""

from math_gym.grading._findings import Finding, different, unknown
from math_gym.grading.kinds import expression
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._shapes import is_formula
from math_gym.grading.syntax.nodes import Node, Relation, Symbol


def _admits(answer: Node) -> bool:
    return expression.KIND.admits(answer) or (type(answer) is Relation and answer.tag == "≡")


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if type(answer) is not Relation:
        return expression.KIND.compare(comparer, reference, answer)
    left, residue, modulus = answer.args
    is_asked_for = type(left) is not Symbol and left in comparer.question.objects
    if not (type(left) is Symbol or is_asked_for) or not comparer.compare(reference, residue).is_equal:
        return different("It is a congruence, and its residue is not the reference.")
    if not is_asked_for and not comparer.question.has_number(modulus.tag):
        return unknown("It is a congruence to a modulus that the question does not name.")
    return comparer.compare(reference, residue)


KIND = Kind(
    name="a number",
    claims=lambda reference, _: not reference.symbols and is_formula(reference),
    admits=_admits,
    compare=_compare,
    evaluates=True,
    is_plain=True,
)
