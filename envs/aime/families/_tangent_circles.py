"""Circles that touch each other, a line, a chord or the sides of an angle."""

from fractions import Fraction

from math_gym.episode.generated import Rng

from . import _plane_words as say
from ._measures import heron, stewart
from ._plane_problems import PlaneFamily, ask, ask_root, cosine, sides, small_root
from ._plane_words import BIG, FIRST, SECOND, SMALL, THIRD, area, given, length, lengths, measures, radius
from ._templated import Kinds, Problem, integers

_PAIR = f"{FIRST} and {SECOND}"
_TRIO = f"{FIRST}, {SECOND}, and {THIRD}"
_MUTUAL = "<<touch each other externally;;are pairwise externally tangent>>"
_APART = f"the distance between the centers of {_PAIR}"
_TOUCH = "<<are externally tangent;;touch externally;;are tangent to each other externally>>"


def _radii(r: int, s: int) -> str:
    return (
        f"<<Circles {_PAIR} have radii ${r}$ and ${s}$<<, respectively;;, in that order>>"
        f";;A circle {FIRST} of radius ${r}$ and a circle {SECOND} of radius ${s}$ <<lie in a plane;;are drawn>>"
        f";;Circle {FIRST} has radius ${r}$, <<and;;while>> circle {SECOND} has radius ${s}$>>. "
    )


def _tangent(kind: str, ends: str) -> str:
    touches = f"touches {FIRST} at ${ends[0]}$ and {SECOND} at ${ends[1]}$"
    return f"<<A common {kind} tangent;;One of their common {kind} tangents>> {touches}. "


def _within(circle: str, point: str = "") -> str:
    place = f" at ${point}$" if point else ""
    return f"{circle} <<lies inside {BIG} and touches it;;touches {BIG} from the inside>>{place}"


def _two_inside(big: int, r: int, s: int, first: str, second: str) -> str:
    outer = f"A <<third;;larger>> circle {BIG} has radius ${big}$. "
    return f"{_radii(r, s)}They {_TOUCH}. {outer}Circle {_within(FIRST, first)}, and {_within(SECOND, second)}. "


def _common_tangent(rng: Rng) -> Problem | None:
    r, s = sorted(rng.sample(range(2, 21), 2))
    d = r + s + rng.integer(1, 14)
    kind, gap = rng.choice((("external", s - r), ("internal", s + r)))
    setting = _radii(r, s) + given(measures(_APART, d)) + _tangent(kind, "AB")
    return ask_root(rng, 1, setting, {length("AB"): d * d - gap * gap})


def _common_chord(rng: Rng) -> Problem | None:
    d, s, r = sides(rng, 25)
    setting = _radii(r, s) + "The two circles <<meet;;cross>> at $P$ and $Q$. " + given(measures(_APART, d))
    return ask_root(rng, 1, setting, {length("PQ"): 16 * heron(d * d, r * r, s * s) / (d * d)})


def _three_touching(rng: Rng) -> Problem | None:
    x, y, z = sorted(rng.sample(range(1, 25), 3))
    setting = (
        f"Three circles with centers $A$, $B$, and $C$ have radii ${x}$, ${y}$, and ${z}$, and <<each touches the "
    )
    setting += "other two externally;;every two of them are externally tangent>>. "
    return ask_root(rng, 1, setting, {area("ABC"): x * y * z * (x + y + z)})


def _touching_pair(rng: Rng) -> Problem | None:
    r, s = sorted(rng.sample(range(1, 76), 2))
    setting = _radii(r, s) + f"They {_TOUCH} at $T$. " + _tangent("external", "AB")
    at2, bt2 = Fraction(4 * r * r * s, r + s), Fraction(4 * r * s * s, r + s)
    return ask_root(rng, 2, setting, {length("AT"): at2, length("BT"): bt2, area("ABT"): at2 * bt2 / 4})


def _in_an_angle(rng: Rng) -> Problem | None:
    r, k = rng.integer(1, 60), cosine(rng, 25)
    setting = f"The tangents from a point $P$ to a circle {FIRST} of radius ${r}$ touch it at $A$ and $B$. "
    setting += given(say.equal(r"\cos \angle APB", k))
    size, side = rng.choice((("larger", 1), ("smaller", -1)))
    setting += f"A {size} circle {SMALL} is tangent to rays $PA$ and $PB$, and the two circles {_TOUCH}. "
    return ask(rng, 2, setting, {radius(SMALL): small_root((1 - k) / 2, side * 4 * r / (1 + k), r * (3 - k) / (1 + k))})


def _both_tangents(rng: Rng) -> Problem | None:
    r, (inner, outer) = rng.integer(2, 20), sorted(rng.sample(range(3, 46), 2))
    s = Fraction(outer**2 - inner**2, 4 * r)
    setting = f"Circles {_PAIR} lie outside each other. " + _tangent("external", "AB") + _tangent("internal", "CD")
    setting += given(*lengths(AB=outer, CD=inner), measures(radius(FIRST), r))
    return ask_root(rng, 2, setting, {_APART: outer**2 + (s - r) ** 2}) if s != r else None


def _pair_inside(rng: Rng) -> Problem | None:
    big = rng.integer(7, 48)
    r, s = sorted(integers(rng, 2, 1, big - 2))
    if r + s >= big:
        return None
    setting = _two_inside(big, r, s, "A", "B")
    return ask_root(rng, 3, setting, {length("AB"): Fraction(4 * big * big * r * s, (big - r) * (big - s))})


def _radical_axis(rng: Rng) -> Problem | None:
    """Line PQ bisects AB."""
    t, y, x = sides(rng, 26)
    median2 = Fraction(2 * x * x + 2 * y * y - t * t)  # of twice the median from P
    if median2 == t * t:
        return None
    setting = f"Circles {_PAIR} <<meet;;cross>> at $P$ and $Q$. " + _tangent("external", "AB")
    squares = {length("PQ"): (median2 - t * t) ** 2 / (4 * median2), length("AQ"): (x * t) ** 2 / median2}
    return ask_root(rng, 3, setting + given(*lengths(AB=t, AP=x, BP=y)), squares)


def _tangent_through_third(rng: Rng) -> Problem | None:
    (x, y), z = sorted(rng.sample(range(1, 25), 2)), rng.integer(2, 24)
    setting = f"Circles {_TRIO} have radii ${x}$, ${y}$, and ${z}$, respectively. The three circles {_MUTUAL}. "
    setting += f"The line that touches {_PAIR} at their common point <<cuts;;meets>> {THIRD} at $P$ and $Q$. "
    return ask_root(rng, 3, setting, {length("PQ"): Fraction(16 * z * z * x * y, (x + y) ** 2)})


def _in_a_row(rng: Rng) -> Problem | None:
    y, (x, z) = rng.integer(1, 16), sorted(rng.sample(range(2, 41), 2))
    if x * z <= y * y:
        return None
    setting = f"Three circles have radii ${x}$, ${y}$, and ${z}$. Their centers lie on a line in that "
    setting += (
        "order, and the middle circle <<touches;;is tangent to>> the other two externally. A <<fourth;;further>> "
    )
    setting += f"circle {BIG} is externally tangent to all three. "
    return ask_root(rng, 3, setting, {radius(BIG): Fraction(y * (x + y) * (y + z), x * z - y * y) ** 2})


def _descartes(rng: Rng) -> Problem | None:
    """The two curvatures are the roots of Descartes's quadratic."""
    unit, big = rng.integer(1, 8), rng.integer(4, 18)
    r, s = sorted(unit * each for each in integers(rng, 2, 1, big - 2))
    if r + s >= (big := unit * big):
        return None
    middle, spread = Fraction(r + s, r * s) - Fraction(1, big), Fraction(4 * (big - r - s), big * r * s)
    product = middle**2 - spread
    size, side = rng.choice((("smaller", -1), ("larger", 1)))
    setting = (
        _two_inside(big, r, s, "", "") + f"Of the two circles that touch {_PAIR} externally and {BIG} internally, "
    )
    setting += f"<<let {THIRD} be the {size};;the {size} is {THIRD}>>. "
    return ask(rng, 4, setting, {radius(THIRD): small_root(spread, side / product, middle / product)})


def _across_a_chord(rng: Rng) -> Problem | None:
    """AT * TB is the circle's diameter times the height of the arc on the other side."""
    (x, y, z), r = integers(rng, 3, 1, 16), rng.integer(1, 10)
    half2, far = Fraction(x + y + z, 2) ** 2, Fraction(x * (y + z), 2 * r)
    s = (x + y) * z * far / (2 * half2)
    setting = say.chord("AB") + say.on("T", "AB") + say.on("U", "TB") + given(*lengths(AT=x, TU=y, UB=z))
    setting += f"Circles {_PAIR}, on opposite sides of the chord, touch it at $T$ and $U$, respectively. "
    setting += f"Each of them is internally tangent to {BIG}, and {measures(radius(FIRST), r)}. "
    return ask_root(rng, 4, setting, {radius(SECOND): s * s, _APART: y * y + (r + s) ** 2})


def _mixtilinear(a: int, b: int, c: int, point: str = "") -> str:
    corner = f"A circle {SMALL} is tangent to rays $AB$ and $AC$. "
    return say.with_sides(a, b, c) + say.circumcircle() + corner + f"<<Also,;;In addition,>> {_within(SMALL, point)}. "


def _corner_and_arc(rng: Rng) -> Problem | None:
    a, b, c = sides(rng, 32)
    s = Fraction(a + b + c, 2)
    radius2 = heron(a * a, b * b, c * c) * (b * c / (s * s * (s - a))) ** 2
    squares = {radius(SMALL): radius2, f"the distance from $A$ to the center of {SMALL}": radius2 + (b * c / s) ** 2}
    return ask_root(rng, 4, _mixtilinear(a, b, c), squares)


def _contact_with_arc(rng: Rng) -> Problem | None:
    """Inversion at A exchanges T with the point where the excircle touches BC."""
    a, b, c = sides(rng, 32)
    s = Fraction(a + b + c, 2)
    cevian2 = stewart(c * c, b * b, s - c, s - b)
    tops = {"AT": Fraction(b * c), "BT": c * (s - b), "CT": b * (s - c)}
    squares = {length(ends): top**2 / cevian2 for ends, top in tops.items()}
    return ask_root(rng, 5, _mixtilinear(a, b, c, "T"), squares)


def _three_inside(rng: Rng) -> Problem | None:
    """With u = r / (R - r) for each circle, a side of ABC is 2R times the geometric mean of two of the u."""
    big = rng.integer(5, 36)
    a, r = rng.integer(3, 2 * big - 1), rng.integer(1, big - 1)
    height = Fraction(a * r, big - r)
    if height > big and 4 * (height - big) ** 2 >= 4 * big * big - a * a:
        return None
    setting = f"Circles {_TRIO} lie inside a circle {BIG} and touch it at $A$, $B$, and $C$, respectively. "
    setting += f"The three inner circles {_MUTUAL}. "
    setting += given(measures(radius(BIG), big), measures(radius(FIRST), r), *lengths(BC=a))
    return ask_root(rng, 5, setting, {area("ABC"): (a * height / 2) ** 2, r"$AB \cdot AC$": (2 * big * height) ** 2})


class TangentCircles(PlaneFamily):
    """Find a length, a radius or an area among circles that touch each other or share tangents.

    The levels go from one common tangent or chord, through circles in an angle and radical axes, to circles that
    touch a larger one from the inside.
    """

    name = "tangent_circles"

    def kinds(self) -> Kinds:
        return {
            1: (_common_tangent, _common_chord, _three_touching),
            2: (_touching_pair, _in_an_angle, _both_tangents),
            3: (_pair_inside, _radical_axis, _tangent_through_third, _in_a_row),
            4: (_across_a_chord, _corner_and_arc) * 2 + (_descartes,),  # few of its numbers are tidy
            5: (_contact_with_arc, _three_inside),
        }
