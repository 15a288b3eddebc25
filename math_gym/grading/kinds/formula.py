"""Any text that no kind reads in a notation of its own. It is read into an object, whose kind then decides."""

import contextlib
import re

from math_gym.grading._findings import Finding, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import structure, words
from math_gym.grading.kinds._clauses import with_definitions_as_clause
from math_gym.grading.kinds._conventions import with_conventions
from math_gym.grading.kinds._decimals import with_rounding_settled
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.kinds._parameters import with_parameters_marked
from math_gym.grading.kinds._shapes import is_equation
from math_gym.grading.syntax import read_normalised
from math_gym.grading.syntax.nodes import Collection, Node, Unreadable, Written
from math_gym.grading.syntax.remarks import IMPLICATIONS
from math_gym.grading.syntax.spelling import join_spaced_digits

_SPACING = re.compile(r"\$|(?<![0-9\s])\s+|\s+(?![0-9\s])")
_THOUSANDS = re.compile(r"\d,\d{3}")


def read_reference(text: str, question: Question, joins_thousands: bool = True) -> tuple[Node, bool]:
    """The reference as an object, and whether answers to it are to be read as groups, rings and spaces."""
    reads_structures = structure.is_named_in(text, question)
    node = read_normalised(join_spaced_digits(text), joins_thousands, reads_structures)
    if not is_equation(node) and IMPLICATIONS.search(text):
        raise Unreadable("it is an implication")  # and not a value with its working
    return node, reads_structures


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if words.is_same_word(reference.tag, answer.tag):
        return same("It is the same word.")
    try:
        expected, reads_structures = read_reference(reference.tag, comparer.question)
    except Unreadable:
        return _by_spelling(reference, answer, "The reference can't be read.")
    try:
        given = read_normalised(answer.tag, True, reads_structures)
    except Unreadable as error:
        return _by_spelling(reference, answer, f"The answer can't be read: {error}.")
    texts = f"{reference.tag} {answer.tag}"
    finding = _compare_objects(comparer, expected, given, texts)
    if not finding.is_equal and Collection in (type(expected), type(given)) and _THOUSANDS.search(texts):
        with contextlib.suppress(Unreadable):  # against a list, `100,200` is two numbers
            sides = read_reference(reference.tag, comparer.question, False)[0], read_normalised(answer.tag, False)
            if (as_lists := _compare_objects(comparer, *sides, texts)).is_equal:
                return as_lists
    return finding


def _by_spelling(reference: Node, answer: Node, reason: str) -> Finding:
    is_alike = _SPACING.sub("", reference.tag) == _SPACING.sub("", answer.tag)
    return same("It is written as the reference is.") if is_alike else unknown(reason)


def _compare_objects(comparer: Comparer, reference: Node, answer: Node, texts: str) -> Finding:
    if reference == answer:
        return same("It is written as the reference is.")
    question = comparer.question
    if type(reference) is not Collection:
        answer = with_definitions_as_clause(answer)
    reference = with_rounding_settled(reference, question, texts)
    reference, answer = with_conventions(reference, answer, texts, question)
    return comparer.compare(*with_parameters_marked(reference, answer, question))


KIND = Kind(name="a formula", claims=lambda reference, _: type(reference) is Written, admits=anything, compare=_compare)
