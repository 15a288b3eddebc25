"""Where an expression in one variable is zero, has a pole or has a corner, if it is rational apart from `|…|`."""

import itertools

from flint import acb, acb_poly, fmpq, fmpq_poly

from math_gym.grading.numeric.arithmetic import ONE, ZERO, Arithmetic, Scalar, is_zero
from math_gym.grading.numeric.evaluation import Evaluator, Infinite
from math_gym.grading.syntax.nodes import Node, Operation, Quantity, Symbol, is_operation

_MOST_DEGREE = 16
_MOST_CORNERS = 4

Polynomial = list[Scalar]
"""From the constant term up."""
Fraction = tuple[Polynomial, Polynomial]


class _NotRational(Exception):
    pass


def critical_points(evaluator: Evaluator, node: Node, variable: str) -> list[Scalar] | None:
    """Every such point, complex ones too, and perhaps a few more. None if they can't all be found."""
    if variable not in node.symbols:
        return []
    corners = list(
        dict.fromkeys(each for each in node.walk() if is_operation(each, "abs") and variable in each.symbols)
    )
    if len(corners) > _MOST_CORNERS:
        return None
    points: list[Scalar] = []
    try:
        for signs in itertools.product((1, -1), repeat=len(corners)):
            expansion = _Expansion(evaluator, variable, dict(zip(corners, signs, strict=True)))
            for part in (node, *(corner.args[0] for corner in corners)):
                for polynomial in expansion.of(part):
                    points += _roots(evaluator.numbers, polynomial)
            for polynomial in expansion.divisors:
                points += _roots(evaluator.numbers, polynomial)
    except _NotRational:
        return None
    return points


class _Expansion:
    def __init__(self, evaluator: Evaluator, variable: str, signs: dict[Node, int]) -> None:
        self._evaluator = evaluator
        self._numbers = evaluator.numbers
        self._variable = variable
        self._signs = signs
        self.divisors: list[Polynomial] = []
        """What was divided by, since a later division may bring it back to the numerator."""

    def of(self, node: Node) -> Fraction:
        if self._variable not in node.symbols:
            value = self._evaluator.value(node)
            if isinstance(value, Infinite):
                return [], [ONE]
            if type(value) not in (fmpq, acb):
                raise _NotRational
            return [value], [ONE]
        if type(node) is Symbol:
            return [ZERO, ONE], [ONE]
        if type(node) is Quantity and len(node.args) == 2:
            return self.of(node.args[1])
        if type(node) is not Operation:
            raise _NotRational
        if node.tag == "^" and self._variable not in node.args[1].symbols:
            return self._power(self.of(node.args[0]), self._evaluator.scalar(node.args[1]))
        if node.tag not in ("+", "*", "/", "neg", "abs"):
            raise _NotRational
        (top, bottom), *others = map(self.of, node.args)
        if node.tag == "neg" or (node.tag == "abs" and self._signs[node] < 0):
            return [-coefficient for coefficient in top], bottom
        for other_top, other_bottom in others:
            if node.tag == "/":
                self.divisors.append(other_top)
                other_top, other_bottom = other_bottom, other_top
            if node.tag == "+":
                terms = self._times(top, other_bottom), self._times(other_top, bottom)
                top = list(itertools.starmap(self._numbers.add, itertools.zip_longest(*terms, fillvalue=ZERO)))
            else:
                top = self._times(top, other_top)
            bottom = self._times(bottom, other_bottom)
        return top, bottom

    def _power(self, base: Fraction, exponent: Scalar) -> Fraction:
        if type(exponent) is not fmpq or exponent.q != 1 or abs(exponent) > _MOST_DEGREE:
            raise _NotRational
        top: Polynomial = [ONE]
        bottom: Polynomial = [ONE]
        for _ in range(abs(int(exponent.p))):
            top, bottom = self._times(top, base[0]), self._times(bottom, base[1])
        return (top, bottom) if exponent > 0 else (bottom, top)

    def _times(self, left: Polynomial, right: Polynomial) -> Polynomial:
        if len(right) == 1 and type(right[0]) is fmpq and right[0] == 1:
            return left
        if len(left) + len(right) - 2 > _MOST_DEGREE:
            raise _NotRational
        self._numbers.spend(len(left) * len(right))
        product: Polynomial = [ZERO] * max(len(left) + len(right) - 1, 0)
        for (i, one), (j, other) in itertools.product(enumerate(left), enumerate(right)):
            product[i + j] = self._numbers.add(product[i + j], self._numbers.multiply(one, other))
        return product


def _roots(numbers: Arithmetic, polynomial: Polynomial) -> list[Scalar]:
    while polynomial and is_zero(polynomial[-1]):
        polynomial = polynomial[:-1]
    if len(polynomial) < 2:
        return []
    if is_zero(polynomial[0]):
        return [ZERO, *_roots(numbers, polynomial[1:])]
    if len(polynomial) == 2:
        return [numbers.divide(-polynomial[0], polynomial[1])]
    if len(polynomial) == 3:
        return _quadratic_roots(numbers, *polynomial)
    numbers.spend_on_function(12 * len(polynomial) ** 2)
    if any(type(coefficient) is acb for coefficient in polynomial):
        try:
            found = acb_poly(list(map(numbers.ball, polynomial))).roots(tol=2.0**-150, maxprec=2 * numbers.bits)
        except ValueError:  # a repeated root can't be isolated
            raise _NotRational from None
        return [numbers.settle(root) for root in found]
    if max(coefficient.height_bits() for coefficient in polynomial) > 600:
        raise _NotRational
    points: list[Scalar] = []
    for factor, _ in fmpq_poly(polynomial).factor()[1]:
        if factor.degree() < 3:
            points += _roots(numbers, factor.coeffs())
        else:
            points += [numbers.settle(root) for root, _ in factor.complex_roots()]
    return points


def _quadratic_roots(numbers: Arithmetic, c: Scalar, b: Scalar, a: Scalar) -> list[Scalar]:
    discriminant = numbers.subtract(numbers.multiply(b, b), numbers.multiply(fmpq(4), numbers.multiply(a, c)))
    allowed, numbers.allows_complex = numbers.allows_complex, True
    try:
        root = numbers.power(discriminant, fmpq(1, 2))
    finally:
        numbers.allows_complex = allowed
    return [numbers.divide(numbers.subtract(each, b), numbers.add(a, a)) for each in (root, -root)]
