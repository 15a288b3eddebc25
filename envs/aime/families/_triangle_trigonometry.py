"""Triangles that yield to the laws of sines and cosines, multiple angles and cotangents."""

from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from . import _plane_words as say
from ._measures import heron
from ._plane_problems import PlaneFamily, ask, ask_root, cosine, ratio, sides, small_root
from ._plane_words import CIRCUMRADIUS, PERIMETER, area, equal, given, length, lengths, triangle
from ._templated import Kinds, Problem, integers

_AREA = area("ABC")
_INSIDE = "<<Point $P$ lies;;A point $P$ is chosen;;Let $P$ be a point>> <<inside;;in the interior of>> the triangle"
_ON_MEDIAN = (r"$\angle PBC = \angle PAB$", r"$\angle PCB = \angle PAC$")
_SPIRAL_CENTRE = (r"$\angle PBA = \angle PAC$", r"$\angle PCA = \angle PAB$")


def _inside(angles: tuple[str, str]) -> str:
    return f"{_INSIDE}<<, with;;, where>> {angles[0]} and {angles[1]}. "


def _cosine_of_a(value: Fraction) -> str:
    degrees = {Fraction(1, 2): 60, Fraction(0): 90, Fraction(-1, 2): 120}.get(value)
    return rf"$\angle BAC = {degrees}^\circ$" if degrees else equal(r"\cos <<A;;\angle BAC>>", value)


def _included_angle(rng: Rng) -> Problem | None:
    (c, b), k = sorted(integers(rng, 2, 3, 24)), cosine(rng, 9)
    setting = triangle(*lengths(AB=c, AC=b), _cosine_of_a(k))
    return ask_root(rng, 1, setting, {length("BC"): b * b + c * c - 2 * b * c * k})


def _two_cosines(rng: Rng) -> Problem | None:
    a, first, second = rng.integer(4, 40), cosine(rng, 9), cosine(rng, 9)
    if first + second <= 0 or first == second:
        return None
    setting = triangle(equal(r"\cos A", first), equal(r"\cos B", second), *lengths(BC=a))
    return ask_root(rng, 1, setting, {length("AC"): a * a * (1 - second**2) / (1 - first**2)})


def _two_tangents(rng: Rng) -> Problem | None:
    a, (low, high) = rng.integer(4, 36), sorted(Fraction(*ratio(rng, 7)) for _ in "BC")
    setting = triangle(*lengths(BC=a), equal(r"\tan B", high), equal(r"\tan C", low))
    return ask(rng, 1, setting, {_AREA: small_root(1, times=a * a / (2 / low + 2 / high))})


def _double_angle(rng: Rng) -> Problem | None:
    b = rng.integer(4, 72)
    if rng.integer(0, 1):
        c = Fraction(rng.integer(2, 3 * b - 1))
        known, wanted = lengths(AC=b, AB=c), {_AREA: heron(b * (b + c), b * b, c * c)}
    else:
        a = rng.integer(b + 1, 2 * b - 1)
        c = Fraction(a * a - b * b, b)
        known, wanted = lengths(AC=b, BC=a), {PERIMETER: (a + b + c) ** 2}
    setting = triangle(r"$\angle <<A = 2\angle B;;BAC = 2\angle ABC>>$", *known)
    return ask_root(rng, 2, setting, {**wanted, CIRCUMRADIUS: b**3 / (3 * b - c)})


def _known_bisector(rng: Rng) -> Problem | None:
    c, b = sorted(rng.sample(range(3, 46), 2))
    d = rng.integer(2, (2 * b * c - 1) // (b + c))
    a2 = (b + c) ** 2 * (1 - Fraction(d * d, b * c))
    setting = triangle(*lengths(AB=c, AC=b)) + say.bisector("BAC", "D") + given(*lengths(AD=d))
    return ask_root(rng, 2, setting, {length("BC"): a2, _AREA: heron(a2, b * b, c * c)})


def _right_angle_inside(rng: Rng) -> Problem | None:
    (b, c), k = integers(rng, 2, 3, 24), -abs(cosine(rng, 7))
    setting = triangle(*lengths(AB=c, AC=b), _cosine_of_a(k)) + say.on("D", "BC", r"$\angle BAD = 90^\circ$")
    ad2 = (b * c) ** 2 * (1 - k * k) / (c - b * k) ** 2
    return ask_root(rng, 2, setting, {length("AD"): ad2, area("ACD"): ad2 * (b * k) ** 2 / 4})


def _split_angle(rng: Rng) -> Problem | None:
    (m, n), (left, right) = sorted(integers(rng, 2, 1, 15)), (Fraction(*ratio(rng, 5)) for _ in "BC")
    slant = (m / left - n / right) / (m + n)  # cot ADC
    height = m * (1 / left - slant) / (1 + slant**2)
    setting = triangle() + say.on("D", "BC", *lengths(BD=m, DC=n))
    setting += given(equal(r"\tan \angle BAD", left), equal(r"\tan \angle CAD", right))
    return ask_root(rng, 3, setting, {_AREA: ((m + n) * height / 2) ** 2, length("AD"): height**2 * (1 + slant**2)})


def _triple_angle(rng: Rng) -> Problem | None:
    b = rng.integer(4, 64)
    a = rng.integer(b + 1, 3 * b - 1)
    setting = triangle(*lengths(BC=a, CA=b), r"$\angle <<A = 3\angle B;;BAC = 3\angle ABC>>$")
    c2 = Fraction((a - b) ** 2 * (a + b), b)
    return ask_root(rng, 3, setting, {length("AB"): c2, _AREA: heron(a * a, b * b, c2)})


def _tangents_in_ratio(rng: Rng) -> Problem | None:
    a, (p, q, r) = rng.integer(3, 30), rng.sample(range(1, 11), 3)
    if gcd(p, q, r) > 1 or q < r:
        return None
    scale2 = Fraction(p + q + r, p * q * r)  # since the tangents' sum is their product
    setting = triangle(rf"$\tan A : \tan B : \tan C = {p} : {q} : {r}$", *lengths(BC=a))
    squares = {_AREA: scale2 * Fraction(a * a * q * r, 2 * (q + r)) ** 2}
    return ask_root(rng, 3, setting, {**squares, CIRCUMRADIUS: a * a * (1 + 1 / (scale2 * p * p)) / 4})


def _three_distances(rng: Rng) -> Problem | None:
    """Turning the figure about A takes B to C, and P to a point that makes a known triangle with P and C."""
    x, (y, z) = rng.integer(2, 18), sorted(rng.sample(range(2, 25), 2))
    k = rng.choice((Fraction(0), Fraction(1, 2), Fraction(-1, 2), cosine(rng, 5), cosine(rng, 5)))
    moved2 = 2 * x * x * (1 - k)
    turned = heron(moved2, y * y, z * z)
    if turned <= 0 or y * y + z * z - moved2 <= -2 * y * z * k or moved2 + y * y - z * z <= -2 * x * y * (1 - k):
        return None
    shape = say.figure("equilateral triangle", "ABC") if 2 * k == 1 else triangle("$AB = AC$", _cosine_of_a(k))
    setting = shape + f"{_INSIDE}. " + given(*lengths(PA=x, PB=y, PC=z))
    return ask(
        rng,
        4,
        setting,
        {"$AB^2$": small_root(4 * turned * (1 + k) / (1 - k), plus=k * x * x + Fraction(y * y + z * z, 2))},
    )


def _equal_angles(rng: Rng) -> Problem | None:
    a, b, c = sides(rng, 26)
    if b * b + c * c <= a * a:
        return None
    median2 = Fraction(2 * b * b + 2 * c * c - a * a)  # of twice the median
    if rng.integer(0, 1):
        angles, tops = _ON_MEDIAN, (b * b + c * c - a * a, a * c, a * b)
    else:
        angles, tops = _SPIRAL_CENTRE, (b * c, c * c, b * b)
    squares = {length("P" + vertex): top**2 / median2 for vertex, top in zip("ABC", tops, strict=True)}
    return ask_root(rng, 4, say.with_sides(a, b, c) + _inside(angles), squares)


def _trisectors(rng: Rng) -> Problem | None:
    q, (p, r) = rng.integer(2, 20), sorted(rng.sample(range(2, 41), 2))
    if (p + q) * (q + r) >= 4 * p * r:  # the ratio of the two sides is the squared cosine of a third of angle A
        return None
    left, right = Fraction((p + q) * r, p * r - q * q), Fraction((r + q) * p, p * r - q * q)
    setting = triangle() + say.on("D", "BC") + say.on("E", "DC")
    setting += given(r"$\angle BAD = \angle DAE = \angle EAC$", *lengths(BD=p, DE=q, EC=r))
    whole = heron(p * p * left, r * r * right, (p + q + r) ** 2)
    return ask_root(rng, 5, setting, {_AREA: whole, length("AB"): p * p * left, length("AD"): q * q * right})


def _from_point_on_median(rng: Rng) -> Problem | None:
    """The circles ABP and ACP touch BC, so AP bisects it, at a point M with MP * MA = MB^2."""
    x, (y, z) = rng.integer(1, 20), sorted(rng.sample(range(2, 21), 2))
    discriminant = x * x + 4 * (y * y + z * z)  # MP = (sqrt(discriminant) - x) / 4
    if x * x * discriminant >= (4 * y * z + x * x) ** 2:
        return None
    setting = triangle() + _inside(_ON_MEDIAN) + given(*lengths(PA=x, PB=y, PC=z))
    base = small_root(discriminant, Fraction(x, 2), y * y + z * z - Fraction(x * x, 2))
    legs = small_root(discriminant, x, y * y + z * z + x * x)
    return ask(rng, 5, setting, {"$BC^2$": base, "$AB^2 + AC^2$": legs})


def _from_spiral_centre(rng: Rng) -> Problem | None:
    """Triangles PBA and PAC are similar, and angle BPC is twice angle A."""
    a, z, y = sides(rng, 24)
    setting = triangle(*lengths(BC=a)) + _inside(_SPIRAL_CENTRE) + given(*lengths(PB=y, PC=z))
    spread = (y + z) ** 2 - a * a
    return ask(
        rng, 5, setting, {"$AB^2$": small_root(spread, y, y * (y + z)), "$AC^2$": small_root(spread, z, z * (y + z))}
    )


class TriangleTrigonometry(PlaneFamily):
    """Find a length or an area in a triangle that is described by its angles.

    The levels go from one use of the law of sines or cosines, through double and triple angles and cotangent
    identities, to trisected angles and points inside the triangle.
    """

    name = "triangle_trigonometry"

    def kinds(self) -> Kinds:
        return {
            1: (_included_angle, _two_cosines, _two_tangents),
            2: (_double_angle, _known_bisector, _right_angle_inside),
            3: (_split_angle, _triple_angle, _tangents_in_ratio),
            4: (_three_distances, _equal_angles),
            5: (_trisectors, _from_point_on_median, _from_spiral_centre),
        }
