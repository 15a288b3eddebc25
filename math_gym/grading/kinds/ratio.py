"""A ratio of three or more terms, such as `1 : 2 : 3`. A ratio of two is a fraction."""

from math_gym.grading._findings import Finding, different
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.numeric.probing import compare_expressions
from math_gym.grading.syntax.nodes import Bracketed, Node, is_operation, operation


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if len(reference.args) != len(answer.args):
        return different("It has another number of terms.")
    # Dividing by a term that is not zero leaves the answer with no value if its own term there is zero.
    place = next((place for place, term in enumerate(reference.args) if term.tag != "0"), 0)
    expected, given = (
        Bracketed("()", tuple(operation("/", term, side.args[place]) for term in side.args))
        for side in (reference, answer)
    )
    return compare_expressions(comparer.numbers, comparer.question, expected, given)


KIND = Kind(
    name="a ratio",
    claims=lambda reference, _: is_operation(reference, "ratio"),
    admits=lambda answer: is_operation(answer, "ratio"),
    compare=_compare,
    evaluates=True,
    is_plain=True,
)
