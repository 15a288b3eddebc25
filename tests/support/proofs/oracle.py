"""Statements evaluated at points, with no code of the checker: Python's parser reads them, and Arb's balls compute.

A sum whose ball holds 0 is taken as 0. At this precision, that is right for anything that the tests write.
"""

import ast
import operator
import re
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random

from flint import arb, ctx, fmpq

precise = ctx.workprec(1024)
_on_a_curve = ctx.workprec(16384)
TINY = "(1/10^120)"
"""The parameter of a curve."""

SIGNS = {">=": {0, 1}, "<=": {-1, 0}, "!=": {-1, 1}, ">": {1}, "<": {-1}, "=": {0}, "?": {-1, 0, 1}}
RELATION = re.compile("(>=|<=|!=|>|<|=|[?])")
_WHOLE = [0, 0, 0, 1, 1, 1, -1, -1, 2, 2, -2, 3, -3, 4, 100, -100]
VALUES = [*_WHOLE, *(fmpq(*pair) for pair in [(1, 2), (-1, 2), (1, 3), (3, 2), (9, 10), (11, 10), (1, 100), (-1, 100)])]

_EXACT = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}


class Undefined(Exception):
    """It divides by zero, or takes an even root of a negative number."""


class Unreadable(Exception):
    """Only plain text is read, with each product written out."""


def sign(x):
    return (x > 0) - (x < 0)


def add(x, y):
    return arb(0) if 0 in (whole := x + y) else whole


def power(x, exponent):
    if (exponent < 0 and not sign(x)) or (exponent.denominator % 2 == 0 and x < 0):
        raise Undefined
    if exponent.denominator > 1 and sign(x):
        x = sign(x) * abs(x).root(exponent.denominator)
    return x**exponent.numerator


_FUNCTIONS = {
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "cbrt": lambda x: power(x, Fraction(1, 3)),
    "abs": abs,
    "max": max,
    "min": min,
}
_OPERATORS = {
    ast.Add: add,
    ast.Sub: lambda x, y: add(x, -y),
    ast.Mult: operator.mul,
    ast.Div: lambda x, y: x * power(y, -1),
}


@lru_cache(4096)
def function(text):
    """An expression, as a function of a point."""
    try:
        return _compiled(ast.parse(text.strip().replace("^", "**"), mode="eval").body)
    except (SyntaxError, ZeroDivisionError):
        raise Unreadable(text) from None


def _compiled(node):
    match node:
        case ast.Constant(int(whole)):
            return lambda _: arb(whole)
        case ast.Name(name):
            return operator.itemgetter(name)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as op, operand):
            return _compiled(ast.BinOp(ast.Constant(-1 if isinstance(op, ast.USub) else 1), ast.Mult(), operand))
        case ast.BinOp(base, ast.Pow(), exponent):
            inner, rational = _compiled(base), _rational(exponent)
            return lambda point: power(inner(point), rational)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            first, second, combine = _compiled(left), _compiled(right), _OPERATORS[type(op)]
            return lambda point: combine(first(point), second(point))
        case ast.Call(ast.Name("root"), [radicand, order]):
            return _compiled(ast.BinOp(radicand, ast.Pow(), ast.BinOp(ast.Constant(1), ast.Div(), order)))
        case ast.Call(ast.Name(name), arguments) if name in _FUNCTIONS:
            parts = list(map(_compiled, arguments * 2 if name in ("max", "min") else arguments))
            return lambda point: _FUNCTIONS[name](*(part(point) for part in parts))
    raise Unreadable(ast.unparse(node))


def _rational(node):
    match node:
        case ast.Constant(int(whole)):
            return Fraction(whole)
        case ast.UnaryOp(ast.USub(), operand):
            return -_rational(operand)
        case ast.BinOp(base, ast.Pow(), exponent) if _rational(exponent).denominator == 1:
            return _rational(base) ** _rational(exponent)
        case ast.BinOp(left, op, right) if type(op) in _EXACT:
            return _EXACT[type(op)](_rational(left), _rational(right))
    raise Unreadable(ast.unparse(node))


def variables_of(text):
    return sorted(set(re.findall(r"\b[A-Za-z]\w*\b(?![(:])", text)))


def _items(text):
    """What lies between the commas that no bracket holds."""
    items = []
    for piece in text.split(","):
        if items and items[-1].count("(") > items[-1].count(")"):
            piece = f"{items.pop()},{piece}"
        items.append(piece)
    return items


@_on_a_curve
def point_of(text):
    """Read `a = b = 1, c = 2 - a` or `(a, b) = (1, t) as t -> 0`. A curve gives a point very near its limit."""
    text, *curve = re.split(r"\bas\b", text)
    parameter, point = {}, {}
    try:
        if curve:
            name, limit = map(str.strip, curve[0].split("->"))
            near = f"({limit.rstrip('+-')}) {'-' if limit.endswith('-') else '+'} {TINY}"
            parameter[name] = function(near)({"infinity": function(f"1/{TINY}")({})})
        for item in _items(text):
            *names, value = (side.strip() for side in item.split("="))
            several = names and names[0].startswith("(")
            values = [function(each)(point | parameter) for each in (_items(value[1:-1]) if several else [value])]
            point |= zip(
                *((_items(names[0][1:-1].replace(" ", "")), values) if several else (names, values * len(names))),
                strict=True,
            )
    except (KeyError, ValueError):
        raise Unreadable(text) from None
    return point


class Statement:
    """A statement's text, with its open constant or relation filled in."""

    def __init__(self, text, answer=None):
        *lines, goal = [line.split(maxsplit=1) for line in text.splitlines() if line.strip()]
        goal, self.largest = goal[1], None
        if lines and lines[-1][0] == "find":
            direction, constant = lines.pop()[1].split()
            goal, self.largest = re.sub(rf"\b{constant}\b", f"({answer})", goal), direction == "largest"
        givens = [line.rpartition(":")[2] for _, line in lines]
        self.variables = variables_of(" ".join([*givens, goal]))
        self.hypotheses = [claim for given in givens for claim in self._claims(given)]
        ((self.gap, self.signs, _),) = self._claims(goal.replace("?", answer if answer in SIGNS else "?"))

    @staticmethod
    def _claims(text):
        firsts, *later = RELATION.split(text)
        for first in _items(firsts):
            for (left, right), relation in zip(pairwise([first, *later[1::2]]), later[::2], strict=True):
                yield function(f"({left}) - ({right})"), SIGNS[relation], variables_of(f"{left} {right}")

    def sign_at(self, point):
        """The sign of the left side less the right, or None outside the domain."""
        with suppress(Undefined):
            if all(sign(gap(point)) in signs for gap, signs, _ in self.hypotheses):
                return sign(self.gap(point))
        return None

    @_on_a_curve
    def holds_at(self, point):
        return None if (found := self.sign_at(point)) is None else found in self.signs

    def points(self, tries):
        """Points of the domain, rich in zeros and ties, and often where a hypothesis or the goal is tight."""
        random, pools = Random(0), {name: self._pool(name) for name in self.variables}
        equalities = [(gap, names) for gap, signs, names in self.hypotheses if signs == {0} and names]
        edges = [(gap, names) for gap, _, names in [*self.hypotheses, (self.gap, None, self.variables)] if names]
        for _ in range(min(tries, 40 ** len(pools))):
            point = {}
            for name, pool in pools.items():
                point[name] = random.choice(list(point.values()) if point and random.random() < 0.2 else pool)
            for gap, names in random.sample(edges, min(len(edges), random.random() < 0.3)) + equalities:
                with suppress(Undefined):
                    point[name] = _solution(gap, name := random.choice(names), point, random)
            if self.sign_at(point) is not None:
                yield point

    def _pool(self, name):
        own, pool = [(gap, signs) for gap, signs, names in self.hypotheses if names == [name]], []
        for value in map(arb, VALUES):
            with suppress(Undefined):
                pool += [value] if all(sign(gap({name: value})) in signs for gap, signs in own) else []
        return pool or list(map(arb, VALUES))


def _solution(gap, name, point, random):
    """A root in one variable, which is exact if the gap is linear or quadratic in it."""
    if not sign(gap(point)):
        return point[name]
    low, middle, high = (gap(point | {name: arb(x)}) for x in (1, 2, 3))
    square, linear = add((low + high) / 2, -middle), add(high, -low) / 2
    if not sign(square):
        return add(arb(2), -middle * power(linear, -1))
    spread = random.choice((-1, 1)) * power(add(linear**2, -4 * square * middle), Fraction(1, 2))
    return add(arb(2), add(spread, -linear) / (2 * square))


@lru_cache(50_000)
@precise
def search(statement, answer=None, tries=150):
    """A point at which a statement is false, or None, and the number of points of its domain that were tried."""
    read, count = Statement(statement, answer), 0
    for count, point in enumerate(read.points(tries), start=1):
        if read.sign_at(point) not in read.signs:
            return {name: value.str(10, radius=False) for name, value in point.items()}, count
    return None, count


def _lines(keyword, proof):
    return [text.strip() for text in re.findall(rf"^\s*{keyword}\b\s*:?\s*(.*)", proof, re.MULTILINE)]


def audit(statement, proof, tries=150):
    """What is wrong with paying for this submission, or None, and the number of points that were tried."""
    answers = [
        re.sub(r"^C =|\\sqrt(\d)", lambda x: f"sqrt({x[1]})" if x[1] else "", text) for text in _lines("answer", proof)
    ]
    answer = answers[0] if answers else None
    if answer and variables_of(answer) not in ([], ["none"]):
        raise Unreadable(answer)
    point, count = search(statement, answer, tries)
    if point is not None:
        return f"it is false at {point}", count
    if answer is None:
        return None, count
    read = Statement(statement, answer)
    try:
        witnesses = list(map(point_of, _lines("witness", proof)))
    except Undefined:
        return "a witness is undefined", count
    if any(sorted(point) != read.variables for point in witnesses):
        raise Unreadable(proof)
    if read.largest is not None:
        better = Statement(statement, f"({answer}) {'+' if read.largest else '-'} 1/10^9")
        is_sharp = any(better.holds_at(point) is False for point in witnesses)
    else:
        needed = {-1, 1} if answer == "none" else read.signs if len(read.signs) > 1 else set()
        with ctx.workprec(16384):
            is_sharp = needed <= set(map(read.sign_at, witnesses))
    return None if is_sharp else "the witnesses leave another answer open", count
