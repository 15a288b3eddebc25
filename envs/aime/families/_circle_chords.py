"""A squared length in a triangle whose cevians are extended to the circumcircle."""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Family, Rng, Solution

from ._answers import ask_for_fraction, fraction_solution

Point = tuple[Fraction, ...]
"""Barycentric coordinates that add up to 1."""


@dataclass(frozen=True)
class Chord:
    """It runs from `start`, through the point `foot` of a side, to the point `end` of the circle."""

    start: str
    foot: str
    end: str
    side: str
    ratio: tuple[int, int] | None
    """In which `foot` divides the side. None for an angle bisector."""


@dataclass(frozen=True)
class Chords:
    sides: tuple[int, int, int]
    """BC, CA and AB."""
    chords: tuple[Chord, ...]
    asked: str


_ASKED = {1: ("AE", "DE"), 2: ("AE", "DE", "BE"), 3: ("BE", "CE"), 4: ("EG",), 5: ("BG", "DG")}
_LONGEST_SIDE = {1: 30, 2: 30, 3: 16, 4: 14, 5: 12}
_MIDPOINT = (1, 1)


class CircleChords(Family[Chords]):
    """Find a squared length once a cevian is extended to the circumcircle, by Stewart's theorem and power of a point.

    The levels go from a median to an angle bisector to any ratio, then add a second cevian, and last a chord that
    starts where the first one ends.
    """

    name = "circle_chords"

    def draw(self, rng: Rng, level: int) -> Chords | None:
        a, b, c = rng.sample(range(3, _LONGEST_SIDE[level] + 1), 3)
        if 2 * max(a, b, c) >= a + b + c:
            return None
        # Of a figure and its mirror image, only one is drawn.
        if level < 4:
            c, b = sorted((b, c))
        elif level == 4:
            a, b = sorted((a, b))
        if level < 3:
            ratio = _MIDPOINT if level == 1 else None
        else:
            ratio = _ratio(rng, 5) if level == 3 else rng.choice((None, _MIDPOINT, _ratio(rng, 3), _ratio(rng, 3)))
        chords = [Chord("A", "D", "E", "BC", ratio)]
        if level > 3:
            second = rng.choice((_MIDPOINT, _ratio(rng, 3), _ratio(rng, 4)))
            chords.append(Chord("B" if level == 4 else "E", "F", "G", "CA", second))
        return Chords((a, b, c), tuple(chords), rng.choice(_ASKED[level]))

    def solve(self, parameters: Chords) -> Solution | None:
        return fraction_solution(_value(parameters))

    def state(self, parameters: Chords, rng: Rng) -> str:
        a, b, c = parameters.sides
        lengths = f"$AB = {c}$, $BC = {a}$, and $CA = {b}$"
        circle = rng.choice((r"$\omega$", r"$\Gamma$", r"$\Omega$"))
        opening = rng.choice(
            (
                f"A circle {circle} passes through the vertices of triangle $ABC$, in which {lengths}.",
                f"Points $A$, $B$, and $C$ are chosen on a circle {circle} so that {lengths}.",
                f"Let {circle} be the circumcircle of a triangle $ABC$ whose sides measure {lengths}.",
            )
        )
        steps = " ".join(f"{_foot(chord, rng)} {_end(chord, circle, rng)}" for chord in parameters.chords)
        subject = rng.choice(("Then", "The value of"))
        return f"{opening} {steps} {subject} ${parameters.asked}^2$ {ask_for_fraction(_value(parameters), rng)}"

    def size(self, parameters: Chords) -> int:
        """The chords, each weighted by the work of placing it."""
        return sum({_MIDPOINT: 1, None: 2}.get(each.ratio, 3) + 2 * (each.start == "E") for each in parameters.chords)


def _ratio(rng: Rng, largest: int) -> tuple[int, int]:
    first, second = rng.sample(range(1, largest + 1), 2)
    return first // gcd(first, second), second // gcd(first, second)


def _foot(chord: Chord, rng: Rng) -> str:
    foot, left, right = chord.foot, chord.side[0], chord.side[1]
    side = rf"$\overline{{{chord.side}}}$"
    if chord.ratio is None:
        angle = rf"$\angle {left}{chord.start}{right}$"
        options = (
            f"The bisector of {angle} meets {side} at ${foot}$.",
            f"The bisector of {angle} cuts {side} at ${foot}$.",
        )
    elif chord.ratio == _MIDPOINT:
        options = (f"Let ${foot}$ be the midpoint of {side}.", f"Point ${foot}$ is the midpoint of {side}.")
    else:
        ratio = f"${left}{foot} : {foot}{right} = {chord.ratio[0]} : {chord.ratio[1]}$"
        options = (
            f"Point ${foot}$ lies on {side} with {ratio}.",
            f"Let ${foot}$ be the point of {side} for which {ratio}.",
        )
    return rng.choice(options)


def _end(chord: Chord, circle: str, rng: Rng) -> str:
    line = chord.start + chord.foot
    return rng.choice(
        (
            f"Line ${line}$ meets {circle} again at ${chord.end}$.",
            rf"Segment $\overline{{{line}}}$ is extended beyond ${chord.foot}$ to meet {circle} at ${chord.end}$.",
            f"Line ${line}$ crosses {circle} a second time at ${chord.end}$.",
        )
    )


def _value(parameters: Chords) -> Fraction:
    a, b, c = parameters.sides

    def form(point: Point) -> Fraction:
        """The power of a point, or the squared length of a difference of points."""
        x, y, z = point
        return -(a * a * y * z + b * b * z * x + c * c * x * y)

    def squared(start: Point, end: Point) -> Fraction:
        return form(tuple(q - p for p, q in zip(start, end, strict=True)))

    points = {name: tuple(Fraction(name == other) for other in "ABC") for name in "ABC"}
    for chord in parameters.chords:
        near, far = chord.ratio or (c, b)
        start = points[chord.start]
        foot = _along(points[chord.side[0]], points[chord.side[1]], Fraction(near, near + far))
        points[chord.foot] = foot
        points[chord.end] = _along(start, foot, 1 - form(foot) / squared(start, foot))
    return squared(points[parameters.asked[0]], points[parameters.asked[1]])


def _along(start: Point, end: Point, share: Fraction) -> Point:
    return tuple(p + share * (q - p) for p, q in zip(start, end, strict=True))
