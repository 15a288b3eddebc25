"""The kinds of object that a reference can be, and the comparer that sends each pair to its kind."""

from math_gym.grading._findings import Finding, all_of, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import (
    _clauses,
    _forms,
    _work,
    choice,
    clock_time,
    congruence,
    distribution,
    equation,
    expression,
    family,
    formula,
    matrix,
    named_value,
    number,
    ordered_list,
    permutation,
    quantity,
    ratio,
    real_set,
    structure,
    unordered_list,
    words,
)
from math_gym.grading.kinds._kind import Kind
from math_gym.grading.kinds._shapes import is_equation, tidy
from math_gym.grading.numeric.arithmetic import Arithmetic
from math_gym.grading.syntax.nodes import Collection, Node, Qualified, Text, Written

KINDS: tuple[Kind, ...] = (
    # A kind that takes the text as it is written stands above `formula`, which reads it for the kinds below.
    choice.KIND,
    clock_time.KIND,
    permutation.KIND,
    formula.KIND,
    words.KIND,
    structure.KIND,
    distribution.KIND,
    congruence.KIND,
    family.KIND,
    equation.KIND,
    named_value.KIND,
    real_set.KIND,
    ordered_list.KIND,
    unordered_list.KIND,
    matrix.KIND,
    ratio.KIND,
    quantity.KIND,
    number.KIND,
    expression.KIND,
)
"""A reference is of the first kind that claims it."""
_KINDS_OF_OBJECT = KINDS[KINDS.index(formula.KIND) + 1 :]


def kind_of(reference: Node, question: Question) -> Kind | None:
    kinds = KINDS if type(reference) is Written else _KINDS_OF_OBJECT
    return next((kind for kind in kinds if kind.claims(reference, question)), None)


class Comparer:
    """Compares one pair, and its parts, within one budget of steps."""

    def __init__(self, numbers: Arithmetic, question: Question) -> None:
        self.numbers = numbers
        self.question = question

    def compare(self, reference: Node, answer: Node) -> Finding:
        if reference == answer:
            return same("It is written as the reference is.")
        self.numbers.spend(3)
        answer = quantity.with_remark_as_unit(self, reference, answer)
        if type(reference) is Qualified or type(answer) is Qualified:
            return _clauses.compare(self, reference, answer)
        reference, answer = tidy(reference), tidy(answer)
        kind = kind_of(reference, self.question)
        if kind is None:
            return unknown("The rules don't know what kind of object the reference is.")
        return self.as_kind(kind, reference, answer)

    def as_kind(self, kind: Kind, reference: Node, answer: Node) -> Finding:
        if not kind.admits(answer):
            return self._in_another_form(kind, reference, answer)
        if not kind.evaluates:
            return kind.compare(self, reference, answer)
        if (refusal := _work.left_to_do(self, reference, answer)) is not None:
            return refusal
        finding = kind.compare(self, reference, answer)
        if finding.is_equal and _work.restates_question(self, kind, reference, answer):
            return different("It restates the problem, and does not work it out.")
        return (_forms.in_another_form(self.question, reference, answer) if finding.is_equal else None) or finding

    def in_order(self, reference: tuple[Node, ...], answer: tuple[Node, ...]) -> Finding:
        if len(reference) != len(answer):
            return different("It has another number of entries.")
        findings = enumerate(map(self.compare, reference, answer), 1)
        placed = (Finding(is_equal, f"Entry {position}: {reason}") for position, (is_equal, reason) in findings)
        return all_of(placed, "Every entry is equal.")

    def _in_another_form(self, kind: Kind, reference: Node, answer: Node) -> Finding:
        """An answer may give its value a name, or repeat it. Any other form is never correct."""
        if is_equation(answer):
            return named_value.KIND.compare(self, reference, answer)
        if type(answer) is Collection:
            finding = all_of((self.compare(reference, item) for item in answer.args), "Every value given is the same.")
            is_set = finding.is_equal and answer.tag == "set"
            return (
                different("It is a set, and not one value.") if is_set else named_value.several_for_one(answer, finding)
            )
        if type(answer) is Text:
            return words.KIND.compare(self, reference, answer)
        other = kind_of(answer, self.question)
        is_in_own_terms = bool(self.question.text and answer.symbols - reference.symbols and reference.symbols)
        is_sure = kind.is_plain and other is not None and other.is_plain and not is_in_own_terms
        return (different if is_sure else unknown)(f"It does not have the form of {kind.name}.")
