"""Compares two expressions: constants by their values, and formulas by probing them at seeded points."""

from collections.abc import Callable, Iterator
from functools import partial

from flint import acb, fmpq

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.numeric.arithmetic import Arithmetic, Imprecise, Scalar, TooCostly, Undefined, is_real, is_zero
from math_gym.grading.numeric.domain import PLANNED_POINTS, Domain, draw
from math_gym.grading.numeric.evaluation import Evaluator, Uncovered, Value
from math_gym.grading.numeric.roots import critical_points
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node, is_operation

PROBE_BITS = 2048
SURVEY_STEPS = 12
"""What it costs to set up one comparison, before anything is evaluated."""
_MOST_POINTS = 48
_NEAR = (fmpq(0), fmpq(1, 1009), fmpq(-1, 1009), fmpq(3, 7), fmpq(-3, 7))
_MOST_GAPS = 3
_MOST_SIZES = 6

Test = Callable[[Evaluator], bool]
Values = Iterator[tuple[Scalar, bool]]
"""Values of one variable, and whether each is an isolated point."""


class _NoValue(Undefined):
    """The reference has a value here, and the answer has none."""


def compare_expressions(numbers: Arithmetic, question: Question, reference: Node, answer: Node) -> Finding:
    if type(reference) is nodes.Number and type(answer) is nodes.Number and reference.last_place is None:
        if reference.value == answer.value:
            return same("The numbers are equal.")
        return different("The number is not the reference's.")
    numbers.spend(SURVEY_STEPS)
    pair = _Pair(numbers, question, reference, answer)
    domain = pair.domain
    finding = pair.probe() if domain.symbols else pair.compare_constants()
    if finding.is_equal is False and domain.has_operators:
        return unknown("It differs from the reference, unless its symbols obey some relation.")
    if finding.is_equal is False and domain.has_opaque:
        return unknown("The rules can't evaluate a limit, a derivative or an indefinite sum or integral in it.")
    return finding


def printed_tolerance(reference: Node) -> fmpq | None:
    """Half a unit in a decimal's last place, as a share of it. None if the reference is exact.

    The decimal may be times a power of ten. Beside other factors it counts as rounded if it has three digits or more.
    """
    while is_operation(reference, "neg") or (type(reference) is nodes.Quantity and len(reference.args) == 1):
        reference = reference.args[0]
    factors = reference.args if is_operation(reference, "*") else (reference,)
    if is_operation(factors[0], "*"):
        factors = (*factors[0].args, *factors[1:])
    decimal = factors[0]
    if not isinstance(decimal, nodes.Number) or decimal.last_place is None or not decimal.value:
        return None
    share = decimal.last_place / decimal.value / 2
    is_scientific = all(is_operation(factor, "^") and factor.args[0].tag == "10" for factor in factors[1:])
    return share if is_scientific or share <= fmpq(1, 200) else None


def rounds_to(numbers: Arithmetic, expected: Scalar, given: Scalar, tolerance: fmpq) -> bool:
    """Whether `given` prints as `expected`. A half rounds away from zero."""
    if is_zero(expected):
        return is_zero(given)
    ratio = numbers.divide(given, expected)
    if not is_real(ratio):
        return False
    return numbers.sign(numbers.add(ratio, tolerance - 1)) >= 0 > numbers.sign(numbers.add(ratio, -tolerance - 1))


_BY_ROUNDING = ("It rounds to the reference.", "The value does not round to the reference at its printed precision.")
_BY_TOLERANCE = ("It is within the tolerance of the reference.", "The value is beyond the tolerance of the reference.")


class _Pair:
    """A reference and an answer, to be tested at one point after another."""

    def __init__(self, numbers: Arithmetic, question: Question, reference: Node, answer: Node) -> None:
        self._numbers = numbers
        self._reference, self._answer = reference, answer
        self.domain = Domain((reference, answer), question)
        self._tolerance = printed_tolerance(reference)
        self._why_near, self._why_far = _BY_TOLERANCE if question.tolerance else _BY_ROUNDING
        self._ignores_ends = bool(self.domain.corners) and any(map(question.is_about, ("a density", "a step function")))

    def compare_constants(self) -> Finding:
        self._numbers.allows_complex = True
        is_rounded = self._tolerance is not None
        try:
            if self._numbers.decide(partial(self._at_point, 0, self._agree)):
                return same(self._why_near if is_rounded else "The values are equal.")
        except _NoValue:
            return different("It has no value.")
        except Undefined:
            return unknown("The reference has no value.")
        except Imprecise:
            return unknown("The values can't be told apart, or shown equal, at the highest precision allowed.")
        if is_rounded:
            return different(self._why_far)
        if printed_tolerance(self._answer) is not None:
            return different("The value is not the reference's. An exact reference needs an exact answer.")
        return different("The value is not the reference's.")

    def probe(self) -> Finding:
        """Whether they agree wherever the reference is real, or failing that among the complex numbers."""
        try:
            for allows_complex in (True,) if self.domain.mentions_i else (False, True):
                self._numbers.allows_complex = allows_complex
                if (agreeing := self._agreeing_points()) is None:
                    return different("It differs from the reference at some values of its variables.")
                if len(agreeing) >= 2:
                    if not self._agree_at_special_points(agreeing[0]):
                        return different("It differs from the reference near a corner or a step of its formula.")
                    return same("It agrees with the reference at every point probed.")
        except _NoValue:
            # Between two roots or logarithms, the problem may keep the variables to where both have a value.
            return (unknown if self.domain.share_roots else different)("It has no value where the reference has one.")
        except Imprecise:
            return unknown("It can't be evaluated precisely enough where the reference can.")
        return unknown("The reference has no value at the points probed, or none that is precise enough.")

    def _decide(self, visit: Callable[[Test], bool]) -> bool | None:
        """Whether they agree at the points that `visit` goes to. Only the reference can cause those to be skipped."""
        try:
            return self._numbers.decide(partial(visit, self._agree), PROBE_BITS)
        except _NoValue:
            raise
        except Undefined:
            return None
        except Imprecise:
            try:
                self._numbers.decide(partial(visit, self._reference_is_itself), PROBE_BITS)
            except (Undefined, Imprecise):
                return None
            raise

    def _expected(self, evaluator: Evaluator) -> Value:
        try:
            return evaluator.value(self._reference)
        except TooCostly:
            if self._numbers.is_spent or not self.domain.symbols:
                raise
            raise Undefined from None  # too large at this point, but perhaps not at others

    def _reference_is_itself(self, evaluator: Evaluator) -> bool:
        value = self._expected(evaluator)
        return evaluator.equal(value, value)

    def _agree(self, evaluator: Evaluator) -> bool:
        expected = self._expected(evaluator)
        try:
            given = _value_of_answer(evaluator, self._answer, self._answer.symbols - self._reference.symbols)
        except Uncovered:
            return False
        except Undefined:
            # A binomial coefficient is zero where the same in factorials has a pole.
            if is_zero(expected) and any(map(self.domain.is_whole, self.domain.symbols)):
                raise
            if type(self._reference) is nodes.Piecewise:  # it gives its value even at an isolated point
                return False
            raise _NoValue from None
        if self._tolerance is not None and type(expected) in (fmpq, acb) and type(given) in (fmpq, acb):
            return rounds_to(self._numbers, expected, given, self._tolerance)
        return evaluator.equal(expected, given)

    def _at_point(self, number: int, test: Test) -> bool:
        return test(self.domain.evaluator(self._numbers, number))

    def _agreeing_points(self) -> list[int] | None:
        """The numbers of the points where they agree, or None if they differ at one."""
        agreeing: list[int] = []
        gaps = 0
        for number in range(_MOST_POINTS):
            if len(agreeing) >= 2 if self.domain.is_analytic else len(agreeing) >= 4 and number >= PLANNED_POINTS:
                break
            try:
                is_equal = self._decide(partial(self._at_point, number))
            except _NoValue:
                gaps += 1
                if gaps > _MOST_GAPS or not self.domain.is_on_whole_numbers(number):
                    raise
                continue
            if is_equal is False:
                return None
            agreeing += [number] if is_equal else []
        return agreeing

    def _agree_at_special_points(self, number: int) -> bool:
        """Moves one variable at a time from the point `number` to the corners, and to the size of the literals."""
        domain = self.domain
        places = [(_around_corner, node) for node in dict.fromkeys(domain.corners)]
        for step in dict.fromkeys(domain.steps):
            places += [(_at_size_of_literals, step), *((_around_corner, jump) for jump in _jumps(self._numbers, step))]
        return not any(
            self._decide(partial(self._along, number, name, partial(values, domain, node, name))) is False
            for values, node in places
            for name in sorted(node.symbols & domain.symbols)[:3]
        )

    def _along(self, number: int, name: str, values: Callable[[Evaluator], Values], test: Test) -> bool:
        evaluator = self.domain.evaluator(self._numbers, number)
        for value, is_isolated in list(values(evaluator)):
            is_outside = self.domain.is_positive(name) and self._numbers.sign(value) <= 0
            if is_outside or (self.domain.is_whole(name) and value < 0) or (is_isolated and self._ignores_ends):
                continue
            evaluator.bound = {**evaluator.bound, name: value}
            try:
                if not test(evaluator):
                    return False
            except _NoValue:
                if not is_isolated:
                    raise
            except Undefined:
                continue
        return True


def _value_of_answer(evaluator: Evaluator, answer: Node, own_symbols: frozenset[str]) -> Value:
    """A variable that cancels, as in `log_a(a^x)`, need only give a value where it is positive."""
    try:
        return evaluator.value(answer)
    except Undefined:
        values = {name: evaluator.bound.get(name, evaluator.point[name]) for name in own_symbols}
        positive = {name: abs(value) for name, value in values.items() if type(value) is fmpq and value < 0}
        if not positive:
            raise
    outer, evaluator.bound = evaluator.bound, evaluator.bound | positive
    try:
        return evaluator.value(answer)
    finally:
        evaluator.bound = outer


def _jumps(numbers: Arithmetic, step: Node) -> list[Node]:
    """An expression that is zero at one of the jumps of a rounding or a remainder."""
    if not is_operation(step, "floor", "ceil", "mod"):
        return []
    rounded = nodes.operation("/", *step.args) if step.tag == "mod" else step.args[0]
    return [nodes.difference(rounded, nodes.integer(1 + draw(str(numbers.seed), 1) % 5))]


def _around_corner(domain: Domain, node: Node, name: str, evaluator: Evaluator) -> Values:
    """Values at and beside the zeros of `node`."""
    numbers = evaluator.numbers
    points = critical_points(evaluator, node, name)
    if points is None:  # the corner is likely near a number that is written in it
        literals = [each.value for each in node.walk() if isinstance(each, nodes.Number) and each.value > 5]
        points = [sign * value for value in literals[:3] for sign in (2, -2)]
    for point in filter(is_real, points[:8]):
        if domain.is_whole(name):
            yield from ((numbers.floor(point) + step, step < 1) for step in (-1, 0, 1))
        else:
            yield from ((numbers.add(point, offset), not offset) for offset in _NEAR)


def _at_size_of_literals(domain: Domain, node: Node, name: str, evaluator: Evaluator) -> Values:
    """Values at, beside and between multiples of each constant in `node`, from the smallest up."""
    numbers = evaluator.numbers
    constants = [part for each in node.walk() if each.symbols for part in each.args if not part.symbols]
    sizes = {fmpq(97)}
    for constant in [each for each in constants if type(each) not in (nodes.Special, nodes.Collection)][:_MOST_SIZES]:
        value = evaluator.scalar(constant)
        if type(value) is fmpq:
            sizes |= {fmpq(abs(value.p)), fmpq(value.q)}
        elif type(value) is acb and is_real(value):
            sizes |= {abs(numbers.floor(each)) for each in (value, numbers.divide(fmpq(1), value))}
    for size in sorted(size for size in sizes if size > 10):
        bits = draw(f"{numbers.seed} {name}", int(size.p) % 1000)
        multiple = size * (2 + bits % 8)
        between = multiple + (size * fmpq(bits >> 8, 1 << 24)).floor()
        values = [size - 1, size, multiple, between, size * multiple + between]
        if not domain.is_whole(name):
            values += [between + fmpq(bits, 1 << 32), -multiple]
        yield from ((value, value.q == 1 and not domain.is_whole(name)) for value in values)
