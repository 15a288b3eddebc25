"""The real values of a parameter for which a matrix is singular."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import Polynomial, Surd, add, nonzero, real_roots

Matrix = list[list[int]]

# The factors of the determinant: linear (L), the last one again (R), and quadratics with surd (S) or non-real (N) roots
_FACTORS = {1: ("LL",), 2: ("LLL", "LLL", "LRL"), 3: ("LS",), 4: ("LLS", "LRS", "LLN"), 5: ("SS", "SS", "SN")}
_LARGEST_ENTRY = 15
_TRIES = 6


@dataclass(frozen=True)
class Pencil:
    entries: tuple[tuple[Polynomial, ...], ...]
    factors: tuple[Polynomial, ...]
    """Their product is the determinant, up to sign."""


class SingularMatrix(Family[Pencil]):
    """The real values of a parameter that make a matrix singular.

    The levels go from 2 by 2 to 4 by 4, and add irrational, repeated and non-real roots.
    """

    name = "singular_matrix"

    def draw(self, rng: Rng, level: int) -> Pencil | None:
        factors: list[Polynomial] = []
        for kind in rng.choice(_FACTORS[level]):
            factors.append(factors[-1] if kind == "R" else _factor(rng, kind, 9 if level == 1 else 6))
        for _ in range(_TRIES):
            constants, slopes = _mixed(rng, *_block_triangular(rng, rng.shuffled(factors)))
            if _is_presentable(constants, slopes):
                rows = (zip(*pair, strict=True) for pair in zip(constants, slopes, strict=True))
                return Pencil(tuple(tuple(add(entry) for entry in row) for row in rows), tuple(factors))
        return None

    def solve(self, parameters: Pencil) -> Solution | None:
        roots = list(dict.fromkeys(root for factor in parameters.factors for root in real_roots(factor)))
        if len(roots) < 2:
            return None  # a lone value could be copied from the entries
        listed = ", ".join(latex.surd(root) for root in sorted(roots, key=_conjugates_together))
        return Solution(rf"\left\{{{listed}\right\}}" if r"\frac" in listed else rf"\{{{listed}\}}")

    def state(self, parameters: Pencil, rng: Rng) -> str:
        t, name = rng.choice("ttxka"), rng.choice("AM")
        matrix = latex.matrix((latex.polynomial(entry, t) for entry in row) for row in parameters.entries)
        shown = latex.display(matrix)
        defined = f"For a real number ${t}$, let{latex.display(f'{name} = {matrix}.')}"
        order = len(parameters.entries)
        question = rng.choice(
            (
                f"Find all real numbers ${t}$ for which the matrix{shown}is singular.",
                f"For which real values of ${t}$ does the matrix{shown}fail to be invertible?",
                f"Determine all real ${t}$ such that the columns of{shown}are linearly dependent.",
                rf"{defined}Find all ${t}$ for which the system ${name}\mathbf{{v}} = \mathbf{{0}}$ has a nonzero "
                "solution.",
                f"{defined}Determine all ${t}$ for which the rank of ${name}$ is less than ${order}$.",
            )
        )
        return f"{question} {rng.choice(('Give', 'Write'))} the answer as a set of exact values."

    def size(self, parameters: Pencil) -> int:
        """The order, plus the number of irreducible quadratic factors."""
        return len(parameters.entries) + sum(len(factor) == 3 for factor in parameters.factors)

    def key(self, parameters: Pencil) -> str:
        """Unchanged by transposing, or by reordering or negating rows and columns."""
        entries = (max(entry, tuple(-each for each in entry)) for row in parameters.entries for entry in row)
        return repr((sorted(entries), sorted(parameters.factors)))


def _conjugates_together(root: Surd) -> tuple[int, Fraction, Fraction]:
    return root.radicand, root.rational, root.multiple


def _factor(rng: Rng, kind: str, bound: int) -> Polynomial:
    while True:
        if kind == "L":
            factor: Polynomial = (rng.integer(-bound, bound), rng.choice((1, 1, 1, 2, 3)))
            if gcd(*factor) == 1:
                return factor
        else:
            factor = (nonzero(rng, bound), rng.integer(-bound, bound), 1)
            roots = real_roots(factor)
            if (kind == "N" and not roots) or (kind == "S" and roots and roots[0].multiple):
                return factor


def _block_triangular(rng: Rng, factors: list[Polynomial]) -> tuple[Matrix, Matrix]:
    """The constant terms and the coefficients of the parameter, with a diagonal block for each factor."""
    order = sum(len(factor) - 1 for factor in factors)
    constants = [[rng.integer(-2, 2) if column > row else 0 for column in range(order)] for row in range(order)]
    slopes = [[int(row == column) for column in range(order)] for row in range(order)]
    at = 0
    for factor in factors:
        if len(factor) == 2:
            constants[at][at], slopes[at][at] = factor
        else:
            first = factor[1] // 2 + rng.integer(-1, 1)
            second = factor[1] - first
            constants[at][at : at + 2] = first, first * second - factor[0]
            constants[at + 1][at : at + 2] = 1, second
        at += len(factor) - 1
    return constants, slopes


def _mixed(rng: Rng, constants: Matrix, slopes: Matrix) -> tuple[Matrix, Matrix]:
    """Row and column operations hide the blocks. Most come in inverse pairs, to keep the parameter in few entries."""
    order = len(constants)
    cycle = rng.shuffled(range(order))
    steps = [(cycle[i], cycle[i - 1], True) for i in range(order)]
    steps.append((cycle[0], cycle[1], order > 2 and rng.integer(0, 1) == 0))
    for target, source, paired in steps:
        times = rng.choice((-1, 1))
        for matrix in (constants, slopes):
            matrix[target] = [a + times * b for a, b in zip(matrix[target], matrix[source], strict=True)]
            if paired:
                for row in matrix:
                    row[source] -= times * row[target]
    rows = rng.shuffled(range(order))
    return [constants[row] for row in rows], [slopes[row] for row in rows]


def _is_presentable(constants: Matrix, slopes: Matrix) -> bool:
    """Small entries, too few zeros for the blocks to show, and no row or column that gives a root away."""
    rows = [list(zip(*pair, strict=True)) for pair in zip(constants, slopes, strict=True)]
    for line in (*rows, *zip(*rows, strict=True)):
        if all(a * d == b * c for (a, b), (c, d) in combinations(line, 2)):
            return False
    entries = [entry for row in rows for entry in row]
    small = all(abs(constant) <= _LARGEST_ENTRY and abs(slope) <= 4 for constant, slope in entries)
    return small and entries.count((0, 0)) < len(constants) - 1
