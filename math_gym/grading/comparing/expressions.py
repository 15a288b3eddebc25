"""Compares two expressions: constants by their values, and formulas by probing them at seeded points."""

from collections.abc import Callable
from functools import partial

from flint import acb, fmpq

from math_gym.grading.comparing.domain import PLANNED_POINTS, Domain
from math_gym.grading.comparing.findings import Finding, different, same, unknown
from math_gym.grading.comparing.question import Question
from math_gym.grading.numeric.arithmetic import Arithmetic, Imprecise, Scalar, Undefined, is_real, is_zero
from math_gym.grading.numeric.evaluation import Evaluator, Uncovered, Value
from math_gym.grading.numeric.roots import critical_points
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node, is_operation

PROBE_BITS = 2048
_MOST_POINTS = 48
_NEAR = (fmpq(0), fmpq(1, 1009), fmpq(-1, 1009), fmpq(3, 7), fmpq(-3, 7))
_MOST_CORNERS = 12

Test = Callable[[Evaluator], bool]


def compare_expressions(numbers: Arithmetic, question: Question, reference: Node, answer: Node) -> Finding:
    if type(reference) is nodes.Number and type(answer) is nodes.Number and reference.last_place is None:
        if reference.value == answer.value:
            return same("The numbers are equal.")
        return different("The number is not the reference's.")
    domain = Domain((reference, answer), question)
    tolerance = printed_tolerance(reference)
    test = partial(_agree, reference, answer, tolerance)
    if domain.symbols:
        finding = probe(numbers, domain, test, defined=reference)
    else:
        finding = _compare_constants(numbers, domain, test, reference, tolerance is not None)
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


def _agree(reference: Node, answer: Node, tolerance: fmpq | None, evaluator: Evaluator) -> bool:
    expected = evaluator.value(reference)
    try:
        given: Value = evaluator.value(answer)
    except Uncovered:
        return False
    if tolerance is not None and type(expected) in (fmpq, acb) and type(given) in (fmpq, acb):
        return rounds_to(evaluator.numbers, expected, given, tolerance)
    return evaluator.equal(expected, given)


def _compare_constants(numbers: Arithmetic, domain: Domain, test: Test, reference: Node, is_rounded: bool) -> Finding:
    numbers.allows_complex = True
    try:
        if numbers.decide(lambda: test(domain.evaluator(numbers, 0))):
            return same("It rounds to the reference." if is_rounded else "The values are equal.")
    except Undefined:
        return _undefined(numbers, domain, reference)
    except Imprecise:
        return unknown("The values can't be told apart, or shown equal, at the highest precision allowed.")
    if is_rounded:
        return different("The value does not round to the reference at its printed precision.")
    return different("The value is not the reference's. An exact reference needs an exact answer.")


def probe(numbers: Arithmetic, domain: Domain, test: Test, defined: Node) -> Finding:
    """Whether the test holds wherever it is defined among the reals, or failing that the complex numbers."""
    for numbers.allows_complex in (True,) if domain.mentions_i else (False, True):
        agreed, imprecise, first_agreeing = 0, 0, 0
        for number in range(_MOST_POINTS):
            enough = 2 if domain.is_analytic else 4
            if (agreed >= enough and (domain.is_analytic or number >= PLANNED_POINTS)) or imprecise > 6:
                break
            try:
                if not numbers.decide(partial(_test_at, test, domain, numbers, number), PROBE_BITS):
                    return different("It differs from the reference at some values of its variables.")
                first_agreeing = first_agreeing if agreed else number
                agreed += 1
            except Undefined:
                continue
            except Imprecise:
                imprecise += 1
        if agreed >= 2:
            if not _holds_at_corners(numbers, domain, test, first_agreeing):
                return different("It differs from the reference at or beside a point where its formula changes.")
            return same("It agrees with the reference at every point probed.")
        if imprecise:
            return unknown("Too few points could be evaluated precisely enough.")
    return _undefined(numbers, domain, defined)


def _test_at(test: Test, domain: Domain, numbers: Arithmetic, number: int) -> bool:
    return test(domain.evaluator(numbers, number))


def _holds_at_corners(numbers: Arithmetic, domain: Domain, test: Test, number: int) -> bool:
    def holds_around(corner: Node, name: str) -> bool:
        evaluator = domain.evaluator(numbers, number)
        points = critical_points(evaluator, corner, name)
        if points is None:  # the corner is likely near a number that is written in it
            literals = [each.value for each in corner.walk() if isinstance(each, nodes.Number) and each.value > 5]
            points = [sign * value for value in literals[:3] for sign in (2, -2)]
        for point in filter(is_real, points[:8]):
            if domain.is_whole(name):
                nearby = [numbers.floor(point) + step for step in (-1, 0, 1)]
            else:
                nearby = [numbers.add(point, offset) for offset in _NEAR]
            for value in nearby:
                if (domain.is_whole(name) and value < 0) or (domain.is_positive(name) and numbers.sign(value) <= 0):
                    continue
                evaluator.bound = {name: value}
                try:
                    if not test(evaluator):
                        return False
                except Undefined:
                    continue
        return True

    for corner in list(dict.fromkeys(domain.corners))[:_MOST_CORNERS]:
        for name in sorted(corner.symbols & domain.symbols)[:3]:
            try:
                if not numbers.decide(partial(holds_around, corner, name), PROBE_BITS):
                    return False
            except (Undefined, Imprecise):
                continue
    return True


def _undefined(numbers: Arithmetic, domain: Domain, reference: Node) -> Finding:
    for number in range(PLANNED_POINTS if domain.symbols else 1):
        try:
            numbers.decide(partial(domain.evaluator(numbers, number).value, reference), PROBE_BITS)
        except (Undefined, Imprecise):
            continue
        return different("It has no value where the reference has one.")
    return unknown("The reference has no value at the points probed.")
