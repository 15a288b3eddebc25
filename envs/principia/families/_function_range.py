"""The range of a rational function on an interval. At least one end of the range is an interior extremum."""

from dataclasses import dataclass
from math import floor, gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, Surd, add, derivative, evaluate, multiply, nonzero, real_roots, sign

_LARGEST_RADICAND = 150


@dataclass(frozen=True)
class End:
    point: int | None
    """None at infinity."""
    closed: bool


@dataclass(frozen=True)
class Restriction:
    numerator: Polynomial
    denominator: Polynomial
    """Its real roots are simple, are integers, and lie outside the interval or at its open ends."""
    lower: End
    upper: End


class FunctionRange(Family[Restriction]):
    """The range of a rational function on an interval, with an interior extremum.

    The levels add degree, poles, rays and irrational extrema.
    """

    name = "function_range"

    def draw(self, rng: Rng, level: int) -> Restriction | None:
        numerator, denominator = _FUNCTIONS[level](rng)
        content = gcd(*numerator, *denominator)
        numerator, denominator = (tuple(each // content for each in part) for part in (numerator, denominator))
        poles = [int(root.rational) for root in real_roots(denominator)]
        if any(evaluate(numerator, pole) == 0 for pole in poles):
            return None
        turning = _critical_points(numerator, denominator)
        if not turning or (level == 5 and not 1 < turning[0].radicand <= _LARGEST_RADICAND):
            return None
        inside = rng.choice(turning)
        below = floor(inside)
        ends = []
        for side, nearest in ((-1, below - (inside == Surd.of(below))), (1, below + 1)):
            point = None if level >= 3 and rng.integer(0, 2) == 0 else nearest + side * rng.integer(0, 3)
            reached = [
                pole
                for pole in poles
                if side * nearest <= side * pole and (point is None or side * pole <= side * point)
            ]
            if reached:
                ends.append(End(min(reached) if side == 1 else max(reached), False))
            else:
                ends.append(End(point, point is not None and rng.integer(0, 1) == 1))
        return Restriction(numerator, denominator, *ends)

    def solve(self, parameters: Restriction) -> Solution | None:
        numerator, denominator = parameters.numerator, parameters.denominator
        lower, upper = parameters.lower.point, parameters.upper.point
        extrema = [
            point.value_of(numerator) / point.value_of(denominator)
            for point in _critical_points(numerator, denominator)
            if (lower is None or Surd.of(lower) < point) and (upper is None or point < Surd.of(upper))
        ]
        values, attained, infinities = list(extrema), list(extrema), []
        for side, end in ((-1, parameters.lower), (1, parameters.upper)):
            limit = _limit(parameters, end.point, side)
            if isinstance(limit, int):
                infinities.append(limit)
            else:
                values.append(limit)
                if end.closed:
                    attained.append(limit)
        least = None if -1 in infinities else min(values)
        greatest = None if 1 in infinities else max(values)
        if least not in extrema and greatest not in extrema:
            return None
        if (least, greatest) == (_as_surd(lower), _as_surd(upper)):
            return None  # the statement shows these ends
        return Solution(_interval(least, least in attained, greatest, greatest in attained))

    def state(self, parameters: Restriction, rng: Rng) -> str:
        name, x = rng.choice("ffgh"), rng.choice("xxxt")
        formula = latex.fraction(latex.polynomial(parameters.numerator, x), latex.polynomial(parameters.denominator, x))
        lower, upper = parameters.lower, parameters.upper
        if lower.point is None and upper.point is None:
            domain, condition = r"\mathbb{R}", ""
        else:
            domain = _interval(_as_surd(lower.point), lower.closed, _as_surd(upper.point), upper.closed)
            condition = f" with ${_inequalities(x, lower, upper)}$"
        question = rng.choice(
            (
                f"Find the range of the function ${name}({x}) = {formula}$ on the domain ${domain}$.",
                f"Determine the set of all values taken by ${formula}$ for real ${x}${condition}.",
                rf"Let ${name} \colon {domain} \to \mathbb{{R}}$ be defined by ${name}({x}) = {formula}$. "
                f"What is the image of ${name}$?",
                f"For which real numbers $k$ does the equation ${formula} = k$ have at least one real "
                f"solution{condition}?",
            )
        )
        form = rng.choice(("Give the answer as an interval", "Write the answer in interval notation"))
        return f"{question} {form}, with exact endpoints."

    def size(self, parameters: Restriction) -> int:
        """The degrees, that of the denominator counted twice."""
        return len(parameters.numerator) + 2 * len(parameters.denominator) - 3

    def key(self, parameters: Restriction) -> str:
        """Which ends are closed is left out: it hardly changes the work."""
        return repr((parameters.numerator, parameters.denominator, parameters.lower.point, parameters.upper.point))


def _quadratic(rng: Rng) -> tuple[Polynomial, Polynomial]:
    return (rng.integer(-9, 9), nonzero(rng, 12), nonzero(rng, 3)), (1,)


def _cubic(rng: Rng) -> tuple[Polynomial, Polynomial]:
    """It turns at two rational points."""
    first, second = (rng.integer(-4, 4), 1), (rng.integer(-7, 7), rng.choice((1, 3)))
    c, b, a = multiply(first, second)
    terms = (6 * c, 3 * b, 2 * a)
    scale = rng.choice((-1, 1)) * gcd(*terms)
    return (rng.integer(-9, 9), *(each // scale for each in terms)), (1,)


def _over_linear(rng: Rng) -> tuple[Polynomial, Polynomial]:
    """a(u + s²/u) + c, where u is x less the pole."""
    below, scale, step = (nonzero(rng, 6), 1), nonzero(rng, 3), rng.integer(1, 5)
    return add(multiply((scale,), below, below), (scale * step**2,), multiply((rng.integer(-9, 9),), below)), below


def _weighted_mean(rng: Rng) -> tuple[Polynomial, Polynomial]:
    """A mean of two integers, weighted by squares. Each is reached where the other's weight vanishes."""
    squares = [multiply((rng.integer(1, 2),), (zero, 1), (zero, 1)) for zero in rng.sample(range(-3, 4), 2)]
    values = rng.sample(range(-6, 7), 2)
    return add(*(multiply((value,), square) for value, square in zip(values, squares, strict=True))), add(*squares)


def _over_quadratic(rng: Rng) -> tuple[Polynomial, Polynomial]:
    if rng.integer(0, 2):
        middle = rng.integer(-3, 3)
        below: Polynomial = (middle**2 // 4 + rng.integer(1, 4), middle, 1)
    else:
        below = multiply(*((pole, 1) for pole in rng.sample(range(-4, 5), 2)))
    return (rng.integer(-6, 6), rng.integer(-6, 6), rng.integer(1, 3)), below


_FUNCTIONS = {1: _quadratic, 2: _cubic, 3: _over_linear, 4: _weighted_mean, 5: _over_quadratic}


def _critical_points(numerator: Polynomial, denominator: Polynomial) -> list[Surd]:
    return real_roots(
        add(multiply(derivative(numerator), denominator), multiply((-1,), numerator, derivative(denominator)))
    )


def _limit(function: Restriction, point: int | None, side: int) -> Surd | int:
    """The limit at the lower (`side` -1) or upper (1) end: a number, or the sign of an infinity."""
    numerator, denominator = function.numerator, function.denominator
    if point is None:
        excess = len(numerator) - len(denominator)
        if excess > 0:
            return sign(numerator[-1] * denominator[-1]) * (side if excess % 2 else 1)
        return Surd.of(numerator[-1] if excess == 0 else 0) / Surd.of(denominator[-1])
    if below := evaluate(denominator, point):
        return Surd.of(evaluate(numerator, point)) / Surd.of(below)
    return -side * sign(evaluate(numerator, point) * evaluate(derivative(denominator), point))


def _as_surd(point: int | None) -> Surd | None:
    return None if point is None else Surd.of(point)


def _interval(lower: Surd | None, lower_closed: bool, upper: Surd | None, upper_closed: bool) -> str:
    start = r"-\infty" if lower is None else latex.surd(lower)
    end = r"\infty" if upper is None else latex.surd(upper)
    left, right = (r"\left", r"\right") if r"\frac" in start + end else ("", "")
    return f"{left}{'[' if lower_closed else '('}{start}, {end}{right}{']' if upper_closed else ')'}"


def _inequalities(variable: str, lower: End, upper: End) -> str:
    if upper.point is None:
        return rf"{variable} \geq {lower.point}" if lower.closed else f"{variable} > {lower.point}"
    less = {True: r"\leq", False: "<"}
    start = "" if lower.point is None else f"{lower.point} {less[lower.closed]} "
    return f"{start}{variable} {less[upper.closed]} {upper.point}"
