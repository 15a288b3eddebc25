"""Polynomial maps with a constant Jacobian determinant."""

import re
from functools import reduce
from typing import TYPE_CHECKING

from . import _read as read
from ._frame import Invalid, validator
from ._integer_expressions import integer_expression

if TYPE_CHECKING:
    from ._algebraic_expressions import Algebra, Value

_MAX_DEGREE = 200
_MAX_TERMS = 20_000
_LIMITS = (
    f"degree {_MAX_DEGREE} and {_MAX_TERMS} terms for each polynomial; all numbers in one field of degree at most 64; "
    "a budget of exact arithmetic, which large coefficients or a large field use up sooner"
)
_POLYNOMIAL_KEYS = ("polynomials", "coefficients", "coeffs")
_PAYLOAD_KEYS = {"general": _POLYNOMIAL_KEYS, "bcw": ("H", *_POLYNOMIAL_KEYS), "druzkowski": ("A", "matrix")}
_POINT_KEYS = (("x", "y"), ("x1", "x2"), ("point1", "point2"))
_EXPONENTS = re.compile(r"[\[(] *([0-9]{1,9}(?: *, *[0-9]{1,9}){1,9}) *[\])]")  # a tuple that was a dict's key


@validator("complex_jacobian", dimension=2, limits=_LIMITS)
def jacobian_counterexample(answer: object, *, dimension: int) -> None:
    from ._algebraic_expressions import Algebra

    if not isinstance(answer, dict):
        raise Invalid(f"expected a dict, not {read.show(answer)}")
    for key in ("dimension", "n"):
        if key in answer and integer_expression(answer[key], key) != dimension:
            raise Invalid(f"{key} is declared as {read.show(answer[key])}, but must be {dimension}")
    names = [f"x{index + 1}" for index in range(dimension)]
    algebra, form, points = Algebra(names), _form(answer), _points(answer)
    components, (first, second) = algebra.settle(
        lambda: (_components(algebra, answer, form), read.table(points, "points", 2, dimension, algebra.number))
    )
    expansions = [algebra.terms(component) for component in components]
    for index, terms in enumerate(expansions, 1):
        if len(terms) > _MAX_TERMS or any(sum(exponents) > _MAX_DEGREE for exponents in terms):
            raise Invalid(f"f{index} is over the limit of degree {_MAX_DEGREE} or of {_MAX_TERMS} terms")
    if first == second:
        raise Invalid("the two points are the same")
    determinant = _determinant(algebra, [[component.derivative(name) for name in names] for component in components])
    if determinant.is_zero():
        raise Invalid("the Jacobian determinant is 0")
    if not algebra.is_number(determinant):
        raise Invalid("the Jacobian determinant is not constant")
    for index, terms in enumerate(expansions, 1):
        if _value_at(algebra, terms, first) != _value_at(algebra, terms, second):
            raise Invalid(f"f{index} has different values at the two points")


def _form(answer: dict[str, object]) -> str:
    implied = "bcw" if "H" in answer else "druzkowski" if "A" in answer or "matrix" in answer else "general"
    form = answer.get("form", implied)
    if not isinstance(form, str) or form not in _PAYLOAD_KEYS:
        raise Invalid(f"the form must be one of {', '.join(_PAYLOAD_KEYS)}, not {read.show(form)}")
    for keys in _PAYLOAD_KEYS.values():
        for key in keys:
            if key in answer and key not in _PAYLOAD_KEYS[form]:
                raise Invalid(f"the key {key!r} conflicts with the form {form}")
    return form


def _points(answer: dict[str, object]) -> object:
    spellings = {
        first: [read.field(answer, first), read.field(answer, second)]
        for first, second in _POINT_KEYS
        if first in answer or second in answer
    }
    return read.field(answer | spellings, "points", *spellings)


def _components(algebra: "Algebra", answer: dict[str, object], form: str) -> list["Value"]:
    payload, variables = read.field(answer, *_PAYLOAD_KEYS[form]), algebra.variables
    if form == "druzkowski":
        matrix = read.table(payload, "A", len(variables), len(variables), algebra.number)
        parts = [algebra.power(algebra.total(list(map(algebra.product, row, variables))), 3) for row in matrix]
    else:
        parts = read.items(payload, "polynomials", len(variables), lambda item, what: _polynomial(algebra, item, what))
    if form == "general":
        return parts
    for index, part in enumerate(parts, 1):
        if any(sum(exponents) != 3 for exponents in algebra.terms(part)):
            raise Invalid(f"the correction H{index} is not a homogeneous cubic")
    return [variable + part for variable, part in zip(variables, parts, strict=True)]


def _polynomial(algebra: "Algebra", value: object, what: str) -> "Value":
    if not isinstance(value, dict):
        return algebra.polynomial(value, what)
    if len(value) > _MAX_TERMS:
        raise Invalid(f"{what} is over the limit of {_MAX_TERMS} terms")
    monomials = [_monomial(algebra, key, f"the key {read.show(key)} of {what}") for key in value]
    read.distinct((monomial.degrees() for monomial in monomials), f"the monomials of {what}")
    coefficients = [algebra.number(coefficient, f"a coefficient of {what}") for coefficient in value.values()]
    return algebra.total(list(map(algebra.product, coefficients, monomials)))


def _monomial(algebra: "Algebra", key: str, what: str) -> "Value":
    if match := _EXPONENTS.fullmatch(key):
        exponents = [int(exponent) for exponent in match[1].split(",")]
        if len(exponents) != len(algebra.variables):
            raise Invalid(f"{what} must have {len(algebra.variables)} exponents")
        return reduce(algebra.product, map(algebra.power, algebra.variables, exponents))
    monomial = algebra.polynomial(key, what)
    if list(algebra.terms(monomial).values()) != [algebra.constant(1)]:
        raise Invalid(f"{what} is not a monomial")
    return monomial


def _determinant(algebra: "Algebra", matrix: list[list["Value"]]) -> "Value":
    if len(matrix) == 1:
        return matrix[0][0]
    top, *rows = matrix
    terms = []
    for column, entry in enumerate(top):
        minor = _determinant(algebra, [row[:column] + row[column + 1 :] for row in rows])
        terms.append((-1) ** column * algebra.product(entry, minor))
    return algebra.total(terms)


def _value_at(algebra: "Algebra", terms: dict[tuple[int, ...], "Value"], point: list["Value"]) -> "Value":
    """Horner's rule, one variable at a time."""
    if not terms or not point:
        return terms.get((), algebra.constant(0))
    by_power: dict[int, dict[tuple[int, ...], Value]] = {}
    for exponents, coefficient in terms.items():
        by_power.setdefault(exponents[0], {})[exponents[1:]] = coefficient
    result = algebra.constant(0)
    for power in range(max(by_power), -1, -1):
        result = algebra.product(result, point[0]) + _value_at(algebra, by_power.get(power, {}), point[1:])
    return result
