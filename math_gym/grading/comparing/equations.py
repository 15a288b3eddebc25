"""Compares equations with each other, and an equation such as `C = 4` with a bare value."""

import re

from math_gym.grading.comparing import shapes
from math_gym.grading.comparing.findings import Comparer, Finding, all_of, any_of, different, unknown
from math_gym.grading.comparing.regions import compare_regions
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Bracketed, Call, Chain, Collection, Node, Relation, Symbol, is_operation

_COORDINATES = frozenset("xyz")
_SUMMED_IN_CONTESTS = frozenset("abcdmnpqr")


def compare_equations(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """At least one is an equation or a chain of them."""
    expected, given = _terms(reference), _terms(answer)
    if len(expected) > 2 and all(map(shapes.is_name, expected[:-1])) and len(given) > 1 and type(expected[1]) is Symbol:
        return comparer.compare(Collection("set", expected), Collection("set", given))  # a = b = c, in any order
    expected_name, expected_values = _split(reference)
    given_name, given_values = _split(answer)
    if len(expected) > 1 and len(given) > 1:
        if expected_name is None or given_name is None or not _are_one_name(expected_name, given_name):
            finding = compare_regions(comparer, _ends(expected), _ends(given))
            if finding.is_equal or expected_name is None or given_name is None:
                return finding
            return _under_other_names(comparer, (expected_name, expected_values), (given_name, given_values))
        given_values = _with_arguments_of(expected_name, given_name, given_values)
        if type(expected_name) is Bracketed and type(given_values[-1]) is Bracketed:
            by_name = dict(zip(given_name.args, given_values[-1].args, strict=False))
            if len(given_name.args) == len(given_values[-1].args):
                given_values = (Bracketed("()", tuple(by_name[name] for name in expected_name.args)),)
    elif len(expected) > 1 and expected_name is None and not _is_identity(expected):
        left = expected[0]
        if is_operation(left, "+") or left.symbols <= _COORDINATES or expected[-1].tag == "0":
            return different("The reference is an equation, and the answer is not.")
        expected_values = expected[1:]  # the left side says what was asked for, as in `|c|² = …`
    elif len(given) > 1 and given_name is None and not _is_identity(given):
        if not _is_asked_for(comparer, given, reference):
            return different("It is an equation, where a value is asked for.")
        given_values = given[1:]
    return _compare_values(comparer, expected_values, given_values)


def _terms(node: Node) -> tuple[Node, ...]:
    return node.terms if isinstance(node, Chain) else node.args if shapes.is_equation(node) else (node,)


def _ends(terms: tuple[Node, ...]) -> Node:
    return Relation("=", (terms[0], terms[-1]))


def _split(node: Node) -> tuple[Node | None, tuple[Node, ...]]:
    """The name, if there is one, and the values."""
    terms = _terms(node)
    pair = shapes.assignment(_ends(terms)) if len(terms) > 1 else None
    if pair is None:
        return None, terms
    return pair[0], terms[1:] if pair[0] is terms[0] else terms[:-1]


def _is_identity(terms: tuple[Node, ...]) -> bool:
    """Whether it may be one value written in several ways, which `_compare_values` then checks."""
    return terms[0].symbols == terms[-1].symbols


def _is_asked_for(comparer: Comparer, terms: tuple[Node, ...], reference: Node) -> bool:
    """Whether the left side is the thing that was to be found, as in `AB = 5` or `m + n = 62`."""
    left = terms[0]
    if not left.symbols.isdisjoint(reference.symbols):
        return False
    is_segment = left.tag == "*" and all(name.isupper() for name in left.symbols)
    is_of_letters = left.tag in ("*", "+") and all(type(part) is Symbol for part in left.args)
    if is_of_letters and (is_segment or left.symbols <= _SUMMED_IN_CONTESTS):
        return terms[-1].tag != "0"
    return any(formula == left for formula in comparer.question.objects)


def _compare_values(comparer: Comparer, expected: tuple[Node, ...], given: tuple[Node, ...]) -> Finding:
    """The answer may restate its value, as in `√(2gh) = 4.4`. Each form in the reference's variables must match."""
    given = tuple(value for value in given if not _rounds_another(comparer, value, given)) or given

    def against(value: Node) -> Finding:
        forms = [form for form in given if form.symbols == value.symbols] or given[-1:]
        findings = [comparer.compare(value, form) for form in forms]
        return all_of(findings, findings[-1].reason)

    return any_of(
        against(value) for value in reversed(expected) if len(expected) == 1 or not _is_alias(value, expected)
    )


def _is_alias(value: Node, values: tuple[Node, ...]) -> bool:
    return type(value) is Symbol and value is not values[-1]


def _rounds_another(comparer: Comparer, value: Node, values: tuple[Node, ...]) -> bool:
    if len(values) == 1 or not any(isinstance(each, nodes.Number) and each.last_place for each in value.walk()):
        return False
    return any(other is not value and comparer.compare(value, other).is_equal for other in values)


def _are_one_name(one: Node, other: Node) -> bool:
    if type(one) is Bracketed and type(other) is Bracketed:
        return set(one.args) == set(other.args)
    if Call in (type(one), type(other)) and one.tag == other.tag:
        return type(one) is not type(other) or one == other or _renaming(one, other) is not None
    return one == other


def _renaming(expected: Node, given: Node) -> dict[str, Node] | None:
    arguments = (*expected.args, *given.args)
    if len(expected.args) != len(given.args) or not all(type(argument) is Symbol for argument in arguments):
        return None
    return {old.tag: new for old, new in zip(given.args, expected.args, strict=True)}


def _with_arguments_of(expected: Node, given: Node, values: tuple[Node, ...]) -> tuple[Node, ...]:
    """`f(t) = t²` in the variable of the reference's `f(x)`."""
    renaming = _renaming(expected, given) if type(expected) is type(given) is Call else None
    if not renaming or any(new.tag in value.symbols - renaming.keys() for new in renaming.values() for value in values):
        return values
    return tuple(value.substitute(renaming) for value in values)


def _under_other_names(
    comparer: Comparer, expected: tuple[Node, tuple[Node, ...]], given: tuple[Node, tuple[Node, ...]]
) -> Finding:
    """The policy may choose its own name for the thing asked for, but `y = 2` is not `x = 2`."""
    (expected_name, expected_values), (given_name, given_values) = expected, given
    finding = _compare_values(comparer, expected_values, _with_arguments_of(expected_name, given_name, given_values))
    if not finding.is_equal:
        return finding
    tags = expected_name.tag, given_name.tag
    letters = [Symbol(tag).letter for tag in tags]
    is_plain = not is_operation(expected_name, "/") and not is_operation(given_name, "/")
    orders = {(tag.count("'"), *re.findall(r"(?:d?dot|nabla.?):", tag)) for tag in tags}
    if not is_plain or len(orders) > 1 or (letters[0] != letters[1] and set(letters) <= _COORDINATES):
        return different("It gives the value to another quantity.")
    if any(tag.startswith("word:") for tag in tags):
        return finding if not all(tag.startswith("word:") for tag in tags) else unknown("It names the value otherwise.")
    if letters[0] == letters[1]:
        subscripts = [tag.partition("_")[2] for tag in tags]
        if not all(subscripts):
            return finding
        if all(len(subscript) == 1 for subscript in subscripts):
            return different("It gives the value to another quantity.")
    if {type(expected_name), type(given_name)} == {Call, Symbol} and "y" in tags:
        return finding
    if not comparer.question.text:
        return unknown("The value is right, but it is given to another name.")
    if letters[0] != letters[1] and all(map(comparer.question.names, letters)):
        return different("It gives the value to another of the question's variables.")
    return finding
