"""Relations between two sides, on a region that a sum of squares bounds."""

from collections.abc import Sequence
from fractions import Fraction

from math_gym.episode.generated import Rng

from ..._algebra import Rational, nonzero
from ._expressions import Expression, dot, variable
from ._forms import point_where, squares, triangular_forms
from ._problems import REAL, Problem, ProofFamily, Relation, integers

# The number of variables, whether they are mixed, and whether the condition has degree 4.
_LEVELS = {1: (2, False, False), 2: (2, True, False), 3: (2, True, True), 4: (3, True, False), 5: (3, True, True)}


class Comparison(ProofFamily):
    """Find the relation between two sides under a condition. Each of the six answers is as likely as the others.

    The sides are equal only if the condition forces it, so `=` needs a proof too. The levels bring in cross terms,
    degree 4 and a third variable.
    """

    name = "comparison"

    def pose(self, rng: Rng, level: int, letters: Sequence[Expression]) -> Problem | None:
        count, crossed, curved = _LEVELS[level]
        letters, answer = letters[:count], rng.choice((">=", "<=", ">", "<", "=", "none"))
        # The sides are closest at this point. It is drawn alike for every answer, so the look of the goal tells
        # nothing, and it is far enough from the origin that trying small points doesn't settle a task.
        closest: dict[Expression, Rational] = {x: nonzero(rng, {1: 9, 2: 5, 3: 4}.get(level, 3)) for x in letters}
        closest[letters[0]] = nonzero(rng, 1) * rng.integer(4, 9)
        weights, extreme = integers(rng, count, 1, 3), [nonzero(rng, 3 if level == 1 else 2) for _ in letters]
        forms = triangular_forms(rng, closest, crossed=crossed, curved=curved)
        if answer != "=":
            forms = [form - each for form, each in zip(forms, extreme, strict=True)]
        slopes = [weight * each for weight, each in zip(weights, extreme, strict=True)]
        # Where the sum of squares is at most `size`, `line` runs from -size to size.
        line, size = dot(slopes, forms).expanded(), dot(slopes, extreme).constant
        common = line.content
        slack = {">": 1, "<": 1, "none": -1}.get(answer, 0) * common
        if size + slack <= 0:
            return None
        gap = (line + (0 if answer == "=" else size + slack)).scaled(1 / common)
        is_reversed = answer in ("<=", "<") or (answer in ("=", "none") and rng.integer(0, 1))
        left, right = (-gap if is_reversed else gap).sides()
        region = squares(weights, forms).expanded()
        if answer == "=":
            norm = size / common**2
            across = squares(
                weights, [f - gap.scaled(each * common / size) for f, each in zip(forms, extreme, strict=True)]
            )
            steps = [f"case k: {gap} != 0", f"  contradiction by {variable('h1') + across + gap**2 / norm}", "qed"]
        else:
            shifted = squares(weights, [form + each for form, each in zip(forms, extreme, strict=True)])
            reason = (shifted + variable("h1") + 2 * slack).scaled(1 / Fraction(2 * common))
            steps = [] if answer == "none" else [f"qed by {reason}"]
        return Problem(
            sign=REAL,
            given=[Relation(region - region.constant, "<=", (0 if answer == "=" else size) - region.constant)],
            goal=Relation(left, "?", right),
            answer=answer,
            steps=steps,
            witnesses=[closest, point_where(letters, forms, [0] * count)],
        )
