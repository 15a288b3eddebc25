"""The integer points of a hyperbola whose equation factors once a constant is added."""

from dataclasses import dataclass
from functools import cache
from math import gcd, isqrt

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero

Linear = tuple[int, int, int]
"""The coefficients of x, y and 1."""

_LARGEST_PRODUCT = {1: 400, 2: 2000, 3: 2000, 4: 900, 5: 500}
_FEWEST_DIVISORS = {1: 8, 2: 18, 3: 16, 4: 12, 5: 12}
_CONDITIONS = ("X < Y", "X > Y", "XY < 0", "XY > 0", "X + Y > 0", "X + Y < 0")


@dataclass(frozen=True)
class Hyperbola:
    first: Linear
    second: Linear
    product: int
    positive: bool
    condition: str
    """In X and Y, or empty."""

    @property
    def coefficients(self) -> tuple[int, ...]:
        """Of x^2, xy, y^2, x and y, and then the right-hand side."""
        (a, b, c), (d, e, f) = self.first, self.second
        return a * d, a * e + b * d, b * e, a * f + c * d, b * f + c * e, self.product - c * f


class FactorPairs(Family[Hyperbola]):
    """Sum over the integer solutions of a quadratic equation in two unknowns, which factors once a constant is added.

    The levels add leading coefficients that rule out some divisors, negative solutions, a side condition, and one and
    then two square terms.
    """

    name = "factor_pairs"

    def draw(self, rng: Rng, level: int) -> Hyperbola | None:
        if level == 1:
            first, second = (1, 0), (0, 1)
        elif level < 4:
            first, second = (rng.integer(2, level + 2), 0), (0, rng.integer(1, level))
        elif level == 4:
            first, second = (rng.integer(1, 3), 0), (nonzero(rng, 3), rng.integer(1, 2))
        else:
            first, second = (1, nonzero(rng, 3)), (rng.integer(1, 3), nonzero(rng, 2))
        if first[0] * second[1] == first[1] * second[0]:
            return None
        product = rng.choice(_products(_LARGEST_PRODUCT[level], _FEWEST_DIVISORS[level]))
        if level > 2:
            product *= rng.choice((-1, 1))
        condition = rng.choice(_CONDITIONS) if level > 3 else ""
        bound = 12 if level < 4 else 7
        return Hyperbola(_factor(rng, first, bound), _factor(rng, second, bound), product, level < 3, condition)

    def solve(self, parameters: Hyperbola) -> Solution | None:
        points = _integer_points(parameters)
        kept = [x for x, y in points if _is_wanted(parameters, x, y)]
        if len(kept) < 3 or (parameters.condition and len(kept) == len(points)):
            return None
        if not all(parameters.coefficients[i] for i in (1, 3, 4, 5)):
            return None
        return Solution(str(sum(map(abs, kept)) % 1000))

    def state(self, parameters: Hyperbola, rng: Rng) -> str:
        x, y = rng.choice((("x", "y"), ("x", "y"), ("m", "n"), ("a", "b")))
        *left, right = parameters.coefficients
        terms = list(zip(left, (f"{x}^2", x + y, f"{y}^2", x, y), strict=True))
        if terms[0][0] < 0:
            terms, right = [(-coefficient, factor) for coefficient, factor in terms], -right
        if rng.integer(0, 1):
            equation = f"{latex.signed_sum(terms)} = {right}"
        else:
            moved = [(-coefficient, factor) for coefficient, factor in terms[3:]] + [(right, "")]
            if moved[0][0] < 0:
                moved.sort(key=lambda term: term[0] < 0)
            equation = f"{latex.signed_sum(terms[:3])} = {latex.signed_sum(moved)}"
        pairs = f"ordered pairs $({x}, {y})$ of {'positive ' * parameters.positive}integers"
        if parameters.condition:
            pairs += f" with ${parameters.condition.replace('X', x).replace('Y', y)}$"
        term = f"${x}$" if parameters.positive else f"$|{x}|$"
        opening = rng.choice(
            (
                f"Let $S$ be the sum of {term} over all {pairs} that satisfy ${equation}$.",
                f"There are finitely many {pairs} such that ${equation}$. "
                f"Let $S$ be the sum of {term} over these pairs.",
                f"The equation{latex.display(equation)}holds for only finitely many {pairs}. "
                f"Adding up {term} over all such pairs gives $S$.",
                f"Consider all {pairs} for which ${equation}$. The sum of {term} over these pairs is $S$.",
            )
        )
        question = rng.choice(("Find {}.", "Compute {}.", "What is {}?"))
        return f"{opening} {question.format('the remainder when $S$ is divided by $1000$')}"

    def size(self, parameters: Hyperbola) -> int:
        """The terms, and the complications."""
        terms = sum(each != 0 for each in parameters.coefficients)
        return terms + (parameters.first[0] > 1) + (not parameters.positive) + 2 * bool(parameters.condition)

    def key(self, parameters: Hyperbola) -> str:
        return repr((parameters.coefficients, parameters.positive, parameters.condition))


def _factor(rng: Rng, slopes: tuple[int, int], bound: int) -> Linear:
    constants = [each for each in range(-bound, bound + 1) if each and gcd(*slopes, each) == 1]
    return *slopes, rng.choice(constants)


def _divisors(number: int) -> list[int]:
    small = [each for each in range(1, isqrt(number) + 1) if number % each == 0]
    return small + [number // each for each in small if each * each != number]


@cache
def _products(largest: int, fewest_divisors: int) -> tuple[int, ...]:
    return tuple(each for each in range(1, largest + 1) if len(_divisors(each)) >= fewest_divisors)


def _integer_points(hyperbola: Hyperbola) -> list[tuple[int, int]]:
    """Each way to split the product gives two linear equations."""
    (a, b, c), (d, e, f) = hyperbola.first, hyperbola.second
    determinant = a * e - b * d
    points = []
    for divisor in _divisors(abs(hyperbola.product)):
        for signed in (divisor, -divisor):
            u, v = signed - c, hyperbola.product // signed - f
            x, y = u * e - b * v, a * v - u * d
            if x % determinant == 0 and y % determinant == 0:
                points.append((x // determinant, y // determinant))
    return points


def _is_wanted(hyperbola: Hyperbola, x: int, y: int) -> bool:
    if hyperbola.positive:
        return x > 0 and y > 0
    holds = (x < y, x > y, x * y < 0, x * y > 0, x + y > 0, x + y < 0)
    return not hyperbola.condition or holds[_CONDITIONS.index(hyperbola.condition)]
