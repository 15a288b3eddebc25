"""Whether two formulas with free constants describe the same set of functions or vectors."""

from collections.abc import Iterator
from functools import partial

from flint import fmpq, fmpz_mat

from math_gym.grading._findings import Finding, different, same
from math_gym.grading._question import Question
from math_gym.grading.numeric.arithmetic import ONE, ZERO, Arithmetic, Imprecise, Scalar, Undefined, Unsupported
from math_gym.grading.numeric.domain import PLANNED_POINTS, Domain, draw
from math_gym.grading.numeric.evaluation import Evaluator, Infinite
from math_gym.grading.numeric.functions import apply
from math_gym.grading.numeric.matrices import Grid, coordinates, rank
from math_gym.grading.numeric.probing import PROBE_BITS, compare_expressions
from math_gym.grading.numeric.roots import critical_points
from math_gym.grading.syntax.nodes import Node, Number, Piecewise, Symbol, difference, is_operation

_VARIABLES = (("x", "y", "z", "t", "r", "theta"), ("n", "u", "s", "v", "w", "k"))
_BY_CASES = ("min", "max", "abs", "sqrt", "sign", "sgn", "floor", "ceil", "mod")
_SPARE_POINTS = 3
_MOST_POINTS = 40


class _NotLinear(Exception):
    pass


def compare_linear_families(
    numbers: Arithmetic,
    question: Question,
    reference: Node,
    answer: Node,
    expected: list[str],
    given: list[str],
    are_whole: bool = False,
) -> Finding | None:
    """None unless both are a fixed part plus multiples of their constants, which are `expected` and `given`."""
    if not _may_be_linear(answer, set(given)):
        return None
    domain = Domain((reference, answer), question)
    numbers.allows_complex = domain.mentions_i
    # The constants of a general solution, or of a span of vectors, may be complex. Any other is real.
    is_real = bool(domain.symbols - {*expected, *given}) and not question.is_about("a general solution")
    try:
        return numbers.decide(
            partial(_compare_spans, numbers, domain, (reference, answer), expected, given, is_real, are_whole),
            PROBE_BITS,
        )
    except (_NotLinear, Imprecise):
        return None


def _may_be_linear(node: Node, constants: set[str]) -> bool:
    """A probe would take `min(k, 10)` for `k`, so no constant may stand in a function that has corners or steps."""
    return not any(
        (type(each) is Piecewise or is_operation(each, *_BY_CASES)) and each.symbols & constants for each in node.walk()
    )


def _points(numbers: Arithmetic, domain: Domain, constants: list[str]) -> Iterator[Evaluator]:
    """Points at which the variables differ, and the problem's own parameters stay the same."""
    others = sorted(domain.symbols - set(constants))
    variables = next((found for names in _VARIABLES if (found := set(names) & set(others))), set(others))
    first = domain.evaluator(numbers, 2)
    for number in range(_MOST_POINTS if variables else 1):
        evaluator = domain.evaluator(numbers, number)
        evaluator.bound = {name: first.point[name] for name in others if name not in variables}
        for name in variables:  # large values would drown a decaying solution in a growing one
            value = evaluator.point[name]
            if type(value) is fmpq and abs(value) > 9 and not domain.is_whole(name):
                evaluator.bound[name] = value / 7
        yield evaluator


def _compare_spans(
    numbers: Arithmetic,
    domain: Domain,
    sides: tuple[Node, Node],
    expected: list[str],
    given: list[str],
    is_real: bool,
    are_whole: bool,
) -> Finding:
    """Samples each side's fixed part and directions. They must span the same, and the fixed parts differ within it."""
    reference, answer = sides
    vectors: list[list[Scalar]] = [[] for _ in range(len(expected) + len(given) + 1)]
    sampled = 0
    for number, evaluator in enumerate(_points(numbers, domain, expected + given)):
        if sampled >= len(vectors) + _SPARE_POINTS and (domain.is_analytic or number >= PLANNED_POINTS - 2):
            break
        try:
            fixed, directions = _parts(evaluator, reference, expected)
        except Undefined:
            continue
        try:
            other_fixed, other_directions = _parts(evaluator, answer, given)
        except Undefined:
            if domain.is_on_whole_numbers(number):
                continue
            raise _NotLinear from None
        if len(fixed) != len(other_fixed):
            if answer.symbols - reference.symbols - set(given):
                raise _NotLinear  # its own names, such as `e_1`, may be vectors
            return different("It has another number of entries.")
        gap = list(map(numbers.subtract, fixed, other_fixed))
        for vector, entries in zip(vectors, [*directions, *other_directions, gap], strict=True):
            is_split = is_real and domain.mentions_i
            vector += (
                [apply(part, numbers, [each]) for each in entries for part in ("re", "im")] if is_split else entries
            )
        sampled += 1
    if not sampled or (sampled < len(vectors) and domain.symbols - {*expected, *given}):
        raise _NotLinear
    if rank(numbers, vectors[: len(expected)]) < len(expected):
        raise _NotLinear  # its constants are not independent, so some function in it was misread
    is_same_span = len(expected) == rank(numbers, vectors[len(expected) : -1]) == rank(numbers, vectors)
    if is_same_span and (not are_whole or _is_same_lattice(numbers, vectors, len(expected))):
        return same("It is the same family as the reference.")
    return different("Its members are not the reference's.")


def _is_same_lattice(numbers: Arithmetic, vectors: list[list[Scalar]], count: int) -> bool:
    """Whether the rest are whole combinations of the first `count`, and but for the last give all such combinations."""
    found = [map(numbers.as_whole, coordinates(numbers, vectors[:count], each)) for each in vectors[count:]]
    rows = [[whole.p for whole in row if whole is not None] for row in found]
    if any(len(row) < count for row in rows):
        return False
    normal_form = fmpz_mat(rows[:-1]).hnf()
    return all(normal_form[at, at] == 1 for at in range(count))


def _parts(evaluator: Evaluator, node: Node, constants: list[str]) -> tuple[list[Scalar], list[list[Scalar]]]:
    """The entries with every constant zero, and what one unit of each constant adds."""
    numbers, outer = evaluator.numbers, evaluator.bound

    def entries(values: list[Scalar]) -> list[Scalar]:
        evaluator.bound = outer | dict(zip(constants, values, strict=True))
        try:
            value = evaluator.value(node)
        finally:
            evaluator.bound = outer
        if isinstance(value, Infinite):
            raise Unsupported("an infinity in a family")
        return value.entries if isinstance(value, Grid) else [value]

    anywhere = [fmpq(draw(f"{numbers.seed} {name}", 0), 1 << 29) - 4 for name in constants]
    generic = entries(anywhere)
    try:
        fixed = entries([ZERO] * len(constants))
        units = [entries([ONE if name == other else ZERO for other in constants]) for name in constants]
    except Undefined:
        raise _NotLinear from None
    directions = [list(map(numbers.subtract, unit, fixed)) for unit in units]
    linear = fixed
    for factor, direction in zip(anywhere, directions, strict=True):
        linear = [numbers.add(a, numbers.multiply(factor, b)) for a, b in zip(linear, direction, strict=True)]
    if not all(map(numbers.equal, linear, generic)):
        raise _NotLinear
    return fixed, directions


def have_same_members(
    numbers: Arithmetic, question: Question, reference: Node, answer: Node, expected: str, given: str
) -> bool:
    """For one constant each, in which both are rational: solves for it at one point, and probes the rest."""
    sides = [(reference, expected), (answer.substitute({given: Symbol("#other")}), "#other")]
    for (one, constant), (other, unknown) in (sides, sides[::-1]):
        for trial in range(4):
            value = fmpq(draw(str(numbers.seed), trial) % 9973 + 1, 1009) * (-1) ** trial
            member = one.substitute({constant: Number(str(value), value)})
            if not _has_member(numbers, question, other, unknown, member):
                return False
    return True


def _has_member(numbers: Arithmetic, question: Question, family: Node, constant: str, member: Node) -> bool:
    evaluator = Domain((member, family), question).evaluator(numbers, 0)
    try:
        solutions = numbers.decide(partial(critical_points, evaluator, difference(family, member), constant))
    except (Undefined, Imprecise, Unsupported):
        return False
    members = (family.substitute({constant: Number("#", value)}) for value in solutions or ())
    return any(compare_expressions(numbers, question, member, each).is_equal for each in members)
