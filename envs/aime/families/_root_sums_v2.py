"""Functions of a polynomial's roots, found without the roots."""

from fractions import Fraction

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Polynomial, Rational, Surd, derivative, evaluate, multiply, nonzero
from ._root_sums import _has_repeated_root, _power_sums
from ._templated import Kind, Problem, TemplatedFamily, composed, linear, plus, series

_NAMES = "rst"


class RootSums(TemplatedFamily):
    """A function of a polynomial's roots, found from the coefficients without solving for the roots.

    The levels go from Vieta's formulas to a missing coefficient, partial fractions, a polynomial known by its values
    at the roots, the resolvent of a quartic, and cyclic sums that need the discriminant.
    """

    name = "root_sums"
    version = 2

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_quadratic, _cubic_product),
            2: (_cubic_sum, _product_of_squares),
            3: (_missing_constant, _roots_in_progression),
            4: (_partial_fractions, _values_at_roots),
            5: (_resolvent, _cyclic_sum),
        }


def _quadratic(rng: Rng) -> Problem | None:
    a, b, c, k = rng.integer(1, 5), nonzero(rng, 15), nonzero(rng, 15), nonzero(rng, 6)
    total, times = Fraction(-b, a), Fraction(c, a)
    if b * b == 4 * a * c:
        return None
    squares = total**2 - 2 * times
    phrase, value = rng.choice(
        (
            (
                f"{latex.fraction(plus('u', k), 'v')} + {latex.fraction(plus('v', k), 'u')}",
                (squares + k * total) / times,
            ),
            (f"({plus('u^2', k)})({plus('v^2', k)})", times**2 + k * squares + k * k),
            (f"u^2({plus('u', k)}) + v^2({plus('v', k)})", total * (squares - times) + k * squares),
        )
    )
    return Problem(_roots_of((c, b, a), "$u$ and $v$"), f"${phrase}$", value, 1)


def _cubic_product(rng: Rng) -> Problem | None:
    cubic, k = _monic(rng, 3, 12), nonzero(rng, 7)
    if not cubic:
        return None
    factor, value = rng.choice((("X", -evaluate(cubic, -k)), ("X + Y", evaluate(cubic, k - cubic[2]))))
    return Problem(_roots_of(cubic), f"${_cyclic(f'({plus(factor, k)})', '')}$", value, 1)


def _cubic_sum(rng: Rng) -> Problem | None:
    cubic = _monic(rng, 3, 9)
    wanted = cubic and _symmetric_sum(rng, cubic)
    return Problem(_roots_of(cubic), *wanted, 2) if cubic and wanted else None


def _product_of_squares(rng: Rng) -> Problem | None:
    degree, k = rng.integer(3, 5), nonzero(rng, 5)
    if not (polynomial := _monic(rng, degree, 6)):
        return None
    value = evaluate(polynomial[::2], -k) ** 2 + k * evaluate(polynomial[1::2], -k) ** 2
    phrase = rf"$\prod_{{j=1}}^{{{degree}}} ({plus('x_j^2', k)})$"
    return Problem(_roots_of(polynomial, _indexed(degree)), phrase, value, 2, may_be_large=True)


def _missing_constant(rng: Rng) -> Problem | None:
    cubic, k = _monic(rng, 3, 9), nonzero(rng, 4)
    if not cubic or not (wanted := _symmetric_sum(rng, cubic)) or not evaluate(derivative(cubic), -k):
        return None
    conditions: tuple[tuple[str, Rational], ...] = (
        (_cyclic("X^4"), _power_sums(cubic, 5)[4]),
        (_cyclic("X^2Y^2"), cubic[1] ** 2 - 2 * cubic[0] * cubic[2]),
        (_cyclic("XY(X + Y)"), 3 * cubic[0] - cubic[1] * cubic[2]),
        (_cyclic(latex.fraction(1, plus("X", k))), _reciprocals(cubic, k)),
    )
    left, right = rng.choice(conditions)
    shown, fact = latex.polynomial((0, *cubic[1:]), "x"), f"${left} = {latex.number(right)}$"
    setting = (
        f"<<For a certain real number $c$, the complex roots $r, s, t$ of ${shown} + c$ satisfy {fact};;"
        f"The constant term of ${shown} + c$ is a real number chosen so that its complex zeros $r, s, t$ have {fact}>>."
    )
    return Problem(setting, *wanted, 3)


def _roots_in_progression(rng: Rng) -> Problem | None:
    middle, others, spread = nonzero(rng, 6), nonzero(rng, 15), rng.integer(2, 40)
    if rng.integer(0, 1):
        kind, cubic = "an arithmetic", multiply((-middle, 1), (middle**2 - spread, -2 * middle, 1))
        shown = f"{latex.polynomial((0, *cubic[1:]), 'x')} + c"
    else:
        kind, cubic = "a geometric", multiply((-middle, 1), (middle**2, -others, 1))
        shown = plus(f"{latex.polynomial((0, 0, *cubic[2:]), 'x')} + cx", cubic[0])
        if abs(others) <= 2 * abs(middle):
            return None
    setting = (
        f"<<The real roots $r, s, t$ of ${shown}$ form {kind} progression;;"
        f"A constant $c$ is such that ${shown}$ has three real zeros $r, s, t$ in {kind.split()[1]} progression>>."
    )
    wanted = _symmetric_sum(rng, cubic)
    return Problem(setting, *wanted, 3) if wanted else None


def _partial_fractions(rng: Rng) -> Problem | None:
    degree, a, b, top = rng.integer(4, 5), nonzero(rng, 3), rng.integer(-2, 2), (nonzero(rng, 6), rng.integer(0, 3))
    at_a, at_b = evaluate(top, -a), evaluate(top, -b)
    if not (at_a and at_b) or not (polynomial := _monic(rng, degree, 4)):
        return None
    first = _reciprocals(polynomial, a)
    if a == b:
        bend = Fraction(evaluate(derivative(derivative(polynomial)), -a), evaluate(polynomial, -a))
        value = top[1] * first + at_a * (first**2 - bend)
    else:
        value = (at_a * first - at_b * _reciprocals(polynomial, b)) / (b - a)
    term = latex.fraction(linear(top[1], top[0], "x_j"), latex.polynomial(multiply((a, 1), (b, 1)), "x_j"))
    return Problem(_roots_of(polynomial, _indexed(degree)), f"${series('j', 1, degree, term)}$", value, 3)


def _values_at_roots(rng: Rng) -> Problem | None:
    """Each numerator is a polynomial in the remaining root, and (x + k) Q less that is a multiple of the cubic."""
    cubic, k, point = _monic(rng, 3, 6), nonzero(rng, 3), rng.integer(-4, 5)
    if not cubic or point == -k:
        return None
    _, b, a, _ = cubic
    shown, top = rng.choice((("YZ", (b, a, 1)), ("Y + Z", (-a, -1)), ("Y^2 + Z^2", (a * a - 2 * b, 0, -1))))
    multiple = point + k - Fraction(evaluate(top, -k), evaluate(cubic, -k))
    value = (evaluate(top, point) + multiple * evaluate(cubic, point)) / (point + k)
    facts = latex.listing(_cyclic(f"$Q(X) = {latex.fraction(shown, plus('X', k))}$", ";").split(";"))
    setting = (
        f"{_roots_of(cubic)} <<A monic cubic $Q$ has;;Let $Q$ be the monic polynomial of degree three with>> {facts}."
    )
    return Problem(setting, f"$Q({point})$", value, 3)


def _resolvent(rng: Rng) -> Problem | None:
    """The three ways to pair the roots give the roots ab + cd of a cubic."""
    quartic, k = _monic(rng, 4, 6), rng.integer(-5, 5)
    if not quartic:
        return None
    e, d, c, b, _ = quartic
    resolvent: Polynomial = (4 * c * e - b * b * e - d * d, b * d - 4 * e, -c, 1)
    pairing = "aX + YZ"
    if rng.integer(0, 1):
        pairing, resolvent = "(a + X)(Y + Z)", multiply((-1,), composed(resolvent, (c, -1)))
    if not evaluate(resolvent, -k):
        return None
    wanted = _cyclic(latex.fraction(1, plus(pairing, k)), names="bcd")
    return Problem(_roots_of(quartic, "$a, b, c, d$"), f"${wanted}$", _reciprocals(resolvent, k), 4)


def _cyclic_sum(rng: Rng) -> Problem | None:
    """The sum and its mirror image add up to a symmetric function, and differ by the root of the discriminant."""
    shifted, k, side = (
        (nonzero(rng, 7), rng.integer(-12, 6), nonzero(rng, 7), 1),
        rng.integer(-3, 3),
        rng.choice((1, -1)),
    )
    c, b, a, _ = shifted
    discriminant = (a * b) ** 2 - 4 * b**3 - 4 * a**3 * c + 18 * a * b * c - 27 * c * c
    if discriminant <= 0 or _has_whole_root(shifted):
        return None
    cubic, half = composed(shifted, (k, 1)), Fraction(1, 2)
    if rng.integer(0, 2):
        term = latex.fraction(plus("X", k), plus("Y", k))
        value = Surd.of(half * (a * b - 3 * c) / c, -half * side / c, discriminant)
    else:
        term = "X^2Y"
        value = Surd.of(half * (3 * cubic[0] - cubic[1] * cubic[2]), -half * side, discriminant)
    shown, order = latex.polynomial(cubic, "x"), (" < " if side > 0 else " > ").join(_NAMES)
    setting = (
        f"<<The cubic ${shown}$ has real roots ${order}$;;Label the three real zeros of ${shown}$ so that ${order}$>>."
    )
    return Problem(setting, f"${_cyclic(term)}$", value, 4)


def _symmetric_sum(rng: Rng, cubic: Polynomial) -> tuple[str, Rational] | None:
    """A sum over the roots of a monic cubic that depends on all its coefficients, and its value."""
    j, k, shape = rng.integer(-4, 4), nonzero(rng, 5), rng.integer(0, 2)
    if shape == 0:
        power, base = rng.integer(3, 4), plus("X", k)
        return f"${_cyclic(f'({base})^{power}')}$", _power_sums(composed(cubic, (-k, 1)), 5)[power]
    # The sum of two roots is a constant less the third.
    below, sign, pole = ("X", 1, k) if shape == 1 else ("Y + Z", -1, cubic[2] - k)
    if j == pole or not evaluate(cubic, -pole):
        return None
    value = sign * (3 + (j - pole) * _reciprocals(cubic, pole))
    return f"${_cyclic(latex.fraction(plus('X', j), plus(below, k)))}$", value


def _reciprocals(polynomial: Polynomial, shift: int) -> Fraction:
    """The sum of 1/(root + shift)."""
    return Fraction(-evaluate(derivative(polynomial), -shift), evaluate(polynomial, -shift))


def _monic(rng: Rng, degree: int, bound: int) -> Polynomial | None:
    """With distinct irrational roots."""
    polynomial = (nonzero(rng, bound), *(rng.integer(-bound, bound) for _ in range(degree - 2)), nonzero(rng, bound), 1)
    return None if _has_whole_root(polynomial) or (degree > 3 and _has_repeated_root(polynomial)) else polynomial


def _has_whole_root(monic: Polynomial) -> bool:
    return any(not evaluate(monic, x) for x in range(-abs(monic[0]), abs(monic[0]) + 1))


def _cyclic(term: str, joiner: str = " + ", names: str = _NAMES) -> str:
    """X, Y and Z stand for the three names, in each of their turns."""
    return joiner.join(term.translate(str.maketrans("XYZ", names[k:] + names[:k])) for k in range(3))


def _indexed(degree: int) -> str:
    return "$x_1, x_2, x_3$" if degree == 3 else rf"$x_1, \ldots, x_{degree}$"


def _roots_of(polynomial: Polynomial, names: str = "$r$, $s$, and $t$") -> str:
    shown = latex.polynomial(polynomial, "x")
    return (
        f"<<Let {names} be the complex <<roots;;zeros>> of ${shown}$;;"
        f"The equation ${shown} = 0$ has <<complex solutions "
        f"{names};;{names} as its complex roots>>;;Over the complex numbers, ${shown}$ <<vanishes at;;has the roots>> "
        f"{names};;Write {names} for the <<zeros;;roots>>, real or not, of ${shown}$>>."
    )
