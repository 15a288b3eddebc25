"""Algebraic numbers, and polynomials with such coefficients, read from exact expressions."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, TypeVar

from flint import fmpq_mpoly_ctx, fmpq_poly

from . import _read as read
from ._frame import Invalid
from ._number_field import MAX_BITS, Element, FieldChanged, NumberField
from ._syntax import Call, Negation, Power, Product, Sum, Tree, parse

_MAX_TOKENS = 500_000
_MAX_EXPONENT_OF_VARIABLE = 400  # what the product of two polynomials of degree 200 needs
_MAX_PRODUCT_WORDS = 2 * 10**7
_STEP = 2000  # the work that Python itself adds to an operation,
_TERM = 250  # and to each term that is measured

Value = Any
"""A polynomial in the field's generator, pi and the variables. Equal values are equal polynomials."""
Result = TypeVar("Result")


class Algebra:
    """Exact arithmetic within a budget. Read all of an object's values in one call of `settle`."""

    def __init__(self, variables: Sequence[str] = ()) -> None:
        self.field = NumberField()
        self._ring = fmpq_mpoly_ctx.get(("generator", "pi", *variables), "lex")
        _, self._pi, *self.variables = self._ring.gens()
        self._names = dict(zip(variables, self.variables, strict=True), pi=self._pi)
        self._modulus = self._embed(self.field.modulus)

    def settle(self, read_all: Callable[[], Result]) -> Result:
        """Call `read_all` until the field holds everything that it reads."""
        while True:
            try:
                return read_all()
            except FieldChanged:
                self._modulus = self._embed(self.field.modulus)

    def polynomial(self, value: object, what: str) -> Value:
        if isinstance(value, str):
            self.field.spend(100 * len(value))
            result = self._evaluate(parse(value, what, max_tokens=_MAX_TOKENS), what)
        elif type(value) is int:
            result = self.constant(value)
        else:
            raise Invalid(f"{what} must be an integer or an exact expression, not {read.show(value)}")
        self._words(result)
        if result.degrees()[1] > 0:
            raise Invalid(f"{what} must be algebraic, but holds pi outside sin, cos and tan")
        return result

    def number(self, value: object, what: str) -> Value:
        if not self.is_number(result := self.polynomial(value, what)):
            raise Invalid(f"{what} must be a number, but holds a variable")
        return result

    def real_number(self, value: object, what: str) -> Value:
        if not self.field.is_real(self.element(result := self.number(value, what))):
            raise Invalid(f"{what} is not real")
        return result

    def constant(self, value: int) -> Value:
        return self._ring.constant(value)

    def is_number(self, value: Value) -> bool:
        return all(degree <= 0 for degree in value.degrees()[1:])

    def terms(self, value: Value) -> dict[tuple[int, ...], Value]:
        """The coefficients of a polynomial, by the exponents of the variables."""
        self.field.spend(4 * _TERM * len(value))
        groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
        for (power, _, *exponents), coefficient in value.terms():
            groups.setdefault(tuple(map(int, exponents)), {})[power, 0, *[0] * len(exponents)] = coefficient
        return {exponents: self._ring.from_dict(group) for exponents, group in groups.items()}

    def element(self, number: Value) -> Element:
        element = fmpq_poly()
        for (power, *_), coefficient in number.terms():
            element[int(power)] = coefficient
        return element

    def sign(self, real: Value) -> int:
        return self.field.sign(self.element(real))

    def total(self, values: Sequence[Value]) -> Value:
        """A sum, taken by halves so that a long one is not quadratic."""
        if len(values) < 2:
            return values[0] if values else self.constant(0)
        result = self.total(values[: len(values) // 2]) + self.total(values[len(values) // 2 :])
        self._words(result)
        return result

    def product(self, first: Value, second: Value) -> Value:
        if first.is_zero() or second.is_zero():
            return self.constant(0)
        words = self._words(first) + self._words(second)
        degrees = [int(left + right) for left, right in zip(first.degrees(), second.degrees(), strict=True)]
        if max(degrees) > _MAX_EXPONENT_OF_VARIABLE:
            raise Invalid(f"an expansion is over the limit of degree {_MAX_EXPONENT_OF_VARIABLE}")
        pairs, box = len(first) * len(second), math.prod(degree + 1 for degree in degrees)
        field_degree = self.field.modulus.degree()
        terms, must_reduce = min(pairs, box), degrees[0] >= field_degree
        if must_reduce:
            terms, words = min(pairs * field_degree, box), words + self._words(self._modulus)
        if terms * words > _MAX_PRODUCT_WORDS:
            raise Invalid(f"an expansion is over the limit of {_MAX_PRODUCT_WORDS:.0e} words")
        self.field.spend((min(pairs, 64 * box) + must_reduce * terms * field_degree) * int(words**1.5))
        return first * second % self._modulus if must_reduce else first * second

    def power(self, base: Value, exponent: int) -> Value:
        if base in self.variables and exponent <= _MAX_EXPONENT_OF_VARIABLE:
            return base**exponent
        result = self.constant(1)
        for bit in f"{exponent:b}":
            result = self.product(result, result)
            if bit == "1":
                result = self.product(result, base)
        return result

    def _words(self, value: Value) -> int:
        words = self.field.words(value.coeffs())
        self.field.spend(_STEP + len(value) * (_TERM + int(words**1.5)))
        return words

    def _embed(self, element: Element) -> Value:
        zeros = [0] * (self._ring.nvars() - 1)
        self.field.spend(_STEP + 2 * _TERM * element.length())
        return self._ring.from_dict({(power, *zeros): weight for power, weight in enumerate(element.coeffs())})

    def _evaluate(self, tree: Tree, what: str) -> Value:
        self.field.spend(_STEP)
        match tree:
            case int():
                return self.constant(tree)
            case "I":
                return self._root(self.constant(-1), 2, what)
            case str() if tree in self._names:
                return self._names[tree]
            case Negation(operand):
                return -self._evaluate(operand, what)
            case Sum(terms):
                return self.total([self._evaluate(term, what) for term in terms])
            case Product(first, rest):
                result = self._evaluate(first, what)
                for sign, factor in rest:
                    if sign not in ("*", "/"):
                        raise Invalid(f"{what} may not use {sign}")
                    right = self._evaluate(factor, what)
                    result = self.product(result, right if sign == "*" else self._inverse(right, what))
                return result
            case Power(base, exponent):
                return self._rational_power(self._evaluate(base, what), self._evaluate(exponent, what), what)
            case Call(function, argument):
                return self._call(function, self._evaluate(argument, what), what)
        raise Invalid(f"{what} holds the unknown name {read.show(tree)}")

    def _rational_power(self, base: Value, exponent: Value, what: str) -> Value:
        if not exponent.is_constant():
            raise Invalid(f"{what} has an exponent that is not rational")
        numerator, index = _fraction(exponent).as_integer_ratio()
        if abs(numerator) > MAX_BITS:
            raise Invalid(f"{what} is over the limit of {MAX_BITS} for an exponent")
        if index > 1:
            base = self._root(base, index, what)
        return self.power(self._inverse(base, what) if numerator < 0 else base, abs(numerator))

    def _call(self, function: str, argument: Value, what: str) -> Value:
        if function == "sqrt":
            return self._root(argument, 2, what)
        if function == "cbrt":
            if not (self.is_number(argument) and self.field.is_real(self.element(argument))):
                raise Invalid(f"{what} takes cbrt of something that is not a real number")
            sign = self.sign(argument)
            return sign * self._root(sign * argument, 3, what)
        if function not in ("sin", "cos", "tan"):
            raise Invalid(f"{what} calls the unknown function {read.show(function)}")
        multiple, remainder = divmod(argument, self._pi)
        if not (remainder.is_zero() and multiple.is_constant()):
            raise Invalid(f"{what} takes {function} of something that is not a rational multiple of pi")
        turns = _fraction(multiple) / 2
        if function == "cos":
            return self._embed(self.field.cosine(turns))
        sine = self._embed(self.field.cosine(Fraction(1, 4) - turns))
        if function == "sin":
            return sine
        return self.product(sine, self._inverse(self._embed(self.field.cosine(turns)), what))

    def _root(self, radicand: Value, index: int, what: str) -> Value:
        if not self.is_number(radicand):
            raise Invalid(f"{what} takes a root of a variable or of pi")
        return self._embed(self.field.root(self.element(radicand), index))

    def _inverse(self, value: Value, what: str) -> Value:
        if value.is_zero():
            raise Invalid(f"{what} divides by zero")
        if not self.is_number(value):
            raise Invalid(f"{what} divides by a variable or by pi")
        return self._embed(self.field.inverse(self.element(value)))


def _fraction(constant: Value) -> Fraction:
    return sum((Fraction(int(weight.p), int(weight.q)) for weight in constant.coeffs()), Fraction(0))
