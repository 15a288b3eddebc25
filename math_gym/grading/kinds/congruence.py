"""Values that repeat with a period: `x ≡ 2 (mod 5)`, `3 | n`, "n is odd", or `x = π/4 + kπ` for all integers k."""

import math
from functools import partial

from flint import fmpq

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds import family
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._parameters import COUNTER, FREE, parameters
from math_gym.grading.numeric.arithmetic import Scalar, Unsupported
from math_gym.grading.numeric.domain import Domain, draw
from math_gym.grading.numeric.evaluation import Evaluator
from math_gym.grading.numeric.functions import absolute
from math_gym.grading.numeric.probing import compare_expressions
from math_gym.grading.numeric.solutions import relations_in
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import UNNAMED, Collection, Node, Relation, Symbol, difference, integer, operation

_MOST_POINTS = 400
_MOST_PERIODS_AWAY = 3


class _NotPeriodic(Exception):
    pass


def _items(node: Node) -> list[Node]:
    return [leaf for item in node.args for leaf in _items(item)] if type(node) is Collection else [node]


def _is_congruence(node: Node) -> bool:
    return type(node) is Relation and node.tag in "≡≢"


def _claims(reference: Node, question: Question) -> bool:
    if type(reference) not in (Relation, Collection) and not parameters(reference, COUNTER):
        return False
    items = _items(reference)
    if not any(_is_congruence(item) or parameters(item, COUNTER) for item in items) or parameters(reference, FREE):
        return False
    if any(type(item) is Relation and type(item.args[0]) is nodes.Call and parameters(item) for item in items):
        return False  # functions with a whole constant in them
    is_of_numbers = all(shapes.is_formula(item.args[1] if type(item) is Relation else item) for item in items)
    return is_of_numbers and len({item.args[0] for item in items if type(item) is Relation} - {UNNAMED}) <= 1


def _admits(answer: Node) -> bool:
    return all(type(item) is Relation or shapes.is_formula(item) for item in _items(_without_braces(answer)))


def _without_braces(node: Node) -> Node:
    """The condition of `{x ∈ Z : …}`, less the range of a counter."""
    if type(node) is not nodes.SetBuilder:
        return node
    element, condition = node.args
    name = element.args[0] if element.tag == "∈" and element.args[1] in (nodes.INTEGERS, nodes.REALS) else element
    ranges = [Relation("∈", (Symbol(counter), nodes.INTEGERS)) for counter in parameters(condition, COUNTER)]
    if type(condition) is Collection and (kept := tuple(each for each in condition.args if each not in ranges)):
        condition = Collection(condition.tag, kept)
    is_of_integers = element.args[1:] == (nodes.INTEGERS,) and Symbol("pi") not in condition.walk()
    is_bound = type(name) is Symbol and name.tag in condition.symbols
    return condition if is_bound and (is_of_integers or nodes.INTEGERS not in element.walk()) else node


def _plainly(node: Node, name: Node, question: Question) -> Node:
    """With `x mod 5 = 2` and `5 | x - 2` as `x ≡ 2 (mod 5)`, and the numbered solution `x_1` as `x`."""
    if type(node) is Collection:
        return node.map(lambda item: _plainly(item, name, question))
    if type(node) is not Relation:
        return node
    left, right, *modulus = node.args
    if node.tag == "=" and nodes.is_operation(left, "mod") and left.args[0] == name:
        residue = shapes.tidy(operation("mod", right, left.args[1]))  # a congruence, if it can be a remainder
        return Relation("≡", (name, *residue.args[1:])) if _is_congruence(residue) else node
    if modulus and right.tag == "0" and nodes.is_operation(left, "+") and left.args[:-1] == (name,):
        return Relation(node.tag, (name, operation("neg", left.args[-1]), *modulus))
    is_numbered = type(left) is Symbol and left.tag.startswith(f"{name.tag}_") and not question.spells(left.tag)
    return Relation(node.tag, (name, right, *modulus)) if is_numbered else node


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    answer, first = _without_braces(answer), _items(reference)[0]
    if type(first) is Relation and type(first.args[0]) is Symbol and not first.args[1].symbols - set(parameters(first)):
        answer = _plainly(answer, first.args[0], comparer.question)
    if shapes.is_equation(answer) and not shapes.terms(answer)[0].symbols:  # as in `log(-1) = …`
        answer = shapes.terms(answer)[-1]
    if _is_congruence(reference):
        if _is_congruence(answer) and _is_rearranged(comparer, reference, answer):
            return same("It is the same congruence.")
        if reference.tag == "≡" and not answer.symbols - shapes.terms(answer)[0].symbols and _is_residue(answer):
            return _against_residue(comparer, reference, answer)
    names = [
        {item.args[0] for item in _items(side) if type(item) is Relation} - {UNNAMED} for side in (reference, answer)
    ]
    if any(not shapes.is_name(name) for name in names[1] - names[0]):
        return (different if all(map(shapes.is_name, names[0])) else unknown)("It is not solved for its variable.")
    if len(names[1]) > 1 or (
        names[0] != names[1] and all(comparer.question.spells(name.tag) for name in names[0] | names[1]) and all(names)
    ):
        return unknown("It is about other variables than the reference.")
    try:
        expected, given = _condition(comparer, reference), _condition(comparer, answer)
    except _NotPeriodic:
        if parameters(reference):
            return family.KIND.compare(comparer, reference, answer)
        return unknown("The rules can't tell whether it has the solutions of the congruence.")
    if given.tag == "and" != expected.tag and sum(each.tag == "≡" for each in given.args) > 1:
        return different("It leaves a system of congruences to be solved.")
    domain = Domain((expected, given), comparer.question)
    for number in range(1 if len(domain.symbols) == 1 else 3):
        evaluator = domain.evaluator(comparer.numbers, number)
        if (finding := comparer.numbers.decide(partial(_check, evaluator, expected, given))) is not None:
            return finding
    return same("It has the same solutions as the reference.")


def _is_residue(answer: Node) -> bool:
    return not parameters(answer) and shapes.is_formula(shapes.value_of(answer))


def _against_residue(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    finding = comparer.compare(reference.args[1], shapes.value_of(answer))
    modulus = reference.args[2]
    if not finding.is_equal or (comparer.question.is_about("a residue") and comparer.question.has_number(modulus.tag)):
        return finding
    return unknown("It gives one solution of a congruence, and no modulus.")


def _is_rearranged(comparer: Comparer, reference: Node, answer: Node) -> bool:
    """For congruences in several variables, as `a ≡ b (mod n)` is `n | a - b`."""
    gaps = [difference(*side.args[:2]) for side in (reference, answer)]
    if reference.tag != answer.tag or (type(reference.args[0]) is Symbol and not reference.args[1].symbols):
        return False
    are_equal = partial(compare_expressions, comparer.numbers, comparer.question)
    is_same_gap = are_equal(*gaps).is_equal or are_equal(gaps[0], operation("neg", gaps[1])).is_equal
    return bool(is_same_gap and are_equal(reference.args[2], answer.args[2]).is_equal)


def _condition(comparer: Comparer, node: Node) -> Node:
    """Congruences and equations in the one variable `UNNAMED`, joined by `and` or by `or`."""
    items = _items(node)
    last = items[-1]
    is_shared = _is_congruence(last) and last.args[0] == UNNAMED
    relations: list[Node] = []
    for item in items:
        tag, value = (item.tag, item.args[1]) if type(item) is Relation else ("=", item)
        if _is_congruence(item):
            is_denied = item.args[0] == UNNAMED and items[0].tag == "≠"
            relations.append(Relation("≢" if is_denied else tag, (UNNAMED, *item.args[1:])))
        elif tag not in "=≠":
            raise _NotPeriodic
        elif parameters(value):
            is_denied = tag == "≠" or items[0].tag == "≠"
            relations += [Relation("≢" if is_denied else "≡", (UNNAMED, *each)) for each in _classes(comparer, value)]
        elif is_shared:  # as in `n ≡ 1, 3 (mod 6)`
            relations.append(Relation("≢" if items[0].tag == "≠" else "≡", (UNNAMED, value, last.args[2])))
        else:
            relations.append(Relation(tag, (UNNAMED, value)))
    has_and = any(type(each) is Collection and each.tag == "and" for each in node.walk())
    is_system = has_and and len({each.args[2:] for each in relations}) > 1 and not parameters(node)
    is_joint = node.tag != "or" and (is_system or any(each.tag in "≢≠" for each in relations))
    return Collection("and" if is_joint else "or", tuple(relations))


def _classes(comparer: Comparer, value: Node) -> list[tuple[Node, Node]]:
    """The start and the step of a value that rises evenly with its counter, or does so over the even and the odd."""
    counter, *others = parameters(value)
    if not counter.startswith(COUNTER):
        raise _NotPeriodic
    for stride in (1, 2) if not others else ():
        classes: list[tuple[Node, Node]] = []
        for offset in range(stride):
            start, second, *rest = (
                value.substitute({counter: integer(offset + stride * at)}) for at in (0, 1, 2, 5, -3, 1001)
            )
            step = difference(second, start)
            expected = tuple(operation("+", start, operation("*", integer(at), step)) for at in (2, 5, -3, 1001))
            lines = nodes.Bracketed("()", expected), nodes.Bracketed("()", tuple(rest))
            if compare_expressions(comparer.numbers, comparer.question, *lines).is_equal:
                classes.append((start, step))
        if len(classes) == stride:
            return classes
    raise _NotPeriodic


def _check(evaluator: Evaluator, expected: Node, given: Node) -> Finding | None:
    """A finding unless the two hold at the same points of each residue class, over two of their common periods."""
    numbers = evaluator.numbers
    numbers.allows_complex = True
    relations = relations_in(expected) + relations_in(given)
    classes = [(evaluator.scalar(each.args[1]), evaluator.scalar(each.args[2])) for each in relations if each.args[2:]]
    is_of_integers = all(numbers.as_whole(value) is not None for each in classes for value in each)
    is_denied = is_of_integers and any(each.tag == "≢" for each in relations)
    if is_denied:  # "not even" is odd, so only integers are probed, and all of them
        classes.append((fmpq(0), fmpq(1)))
    ratios = [ratio for _, step in classes if (ratio := numbers.as_rational(numbers.divide(step, classes[0][1])))]
    if len(ratios) < len(classes):
        return different("It repeats with another period.")
    period = fmpq(math.lcm(*(int(ratio.p) for ratio in ratios)), math.gcd(*(int(ratio.q) for ratio in ratios)))
    points: list[Scalar] = [evaluator.scalar(each.args[1]) for each in relations]
    points += [] if is_denied else [fmpq(draw(str(numbers.seed), 0), 1 << 31)]
    repeats = 1 + any(not each.args[2:] for each in relations)
    counts = [repeats * abs(int((period / ratio).p)) for ratio in ratios]
    for (start, step), count in zip(classes, counts, strict=True):
        points += [
            numbers.add(start, numbers.multiply(fmpq(at), step)) for at in range(1, min(count, _MOST_POINTS) + 1)
        ]
    for point in points:
        evaluator.bound = {UNNAMED.tag: point}
        if evaluator.holds(expected) != evaluator.holds(given):
            return different("Its solutions are not the reference's.")
    if max(counts) > _MOST_POINTS:
        raise Unsupported("so long a period")
    written = {each.args[1] for each in expected.args}
    for each in given.args:
        if each.args[2:] and not each.args[1].symbols and not each.args[2].symbols and each.args[1] not in written:
            periods = absolute(numbers, numbers.divide(evaluator.scalar(each.args[1]), evaluator.scalar(each.args[2])))
            if numbers.floor(periods) >= _MOST_PERIODS_AWAY:
                return different("It leaves a remainder to be worked out.")
    return None


KIND = Kind(name="a congruence", claims=_claims, admits=_admits, compare=_compare, evaluates=True)
