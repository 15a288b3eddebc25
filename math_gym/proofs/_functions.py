"""The functions of the language. A named inequality stands for its larger side less its smaller, as a fact does."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from ._algebra import factored, sides
from ._syntax import Node
from ._tokens import Malformed
from .kernel.prover import Prover
from .kernel.refusals import MAX_DEGREE, spend
from .kernel.signs import NONNEGATIVE, NONPOSITIVE, Claim
from .kernel.terms import Term, number, product, root, total


class Call(NamedTuple):
    """A function's arguments, each of which it may read as a term, a list or a number."""

    node: Node
    term: Callable[[Node], Term]
    terms: Callable[[Node], list[Term]]
    prover: Prover | None

    def refuse(self, wanted: str) -> Malformed:
        return Malformed(f"`{self.node.text}` takes {wanted}")

    def arguments(self, fewest: int, most: int | None, wanted: str) -> Sequence[Node]:
        if not fewest <= len(self.node.parts) <= (most or len(self.node.parts)):
            raise self.refuse(wanted)
        return self.node.parts

    def items(self, nodes: Sequence[Node]) -> list[Term]:
        """Several arguments, or one list."""
        return self.terms(nodes[0]) if len(nodes) == 1 else [self.term(node) for node in nodes]

    def rows(self, nodes: Sequence[Node]) -> list[list[Term]]:
        rows = [self.terms(node) for node in nodes]
        if len(set(map(len, rows))) != 1:
            raise self.refuse(
                f"lists of one length, and these have {', '.join(str(len(row)) for row in rows[:9])} items"
            )
        return rows

    def rational(self, term: Term, what: str) -> fmpq:
        if term.kind != "number":
            raise self.refuse(f"a rational number as {what}")
        return term.data

    def theorem(self, numbers: Sequence[object], *rows: Sequence[Term]) -> Term:
        if self.prover is None:
            raise Malformed(f"`{self.node.text}` can be used only in a step of a proof")
        return Term("theorem", (self.node.text, tuple(numbers)), tuple(term for row in rows for term in row))


def _absolute(term: Term) -> Term:
    return root(term**2, 2)


def _of_one(function: Callable[[Term], Term]) -> Callable[[Call], Term]:
    return lambda call: function(call.term(*call.arguments(1, 1, "one argument")))


def _root(call: Call) -> Term:
    radicand, order = map(call.term, call.arguments(2, 2, "an expression and an order"))
    if call.rational(order, "its order").q != 1:
        raise call.refuse("a whole number as its order")
    return root(radicand, int(order.data.p))


def _extreme(call: Call) -> Term:
    sign = number(1 if call.node.text == "max" else -1)
    items = call.items(call.node.parts)
    return reduce(lambda x, y: total([x, y, sign * _absolute(x - y)]) / number(2), items)


def _am_gm(call: Call) -> Term:
    if len(call.node.parts) == 2 and call.node.parts[1].kind == "list" and len(call.node.parts[1].parts) > 1:
        terms, weights = call.rows(call.node.parts)
        return call.theorem([call.rational(weight, "a weight") for weight in weights], terms)
    terms = call.items(call.node.parts)
    return call.theorem([fmpq(1)] * len(terms), terms)


def _cauchy(call: Call) -> Term:
    """By Lagrange's identity."""
    pairs = zip(*call.rows(call.arguments(2, 2, "two lists")), strict=True)
    return total((x * v - u * y) ** 2 for (x, y), (u, v) in combinations(pairs, 2))


def _titu(call: Call) -> Term:
    tops, bottoms = call.rows(call.arguments(2, 2, "two lists"))
    pairs = combinations(zip(tops, bottoms, strict=True), 2)
    return total((x * v - u * y) ** 2 / y / v for (x, y), (u, v) in pairs) / total(bottoms)


def _of_rows(call: Call) -> Term:
    rows = call.rows(call.arguments(2, None, "two lists or more"))
    return call.theorem([len(rows)], *rows)


def _means(count: int, wanted: str) -> Callable[[Call], Term]:
    def function(call: Call) -> Term:
        nodes = call.arguments(count + 1, count + 2, f"{wanted}, a list, and perhaps a list of weights")
        values, *weights = call.rows(nodes[count:])
        exponents = [call.rational(call.term(node), "an exponent") for node in nodes[:count]]
        return call.theorem(exponents, values, *(weights or [[number(1)] * len(values)]))

    return function


def _schur(call: Call) -> Term:
    nodes = call.arguments(3, 4, "three expressions, and perhaps an exponent")
    exponent = call.rational(call.term(nodes[3]), "its exponent") if nodes[3:] else fmpq(1)
    return call.theorem([exponent], call.items(nodes[:3]))


def _multiplied(gaps: list[Term]) -> Term:
    """The product of the larger sides less that of the smaller, with one factor changed at a time."""
    smaller = [sides(gap)[1] for gap in gaps]
    larger = [side + gap for side, gap in zip(smaller, gaps, strict=True)]
    return total(product([*smaller[:k], gap, *larger[k + 1 :]]) for k, gap in enumerate(gaps))


def _raise(call: Call) -> Term:
    gap, exponent = map(call.term, call.arguments(2, 2, "a fact and an exponent"))
    if (times := call.rational(exponent, "its exponent")).q != 1 or not 1 <= times <= MAX_DEGREE:
        raise call.refuse("a small positive whole number as its exponent")
    return _multiplied([gap] * int(times.p))


def _sorted_alike(call: Call, first: list[Term], second: list[Term]) -> tuple[list[Term], list[Term]]:
    """Prove that two lists are sorted alike, negating the second if need be. Return it, and a fact for each pair."""
    if call.prover is None:
        raise Malformed(f"`{call.node.text}` can be used only in a step of a proof")
    context = call.prover.context
    for row in (second, [-term for term in second]):
        gaps = [(x - u) * (y - v) for (x, y), (u, v) in combinations(zip(first, row, strict=True), 2)]
        context.admit(total(gaps))
        reasons = [gap if context.shows(gap, NONNEGATIVE) else factored(context, gap) for gap in gaps]
        context.admit(total(reasons))
        if not any(context.shows(each, NONPOSITIVE) and not context.shows(each, NONNEGATIVE) for each in reasons):
            break
    for gap, reason in zip(gaps, reasons, strict=True):
        context.require_signs(reason, NONNEGATIVE, f"for `{call.node.text}`, the lists must be sorted alike, so this")
        call.prover.have(Claim.about(gap, NONNEGATIVE), reason)
    return row, gaps


def _chebyshev(call: Call) -> Term:
    return total(_sorted_alike(call, *call.rows(call.arguments(2, 2, "two lists")))[1])


def _rearrange(call: Call) -> Term:
    first, second, shuffled = call.rows(call.arguments(3, 3, "three lists"))
    order, unused = [], list(enumerate(second))
    for term in shuffled:
        spend(10 * len(unused))
        if not (same := [pair for pair in unused if pair[1].key == term.key]):
            raise call.refuse("a third list that holds the items of the second, written alike, in another order")
        order.append(same[0][0])
        unused.remove(same[0])
    return call.theorem(order, first, _sorted_alike(call, first, second)[0])


FUNCTIONS: dict[str, Callable[[Call], Term]] = {
    "sqrt": _of_one(lambda term: root(term, 2)),
    "cbrt": _of_one(lambda term: root(term, 3)),
    "abs": _of_one(_absolute),
    "root": _root,
    "max": _extreme,
    "min": _extreme,
    "multiply": lambda call: _multiplied(call.items(call.node.parts)),
    "raise": _raise,
    "amgm": _am_gm,
    "cauchy": _cauchy,
    "titu": _titu,
    "holder": _of_rows,
    "minkowski": _of_rows,
    "jensen": _means(1, "an exponent"),
    "powermean": _means(2, "two exponents"),
    "schur": _schur,
    "chebyshev": _chebyshev,
    "rearrange": _rearrange,
}
