"""All integer solutions of a linear system, as a family with integer parameters."""

from dataclasses import dataclass
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero
from ._lattices import Vector, combination, inner, kernel, random_vector, reduced, shortened

# The numbers of unknowns and of independent equations, and the largest coefficient
_SHAPES = {1: (2, 1, 40), 2: (3, 2, 9), 3: (3, 2, 6), 4: (4, 2, 6), 5: (4, 2, 5)}


@dataclass(frozen=True)
class System:
    rows: tuple[Vector, ...]
    point: Vector
    """One solution, which fixes the right sides."""
    congruence: Vector
    """Its coefficients and then its modulus, or empty."""
    hidden: tuple[int, ...]
    """For each of the first rows, the column whose coefficient is shown as a letter."""


class IntegerSolutions(Family[System]):
    """All integer solutions of a system of linear equations, in terms of integer parameters.

    The levels go from one equation to a system, add a congruence that thins its solutions, and then need two
    parameters. At the top, two coefficients must first be found from the dimension of the real solutions.
    """

    name = "integer_solutions"

    def draw(self, rng: Rng, level: int) -> System | None:
        unknowns, count, bound = _SHAPES[level]
        rows = [tuple(nonzero(rng, bound) for _ in range(unknowns)) for _ in range(count)]
        # With a coefficient of 1, a lone equation is solved by moving a term across.
        if len(kernel(rows)) != unknowns - count or (level == 1 and gcd(*rows[0]) in map(abs, rows[0])):
            return None
        point, modulus = random_vector(rng, unknowns, 30 if level == 1 else 12), rng.integer(3, 9)
        congruence = (*(rng.integer(0, modulus - 1) for _ in range(unknowns)), modulus) if level > 2 else ()
        hidden = tuple(rng.sample(range(unknowns), 2)) if level == 5 else ()
        if hidden:
            rows.append(combination((nonzero(rng, 2), nonzero(rng, 2)), rows))
            if len(kernel([tuple(row[at] for at in range(unknowns) if at not in hidden) for row in rows])):
                return None  # the columns that are shown in full must fix how the rows depend on each other
        return System(tuple(rows), point, congruence, hidden)

    def solve(self, parameters: System) -> Solution | None:
        steps = kernel(parameters.rows)
        if parameters.congruence:
            *form, modulus = parameters.congruence
            if gcd(modulus, *(inner(tuple(form), step) for step in steps)) > 1:
                return None  # part of the congruence would follow from the equations
            with_slack = kernel([*((*row, 0) for row in parameters.rows), parameters.congruence])
            steps = [step[:-1] for step in with_slack]
        steps = reduced(steps)
        point = shortened(parameters.point, steps)
        if not any(point):
            return None
        letters = "k" if len(steps) == 1 else "mn"
        entries = (latex.signed_sum(zip(each, ("", *letters), strict=True)) for each in zip(point, *steps, strict=True))
        return Solution(rf"{_unknowns(point)} = ({', '.join(entries)}), \quad {', '.join(letters)} \in \mathbb{{Z}}")

    def state(self, parameters: System, rng: Rng) -> str:
        point, names = parameters.point, "xyzw"[: len(parameters.point)]
        lines = []
        for index, row in enumerate(parameters.rows):
            terms = list(zip(row, names, strict=True))
            if index < len(parameters.hidden):
                terms[parameters.hidden[index]] = (1, "ab"[index] + names[parameters.hidden[index]])
            lines.append(f"{latex.signed_sum(terms)} = {inner(row, point)}")
        shown, unknowns = latex.display(r", \qquad ".join(lines)), _unknowns(point)
        extra = ""
        if parameters.congruence:
            *form, modulus = parameters.congruence
            left, residue = latex.signed_sum(zip(form, names, strict=True)), inner(tuple(form), point) % modulus
            extra = rf"${left} \equiv {residue} \pmod{{{modulus}}}$"
        verb = rng.choice(("Find", "Determine", "Describe"))
        if parameters.hidden:
            question = (
                f"The constants $a$ and $b$ are such that the real solutions of{shown}form a two-dimensional plane. "
                f"{verb} all integer solutions ${unknowns}$ of this system for which {extra}. "
            )
        else:
            subject = rng.choice((f"integer solutions ${unknowns}$ of", f"tuples of integers ${unknowns}$ satisfying"))
            question = f"{verb} all {subject}{shown}" + (f"for which {extra}. " if extra else "")
        count = "one free integer parameter" if len(point) < 4 else "two free integer parameters"
        return question + rng.choice(
            (
                f"Write ${unknowns}$ as a tuple whose entries are linear in {count}.",
                f"Give the answer as a single tuple, with entries that are linear in {count}.",
                f"Express them as one tuple whose entries depend linearly on {count}.",
            )
        )

    def size(self, parameters: System) -> int:
        """The number of coefficients."""
        return len(parameters.rows) * len(parameters.point) + len(parameters.congruence)

    def key(self, parameters: System) -> str:
        *form, modulus = parameters.congruence or (*(0 for _ in parameters.point), 1)
        equations = sorted((*row, inner(row, parameters.point)) for row in parameters.rows)
        return repr((equations, parameters.congruence, inner(tuple(form), parameters.point) % modulus))


def _unknowns(point: Vector) -> str:
    return f"({', '.join('xyzw'[: len(point)])})"
