"""Cycles of substitutions, Cauchy-like equations, polynomial identities and recursive definitions."""

from fractions import Fraction
from math import gcd, prod

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Polynomial, Rational, Surd, add, evaluate, multiply, nonzero
from ._templated import Kind, Problem, TemplatedFamily, composed, linear, plus, series


class FunctionalEquations(TemplatedFamily):
    """A function is known only by an identity: a cycle of substitutions, an equation like Cauchy's, or a recursion.

    The levels go from one swap to longer cycles, polynomial identities and interpolation, and end with problems in
    which the function must be found before it is minimised or summed.
    """

    name = "functional_equations"

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_swap, _nearly_additive),
            2: (_cycle_of_three, _polynomial_identity),
            3: (_cubic_cauchy, _sum_of_recursion),
            4: (_interpolation, _level_set_of_recursion),
            5: (_two_swaps, _second_difference),
        }


def _swap(rng: Rng) -> Problem | None:
    c, point, by_division = rng.integer(1, 24), nonzero(rng, 9), rng.integer(0, 1)
    inner = latex.fraction(c, "x") if by_division else f"{c} - x"
    right = (rng.integer(-9, 9), nonzero(rng, 9), *[1] * (rng.integer(0, 1) > by_division))
    where = "<<every nonzero real $x$;;all real $x \\ne 0$>>" if by_division else "<<every real $x$;;all real $x$>>"
    return _cycle(rng, [point, Fraction(c, point) if by_division else c - point], inner, right, where)


def _cycle_of_three(rng: Rng) -> Problem | None:
    """The map is 1/(1 - u), where x = shift + scale u."""
    shift, scale, point = rng.integer(-4, 4), nonzero(rng, 4), nonzero(rng, 9)
    pole = shift + scale
    if point in (shift, pole):
        return None
    second = shift + Fraction(scale**2, pole - point)
    inner = latex.fraction(linear(shift, -shift * pole - scale**2, "x"), plus("x", -pole))
    where = f"<<every real $x$ other than ${pole}$;;all real $x \\ne {pole}$>>"
    orbit: list[Rational] = [point, second, shift + scale**2 / (pole - second)]
    return _cycle(rng, orbit, inner, (rng.integer(-9, 9), nonzero(rng, 9)), where)


def _cycle(rng: Rng, orbit: list[Rational], inner: str, right: Polynomial, where: str) -> Problem | None:
    a, b, length = rng.integer(1, 4), nonzero(rng, 5 - len(orbit)), len(orbit)
    if a**length == (-b) ** length or orbit[0] == orbit[1]:
        return None
    total = sum(a ** (length - 1 - k) * (-b) ** k * evaluate(right, x) for k, x in enumerate(orbit))
    equation = f"${latex.signed_sum([(a, 'f(x)'), (b, _call(inner))])} = {latex.polynomial(right, 'x')}$"
    setting = (
        f"<<A <<real-valued ;;>>function $f$ <<satisfies;;obeys>> {equation} for {where};;For {where}, the function "
        f"$f$ has the property that {equation};;Suppose $f$ is a function for which {equation} holds for {where}>>."
    )
    return Problem(setting, f"$f({orbit[0]})$", Fraction(total, a**length - (-b) ** length), length - 1)


def _nearly_additive(rng: Rng) -> Problem | None:
    return _cauchy(rng, 0, rng.integer(1, 2), rng.integer(4, 20), "integers")


def _cubic_cauchy(rng: Rng) -> Problem | None:
    wanted = Fraction(nonzero(rng, 9), rng.integer(2, 4))
    return None if wanted.denominator == 1 else _cauchy(rng, nonzero(rng, 6), rng.integer(2, 5), wanted, "rationals")


def _cauchy(rng: Rng, cubic: int, known: int, wanted: Rational, domain: str) -> Problem:
    mixed, constant, given = nonzero(rng, 8), rng.integer(-9, 9), nonzero(rng, 40)

    def particular(x: Rational) -> Fraction:
        return Fraction(cubic, 3) * x**3 + Fraction(mixed, 2) * x**2 - constant

    right = latex.signed_sum([(1, "f(x) + f(y)"), (cubic, "xy(x + y)"), (mixed, "xy"), (constant, "")])
    setting = (
        f"<<A function $f$ on the {domain} has $f({known}) = {given}$, and $f(x + y) = {right}$ for all $x$ and $y$;;"
        f"Whenever $x$ and $y$ are {domain}, a function $f$ obeys $f(x + y) = {right}$. <<In addition;;Also>>, "
        f"$f({known}) = {given}$>>."
    )
    value = particular(wanted) + (given - particular(known)) * wanted / known
    return Problem(setting, f"${_call(latex.number(wanted))}$", value, 3 if cubic else 1)


def _polynomial_identity(rng: Rng) -> Problem | None:
    """The weight is never minus a power of the slope, so no other polynomial fits."""
    slope, weight = rng.choice(((1, 1), (1, 2), (1, -2), (1, 3), (2, 1), (2, -3), (-1, 2), (-1, -2), (3, -2)))
    hidden = (*(rng.integer(-9, 9) for _ in range(rng.integer(2, 3))), rng.integer(1, 3))
    first, second, point = (nonzero(rng, 3), slope), (rng.integer(-2, 2), 1), nonzero(rng, 12)
    if first == second:
        return None
    left = latex.signed_sum((k, f"P({latex.polynomial(inner, 'x')})") for k, inner in ((1, first), (weight, second)))
    right = latex.polynomial(add(composed(hidden, first), multiply((weight,), composed(hidden, second))), "x")
    setting = (
        f"<<Let $P$ be the polynomial for which ${left} = {right}$ is an identity;;"
        f"A polynomial $P$ makes ${left} = {right}$ true for every $x$>>."
    )
    return Problem(setting, f"$P({point})$", evaluate(hidden, point), 2)


def _recursion(first: int, factor: int, steps: list[int], last: int) -> tuple[str, list[int]]:
    """The definition of f(bn + r) by f(n), and its values from 1 to `last`."""
    radix, values = len(steps), [0, first]
    for n in range(2, last + 1):
        values.append(factor * values[n // radix] + steps[n % radix])
    rules = [f"$f({linear(radix, r, 'n')}) = {linear(factor, step, 'f(n)')}$" for r, step in enumerate(steps)]
    setting = (
        rf"<<Define $f$ on the positive integers by $f(1) = {first}$ and, for $n \ge 1$, {latex.listing(rules)};;A "
        f"function $f$ has $f(1) = {first}$, and the rules {latex.listing(rules)} give it a value at each positive "
        "integer>>."
    )
    return setting, values[1:]


def _sum_of_recursion(rng: Rng) -> Problem:
    last = rng.integer(40, 200)
    setting, values = _recursion(rng.integer(1, 9), rng.choice((1, 1, -1, 2)), rng.sample(range(-4, 8), 2), last)
    return Problem(setting, f"${series('n', 1, last, 'f(n)')}$", sum(values), 3, may_be_large=True)


def _level_set_of_recursion(rng: Rng) -> Problem | None:
    """f weighs the binary digits, so the count is a sum of binomial coefficients."""
    last, steps = rng.integer(600, 4000), [nonzero(rng, 5), nonzero(rng, 5)]
    if steps[0] == steps[1]:
        return None
    setting, values = _recursion(rng.integer(1, 9), 1, steps, last)
    level = rng.choice(values)
    phrase = rf"the number of <<positive integers;;values>> $n \le {last}$ with $f(n) = {level}$"
    return Problem(setting, phrase, values.count(level), 3, least=30)


def _interpolation(rng: Rng) -> Problem | None:
    """Denominator times P, less numerator, vanishes at the nodes, and the poles fix its remaining linear factor."""
    degree, first, top = rng.integer(3, 6), rng.integer(0, 3), (nonzero(rng, 12), rng.integer(0, 6))
    nodes = range(first, first + degree + 1)
    outside = (first - 3, first - 2, first - 1, nodes[-1] + 1, nodes[-1] + 2, nodes[-1] + 3)
    point, u, v = rng.sample(outside, 3)
    if not evaluate(top, u) or not evaluate(top, v):
        return None
    at_point, at_u, at_v = (prod(x - node for node in nodes) for x in (point, u, v))
    line = Fraction(evaluate(top, u) * (point - v), at_u) - Fraction(evaluate(top, v) * (point - u), at_v)
    if evaluate(top, u) * at_v == evaluate(top, v) * at_u:  # the degree would be lower
        return None
    value = (evaluate(top, point) - line * at_point / (u - v)) / ((point - u) * (point - v))
    shown = latex.fraction(linear(top[1], top[0], "k"), latex.polynomial(multiply((-u, 1), (-v, 1)), "k"))
    setting = (
        f"<<A polynomial $P$ of degree ${degree}$ <<has;;takes the values>> $P(k) = {shown}$ for each integer $k$ from "
        f"${first}$ to ${nodes[-1]}$;;Let $P$ be a polynomial whose degree is ${degree}$. "
        f"For all integers $k$ from ${first}$ to ${nodes[-1]}$, $P(k) = {shown}$>>."
    )
    return Problem(setting, f"$P({point})$", value, 3)


def _two_swaps(rng: Rng) -> Problem | None:
    """With u = x - centre, the maps are -u and k/u, and f is slope u + residue/u + level."""
    a, b, c, k, centre = rng.integer(1, 4), nonzero(rng, 3), nonzero(rng, 3), nonzero(rng, 9), rng.integer(-3, 3)
    p, q = nonzero(rng, 15), rng.integer(-20, 20)
    if abs(c) in (abs(a + b), abs(a - b)) or c * k * (a - b) >= 0:
        return None
    slope, ratio = Fraction(p * (a - b), (a - b) ** 2 - c * c), Fraction(-c * k, a - b)
    root = Surd.of(0, -2 * slope / ratio.denominator, ratio.numerator * ratio.denominator)
    value = Surd.of(Fraction(q + p * centre, a + b + c)) - root
    inverted = latex.fraction(linear(centre, k - centre**2, "x"), plus("x", -centre))
    left = latex.signed_sum([(a, "f(x)"), (b, _call(linear(-1, 2 * centre, "x"))), (c, _call(inverted))])
    equation = f"{left} = {linear(p, q, 'x')}"
    setting = (
        f"<<For every real $x \\ne {centre}$, a real-valued function $f$ satisfies ${equation}$.;;"
        f"Let $f$ be a real function such that{latex.display(equation)}whenever $x \\ne {centre}$.>>"
    )
    extreme = "<<least;;minimum>>" if slope > 0 else "<<greatest;;maximum>>"
    return Problem(setting, f"the {extreme} value of $f(x)$ for $x > {centre}$", value, 4)


def _second_difference(rng: Rng) -> Problem | None:
    """The solution is a cubic with equally spaced roots, so the series telescopes."""
    scale, middle, gap, low = rng.integer(1, 3), rng.integer(-2, 6), rng.integer(1, 2), rng.integer(1, 5)
    first, points = low + gap - middle, sorted(rng.sample(range(-4, 7), 2))
    hidden = multiply((scale,), *((middle + side * gap, 1) for side in (-1, 0, 1)))
    a, b = rng.integer(0, 4), rng.integer(1, 12)
    if first < 0 or gcd(a, b) not in (1, b):
        return None
    value = a * sum(Fraction(1, low + j) for j in range(2 * gap))
    value += (b - a * middle) * sum(Fraction(1, (low + j) * (low + j + gap)) for j in range(gap))
    right = latex.signed_sum([(2, "f(x)"), (6 * scale, "xy^2"), (6 * scale * middle, "y^2")])
    facts = " and ".join(f"$f({x}) = {evaluate(hidden, x)}$" for x in points)
    setting = (
        f"<<For all integers $x$ and $y$, a function $f$ satisfies $f(x + y) + f(x - y) = {right}$. It has {facts};;"
        f"Let $f$ be a function with {facts}, such that $f(x + y) + f(x - y) = {right}$ for any two integers $x, y$>>."
    )
    total = series("n", first, None, latex.fraction(linear(a, b, "n"), "f(n)"))
    return Problem(setting, f"${total}$", Fraction(value, 2 * gap * scale), 4)


def _call(argument: str) -> str:
    return rf"f\left({argument}\right)" if r"\frac" in argument else f"f({argument})"
