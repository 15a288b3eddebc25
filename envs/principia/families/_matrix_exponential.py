"""The exponential of a multiple of an integer matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import perm

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero, solve_linear

Matrix = list[list[int]]

# The blocks: a real eigenvalue (R), a Jordan block of order 2 (J) or 3 (T), and a pair of complex eigenvalues (C)
_BLOCKS = {1: ("RR",), 2: ("J", "C", "C", "C"), 3: ("RRR",), 4: ("JR", "JR", "CR", "CR", "T"), 5: ("JC", "JJ", "TR")}
_LARGEST_RATE = {1: 7, 2: 9, 3: 4, 4: 4, 5: 3}
_LARGEST_ENTRY = {2: 20, 3: 12, 4: 9}
_TRIES = 6


@dataclass(frozen=True)
class Mode:
    """The function t^power e^(rate t), times the cosine or sine of (frequency t) if there is a frequency."""

    rate: int
    power: int = 0
    frequency: int = 0
    is_sine: bool = False

    def derivative_at_zero(self, order: int) -> int:
        real, imaginary = perm(order, self.power), 0
        for _ in range(order - self.power):
            real, imaginary = (
                real * self.rate - imaginary * self.frequency,
                imaginary * self.rate + real * self.frequency,
            )
        return imaginary if self.is_sine else real

    def factor(self) -> str:
        """All but the exponential."""
        if not self.frequency:
            return latex.power("t", self.power)
        return (r"\sin" if self.is_sine else r"\cos") + f"({latex.signed_sum([(self.frequency, 't')])})"


@dataclass(frozen=True)
class Flow:
    matrix: tuple[tuple[int, ...], ...]
    modes: tuple[Mode, ...]
    """Each entry of the exponential is a combination of these."""


class MatrixExponential(Family[Flow]):
    """Find the exponential of t times an integer matrix whose Jordan form is hidden by a change of basis.

    The levels raise the order from 2 to 4, and add Jordan blocks and complex eigenvalues.
    """

    name = "matrix_exponential"

    def draw(self, rng: Rng, level: int) -> Flow | None:
        kinds, bound = rng.choice(_BLOCKS[level]), _LARGEST_RATE[level]
        rates = sorted(rng.sample(range(-bound, bound + 1), len(kinds)), reverse=True)
        drawn = [
            _block(rng, kind, rate, len(kinds) == 1) for kind, rate in zip(rng.shuffled(kinds), rates, strict=True)
        ]
        modes = tuple(mode for _, each in drawn for mode in each)
        order = len(modes)
        diagonal: Matrix = []
        for block, _ in drawn:
            diagonal += [[0] * len(diagonal) + row + [0] * (order - len(diagonal) - len(row)) for row in block]
        for _ in range(_TRIES):
            matrix = diagonal if level == 2 else _conjugated(rng, diagonal)
            if _is_presentable(matrix):
                return Flow(tuple(map(tuple, matrix)), modes)
        return None

    def solve(self, parameters: Flow) -> Solution | None:
        """Each entry is the combination of the modes whose derivatives at 0 are that entry of I, A, A^2 and so on."""
        matrix, modes = parameters.matrix, parameters.modes
        indices = range(len(matrix))
        powers = [[[int(i == j) for j in indices] for i in indices]]
        for _ in indices[1:]:
            powers.append([[sum(row[k] * matrix[k][j] for k in indices) for j in indices] for row in powers[-1]])
        derivatives = [[mode.derivative_at_zero(order) for order in indices] for mode in modes]
        weights = [solve_linear(derivatives, unit) for unit in powers[0]]

        def entry(i: int, j: int) -> str:
            values = [power[i][j] for power in powers]
            return _combination(modes, [_weighted(each or [], values) for each in weights])

        return Solution(latex.matrix((entry(i, j) for j in indices) for i in indices))

    def state(self, parameters: Flow, rng: Rng) -> str:
        name = rng.choice("AABM")
        matrix = latex.matrix(map(str, row) for row in parameters.matrix)
        shown = latex.display(f"{name} = {matrix}.")
        question = rng.choice(
            (
                f"Let{shown}Compute $e^{{t{name}}}$ for real $t$.",
                f"Find the matrix exponential $e^{{t{name}}}$, where $t$ is real and{shown}",
                f"Let{shown}Find the matrix function $X(t)$ that satisfies $X'(t) = {name}X(t)$ for all real $t$ and "
                "equals the identity matrix at $t = 0$.",
                rf"Let{shown}Determine the matrix $X(t)$ such that every solution of "
                rf"$\mathbf{{v}}' = {name}\mathbf{{v}}$ "
                r"satisfies $\mathbf{v}(t) = X(t)\mathbf{v}(0)$ for all real $t$.",
                rf"Let{shown}For real $t$, evaluate $\sum_{{n=0}}^{{\infty}} \frac{{t^n}}{{n!}}{name}^n$.",
            )
        )
        space = "" if question.endswith("\n") else " "
        verb = rng.choice(("Give", "Write"))
        return f"{question}{space}{verb} the answer as a single matrix whose entries are real closed forms in $t$."

    def size(self, parameters: Flow) -> int:
        """Twice the order, plus one if some mode is not a plain exponential."""
        return 2 * len(parameters.matrix) + any(mode.power or mode.frequency for mode in parameters.modes)

    def key(self, parameters: Flow) -> str:
        return repr(parameters.matrix)


def _block(rng: Rng, kind: str, rate: int, alone: bool) -> tuple[Matrix, list[Mode]]:
    if kind == "R":
        return [[rate]], [Mode(rate)]
    if kind == "T":
        block = [[rate, nonzero(rng, 2), rng.integer(-1, 1)], [0, rate, nonzero(rng, 2)], [0, 0, rate]]
        return block, [Mode(rate, power) for power in (2, 1, 0)]
    frequency = 0 if kind == "J" else rng.integer(1, 6 if alone else 3)
    if alone:
        # Less its rate, the block has trace 0 and determinant frequency^2, which fixes its square.
        offset = rng.integer(-7, 7) if frequency else nonzero(rng, 9)
        product, largest = offset**2 + frequency**2, _LARGEST_ENTRY[2]
        divisors = [each for each in range(1, largest + 1) if product % each == 0 and product <= each * largest]
        above = rng.choice((-1, 1)) * rng.choice(divisors or [1])
        block = [[rate + offset, above], [-product // above, rate - offset]]
    else:
        block = [[rate, -frequency or nonzero(rng, 2)], [frequency, rate]]
    if frequency:
        return block, [Mode(rate, 0, frequency), Mode(rate, 0, frequency, is_sine=True)]
    return block, [Mode(rate, 1), Mode(rate)]


def _conjugated(rng: Rng, diagonal: Matrix) -> Matrix:
    """After row operations, each with its inverse on the columns."""
    matrix = [list(row) for row in diagonal]
    order = len(matrix)
    cycle = rng.shuffled(range(order))
    for step in range(order + rng.integer(0, 2)):
        target, source = cycle[step % order], cycle[step % order - 1]
        times = nonzero(rng, 3 if order == 2 else 1)
        matrix[target] = [a + times * b for a, b in zip(matrix[target], matrix[source], strict=True)]
        for row in matrix:
            row[source] -= times * row[target]
    return matrix


def _is_presentable(matrix: Matrix) -> bool:
    """Small entries, and no row or column that gives an eigenvalue away."""
    order = len(matrix)
    for lines in (matrix, list(zip(*matrix, strict=True))):
        if not all(any(line[:i]) or any(line[i + 1 :]) for i, line in enumerate(lines)):
            return False
    entries = [abs(entry) for row in matrix for entry in row]
    return max(entries) <= _LARGEST_ENTRY[order] and entries.count(0) < order


def _weighted(weights: Sequence[Fraction], values: Sequence[int]) -> Fraction:
    """A dot product that reduces its fraction only once."""
    above, below = 0, 1
    for weight, value in zip(weights, values, strict=True):
        above, below = above * weight.denominator + value * weight.numerator * below, below * weight.denominator
    return Fraction(above, below)


def _combination(modes: Sequence[Mode], coefficients: Sequence[Fraction]) -> str:
    """With the terms that share an exponential in one bracket."""
    terms: list[tuple[Fraction | int, str]] = []
    present = [(each, mode) for each, mode in zip(coefficients, modes, strict=True) if each]
    for rate, pairs in groupby(present, key=lambda pair: pair[1].rate):
        group = list(pairs)
        exponential = {0: "", 1: "e^t"}.get(rate, f"e^{{{latex.signed_sum([(rate, 't')])}}}")
        if len(group) == 1 or not rate:
            terms += [
                (each, exponential + mode.factor() if mode.frequency else mode.factor() + exponential)
                for each, mode in group
            ]
            continue
        side = 1 if group[0][0] > 0 else -1
        inner = latex.signed_sum((side * each, mode.factor()) for each, mode in group)
        terms.append((side, (rf"\left({inner}\right)" if r"\frac" in inner else f"({inner})") + exponential))
    return latex.signed_sum(terms)
