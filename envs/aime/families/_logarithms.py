"""Systems of logarithms, changes of base, and integers counted by their logarithms."""

from fractions import Fraction
from itertools import product
from math import gcd, isqrt

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Surd, add, derivative, evaluate, multiply, nonzero
from ._templated import Kind, Problem, TemplatedFamily, linear, plus, raised, series


class Logarithms(TemplatedFamily):
    """Equations in logarithms that turn into algebra after a change of base, and counts of integer solutions.

    The levels go from linear systems to unknown bases, floors of logarithms, a constrained minimum, a symmetric system
    in three unknowns, and pairs of integers with a rational logarithm.
    """

    name = "logarithms"

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_linear_system, _change_of_base),
            2: (_quadratic, _inequality),
            3: (_unknown_bases, _equal_floors, _sum_of_floors),
            4: (_reciprocal_pair, _constrained_minimum),
            5: (_symmetric_system, _rational_logarithms),
        }


def _linear_system(rng: Rng) -> Problem | None:
    base = rng.choice((2, 3, 5))
    (i, a, b), (j, c, d), (k, e, f) = ((rng.integer(1, 3), rng.integer(1, 4), nonzero(rng, 3)) for _ in range(3))
    u, v, determinant = rng.integer(2, 30), nonzero(rng, 24), a * d - b * c
    if not determinant or a * f == b * e or c * f == d * e:
        return None
    value = Fraction(e * (i * u * d - j * v * b) + f * (a * j * v - c * i * u), determinant * k)
    facts = f"${_log(base**i, latex.monomial('xy', (a, b)))} = {u}$ and "
    facts += f"${_log(base**j, latex.monomial('xy', (c, d)))} = {v}$"
    setting = (
        f"<<Positive reals $x$ and $y$ <<satisfy;;are chosen so that>> {facts};;Suppose $x, y > 0$, with {facts}>>."
    )
    return Problem(setting, f"${_log(base**k, latex.monomial('xy', (e, f)))}$", value, 1, least=20)


def _change_of_base(rng: Rng) -> Problem | None:
    first, second = (Fraction(rng.integer(2, 12), rng.integer(1, 5)) for _ in range(2))
    i, j, k, m = (rng.integer(1, 4) for _ in range(4))
    if 1 in (first, second):
        return None
    facts = f"${_log('a', 'b')} = {latex.number(first)}$ and ${_log('b', 'c')} = {latex.number(second)}$"
    setting = f"<<Real numbers $a, b, c > 1$ have {facts};;It is known that {facts} for certain reals $a, b, c > 1$>>."
    wanted = _log(latex.monomial("ab", (i, j)), latex.monomial("ac", (k, m)))
    return Problem(setting, f"${wanted}$", (k + m * first * second) / (i + j * first), 1, least=30)


def _quadratic(rng: Rng) -> Problem | None:
    base, (i, j) = rng.choice((2, 3)), rng.sample((1, 2, 3), 2)
    u, v, c, m = nonzero(rng, 5), nonzero(rng, 4), nonzero(rng, 15), rng.integer(1, 3)
    total, times = -u - Fraction(v, m), Fraction(u * v - c * i * j, m)
    if total**2 <= 4 * times or not times:
        return None
    equation = rf"${_log(base**i, _scaled(base, u, 1))} \cdot {_log(base**j, _scaled(base, v, m))} = {c}$"
    setting = f"<<The equation {equation} has two positive solutions, $r$ and $s$;;"
    setting += f"Two positive values of $x$, called $r$ and $s$, make {equation} true>>."
    phrase, value = rng.choice(
        (
            (f"{_log('r', 's')} + {_log('s', 'r')}", total**2 / times - 2),
            (f"({_log(base, 'r')})^2 + ({_log(base, 's')})^2", total**2 - 2 * times),
            (f"{_log('r', base)} + {_log('s', base)}", total / times),
        )
    )
    return Problem(setting, f"${phrase}$", value, 2)


def _inequality(rng: Rng) -> Problem:
    """With t = n - start, it says that t > 0 and t^2 < slope t + rest, or at most that."""
    base, shift = rng.choice(((2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (4, 1), (5, 1), (6, 1), (7, 1)))
    start, p, q, strict = nonzero(rng, 30), rng.integer(1, 12), rng.integer(1, 99), rng.integer(0, 1)
    q += max(0, -p * start)
    slope, rest = base ** (2 * shift) * p, base ** (2 * shift) * (p * start + q)
    count = (slope + isqrt(slope**2 + 4 * (rest - strict))) // 2
    relation = "<" if strict else r"\le"
    shown = f"${_log(base, plus('n', -start))} {relation} {shift} + {_log(base**2, linear(p, q, 'n'))}$"
    setting = f"<<Consider the inequality {shown};;Both sides of {shown} are defined only for some $n$>>."
    return Problem(setting, "the number of integers $n$ that <<satisfy the inequality;;make it true>>", count, 2)


def _unknown_bases(rng: Rng) -> Problem | None:
    base, (i, j), c = rng.choice((2, 3, 5)), rng.sample(range(-3, 4), 2), nonzero(rng, 6)
    (u, m), (v, n) = ((rng.integer(0, 4), rng.integer(0, 3)) for _ in range(2))
    cleared = add(multiply((u, m), (j, 1)), multiply((v, n), (i, 1)), multiply((-c,), (i, 1), (j, 1)))
    if u == m * i or v == n * j or len(cleared) < 3 or cleared[1] ** 2 <= 4 * cleared[0] * cleared[2]:
        return None
    times, total = Fraction(cleared[0], cleared[2]), Fraction(-cleared[1], cleared[2])
    left = " + ".join(
        _log(_scaled(base, k, 1, slash=True), _scaled(base, *top)) for k, top in ((i, (u, m)), (j, (v, n)))
    )
    setting = (
        f"<<There are exactly two real numbers $x$ for which ${left} = {c}$. Call them $u$ and $v$;;"
        f"Let $u$ and $v$ be the two real solutions of ${left} = {c}$>>."
    )
    if rng.integer(0, 1):
        return Problem(
            setting, rf"${_log(base, 'u')} \cdot {_log(base, 'v')} + {_log(base, 'uv')}$", times + total, 3, least=20
        )
    return Problem(setting, f"$({_log(base, 'u/v')})^2$", total**2 - 4 * times, 3)


def _equal_floors(rng: Rng) -> Problem | None:
    small, large = rng.choice(((2, 3), (2, 4), (2, 5), (3, 4), (3, 5), (3, 6), (3, 7), (4, 6), (4, 7), (5, 8), (5, 10)))
    p, q = rng.integer(1, 9), rng.integer(2, 150)
    count, low, high, spans = 0, 1, 1, 0
    while high * p < low * small * q:  # low and high are the same power of the two bases
        first = max(-(-low // p), -(-high // q))
        found = max(0, min(-(-low * small // p), -(-high * large // q)) - first)
        count, spans, low, high = count + found, spans + (found > 0), low * small, high * large
    if spans < 2 or high > 10**5:
        return None
    sides = (rf"\lfloor {_log(base, linear(k, 0, 'n'))} \rfloor" for base, k in ((small, p), (large, q)))
    equation = f"${' = '.join(sides)}$"
    setting = f"<<Only finitely many positive integers $n$ satisfy;;Let $n$ be a positive integer with>> {equation}"
    setting += r"<<, where $\lfloor t \rfloor$ is the greatest integer not above $t$;;>>."
    return Problem(setting, "the number of <<such;;possible values of>> $n$", count, 3, may_be_large=True, least=25)


def _sum_of_floors(rng: Rng) -> Problem:
    (base, power), factor = rng.choice(((2, 1), (3, 1), (4, 1), (5, 2), (6, 2), (7, 2), (10, 2))), rng.integer(1, 9)
    target, total, n, exponent = 10 * rng.integer(30, 300), 0, 0, 0
    while total <= target:
        n += 1
        while base ** (exponent + 1) <= factor * n**power:
            exponent += 1
        total += exponent
    term = rf"\lfloor {_log(base, latex.monomial('k', (power,), factor))} \rfloor"
    setting = f"<<For a positive integer $n$, put;;Define a running total by>> $S_n = {series('k', 1, 'n', term)}$."
    return Problem(setting, f"the <<least;;first>> $n$ for which $S_n > {target}$", n, 3)


def _reciprocal_pair(rng: Rng) -> Problem | None:
    """The ratio t of the logarithms has p t + q/t = c, and each of its two values gives one pair."""
    base, power, c = rng.choice((2, 3, 5, 6, 7, 10)), rng.integer(2, 24), rng.integer(3, 12)
    p, q, a, b, i, j = rng.integer(1, 3), rng.integer(1, 4), *(rng.integer(1, 4) for _ in range(4))
    resultant = p * a * a + c * a * b + q * b * b
    if c * c <= 4 * p * q or i * b == j * a:
        return None
    value = Fraction(power * (i * (2 * a * p + b * c) + j * (a * c + 2 * b * q)), resultant)
    system = f"${_log('x', latex.power('y', p))} + {_log('y', latex.power('x', q))} = {c}$ and "
    system += f"${latex.monomial('xy', (a, b))} = {raised(base, power)}$"
    setting = (
        f"<<Exactly two pairs $(x, y)$ of positive reals satisfy {system};;The system {system} has two solutions "
        f"in positive real numbers>>. Multiplying together the values of ${latex.monomial('xy', (i, j))}$ "
        "<<at both pairs;;for the two pairs>> gives $T$."
    )
    return Problem(setting, f"${_log(base, 'T')}$", value, 3)


def _constrained_minimum(rng: Rng) -> Problem | None:
    """By Cauchy-Schwarz. Each weight times its exponent is a square, or a square times one shared number."""
    base, power, shared = rng.choice((2, 3)), rng.integer(2, 30), rng.choice((1, 2, 2, 3))
    exponents = [rng.integer(1, 4) for _ in range(3)]
    roots = [(rng.integer(1, 4), rng.choice((1, shared))) for _ in range(3)]
    weights = [Fraction(multiple**2 * under, e) for (multiple, under), e in zip(roots, exponents, strict=True)]
    if any(weight.denominator > 2 or weight > 9 for weight in weights):
        return None
    total = Surd.of(sum(m for m, under in roots if under == 1), sum(m for m, under in roots if under > 1), shared)
    terms = (
        _log(latex.power(name, weight.denominator), base**weight.numerator)
        for name, weight in zip("xyz", weights, strict=True)
    )
    fact = f"${latex.monomial('xyz', exponents)} = {raised(base, power)}$"
    setting = f"<<Three real numbers $x, y, z > 1$ vary subject to {fact};;Let {fact} for reals $x, y, z > 1$>>."
    phrase = f"the <<least possible;;minimum;;smallest>> value of ${' + '.join(terms)}$"
    return Problem(setting, phrase, total * total / Surd.of(power), 3)


def _symmetric_system(rng: Rng) -> Problem | None:
    """The three logarithms are the roots of a cubic, whose coefficients the equations give in turn."""
    base, e1, e2, e3 = rng.choice((2, 3, 5, 10)), rng.integer(2, 12), nonzero(rng, 24), nonzero(rng, 15)
    cubic, shift = (-e3, e2, -e1, 1), rng.integer(0, 2)
    if (e1 * e2) ** 2 - 4 * e2**3 - 4 * e1**3 * e3 + 18 * e1 * e2 * e3 <= 27 * e3**2 or not evaluate(cubic, e1):
        return None
    turns = (("x", "y", "z"), ("y", "z", "x"), ("z", "x", "y"))
    second = rng.choice(
        (
            "".join(raised(x, _log(base, y)) for x, y, _ in turns) + f" = {raised(base, e2)}",
            "".join(raised(x, _log(base, x)) for x, _, _ in turns) + f" = {raised(base, e1 * e1 - 2 * e2)}",
        )
    )
    third = " + ".join(_log(x, y + z) for x, y, z in turns) + f" = {latex.number(Fraction(e1 * e2, e3) - 3)}"
    facts = latex.listing([f"$xyz = {raised(base, e1)}$", f"${second}$", f"${third}$"])
    wanted = " + ".join(_log(y + z, linear(base**shift, 0, x)) for x, y, z in turns)
    value = Fraction((e1 + shift) * evaluate(derivative(cubic), e1), evaluate(cubic, e1)) - 3
    opening = "<<Positive numbers $x, y, z$, none equal to $1$, satisfy;;Suppose that $x, y, z > 0$ solve the system>>"
    return Problem(f"{opening} {facts}.", f"${wanted}$", value, 4)


def _rational_logarithms(rng: Rng) -> Problem | None:
    """The two integers are coprime powers of one integer, and the inequality bounds the ratio of the exponents."""
    most_a, most_b, p, q = rng.integer(60, 800), rng.integer(200, 2500), rng.integer(1, 3), rng.integer(1, 6)
    c = p + q + rng.integer(1, 3)
    roots_a, roots_b = _whole_roots(most_a), _whole_roots(most_b)
    count = sum(
        min(a, b) - 1
        for (i, a), (j, b) in product(enumerate(roots_a, 1), enumerate(roots_b, 1))
        if gcd(i, j) == 1 and p * j * j + q * i * i < c * i * j
    )
    left = latex.signed_sum([(p, _log("a", "b")), (q, _log("b", "a"))])
    bounds = rf"$2 \le a \le {most_a}$ and $2 \le b \le {most_b}$"
    setting = (
        rf"<<Integers $a$ and $b$ with {bounds} are such that $\log_a b$ is rational and ${left} < {c}$;;"
        rf"Choose integers {bounds} so that ${left} < {c}$ and $\log_a b$ is a rational number>>."
    )
    return Problem(setting, "the number of <<such;;possible>> ordered pairs $(a, b)$", count, 4)


def _whole_roots(number: int) -> list[int]:
    """The first, second and further roots, rounded down, while they are above 1."""
    roots = [number, isqrt(number)]
    while 2 ** (index := len(roots) + 1) <= number:
        roots.append(next(root for root in range(roots[-1], 1, -1) if root**index <= number))
    return roots


def _log(base: object, argument: object) -> str:
    shown = str(argument)
    is_plain = shown.startswith(r"\frac") or shown.isdigit() or len(shown) == 1
    shown = f" {shown}" if is_plain else f"({shown})"
    return rf"\log_{base}{shown}" if len(str(base)) == 1 else rf"\log_{{{base}}}{shown}"


def _scaled(base: int, exponent: int, power: int, slash: bool = False) -> str:
    """A power of the base times a power of x."""
    if exponent >= 0:
        return latex.monomial("x", (power,), base**exponent)
    return f"x/{base**-exponent}" if slash else latex.fraction(latex.power("x", power), base**-exponent)
