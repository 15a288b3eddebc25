"""A value with a name, such as `C = 4` or `f(x) = x²`. Either side may leave the name out, or choose its own."""

import re

from math_gym.grading._findings import Finding, all_of, any_of, different, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds import _work
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.kinds._parameters import parameters
from math_gym.grading.numeric.probing import compare_expressions
from math_gym.grading.numeric.solutions import compare_conditions
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Bracketed, Call, Collection, Node, Relation, Symbol, is_operation

_COORDINATES = frozenset("xyz")
_SUMMED_IN_CONTESTS = frozenset("abcdmnpqr")
_ORDER_OF_DERIVATIVE = re.compile(r"'|d?dot:|nabla.?:")


def split(node: Node) -> tuple[Node | None, tuple[Node, ...]]:
    """The name, if there is one, and the values."""
    terms = shapes.terms(node)
    pair = shapes.assignment(Relation("=", (terms[0], terms[-1]))) if len(terms) > 1 else None
    if pair is None:
        return None, terms
    return pair[0], terms[1:] if pair[0] is terms[0] else terms[:-1]


def is_label(equation: Node, question: Question) -> bool:
    """Whether a left side that is no plain name says what was asked for, as in `tan x = 2` or `m + n = 62`."""
    left, value = shapes.terms(equation)[0], shapes.terms(equation)[-1]
    if equation.tag == "∼" or _work.operations(left) - _work.operations(value) or left in question.objects:
        return True
    own = {each.tag for each in left.walk() if type(each) is Call} | left.symbols - value.symbols
    if not own or value.tag == "0":
        return False
    if left.tag in ("*", "+") and all(type(part) is Symbol for part in left.args):
        is_segment = left.tag == "*" and all(name.isupper() for name in left.symbols)
        if is_segment or (left.symbols <= _SUMMED_IN_CONTESTS and left.symbols == own):
            return True
    is_function = type(left) is nodes.Operation and left.tag not in ("+", "*", "^", "/", "neg")
    if is_function or own - left.symbols:
        return not (is_function and any(map(question.spells, own)))
    return not is_operation(left, "+") and not own <= _COORDINATES and not any(map(question.spells, own))


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """Either may be a bare value."""
    (expected_name, expected), (given_name, given) = split(reference), split(answer)
    if expected_name is None and not _is_identity(expected):
        expected_name, expected = expected[0], expected[1:]
    if type(answer) is Collection and expected_name is not None:
        return _against_several(comparer, expected_name, expected, answer)
    if given_name is None and len(given) > 1:
        if given[0] == expected_name or _starts_with_a_label(answer, expected[-1], comparer.question):
            given_name, given = given[0], given[1:]
        elif answer.tag == "∼" or (given[0].args and given[0] in comparer.question.objects):
            given = given[1:]
        elif not _is_identity(given):
            return _as_unsolved(comparer, reference, answer)
    if expected_name is None and type(given_name) is Call and len(expected[-1].symbols) == 1:
        given = _with_arguments_of(
            Call("", tuple(map(Symbol, expected[-1].symbols))), given_name, given, comparer.question
        )
    if expected_name is None or given_name is None:
        return _compare_values(comparer, expected, given)
    if type(expected_name) is Bracketed and set(expected_name.args) == set(given_name.args):
        entries = given[-1].args if type(given[-1]) is Bracketed else ()
        if type(given[-1]) is nodes.Matrix and given_name.args != expected_name.args:
            entries = tuple(entry for row in given[-1].args for entry in row.args)
        if len(given_name.args) == len(entries):
            by_name = dict(zip(given_name.args, entries, strict=True))
            given = (Bracketed("()", tuple(by_name[name] for name in expected_name.args)),)
        elif given_name.args != expected_name.args:
            return unknown("It lists the names in another order, and not their values one by one.")
        return _compare_values(comparer, expected, given)
    finding = _compare_values(comparer, expected, _with_arguments_of(expected_name, given_name, given, None))
    if finding.is_equal:
        return _check_names(comparer.question, expected_name, given_name) or finding
    is_rearranged = given_name != expected_name and reference.symbols == answer.symbols and len(answer.symbols) > 1
    return _as_unsolved(comparer, reference, answer) if is_rearranged else finding


def _starts_with_a_label(answer: Node, value: Node, question: Question) -> bool:
    terms = shapes.terms(answer)
    return not _is_identity(terms) and (is_label(answer, question) or _is_unmistakable(value, terms[0], question))


def _is_unmistakable(value: Node, left: Node, question: Question) -> bool:
    """Whether the value is too particular for a right side to be it by chance, so that any left side is its name."""
    if type(value) is nodes.Structure:
        return True
    own = left.symbols - value.symbols
    if is_operation(left, "^", "*", "+") and len(left.symbols) == len(own) == 1 and question.spells(min(own)):
        return False  # as in `v² = 2gh`, which is not solved for v
    is_particular = _work.weight(value) > 2 or type(value) in (nodes.Matrix, Call, Bracketed)
    return is_particular and (bool(own) or not left.symbols)


def _is_identity(terms: tuple[Node, ...]) -> bool:
    """Whether it may be one value written in several ways, which `_compare_values` then checks."""
    return terms[0].symbols == terms[-1].symbols and not any(
        type(each) is Call for each in terms[0].walk() if terms[1:]
    )


def _as_unsolved(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if shapes.is_equation(reference) and len(reference.symbols) > 1 and not _work.operations(answer):
        sides = (Relation("=", (shapes.terms(side)[0], shapes.terms(side)[-1])) for side in (reference, answer))
        is_equivalent = compare_conditions(comparer.numbers, comparer.question, *sides).is_equal
        if is_equivalent is not False and answer not in comparer.question.objects:
            return unknown("It is not solved for what the reference is solved for.")
    elif not shapes.is_equation(reference) and comparer.compare(reference, shapes.terms(answer)[-1]).is_equal:
        return unknown("Its right side is the value, but its left side may not be what is asked for.")
    return different("It is an equation, where a value is asked for.")


def _against_several(comparer: Comparer, name: Node, expected: tuple[Node, ...], answer: Node) -> Finding:
    value = expected[-1]
    is_tuple = type(name) is Bracketed and type(value) is Bracketed and len(name.args) == len(value.args)
    if is_tuple and shapes.named_values(answer):
        one_by_one = tuple(Relation("=", pair) for pair in zip(name.args, value.args, strict=True))
        return comparer.compare(Collection("list", one_by_one), answer)
    if not shapes.is_formula(value) or parameters(value):
        return comparer.compare(value, answer)
    reference = Relation("=", (name, value))
    finding = all_of((comparer.compare(reference, item) for item in answer.args), "Every value given is the same.")
    return several_for_one(answer, finding)


def several_for_one(answer: Node, finding: Finding) -> Finding:
    """The finding on a list, given that on each of its items against a reference that is one value."""
    if finding.is_equal is not False:
        return finding
    if answer.tag == "list" and len(set(map(letter_of, shapes.named_values(answer)))) > 1:
        return unknown("It gives values to several names, and the rules can't tell which is the answer.")
    return different("It offers several values.")


def _compare_values(comparer: Comparer, expected: tuple[Node, ...], given: tuple[Node, ...]) -> Finding:
    """The answer may restate its value, as in `Σ… = 1/2 = 0.5`. Every form in the variables of its last must match."""
    if len(given) > 1:
        given = _stated_values(comparer, expected[-1], given)

    def against(value: Node) -> Finding:
        last = _last_formula(comparer.question, given) if value.symbols else given[-1]
        findings = [comparer.compare(value, form) for form in given if form.symbols == last.symbols]
        finding = all_of(findings, findings[-1].reason)
        if finding.is_equal is False and any(form.symbols == value.symbols != last.symbols for form in given):
            return unknown("It equates formulas in different variables, and only the last counts.")
        return finding

    return any_of(against(value) for value in reversed(expected) if type(value) is not Symbol or value is expected[-1])


def _stated_values(comparer: Comparer, reference: Node, forms: tuple[Node, ...]) -> tuple[Node, ...]:
    """Without the working that leads to a value, and without a decimal that rounds one."""
    allowed = _work.operations(reference)
    forms = tuple(dict.fromkeys(forms))
    if worked_out := [form for form in forms if _work.operations(form) <= allowed]:
        # Working may follow the value too, but then it must be in the same variables.
        after = forms[forms.index(worked_out[-1]) + 1 :]
        forms = (*worked_out, *(form for form in after if form.symbols != worked_out[-1].symbols))
    kept = tuple(form for form in forms if not _rounds_another(comparer, form, forms)) or forms
    is_worked_out = len(kept) > 1 and not any(form.symbols for form in kept)
    topics = ("a form", "the form of one wave")
    is_rewritten = len(kept) > 1 and not is_worked_out and any(map(comparer.question.is_about, topics))
    if is_rewritten and len({form.symbols for form in kept}) == 1 and _are_equal(comparer, kept):
        return kept[-1:]  # it may start from the problem's own form
    return kept if not is_worked_out or not _are_equal(comparer, kept) else (min(kept, key=_work.weight),)


def _are_equal(comparer: Comparer, forms: tuple[Node, ...]) -> bool:
    return all(map(shapes.is_formula, forms)) and all(
        compare_expressions(comparer.numbers, comparer.question, forms[-1], form).is_equal for form in forms[:-1]
    )


def _last_formula(question: Question, forms: tuple[Node, ...]) -> Node:
    """The last form, or the one before it if the last is its measured value, as in `√(2gh) = 4.4 m/s`."""
    may_measure = _has_decimal(forms[-1]) or (len(forms) > 1 and (question.is_physical or not question.text))
    return next((form for form in reversed(forms) if not (may_measure and _is_measured(form))), forms[-1])


def _has_decimal(value: Node) -> bool:
    return any(isinstance(each, nodes.Number) and each.last_place for each in value.walk())


def _is_measured(value: Node) -> bool:
    return type(value) is nodes.Quantity or _has_decimal(value)


def _rounds_another(comparer: Comparer, value: Node, values: tuple[Node, ...]) -> bool:
    if not _has_decimal(value):
        return False
    others = (
        other
        for place, other in enumerate(values)
        if other is not value and (place < values.index(value) or not _is_measured(other))
    )
    return any(_rounds(comparer, value, other) for other in others)


def _rounds(comparer: Comparer, decimal: Node, other: Node) -> bool:
    if type(decimal) is nodes.Quantity or not (shapes.is_formula(decimal) and shapes.is_formula(other)):
        return bool(comparer.compare(decimal, other).is_equal)
    return bool(compare_expressions(comparer.numbers, comparer.question, decimal, other).is_equal)


def _with_arguments_of(
    expected: Node, given: Node, values: tuple[Node, ...], question: Question | None
) -> tuple[Node, ...]:
    """`f(t) = t²` in the variable of the reference's `f(x)`."""
    if type(expected) is not Call or type(given) is not Call or len(expected.args) != len(given.args):
        return values
    if not all(type(argument) is Symbol for argument in (*expected.args, *given.args)):
        return values
    if question is not None and any(question.spells(argument.tag) for argument in given.args):
        return values
    renaming = {old.tag: new for old, new in zip(given.args, expected.args, strict=True)}
    if any(new.tag in value.symbols - renaming.keys() for new in renaming.values() for value in values):
        return values
    return tuple(value.substitute(renaming) for value in values)


def letter_of(name: Node) -> str:
    """The main letter of a name, which is the Γ of `Γ^r_θθ`."""
    return Symbol(name.args[0].tag if is_operation(name, "^") else name.tag).letter


def _check_names(question: Question, expected: Node, given: Node) -> Finding | None:
    """A finding if the right value is given to the wrong thing. A name of the answer's own choosing is fine."""
    if expected == given:
        return None
    tags = expected.tag, given.tag
    if "_" in tags[0] and tags[1].startswith(f"label:{letter_of(expected)}_"):
        return unknown("It gives the value to a name with an index that can't be read.")
    if any(tag.startswith(("word:", "label:")) for tag in tags):
        return unknown("It names the value otherwise.") if all(tag.startswith("word:") for tag in tags) else None
    if not all(type(name) in (Symbol, Call) for name in (expected, given)):
        is_own_name = expected.symbols.isdisjoint(given.symbols) and letter_of(expected) != letter_of(given)
        if question.text and (given in question.objects or is_own_name):
            return None
        return different("It gives the value to another quantity.")
    if tags[0] == tags[1]:
        are_numbers = type(expected) is type(given) and not expected.symbols and not given.symbols
        return different("It gives the value at another point.") if are_numbers else None
    letters = [Symbol(tag).letter for tag in tags]
    if letters[0] == letters[1]:
        subscripts = [tag.partition("_")[2] for tag in tags]
        orders = [_ORDER_OF_DERIVATIVE.findall(tag) for tag in tags]
        if all(len(subscript) == 1 for subscript in subscripts) or (orders[0] != orders[1] and not any(subscripts)):
            return different("It gives the value to another quantity.")
        if not all(subscripts):
            return None
        if subscripts[0].isdecimal() and not (question.is_physical and subscripts[1].isalpha()):
            return unknown("It gives the value to a name with another index.")
    elif set(letters) <= _COORDINATES and not question.is_physical:
        return different("It gives the value to another quantity.")
    if {type(expected), type(given)} == {Call, Symbol} and "y" in tags:
        return None
    if not question.text:
        return unknown("The value is right, but it is given to another name.")
    if letters[0] != letters[1] and all(map(question.names, letters)):
        return (unknown if question.is_physical else different)(
            "It gives the value to another of the question's names."
        )
    return None


KIND = Kind(
    name="a value",
    claims=lambda reference, _: shapes.is_equation(reference),
    admits=anything,
    compare=_compare,
)
