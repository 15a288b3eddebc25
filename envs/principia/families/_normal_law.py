"""The law of a linear form in jointly normal variables, perhaps given the values of others."""

from dataclasses import dataclass
from fractions import Fraction

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import determinant, nonzero
from ._lattices import Vector, combination, inner, kernel, random_vector, reduced
from ._laws import form_wanted, law


@dataclass(frozen=True)
class Gaussian:
    means: Vector
    covariances: tuple[Vector, ...]
    target: Vector
    observed: tuple[tuple[Vector, int], ...]
    """A linear form and its value, if there is a condition."""
    independent: tuple[Vector, ...]
    """Two forms whose independence fixes the covariance of X and Y, if that is hidden."""

    def covariance(self, one: Vector, other: Vector) -> int:
        return inner(combination(one, self.covariances), other)

    @property
    def is_diagonal(self) -> bool:
        return not any(entry for at, row in enumerate(self.covariances) for entry in row[:at])


class NormalLaw(Family[Gaussian]):
    """The distribution of a linear combination of jointly normal variables.

    The levels go from independent to correlated variables, and then condition on the value of another combination. At
    the top, a covariance must first be found from the independence of two more.
    """

    name = "normal_law"

    def draw(self, rng: Rng, level: int) -> Gaussian | None:
        order = 2 if level == 1 else 3
        rows = [[rng.integer(2, 9) * (row == column) for column in range(order)] for row in range(order)]
        for row, column in ((0, 1), (0, 2), (1, 2)) if level in (2, 4, 5) else ():
            rows[row][column] = rows[column][row] = nonzero(rng, 3)
        if any(determinant([row[:size] for row in rows[:size]]) <= 0 for size in range(2, order + 1)):
            return None
        covariances = tuple(map(tuple, rows))
        target, given, first = (tuple(nonzero(rng, bound) for _ in range(order)) for bound in (4, 2, 2))
        independent: tuple[Vector, ...] = ()
        if level == 5:
            second = rng.choice(reduced(kernel([combination(first, covariances)])))
            if first[0] * second[1] + first[1] * second[0] == 0:
                return None  # the hidden entry would drop out
            independent = first, second
        observed = ((given, rng.integer(-9, 9)),) if level > 2 else ()
        return Gaussian(random_vector(rng, order, 6), covariances, target, observed, independent)

    def solve(self, parameters: Gaussian) -> Solution | None:
        target = parameters.target
        mean, variance = Fraction(inner(target, parameters.means)), Fraction(parameters.covariance(target, target))
        for form, value in parameters.observed:
            shared = parameters.covariance(target, form)
            slope = Fraction(shared, parameters.covariance(form, form))
            mean, variance = mean + slope * (value - inner(form, parameters.means)), variance - slope * shared
            if not shared or not variance:
                return None
        return Solution(law("Normal", mean, variance))

    def state(self, parameters: Gaussian, rng: Rng) -> str:
        names = "XYZ"[: len(parameters.means)]
        variables = latex.listing([f"${name}$" for name in names])
        means = latex.listing([f"${mean}$" for mean in parameters.means])
        if parameters.is_diagonal:
            variances = latex.listing([f"${row[at]}$" for at, row in enumerate(parameters.covariances)])
            facts = f"independent normal random variables with means {means}, and variances {variances}. "
        else:
            cells = [list(map(str, row)) for row in parameters.covariances]
            if parameters.independent:
                cells[0][1] = cells[1][0] = "c"
            facts = (
                f"jointly normal, with means {means} and covariance matrix{latex.display(latex.matrix(cells) + '.')}"
            )
        opening = rng.choice((f"Let {variables} be {facts}", f"Suppose that {variables} are {facts}"))
        if parameters.independent:
            one, other = map(_written, parameters.independent)
            opening += f"The constant $c$ is such that ${one}$ and ${other}$ are independent. "
        asked = f"distribution of $W = {_written(parameters.target)}$"
        for form, value in parameters.observed:
            asked = f"conditional {asked}, given that ${_written(form)} = {value}$"
        return f"{opening}{rng.choice(('Find', 'Determine', 'Identify'))} the {asked}. {form_wanted(['Normal'], rng)}"

    def size(self, parameters: Gaussian) -> int:
        """The number of variables, plus the steps beyond adding their variances."""
        steps = (not parameters.is_diagonal) + 2 * len(parameters.observed) + len(parameters.independent)
        return len(parameters.means) + steps


def _written(form: Vector) -> str:
    return latex.signed_sum(zip(form, "XYZ", strict=False))
