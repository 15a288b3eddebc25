"""Notation that has more than one accepted meaning, and names that are the same thing."""

from math_gym.grading._question import Question
from math_gym.grading.kinds._operators import with_operator_conventions
from math_gym.grading.kinds._shapes import assignment
from math_gym.grading.kinds._work import weight
from math_gym.grading.numeric.solutions import with_plain_cases
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Call, Node, Operation, Relation, Symbol, is_operation, operation

_TWO_PI = operation("*", nodes.integer(2), Symbol("pi"))
_INDEPENDENT = ("x", "t", "r")
_STEP_FUNCTIONS = ("u", "H", "theta", "Theta")


def with_conventions(reference: Node, answer: Node, texts: str, question: Question) -> tuple[Node, Node]:
    """The pair with each such notation given one meaning. A look at `texts` saves most walks."""
    sides = [reference, answer]
    if "∈" in texts or "\\in" in texts or "cases" in texts or "_" in texts:
        sides = [with_plain_cases(side) for side in sides]
    if "hbar" in texts and {"hbar", "h"} <= reference.symbols | answer.symbols:
        sides = [side.substitute({"hbar": operation("/", Symbol("h"), _TWO_PI)}) for side in sides]
    if "k_" in texts and all(len(side.symbols & {"k", "k_B"}) == 1 for side in sides):
        sides = [side.substitute({"k_B": Symbol("k")}) for side in sides]
    if "^1" in texts or "^{1}" in texts or "^0" in texts or "^{0}" in texts:
        indexed = {node.args[0] for node in reference.walk() if _is_raised_name(node) and node.args[1].tag in "01"}
        sides = [_with_raised_indices(side, indexed) for side in sides] if indexed else sides
    if "(" in texts:
        if "t" in reference.symbols and question.is_about("a step function"):
            sides = [_with_steps(side) for side in sides]
        sides = _settle_calls(*sides)
    if ("O" in texts or "dots" in texts or "..." in texts) and question.is_about("an expansion"):
        sides = _without_remainders(sides)
    if reference.symbols != answer.symbols:
        sides[1] = sides[1].substitute(_names_in_reference(reference, answer, question))
    sides = with_operator_conventions(sides, texts, question)
    if "log" in texts and _means_base_ten(reference, answer):
        sides = [_in_base_ten(side) for side in sides]
    return sides[0], sides[1]


def _names_in_reference(reference: Node, answer: Node, question: Question) -> dict[str, Node]:
    """The answer's own spellings of the reference's names: `j` for `i`, `ā` for `a*`, and an operator's hat."""
    missing = reference.symbols - answer.symbols
    renaming: dict[str, Node] = {}
    for name in answer.symbols - reference.symbols:
        accent, _, plain = name.partition(":")
        spellings = [name.replace("mean:hat", "mean:"), f"{plain}*" if accent == "bar" else ""]
        spellings.append(f"bar:{name[:-1]}" if name.endswith("*") else "")
        accented = [plain] if accent in ("hat", "vec") else [f"hat:{name}", f"vec:{name}"]
        if missing.intersection(accented) and ((plain or name)[0].isupper() or _has_operators(reference, question)):
            spellings += accented
        if (spelling := next((each for each in spellings if each in missing), None)) is not None:
            renaming[name] = Symbol(spelling)
    if (
        "j" in answer.symbols - reference.symbols
        and _is_one_guess(reference, answer)
        and Symbol("i") in reference.walk()
        and Symbol("i") not in answer.walk()
    ):
        renaming["j"] = Symbol("i")
    return renaming


def _is_one_guess(reference: Node, answer: Node) -> bool:
    """A much longer answer could be made to give one value under a convention, and any other without it."""
    return weight(answer) <= weight(reference) + 2


def _has_operators(reference: Node, question: Question) -> bool:
    return question.is_about("operators") or question.is_about("matrices") or "†" in "".join(reference.symbols)


def _with_steps(node: Node) -> Node:
    """Heaviside's `u(t - 2)`, which is read as a product or a call, as cases."""
    node = node.map(_with_steps)
    factors = list(node.args) if is_operation(node, "*") else [node]
    for index, factor in enumerate(factors):
        is_called = type(factor) is Call and len(factor.args) == 1
        following = factors[index + 1 : index + 2]
        if factor.tag in _STEP_FUNCTIONS and (is_called or (following and is_operation(following[0], "+"))):
            is_on = Relation("≥", (factor.args[0] if is_called else following[0], nodes.integer(0)))
            if "t" in is_on.symbols:
                step = nodes.Piecewise("", (nodes.integer(1), is_on, nodes.integer(0), nodes.TRUE))
                return Operation("*", (*factors[:index], step, *factors[index + 2 - is_called :]))
    return node


def _without_remainders(sides: list[Node]) -> list[Node]:
    """Without the `O(x⁵)` or `+ ...` of an expansion, unless both sides state an order."""

    def is_remainder(node: Node) -> bool:
        return type(node) is Call and node.tag in ("O", "o")

    def without(node: Node) -> Node:
        if is_operation(node, "+") and is_remainder(node.args[-1]):
            return Operation("+", node.args[:-1])
        return node.map(without)

    states_order = [any(is_remainder(node) and node != nodes.REMAINDER for node in side.walk()) for side in sides]
    is_whole_series = any(type(node) is nodes.Iterated for side in sides for node in side.walk())
    return sides if all(states_order) or is_whole_series else list(map(without, sides))


def _is_raised_name(node: Node) -> bool:
    return (
        is_operation(node, "^")
        and bool(node.args[0].symbols)
        and type(node.args[0]) is Symbol
        and nodes.is_whole(node.args[1])
    )


def _with_raised_indices(node: Node, indexed: set[Node]) -> Node:
    """Nobody writes a first power, so beside `x^1`, `x^2` is a coordinate."""
    if _is_raised_name(node) and node.args[0] in indexed:
        return Symbol(f"{node.args[0].tag}^{node.args[1].tag}")
    return node.map(lambda child: _with_raised_indices(child, indexed))


def _settle_calls(reference: Node, answer: Node) -> list[Node]:
    """A name that also stands alone is no function: `y(x)` is then `y`, and `a(b)` a product."""
    called = {node.tag for side in (reference, answer) for node in side.walk() if type(node) is Call}
    if not called:
        return [reference, answer]
    in_reference, in_answer = (
        {node.tag for node in side.walk() if type(node) is Symbol} for side in (reference, answer)
    )
    # An answer can't turn the reference's `P(A) + P(B)` into products by writing `P(A + B)`.
    is_sum_of_calls = sum(type(node) is Call and node.tag in in_answer for node in reference.walk()) > 1
    factors = in_reference if is_sum_of_calls else in_reference | in_answer

    def settle(node: Node) -> Node:
        if type(node) is Call and len(node.args) == 1 and node.tag != "f":
            argument = node.args[0]
            if argument.tag in _INDEPENDENT and node.tag in in_reference | in_answer:
                return Symbol(node.tag)
            if argument.tag != "0" and node.tag in factors:
                return operation("*", Symbol(node.tag), argument)
        if type(node) is Relation and type(node.args[0]) is Call and assignment(node) is not None:
            return Relation(node.tag, (node.args[0], settle(node.args[1])))
        return node.map(settle)

    return [settle(reference), settle(answer)]


def _means_base_ten(reference: Node, answer: Node) -> bool:
    """For a bare `log`. It goes by notation and never by the value, or one answer could hold two guesses."""
    tags = {node.tag for side in (reference, answer) for node in side.walk()}
    if tags & {"lg", "log10"} or any(
        node.tag == "log" and node.args[-1].tag == "10" for node in reference.walk() if node.args
    ):
        return True
    return _is_one_guess(reference, answer) and not (tags & {"ln", "e", "exp"} or reference.symbols)


def _in_base_ten(node: Node) -> Node:
    node = node.map(_in_base_ten)
    return Operation("log10", node.args) if nodes.is_operation(node, "log") and len(node.args) == 1 else node
