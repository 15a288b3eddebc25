"""The share of a triangle's area that lies in a region cut out by cevians and transversals."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import permutations
from math import gcd, prod

from math_gym.episode.generated import Family, Rng, Solution

from ... import _latex as latex
from ..._algebra import determinant
from ._answers import ask_for_fraction, fraction_solution

Masses = tuple[int, ...]
"""The masses at A, B and C whose centre is a point."""


@dataclass(frozen=True)
class Figure:
    sides: tuple[str, ...]
    """The points along each divided side, in order."""
    crossings: tuple[tuple[str, str], ...]
    """The segments that meet at P, Q, R and S."""
    region: str


@dataclass(frozen=True)
class Dissection:
    figure: Figure
    parts: tuple[tuple[int, ...], ...]
    """The ratio in which each side is divided."""


def _figures(sides: str, crossings: str, regions: str) -> list[Figure]:
    pairs = tuple((pair[:2], pair[-2:]) for pair in crossings.split())
    return [Figure(tuple(sides.split()), pairs, region) for region in regions.split()]


_CROSSINGS = "PQRS"
_FIGURES = {
    1: _figures("BDC CEA", "AD/BE", "ABP APE BDP"),
    2: _figures("BDC CEA", "AD/BE", "CDPE DEP CDP CEP"),
    3: _figures("BDC CEA AFB", "AD/EF", "AEP BDPF CDPE BCP DEP"),
    4: [
        *_figures("BDC CEA AFB", "AD/BE BE/CF CF/AD", "PQR PQR"),
        *_figures("BDC CEA AFB", "AD/BE BE/CF", "CDPQ"),
        *_figures("BDC CEA AFB", "AD/EF BE/DF", "DEPQ CPQ"),
    ],
    5: [
        *_figures("BDEC CFGA", "AD/BF AE/BF AE/BG AD/BG", "PQRS"),
        *_figures("BDEC CFA AGB", "AD/BF AE/BF AE/CG AD/CG", "PQRS"),
        *_figures("BDEC CFA AGB", "AE/CG BF/CG AD/BF", "DEPQR"),
    ],
}
_LARGEST_PART = {1: 9, 2: 11, 3: 6, 4: 7, 5: 6}
_SHAPES = {3: "triangle", 4: "quadrilateral", 5: "pentagon"}


class CevianAreas(Family[Dissection]):
    """The area of a region that cevians and transversals cut from a triangle.

    The levels go from two segments to four.
    """

    name = "cevian_areas"

    def draw(self, rng: Rng, level: int) -> Dissection | None:
        figure = rng.choice(_FIGURES[level])
        parts = tuple(_ratio(rng, len(side) - 1, _LARGEST_PART[level]) for side in figure.sides)
        return Dissection(figure, parts)

    def solve(self, parameters: Dissection) -> Solution | None:
        corners = _corners(parameters)
        turns = [determinant((corners[i - 2], corners[i - 1], corner)) for i, corner in enumerate(corners)]
        if min(turns) <= 0 <= max(turns):
            return None  # not a convex polygon in the order named
        return fraction_solution(_area(corners))

    def state(self, parameters: Dissection, rng: Rng) -> str:
        figure = parameters.figure
        vertices = rng.choice(("ABC", "ABC", "BCA", "CAB", "ACB"))
        letters = str.maketrans(
            "ABCDEFG" + _CROSSINGS, vertices + rng.choice(("DEFG", "DEFG", "KLMN")) + rng.choice(("PQRS", "WXYZ"))
        )
        style = rng.integer(0, 2)
        placed = [
            _placement(side.translate(letters), parts, style)
            for side, parts in zip(figure.sides, parameters.parts, strict=True)
        ]
        crossings = [
            (point.translate(letters), *(rf"$\overline{{{segment.translate(letters)}}}$" for segment in pair))
            for point, pair in zip(_CROSSINGS, figure.crossings, strict=False)
        ]
        if rng.integer(0, 1):
            meetings = latex.listing([f"{one} meets {other} at ${point}$" for point, one, other in crossings])
            meetings = f"Segment {meetings}."
        else:
            meetings = latex.listing(
                [f"${point}$ be the intersection of {one} and {other}" for point, one, other in crossings]
            )
            meetings = f"Let {meetings}."
        region = f"{_SHAPES[len(figure.region)]} ${figure.region.translate(letters)}$"
        subject = rng.choice(
            (
                f"The ratio of the area of {region} to the area of triangle $ABC$",
                f"The area of {region} divided by the area of triangle $ABC$",
                f"Given that triangle $ABC$ has area $1$, the area of {region}",
            )
        )
        opening = rng.choice(("In triangle $ABC$,", r"In $\triangle ABC$,", "In a triangle with vertices $A, B, C$,"))
        question = ask_for_fraction(_area(_corners(parameters)), rng)
        return f"{opening} {latex.listing(placed)}. {meetings} {subject} {question}"

    def size(self, parameters: Dissection) -> int:
        """The number of points constructed."""
        return sum(len(parts) - 1 for parts in parameters.parts) + len(parameters.figure.crossings)

    def key(self, parameters: Dissection) -> str:
        """The region itself, whichever way round the triangle is lettered."""
        corners = _corners(parameters)
        return repr(min(sorted((p[a], p[b], p[c]) for p in corners) for a, b, c in permutations(range(3))))


def _ratio(rng: Rng, count: int, largest: int) -> tuple[int, ...]:
    while gcd(*(parts := tuple(rng.integer(1, largest) for _ in range(count)))) > 1:
        pass
    return parts


def _placement(side: str, parts: tuple[int, ...], style: int) -> str:
    start, *points, end = list(side)
    line = rf"$\overline{{{''.join(sorted(start + end))}}}$"
    pieces = [side[i : i + 2] for i in range(len(parts))]
    condition = f"{' : '.join(pieces)} = {' : '.join(map(str, parts))}"
    if len(points) == 2:
        return f"points ${points[0]}$ and ${points[1]}$ lie on side {line} with ${condition}$"
    if parts == (1, 1):
        return f"point ${points[0]}$ is the midpoint of side {line}"
    if style == 1:
        condition = f"{latex.fraction(*pieces)} = {latex.fraction(*parts)}"
    elif style == 2:
        condition = f"{pieces[0]} = {latex.fraction(parts[0], sum(parts))}{start}{end}"
    return f"point ${points[0]}$ lies on side {line} with ${condition}$"


def _corners(parameters: Dissection) -> list[Masses]:
    figure = parameters.figure
    points: dict[str, Masses] = {"A": (1, 0, 0), "B": (0, 1, 0), "C": (0, 0, 1)}
    for side, parts in zip(figure.sides, parameters.parts, strict=True):
        for position, name in enumerate(side[1:-1], 1):
            before, after = sum(parts[:position]), sum(parts[position:])
            ends = zip(points[side[0]], points[side[-1]], strict=True)
            points[name] = _reduced(tuple(after * start + before * end for start, end in ends))
    for name, pair in zip(_CROSSINGS, figure.crossings, strict=False):
        points[name] = _reduced(_cross(*(_cross(points[ends[0]], points[ends[1]]) for ends in pair)))
    return [points[name] for name in figure.region]


def _cross(u: Masses, v: Masses) -> Masses:
    """The line through two points, or the point on two lines."""
    return (u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0])


def _reduced(masses: Masses) -> Masses:
    return tuple(abs(mass) // gcd(*masses) for mass in masses)


def _area(corners: list[Masses]) -> Fraction:
    fan = [(corners[0], corners[i - 1], corners[i]) for i in range(2, len(corners))]
    return abs(sum((Fraction(determinant(each), prod(map(sum, each))) for each in fan), Fraction(0)))
