"""The inequalities that are taken as known. Each gives an expression that isn't negative, and its conditions."""

from collections.abc import Callable, Sequence
from itertools import combinations
from math import lcm

from flint import fmpq

from .refusals import require
from .signs import NONNEGATIVE, Claim
from .terms import Term, number, product, root, total

Instance = tuple[Term, list[Claim]]


def instance(term: Term) -> Instance:
    name, numbers = term.data
    return _THEOREMS[name](numbers, term.parts)


def _nonnegative(terms: Sequence[Term]) -> list[Claim]:
    return [Claim.about(term, NONNEGATIVE) for term in terms]


def _rows(terms: Sequence[Term], count: int) -> list[Sequence[Term]]:
    length = len(terms) // count
    return [terms[start * length : (start + 1) * length] for start in range(count)]


def _am_gm(weights: Sequence[fmpq], terms: Sequence[Term]) -> Instance:
    """With W the sum of the weights, sum(w * x) >= W * product(x ^ (w / W))."""
    require(min(weights) > 0, "the weights of AM-GM must be positive")
    whole = total(map(number, weights))
    shares = [weight / whole.data for weight in weights]
    order = lcm(*(int(share.q) for share in shares))
    mean = root(product(x ** (share * order) for x, share in zip(terms, shares, strict=True)), order)
    return total(number(w) * x for w, x in zip(weights, terms, strict=True)) - whole * mean, _nonnegative(terms)


def _holder(numbers: Sequence[int], terms: Sequence[Term]) -> Instance:
    """For k rows, the product of the rows' sums is at least (the sum of the columns' geometric means) ^ k."""
    rows = _rows(terms, numbers[0])
    means = total(root(product(column), len(rows)) for column in zip(*rows, strict=True))
    return product(map(total, rows)) - means ** len(rows), _nonnegative(terms)


def _power_mean(numbers: Sequence[fmpq], terms: Sequence[Term]) -> Instance:
    """The weighted mean of order p is at least that of order q. Values precede weights."""
    (p, q), (values, weights) = numbers, _rows(terms, 2)
    require(p > q and p * q != 0, "`powermean` needs p > q, and neither may be 0. For the geometric mean use `amgm`")

    def mean(order: fmpq) -> Term:
        powers = total(w * x**order for w, x in zip(weights, values, strict=True))
        whole: Term = (powers / total(weights)) ** (1 / order)
        return whole

    return mean(p) - mean(q), _nonnegative(terms)


def _rearrangement(order: Sequence[int], terms: Sequence[Term]) -> Instance:
    """Two lists that are sorted alike have a sum of products that no other pairing exceeds."""
    first, second = _rows(terms, 2)
    require(sorted(order) == list(range(len(first))), "a rearrangement must use each item once")
    pairs = list(zip(first, second, strict=True))
    gap = total(x * y for x, y in pairs) - total(x * second[k] for x, k in zip(first, order, strict=True))
    return gap, _nonnegative([(x - u) * (y - v) for (x, y), (u, v) in combinations(pairs, 2)])


def _jensen(numbers: Sequence[fmpq], terms: Sequence[Term]) -> Instance:
    """Jensen's inequality for x ^ p, which is concave for 0 < p < 1 and convex otherwise. Values precede weights."""
    (p,), (values, weights) = numbers, _rows(terms, 2)
    whole = total(weights)
    mean = total(w * x for w, x in zip(weights, values, strict=True)) / whole
    apart, together = total(w * x**p for w, x in zip(weights, values, strict=True)), whole * mean**p
    return together - apart if 0 < p < 1 else apart - together, _nonnegative(terms)


def _schur(numbers: Sequence[fmpq], terms: Sequence[Term]) -> Instance:
    """The cyclic sum of x ^ r * (x - y) * (x - z)."""
    (r,), (a, b, c) = numbers, terms
    gap = total(product([x**r, x - y, x - z]) for x, y, z in ((a, b, c), (b, c, a), (c, a, b)))
    return gap, _nonnegative(terms)


def _minkowski(numbers: Sequence[int], terms: Sequence[Term]) -> Instance:
    """The sum of the lengths of k vectors is at least the length of their sum."""

    def length(vector: Sequence[Term]) -> Term:
        return root(total(x**2 for x in vector), 2)

    rows = _rows(terms, numbers[0])
    return total(map(length, rows)) - length([total(column) for column in zip(*rows, strict=True)]), []


_THEOREMS: dict[str, Callable[..., Instance]] = {
    "amgm": _am_gm,
    "holder": _holder,
    "jensen": _jensen,
    "powermean": _power_mean,
    "rearrange": _rearrangement,
    "schur": _schur,
    "minkowski": _minkowski,
}
