"""Subsets of a range of integers, counted by the remainder of their sum."""

from dataclasses import dataclass

from math_gym.episode.generated import Family, Rng, Solution

_MODULI = {
    1: (5, 7, 11, 13, 17, 19, 23, 29, 31, 37),
    2: (9, 12, 14, 15, 18, 21, 22, 25, 27, 33, 35),
    3: (7, 11, 13, 17, 19),
    4: (8, 9, 10, 12, 14, 15),
    5: (12, 15, 18, 20),
}
_CHOSEN = {3: (4, 10), 4: (5, 12), 5: (8, 14)}


@dataclass(frozen=True)
class Subsets:
    first: int
    last: int
    modulus: int
    residue: int
    chosen: int | None
    """How many elements a subset has, if that is fixed."""
    excluded: int | None
    """Its multiples are left out of the range."""

    @property
    def elements(self) -> list[int]:
        return [each for each in range(self.first, self.last + 1) if self.excluded is None or each % self.excluded]


class SubsetResidues(Family[Subsets]):
    """Subsets whose sum has a given remainder are counted with roots of unity, since whole periods collapse.

    The levels add a composite modulus, a fixed number of elements, both at once, and a range with multiples left out.
    """

    name = "subset_residues"

    def draw(self, rng: Rng, level: int) -> Subsets:
        modulus = rng.choice(_MODULI[level])
        # Each whole period adds a factor 2 to the count of all subsets, which thins out its remainders modulo 1000.
        periods = rng.choice((1, 1, 2, 2, 3)) if level < 3 else rng.integer(3 if level == 5 else 2, 5)
        first = rng.integer(1, 40)
        extra = rng.integer(1, min(modulus - 1, 7 if level < 3 else 3))
        last = first - 1 + modulus * periods + extra
        residue = rng.integer(0, modulus - 1)
        if level < 3 and rng.integer(0, 1):
            # Remainders that the extra elements can't make all share one count, so favour the others.
            residue = sum(each * rng.integer(0, 1) for each in range(first, first + extra)) % modulus
        chosen = rng.integer(*_CHOSEN[level]) if level > 2 else None
        excluded = rng.choice([each for each in range(3, 7) if modulus % each == 0]) if level == 5 else None
        return Subsets(first, last, modulus, residue, chosen, excluded)

    def solve(self, parameters: Subsets) -> Solution:
        modulus = parameters.modulus
        # One row of counts by remainder for each number of elements, or a single row if any number will do.
        rows = [[0] * modulus for _ in range((parameters.chosen or 0) + 1)]
        rows[0][0] = 1
        steps = [(row, row - 1) for row in range(len(rows) - 1, 0, -1)] or [(0, 0)]
        for element in parameters.elements:
            cut = -element % modulus
            for target, source in steps:
                shifted = rows[source][cut:] + rows[source][:cut]
                rows[target] = [without + added for without, added in zip(rows[target], shifted, strict=True)]
        return Solution(str(rows[-1][parameters.residue] % 1000))

    def state(self, parameters: Subsets, rng: Rng) -> str:
        first, last, modulus, residue = parameters.first, parameters.last, parameters.modulus, parameters.residue
        pool = f"the integers from ${first}$ to ${last}$ inclusive"
        if parameters.excluded is not None:
            pool += f" that are not multiples of ${parameters.excluded}$"
        conditions = (
            (
                f"leaves a remainder of ${residue}$ on division by ${modulus}$",
                f"is congruent to ${residue}$ modulo ${modulus}$",
            )
            if residue
            else (f"is divisible by ${modulus}$", f"is a multiple of ${modulus}$")
        )
        condition = rng.choice(conditions)
        if parameters.chosen is None:
            subsets, cards = "subsets", "a set of cards"
        else:
            subsets, cards = f"${parameters.chosen}$-element subsets", f"a set of exactly ${parameters.chosen}$ cards"
        opening = rng.choice(
            (
                f"Let $S$ consist of {pool}. Let $N$ count the {subsets} of $S$ whose sum {condition}.",
                f"A deck has one card for each of {pool}. There are $N$ ways to choose {cards} whose sum {condition}.",
                f"Call a set of integers balanced if its sum {condition}. "
                f"The set of {pool} has exactly $N$ balanced {subsets}.",
            )
        )
        if parameters.chosen is None and not residue:
            opening += " The empty set, whose sum is $0$, is included."
        question = rng.choice(("Find {}.", "What is {}?", "Compute {}."))
        return f"{opening} {question.format('the remainder when $N$ is divided by $1000$')}"

    def size(self, parameters: Subsets) -> int:
        """The orders that a root of unity can have, times the coefficients to follow for each."""
        orders = sum(parameters.modulus % each == 0 for each in range(1, parameters.modulus + 1))
        return orders * (parameters.chosen or 1)

    def key(self, parameters: Subsets) -> str:
        remainders = sorted(each % parameters.modulus for each in parameters.elements)
        return repr((remainders, parameters.modulus, parameters.residue, parameters.chosen))
