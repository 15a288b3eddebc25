"""The value of an expression, or the truth of a condition, at one point."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

from flint import acb, fmpq

from math_gym.grading.numeric import calculus, functions, matrices
from math_gym.grading.numeric.arithmetic import (
    ONE,
    ZERO,
    Arithmetic,
    Scalar,
    TooCostly,
    Undefined,
    Unsupported,
    is_zero,
)
from math_gym.grading.numeric.matrices import Grid
from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.nodes import Node

_MOST_TERMS = 3000
_COMPARISONS: dict[str, Callable[[int], bool]] = {
    "<": lambda sign: sign < 0,
    "≤": lambda sign: sign <= 0,
    ">": lambda sign: sign > 0,
    "≥": lambda sign: sign >= 0,
}


@dataclass(frozen=True)
class Infinite:
    sign: int

    def __neg__(self) -> "Infinite":
        return Infinite(-self.sign)


Value: TypeAlias = Scalar | Grid | Infinite
_NOT_SCALARS = (Grid, Infinite)


class Uncovered(Undefined):
    """No case of a piecewise function applies."""


class Evaluator:
    """`point` gives the value of any name. `indices` are the names that count as numbers in a subscript."""

    def __init__(self, numbers: Arithmetic, point: Mapping[str, Any], indices: frozenset[str] = frozenset()) -> None:
        self.numbers = numbers
        self.point = point
        self.indices = indices
        self.has_operators = False
        self.bound: dict[str, Value] = {}

    def value(self, node: Node) -> Value:
        if type(node) is nodes.Number:
            return node.value
        self.numbers.spend(1)
        method = _METHODS.get(type(node))
        if method is None:
            raise Unsupported("words or a relation inside a formula")
        return method(self, node)

    def scalar(self, node: Node) -> Scalar:
        value = self.value(node)
        if isinstance(value, _NOT_SCALARS):
            raise Unsupported("a matrix or an infinity where a number belongs")
        return value

    def with_value(self, name: str, value: Scalar, compute: Callable[[Node], Any], node: Node) -> Any:
        outer = self.bound
        self.bound = {**outer, name: value}
        try:
            return compute(node)
        finally:
            self.bound = outer

    def equal(self, left: Value, right: Value) -> bool:
        if isinstance(left, Grid) and isinstance(right, Grid):
            fits = left.shape == right.shape
            return fits and all(map(self.numbers.equal, left.entries, right.entries))
        if type(left) in (Grid, Infinite) or type(right) in (Grid, Infinite):
            grid, other = (left, right) if isinstance(left, Grid) else (right, left)
            if isinstance(grid, Grid) and not isinstance(other, Infinite):
                if self.has_operators and not is_zero(other):
                    return self.equal(grid, self._as_operator(other, grid))
                is_single = grid.shape == (1, 1) or is_zero(other)
                return is_single and all(self.numbers.equal(entry, other) for entry in grid.entries)
            return type(left) is type(right) and left == right
        return self.numbers.equal(left, right)

    def holds(self, node: Node) -> bool:
        """The truth of relations joined by `and`, `or` and `not`."""
        self.numbers.spend(1)
        kind = type(node)
        if kind is nodes.Relation:
            return self._relation(node)
        if kind is nodes.Chain or (kind is nodes.Collection and node.tag in ("and", "list")):
            return all(map(self.holds, node.args))
        if kind is nodes.Collection and node.tag == "or":
            return any(map(self.holds, node.args))
        if kind is nodes.Collection and node.tag == "not":
            return not self.holds(node.args[0])
        if node == nodes.TRUE:
            return True
        raise Unsupported("a condition of this kind")

    def _relation(self, node: Node) -> bool:
        if node.tag in "∈∉":
            members = node.args[1]
            if type(members) is nodes.Special and members.tag in nodes.SETS_OF_INTEGERS:
                whole = self.numbers.as_whole(self.scalar(node.args[0]))
                return (whole is not None and (members.tag == "Z" or whole >= (members.tag != "Z0+"))) == (
                    node.tag == "∈"
                )
            raise Unsupported("membership of this set")
        if node.tag in "≡≢":
            left, right, modulus = map(self.scalar, node.args)
            quotient = self.numbers.as_whole(self.numbers.divide(self.numbers.subtract(left, right), modulus))
            return (quotient is not None) == (node.tag == "≡")
        left, right = map(self.value, node.args)
        if node.tag in "=≠":
            return self.equal(left, right) == (node.tag == "=")
        if node.tag not in _COMPARISONS or Grid in (type(left), type(right)):
            raise Unsupported("a relation of this kind")
        if Infinite in (type(left), type(right)):
            sign = sum(side * value.sign for side, value in ((1, left), (-1, right)) if isinstance(value, Infinite))
        else:
            sign = self.numbers.sign(self.numbers.subtract(left, right))
        return _COMPARISONS[node.tag](sign)

    def _symbol(self, node: Node) -> Value:
        name = node.tag
        if node.args:
            index = [each.tag for each in node.args[0].walk() if type(each) is nodes.Symbol]
            if all(each in self.bound or each in self.indices for each in index):
                name = f"{name.partition('_')[0]}_{self.scalar(node.args[0])}"
        if name in self.bound:
            return self.bound[name]
        if name in nodes.CONSTANT_NAMES:
            return acb.pi() if name == "pi" else acb(0, 1) if name == "i" else acb(1).exp()
        value: Value = self.point[name]
        return value

    def _operation(self, node: Node) -> Value:
        tag, args = node.tag, node.args
        if tag == "^" and args[0].tag == "e" and type(args[0]) is nodes.Symbol and "e" not in self.bound:
            return self.numbers.exp(self.scalar(args[1]))
        values = [arg.value if type(arg) is nodes.Number else self.value(arg) for arg in args]
        if tag == "neg":
            return -values[0]
        for value in values:
            if isinstance(value, _NOT_SCALARS):
                return self._beyond_scalars(tag, values)
        numbers = self.numbers
        if tag == "*" or tag == "dot":
            return reduce(numbers.multiply, values)
        if tag == "+":
            return reduce(numbers.add, values)
        if tag == "/" and len(values) == 2:
            return numbers.divide(*values)
        if tag == "^" and len(values) == 2:
            return numbers.power(*values)
        if tag == "diag":
            return matrices.diagonal(values)
        return functions.apply(tag, numbers, values)

    def _beyond_scalars(self, tag: str, values: list[Any]) -> Value:
        numbers, first = self.numbers, values[0]
        if Infinite in map(type, values):
            if tag in ("*", "+") and sum(type(value) in (Grid, Infinite) for value in values) == 1:
                signs = [
                    value.sign if isinstance(value, Infinite) else 1 if tag == "+" else numbers.sign(value)
                    for value in values
                ]
                if 0 not in signs:
                    return Infinite(-1 if signs.count(-1) % 2 else 1)
            raise Undefined
        if tag == "*":
            return reduce(self._times, values)
        if tag == "+" and self.has_operators:
            square = next(value for value in values if isinstance(value, Grid))
            values = [self._as_operator(value, square) for value in values]
        if len(values) == 2 and not isinstance(values[1], Grid) and tag in ("/", "^"):
            if tag == "/":
                return matrices.scale(numbers, numbers.divide(ONE, values[1]), first)
            if first.shape[1] == 1 and values[1] == 2:
                return matrices.dot(numbers, first.entries, first.entries)
            if (exponent := numbers.as_whole(values[1])) is not None:
                return matrices.power(numbers, first, int(exponent.p))
        elif all(isinstance(value, Grid) for value in values):
            if tag == "+":
                return reduce(lambda left, right: matrices.add(numbers, left, right), values)
            if tag in ("dot", "cross"):
                return getattr(matrices, tag)(numbers, first.entries, values[1].entries)
            if tag == "transpose":
                return first.transposed()
            if tag == "trace":
                return matrices.trace(numbers, first)
            if tag == "abs" and 1 in first.shape:
                sizes = [functions.absolute(numbers, entry) for entry in first.entries]
                return numbers.power(matrices.dot(numbers, sizes, sizes), fmpq(1, 2))
            if tag in ("det", "abs"):
                return matrices.eliminate(numbers, first)[0]
        raise Unsupported(f"{tag} of a matrix")

    def _as_operator(self, value: Any, like: Grid) -> Grid:
        """Beside an operator, a number is that multiple of the identity."""
        return value if isinstance(value, Grid) else matrices.diagonal([value] * like.shape[0])

    def _times(self, left: Any, right: Any) -> Value:
        if isinstance(left, Grid) and isinstance(right, Grid):
            return matrices.multiply(self.numbers, left, right)
        if isinstance(left, Grid) or isinstance(right, Grid):
            return matrices.scale(self.numbers, *((right, left) if isinstance(left, Grid) else (left, right)))
        return self.numbers.multiply(left, right)

    def _call(self, node: Node) -> Value:
        return self._arbitrary(node.tag, [self.value(arg) for arg in node.args])

    def _opaque(self, node: Node) -> Value:
        # A relation among the children, as in a sum's range, counts by how it is written.
        values = [self.value(arg) for arg in node.args if type(arg) not in (nodes.Relation, nodes.Chain, nodes.Special)]
        written = [repr(arg) for arg in node.args if type(arg) in (nodes.Relation, nodes.Chain, nodes.Special)]
        return self._arbitrary(f"{node.tag}{written}", values)

    def _arbitrary(self, name: str, values: list[Value]) -> Value:
        """A rational function that only this name has, and that obeys no identity."""
        seed = zlib.crc32(name.encode("utf-8", "surrogatepass"))
        numbers = self.numbers
        result: Scalar = fmpq(seed % 8191 + 1, 4099)
        for value in values:
            if isinstance(value, Infinite):
                value = fmpq(7919 * value.sign, 13)
            for entry in value.entries if isinstance(value, Grid) else [value]:
                numbers.spend(6)
                mixed = numbers.add(numbers.multiply(entry, fmpq(seed % 127 + 3, 61)), result)
                square = numbers.multiply(mixed, mixed)
                result = numbers.divide(numbers.add(numbers.add(square, entry), fmpq(3)), numbers.add(square, ONE))
                result = numbers.multiply(result, fmpq(seed % 251 + 100, 173))
        return result

    def _iterated(self, node: Node) -> Value:
        variable, lower_node, upper_node, body = node.args
        lower, upper = self.value(lower_node), self.value(upper_node)
        if Grid in (type(lower), type(upper)) or lower == Infinite(1) or upper == Infinite(-1):
            raise Unsupported("these limits")

        def term(value: Scalar) -> Scalar:
            result: Scalar = self.with_value(variable.tag, value, self.scalar, body)
            return result

        if node.tag == "integral":
            ends = [None if isinstance(end, Infinite) else end for end in (lower, upper)]
            return calculus.integral(self.numbers, term, *ends)
        if isinstance(lower, Infinite) or (isinstance(upper, Infinite) and node.tag == "product"):
            raise Unsupported("an infinite product or a two-sided series")
        first = self.numbers.as_whole(lower)
        if first is not None and isinstance(upper, Infinite):
            return calculus.series(self.numbers, lambda index: term(first + index))
        last = None if first is None else self.numbers.as_whole(upper)
        if first is None or last is None or last < first - 1:
            raise Undefined
        count = int((last - first).p) + 1
        if count > _MOST_TERMS:
            raise TooCostly
        self.numbers.spend(2 * count)
        combine, start = (self.numbers.add, ZERO) if node.tag == "sum" else (self.numbers.multiply, ONE)
        return reduce(combine, (term(first + index) for index in range(count)), start)

    def _piecewise(self, node: Node) -> Value:
        for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
            if self.holds(condition):
                return self.value(value)
        raise Uncovered

    def _matrix(self, node: Node) -> Value:
        return Grid([[self.scalar(entry) for entry in row.args] for row in node.args])

    def _bracketed(self, node: Node) -> Value:
        if node.tag in ("(]", "[)"):
            raise Unsupported("an interval inside a formula")
        return matrices.column([self.scalar(entry) for entry in node.args])

    def _collection(self, node: Node) -> Value:
        if node.tag != "set" or len(node.args) != 1:
            raise Unsupported("a set inside a formula")
        return self.value(node.args[0])  # braces used as brackets

    def _quantity(self, node: Node) -> Value:
        if len(node.args) == 2:
            return self.value(node.args[1])
        if node.tag == "deg:1":
            return self.numbers.multiply(self.scalar(node.args[0]), acb.pi() / 180)
        if node.tag == "percent:1":
            return self.numbers.multiply(self.scalar(node.args[0]), fmpq(1, 100))
        if node.tag == "rad:1":
            return self.value(node.args[0])
        values = [self.value(node.args[0]), self.point[f"unit:{node.tag}"]]
        return self._beyond_scalars("*", values)

    def _special(self, node: Node) -> Value:
        if node.tag != "inf":
            raise Unsupported("a set or an ellipsis inside a formula")
        return Infinite(1)


_METHODS: dict[type[Node], Callable[[Evaluator, Node], Value]] = {
    nodes.Symbol: Evaluator._symbol,
    nodes.Operation: Evaluator._operation,
    nodes.Call: Evaluator._call,
    nodes.Opaque: Evaluator._opaque,
    nodes.Iterated: Evaluator._iterated,
    nodes.Piecewise: Evaluator._piecewise,
    nodes.Matrix: Evaluator._matrix,
    nodes.Bracketed: Evaluator._bracketed,
    nodes.Collection: Evaluator._collection,
    nodes.Quantity: Evaluator._quantity,
    nodes.Special: Evaluator._special,
}
