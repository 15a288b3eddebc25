"""A family with free constants: a general solution, an antiderivative, a span. Its constants may be recombined."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds import named_value
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._parameters import COUNTER, FREE, parameters, span, unmarked
from math_gym.grading.numeric.families import compare_linear_families, have_same_members
from math_gym.grading.syntax.nodes import Bracketed, Collection, Matrix, Node, Symbol, Text, integer, operation

_MOST_CONSTANTS = 8
_MOST_PERMUTED = 3
_FACTORS = (2, 3, 4, 6)
_SHIFTS = range(-12, 13)


def _claims(reference: Node, question: Question) -> bool:
    if not parameters(reference):
        return _is_vectors(reference) and question.is_about("a basis")
    if type(reference) is Collection:  # alternatives are compared one by one, but a system shares its constants
        is_shared = any(set(parameters(a)) & set(parameters(b)) for a, b in itertools.combinations(reference.args, 2))
        return reference.tag == "list" and (
            bool(shapes.named_values(reference)) or (is_shared and not shapes.is_condition(reference))
        )
    return shapes.assignment(reference) is None


def _is_vectors(node: Node) -> bool:
    items = node.args if type(node) is Collection else (node,)
    return all(type(item) is Bracketed or (type(item) is Matrix and len(item.args[0].args) == 1) for item in items)


def _admits(answer: Node) -> bool:
    return type(answer) is not Text


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if shapes.is_equation(answer) and not shapes.is_condition(reference):
        return named_value.KIND.compare(comparer, reference, answer)
    return comparer.as_kind(_BY_MEMBERS, reference, answer)


def _compare_members(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if not parameters(reference):
        return _compare_bases(comparer, reference, answer)
    wants_a_basis = comparer.question.is_about("a basis") and not parameters(reference, COUNTER)
    if wants_a_basis and not parameters(answer) and answer.tag != "or" and _is_vectors(answer):
        answer = span(answer.args if type(answer) is Collection else (answer,))
    expected, given = parameters(reference), parameters(answer)
    if wants_a_basis and len(given) > len(expected):
        return different("It has more vectors than a basis.")
    if not given:
        return unknown("It has no free constant, where the reference has one.")
    if max(len(expected), len(given)) > _MOST_CONSTANTS:
        return unknown("It has too many free constants.")
    one, other = _as_vector(reference, reference), _as_vector(answer, reference)
    are_whole = bool(parameters(reference, COUNTER))
    if one is not None and other is not None and not (are_whole and parameters(reference, FREE)):
        if parameters(answer, FREE if are_whole else COUNTER):
            return different("Its constants don't range over the same numbers as the reference's.")
        numbers, question = comparer.numbers, comparer.question
        if (finding := compare_linear_families(numbers, question, one, other, expected, given, are_whole)) is not None:
            return finding
        has_one_real = len(expected) == len(given) == 1 and not are_whole
        if has_one_real and have_same_members(numbers, question, one, other, expected[0], given[0]):
            return same("Each of its members is one of the reference's, and the reverse.")
    size = sum(1 for _ in answer.walk())
    for renaming in _renamings(expected, given):
        comparer.numbers.spend(8 * size)
        if comparer.compare(unmarked(reference), unmarked(answer.substitute(renaming))).is_equal:
            return same("It is the reference with its constants renamed.")
    return unknown("The rules can't tell whether the two families have the same members.")


def _as_vector(node: Node, reference: Node) -> Node | None:
    """A formula or a vector as it is, and a system `x = …, y = …` as a vector in the reference's order."""
    if named := shapes.named_values(node):
        by_name = {name.tag: value for name, value in named.items()}
        order = [name.tag for name in shapes.named_values(reference)] or sorted(by_name)
        is_system = node.tag == "list" and sorted(order) == sorted(by_name)
        return Bracketed("()", tuple(by_name[name] for name in order)) if is_system else None
    node = shapes.value_of(node) if shapes.named_values(reference) else node
    return node if shapes.is_formula(node) or type(node) in (Bracketed, Matrix) else None


def _renamings(expected: list[str], given: list[str]) -> Iterator[Mapping[str, Node]]:
    """Ways to write the answer's constants in the reference's that keep the range of each."""
    if [name.startswith(FREE) for name in expected] != [name.startswith(FREE) for name in given]:
        return
    for order in itertools.permutations(expected) if len(expected) <= _MOST_PERMUTED else [tuple(expected)]:
        if all(old[:4] == new[:4] for old, new in zip(given, order, strict=True)):
            yield {old: Symbol(new) for old, new in zip(given, order, strict=True)}
    if len(expected) == 1:
        constant = Symbol(expected[0])
        signed = constant, operation("neg", constant)
        if expected[0].startswith(COUNTER):
            forms = [operation("+", each, integer(shift)) for each in signed for shift in _SHIFTS]
        else:
            forms = [
                signed[1],
                *(operation(tag, each, integer(by)) for each in signed for by in _FACTORS for tag in "*/"),
            ]
        yield from ({given[0]: form} for form in forms)


def _compare_bases(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """Any basis of the same space will do, and any multiple of an eigenvector."""
    vectors = [
        tuple(map(shapes.value_of, side.args)) if type(side) is Collection else (side,) for side in (reference, answer)
    ]
    if answer.tag == "or" or len(vectors[0]) != len(vectors[1]) or len(vectors[0]) > _MOST_CONSTANTS:
        return different("It has another number of vectors.")
    if not all(shapes.is_formula(each) or type(each) in (Bracketed, Matrix) for each in vectors[1]):
        return unknown("It does not have the form of a vector.")
    one, other = map(span, vectors)
    finding = compare_linear_families(
        comparer.numbers, comparer.question, one, other, parameters(one), parameters(other)
    )
    return finding or unknown("The rules can't evaluate its vectors.")


KIND = Kind(name="a family", claims=_claims, admits=_admits, compare=_compare)
_BY_MEMBERS = dataclasses.replace(KIND, compare=_compare_members, evaluates=True)
