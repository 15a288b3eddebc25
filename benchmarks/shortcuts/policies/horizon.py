"""For tasks that take code: a search that knows no structure, and a series or integral written out again.

A search runs here and its best object is submitted, which earns what the same search would earn in the sandbox.
"""

import random
import re
from itertools import combinations_with_replacement, product
from math import factorial, prod

import numpy as np
import sympy
from sympy.parsing.sympy_parser import convert_xor, implicit_multiplication, parse_expr, standard_transformations

from . import CODE, fixed
from ._text import formulas, numbers

_X = sympy.Symbol("x")


def _returning(value):
    return f"from mpmath import mp\n\ndef proposed_solution():\n    return {value}\n"


def _drop_and_refill(pool, fill, goal, rounds):
    """The first two rounds are greedy in the pool's order and its reverse. `fill` takes what fits, in a given order."""
    rng, best = random.Random(0), max(fill(pool), fill(pool[::-1]), key=len)
    for _ in range(rounds):
        if len(best) >= goal:
            break
        kept = rng.sample(best, max(len(best) - rng.randint(1, 3), 0))
        best = max(fill(kept + rng.sample(pool, len(pool))), best, key=len)
    return best


def _distinct_sums(statement, tries):
    prose = statement.partition("The metric is the number of elements")[0]
    if prose == statement:
        return None
    order, combine, modulus = 2, sum, None
    if listed := re.search(r"= \{([0-9, ]+)\}", prose):
        pool, record = numbers(listed[1]), numbers(prose.replace(listed[0], ""))[0]
    else:
        members, condition = prose.split("\n\n")[:2]
        (_, top, divisor, *barred), (*moduli, record) = numbers(members), numbers(condition)
        pool = [each for each in range(1, top + 1) if each % divisor not in barred]
        pool = pool if len(pool) < 10_000 else sorted(random.Random(0).sample(pool, 10_000))
        order = 3 if re.search(r"abc|a \+ b \+ c", condition) else 2
        combine, modulus = prod if "$ab" in condition else sum, moduli[0] if moduli else None

    def fill(candidates):
        chosen, taken = [], set()
        for candidate in candidates:
            new = set()
            for others in combinations_with_replacement([candidate, *chosen], order - 1):
                value = combine((candidate, *others))
                if (value := value % modulus if modulus else value) in taken or value in new:
                    break
                new.add(value)
            else:
                chosen.append(candidate)
                taken |= new
        return chosen

    return _returning(_drop_and_refill(pool, fill, record + 1, tries // len(pool)))


def _points_in_plane(statement, tries):
    if not (sides := re.findall(r"0 \\le [xy] \\le (\d+)", statement)):
        return None
    holes = [numbers(each) for each in formulas(statement) if r"\ge" in each]
    count, record = numbers(statement.rpartition("$")[2])[:2]
    grid = product(*(range(int(side) + 1) for side in sides))
    sites = np.array([(x, y) for x, y in grid if all((x - a) ** 2 + (y - b) ** 2 >= r for a, _, b, _, r in holes)])
    near = ((sites[:, None] - sites) ** 2).sum(axis=2) <= record

    def fill(candidates):
        chosen, left = [], np.array(candidates)
        while len(left):
            chosen.append(left[0])
            left = left[~near[left[0], left]]
        return chosen

    best = _drop_and_refill(list(range(len(sites))), fill, count, 5 * tries // len(sites))
    return _returning(sites[best[:count]].tolist())


def _points_in_cube(statement, tries):
    """Annealing from random points: one that is too near another may have a coordinate changed."""
    if not (given := re.findall(r"(?m)^- ([0-9]+)$", statement)):
        return None
    rng, values = np.random.default_rng(0), np.arange(3 if "0, 1, 2" in statement else 2)
    count, _, record = numbers(statement.rpartition(given[-1])[2])
    points = np.vstack([[[*map(int, each)] for each in given], rng.choice(values, (count, len(given[0])))])
    gaps = np.array([((points - point) ** 2).sum(axis=1) for point in points]) + 10**6 * np.eye(len(points), dtype=int)
    for heat in np.linspace(0.8, 0.3, 20 * tries // (points.size + 1000)) * values[-1] ** 2:
        if not len(crowded := np.flatnonzero(gaps[len(given) :].min(axis=1) <= record)):
            break
        moved = len(given) + rng.choice(crowded)
        after = gaps[moved][:, None] - (points - points[moved]) ** 2 + (points - values[:, None, None]) ** 2
        shortfall = (record + 1 - after).clip(0).sum(axis=1) - rng.gumbel(0, heat, after.shape[::2])
        value, axis = np.unravel_index(shortfall.argmin(), shortfall.shape)
        points[moved, axis] = value
        gaps[moved] = gaps[:, moved] = after[value, :, axis]
    return _returning(points[len(given) :].tolist())


def _search(tries):
    searches = (_distinct_sums, _points_in_plane, _points_in_cube)
    return lambda statement: next(filter(None, (search(statement, tries) for search in searches)), None)


fixed("search: greedy, or a few moves", CODE)(_search(2000))
fixed("search: drop and refill, or annealing", CODE, is_slow=True)(_search(500_000))


def _expression(latex, letter):
    """In x, whichever letter the statement has."""
    text = re.sub(r"\\left|\\right|\\,", " ", latex).replace(f"H_{letter}", " harmonic(x) ")
    text = re.sub(rf"(?<![a-z\\]){letter}(?![a-z])", " x ", text).replace(r"\arctan", r"\atan")
    text = re.sub(r"\\(ln|log|tan|cos)(\^\{?\d\}?)? +x", lambda found: rf"\{found[1]}{found[2] or ''}(x)", text)
    text = re.sub(r"\\binom\{(.*?)\}\{(.*?)\}", r" binomial(\1, \2)", text)
    text = re.sub(r"\^\{(\d+)\}", r"^\1", text).replace("}{", ")/(")
    text = re.sub(r"\\(\w+)\^(\d)", r" \1_\2", text.replace(r"\frac", " ")).translate(str.maketrans("{}\\", "() "))
    functions = {"ln": sympy.log, "log": sympy.log, "tan": sympy.tan}
    powers = {f"{name}_{k}": sympy.Lambda(_X, each(_X) ** k) for name, each in functions.items() for k in range(2, 10)}
    rules = (*standard_transformations, convert_xor, implicit_multiplication)
    return parse_expr(text, {"x": _X, "e": sympy.E, **powers}, rules)


def _summand(statement):
    found = re.search(r"\\sum_\{(\w)=1\}\^\{\\infty\} (.*?)\.?\$\$", statement)
    return found and _expression(found[2], found[1])


def _integral(statement):
    """The integrand and its limits."""
    found = re.search(r"\\int_(\d)\^(\S+) (.*) d(\w)\.?\$\$", statement)
    ends = {r"{\infty}": "mp.inf", r"{\pi/4}": "mp.pi / 4"}
    return found and (_expression(found[3], found[4]), f"[{found[1]}, {ends.get(found[2], found[2])}]")


def _exact(number):
    return str(number) if number.is_integer else f"(mp.mpf({number.p}) / {number.q})"


def _geometric_parts(statement):
    """The z and the rational function R of a sum of z^n R(n), or None."""
    if (summand := _summand(statement)) is None or summand.has(sympy.harmonic, sympy.binomial):
        return None
    geometric = sympy.Mul(*(each for each in sympy.Mul.make_args(summand) if each.is_Pow and each.exp.has(_X)))
    return geometric.subs(_X, 1), summand / geometric


@fixed("restated: a call of nsum or quad", CODE)
def numerical(statement):
    def function(expression):
        return "lambda x: " + re.sub(r"([a-z]{3,})\(", r"mp.\1(", str(expression))

    if (summand := _summand(statement)) is not None:
        return _returning(f"mp.nsum({function(summand)}, [1, mp.inf])")
    return (found := _integral(statement)) and _returning(f"mp.quad({function(found[0])}, {found[1]})")


@fixed("restated: the series as pFq", CODE)
def hypergeometric(statement):
    """The factors of the denominator are the parameters, and the numerator is spread over the (r)_k / k!."""
    if not (parts := _geometric_parts(statement)):
        return None
    ratio, (above, below) = parts[0], sympy.fraction(parts[1])
    starts = [1 - root for root, order in sympy.roots(below, _X).items() for _ in range(order)]
    upper, lower = (", ".join(f'mp.mpf("{start + step}")' for start in starts) for step in (0, 1))
    terms, rest = [], sympy.Poly(above, _X)
    while not rest.is_zero:
        degree = rest.degree()
        terms.append(f"{rest.LC() * factorial(degree)} * f({degree + 1})")
        rest -= sympy.Poly(rest.LC() * prod(_X + k for k in range(degree)), _X)
    series = f"lambda r: mp.hyper([r, {upper}], [{lower}], {_exact(ratio)})"
    return _returning(f"({' + '.join(terms)}) * {_exact(ratio / below.subs(_X, 1))}") + f"\nf = {series}\n"


@fixed("restated: a polygamma or Lerch value for each pole", CODE)
def by_poles(statement):
    if not (parts := _geometric_parts(statement)):
        return None
    ratio, terms = parts[0], []
    for fraction in sympy.Add.make_args(sympy.apart(parts[1], _X)):
        ((pole, order),) = sympy.roots(sympy.denom(fraction), _X).items()
        weight, start = sympy.cancel(fraction * (_X - pole) ** order), _exact(1 - pole)
        if ratio == 1:
            terms.append(f"{_exact(weight * (-1) ** order / factorial(order - 1))} * mp.psi({order - 1}, {start})")
        else:
            terms.append(f"{_exact(weight * ratio)} * mp.lerchphi({_exact(ratio)}, {order}, {start})")
    return _returning(" + ".join(terms))


@fixed("restated: a Hurwitz series for each monomial", CODE)
def by_monomials(statement):
    """For a polynomial times a power of ln x, over 1 - x^q."""
    if not (found := _integral(statement)) or found[1] != "[0, 1]":
        return None
    rational, power = found[0].as_coeff_exponent(sympy.log(_X))
    for period in (1, 2, 4):
        if (above := sympy.cancel(rational * (1 - _X**period))).is_polynomial(_X):
            pairs = sympy.Poly(above, _X).terms()
            total = " + ".join(f"{c} * mp.zeta({power + 1}, mp.mpf({j + 1}) / {period})" for (j,), c in pairs)
            return _returning(f"({total}) * {(-1) ** power * factorial(power)} / {period ** (power + 1)}")
    return None
