"""A finite set, or several solutions in any order."""

from collections import Counter

from math_gym.grading._findings import Finding, all_of, different, same, unknown
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds import real_set
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.syntax.nodes import Bracketed, Collection, Node, Relation, Symbol, Text, is_operation


def _admits(answer: Node) -> bool:
    return type(answer) is not Text and not (shapes.is_equation(answer) and _holds_a_list(answer))


def _holds_a_list(equation: Node) -> bool:
    """As in `S = {1, 2}` or `(a, b) = (1, 2)`, where the name is of the whole."""
    return type(shapes.terms(equation)[-1]) in (Collection, Bracketed)


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    pair = shapes.assignment(answer)
    is_unsolved = shapes.is_equation(answer) and (pair is None or is_operation(pair[0], "abs"))
    if shapes.is_region(answer) or is_unsolved:
        return comparer.as_kind(real_set.KIND, reference, answer)
    if type(answer) is not Collection:
        return _against_one(comparer, reference, answer)
    expected, given = shapes.named_values(reference), shapes.named_values(answer)
    has_several_names = len(set(map(_letter, expected))) > 1
    if has_several_names and set(expected) == set(given) and (reference.tag == "or") != (answer.tag == "or"):
        return different("One joins its equations with 'or', and the other with 'and'.")
    if has_several_names and not any(map(shapes.is_equation, answer.args)):
        return different("It does not say which value belongs to which name.")
    reference, answer = (_without_subscripts(side) for side in (reference, answer))
    finding = _match(comparer, reference, answer)
    if finding.is_equal is False and all(_is_system(side) for side in (reference, answer)):
        return unknown("The rules can't tell whether two different systems of equations have the same solutions.")
    return finding


def _against_one(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    is_flat = not any(type(item) in (Bracketed, Relation) for item in reference.args)
    if type(answer) is Bracketed and answer.tag == "()" and reference.tag == "list" and is_flat:
        finding = comparer.in_order(reference.args, answer.args)
        if finding.is_equal and len(answer.args) == 2 and not comparer.question.is_about("a point"):
            return unknown("It may be an interval, where the reference lists values.")
        return finding
    if reference.tag != "list" or shapes.is_condition(reference):
        finding = all_of(
            (comparer.compare(item, answer) for item in reference.args), "The reference repeats one value."
        )
        if finding.is_equal is not False:
            return finding
    return different("It gives one value where several are asked for.")


def _match(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """In any order. A repeat counts only where the reference is a bare list that has one."""
    counts_repeats = reference.tag == "list" and answer.tag != "set" and len(set(reference.args)) < len(reference.args)
    expected, given = Counter(reference.args), Counter(answer.args)
    if not counts_repeats:
        expected, given = Counter(set(expected)), Counter(set(given))
    missing = sorted((expected - given).elements(), key=reference.args.index)
    extra = sorted((given - expected).elements(), key=answer.args.index)
    doubt = None
    for item in extra:
        matched = None
        # A value may also repeat, in another spelling, one that is matched already.
        for candidate in missing + ([] if counts_repeats else [each for each in reference.args if each not in missing]):
            finding = comparer.compare(candidate, item)
            if finding.is_equal:
                matched = candidate
                break
            doubt = doubt or (finding if finding.is_equal is None else None)
        if matched is None:
            return doubt or different("It lists a value that is not in the reference.")
        if matched in missing:
            missing.remove(matched)
    if missing and (counts_repeats or reference.tag == "list"):
        return different("A value is missing.")
    if not all(any(comparer.compare(item, each).is_equal for each in answer.args) for item in missing):
        return different("A value is missing.")
    return same("It has the same values, in some order.")


def _letter(name: Node) -> str:
    return name.tag.partition("_")[0]


def _without_subscripts(collection: Node) -> Node:
    """The roots `x_1 = 2` and `x_2 = 3` as two values of x."""
    pairs = list(map(shapes.assignment, collection.args))
    if len({_letter(pair[0]) for pair in pairs if pair}) != 1:
        return collection
    items = [
        Relation("=", (Symbol(_letter(pair[0])), pair[1])) if pair and type(pair[0]) is Symbol else item
        for item, pair in zip(collection.args, pairs, strict=True)
    ]
    return Collection(collection.tag, tuple(items))


def _is_system(collection: Node) -> bool:
    is_solved = all(map(shapes.assignment, collection.args))
    return collection.tag == "list" and shapes.is_condition(collection) and not is_solved


KIND = Kind(
    name="a set of values",
    claims=lambda reference, _: type(reference) is Collection,
    admits=_admits,
    compare=_compare,
    is_plain=True,
)
