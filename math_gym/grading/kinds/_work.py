"""The checker does not do the task's work. A problem is equal to its own answer, so being equal is not enough."""

import contextlib
from collections import Counter

from math_gym.grading._findings import Finding, different, unknown
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.numeric.arithmetic import Imprecise, Undefined, Unsupported, is_real
from math_gym.grading.numeric.domain import Domain
from math_gym.grading.numeric.probing import compare_expressions
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node, Number, Operation, Quantity, Symbol, is_operation
from math_gym.grading.syntax.vocabulary import TRIGONOMETRIC

_STEP, _CHOICE = "a rounding, a remainder or a gcd", "a maximum, a minimum or a case"
_WORK = dict.fromkeys(("floor", "ceil", "mod", "gcd", "lcm"), _STEP) | dict.fromkeys(("max", "min", "sign"), _CHOICE)
_WORK |= dict.fromkeys(("det", "trace"), "a determinant or a trace")
_UNWINDING = frozenset({"arg", *(f"a{name}" for name in TRIGONOMETRIC)})
_WINDING = frozenset({"i", *(name for name in TRIGONOMETRIC if "h" not in name)})
_LOGARITHMS = frozenset({"ln", "log", "lg", "log2", "log10"})
_ALGEBRAIC = frozenset({"+", "neg", "*", "/", "sqrt", "cbrt", "abs", "!", "!!", "binom", "ratio", "union", "without"})
_ARRAYS = frozenset({"[]", "()", "⟨⟩", "diag"})
_MOST_FOR_A_FRACTION = 12
_MOST_FOR_A_FORMULA = 80


def operations(node: Node) -> set[str]:
    """The sorts of work that are left in it for the reader to do."""
    return {sort for each in node.walk() if each.args and (sort := _sort_of_work(each)) is not None}


def _sort_of_work(node: Node) -> str | None:
    kind, tag = type(node), node.tag
    if kind is nodes.Iterated or (kind is nodes.Opaque and tag != "list"):
        return "a sum, a product, an integral or a limit"
    if kind is nodes.Piecewise:
        return _CHOICE
    if kind is not Operation:
        return None
    if tag in ("*", "^", "dot", "cross", "abs"):
        arrays = sum(not _ARRAYS.isdisjoint(part.tags) for part in node.args)
        return "a product, a power or an inverse of matrices" if arrays > (tag in ("*", "dot", "cross")) else None
    if tag in _UNWINDING or tag in _LOGARITHMS:  # arctan(tan x) is a remainder
        winding = _WINDING if tag in _UNWINDING else {"i"}
        return None if node.args[0].tags.isdisjoint(winding) else _STEP
    return _WORK.get(tag)


def weight(node: Node) -> int:
    """How many operations it takes to work out."""
    return sum(max(len(each.args) - 1, each.tag != "neg") for each in node.walk() if type(each) is Operation)


def left_to_do(comparer: Comparer, reference: Node, answer: Node) -> Finding | None:
    """A refusal if the answer leaves work to the checker that the reference has done."""
    if not answer.args:
        return None
    allowed = None
    for node in answer.walk():
        if node.args and (sort := _sort_of_work(node)) is not None:
            allowed = operations(reference) if allowed is None else allowed
            if sort not in allowed and not _describes_a_function(comparer, reference, node, sort):
                # A sum over data may be what a name in the reference stands for.
                is_over_data = bool(reference.symbols) and any(
                    type(each) is Symbol and each.args for each in node.walk()
                )
                return (unknown if is_over_data else different)(f"It leaves {sort} to be worked out.")
    if _is_long(reference, answer):
        return unknown("It leaves a long calculation to be worked out.")
    if not reference.symbols and _undoes_a_function(answer) and not _undoes_a_function(reference):
        return unknown("It applies an inverse function to another function, which the reference does not.")
    if any(_leaves_the_reals(comparer, reference, node) for node in _inside_inverses(answer)):
        return different(f"It leaves {_STEP} to be worked out.")
    return None


def _undoes_a_function(node: Node) -> bool:
    """Whether any function, roots aside, stands under an inverse. If it is periodic, the two take a remainder."""
    return any(map(_is_function, _inside_inverses(node)))


def _is_function(node: Node) -> bool:
    if all(type(part) is Symbol for part in node.args):  # `sin x` holds no number to take the remainder of
        return False
    if is_operation(node, "!", "binom"):  # of a fraction, these are as periodic as a sine
        return not all(map(nodes.is_whole, node.args))
    if is_operation(node, "^", "exp"):
        return type(node.args[0]) is not Number and not _is_plain(node.args[-1])
    return type(node) is Operation and node.tag not in _ALGEBRAIC


def _inside_inverses(node: Node) -> list[Node]:
    """All that stands under an inverse trigonometric function or a logarithm."""
    if node.tags.isdisjoint(_UNWINDING) and node.tags.isdisjoint(_LOGARITHMS):
        return []
    if node.tag in _UNWINDING or node.tag in _LOGARITHMS:
        return [each for part in node.args for each in part.walk()]
    return [each for part in node.args for each in _inside_inverses(part)]


def _leaves_the_reals(comparer: Comparer, reference: Node, node: Node) -> bool:
    """Whether it is a constant that is not real. Its powers go round a circle, so their logarithm is a remainder."""
    if type(node) is not Operation or not node.symbols.isdisjoint(reference.symbols) or node in reference.walk():
        return False
    numbers = comparer.numbers
    numbers.allows_complex = True
    with contextlib.suppress(Undefined, Unsupported):
        evaluator = Domain((node, node), comparer.question).evaluator(numbers, 0)
        return not numbers.decide(lambda: is_real(evaluator.scalar(node)))
    return False


def _is_long(reference: Node, answer: Node) -> bool:
    if (size := weight(answer)) <= _MOST_FOR_A_FRACTION:
        return False
    is_fraction = all(
        type(each) is Number or each.tag in ("/", "neg") or type(each) is Quantity for each in reference.walk()
    )
    is_identity = (
        bool(answer.symbols)
        and size <= 2 * _MOST_FOR_A_FRACTION
        and len({each.tag for each in answer.walk() if type(each) is Number}) <= 3
    )
    if is_fraction and not is_identity:
        return True
    return size > _MOST_FOR_A_FORMULA + 4 * weight(reference) or _has_long_sum(reference, answer)


def _has_long_sum(reference: Node, answer: Node) -> bool:
    """Whether some part of the answer is a long calculation with whole numbers alone."""
    most = _MOST_FOR_A_FRACTION + weight(reference)
    plain_weights: dict[int, int] = {}
    for node in reversed(list(answer.walk())):  # children come before their parents
        if type(node) is Number:
            plain_weights[id(node)] = 0
        elif is_operation(node, "+", "neg", "*", "/", "^", "abs") and all(
            id(part) in plain_weights for part in node.args
        ):
            own = max(len(node.args) - 1, node.tag != "neg")
            plain_weights[id(node)] = own + sum(plain_weights[id(part)] for part in node.args)
    return max(plain_weights.values(), default=0) > most


def _describes_a_function(comparer: Comparer, reference: Node, node: Node, sort: str) -> bool:
    """Whether a step or a corner is of a variable, as in `⌊n/2⌋` or `max(x, 0)`, and so is part of a formula."""
    variables = node.symbols & reference.symbols
    if sort not in (_STEP, _CHOICE) or not variables:
        return False
    if type(node) is nodes.Piecewise:
        return all(condition.symbols or condition == nodes.TRUE for condition in node.args[1::2])
    # `1000/7 + 0x` is a constant all the same.
    moved = {name: Symbol(f"#{name}") for name in node.symbols}
    return any(
        compare_expressions(comparer.numbers, comparer.question, part, part.substitute(moved)).is_equal is False
        for part in node.args
        if part.symbols
    )


def restates_question(comparer: Comparer, kind: Kind, reference: Node, answer: Node) -> bool:
    """For an answer that is equal to the reference: whether it is nearer to a formula in the question that also is."""
    question = comparer.question
    if type(reference) is Quantity and _pieces(reference.args[0]) == _pieces(answer):
        return False
    if is_operation(answer, "/") and question.is_about("a decimal") and answer in question.objects:
        return type(reference) is Number  # the fraction that was to be converted
    if not question.text or _is_plain(answer) or _pieces(answer) == _pieces(reference) or question.is_about("choosing"):
        return False
    for problem in _problems(comparer, kind, reference, answer):
        is_heavier = weight(answer) > 3 * weight(reference) // 2 + 2 and weight(answer) >= weight(problem) // 2
        is_as_unfinished = weight(answer) >= weight(problem) and _forms(answer) & _forms(problem) - _forms(reference)
        if is_heavier or is_as_unfinished or _distance(answer, problem) <= _distance(answer, reference):
            with contextlib.suppress(Imprecise, Undefined, Unsupported):
                if kind.compare(comparer, reference, problem).is_equal:
                    return True
    return False


def _problems(comparer: Comparer, kind: Kind, reference: Node, answer: Node) -> list[Node]:
    """The question's formulas that could be the reference before it was worked out."""
    question = comparer.question
    formulas = [part for each in question.objects for part in {each: None, **dict.fromkeys(shapes.terms(each))}]
    return [
        formula
        for formula in dict.fromkeys(formulas)
        if formula.symbols in (reference.symbols, answer.symbols)
        and kind.admits(formula)
        and shapes.is_condition(formula) == shapes.is_condition(answer)
        and not _is_plain(formula)
        and not operations(formula) - operations(reference)
        and _pieces(formula) != _pieces(reference)
        and (weight(formula) >= weight(reference) or question.is_about("a form"))
    ]


def _forms(node: Node) -> set[str]:
    """What there may be to simplify in it: its functions, and the sums that it multiplies or divides by."""
    forms = set()
    for each in node.walk():
        if is_operation(each, "*", "^", "/"):
            factors = each.args[1:] if each.tag == "/" else each.args[:1] if each.tag == "^" else each.args
            forms |= {"a divisor" if each.tag == "/" else "a factor" for part in factors if is_operation(part, "+")}
        elif type(each) is Operation and each.tag not in ("+", "neg"):
            forms.add(each.tag)
    return forms


def _pieces(node: Node) -> Counter[str]:
    """What it is made of, in any order."""
    return Counter(each.tag for each in node.walk())


def _distance(one: Node, other: Node) -> int:
    pieces = _pieces(one), _pieces(other)
    return ((pieces[0] - pieces[1]) + (pieces[1] - pieces[0])).total()


def _is_plain(node: Node) -> bool:
    """Whether it is a number, a name or a fraction, or is made of those with no arithmetic."""
    if is_operation(node, "/"):
        return not any(each.args and each.tag != "neg" for part in node.args for each in part.walk())
    is_arithmetic = (type(node) is Operation and node.tag not in ("neg", "union")) or type(node) is nodes.Iterated
    return not is_arithmetic and all(map(_is_plain, node.args))
