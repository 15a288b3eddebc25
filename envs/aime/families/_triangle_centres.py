"""A triangle's incircle, excircles, orthocentre and circumcentre, and the relations between them."""

from fractions import Fraction

from math_gym.episode.generated import Rng

from ... import _latex as latex
from . import _plane_words as say
from ._measures import heron
from ._plane_problems import PlaneFamily, ask_root, sides
from ._plane_words import CIRCUMRADIUS, INRADIUS, PERIMETER, area, given, length, lengths, measures, triangle
from ._templated import Kinds, Problem, integers

_AREA = area("ABC")
_ROLES = {
    "I": "<<incenter;;center of the inscribed circle>>",
    "O": "<<circumcenter;;center of the circumscribed circle>>",
    "H": "<<orthocenter;;point where the altitudes meet>>",
    "J": "center of the excircle opposite $A$",
}
_FOOT = "the foot of the altitude from $A$"


def _centres(points: str) -> str:
    """They are the centres of the only triangle that has been named."""
    first, *others = (f"${point}$ {{}}the {_ROLES[point]}" for point in points)
    listed = latex.listing([first.format("be "), *(each.format("") for each in others)])
    return f"<<In this triangle, let;;For this triangle, let;;Let>> {listed}. "


def _exradius(vertex: str) -> str:
    return f"the <<radius of the excircle;;exradius>> opposite ${vertex}$"


def _radius_from_sides(rng: Rng) -> Problem | None:
    a, b, c = sides(rng, 26)
    s, area2 = Fraction(a + b + c, 2), heron(a * a, b * b, c * c)
    squares = {_exradius("A"): area2 / (s - a) ** 2, **({INRADIUS: area2 / s**2} if a > b else {})}
    return ask_root(rng, 1, say.with_sides(a, b, c), squares)


def _three_exradii(rng: Rng) -> Problem | None:
    x, y, z = radii = sorted(rng.sample(range(2, 37), 3))
    r = Fraction(x * y * z, x * y + y * z + z * x)
    setting = triangle() + f"Its three excircles have radii ${x}$, ${y}$, and ${z}$. "
    return ask_root(rng, 1, setting, {INRADIUS: r * r, _AREA: r * x * y * z, CIRCUMRADIUS: (sum(radii) - r) ** 2 / 16})


def _distance_from_sides(rng: Rng) -> Problem | None:
    a, b, c = sides(rng, 25)
    s = Fraction(a + b + c, 2)
    squares = {"AI": b * c * (s - a) / s, "IJ": a * a * b * c / (s * (s - a)), "AJ": b * c * s / (s - a)}
    ends = rng.choice(list(squares))
    return ask_root(rng, 2, say.with_sides(a, b, c) + _centres(ends.replace("A", "")), {length(ends): squares[ends]})


def _orthocentre_on_altitude(rng: Rng) -> Problem | None:
    low, (m, n) = rng.integer(1, 18), sorted(rng.sample(range(2, 31), 2))
    if low * low >= m * n:
        return None
    height = Fraction(m * n, low)
    setting = say.figure("acute triangle", "ABC") + _centres("H") + say.named("D", _FOOT)
    squares = {_AREA: ((m + n) * height / 2) ** 2, CIRCUMRADIUS: ((m + n) ** 2 + (height - low) ** 2) / 4}
    return ask_root(rng, 2, setting + given(*lengths(BD=m, CD=n, HD=low)), squares)


def _incircle_and_excircle(rng: Rng) -> Problem | None:
    a, r, gap = rng.integer(6, 50), rng.integer(2, 14), rng.integer(2, 30)
    if 4 * r * (r + gap) >= a * a:
        return None
    s = Fraction(a * (r + gap), gap)
    setting = triangle(*lengths(BC=a)) + given(measures(INRADIUS, r), measures(_exradius("A"), r + gap))
    return ask_root(rng, 2, setting, {_AREA: (r * s) ** 2, PERIMETER: 4 * s * s})


def _bisector_to_arc(rng: Rng) -> Problem | None:
    """M is as far from B and C as from I."""
    u, v = integers(rng, 2, 2, 30)
    a = rng.integer(3, 2 * v - 1)
    sine2 = 1 - Fraction(a, 2 * v) ** 2  # of half of angle A
    if (u + v) ** 2 * sine2 >= v * v:
        return None
    s = Fraction(a * (u + 2 * v), 2 * v)
    setting = triangle(*lengths(BC=a)) + say.circumcircle() + _centres("I") + say.again("AI", say.BIG, "M")
    squares = {PERIMETER: 4 * s * s, _AREA: u * u * sine2 * s * s, INRADIUS: u * u * sine2}
    return ask_root(rng, 3, setting + given(*lengths(AI=u, IM=v)), squares)


def _euler_distance(rng: Rng) -> Problem | None:
    big = rng.integer(4, 54)
    d = rng.integer(1, big - 1)
    u = rng.integer(big - d + 1, big + d - 1)
    r = Fraction(big * big - d * d, 2 * big)
    sine2 = (r / u) ** 2  # of half of angle A
    setting = triangle() + _centres("OI") + given(*lengths(OA=big, OI=d, AI=u))
    squares = {length("BC"): 16 * big * big * sine2 * (1 - sine2), _exradius("A"): (r + 4 * big * sine2) ** 2}
    return ask_root(rng, 3, setting, squares)


def _three_radii(rng: Rng) -> Problem | None:
    big, r, gap = rng.integer(5, 32), rng.integer(2, 12), rng.integer(1, 45)
    a2 = gap * (4 * big - gap)
    if 4 * r * (r + gap) >= a2:
        return None
    setting = triangle(measures(_exradius("A"), r + gap)) + given(measures(INRADIUS, r), measures(CIRCUMRADIUS, big))
    s2 = a2 * Fraction(r + gap, gap) ** 2
    return ask_root(rng, 3, setting, {_AREA: r * r * s2, PERIMETER: 4 * s2})


def _euler_line(rng: Rng) -> Problem | None:
    """AH is twice the distance from O to BC."""
    a, h, d = rng.integer(5, 40), rng.integer(2, 30), rng.integer(1, 20)
    big2 = Fraction(a * a + h * h, 4)
    above = (big2 + h * h - d * d) / (2 * h)  # the height of A over O
    if 2 * above <= h or above**2 >= big2:
        return None
    setting = say.figure("acute triangle", "ABC", *lengths(BC=a)) + _centres("OH") + given(*lengths(AH=h, OH=d))
    height = above + Fraction(h, 2)
    return ask_root(rng, 4, setting, {_AREA: (a * height / 2) ** 2, r"$AB \cdot AC$": 4 * big2 * height**2})


def _three_feet(rng: Rng) -> Problem | None:
    """The gaps between the three points give (AB + AC) / BC, and then the inradius fixes the scale."""
    (d, e), r = integers(rng, 2, 1, 16), rng.integer(2, 20)
    if e == r:
        return None  # E is a vertex
    a2, stretch = 4 * (d * d + Fraction(r * r * (2 * d + e), e)), Fraction(2 * d + e, d)
    setting = triangle() + "Its <<incircle;;inscribed circle>> touches $BC$ at $D$. " + say.divides("M", "BC", (1, 1))
    setting += say.named("E", _FOOT) + given(*lengths(DM=d, DE=e), measures(INRADIUS, r))
    squares = {length("BC"): a2, PERIMETER: a2 * stretch**2, _AREA: a2 * (r * stretch / 2) ** 2}
    return ask_root(rng, 4, setting, squares)


def _three_centres(rng: Rng) -> Problem | None:
    """By Euler and Feuerbach, I is at known distances from O and from the midpoint of OH."""
    big = rng.integer(5, 48)
    r, d = rng.integer(1, (big - 1) // 2), rng.integer(1, 2 * big)
    oi2, gap = big * (big - 2 * r), big - 2 * r
    if heron(4 * oi2, gap * gap, d * d) <= 0 or d == big:
        return None  # no such triangle, or H is a vertex
    s2 = Fraction(9 * big * big + 8 * big * r + 2 * r * r - d * d, 2)
    setting = triangle() + _centres("OHI") + given(*lengths(OH=d, OA=big), measures(INRADIUS, r))
    if rng.integer(0, 1):
        return ask_root(rng, 5, setting, {length("IH"): Fraction(gap * gap + d * d, 2) - oi2})
    setting = triangle() + _centres("OH") + given(measures(INRADIUS, r), measures(CIRCUMRADIUS, big), *lengths(OH=d))
    return ask_root(rng, 5, setting, {_AREA: r * r * s2})


def _orthocentre_and_radii(rng: Rng) -> Problem | None:
    """The exradius exceeds the inradius by 2R - AH."""
    r, gap, h = rng.integer(2, 20), rng.integer(3, 50), rng.integer(2, 50)
    big, a2 = Fraction(gap + h, 2), gap * (gap + 2 * h)
    if not 0 < (a2 - 4 * r * (r + gap)) * (2 * r + gap) ** 2 < a2 * gap * gap:
        return None  # no such triangle, or one that is not acute
    s2 = a2 * Fraction(r + gap, gap) ** 2
    wanted = {
        "HO": (length("OH"), 9 * big * big + 8 * big * r + 2 * r * r - 2 * s2),
        "HI": (length("IH"), 4 * big * big + 4 * big * r + 3 * r * r - s2),
        "H": (_AREA, r * r * s2),
    }
    points = rng.choice(list(wanted))
    setting = say.figure("acute triangle", "ABC") + _centres(points)
    setting += given(*lengths(AH=h), measures(_exradius("A"), r + gap), measures(INRADIUS, r))
    return ask_root(rng, 5, setting, dict([wanted[points]]))


class TriangleCentres(PlaneFamily):
    """Find a measure of a triangle from facts about its incircle, excircles, orthocentre and circumcentre.

    The first levels need one or two formulas. The later ones recover the triangle from distances between its centres,
    by the relations of Euler and Feuerbach.
    """

    name = "triangle_centres"

    def kinds(self) -> Kinds:
        return {
            1: (_radius_from_sides, _three_exradii),
            2: (_distance_from_sides, _orthocentre_on_altitude, _incircle_and_excircle),
            3: (_bisector_to_arc, _bisector_to_arc, _euler_distance, _three_radii, _three_radii),
            4: (_euler_line, _three_feet),
            5: (_three_centres, _orthocentre_and_radii),
        }
