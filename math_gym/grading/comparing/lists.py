"""Compares sets and lists of answers. Several values offered for a single one must all be that one."""

from collections import Counter

from math_gym.grading.comparing import shapes
from math_gym.grading.comparing.findings import Comparer, Finding, all_of, different, same, unknown
from math_gym.grading.comparing.regions import compare_regions
from math_gym.grading.syntax.nodes import Bracketed, Collection, Matrix, Node, Relation, is_operation

_SEVERAL_FOR_ONE = "It offers several values where one is asked for."


def compare_lists(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """At least one is a `Collection`, and both are tidy."""
    for single, several in ((reference, answer), (answer, reference)):
        if type(single) is not Collection and shapes.is_equation(single):
            pair = shapes.assignment(single)
            if (pair is None or is_operation(pair[0], "abs")) and shapes.is_condition(
                several
            ):  # an equation against its solutions
                return compare_regions(comparer, reference, answer)
            if pair is not None and type(pair[1]) is Collection:
                return comparer.compare(*((pair[1], answer) if single is reference else (reference, pair[1])))
    if type(reference) is not Collection:
        return _one_against_several(comparer, reference, answer)
    if type(answer) is not Collection:
        return _several_against_one(comparer, reference, answer)
    expected, given = _named(reference), _named(answer)
    if expected and given and set(expected) == set(given):
        if (reference.tag == "or") != (answer.tag == "or"):
            return different("One joins its equations with 'or', and the other with 'and'.")
        return comparer.in_order(tuple(expected.values()), tuple(given[name] for name in expected))
    if expected and not any(map(shapes.is_equation, answer.args)) and len({_letter(name) for name in expected}) > 1:
        if answer.tag == "list":
            return comparer.in_order(tuple(expected.values()), answer.args)
        return different("It does not say which value belongs to which name.")
    if _letters_are_one(reference) and _letters_are_one(answer):  # the roots x_1 and x_2 are just roots
        reference, answer = _values(reference), _values(answer)
    finding = _match(comparer, reference, answer)
    if finding.is_equal is False and all(_is_system(side) for side in (reference, answer)):
        return unknown("The rules can't tell whether two different systems of equations have the same solutions.")
    return finding


def _one_against_several(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    pair = shapes.assignment(reference)
    value = reference if pair is None else pair[1]
    if type(value) in (Bracketed, Matrix) and answer.tag == "list":
        if given := _named(answer):
            names = [name.tag for name in given]
            order = [name.tag for name in pair[0].args] if pair and pair[0].args else comparer.question.order_of(names)
            by_tag = {name.tag: each for name, each in given.items()}
            if sorted(order) != sorted(names):
                return different("It gives values to other names.")
            return comparer.compare(value, Bracketed("()", tuple(by_tag[name] for name in order)))
        is_interval = len(value.args) == 2 and comparer.question.says(r"interval|range|domain|inequalit")
        is_flat = not any(type(item) in (Bracketed, Relation) for item in answer.args)
        if value.tag in ("()", "⟨⟩") and is_flat and not is_interval:
            return comparer.in_order(value.args, answer.args)
    finding = all_of((comparer.compare(reference, item) for item in answer.args), "Every value offered is the same.")
    return different(_SEVERAL_FOR_ONE) if finding.is_equal is False else finding


def _several_against_one(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    pair = shapes.assignment(answer)
    value = answer if pair is None else pair[1]
    if type(value) is Bracketed and reference.tag == "list" and value.tag == "()":
        expected = _named(reference)
        if expected and pair is not None and set(pair[0].args) == set(expected):
            return comparer.in_order(tuple(expected[name] for name in pair[0].args), value.args)
        if expected and pair is None:
            return comparer.in_order(tuple(expected.values()), value.args)
        if not any(type(item) in (Bracketed, Relation) for item in reference.args):
            finding = comparer.in_order(reference.args, value.args)
            if finding.is_equal and len(value.args) == 2 and pair is None and not comparer.question.says(r"\bpair\b"):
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


def _named(collection: Node) -> dict[Node, Node]:
    """Each item's name and value, if they all have names and no two the same."""
    named = dict(pair for item in collection.args if (pair := shapes.assignment(item)))
    return named if len(named) == len(collection.args) else {}


def _letter(name: Node) -> str:
    return name.tag.partition("_")[0]


def _letters_are_one(collection: Node) -> bool:
    return len({_letter(pair[0]) for item in collection.args if (pair := shapes.assignment(item))}) == 1


def _values(collection: Node) -> Node:
    def without_subscript(item: Node) -> Node:
        pair = shapes.assignment(item)
        return item if pair is None else Relation("=", (type(pair[0])(_letter(pair[0]), pair[0].args), pair[1]))

    return collection.map(without_subscript)


def _is_system(collection: Node) -> bool:
    return (
        collection.tag == "list"
        and shapes.is_condition(collection)
        and not all(map(shapes.assignment, collection.args))
    )
