"""Compares two objects by their kinds. Each kind's rule calls back here for the parts."""

from math_gym.grading.comparing import shapes
from math_gym.grading.comparing.clauses import compare_qualified
from math_gym.grading.comparing.equations import compare_equations
from math_gym.grading.comparing.expressions import compare_expressions
from math_gym.grading.comparing.findings import Finding, all_of, different, same
from math_gym.grading.comparing.lists import compare_lists
from math_gym.grading.comparing.quantities import compare_quantities
from math_gym.grading.comparing.question import Question
from math_gym.grading.comparing.regions import compare_regions
from math_gym.grading.comparing.words import compare_words
from math_gym.grading.numeric.arithmetic import Arithmetic
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Bracketed, Collection, Matrix, Node, is_operation


class ObjectComparer:
    def __init__(self, numbers: Arithmetic, question: Question) -> None:
        self.numbers = numbers
        self.question = question

    def compare(self, reference: Node, answer: Node) -> Finding:
        if reference == answer:
            return same("It is written as the reference is.")
        self.numbers.spend(3)
        kinds = type(reference), type(answer)
        if nodes.Qualified in kinds:
            return compare_qualified(self, reference, answer)
        if nodes.Text in kinds:
            return compare_words(reference, answer)
        reference, answer = shapes.tidy(reference), shapes.tidy(answer)
        kinds = type(reference), type(answer)
        if shapes.is_region(reference) or shapes.is_region(answer):
            return compare_regions(self, reference, answer)
        if Collection in kinds:
            return compare_lists(self, reference, answer)
        if shapes.is_equation(reference) or shapes.is_equation(answer):
            return compare_equations(self, reference, answer)
        if kinds[0] in (Bracketed, Matrix) and kinds[1] in (Bracketed, Matrix):
            return self._arrays(reference, answer)
        if nodes.Quantity in kinds:
            return compare_quantities(self, reference, answer)
        if is_operation(reference, "ratio") or is_operation(answer, "ratio"):
            return self._ratios(reference, answer)
        if kinds == (nodes.Iterated, nodes.Iterated) and (finding := self._term_by_term(reference, answer)):
            return finding
        return compare_expressions(self.numbers, self.question, reference, answer)

    def in_order(self, reference: tuple[Node, ...], answer: tuple[Node, ...]) -> Finding:
        if len(reference) != len(answer):
            return different("It has another number of entries.")
        findings = enumerate(map(self.compare, reference, answer), 1)
        placed = (Finding(is_equal, f"Entry {position}: {reason}") for position, (is_equal, reason) in findings)
        return all_of(placed, "Every entry is equal.")

    def _arrays(self, reference: Node, answer: Node) -> Finding:
        if type(reference) is type(answer):
            brackets = {side.tag.replace("⟨⟩", "()") for side in (reference, answer)}
            if len(brackets) > 1 and (len(reference.args) == 2 or shapes.PROGRESSION in brackets):
                return different("Its brackets are not the reference's.")
            if type(reference) is Matrix:
                return self.in_order(
                    *(tuple(Bracketed("()", row.args) for row in side.args) for side in (reference, answer))
                )
            return self.in_order(reference.args, answer.args)
        return self.in_order(_entries(reference), _entries(answer))

    def _term_by_term(self, reference: Node, answer: Node) -> Finding | None:
        """A match of two sums, products or integrals that needs no evaluating: the same terms, perhaps renumbered."""
        (variable, lower, upper, body), (other, other_lower, other_upper, other_body) = reference.args, answer.args
        if reference.tag != answer.tag or variable.tag in answer.symbols or shapes.is_infinite(lower):
            return None
        counter = nodes.Symbol("#" if reference.tag == "integral" else "#n")
        shift = nodes.difference(other_lower, lower)
        terms = (
            body.substitute({variable.tag: counter}),
            other_body.substitute({other.tag: nodes.operation("+", counter, shift)}),
        )
        ends = upper if shapes.is_infinite(upper) else nodes.operation("+", upper, shift), other_upper
        is_same = not shapes.is_infinite(other_lower) and self.compare(*ends).is_equal and self.compare(*terms).is_equal
        return same("Its terms are the reference's.") if is_same else None

    def _ratios(self, reference: Node, answer: Node) -> Finding:
        if reference.tag != answer.tag:
            return different("One is a ratio of several terms, and the other is not.")
        scaled = [
            tuple(nodes.operation("*", term, other.args[0]) for term in side.args)
            for side, other in ((reference, answer), (answer, reference))
        ]
        if any(self.compare(nodes.integer(0), side.args[0]).is_equal is not False for side in (reference, answer)):
            return self.in_order(reference.args, answer.args)
        return self.in_order(*scaled)


def _entries(array: Node) -> tuple[Node, ...]:
    """Of a tuple, or of a matrix as a tuple would list them: a vector's components, or else its rows."""
    if type(array) is Bracketed:
        return tuple(Bracketed("()", item.args) if type(item) is Bracketed else item for item in array.args)
    if len(array.args) == 1 or len(array.args[0].args) == 1:
        return tuple(entry for row in array.args for entry in row.args)
    return tuple(Bracketed("()", row.args) for row in array.args)
