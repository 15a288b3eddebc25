"""Calculations that spare a writer some expanding. The kernel checks whatever they produce."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from flint import fmpq, fmpz
from flint import fmpz_mpoly as Polynomial

from .kernel import theorems
from .kernel.context import Context
from .kernel.refusals import MAX_DEGREE, Refused, budget, limit, require, spend
from .kernel.ring import GENERATORS, Ring, Value, divide
from .kernel.roots import irreducible
from .kernel.signs import NONZERO, Signs
from .kernel.terms import Term, coefficient, number, product, root, substitute, variable

with budget():
    REST = variable("(rest)")

Rewriting = Callable[[Polynomial], tuple[fmpz, Polynomial]]


def written(ring: Ring, value: Value) -> Term:
    """A value as a term, with what is under each root factored, so that an absolute value is seen to be defined."""
    readable = ring.fork()
    readable.meanings = meanings = dict(ring.meanings)
    for name, radical in ring.radicals.items():
        meanings[name] = root(readable.written(irreducible(ring, ring.split(radical.base))), radical.order)
    return readable.written(value)


def sides(gap: Term) -> tuple[Term, Term]:
    """The two terms whose difference a fact or a theorem stands for."""
    gap = theorems.instance(gap)[0] if gap.kind == "theorem" else gap
    last = gap.parts[-1] if gap.kind == "sum" and len(gap.parts) == 2 else number(0)
    if last.kind == "number" and last.data < 0:
        return gap.parts[0], -last
    if last.kind == "product" and len(last.parts) == 2 and last.parts[0].key == number(-1).key:
        return gap.parts[0], last.parts[1]
    return gap, number(0)


def factored(context: Context, term: Term) -> Term:
    ring = context.knowledge.ring
    factors = term.parts if term.kind == "product" else (term,)
    value = Value(fmpq(1), {})
    for factor in factors:
        value = value.times(irreducible(ring, context.value(factor)))
    return written(ring, value)


def with_rest(context: Context, gap: Term, by: Term, needed: Signs) -> Term:
    """Put in the place of `REST` what makes `by` equal the gap. It is found by subtracting and dividing."""
    multiplier, known = coefficient(by, REST.data), substitute(by, {REST.data: number(0)})
    context.admit(product([gap, known, multiplier]))
    left_over = gap - known
    if context.shows(multiplier, NONZERO):
        plain = substitute(by, {REST.data: left_over / multiplier})
        context.admit(plain)
        if context.shows(plain, needed):
            return plain
    defined = []
    for rest in _quotients(context, left_over, multiplier):
        candidate = substitute(by, {REST.data: rest})
        with suppress(Refused):
            context.admit(candidate)
            if context.shows(candidate, needed):
                return candidate
            defined.append(candidate)
    if not defined:
        shown = written(context.knowledge.ring, context.value(left_over))
        raise Refused("`rest` is multiplied by {}, which doesn't divide what is left over: {}", multiplier, shown)
    return defined[0]


def _quotients(context: Context, dividend: Term, divisor: Term) -> Iterator[Term]:
    ring = context.knowledge.ring
    below = context.value(divisor)
    require(below.scale, "`rest` is multiplied by {}, which is zero", divisor)
    quotient = context.value(dividend).times(below.to_the(-1))
    rewritings: list[Rewriting] = [lambda polynomial: (fmpz(1), polynomial)]
    rewritings += [lambda polynomial: (fmpz(1), _in_roots(ring, polynomial))] if ring.radicals else []
    rewritings += [ring.reduce] if ring.equalities else []
    for rewrite in rewritings:
        multiple, top = rewrite(ring.expand(quotient.factors))
        left = Value(quotient.scale / multiple, {name: k for name, k in quotient.factors.items() if k < 0})
        for name, exponent in left.factors.items():
            own_multiple, factor = rewrite(ring.polynomials[name])
            for _ in range(min(-exponent, below.factors.get(name, 0)) if factor else 0):
                multiple, smaller, remainder = divide(top, factor)
                if remainder:
                    break
                top, left = smaller, left.times(Value(fmpq(own_multiple, multiple), {name: 1}))
        yield written(ring, ring.split(top).times(left))


def _in_roots(ring: Ring, polynomial: Polynomial) -> Polynomial:
    """Write a variable and its roots as powers of the highest root, so that sqrt(a) - 1 divides a - 1."""
    images = {str(generator): generator for generator in GENERATORS}
    for name, radical in ring.radicals.items():
        spend(2000)
        if len(radical.base) == 1 and str(radical.base) in ring.meanings:
            highest = ring.polynomials[name]
            images[str(radical.base)] = highest**radical.order
            for lower, other in ring.radicals.items():
                if other.base == radical.base and other.order < radical.order:
                    images[lower] = highest ** (radical.order // other.order)
    spend(100_000 + 200 * len(polynomial))
    result = polynomial.compose(*reversed(images.values()))
    limit(result.total_degree(), MAX_DEGREE, "on a degree")
    return result


def degree(term: Term) -> fmpq:
    """The degree that a term has if it is homogeneous."""
    spend(150)
    parts = [part for part in term.parts if part.variables]
    if not parts:
        return fmpq(int(term.kind == "variable"))
    if term.kind == "product":
        return sum(map(degree, parts), fmpq(0))
    return degree(parts[0]) * (term.data if term.kind == "power" else fmpq(1, term.data) if term.kind == "root" else 1)
