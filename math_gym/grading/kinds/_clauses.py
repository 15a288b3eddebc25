"""Compares answers that have something beside them: a domain, a definition or a remark."""

from math_gym.grading._findings import Finding, unknown
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds._kind import Comparer
from math_gym.grading.kinds._parameters import parameters
from math_gym.grading.numeric.arithmetic import TooCostly
from math_gym.grading.numeric.solutions import plain
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Collection, Node, Piecewise, Qualified, Relation, Special, Symbol
from math_gym.grading.syntax.vocabulary import HEDGES

_EXPLANATIONS = ("for all", "for every", "for any", "where", "ie")
_MOST_LISTED = 24
_CLOSED = {"<": "≤", ">": "≥"}
_LEAST = {"Z+": 1, "N+": 1, "Z0+": 0, "R+": 0, "R0+": 0}


def compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """At least one is `Qualified`."""
    (expected, required), (given, offered) = _parts(reference, answer), _parts(answer, reference)
    if _is_zero_elsewhere(expected) and offered and comparer.question.is_about("a density"):
        return comparer.compare(expected, _as_cases(given, offered))
    if _is_zero_elsewhere(given) and required and comparer.question.is_about("a density"):
        return comparer.compare(_as_cases(expected, required), given)
    finding = comparer.compare(expected, given)
    if not finding.is_equal:
        return finding
    return _check_words(comparer, reference, answer) or _check_conditions(comparer, given, required, offered) or finding


def _parts(node: Node, other: Node) -> tuple[Node, list[Node]]:
    """The answer and its conditions. A definition is put in, unless the other side uses its name too."""
    if type(node) is not Qualified:
        return node, []
    if len(node.args) > _MOST_LISTED:
        raise TooCostly
    main, conditions = node.args[0], []
    for condition in node.args[1:]:
        pair = shapes.assignment(condition)
        if pair and pair[0].tag in shapes.value_of(main).symbols - other.symbols:
            main = shapes.of_bounded_size(main.substitute({pair[0].tag: pair[1]}))
        elif _lists_values(condition) and condition.args[0].tag in main.symbols - other.symbols:
            values = condition.args[1].args  # as in `e^{2πik/3}, k = 0, 1, 2`
            main = Collection("or", tuple(main.substitute({condition.args[0].tag: each}) for each in values))
            main = shapes.of_bounded_size(main)
        elif shapes.is_region(main) and shapes.is_condition(main) and len(main.symbols | condition.symbols) == 1:
            main = Collection("and", (main, condition))  # it narrows the set
        elif not (condition.tag == "∈" and condition.args[1] == nodes.REALS) and condition.tag != "∼":
            conditions.append(condition)
    return main, conditions


def _lists_values(condition: Node) -> bool:
    if condition.tag != "∈" or type(condition.args[1]) is not Collection:
        return False
    return len(condition.args[1].args) <= _MOST_LISTED and all(map(nodes.is_whole, condition.args[1].args))


def with_definitions_as_clause(answer: Node) -> Node:
    """`E = k²/2m, k = 3π` as a value and a definition. It is for an answer to a reference that is one value."""
    if type(answer) is not Collection or answer.tag != "list":
        return answer
    main, *rest = answer.args
    used = set(shapes.value_of(main).symbols)
    for item in rest:
        pair = shapes.assignment(item)
        if pair is None or type(pair[0]) is not Symbol or pair[0].tag not in used or not pair[1].symbols:
            return answer
        used |= pair[1].symbols
    return Qualified("", answer.args)


def _is_zero_elsewhere(node: Node) -> bool:
    value = shapes.value_of(node)
    factors = value.args if nodes.is_operation(value, "*") else (value,)
    return any(type(factor) is Piecewise and factor.args[-2].tag == "0" for factor in factors)


def _as_cases(node: Node, conditions: list[Node]) -> Node:
    inside = plain(Collection("and", tuple(conditions)))
    return Piecewise("", (shapes.value_of(node), inside, nodes.integer(0), nodes.TRUE))


def _check_words(comparer: Comparer, reference: Node, answer: Node) -> Finding | None:
    expected, given = (side.tag if type(side) is Qualified else "" for side in (reference, answer))
    if given == expected:
        return None
    if not HEDGES.isdisjoint(given.split()) or given.startswith(("if", "when")):
        return unknown("The clause after the answer may offer another.")
    is_asked_for = bool(expected) and comparer.question.is_about("where it is attained")
    if is_asked_for or (expected and given and not (_is_explanation(expected) and _is_explanation(given))):
        return unknown("The values agree, but the rules can't compare the words after them.")
    return None


def _is_explanation(words: str) -> bool:
    """A remark of a word or two, such as a direction, may instead be part of the answer."""
    return words.startswith(_EXPLANATIONS) or (words.startswith("remark:") and len(words.split()) > 3)


def _check_conditions(comparer: Comparer, main: Node, required: list[Node], offered: list[Node]) -> Finding | None:
    is_asked_for = comparer.question.is_about("a domain")
    restricted = {name for condition in required for name in condition.symbols}
    for condition in offered:
        if not condition.symbols & restricted and not _is_harmless(condition, main):
            return unknown("The value is right, but the condition beside it changes what it says.")
    offered = [condition for condition in offered if condition.symbols & restricted]
    if not offered:
        is_needed = any(each.tag != "=" for each in required) and (
            is_asked_for or comparer.question.is_about("an equation")
        )
        return unknown("It leaves out a condition that the reference has.") if is_needed else None
    sides = [[_as_bound(each, is_asked_for) for each in conditions] for conditions in (required, offered)]
    finding = comparer.compare(*(side[0] if len(side) == 1 else Collection("and", tuple(side)) for side in sides))
    is_sure = is_asked_for and not shapes.is_equation(main)  # on a curve, two conditions may pick the same part
    return None if finding.is_equal else finding if is_sure else unknown("Its condition is not the reference's.")


def _is_harmless(condition: Node, main: Node) -> bool:
    """Whether it only says where a formula holds, or where a value is attained."""
    if parameters(condition) and condition.tag == ">" and condition.args[1].tag == "0" and shapes.is_equation(main):
        return shapes.terms(main)[-1] == condition.args[0] and not shapes.is_name(shapes.terms(main)[0])  # level curves
    if nodes.is_degree(condition) and type(shapes.value_of(main)) is nodes.Structure:
        return True
    names = {pair[0].tag for node in main.walk() if (pair := shapes.assignment(node))}
    if (
        not shapes.is_condition(condition)
        or not condition.symbols
        or condition.symbols & names
        or parameters(condition)
    ):
        return False
    is_pinned = any(type(each) is Relation and each.tag in "=≡≢" for each in condition.walk())
    is_definition = (pair := shapes.assignment(condition)) is not None and bool(pair[1].symbols - main.symbols)
    return not is_pinned or is_definition or condition.symbols.isdisjoint(main.symbols)


def _as_bound(condition: Node, keeps_ends: bool) -> Node:
    """`n ∈ Z⁺` as `n ≥ 1`. Whether a domain holds its ends matters only where the domain is asked for."""
    if type(condition) is not Relation:
        return condition.map(lambda link: _as_bound(link, keeps_ends)) if shapes.is_condition(condition) else condition
    variable, members = condition.args[:2]
    if nodes.is_degree(condition):
        return Relation("=", (nodes.Call("degree", variable.args), members))
    if condition.tag == "∈" and type(members) is Special and members.tag in _LEAST:
        condition = Relation(">" if members.tag == "R+" else "≥", (variable, nodes.integer(_LEAST[members.tag])))
    return condition if keeps_ends else Relation(_CLOSED.get(condition.tag, condition.tag), condition.args)
