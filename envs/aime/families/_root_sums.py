"""A symmetric function of the roots of a polynomial that has no rational root."""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, determinant, dot, evaluate, multiply, nonzero, real_roots, solve_linear
from ._answers import ask_for_fraction, fraction_solution

_DEGREES = {1: 3, 2: 3, 3: 4, 4: 5, 5: 6}
# Stand-ins for a root and, in a cubic, for the other two.
_ROOT, _NEXT, _LAST = "XYZ"


@dataclass(frozen=True)
class Summand:
    shown: str
    numerator: Polynomial
    denominator: Polynomial
    """With `numerator`, the summand as a function of one root."""


@dataclass(frozen=True)
class RootSum:
    polynomial: Polynomial
    summand: Summand

    @property
    def is_integer(self) -> bool:
        return self.polynomial[-1] == 1 and self.summand.denominator == (1,)


class RootSums(Family[RootSum]):
    """A symmetric function of a polynomial's roots, found without the roots.

    The levels go from power sums of a cubic to fractions with double or conjugate poles over a sextic.
    """

    name = "root_sums"

    def draw(self, rng: Rng, level: int) -> RootSum | None:
        degree = _DEGREES[level]
        if level == 1:
            polynomial: Polynomial = (nonzero(rng, 20), rng.integer(-12, 9), rng.integer(-6, 4), 1)
        else:
            bound = 12 if degree == 3 else 5
            middle = [rng.integer(-bound, bound) for _ in range(degree - 2)]
            polynomial = (nonzero(rng, bound), *middle, nonzero(rng, bound), rng.integer(1, 5) if degree == 3 else 1)
        if gcd(*polynomial) > 1:
            return None
        summand = _cubic_summand(rng, level, polynomial) if degree == 3 else _rational_summand(rng, level)
        return None if summand is None else RootSum(polynomial, summand)

    def solve(self, parameters: RootSum) -> Solution | None:
        if _has_rational_root(parameters.polynomial) or _has_repeated_root(parameters.polynomial):
            return None
        value = _value(parameters)
        if value is None:
            return None
        if parameters.is_integer:
            return Solution(str(value)) if 0 < value < 1000 else None
        return fraction_solution(value)

    def state(self, parameters: RootSum, rng: Rng) -> str:
        degree = len(parameters.polynomial) - 1
        shown = parameters.summand.shown
        if degree == 3:
            names = rng.choice(("rst", "abc", "uvw"))
            roots = latex.listing([f"${name}$" for name in names])
            turns = (str.maketrans(_ROOT + _NEXT + _LAST, names[i:] + names[:i]) for i in range(3))
            total = " + ".join(shown.translate(turn) for turn in turns)
        else:
            letter = rng.choice("raw")
            roots = f"${', '.join(f'{letter}_{index}' for index in range(1, degree + 1))}$"
            total = rf"\sum_{{k=1}}^{{{degree}}} {shown.replace(_ROOT, f'{letter}_k')}"
        variable = rng.choice("xxz")
        polynomial = latex.polynomial(parameters.polynomial, variable)
        opening = rng.choice(
            (
                f"Let {roots} be the complex roots of ${polynomial}$.",
                f"The polynomial $P({variable}) = {polynomial}$ has complex roots {roots}.",
                f"The equation ${polynomial} = 0$ has distinct complex solutions {roots}.",
                f"Suppose that {roots} are the distinct complex numbers ${variable}$ that satisfy ${polynomial} = 0$.",
            )
        )
        if parameters.is_integer:
            return f"{opening} {rng.choice(('Find', 'Compute', 'Find the value of'))} ${total}$."
        value = _value(parameters)
        assert value is not None
        subject = rng.choice(("The sum", "The expression", "Then"))
        return f"{opening} {subject}{latex.display(total)}{ask_for_fraction(value, rng)}"

    def size(self, parameters: RootSum) -> int:
        return len(parameters.polynomial) + len(parameters.summand.denominator) - 2

    def key(self, parameters: RootSum) -> str:
        return repr((parameters.polynomial, parameters.summand.numerator, parameters.summand.denominator))


def _cubic_summand(rng: Rng, level: int, cubic: Polynomial) -> Summand:
    """By Vieta's formulas, the sum and the product of the other two roots are functions of the first."""
    constant, _, quadratic, leading = cubic
    root, others = (0, 1), (-quadratic, -leading)  # `others` is their sum, times `leading`
    pair = f"{_NEXT} + {_LAST}"
    if level == 1:
        options = [
            Summand(f"{_ROOT}^3", multiply(root, root, root), (1,)),
            Summand(f"{_ROOT}^4", multiply(root, root, root, root), (1,)),
            Summand(f"({_ROOT} + {_NEXT})^3", multiply(others, others, others), (1,)),
            Summand(f"{_ROOT}^3({pair})", multiply(root, root, root, others), (1,)),
        ]
    else:
        options = [
            Summand(latex.fraction(_ROOT, pair), (0, leading), others),
            Summand(latex.fraction(f"{_ROOT}^2", pair), (0, 0, leading), others),
            Summand(latex.fraction(_NEXT + _LAST, _ROOT), (-constant,), (0, 0, leading)),
            Summand(latex.fraction(pair, f"{_ROOT}^2"), others, (0, 0, leading)),
            Summand(latex.fraction(1, f"{_ROOT}^3"), (1,), (0, 0, 0, 1)),
        ]
    return rng.choice(options)


def _rational_summand(rng: Rng, level: int) -> Summand | None:
    """A pole at an integer, then at a pair of conjugates, then both."""
    shift = (nonzero(rng, 3), 1)
    quadratic = (nonzero(rng, 3), nonzero(rng, 2) if level == 5 else 0, 1)
    if level > 3 and any(not root.multiple for root in real_roots(quadratic)):
        return None
    poles: dict[int, list[Polynomial]] = {3: [shift, shift], 4: [quadratic], 5: [shift, quadratic]}
    factors = poles[level]
    numerator = rng.choice([(1,), (0, 1), (0, 0, 1)] if level < 5 else [(1,), (0, 1), (nonzero(rng, 4), 1)])
    if level == 4:
        numerator = rng.choice([numerator, (nonzero(rng, 4), 1)])
    if numerator == shift and level == 5:
        return None
    shown = [latex.polynomial(factor, _ROOT) for factor in factors]
    below = {3: f"({shown[0]})^2", 4: shown[0], 5: f"({shown[0]})({shown[-1]})"}[level]
    return Summand(latex.fraction(latex.polynomial(numerator, _ROOT), below), numerator, multiply(*factors))


def _has_rational_root(polynomial: Polynomial) -> bool:
    constant, leading = abs(polynomial[0]), polynomial[-1]
    tops = [top for top in range(-constant, constant + 1) if top and constant % top == 0]
    bottoms = [bottom for bottom in range(1, leading + 1) if leading % bottom == 0]
    return any(evaluate(polynomial, Fraction(top, bottom)) == 0 for top in tops for bottom in bottoms)


def _has_repeated_root(polynomial: Polynomial) -> bool:
    """Only a monic one is tested: a cubic's repeated root is rational."""
    degree = len(polynomial) - 1
    if polynomial[-1] != 1:
        return False
    sums = [int(each) for each in _power_sums(polynomial, 2 * degree - 1)]
    return determinant([sums[row : row + degree] for row in range(degree)]) == 0  # the discriminant


def _power_sums(polynomial: Polynomial, count: int) -> list[Fraction]:
    """Newton's identities, from the zeroth power up."""
    leading, *rest = reversed(polynomial)
    sums = [Fraction(len(rest))]
    for power in range(1, count):
        terms = (a * (power if back == power else sums[power - back]) for back, a in enumerate(rest[:power], 1))
        sums.append(Fraction(-sum(terms), leading))
    return sums


def _value(parameters: RootSum) -> Fraction | None:
    """None if the summand has a pole at a root.

    Where numerator = h * denominator + g * polynomial, the summand equals h at every root.
    """
    polynomial, numerator, denominator = (
        parameters.polynomial,
        parameters.summand.numerator,
        parameters.summand.denominator,
    )
    terms = max(len(polynomial) - 1, len(numerator))
    height = terms + len(denominator) - 1
    columns = [(0,) * power + denominator for power in range(terms)]
    columns += [(0,) * power + polynomial for power in range(height - len(polynomial) + 1)]
    *rows, target = [column + (0,) * (height - len(column)) for column in (*columns, numerator)]
    solution = solve_linear(list(zip(*rows, strict=True)), target)
    return None if solution is None else dot(solution[:terms], _power_sums(polynomial, terms))
