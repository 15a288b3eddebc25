"""A matrix or a column vector, perhaps times a factor."""

import itertools

from math_gym.grading._findings import Finding, different, same
from math_gym.grading._question import Question
from math_gym.grading.kinds import expression, ordered_list
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._shapes import is_formula, named_values
from math_gym.grading.syntax.nodes import Bracketed, Matrix, Node, is_operation

_MOST_ROWS_IN_BLOCKS = 16


def _claims(reference: Node, question: Question) -> bool:
    if is_operation(reference, "*", "neg", "/", "+"):
        return any(_claims(part, question) for part in reference.args)
    return type(reference) is Matrix


def _admits(answer: Node) -> bool:
    return type(answer) in (Matrix, Bracketed) or is_formula(answer) or bool(named_values(answer))


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if type(reference) is Matrix and type(answer) is Matrix:
        if comparer.question.is_about("a Jordan form") and len(blocks := _blocks(reference)) > 1:
            return _compare_blocks(comparer, blocks, _blocks(answer))
        return comparer.in_order(
            *(tuple(Bracketed("()", row.args) for row in side.args) for side in (reference, answer))
        )
    if type(reference) is Matrix and not is_formula(answer):
        if type(answer) is Bracketed and answer.tag == "[]":
            answer = Bracketed("()", answer.args)
        return ordered_list.KIND.compare(comparer, Bracketed("()", ordered_list.entries(reference)), answer)
    return comparer.as_kind(expression.KIND, reference, answer)


def _blocks(matrix: Node) -> list[Node]:
    """The square blocks along the diagonal, between which all entries are zero."""
    rows = [row.args for row in matrix.args]
    size = len(rows)
    if size != len(rows[0]) or size > _MOST_ROWS_IN_BLOCKS:
        return [matrix]
    filled = [(i, j) for i in range(size) for j in range(size) if rows[i][j].tag != "0"]
    cuts = [cut for cut in range(size + 1) if all((i < cut) == (j < cut) for i, j in filled)]
    return [Matrix("", tuple(Bracketed("[]", row[a:b]) for row in rows[a:b])) for a, b in itertools.pairwise(cuts)]


def _compare_blocks(comparer: Comparer, expected: list[Node], given: list[Node]) -> Finding:
    for block in expected:
        partner = next((each for each in given if comparer.compare(block, each).is_equal), None)
        if partner is None:
            return different("Its blocks are not the reference's.")
        given.remove(partner)
    return different("It has too many blocks.") if given else same("It has the same blocks, in some order.")


KIND = Kind(name="a matrix", claims=_claims, admits=_admits, compare=_compare, is_plain=True)
