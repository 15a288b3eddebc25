"""Integers that may be written as expressions, such as "2**20+1"."""

import operator
from fractions import Fraction

from . import _read as read
from ._frame import Invalid
from ._syntax import Negation, Power, Product, Sum, Tree, parse

MAX_BITS = 20_000
MAX_TOKENS = 1000
MAX_OPERATORS = 10_000

_OPERATIONS = {"*": operator.mul, "/": operator.truediv, "//": operator.floordiv, "%": operator.mod}


def integer_expression(value: object, what: str, *, low: int | None = None, high: int | None = None) -> int:
    """A JSON integer, or a string of `+ - * / // % **` and brackets. Division is exact, and the result is whole."""
    if isinstance(value, str):
        result = _evaluate(parse(value, what, max_tokens=MAX_TOKENS), what)
        if result.denominator != 1:
            raise Invalid(f"{what} must be an integer, but {read.show(value)} is a fraction")
        value = result.numerator
    if type(value) is int and value.bit_length() > MAX_BITS:
        raise _too_large(what)
    return read.integer(value, what, low=low, high=high, digits=MAX_BITS)


def limit_operators(value: object, what: str) -> None:
    """Bound the work of reading a structure that may hold very many expressions."""
    pending, count = [value], 0
    while pending:
        item = pending.pop()
        if isinstance(item, dict):
            pending += [*item, *item.values()]
        elif isinstance(item, list):
            pending += item
        elif isinstance(item, str):
            count += sum(map(item.count, "+-*/%("))
    if count > MAX_OPERATORS:
        raise Invalid(f"{what} is over the limit of {MAX_OPERATORS} operator signs in all")


def _evaluate(tree: Tree, what: str) -> Fraction:
    match tree:
        case int():
            return _bounded(Fraction(tree), what)
        case Negation(operand):
            return -_evaluate(operand, what)
        case Power(base, exponent):
            return _power(_evaluate(base, what), _evaluate(exponent, what), what)
        case Sum(terms):
            result = Fraction(0)
            for term in terms:
                result = _bounded(result + _evaluate(term, what), what)
            return result
        case Product(first, rest):
            result = _evaluate(first, what)
            for sign, factor in rest:
                right = _evaluate(factor, what)
                if right == 0 and sign != "*":
                    raise Invalid(f"{what} divides by zero")
                result = _bounded(Fraction(_OPERATIONS[sign](result, right)), what)
            return result
    raise Invalid(f"{what} must be an integer expression, without names or calls")


def _power(base: Fraction, exponent: Fraction, what: str) -> Fraction:
    if exponent.denominator != 1:
        raise Invalid(f"{what} has an exponent that is not an integer")
    if base == 0 and exponent < 0:
        raise Invalid(f"{what} divides by zero")
    if abs(exponent) * max(1, _bits(base) - 1) > MAX_BITS:
        raise _too_large(what)
    return _bounded(base**exponent.numerator, what)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction, what: str) -> Fraction:
    if _bits(value) > MAX_BITS:
        raise _too_large(what)
    return value


def _too_large(what: str) -> Invalid:
    return Invalid(f"{what} is over the limit of {MAX_BITS} bits")
