"""A set of reals, as intervals or as inequalities, or a region in several variables."""

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._work import weight
from math_gym.grading.numeric.solutions import FALSE, compare_conditions, membership, plain, relations_in
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import (
    UNNAMED,
    Bracketed,
    Collection,
    Node,
    Relation,
    SetBuilder,
    Symbol,
    is_operation,
)


def _claims(reference: Node, question: Question) -> bool:
    is_pair = type(reference) is Bracketed and len(reference.args) == 2 and reference.tag in ("()", "[]")
    return shapes.is_region(reference) or (is_pair and question.is_about("an interval"))


def _admits(answer: Node) -> bool:
    if shapes.is_equation(answer):
        return not _is_set(shapes.terms(answer)[-1]) or type(shapes.terms(answer)[0]) is Bracketed
    return shapes.is_region(answer) or type(answer) in (Bracketed, Collection)


def _is_set(node: Node) -> bool:
    return shapes.is_region(node) or type(node) in (Bracketed, Collection)


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if _lists_points(reference) or _lists_points(answer):
        return comparer.compare(*(side.args[1] if _lists_points(side) else side for side in (reference, answer)))
    if type(reference) is Bracketed and type(answer) is Bracketed:
        return _intervals(comparer, reference, answer)
    if type(reference) is type(answer) is SetBuilder and type(reference.args[0]) not in (Symbol, Relation):
        return _images(comparer, reference, answer)
    if _is_complex(reference) or _is_complex(answer):
        return _in_the_plane(comparer, reference, answer)
    if type(reference) is type(answer) is nodes.Special:
        return (unknown if "N" in reference.tag + answer.tag else different)("It is another set.")
    if type(reference) is type(answer) is Collection and (finding := _part_by_part(comparer, reference, answer)):
        return finding
    variable = _variable(reference, answer)
    if variable is None:
        return different("It is not a condition on one variable, as the reference is.")
    expected, given = (_condition(comparer, side, variable, side is reference) for side in (reference, answer))
    if not shapes.is_region(reference) and _has_a_part_with_no_reals(comparer, reference):
        return different("It is a set of reals, and the reference is not.")
    if _leaves_solving(expected, given, comparer.question):
        return different("It is not solved for its variable.")
    finding = _by_solutions(comparer, expected, given, is_named=bool(reference.symbols))
    if finding.is_equal and _leaves_choosing(expected, given):
        return different(
            "It has bounds or conditions that turn out not to matter, and leaves it to be worked out which."
        )
    if finding.is_equal and type(answer) is Collection and answer.tag in ("or", "list") and len(given.args) < 9:
        parts = [
            compare_conditions(comparer.numbers, comparer.question, expected, part).is_equal for part in given.args
        ]
        if any(parts) and not all(parts):
            return different("It offers several sets, of which only one is right.")
    return finding


def _has_a_part_with_no_reals(comparer: Comparer, reference: Node) -> bool:
    """Such as the pair `(7, 5)` or the number `2i`, which the empty set would otherwise match."""
    items = map(shapes.value_of, reference.args) if type(reference) is Collection else [reference]
    parts = (membership(UNNAMED, _as_set(item)) for item in items if type(item) is Bracketed or not item.symbols)
    return any(compare_conditions(comparer.numbers, comparer.question, FALSE, part).is_equal for part in parts)


def _by_solutions(comparer: Comparer, expected: Node, given: Node, is_named: bool) -> Finding:
    """Among the integers or the positive numbers, if the question keeps the reference's variable to those."""
    question = comparer.question
    if is_named and len(expected.symbols | given.symbols) == 1:
        name = min(expected.symbols | given.symbols)
        bounds = [Relation("∈", (Symbol(name), nodes.INTEGERS))] if name in question.whole else []
        bounds += [Relation(">", (Symbol(name), nodes.integer(0)))] if name in question.positive else []
        if bounds and not compare_conditions(comparer.numbers, question, expected, given).is_equal:
            expected, given = (Collection("and", (side, *bounds)) for side in (expected, given))
    return compare_conditions(comparer.numbers, question, expected, given)


def _is_complex(node: Node) -> bool:
    return type(node) is SetBuilder and node.args[0].tag == "∈" and node.args[0].args[1] == nodes.Special("C")


def _in_the_plane(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """Sets of complex numbers, as conditions on one complex variable."""
    conditions = []
    for side in (reference, answer):
        condition = side.args[1] if type(side) is SetBuilder else side
        bound = side.args[0].symbols if type(side) is SetBuilder else side.symbols & {"z", "w", "lambda"}
        if len(bound) != 1 or not shapes.is_condition(condition):
            return unknown("It does not have the form of a set of complex numbers.")
        conditions.append(plain(condition).substitute({min(bound): Symbol("#z")}))
    if _leaves_solving(conditions[0], conditions[1], comparer.question):
        return different("It is not solved for its variable.")
    return compare_conditions(comparer.numbers, comparer.question, *conditions)


def _lists_points(node: Node) -> bool:
    """As in `(x, y) ∈ {(1, 2), (2, 1)}`."""
    return type(node) is Relation and node.tag == "∈" and type(node.args[0]) is Bracketed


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
    """Sets such as `{1/n : n ≥ 1}`, which match if they do once their variables are renamed."""
    expected, given = (sorted(side.args[0].symbols & side.args[1].symbols) for side in (reference, answer))
    if len(expected) == len(given):
        answer = answer.substitute({old: Symbol(new) for old, new in zip(given, expected, strict=True)})
        if (finding := comparer.in_order(reference.args, answer.args)).is_equal:
            return finding
    return unknown("The rules can't tell whether two sets built in different ways are equal.")


def _variable(reference: Node, answer: Node) -> Node | None:
    """What a set is a set of, when it is set against a condition."""
    conditions = [side for side in (reference, answer) if shapes.is_condition(side)]
    if len(conditions) != 1:
        return UNNAMED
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
        return Collection("or", tuple(_as_set(shapes.value_of(item)) for item in node.args))
    return node if _is_set(node) else Collection("set", (node,))


def _leaves_solving(expected: Node, given: Node, question: Question) -> bool:
    """Whether the reference sets one variable alone against its bounds, and the answer does not."""
    if len(expected.symbols) > 1:
        return False
    sides = [[side for each in relations_in(condition) for side in each.args] for condition in (expected, given)]
    is_solved = all(type(side) is Symbol or not side.symbols for side in sides[0])
    unsolved = [side for side in sides[1] if type(side) is not Symbol and side.symbols]
    is_ring = len(sides[1]) == 4 and "or" not in given.tags and len(unsolved) == 2 and unsolved[0] == unsolved[1]
    is_ring = is_ring and sum(not side.symbols for side in sides[1]) == 2  # `1 ≤ |x| ≤ 2`
    if (is_ring or (len(sides[1]) == 2 and len(unsolved) == 1)) and _is_distance(unsolved[0]):  # the whole answer
        is_posed = any(shapes.is_condition(each) and "abs" in each.tags for each in question.objects)
        return is_solved and (is_posed or all(side.symbols for side in sides[1]))
    if not is_solved or not unsolved:
        return False
    # `12 - 3x ≤ 0` is a rearrangement, unless the task was to solve something like it.
    is_rearranged = len(sides[1]) == 2 and given.tag != "=" and not all(side.symbols for side in sides[1])
    is_posed = any(shapes.is_condition(each) and each.symbols for each in question.objects)
    return is_posed or not (is_rearranged and _is_linear(unsolved[0]))


def _leaves_choosing(expected: Node, given: Node) -> bool:
    """Whether it has spare bounds to work out. `y ≥ a or y ≥ b` is a minimum, and a false part drops out."""
    relations = relations_in(given)
    if not all(each.symbols for each in relations) or "i" in given.tags - expected.tags:
        return True
    is_list = "and" not in given.tags and all(each.tag == "=" for each in relations)  # of the integers in a range
    if len(expected.symbols) > 1:
        return False
    bounds = [
        {
            side
            for each in relations_in(condition)
            for side in each.args
            if not side.symbols and not shapes.is_infinite(side)
        }
        for condition in (expected, given)
    ]
    is_solved = all(type(side) is Symbol or not side.symbols for each in relations_in(expected) for side in each.args)
    is_worked_out = all(weight(bound) <= 1 for bound in bounds[1] - bounds[0])  # as in `[0, 5] ∩ [2, 8]`
    most_spare = 0 if not is_worked_out else len(relations) if is_list else 2
    return is_solved and len(bounds[1]) > len(bounds[0]) + most_spare


def _is_linear(node: Node) -> bool:
    varying = [part for part in node.args if part.symbols]
    return type(node) is Symbol or (
        is_operation(node, "+", "neg", "*") and len(varying) == 1 and _is_linear(varying[0])
    )


def _is_distance(node: Node) -> bool:
    """`|x|` or `|x - 2|`, which is how an interval about a centre is stated."""
    if not is_operation(node, "abs"):
        return False
    terms = node.args[0].args if is_operation(node.args[0], "+") else node.args
    return [type(term) for term in terms if term.symbols] == [Symbol]


KIND = Kind(name="a set of reals", claims=_claims, admits=_admits, compare=_compare, evaluates=True, is_plain=True)
