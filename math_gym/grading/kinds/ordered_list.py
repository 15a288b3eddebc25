"""A tuple, a value for each of several names, or a list to which the question gives an order."""

import itertools
import re

from math_gym.grading._findings import Finding, all_of, different, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds import expression, real_set, unordered_list
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds.named_value import letter_of
from math_gym.grading.syntax.nodes import Bracketed, Collection, Matrix, Node, Piecewise

_BETWEEN_THINGS_ASKED_FOR = re.compile(r",? and |, ")
_IN_BRACKETS = re.compile(r"\([^()]*\)|\{[^{}]*\}|\[[^][]*\]")
_END_OF_THINGS_ASKED_FOR = re.compile(r"\b(?:if|when|where|given|such|so|that|with|for|in|between|from|satisfying)\b")


def _claims(reference: Node, question: Question) -> bool:
    if type(reference) is Bracketed:
        return True
    if type(reference) is not Collection or reference.tag != "list":
        return False
    if named := shapes.named_values(reference):
        return not _are_numbered_roots(list(named), question) or _gives_an_order(question, len(named))
    return not any(map(shapes.is_condition, reference.args)) and _gives_an_order(question, len(reference.args))


def _are_numbered_roots(names: list[Node], question: Question) -> bool:
    """Whether they are x_1, x_2 and so on, in a numbering that the question did not choose."""
    is_numbered = {name.tag for name in names} == {f"{letter_of(names[0])}_{place + 1}" for place in range(len(names))}
    is_spelt = any(question.spells(name.tag) for name in names) and not Question(question.request).is_about(
        "several solutions"
    )
    return is_numbered and not is_spelt


def _gives_an_order(question: Question, count: int) -> bool:
    """Whether it says so, or asks for that many things one after another, as in "find the mean and the variance"."""
    asked = Question(question.request)
    if question.is_about("an order") and (asked.is_about("an order") or not asked.is_about("several solutions")):
        return not question.is_about("any order")
    request = _END_OF_THINGS_ASKED_FOR.split(_IN_BRACKETS.sub("", question.request))[0]
    things = _BETWEEN_THINGS_ASKED_FOR.split(request)
    is_in_turn = len(things) == count or (len(things) > 1 and "dots" in request)
    return is_in_turn and not Question(request).is_about("several solutions")


def _admits(answer: Node) -> bool:
    return type(answer) in (Bracketed, Matrix, Collection) or shapes.is_formula(answer) or shapes.is_region(answer)


def entries(array: Node) -> tuple[Node, ...]:
    """Of a tuple, or of a matrix as a tuple would list them: a vector's components, or else its rows."""
    if type(array) is not Matrix:
        return array.args
    if len(array.args) == 1 or len(array.args[0].args) == 1:
        return tuple(entry for row in array.args for entry in row.args)
    return tuple(Bracketed("()", row.args) for row in array.args)


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    question = comparer.question
    may_be_interval = type(reference) is Bracketed and len(reference.args) == 2 and reference.tag != "⟨⟩"
    if shapes.is_region(answer):
        if may_be_interval and not question.is_about("a point"):
            return comparer.as_kind(real_set.KIND, reference, answer)
        return (unknown if may_be_interval else different)("It is a set, where values in an order are asked for.")
    if shapes.is_formula(answer):  # a vector, as in `2(1, 3)` or in unit vectors
        if type(reference) is Bracketed and reference.tag != shapes.PROGRESSION:
            return comparer.as_kind(expression.KIND, reference, answer)
        if any(type(each) is Bracketed for each in answer.args):
            return comparer.as_kind(
                expression.KIND, Bracketed("()", tuple(map(shapes.value_of, reference.args))), answer
            )
        if type(answer) is Piecewise:
            return unknown("It gives by cases what the reference lists.")
        return different("It gives one value where several are asked for.")
    if type(answer) is Collection:
        return _against_list(comparer, reference, answer)
    if type(reference) is Bracketed and type(answer) is Bracketed:
        if question.is_about("an ideal"):  # its generators are in no order
            return comparer.compare(Collection("set", reference.args), Collection("set", answer.args))
        brackets = {side.tag.replace("⟨⟩", "()") for side in (reference, answer)}
        is_nested = all(type(item) is Bracketed for item in answer.args)
        if len(brackets) > 1 and ((len(reference.args) == 2 and not is_nested) or shapes.PROGRESSION in brackets):
            return different("Its brackets are not the reference's.")
    given = entries(answer)
    if type(answer) is Bracketed and answer.tag == "[]" and all(type(row) is Bracketed for row in given):
        given = tuple(Bracketed("()", row.args) for row in given)
    return comparer.in_order(tuple(map(shapes.value_of, reference.args)), given)


def _against_list(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = shapes.named_values(reference), shapes.named_values(answer)
    if answer.tag != "list":
        if type(reference) is Collection and answer.tag == "set" and given:
            return _against_list(comparer, reference, Collection("list", answer.args))
        return different("It gives a set or alternatives, where values in an order are asked for.")
    if expected and set(expected) == set(given):
        return comparer.in_order(tuple(expected.values()), tuple(given[name] for name in expected))
    if expected and any(map(shapes.is_equation, answer.args)):
        return _under_other_names(comparer, reference, answer)
    if given:
        return comparer.in_order(reference.args, _in_order_of_names(comparer.question, reference, given))
    if type(reference) is Bracketed and (
        reference.tag not in ("()", "⟨⟩") or any(map(shapes.is_equation, answer.args))
    ):
        return different("It lists values without the reference's brackets.")
    finding = comparer.in_order(tuple(map(shapes.value_of, reference.args)), answer.args)
    is_guessed = type(reference) is Collection and not expected and not comparer.question.is_about("an order")
    if not finding.is_equal and is_guessed and unordered_list.KIND.compare(comparer, reference, answer).is_equal:
        return unknown("It has the values in another order than the question asks for them.")
    return finding


def _under_other_names(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """Pairs the values that have the same name, then those that have the same letter, and the rest in turn."""
    if len(reference.args) != len(answer.args):
        return (different if len(answer.args) < len(reference.args) else unknown)("It has another number of values.")
    expected, given = list(reference.args), list(answer.args)
    pairs = []
    for key in (lambda name: name, letter_of):
        keys = [key(shapes.terms(item)[0]) for item in given]
        for item in list(expected):
            own = key(shapes.terms(item)[0])
            if keys.count(own) == 1 and [key(shapes.terms(each)[0]) for each in expected].count(own) == 1:
                pairs.append((item, given.pop(keys.index(own))))
                keys.remove(own)
                expected.remove(item)
    in_turn = all_of(map(comparer.compare, expected, given), "Every value is equal.")
    if (
        not in_turn.is_equal
        and len(expected) > 1
        and comparer.compare(
            *(Collection("set", tuple(map(shapes.value_of, side))) for side in (expected, given))
        ).is_equal
    ):
        in_turn = unknown("The rules can't tell which of its names is which of the reference's.")
    return all_of([*itertools.starmap(comparer.compare, pairs), in_turn], "Every value is equal.")


def _in_order_of_names(question: Question, reference: Node, given: dict[Node, Node]) -> tuple[Node, ...]:
    """As the question's tuple has them. Failing that, a point's are in alphabetical order, and a list's as written."""
    tags = [name.tag for name in given]
    is_point = type(reference) is Bracketed and all(len(tag.partition("_")[0]) == 1 for tag in tags)
    is_numbered = len(set(map(letter_of, given))) == 1 and all(
        tag[-2:-1] == "_" and tag[-1].isdecimal() for tag in tags
    )
    order = question.order_of(tags) or (sorted(tags) if is_point or is_numbered else tags)
    return tuple(given[name] for name in sorted(given, key=lambda name: order.index(name.tag)))


KIND = Kind(name="a list in order", claims=_claims, admits=_admits, compare=_compare, is_plain=True)
