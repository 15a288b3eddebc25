"""Chords and secants of one circle, by power of a point, similar triangles and Stewart's theorem."""

from fractions import Fraction

from math_gym.episode.generated import Rng

from . import _plane_words as say
from ._measures import heron, stewart
from ._plane_problems import PlaneFamily, ask_root, sides
from ._plane_words import BIG, again, area, chord, circumcircle, given, length, lengths, on, radius
from ._templated import Kinds, Problem, integers

_RADIUS = f"<<{radius(BIG)};;the radius of the circle>>"
_CROSSING = (
    f"<<In a circle {BIG}, chords $AB$ and $CD$;;Chords $AB$ and $CD$ of a circle {BIG}>> <<meet;;cross>> at $P$. "
)


def _perpendicular_chords(rng: Rng) -> Problem | None:
    (x, y), z = sorted(rng.sample(range(2, 25), 2)), rng.integer(2, 24)
    setting = _CROSSING + given(r"$AB \perp CD$", *lengths(AP=x, PB=y, CP=z))
    return ask_root(rng, 1, setting, {_RADIUS: (x * x + y * y + z * z + Fraction(x * y, z) ** 2) / 4})


def _parallel_chords(rng: Rng) -> Problem | None:
    (short, long), gap = sorted(rng.sample(range(2, 25), 2)), rng.integer(1, 20)
    offset = Fraction(long * long - short * short - gap * gap, 2 * gap)
    setting = f"<<Two parallel chords of a circle {BIG} have;;A circle {BIG} has two parallel chords of>> lengths "
    setting += (
        f"${2 * short}$ and ${2 * long}$, and <<the distance between them is ${gap}$;;they lie ${gap}$ units apart>>. "
    )
    return ask_root(rng, 1, setting, {_RADIUS: long * long + offset**2}) if gap > 1 else None


def _point_on_a_chord(rng: Rng) -> Problem | None:
    (x, y), d = sorted(rng.sample(range(2, 31), 2)), rng.integer(2, 20)
    setting = chord("AB") + on("P", "AB", *lengths(AP=x, PB=y))
    setting += given(say.measures(f"the distance from $P$ to the center of {BIG}", d))
    return ask_root(rng, 1, setting, {_RADIUS: x * y + d * d}) if 2 * d > y - x else None


def _extended_cevian(rng: Rng) -> Problem | None:
    a, b, c = sides(rng, 24)
    near = rng.choice((Fraction(a, 2), Fraction(a * c, b + c), Fraction(rng.integer(1, a - 1))))
    if 2 * near == a:
        placed = say.divides("D", "BC", (1, 1))
    else:
        placed = say.bisector("BAC", "D") if near * (b + c) == a * c else on("D", "BC", *lengths(BD=near))
    ad2, power = stewart(c * c, b * b, near, a - near), near * (a - near)
    squares = {"DE": power**2 / ad2, "AE": (ad2 + power) ** 2 / ad2, "BE": (b * near) ** 2 / ad2}
    setting = say.with_sides(a, b, c) + circumcircle() + placed + again("AD", BIG, "E")
    return ask_root(rng, 2, setting, {length(ends): square for ends, square in squares.items()})


def _two_secants(rng: Rng) -> Problem | None:
    (across, z, x), inner = sides(rng, 16), rng.integer(2, 24)
    scale = Fraction(x + inner, z)  # from triangle PAC to triangle PDB
    if scale * x <= z:
        return None
    setting = (
        f"From a point $P$ outside a circle {BIG}, <<one ray meets;;a secant cuts>> the circle at $A$ and then $B$, "
    )
    setting += "and another at $C$ and then $D$. " + given(*lengths(PA=x, AB=inner, PC=z, AC=across))
    squares = {area("ABDC"): heron(x * x, z * z, across**2) * (scale**2 - 1) ** 2}
    squares[length("BC")] = (x + inner) * inner + Fraction((x + inner) * across**2 - inner * z * z, x)
    return ask_root(rng, 2, setting, squares)


def _slanted_chords(rng: Rng) -> Problem | None:
    (across, z, x), y = sides(rng, 18), rng.integer(2, 24)
    bc2 = ((z * z + x * y) * (x + y) - across**2 * y) / Fraction(x)  # Stewart's theorem in triangle ABC
    setting = _CROSSING + given(*lengths(AP=x, PB=y, CP=z, AC=across))
    corner = heron(x * x, z * z, across**2)
    squares = {_RADIUS: bc2 * (across * x) ** 2 / (16 * corner)}
    squares[area("ACBD")] = corner * Fraction((x + y) * (z * z + x * y), x * z * z) ** 2
    return ask_root(rng, 3, setting, squares)


def _from_the_bisector(rng: Rng) -> Problem | None:
    """AB * AC = AD * AE, and BD * DC = AD * DE."""
    d, e, c = rng.integer(2, 24), rng.integer(1, 20), rng.integer(3, 36)
    b = Fraction(d * (d + e), c)
    a2 = e * (b + c) ** 2 / (d + e)
    if heron(a2, b * b, c * c) <= 0 or b == c:
        return None
    setting = say.triangle(*lengths(AB=c)) + circumcircle() + say.bisector("BAC", "D") + again("AD", BIG, "E")
    squares = {length("BC"): a2, length("CD"): a2 * (b / (b + c)) ** 2, area("ABC"): heron(a2, b * b, c * c)}
    return ask_root(rng, 3, setting + given(*lengths(AD=d, DE=e)), squares)


def _butterfly(rng: Rng) -> Problem | None:
    """1/MX - 1/MP = 1/MY - 1/MQ."""
    outer, x, right = rng.integer(1, 20), rng.integer(1, 20), rng.integer(3, 40)
    if right == outer + x:
        return None
    y = 1 / (Fraction(1, x) - Fraction(1, outer + x) + Fraction(1, right))
    setting = chord("PQ") + on("M", "PQ") + "Two more chords, $AB$ and $CD$, <<pass through;;go through>> $M$. "
    setting += say.crossing("X", "AD", "PM") + say.crossing("Y", "BC", "MQ") + given(*lengths(PX=outer, XM=x, MQ=right))
    return ask_root(rng, 4, setting, {length("XY"): (x + y) ** 2, length("YQ"): (right - y) ** 2})


def _chord_across_two_sides(rng: Rng) -> Problem | None:
    a, b, c = sides(rng, 18)
    x, y = rng.integer(1, c - 1), rng.integer(1, b - 1)
    de2 = x * x + y * y - Fraction(x * y * (b * b + c * c - a * a), b * c)
    left, right = x * (c - x), y * (b - y)
    setting = say.with_sides(a, b, c) + circumcircle() + on("D", "AB", *lengths(AD=x)) + on("E", "AC", *lengths(AE=y))
    setting += f"Line $DE$ <<meets;;cuts>> {BIG} at $P$ and $Q$. "
    return ask_root(rng, 4, setting, {length("PQ"): de2 + 2 * (left + right) + (left - right) ** 2 / de2})


def _through_a_chord(rng: Rng) -> Problem | None:
    (t, y, x), (left, right) = sides(rng, 14), integers(rng, 2, 1, 14)
    c, b = x + Fraction(left * (t + right), x), y + Fraction(right * (t + left), y)
    setting = chord("PQ") + on("D", "PQ") + on("E", "DQ") + given(*lengths(PD=left, DE=t, EQ=right))
    setting += f"A point $A$ of the circle <<satisfies;;has>> $AD = {x}$ and $AE = {y}$. "
    setting += again("AD", BIG, "B") + again("AE", BIG, "C")
    squares = {length("BC"): b * b + c * c - b * c * (x * x + y * y - t * t) / (x * y)}
    return ask_root(rng, 4, setting, {**squares, area("ABC"): heron(x * x, y * y, t * t) * (b * c / (x * y)) ** 2})


def _from_the_middle_of_an_arc(rng: Rng) -> Problem | None:
    """MD * MF = MA^2 = ME * MG, so triangles MDE and MGF are similar."""
    (x, y, z), m = integers(rng, 3, 1, 14), rng.integer(2, 18)
    ma2 = m * m + x * (y + z)
    if 4 * ma2 <= (x + y + z) ** 2 or x == z:
        return None
    me2 = ma2 - (x + y) * z
    scale2 = Fraction(ma2**2, m * m * me2)
    setting = chord("AB") + say.named("M", "the midpoint of one of the arcs $AB$") + on("D", "AB") + on("E", "DB")
    setting += again("MD", BIG, "F") + again("ME", BIG, "G") + given(*lengths(AD=x, DE=y, EB=z, MD=m))
    squares = {length("FG"): y * y * scale2, area("DEGF"): heron(m * m, me2, y * y) * (scale2 - 1) ** 2}
    return ask_root(rng, 5, setting, squares)


def _chord_from_a_chord(rng: Rng) -> Problem | None:
    (d, c), (x, y, z) = integers(rng, 2, 2, 16), integers(rng, 3, 1, 10)
    if heron(d * d, c * c, x * x) <= 0:
        return None
    de = Fraction(x * (y + z), d)
    be2 = x * x + de * de + de * (x * x + d * d - c * c) / d
    ce2 = Fraction(c * (y + z), d) ** 2
    ef2 = stewart(be2, ce2, x + y, z)
    setting = say.triangle(*lengths(AB=c)) + circumcircle() + on("D", "BC", *lengths(AD=d, BD=x))
    setting += on("F", "DC", *lengths(DF=y, FC=z)) + again("AD", BIG, "E") + again("EF", BIG, "G")
    return ask_root(rng, 5, setting, {length("BG"): ce2 * (x + y) ** 2 / ef2, length("CG"): be2 * z * z / ef2})


class CircleChordsV2(PlaneFamily):
    """Find a length, a radius or an area among the chords and secants of a circle, by power of a point.

    The levels go from two chords, through cevians that are extended to the circumcircle, to chords that start where
    others end.
    """

    name = "circle_chords"
    version = 2

    def kinds(self) -> Kinds:
        return {
            1: (_perpendicular_chords, _parallel_chords, _point_on_a_chord),
            2: (_extended_cevian, _two_secants),
            3: (_slanted_chords, _from_the_bisector),
            4: (_butterfly, _chord_across_two_sides, _through_a_chord),
            5: (_from_the_middle_of_an_arc, _chord_from_a_chord),
        }
