"""Compares inequalities, intervals and other sets of reals, turning sets into conditions where it must."""

from math_gym.grading.comparing import shapes
from math_gym.grading.comparing.conditions import FALSE, compare_conditions, membership, plain, relations_in
from math_gym.grading.comparing.findings import Comparer, Finding, different, same, unknown
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Bracketed, Collection, Node, Relation, SetBuilder, Symbol

_ELEMENT = Symbol("#")
_INTEGERS = nodes.Special("Z")


def compare_regions(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if _lists_points(reference) or _lists_points(answer):
        return comparer.compare(*(side.args[1] if _lists_points(side) else side for side in (reference, answer)))
    reference, answer = _without_name(reference), _without_name(answer)
    if type(reference) is Bracketed and type(answer) is Bracketed:
        return _intervals(comparer, reference, answer)
    if (
        type(reference) is SetBuilder
        and type(answer) is SetBuilder
        and type(reference.args[0]) not in (Symbol, Relation)
    ):
        return _images(comparer, reference, answer)
    if type(reference) is type(answer) is nodes.Special:
        return different("It is another set.") if reference != answer else comparer.compare(reference, answer)
    if type(reference) is type(answer) is Collection and (finding := _part_by_part(comparer, reference, answer)):
        return finding
    variable = _variable(reference, answer)
    if variable is None:
        return different("It is not a condition on one variable, as the reference is.")
    expected, given = (_condition(comparer, side, variable, side is reference) for side in (reference, answer))
    finding = compare_conditions(comparer.numbers, comparer.question, expected, given)
    if not finding.is_equal:
        return finding
    if _is_solved(expected) and not _is_solved(given) and not _is_nearly_solved(given):
        return different("It has the right solutions, but is not solved for them.")
    if type(answer) is Collection and answer.tag in ("or", "list") and len(given.args) < 9:
        parts = [
            compare_conditions(comparer.numbers, comparer.question, expected, part).is_equal for part in given.args
        ]
        if any(parts) and not all(parts):
            return different("It offers several sets, of which only one is right.")
    return finding


def _lists_points(node: Node) -> bool:
    """As in `(x, y) ∈ {(1, 2), (2, 1)}`."""
    return type(node) is Relation and node.tag == "∈" and type(node.args[0]) is Bracketed


def _without_name(node: Node) -> Node:
    """`S = (0, 1]` is the set."""
    pair = shapes.assignment(node)
    is_set = pair is not None and (shapes.is_region(pair[1]) or type(pair[1]) in (Bracketed, Collection))
    return pair[1] if pair is not None and is_set and type(pair[0]) is not Bracketed else node


def _intervals(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if len(reference.args) == len(answer.args) == 2:
        for end, name in enumerate(("lower", "upper")):
            if reference.tag[end] != answer.tag[end] and not shapes.is_infinite(reference.args[end]):
                return different(f"Its {name} end is open where it should be closed, or the reverse.")
    return comparer.in_order(reference.args, answer.args)


def _part_by_part(comparer: Comparer, reference: Node, answer: Node) -> Finding | None:
    """A match if each part has its own partner. Otherwise the parts may still add up to the same."""
    if len(reference.args) != len(answer.args) or (reference.tag == "or") != (answer.tag == "or"):
        return None
    unmatched = list(answer.args)
    for part in reference.args:
        partner = next((each for each in unmatched if comparer.compare(part, each).is_equal), None)
        if partner is None:
            is_mixed = not all(
                shapes.is_condition(side) or not any(map(shapes.is_condition, side.args))
                for side in (reference, answer)
            )
            return different("A part of it is not in the reference.") if is_mixed or reference.tag == "set" else None
        unmatched.remove(partner)
    return same("Its parts are the reference's.")


def _images(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """Sets such as `{2k + 1 : k ∈ Z}`."""
    expected, given = (sorted(side.args[0].symbols & side.args[1].symbols) for side in (reference, answer))
    if len(expected) == len(given):
        answer = answer.substitute({old: Symbol(new) for old, new in zip(given, expected, strict=True)})
        if (finding := comparer.in_order(reference.args, answer.args)).is_equal:
            return finding
        if len(expected) == 1 and reference.args[1] == answer.args[1] == Relation(
            "∈", (Symbol(expected[0]), _INTEGERS)
        ):
            return compare_lattices(comparer, reference.args[0], answer.args[0], expected[0])
    return unknown("The rules can't tell whether two sets built in different ways are equal.")


def compare_lattices(comparer: Comparer, reference: Node, answer: Node, counter: str) -> Finding:
    """The values of two expressions as `counter` runs through the integers, if both rise evenly."""
    congruences = []
    for side in (reference, answer):
        start, second = (side.substitute({counter: nodes.integer(value)}) for value in (0, 1))
        step = nodes.difference(second, start)
        line = nodes.operation("+", start, nodes.operation("*", step, Symbol(counter)))
        if not comparer.compare(line, side).is_equal:
            return unknown("The rules can't tell whether two families of values are the same.")
        congruences.append(Relation("≡", (_ELEMENT, start, nodes.operation("abs", step))))
    return compare_conditions(comparer.numbers, comparer.question, *congruences)


def _variable(reference: Node, answer: Node) -> Node | None:
    """What a set is a set of, when it is set against a condition."""
    conditions = [side for side in (reference, answer) if shapes.is_condition(side)]
    if len(conditions) != 1:
        return _ELEMENT
    members = answer if conditions[0] is reference else reference
    parameters = members.symbols - (members.args[0].symbols if type(members) is SetBuilder else frozenset())
    free = conditions[0].symbols - parameters
    return Symbol(min(free)) if len(free) == 1 else None


def _condition(comparer: Comparer, node: Node, variable: Node, is_reference: bool) -> Node:
    if not shapes.is_condition(node):
        return membership(variable, _as_set(node))
    if type(node) is not Collection or node.tag == "or" or (node.tag == "and" and not is_reference):
        return plain(node)
    # Commas mean `and`, unless nothing meets all the parts, as in `x < 1, x > 3`. References use `and` so too.
    both = plain(Collection("and", node.args))
    if len(node.symbols) == 1 and compare_conditions(comparer.numbers, comparer.question, FALSE, both).is_equal:
        return Collection("or", both.args)
    return both


def _as_set(node: Node) -> Node:
    if type(node) is Collection and node.tag != "set":
        return Collection(
            "or", tuple(_as_set(pair[1] if (pair := shapes.assignment(item)) else item) for item in node.args)
        )
    return node if shapes.is_region(node) or type(node) in (Bracketed, Collection) else Collection("set", (node,))


def _is_solved(condition: Node) -> bool:
    """Whether it only ever sets one bare variable against constants."""
    sides = [side for relation in relations_in(condition) for side in relation.args]
    return len(condition.symbols) == 1 and all(type(side) is Symbol or not side.symbols for side in sides)


def _is_nearly_solved(condition: Node) -> bool:
    """Whether it is linear, apart from `|…|`: a rearrangement, not a problem still to be solved."""
    for node in condition.walk():
        if type(node) is nodes.Operation and node.symbols:
            varying = [arg for arg in node.args if arg.symbols]
            is_linear = node.tag in ("+", "neg", "abs") or (node.tag == "*" and len(varying) == 1)
            if not is_linear and not (node.tag == "/" and not node.args[1].symbols):
                return False
    return True
