"""The sharp lower bound on a sum of monomials, from the weighted AM-GM inequality with weights to be found."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import cache
from itertools import product
from math import gcd
from operator import mul

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import determinant, prime_powers, solve_linear
from ._bounds import as_radical, bound_problem, bound_solution, variable_names

Vector = tuple[int, ...]


class Form(Enum):
    """What the weighted geometric mean of the terms comes to."""

    CONSTANT = "constant"
    MONOMIAL = "the monomial on the right"
    CONSTRAINED = "a power of a monomial whose value is given"


_LEVELS = {
    1: (2, (Form.CONSTANT, Form.MONOMIAL)),
    2: (3, (Form.CONSTANT, Form.MONOMIAL)),
    3: (3, (Form.CONSTRAINED,)),
    4: (4, (Form.CONSTANT, Form.CONSTRAINED, Form.CONSTRAINED)),
    5: (5, (Form.CONSTRAINED,)),
}
_SHARES = {
    2: ((1, 1), (1, 2), (1, 2), (1, 3), (1, 3), (2, 3), (1, 4)),
    3: ((1, 1, 2), (1, 2, 2), (1, 1, 3), (1, 2, 3)),
    4: ((1, 1, 1, 2), (1, 1, 2, 2), (1, 1, 1, 3), (1, 2, 2, 3), (1, 1, 2, 4)),
    5: ((1, 1, 1, 1, 2), (1, 1, 2, 2, 2), (1, 1, 1, 2, 3), (1, 1, 2, 2, 3), (1, 1, 2, 2, 4)),
}
_COEFFICIENTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15, 16, 18, 20, 24, 25, 27, 32, 36, 40, 45, 48, 50, 54, 64, 81)
_GIVEN_VALUES = (1, 2, 3, 4, 6, 8, 9, 12, 16, 18, 24, 27, 32, 36, 48, 54, 64, 72)
_LARGEST_IN_ANSWER = 500
_TRIES = 12
"""At independent exponents, and then at a tidy answer, before the draw is given up."""


@dataclass(frozen=True)
class Posynomial:
    form: Form
    coefficients: Vector
    """All different."""
    shares: Vector
    """The terms' weights, up to a common factor."""
    columns: tuple[Vector, ...]
    """For each variable, its exponent in each term."""
    given: int
    """The value of the constrained monomial, and 1 in the other forms."""

    @property
    def totals(self) -> list[int]:
        """The exponents in the product of the terms, each taken as often as its share."""
        return [sum(map(mul, self.shares, column)) for column in self.columns]

    @property
    def constrained(self) -> list[int]:
        """The exponents of the monomial whose value is given."""
        return [total // gcd(*self.totals) for total in self.totals]

    @property
    def right(self) -> list[int]:
        """The exponents of the monomial beside C."""
        return [total // sum(self.shares) if self.form is Form.MONOMIAL else 0 for total in self.totals]

    @property
    def rows(self) -> list[Vector]:
        """For each term, its exponents once the inequality is divided by the monomial beside C."""
        shifted = [[each - right for each in column] for column, right in zip(self.columns, self.right, strict=True)]
        return list(zip(*shifted, strict=True))


class AmGm(Family[Posynomial]):
    """The sharp lower bound on a sum of monomials, by AM-GM with weights to be found.

    The levels go from two terms to five, and add a constraint.
    """

    name = "am_gm"

    def draw(self, rng: Rng, level: int) -> Posynomial | None:
        terms, forms = _LEVELS[level]
        form, shares = rng.choice(forms), rng.choice(_SHARES[terms])
        columns = _draw_columns(rng, form, shares)
        if columns is None:
            return None
        order = rng.shuffled(range(terms))
        shares, *shuffled = (tuple(vector[i] for i in order) for vector in (shares, *columns))
        for _ in range(_TRIES):
            coefficients = tuple(rng.sample(_COEFFICIENTS if terms < 4 else _COEFFICIENTS[:19], terms))
            given = rng.choice(_GIVEN_VALUES) if form is Form.CONSTRAINED else 1
            drawn = Posynomial(form, coefficients, shares, tuple(sorted(shuffled, reverse=True)), given)
            multiple, radicand, _ = as_radical(_constant(drawn))
            if max(multiple.numerator, multiple.denominator, radicand) <= _LARGEST_IN_ANSWER:
                return drawn
        return None

    def solve(self, parameters: Posynomial) -> Solution | None:
        constant = _constant(parameters)
        weights = [Fraction(share, sum(parameters.shares)) for share in parameters.shares]
        certificate = {"weights": list(map(str, weights)), "equality": _equality(parameters, weights, constant)}
        shown = [*parameters.coefficients, parameters.given, *range(10)]  # every exponent has one digit
        return bound_solution(latex.radical(*as_radical(constant)), certificate, shown)

    def state(self, parameters: Posynomial, rng: Rng) -> str:
        names = variable_names(len(parameters.columns), rng)
        terms = zip(zip(*parameters.columns, strict=True), parameters.coefficients, strict=True)
        left = " + ".join(latex.monomial(names, exponents, coefficient) for exponents, coefficient in terms)
        right = f"C {latex.monomial(names, parameters.right)}" if parameters.form is Form.MONOMIAL else "C"
        conditions = []
        if parameters.form is Form.CONSTRAINED:
            conditions.append(f"{latex.monomial(names, parameters.constrained)} = {parameters.given}")
        return bound_problem(rng, names, rf"{left} \geq {right}", largest=True, positive=True, conditions=conditions)

    def size(self, parameters: Posynomial) -> int:
        return len(parameters.coefficients) + (parameters.form is Form.CONSTRAINED)

    def key(self, parameters: Posynomial) -> str:
        """Unchanged by reordering terms or variables, or by replacing a variable with a power of it."""
        coefficients, rows = zip(*sorted(zip(parameters.coefficients, parameters.rows, strict=True)), strict=True)
        columns = [
            max(tuple(each // divisor for each in column) for divisor in (gcd(*column), -gcd(*column)))
            for column in zip(*rows, strict=True)
        ]
        return repr((coefficients, sorted(dict.fromkeys(columns)), parameters.given))


@cache
def _possible_columns(form: Form, shares: Vector) -> list[Vector]:
    """The exponents that one variable may have across the terms. Few are not zero, which keeps the terms short."""
    two_terms = len(shares) == 2
    exponents = {
        Form.CONSTANT: range(-4, 5) if two_terms else range(-3, 4),
        Form.MONOMIAL: range(9 if two_terms else 7),
        Form.CONSTRAINED: range(4 if len(shares) == 3 else 3),
    }[form]
    columns = []
    for column in product(exponents, repeat=len(shares)):
        total, used = sum(map(mul, shares, column)), len(shares) - column.count(0)
        if form is Form.CONSTANT:
            fits = total == 0 and 0 < used <= 3
        elif form is Form.MONOMIAL:
            fits = total % sum(shares) == 0 and 0 < used < len(shares)
        else:
            fits = 0 < total <= 5 and used <= 2
        if fits:
            columns.append(column)
    return columns


def _draw_columns(rng: Rng, form: Form, shares: Vector) -> tuple[Vector, ...] | None:
    """Exponents independent enough for the terms to take any ratios, so that equality is reached."""
    terms = len(shares)
    count = terms if form is Form.CONSTRAINED or (form is Form.MONOMIAL and terms == 2) else terms - 1
    possible = _possible_columns(form, shares)
    for _ in range(_TRIES):
        columns = tuple(rng.choice(possible) for _ in range(count))
        if determinant(columns if count == terms else [(1,) * terms, *columns]):
            return columns
    return None


def _constant(parameters: Posynomial) -> dict[int, Fraction]:
    """The exponent of each prime in C: the product of (c/w)^w over the terms, times a power of the given value."""
    whole = sum(parameters.shares)
    factors = [(whole, whole), (parameters.given, gcd(*parameters.totals))]
    for coefficient, share in zip(parameters.coefficients, parameters.shares, strict=True):
        factors += [(coefficient, share), (share, -share)]
    totals: dict[int, int] = {}
    for base, times in factors:
        for prime, power in prime_powers(base).items():
            totals[prime] = totals.get(prime, 0) + power * times
    return {prime: Fraction(totals[prime], whole) for prime in sorted(totals)}


def _equality(parameters: Posynomial, weights: list[Fraction], constant: dict[int, Fraction]) -> list[dict[str, str]]:
    """Each variable as a product of powers of primes, at a point where every term is its weight's share of the sum."""
    rows = parameters.rows
    ratios = [prime_powers(w / c) for w, c in zip(weights, parameters.coefficients, strict=True)]
    point: list[dict[str, str]] = [{} for _ in parameters.columns]
    for prime, exponent in constant.items():
        logarithms = solve_linear(rows, [exponent + ratio.get(prime, 0) for ratio in ratios])
        assert logarithms is not None
        for variable, logarithm in zip(point, logarithms, strict=True):
            if logarithm:
                variable[str(prime)] = str(logarithm)
    return point
