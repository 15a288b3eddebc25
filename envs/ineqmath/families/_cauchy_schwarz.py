"""The sharp bound between a linear form and a positive definite quadratic form."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from itertools import combinations, combinations_with_replacement
from math import gcd
from typing import Any

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Surd, dot, nonzero, sign, solve_linear
from ._bounds import bound_problem, bound_solution, variable_names

Vector = tuple[int, ...]

_VARIABLES = {1: 2, 2: 3, 3: 3, 4: 4, 5: 5}
_LARGEST_WEIGHT = {1: 12, 2: 9, 3: 4, 4: 4, 5: 3}
_LARGEST_COEFFICIENT = {1: 9, 2: 7, 3: 5, 4: 4, 5: 3}
_LARGEST_IN_ANSWER = 2000


class Form(Enum):
    HOMOGENEOUS = "the square of the linear form against the quadratic one"
    PLANE = "the least value of the quadratic form, given the linear one"
    ELLIPSOID = "the greatest value of the linear form, given the quadratic one"


@dataclass(frozen=True)
class Forms:
    form: Form
    weights: Vector
    squared: tuple[Vector, ...]
    """Independent linear forms. The quadratic form is the weighted sum of their squares, and is shown expanded."""
    linear: Vector
    vanishing: Vector | None
    """A linear form that is given to be zero."""
    given: int

    def quadratic(self) -> dict[tuple[int, int], int]:
        """The coefficient of each product of two variables."""
        pairs = combinations_with_replacement(range(len(self.linear)), 2)
        squares = list(zip(self.weights, self.squared, strict=True))
        return {(i, j): (1 if i == j else 2) * sum(w * row[i] * row[j] for w, row in squares) for i, j in pairs}


class CauchySchwarz(Family[Forms]):
    """The sharp bound between a linear and a quadratic form.

    The levels go from two variables to five, and add cross terms and a hyperplane.
    """

    name = "cauchy_schwarz"

    def draw(self, rng: Rng, level: int) -> Forms | None:
        count = _VARIABLES[level]
        weights = tuple(rng.integer(1, _LARGEST_WEIGHT[level]) for _ in range(count))
        bound = _LARGEST_COEFFICIENT[level]
        linear = (rng.integer(1, bound), *(nonzero(rng, bound) for _ in range(count - 1)))
        if gcd(*weights) > 1 or gcd(*linear) > 1:
            return None
        rows = [[int(i == j) for j in range(count)] for i in range(count)]
        if level >= 3:
            for row in range(count - 1):
                rows[row][rng.integer(row + 1, count - 1)] = nonzero(rng, 2)
        order = rng.shuffled(range(count))
        squared = tuple(tuple(row[i] for i in order) for row in rows)
        vanishing = (1, *(rng.choice((1, 1, -1)) for _ in range(count - 1))) if level == 5 else None
        form = rng.choice(list(Form))
        return Forms(form, weights, squared, linear, vanishing, 1 if form is Form.HOMOGENEOUS else rng.integer(1, 12))

    def solve(self, parameters: Forms) -> Solution | None:
        ratio, certificate = _sharp_ratio(parameters)
        if not ratio:
            return None
        if parameters.form is Form.ELLIPSOID:
            square = parameters.given * ratio
            constant = Surd.of(0, Fraction(1, square.denominator), square.numerator * square.denominator)
        else:
            constant = Surd(ratio if parameters.form is Form.HOMOGENEOUS else parameters.given**2 / ratio)
        multiple = constant.rational + constant.multiple
        if max(multiple.numerator, multiple.denominator, constant.radicand) > _LARGEST_IN_ANSWER:
            return None
        shown = [*parameters.quadratic().values(), *parameters.linear, parameters.given, 1, 2]
        return bound_solution(latex.surd(constant), certificate, shown)

    def state(self, parameters: Forms, rng: Rng) -> str:
        names = variable_names(len(parameters.linear), rng)
        products = sorted(parameters.quadratic().items(), key=lambda item: item[0][0] != item[0][1])
        quadratic = latex.signed_sum(
            (coefficient, f"{names[i]}^2" if i == j else names[i] + names[j]) for (i, j), coefficient in products
        )
        linear = latex.signed_sum(zip(parameters.linear, names, strict=True))
        inequality, conditions = {
            Form.HOMOGENEOUS: (rf"({linear})^2 \leq C\left({quadratic}\right)", []),
            Form.PLANE: (rf"{quadratic} \geq C", [f"{linear} = {parameters.given}"]),
            Form.ELLIPSOID: (rf"{linear} \leq C", [f"{quadratic} = {parameters.given}"]),
        }[parameters.form]
        if parameters.vanishing is not None:
            conditions.append(f"{latex.signed_sum(zip(parameters.vanishing, names, strict=True))} = 0")
        largest = parameters.form is Form.PLANE
        return bound_problem(rng, names, inequality, largest=largest, positive=False, conditions=conditions)

    def size(self, parameters: Forms) -> int:
        """The number of terms in the quadratic form."""
        return sum(map(bool, parameters.quadratic().values()))

    def key(self, parameters: Forms) -> str:
        """Unchanged by reordering or negating variables, and by which of the three questions is asked."""
        quadratic, linear = parameters.quadratic(), parameters.linear
        variables = [(quadratic[i, i], abs(coefficient)) for i, coefficient in enumerate(linear)]
        links = [
            (sorted((variables[i], variables[j])), coefficient * sign(linear[i] * linear[j]))
            for (i, j), coefficient in quadratic.items()
            if i != j and coefficient
        ]
        return repr((sorted(variables), sorted(links)))


def _sharp_ratio(parameters: Forms) -> tuple[Fraction, dict[str, Any]]:
    """The greatest ratio of the linear form's square to the quadratic form, and its proof by Lagrange's identity."""
    weights, squared = parameters.weights, parameters.squared
    coordinates = _coordinates(parameters, parameters.linear)
    multiplier = Fraction(0)
    if parameters.vanishing is not None:
        # Any multiple of the vanishing form may be subtracted. This one leaves the smallest bound.
        normal = _coordinates(parameters, parameters.vanishing)
        scaled = [each / weight for each, weight in zip(normal, weights, strict=True)]
        multiplier = dot(coordinates, scaled) / dot(normal, scaled)
        coordinates = [each - multiplier * other for each, other in zip(coordinates, normal, strict=True)]
    best = [each / weight for each, weight in zip(coordinates, weights, strict=True)]
    ratio = dot(coordinates, best)
    equality = solve_linear(squared, best)
    assert equality is not None
    squares = [
        {
            "weight": weights[i] * weights[j],
            "form": [str(best[j] * a - best[i] * b) for a, b in zip(squared[i], squared[j], strict=True)],
        }
        for i, j in combinations(range(len(weights)), 2)
    ]
    return ratio, {
        "ratio": str(ratio),
        "multiplier": str(multiplier),
        "squares": squares,
        "equality": list(map(str, equality)),
    }


def _coordinates(parameters: Forms, linear: Vector) -> list[Fraction]:
    """A linear form as a combination of the squared ones."""
    coordinates = solve_linear(list(zip(*parameters.squared, strict=True)), linear)
    assert coordinates is not None
    return coordinates
