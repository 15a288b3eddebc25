"""The strongest relation between two sides, where a condition confines the variables to a small hidden ellipsoid.

Wherever the variables are allowed to be, `<`, `=` and `>` each fix the sign of the difference. So no family can keep
an allowed point from telling much. Here it takes work to find one, and the sign elsewhere tells next to nothing.
"""

from dataclasses import dataclass
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import nonzero, solve_linear
from ._bounds import variable_names
from ._relation import _OPTIONS, _SIGN_AND_SLACK
from ._squares import Exponents, Point, Square, Terms, collected, expanded, outline, squares_certificate, times, written

# The number of variables, whether the squares mix them, and whether the difference is a product of two forms.
_LEVELS = {1: (2, False, False), 2: (2, True, False), 3: (2, True, True), 4: (3, True, False), 5: (3, True, True)}
_LARGEST_OFFSET = {1: 20, 2: 36, 3: 14, 4: 30, 5: 12}
"""The farther the region, the less the size of the difference near the origin tells. A product grows faster."""
_LARGEST_SHOWN = 4999
_TRIES = 8


@dataclass(frozen=True)
class Region:
    """The weighted squares of the forms add up to at most `size`, or to 0 if the sides are to be equal.

    There `varying` runs from `-reach` to `reach`. It is greatest where the forms take their `extreme` values.
    """

    option: int
    sign: int
    weights: tuple[int, ...]
    forms: tuple[Terms, ...]
    extreme: tuple[int, ...]
    is_product: bool

    @property
    def one(self) -> Terms:
        return (((0,) * len(self.forms), 1),)

    @property
    def squares(self) -> Terms:
        return expanded((_sum((weight, self.one)), form) for weight, form in zip(self.weights, self.forms, strict=True))

    @property
    def size(self) -> int:
        return sum(weight * each**2 for weight, each in zip(self.weights, self.extreme, strict=True))

    @property
    def pivot(self) -> Terms:
        """The first form if the difference is a product, and otherwise 1."""
        return self.forms[0] if self.is_product else self.one

    @property
    def summed(self) -> list[tuple[int, int, Terms]]:
        """The weight, extreme value and form of each term in the pivot's cofactor."""
        return list(zip(self.weights, self.extreme, self.forms, strict=True))[self.is_product :]

    @property
    def common(self) -> int:
        return gcd(*(weight * extreme for weight, extreme, _ in self.summed))

    @property
    def varying(self) -> Terms:
        return times(self.pivot, _sum(*((w * extreme // self.common, form) for w, extreme, form in self.summed)))

    @property
    def reach(self) -> int:
        return sum(weight * extreme**2 for weight, extreme, _ in self.summed) // self.common

    @property
    def is_point(self) -> bool:
        return _SIGN_AND_SLACK[self.option] == (0, 0)

    @property
    def slack(self) -> int:
        return _SIGN_AND_SLACK[self.option][1]

    @property
    def condition(self) -> Terms:
        """What is given to be at most zero."""
        return _sum((1, self.squares), (0 if self.is_point else -self.size, self.one))

    @property
    def difference(self) -> Terms:
        """The left side less the right."""
        constant = 0 if self.is_point else self.reach + self.slack
        return _sum((self.sign * constant, self.one), (-self.sign, self.varying))


class ConditionalRelation(Family[Region]):
    """Choose the strongest relation between two sides, under a quadratic condition on the variables.

    Completing squares shows where the variables can be, and Cauchy–Schwarz or AM-GM then bounds the difference of the
    sides. The levels bring in cross terms, a difference that must be factored, and a third variable.
    """

    name = "relation"
    version = 2

    def draw(self, rng: Rng, level: int) -> Region | None:
        option = rng.integer(0, len(_OPTIONS) - 1)
        sign = _SIGN_AND_SLACK[option][0] or rng.choice((-1, 1))
        regions = (_region(rng, level, option, sign) for _ in range(_TRIES))
        return next(filter(_is_fit, regions), None)

    def solve(self, parameters: Region) -> Solution | None:
        region = parameters
        if region.is_point:
            bases = list(zip(region.weights, region.forms, strict=True))
            at, rest = [0] * len(region.forms), dict[str, object]()
        else:
            bases = [(w, _sum((1, form), (-extreme, region.pivot))) for w, extreme, form in region.summed]
            # At the witness `varying` is least: the pivot keeps its value and the other forms change sign.
            at = list(region.extreme)
            opposite = [*at[: region.is_product], *(-each for each in at[region.is_product :])]
            rest = {"sign": region.sign, "slack": region.slack, "scale": 2 * region.common}
            rest["witness"] = list(map(str, _where(region.forms, opposite)))
        squares: list[Square] = [(_sum((weight, region.one)), base) for weight, base in bases]
        certificate = {**squares_certificate(squares, _where(region.forms, at)), "sign": 0, **rest}
        return Solution(_OPTIONS[region.option], {"type": "relation", "certificate": certificate})

    def state(self, parameters: Region, rng: Rng) -> str:
        names = variable_names(len(parameters.forms), rng)
        *terms, (_, constant) = parameters.condition
        listed, condition = f"${', '.join(names)}$", rf"${written(terms, names)} + {constant} \leq 0$"
        opening = rng.choice(
            (
                f"Let {listed} be real numbers such that {condition}. Compare the two sides:",
                f"Suppose that {listed} are real numbers with {condition}, and consider",
                f"For real numbers {listed} satisfying {condition}, consider the following comparison:",
            )
        )
        question = rng.choice(
            (
                f"Which relation, written in the blank, holds for all such {listed}?",
                f"Determine the relation that fills the blank correctly for every such choice of {listed}.",
                f"Find the relation between the two sides that is true for all such {listed}.",
            )
        )
        left, right = (written(side, names) for side in _sides(parameters.difference))
        blank = latex.display(rf"{left} \quad () \quad {right}.")
        ask = f"{question} If more than one relation always holds, choose the strongest."
        return "\n\n".join((opening + blank + ask, "Options:", *_OPTIONS))

    def size(self, parameters: Region) -> int:
        """The terms of the condition and of the two sides."""
        return len(parameters.condition) + len(parameters.difference)

    def key(self, parameters: Region) -> str:
        """Unchanged by exchanging the sides, or by renaming or negating variables."""
        return repr((outline(parameters.condition), outline(parameters.difference)))


def _sum(*multiples: tuple[int, Terms]) -> Terms:
    return collected((exponents, factor * c) for factor, terms in multiples for exponents, c in terms)


def _units(count: int) -> list[Exponents]:
    """The exponents of each variable, and then of 1."""
    return [tuple(int(i == j) for j in range(count)) for i in range(count + 1)]


def _region(rng: Rng, level: int, option: int, sign: int) -> Region:
    count, is_crossed, is_product = _LEVELS[level]
    units, forms = _units(count), []
    for place in range(count):
        later = [(unit, nonzero(rng, 5 - count) * is_crossed) for unit in units[place + 1 : count]]
        offset = nonzero(rng, 1) * rng.integer(3, _LARGEST_OFFSET[level])
        forms.append(collected([(units[place], 1), *later, (units[count], offset)]))
    weights = [rng.integer(1, 3) for _ in range(count)]
    extreme = [nonzero(rng, 4 - count) for _ in range(count)]
    if is_product:  # AM-GM is tight where the first square is as large as the others together
        weights[0], extreme[0] = sum(w * each**2 for w, each in zip(weights[1:], extreme[1:], strict=True)), 1
    common = gcd(*weights)
    return Region(option, sign, tuple(each // common for each in weights), tuple(forms), tuple(extreme), is_product)


def _is_fit(region: Region) -> bool:
    """Whether the region is far from the origin, the numbers are small, and the sides hold every variable.

    Near the origin `varying` must outweigh the constant, which alone depends on the option. Its sign is as likely to
    be one as the other. The option has no say in any of this, so all six stay equally likely.
    """
    varying, (origin,) = region.varying, dict(region.one)
    at_origin, at_ones = dict(varying).get(origin, 0), sum(c for _, c in varying)
    if min(abs(at_origin), abs(at_ones)) <= region.reach + 1:
        return False
    columns = zip(*(exponents for exponents, _ in varying), strict=True)
    return all(map(any, columns)) and 9 * region.size <= dict(region.squares)[origin] <= _LARGEST_SHOWN


def _where(forms: tuple[Terms, ...], values: list[int]) -> Point:
    """The point at which linear forms take these values."""
    rows = [[dict(form).get(unit, 0) for unit in _units(len(forms))] for form in forms]
    point = solve_linear([row[:-1] for row in rows], [value - row[-1] for row, value in zip(rows, values, strict=True)])
    assert point is not None
    return tuple(point)


def _sides(difference: Terms) -> tuple[Terms, Terms]:
    """Each term stands on the side where it is positive, but the last crosses over to a side that would be empty."""
    left = [term for term in difference if term[1] > 0]
    if len(left) in (0, len(difference)):
        left = list(difference[:-1] if left else difference[-1:])
    return tuple(left), _sum((1, tuple(left)), (-1, difference))
