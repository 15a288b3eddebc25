"""An equation as such: a line, a curve, a law. Two are equal if they have the same solutions."""

from math_gym.grading._findings import Finding, different, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds import named_value, real_set
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds.expression import has_own_symbols
from math_gym.grading.numeric.solutions import compare_conditions
from math_gym.grading.syntax.nodes import (
    Bracketed,
    Call,
    Collection,
    Matrix,
    Node,
    Relation,
    Symbol,
    Text,
    is_operation,
    is_whole,
)

_COORDINATES = frozenset("xyz")


def _claims(reference: Node, question: Question) -> bool:
    """An equation that is solved for a name is one only if an equation is asked for, or nothing is."""
    if not shapes.is_equation(reference):
        return False
    terms = shapes.terms(reference)
    if _equates_names(terms):
        return True
    if not all(shapes.is_formula(term) or type(term) in (Matrix, Bracketed) for term in terms):
        return False
    name, values = named_value.split(reference)
    if name is None:
        has_unknowns = reference.symbols or any(type(each) is Call for each in reference.walk())
        return bool(has_unknowns) and (terms[0] not in question.objects or not question.text)
    if question.text:
        return question.is_about("an equation") and (bool(values[-1].symbols) or reference.symbols <= _COORDINATES)
    return bool(values[-1].symbols) or is_operation(name, "abs")


def _equates_names(terms: tuple[Node, ...]) -> bool:
    return len(terms) > 2 and all(map(shapes.is_name, terms[:-1])) and type(terms[1]) is Symbol


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = shapes.terms(reference), shapes.terms(answer)
    if _equates_names(expected) and len(given) > 1:
        return comparer.compare(Collection("set", expected), Collection("set", given))  # a = b = c, in any order
    has_name = named_value.split(reference)[0] is not None or _says_what_is_asked_for(reference, comparer.question)
    as_value = named_value.KIND.compare(comparer, reference, answer) if has_name else None
    if as_value is not None and (as_value.is_equal or not shapes.is_condition(answer) or given[0] == expected[0]):
        return as_value
    if not shapes.is_equation(answer):
        if shapes.is_condition(answer) or shapes.is_region(answer):
            return comparer.as_kind(real_set.KIND, _ends(expected), answer)
        if expected[-1].symbols and comparer.compare(expected[-1], answer).is_equal:
            return unknown("It is one side of the reference, which is an equation.")
        return different("The reference is an equation, and the answer is not.")
    if _has_radicals(answer) and not _has_radicals(reference) and comparer.question.is_about("a polynomial"):
        return different("It has roots of its variables, and a polynomial is asked for.")
    finding = comparer.as_kind(_BY_SOLUTIONS, _ends(expected), _ends(given))
    if finding.is_equal is False and (has_own_symbols(reference, answer, comparer.question) or _is_open(as_value)):
        return unknown("It uses names that the reference does not, so the rules can't compare it.")
    return finding


def _has_radicals(equation: Node) -> bool:
    roots = (each for each in equation.walk() if is_operation(each, "sqrt", "cbrt", "^") and each.symbols)
    return any(each.tag != "^" or not is_whole(each.args[1]) for each in roots)


def _is_open(finding: Finding | None) -> bool:
    return finding is not None and finding.is_equal is None


def _says_what_is_asked_for(reference: Node, question: Question) -> bool:
    """Whether the left side is a quantity, as in `|c|² = …` or `Σ… = …`, and not half of a curve's equation."""
    left, right = shapes.terms(reference)[0], shapes.terms(reference)[-1]
    is_curve = is_operation(left, "+") or left.symbols <= _COORDINATES or right.tag == "0"
    return (
        not is_curve
        or left.symbols == right.symbols
        or (not is_operation(left, "+", "^") and named_value.is_label(reference, question))
    )


def _ends(terms: tuple[Node, ...]) -> Node:
    return Relation("=", (terms[0], terms[-1]))


_BY_SOLUTIONS = Kind(
    name="an equation",
    claims=_claims,
    admits=shapes.is_equation,
    compare=lambda comparer, *sides: compare_conditions(comparer.numbers, comparer.question, *sides),
    evaluates=True,
)
KIND = Kind(name="an equation", claims=_claims, admits=lambda answer: type(answer) is not Text, compare=_compare)
