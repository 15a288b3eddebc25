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

# The names of each parameter. After `/` come those of its reciprocal, and after `√` those of its root.
_PARAMETERS = {
    "normal": ("mean mu", "variance var sigma^2 / precision √ sigma sd std deviation"),
    "poisson": ("mean rate",),
    "binomial": ("trials n", "probability prob p"),
    "exponential": ("rate lambda / mean scale",),
    "gamma": ("shape alpha", "rate beta lambda / scale theta"),
    "beta": ("first alpha a", "second beta b"),
}
_INVERTING = frozenset({"inverse", "reciprocal"})
_BY_RATE_OR_SCALE = ("exponential", "gamma")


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


def _general(distribution: _Distribution, is_by_rate: bool) -> _Distribution:
    """A special case as a member of the wider family, where that does not depend on a convention."""
    family, parameters = distribution
    if family == "exponential" and is_by_rate:
        return _Distribution("gamma", (integer(1), *parameters))
    if family == "bernoulli":
        return _Distribution("binomial", (integer(1), *parameters))
    if family == "beta" and parameters == (integer(1), integer(1)):
        return _Distribution("uniform", (integer(0), integer(1)))
    return distribution


def _by_place(distribution: _Distribution) -> tuple[_Distribution, set[str]] | None:
    """With its parameters unnamed and in the usual order, and how each was given. None if their names are unclear."""
    family, parameters = distribution
    placed, senses = {}, set()
    for position, parameter in enumerate(parameters):
        *names, value = shapes.terms(parameter)
        place, sense = _meaning(family, names[0]) if names else (None, "unnamed")
        is_mere_letter = names and not names[0].tag.startswith("word:") and not is_operation(names[0], "^", "/")
        if place is None and names and not is_mere_letter and family in _PARAMETERS:
            return None
        changed = {"/": operation("/", integer(1), value), "√": operation("^", value, integer(2))}
        placed[position if place is None else place] = changed.get(sense, value)
        senses.add(sense)
    if sorted(placed) != list(range(len(parameters))):
        return None
    return _Distribution(family, tuple(placed[at] for at in sorted(placed))), senses


def _meaning(family: str, name: Node) -> tuple[int | None, str]:
    """The place of the parameter with this name, and `/` or `√` if it is the usual one's reciprocal or root."""
    words = "^".join(Symbol(each.tag).letter for each in (name.args if is_operation(name, "^") else (name,))).split()
    for place, spellings in enumerate(_PARAMETERS.get(family, ())):
        sense = ""
        for spelling in spellings.split():
            sense = spelling if spelling in "/√" else sense
            if spelling in words and _INVERTING.isdisjoint(words):
                return place, sense
            if spelling in words and sense != "√":
                return place, "" if sense else "/"
    return None, "unnamed"


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    one, other = (_by_place(each) for side in (reference, answer) if (each := _read(side)))
    if one is None or other is None:
        return unknown("The rules can't tell which parameter is which.")
    is_by_rate = comparer.question.is_about("a law by its rate")
    expected, given = _general(one[0], is_by_rate), _general(other[0], is_by_rate)
    if expected.family != given.family:
        are_related = {expected.family, given.family} <= {"gamma", "exponential", "chi-squared"}
        return (unknown if are_related else different)("It is another family of distributions.")
    if expected.family in _BY_RATE_OR_SCALE and not is_by_rate and {"/", "unnamed"} <= one[1] | other[1]:
        return unknown("The rules can't tell whether a parameter with no name is a rate or a scale.")
    return comparer.in_order(expected.parameters, given.parameters)


KIND = Kind(name="a distribution", claims=_claims, admits=lambda answer: _read(answer) is not None, compare=_compare)
