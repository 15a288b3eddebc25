"""Equations in integers that become a product with a known value, and conditions on gcds, lcms and divisors."""

from collections import Counter
from itertools import product
from math import gcd

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import nonzero
from ._divisibility import divides, product_of
from ._factor_pairs import Hyperbola, Linear, _divisors, _integer_points
from ._templated import Kind, Problem, TemplatedFamily, linear

_LCM = r"\operatorname{lcm}(x, y)"
_GCD = r"\gcd(x, y)"


class FactorPairs(TemplatedFamily):
    """Problems in integers that come down to the ways of splitting one number into two factors.

    The first levels complete a product or a square. Later ones first eliminate an unknown, take out a greatest common
    divisor or pass to the exponents of primes, and keep only the factors that meet a congruence.
    """

    name = "factor_pairs"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_completed_product, _two_squares),
            2: (_square_values, _linear_divisor, _rows),
            3: (_two_fractions, _lcm_and_gcd, _three_unknowns),
            4: (_hyperbola, _integer_roots, _sum_of_gcds),
            5: (_lcm_equation, _scaled_squares, _divisor_counts),
        }


def _points(first: Linear, second: Linear, value: int) -> list[tuple[int, int]]:
    return _integer_points(Hyperbola(first, second, value, False, ""))


def _positive(first: Linear, second: Linear, value: int) -> list[tuple[int, int]]:
    return [point for point in _points(first, second, value) if min(point) > 0]


def _completed_product(rng: Rng) -> Problem | None:
    a, b, value = nonzero(rng, 12), nonzero(rng, 12), rng.integer(24, 400)
    points = _positive((1, 0, b), (0, 1, a), value)
    if not 3 <= len(points) <= 8 or value == a * b:
        return None
    equation = f"${latex.signed_sum([(1, 'xy'), (a, 'x'), (b, 'y')])} = {value - a * b}$"
    setting = f"<<Positive integers $x$ and $y$ satisfy {equation};;The sides $x$ and $y$ of a rectangle are whole "
    setting += f"numbers, and {equation}>>."
    return Problem(setting, "the sum of all possible values of $x$", sum(x for x, _ in points), 1)


def _two_squares(rng: Rng) -> Problem | None:
    more, fewer = rng.integer(20, 400), rng.integer(10, 200)
    roots = [y for x, y in _points((1, 1, 0), (1, -1, 0), more + fewer) if x > 0 and y >= 0]
    if len(roots) < 2 or min(roots) < 2:
        return None
    setting = (
        f"<<Both $n + {more}$ and $n - {fewer}$ are squares of integers;;A <<marching band;;choir;;regiment>> of $n$ "
        f"people could form a solid square if ${more}$ more joined, and also if instead ${fewer}$ left>>."
    )
    return Problem(setting, "the <<least;;smallest>> possible $n$", min(roots) ** 2 + fewer, 1)


def _square_values(rng: Rng) -> Problem | None:
    slope, constant = nonzero(rng, 50), nonzero(rng, 300)
    points = _points((2, 2, slope), (2, -2, slope), slope * slope - 4 * constant)
    roots = {n: abs(y) for n, y in points if n > 0}
    if not 2 <= len(roots) <= 6 or 0 in roots.values():
        return None
    shown = latex.polynomial((constant, slope, 1), "n")
    setting = f"<<For certain positive integers $n$, the number ${shown}$ is a perfect square;;"
    setting += rf"Suppose that $n$ and $\sqrt{{{shown}}}$ are both positive integers>>."
    return Problem(setting, "the sum of <<all such;;the possible values of>> $n$", sum(roots), 2)


def _linear_divisor(rng: Rng) -> Problem | None:
    a, b, c = rng.integer(1, 4), rng.integer(1, 25), rng.integer(2, 200)
    found = [(each - b) // a for each in _divisors(b * b + a * a * c) if each > b and (each - b) % a == 0]
    if gcd(a, b) > 1 or not 3 <= len(found) <= 8:
        return None
    total, share = f"n^2 + {c}", linear(a, b, "n")
    setting = (
        f"<<For a positive integer $n$, <<a pile of ${total}$ marbles can be shared equally among ${share}$ children;;"
        f"{divides(share, total)}>>;;Both $n$ and ${latex.fraction(total, share)}$ are positive integers>>."
    )
    return Problem(setting, "the <<sum;;total>> of the values that $n$ can take", sum(found), 2)


def _rows(rng: Rng) -> Problem | None:
    step, total = rng.integer(2, 9), rng.integer(100, 1500)
    doubled = (2 * total // rows - (rows - 1) * step for rows in _divisors(2 * total) if rows > 2)
    firsts = [each // 2 for each in doubled if each > 0 and each % 2 == 0]
    setting, phrase = rng.choice(
        (
            (
                f"A <<theatre;;lecture hall>> has ${total}$ seats in at least three rows, and each row after the "
                f"first has ${step}$ more seats than the one before it.",
                "the sum of all possible numbers of seats in the first row",
            ),
            (
                f"Three or more positive integers form an arithmetic progression with difference ${step}$ "
                f"and sum ${total}$.",
                "the sum of all possible values of the smallest term",
            ),
        )
    )
    return Problem(setting, phrase, sum(firsts), 2, key=(step, total)) if 2 <= len(firsts) <= 7 else None


def _two_fractions(rng: Rng) -> Problem | None:
    (a, b), top, bottom = rng.sample(range(1, 10), 2), rng.integer(2, 7), rng.integer(8, 45)
    if gcd(top, bottom) > 1 or gcd(a, b, top) > 1:
        return None
    points = _positive((top, 0, -a * bottom), (0, top, -b * bottom), a * b * bottom * bottom)
    if not 3 <= len(points) <= 20:
        return None
    equation = f"${latex.fraction(a, 'x')} + {latex.fraction(b, 'y')} = {latex.fraction(top, bottom)}$"
    setting = f"<<The denominators in {equation} are positive integers;;Solve {equation} in positive integers>>."
    return Problem(setting, "the <<least;;minimum>> possible value of $x + y$", min(map(sum, points)), 3)


def _lcm_and_gcd(rng: Rng) -> Problem | None:
    """The gcd divides the total, and what is left of the lcm splits into coprime parts."""
    weight, total = rng.integer(2, 24), rng.integer(60, 500)
    smaller = [
        common * part
        for common in _divisors(total)
        if (rest := total // common - weight) > 1
        for part in _divisors(rest)
        if part * part < rest and gcd(part, rest // part) == 1
    ]
    if not 4 <= len(smaller) <= 12 or len(_divisors(total)) < 4:
        return None
    setting = (
        f"<<Positive integers $x < y$ have ${_LCM} + {weight}{_GCD} = {total}$;;The least common multiple of two "
        f"positive integers $x < y$, added to ${weight}$ times their greatest common divisor, makes ${total}$>>."
    )
    return Problem(setting, "the sum of $x$ over all such pairs", sum(smaller), 3)


def _three_unknowns(rng: Rng) -> Problem | None:
    """The sum and the difference of the equations both factor."""
    weight, x, y, z = rng.integer(1, 6), rng.integer(2, 45), rng.integer(1, 14), rng.integer(2, 45)
    first, second = x * y + weight * z, y * z + weight * x
    if first == second:
        return None
    totals = []
    for factor in _divisors(first + second):
        if (y := factor - weight) > 0 and y != weight and (first - second) % (y - weight) == 0:
            both, gap = (first + second) // factor, (first - second) // (y - weight)
            if both > abs(gap) and (both - gap) % 2 == 0:
                totals.append(both + y)
    system = f"$xy + {linear(weight, 0, 'z')} = {first}$ and $yz + {linear(weight, 0, 'x')} = {second}$"
    setting = f"<<More than one triple of positive integers has {system};;"
    setting += f"The system {system} is solved in positive integers>>."
    return Problem(setting, "the sum of $x + y + z$ over all solutions", sum(totals), 3) if len(totals) > 1 else None


def _hyperbola(rng: Rng) -> Problem | None:
    first = 1, nonzero(rng, 3), nonzero(rng, 7)
    second = rng.integer(1, 3), nonzero(rng, 3), nonzero(rng, 7)
    if first[1] * second[0] == second[1] or gcd(*second) > 1:
        return None
    curve = Hyperbola(first, second, nonzero(rng, 120), False, "")
    *left, right = curve.coefficients
    if not all(curve.coefficients) or not 4 <= len(points := _integer_points(curve)) <= 10:
        return None
    equation = f"${latex.signed_sum(zip(left, ('x^2', 'xy', 'y^2', 'x', 'y'), strict=True))} = {right}$"
    setting = f"<<The hyperbola {equation} passes through finitely many lattice points;;"
    setting += f"Mark each point with integer coordinates on the curve {equation}>>."
    phrase, measure = rng.choice(
        (
            ("the sum of $x^2$ over these points", lambda x, y: x * x),
            ("the sum of $|x| + |y|$ over these points", lambda x, y: abs(x) + abs(y)),
        )
    )
    return Problem(setting, phrase, sum(measure(*point) for point in points), 4, least=25)


def _integer_roots(rng: Rng) -> Problem | None:
    """Eliminating k from Vieta's formulas leaves an equation in the roots that factors."""
    a, b, c, d = rng.integer(1, 3), nonzero(rng, 9), rng.integer(2, 13), nonzero(rng, 90)
    roots = _points((a, 0, -c), (0, a, -c), a * (a * d - c * b) + c * c)
    found = {(r + s - b) // a for r, s in roots if (r + s - b) % a == 0}
    if not 3 <= len(found) <= 8:
        return None
    shown = f"x^2 - ({linear(a, b, 'k')})x + {linear(c, d, 'k')}"
    setting = f"<<For certain integers $k$, every root of ${shown}$ is an integer;;"
    setting += (
        f"An integer $k$ is chosen so that ${shown}$ factors into linear polynomials with integer coefficients>>."
    )
    return Problem(setting, "the sum of $|k|$ over all such $k$", sum(map(abs, found)), 4, least=25)


def _sum_of_gcds(rng: Rng) -> Problem | None:
    """Euclid's algorithm puts a constant in place of the quadratic, and the terms are sorted by its divisors."""
    a, b, c, last = rng.integer(1, 3), rng.integer(1, 15), rng.integer(2, 60), rng.integer(50, 250)
    constant = b * b + a * a * c
    if gcd(a, b) > 1 or not 4 <= len(_divisors(constant)) <= 8:
        return None
    top, bottom = f"n^2 + {c}", linear(a, b, "n")
    setting = (
        rf"<<Let $g_n = \gcd({top}, {bottom})$;;To put ${latex.fraction(top, bottom)}$ in lowest terms, its numerator "
        "and denominator are both divided by the positive integer $g_n$>>."
    )
    value = sum(gcd(a * n + b, constant) for n in range(1, last + 1))
    return Problem(setting, rf"$g_1 + g_2 + \cdots + g_{{{last}}}$", value, 4)


def _lcm_equation(rng: Rng) -> Problem | None:
    """The gcd divides the constant, and each choice of it leaves a product to complete in coprime parts."""
    a, b, c, constant = rng.integer(1, 7), rng.integer(1, 7), rng.integer(0, 9), rng.integer(2, 35)
    found = [
        common * u
        for common in _divisors(constant)
        for u, v in _positive((1, 0, -b), (0, 1, -a), a * b + c + constant // common)
        if gcd(u, v) == 1
    ]
    if not 4 <= len(found) <= 12 or len(_divisors(constant)) > 4:
        return None
    equation = f"${_LCM} = {latex.signed_sum([(a, 'x'), (b, 'y'), (c, _GCD), (constant, '')])}$"
    opening = "<<Finitely many ordered pairs of positive integers satisfy;;"
    opening += "Consider the pairs $(x, y)$ of positive integers with>>"
    return Problem(f"{opening} {equation}.", "the <<sum;;total>> of $x$ over these pairs", sum(found), 5)


def _scaled_squares(rng: Rng) -> Problem | None:
    """The two factors must agree modulo twice the scale, which is a condition on the exponents of their primes."""
    scale = rng.choice((5, 7))
    odd = sorted(rng.sample([each for each in (3, 5, 7, 11, 13, 17, 19) if each != scale], 2))
    powers = [(2, rng.integer(4, 20)), *((prime, rng.integer(2, 16)) for prime in odd)]
    modulus, ways = 2 * scale, Counter({(1, 1): 1})
    for prime, exponent in powers:
        splits = Counter((prime**k % modulus, prime ** (exponent - k) % modulus) for k in range(exponent + 1))
        before, ways = ways, Counter()
        for (u, v), (s, t) in product(before, splits):
            ways[u * s % modulus, v * t % modulus] += before[u, v] * splits[s, t]
    count = sum(each for (u, v), each in ways.items() if u == v) // 2  # rounding down drops y = 0
    setting = (
        f"<<Positive integers $x$ and $y$ satisfy $x^2 - {scale**2}y^2 = {product_of(powers)}$;;From a square sheet of "
        f"integer side $x$, ${scale**2}$ squares of one positive integer side $y$ are cut, which leaves an area of "
        f"${product_of(powers)}$>>."
    )
    return Problem(setting, "the number of possible pairs $(x, y)$", count, 5, least=25)


def _divisor_counts(rng: Rng) -> Problem | None:
    """With x and y one more than the exponents in n, it says that u(x + i)(y + j) = v(x + k)(y + m)."""
    (p, q), u, gap = sorted(rng.sample((2, 3, 5, 7), 2)), rng.integer(1, 5), rng.integer(1, 2)
    v, i, j, k, m = u + gap, rng.integer(2, 9), rng.integer(2, 9), rng.integer(0, 2), rng.integer(0, 2)
    of_x, of_y = v * m - u * j, v * k - u * i
    points = _positive((gap, 0, of_y), (0, gap, of_x), of_x * of_y - gap * (v * k * m - u * i * j))
    if gcd(u, v) > 1 or not 3 <= len(points) <= 8:
        return None
    left = linear(u, 0, rf"d({product_of(((p, i), (q, j)))} \cdot n)")
    setting = (
        "<<Write $d(t)$ for the number of positive divisors of $t$;;Let $d(t)$ count the positive divisors of $t$>>. A "
        f"positive integer $n$ has no prime factor other than ${p}$ and ${q}$, though it may lack either, and "
        f"${left} = {v}d({linear(p**k * q**m, 0, 'n')})$."
    )
    return Problem(setting, "the sum of $d(n)$ over all such $n$", sum(x * y for x, y in points), 5)
