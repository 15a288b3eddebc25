"""Compares equations, inequalities and sets of reals by their solutions."""

import itertools
from functools import cmp_to_key, partial

from flint import acb, fmpq

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.numeric.arithmetic import (
    ONE,
    Arithmetic,
    Imprecise,
    Scalar,
    Undefined,
    Unsupported,
    is_real,
    is_zero,
)
from math_gym.grading.numeric.domain import PLANNED_POINTS, Domain, draw
from math_gym.grading.numeric.evaluation import Evaluator
from math_gym.grading.numeric.matrices import Grid
from math_gym.grading.numeric.probing import PROBE_BITS, SURVEY_STEPS
from math_gym.grading.numeric.roots import critical_points
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Collection, Node, Relation, difference, is_operation

_FLIPPED = {">": "<", "≥": "≤"}
_SLICES = (1, 6, 0, 9)
FALSE = Collection("not", (nodes.TRUE,))


def membership(variable: Node, members: Node) -> Node:
    """`variable ∈ members` as relations joined by `and`, `or` and `not`."""
    kind, tag = type(members), members.tag
    if kind is nodes.Bracketed and len(members.args) == 2 and tag != "⟨⟩":
        low = Relation("<" if tag[0] == "(" else "≤", (members.args[0], variable))
        return Collection("and", (low, Relation("<" if tag[1] == ")" else "≤", (variable, members.args[1]))))
    if kind is nodes.Special and tag in ("R", "empty"):
        return nodes.TRUE if tag == "R" else FALSE
    if kind is nodes.Special and tag in ("R+", "R0+"):
        return Relation(">" if tag == "R+" else "≥", (variable, nodes.integer(0)))
    if kind is nodes.Special and tag in nodes.SETS_OF_INTEGERS:
        return Relation("∈", (variable, members))
    if kind is Collection and tag == "set":
        return Collection("or", tuple(Relation("=", (variable, item)) for item in members.args))
    if kind is nodes.SetBuilder:
        element, condition = members.args
        within: tuple[Node, ...] = ()
        if type(element) is Relation and element.tag == "∈":
            element, within = element.args[0], (membership(variable, element.args[1]),)
        if type(element) is nodes.Symbol:
            return Collection("and", (plain(condition).substitute({element.tag: variable}), *within))
    if is_operation(members, "union", "intersection") or (kind is Collection and tag != "set"):
        parts = tuple(membership(variable, part) for part in members.args)
        return Collection("and" if tag == "intersection" else "or", parts)
    if is_operation(members, "+") and all(is_operation(part, "neg") for part in members.args[1:]):
        members = nodes.operation("without", members.args[0], *(part.args[0] for part in members.args[1:]))
    if is_operation(members, "without"):
        kept, *removed = (membership(variable, part) for part in members.args)
        return Collection("and", (kept, *(Collection("not", (part,)) for part in removed)))
    raise Unsupported("a set of this kind")


def plain(condition: Node) -> Node:
    """The condition with every `∈` spelt out."""
    if type(condition) is Relation and condition.tag in "∈∉":
        inside = membership(*condition.args)
        return inside if condition.tag == "∈" else Collection("not", (inside,))
    return condition.map(plain) if type(condition) is Collection else condition


def with_plain_cases(node: Node) -> Node:
    if type(node) is nodes.Piecewise:
        return nodes.Piecewise("", tuple(plain(part) if index % 2 else part for index, part in enumerate(node.args)))
    return node.map(with_plain_cases)


def compare_conditions(numbers: Arithmetic, question: Question, reference: Node, answer: Node) -> Finding:
    """Both are `plain`."""
    numbers.spend(8 * SURVEY_STEPS)
    domain = Domain((reference, answer), question)
    numbers.allows_complex = domain.mentions_i
    if type(reference) is Relation and type(answer) is Relation:
        if "∝" in (reference.tag, answer.tag):
            return _compare_proportionalities(numbers, domain, reference, answer)
        if _are_proportional(numbers, domain, reference, answer):
            return same("It is the reference, rearranged or scaled.")
    if domain.is_complex:  # a slice along the real axis would miss most of the plane
        return unknown("The rules compare regions of the complex plane only if one is the other rearranged.")
    finding = _Slicer(numbers, domain, reference, answer).compare()
    if finding.is_equal is False and domain.has_opaque:
        return unknown("The rules can't evaluate a limit, a derivative or an indefinite sum or integral in it.")
    return finding


def _gap(relation: Node) -> Node:
    return difference(*(relation.args[::-1] if relation.tag in _FLIPPED else relation.args))


def _are_proportional(numbers: Arithmetic, domain: Domain, reference: Node, answer: Node) -> bool:
    kind = _FLIPPED.get(reference.tag, reference.tag)
    if kind != _FLIPPED.get(answer.tag, answer.tag) or kind in "∈≡≢":
        return False
    ratio = _constant_ratio(numbers, domain, _gap(reference), _gap(answer))
    if not domain.symbols:  # any two constants are proportional
        return ratio is not None and any(numbers.equal(ratio, fmpq(sign)) for sign in (1, -1 if kind in "=≠" else 1))
    return ratio is not None and (kind in "=≠" or (is_real(ratio) and not numbers.is_negative(ratio)))


def _constant_ratio(numbers: Arithmetic, domain: Domain, top: Node, bottom: Node) -> Scalar | None:
    def find() -> Scalar | None:
        ratios: list[Scalar] = []
        for number in range(2 * PLANNED_POINTS):
            if len(ratios) >= 3 and (domain.is_analytic or number >= PLANNED_POINTS - 2):
                break
            evaluator = domain.evaluator(numbers, number)
            try:
                expected = evaluator.value(top)
            except Undefined:
                continue
            allowed, numbers.allows_complex = numbers.allows_complex, True  # as for (x - √a)(x + √a)
            try:
                values = expected, evaluator.value(bottom)
            except Undefined:  # only the reference can have a point skipped
                return None
            finally:
                numbers.allows_complex = allowed
            tops, bottoms = (value.entries if isinstance(value, Grid) else [value] for value in values)
            if len(tops) != len(bottoms) or not all(type(value) in (fmpq, acb) for value in tops + bottoms):
                return None
            for one, other in zip(tops, bottoms, strict=True):
                if is_zero(one) != is_zero(other):
                    return None
                if not is_zero(one):
                    ratios.append(numbers.divide(one, other))
                    if not numbers.equal(ratios[0], ratios[-1]):
                        return None
        return ratios[0] if len(ratios) >= 3 else None

    try:
        return numbers.decide(find, PROBE_BITS)
    except Imprecise:
        return None


def _compare_proportionalities(numbers: Arithmetic, domain: Domain, reference: Node, answer: Node) -> Finding:
    if reference.tag != answer.tag:
        return unknown("One is a proportionality, and the other is not.")
    ratio = _constant_ratio(numbers, domain, *(nodes.operation("/", *side.args) for side in (reference, answer)))
    return different("The dependence is another.") if ratio is None else same("The dependence is the same.")


class _Slicer:
    """Fixes all the variables but one, and compares the two conditions at, between and beyond their boundaries."""

    def __init__(self, numbers: Arithmetic, domain: Domain, reference: Node, answer: Node) -> None:
        self._numbers = numbers
        self._domain = domain
        self._sides = reference, answer
        self._relations = [relations_in(side) for side in self._sides]
        relations = self._relations[0] + self._relations[1]
        self._are_equations = all(each.tag == "=" for each in relations) and not any(
            node.tag == "not" for side in self._sides for node in side.walk()
        )
        self._has_integers = any(each.tag == "∈" for each in relations)
        self._is_discrete = any(each.tag in "≡≢" for each in relations) or (
            self._has_integers and len(domain.symbols) > 1
        )
        self._solved_along: tuple[set[str], set[str]] = set(), set()
        self._truths: set[bool] = set()

    def compare(self) -> Finding:
        names = sorted(self._domain.symbols) or ["#"]
        if len(names) > 12:
            return unknown("It has too many variables to compare as a set of solutions.")
        for number, name in itertools.product(_SLICES if len(names) > 1 else _SLICES[:1], names):
            try:
                if not self._numbers.decide(partial(self._agree_along, name, number), PROBE_BITS):
                    return different("Its solutions are not the reference's.")
            except (Undefined, Imprecise):
                return unknown("Its solutions can't be found where the reference's can.")
        is_system = len(names) > 1 and any(_joins_equations(side) for side in self._sides)
        if len(names) > 1:  # slices that never cross the boundary show nothing of it
            is_shown = len(self._truths) == 2
        else:
            is_shown = True in self._truths or FALSE in self._sides or not self._are_equations
        is_solved = all(map(self._has_no_other_solutions, self._sides, self._solved_along))
        # A name that only the answer has, such as `a_{p(x)}`, can hide boundaries that no slice finds.
        has_own_names = len(names) > max(len(self._sides[0].symbols), 1)
        if is_solved and is_shown and not has_own_names and not is_system and not self._is_discrete:
            return same("It has the same solutions as the reference.")
        return unknown("The rules can't solve it, and it is not the reference rearranged.")

    def _has_no_other_solutions(self, side: Node, solved_along: set[str]) -> bool:
        """A line in one direction misses a part of a curve that is parallel to it, unless the curve is a graph."""
        if not solved_along:
            return False
        return side.symbols <= solved_along or any(
            all(_is_beside_only(solved_along, name, relation) for relation in relations_in(side))
            for name in solved_along
        )

    def _agree_along(self, name: str, number: int) -> bool:
        evaluator = self._domain.evaluator(self._numbers, number)
        points: list[Scalar] = []
        solved, roots = [], []
        for relations in self._relations:
            gaps = [difference(*each.args[:2]) for each in relations if each.tag != "∈"]
            try:
                found = [critical_points(evaluator, gap, name) for gap in gaps]
            except Undefined:
                if relations is self._relations[0]:  # only the reference can have a slice skipped
                    return True
                raise
            roots.append([point for each in found for point in each or ()])
            points += roots[-1]
            depends = len(self._domain.symbols) <= 1 or any(name in each.symbols for each in relations)
            solved.append(None not in found and depends)
        must_be_positive = len(self._domain.symbols) > 1 and self._domain.is_declared_positive(name)
        met: list[Scalar] = []
        for point in self._test_points(points):
            if must_be_positive and (not is_real(point) or self._numbers.sign(point) <= 0):
                continue
            evaluator.bound = {name: point}
            expected, given = (self._holds(evaluator, side) for side in self._sides)
            if expected != given:
                return False
            self._truths.add(expected)
            met += [point] if expected else []
        if self._are_equations:  # solving counts only if it gave a solution, or an answer could just hold everywhere
            solved = [
                is_solved and any(root is point for root in own for point in met)
                for is_solved, own in zip(solved, roots, strict=True)
            ]
        # An inequality's boundary must be known on both sides at once. An equation is tested at the other's solutions.
        if self._are_equations or all(solved):
            for names, is_solved in zip(self._solved_along, solved, strict=True):
                names.update([name] if is_solved else [])
        return True

    def _test_points(self, critical: list[Scalar]) -> list[Scalar]:
        numbers = self._numbers
        if len(critical) > 200:
            raise Unsupported("a set with this many boundaries")
        if self._are_equations:
            unforeseen = numbers.power(fmpq(draw(str(numbers.seed), 0), 1 << 31), fmpq(1, 2))  # inexact, as a root is
            return [point for point in critical if self._domain.is_analytic or is_real(point)] + [unforeseen]
        numbers.spend(4 * len(critical))
        ordered = sorted(filter(is_real, critical), key=cmp_to_key(lambda a, b: numbers.sign(numbers.subtract(a, b))))
        ordered = [
            point
            for point, after in itertools.zip_longest(ordered, ordered[1:])
            if after is None or not numbers.equal(point, after)
        ]
        if not ordered:
            return [fmpq(step, 7) for step in (-300, -11, -7, -2, 0, 3, 7, 12, 310)]
        between = [numbers.divide(numbers.add(a, b), fmpq(2)) for a, b in itertools.pairwise(ordered)]
        steps = (fmpq(1, 3), ONE, fmpq(50)) if self._is_discrete or not self._domain.is_analytic else (ONE,)
        beyond = [numbers.add(end, side * step) for end, side in ((ordered[0], -1), (ordered[-1], 1)) for step in steps]
        if self._has_integers:  # every one up to the last boundary, and one past it
            low, high = numbers.floor(ordered[0]), numbers.floor(ordered[-1])
            numbers.spend(int(high - low) * 10)
            beyond += [low + step for step in range(-1, int(high - low) + 3)]
            beyond += [low - fmpq(3, 2), high + fmpq(5, 2), *(point + fmpq(1, 2) for point in (low, high))]
        return ordered + between + beyond

    def _holds(self, evaluator: Evaluator, condition: Node) -> bool:
        if type(condition) is Collection and condition.tag == "or":
            return any(self._holds(evaluator, part) for part in condition.args)
        try:
            return evaluator.holds(condition)
        except Undefined:
            return False


def relations_in(condition: Node) -> list[Node]:
    if type(condition) is Relation:
        return [condition]
    return [relation for part in condition.args for relation in relations_in(part)]


def _is_beside_only(others: set[str], name: str, node: Node) -> bool:
    """Whether each term that has the variable has no variables but those `others`."""
    if type(node) is Relation or is_operation(node, "+", "neg"):
        return all(_is_beside_only(others, name, part) for part in node.args)
    return name not in node.symbols or node.symbols <= others


def _joins_equations(condition: Node) -> bool:
    """Whether it asks for several equations at once, which no line through a random point would meet."""
    is_conjunction = type(condition) is nodes.Chain or (
        type(condition) is Collection and condition.tag in ("and", "list")
    )
    if is_conjunction and sum(any(each.tag == "=" for each in relations_in(part)) for part in condition.args) > 1:
        return True
    return type(condition) is Collection and any(map(_joins_equations, condition.args))
