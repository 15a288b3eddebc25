"""A formula in variables. Two are equal if they agree wherever the reference has a value."""

from math_gym.grading._findings import Finding, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.kinds._shapes import is_formula, is_infinite
from math_gym.grading.kinds.quantity import compare_quantities
from math_gym.grading.numeric.probing import compare_expressions
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Bracketed, Iterated, Matrix, Node, Quantity, Symbol


def _admits(answer: Node) -> bool:
    return is_formula(answer) or type(answer) is Matrix or (type(answer) is Bracketed and answer.tag in ("()", "⟨⟩"))


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    if type(answer) is Quantity:
        return compare_quantities(comparer, reference, answer)
    if "omega" in reference.symbols and comparer.question.is_about("ordinals"):
        return unknown("The rules don't do the arithmetic of ordinals.")
    one, other = _with_factors_inside(reference), _with_factors_inside(answer)
    if type(one) is Iterated and type(other) is Iterated and _has_same_terms(comparer, one, other):
        return same("Its terms are the reference's.")
    finding = compare_expressions(comparer.numbers, comparer.question, reference, answer)
    if finding.is_equal is False and has_own_symbols(reference, answer, comparer.question):
        return unknown("It uses symbols that the reference does not, so the rules can't compare it.")
    if finding.is_equal is False and _calls(reference) != _calls(answer):
        return unknown("It differs in a function of which the rules know only the name.")
    return finding


def _calls(node: Node) -> set[Node]:
    return {each for each in node.walk() if type(each) is nodes.Call}


def has_own_symbols(reference: Node, answer: Node, question: Question) -> bool:
    """Whether the answer has a variable that the reference lacks, and which may stand for something in it."""
    own = answer.symbols - reference.symbols
    if not own or not question.text or not (reference.symbols or question.is_physical):
        return False  # where a plain number is asked for, a formula is wrong
    return question.is_physical or not all(map(question.spells, own | (reference.symbols - answer.symbols)))


def _with_factors_inside(node: Node) -> Node:
    """`2 Σ a` as `Σ 2a`."""
    if not nodes.is_operation(node, "*") or type(last := node.args[-1]) is not Iterated or last.tag == "product":
        return node
    if last.args[0].tag in node.symbols:
        return node
    return Iterated(last.tag, (*last.args[:3], nodes.operation("*", *node.args[:-1], last.args[3])))


def _has_same_terms(comparer: Comparer, reference: Node, answer: Node) -> bool:
    """Whether two sums, products or integrals match with no evaluating: the same terms, perhaps renumbered."""
    (variable, lower, upper, body), (other, other_lower, other_upper, other_body) = reference.args, answer.args
    if reference.tag != answer.tag or variable.tag in answer.symbols or is_infinite(lower) or is_infinite(other_lower):
        return False
    counter = Symbol("#" if reference.tag == "integral" else "#n")
    shift = nodes.difference(other_lower, lower)
    ends = upper if is_infinite(upper) else nodes.operation("+", upper, shift), other_upper
    terms = (
        body.substitute({variable.tag: counter}),
        other_body.substitute({other.tag: nodes.operation("+", counter, shift)}),
    )
    return all(compare_expressions(comparer.numbers, comparer.question, *pair).is_equal for pair in (ends, terms))


KIND = Kind(
    name="an expression",
    claims=lambda reference, _: is_formula(reference),
    admits=_admits,
    compare=_compare,
    evaluates=True,
    is_plain=True,
)
