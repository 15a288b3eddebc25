"""A named probability distribution, such as `N(0, σ²)` or `Poisson(λ)`."""

from typing import NamedTuple

from math_gym.grading._findings import Finding, different, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds import _shapes as shapes
from math_gym.grading.kinds._kind import Comparer, Kind
from math_gym.grading.syntax.nodes import Bracketed, Call, Node, Symbol, integer, is_operation, operation

_SPELLINGS = {
    "normal": "cal:n n normal gaussian norm",
    "poisson": "poisson pois poi po cal:p",
    "binomial": "binomial binom bin b cal:b",
    "bernoulli": "bernoulli bern ber",
    "exponential": "exponential expo exp cal:e",
    "gamma": "gamma ga gam erlang",
    "beta": "beta be",
    "uniform": "uniform unif u cal:u",
    "geometric": "geometric geom geo",
    "negative binomial": "nb negbin negbinom negativebinomial",
    "cauchy": "cauchy",
    "laplace": "laplace",
    "log-normal": "lognormal logn",
    "chi-squared": "chi2 chisq",
    "t": "t",
    "F": "f",
}
_FAMILIES = {spelling: family for family, spellings in _SPELLINGS.items() for spelling in spellings.split()}


class _Distribution(NamedTuple):
    family: str
    parameters: tuple[Node, ...]


def _read(node: Node) -> _Distribution | None:
    if type(node) is Call or is_operation(node, "exp", "gamma", "binom"):
        name, parameters = node.tag, node.args
    elif is_operation(node, "^") and node.args[1].tag == "2" and node.args[0].tag.startswith("chi_"):
        name, parameters = "chi2", _degrees(node.args[0])
    elif type(node) is Symbol and node.tag.startswith("t_"):
        name, parameters = "t", _degrees(node)
    elif is_operation(node, "*") and len(node.args) == 2:  # as `U[0, 1]`, `χ²(n)` and `t(n - 1)` are read
        head, last = node.args
        name = "chi2" if head == operation("^", Symbol("chi"), integer(2)) else head.tag if type(head) is Symbol else ""
        parameters = last.args if type(last) is Bracketed else (last,)
        if name != "chi2" and type(last) is not Bracketed and not is_operation(last, "+"):
            return None
    else:
        return None
    family = _FAMILIES.get(name.lower().removeprefix("vec:"))
    return _Distribution(family, parameters) if family and parameters else None


def _degrees(symbol: Node) -> tuple[Node, ...]:
    subscript = symbol.tag.partition("_")[2]
    return (integer(int(subscript)),) if subscript.isdecimal() and len(subscript) < 9 else symbol.args


def _claims(reference: Node, question: Question) -> bool:
    if not reference.args and not reference.tag.startswith("t_"):
        return False
    is_unmistakable = type(reference) is Call and len(reference.tag) > 2 and reference.tag not in ("beta", "gamma")
    return _read(reference) is not None and (
        is_unmistakable or question.is_about("distributions") or (reference.tag == "N" and len(reference.args) == 2)
    )


def _general(distribution: _Distribution) -> _Distribution:
    """A special case as a member of the wider family, where that does not depend on a convention."""
    family, parameters = distribution
    if family == "bernoulli":
        return _Distribution("binomial", (integer(1), *parameters))
    if family == "beta" and parameters == (integer(1), integer(1)):
        return _Distribution("uniform", (integer(0), integer(1)))
    return distribution


def _value(parameter: Node) -> Node:
    """Of a parameter that may be named. A normal law's second is its variance, so `σ = 5` is 25."""
    *names, value = shapes.terms(parameter)
    is_deviation = names == [Symbol("sigma")]
    return operation("^", value, integer(2)) if is_deviation else value


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = _read(reference), _read(answer)
    assert expected is not None and given is not None
    expected, given = _general(expected), _general(given)
    if expected.family != given.family:
        are_related = {expected.family, given.family} <= {"gamma", "exponential", "chi-squared"}
        return (unknown if are_related else different)("It is another family of distributions.")
    if any(each.tag.startswith("word:scale") for side in (reference, answer) for each in side.walk()):
        return unknown("The rules don't convert between a rate and a scale.")
    return comparer.in_order(*(tuple(map(_value, side.parameters)) for side in (expected, given)))


KIND = Kind(name="a distribution", claims=_claims, admits=lambda answer: _read(answer) is not None, compare=_compare)
