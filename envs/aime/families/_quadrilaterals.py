"""Trapezoids, cyclic and tangential quadrilaterals, equiangular polygons and folded rectangles."""

from fractions import Fraction
from math import prod

from math_gym.episode.generated import Rng

from . import _plane_words as say
from ._measures import heron
from ._plane_problems import PlaneFamily, ask, ask_root, small_root
from ._plane_words import BIG, SMALL, area, figure, given, length, lengths, radius
from ._templated import Kinds, Problem, integers

_AREA = area("ABCD")
_INCIRCLE = f"<<A circle {SMALL} is inscribed in $ABCD$;;All four sides of $ABCD$ are tangent to a circle {SMALL}>>. "
_TOUCHES = f"<<Side $AB$ touches {SMALL};;The circle touches $AB$>> at $T$. "


def _trapezoid(*facts: str) -> str:
    return figure("trapezoid", "ABCD", r"$<<AB \parallel CD;;\overline{AB} \parallel \overline{CD}>>$", *facts)


def _cyclic(*facts: str) -> str:
    return figure("convex quadrilateral", "ABCD", *facts) + say.circumcircle("ABCD")


def _brahmagupta(*sides: int) -> Fraction:
    """The squared area of a cyclic quadrilateral. It is positive exactly when the sides make one."""
    return Fraction(prod(sum(sides) - 2 * side for side in sides), 16)


def _trapezoid_from_sides(rng: Rng) -> Problem | None:
    top, gap, (left, right) = rng.integer(2, 20), rng.integer(2, 20), sorted(integers(rng, 2, 3, 20))
    if (cut := heron(gap * gap, left * left, right * right)) <= 0:
        return None
    setting = _trapezoid(*lengths(AB=top + gap, BC=right, CD=top, DA=left))
    return ask_root(rng, 1, setting, {_AREA: cut * Fraction(2 * top + gap, gap) ** 2})


def _hexagon(rng: Rng) -> Problem | None:
    a, b, c, d = integers(rng, 4, 1, 14)
    e, f = a + b - d, c + d - a
    if min(e, f) <= 0 or a > d:
        return None
    setting = figure("equiangular hexagon", "ABCDEF", *lengths(AB=a, BC=b, CD=c, DE=d))
    units = (f + a + b) ** 2 - b * b - d * d - f * f
    return ask_root(rng, 1, setting, {area("ABCDEF"): Fraction(3 * units**2, 16), length("AE"): e * e + e * f + f * f})


def _cyclic_from_sides(rng: Rng) -> Problem | None:
    a, b, c, d = integers(rng, 4, 2, 20)
    if _brahmagupta(a, b, c, d) <= 0 or a < max(b, c, d):
        return None
    diagonal2 = Fraction((a * c + b * d) * (a * d + b * c), a * b + c * d)
    squares = {length("AC"): diagonal2, area("ABC"): heron(a * a, b * b, diagonal2)}
    return ask_root(rng, 2, _cyclic(*lengths(AB=a, BC=b, CD=c, DA=d)), squares)


def _folded_sheet(rng: Rng) -> Problem | None:
    h, w = integers(rng, 2, 4, 36)
    e = rng.integer(1, w - 1)
    near = Fraction(h * h + e * e, 2 * h)
    far = near - Fraction(w * e, h)
    if e >= h or far <= 0:
        return None
    setting = f"A rectangular <<sheet of paper;;card;;piece of foil;;napkin>> $ABCD$ has $AB = {h}$ and $BC = {w}$. "
    setting += say.on("E", "BC", *lengths(BE=e))
    setting += "<<The rectangle is folded so that $A$ lands on $E$;;One straight fold carries $A$ onto $E$>>, and the "
    setting += "crease <<runs;;goes>> from $F$ on side $AB$ to $G$ on side $CD$. "
    before = " before the fold"
    squares = {"the length of the crease": w * w + (near - far) ** 2, length("DG"): far**2}
    return ask_root(rng, 2, setting, {**squares, area("BCGF") + before: (w * (h - (near + far) / 2)) ** 2})


def _trapezoid_from_diagonals(rng: Rng) -> Problem | None:
    (top, base), (p, q) = sorted(rng.sample(range(2, 21), 2)), sorted(integers(rng, 2, 5, 28))
    if (whole := heron((top + base) ** 2, p * p, q * q)) <= 0:
        return None
    setting = _trapezoid(*lengths(AB=base, CD=top, AC=p, BD=q)) + say.crossing("P", "AC", "BD")
    share = Fraction(base, top + base)
    return ask_root(rng, 2, setting, {area("ABP"): whole * share**4, area("BCP"): whole * (share * (1 - share)) ** 2})


def _tangential_trapezoid(rng: Rng) -> Problem | None:
    """Each leg subtends a right angle at the centre."""
    (x, y), top = sorted(rng.sample(range(1, 31), 2)), rng.integer(2, 36)
    if top == x + y:
        return None
    r2 = Fraction(top * x * y, x + y)
    setting = _trapezoid(*lengths(CD=top)) + _INCIRCLE + _TOUCHES + given(*lengths(AT=x, TB=y))
    return ask_root(rng, 3, setting, {_AREA: r2 * (x + y + top) ** 2, length("AC"): (x + r2 / y) ** 2 + 4 * r2})


def _cyclic_diagonals(rng: Rng) -> Problem | None:
    """The diagonals cut each other in the ratios of the products of the sides at their ends."""
    a, b, c, d = integers(rng, 4, 2, 18)
    if (whole := _brahmagupta(a, b, c, d)) <= 0 or a < d:
        return None
    setting = _cyclic(*lengths(AB=a, BC=b, CD=c, DA=d)) + say.crossing("P", "AC", "BD")
    products = (a * b + c * d) * (a * d + b * c)
    squares = {length("AP"): Fraction((a * d) ** 2 * (a * c + b * d), products)}
    return ask_root(rng, 3, setting, {**squares, area("ABP"): whole * Fraction(a * a * b * d, products) ** 2})


def _octagon(rng: Rng) -> Problem | None:
    a, b, c, d, e, f = integers(rng, 6, 1, 9)
    # GH = c + a - e + (b - f) sqrt(2), and HA = d + f - b + (e - a) sqrt(2).
    if any(u * abs(u) + 2 * v * abs(v) <= 0 for u, v in ((c + a - e, b - f), (d + f - b, e - a))):
        return None
    whole, roots = d + f - b, e - a
    corners = Fraction(b * b + d * d + f * f + whole**2 + 2 * roots**2, 4)
    rational = e * c + Fraction((d + f) * (b + d), 2) - corners
    setting = figure("equiangular octagon", "ABCDEFGH", *lengths(AB=a, BC=b, CD=c, DE=d, EF=e, FG=f))
    value = small_root(2, Fraction(e * (b + d) + c * (d + f) - whole * roots, 2), rational)
    return ask(rng, 3, setting, {area("ABCDEFGH"): value})


def _bicentric(rng: Rng) -> Problem | None:
    a, b, c = rng.sample(range(2, 31), 3)
    if (d := a + c - b) <= 0:
        return None
    r2, tangent = Fraction(a * b * c * d, (a + c) ** 2), Fraction(a * d, a + c)
    squares = {f"the distance from $A$ to the center of {SMALL}": r2 + tangent**2}
    squares[area("ABD")] = a * b * c * d * Fraction(a * d, a * d + b * c) ** 2
    return ask_root(rng, 4, _cyclic(*lengths(AB=a, BC=b, CD=c)) + _INCIRCLE, squares)


def _extended_sides(rng: Rng) -> Problem | None:
    (c, a), (b, d) = sorted(integers(rng, 2, 2, 20)), sorted(rng.sample(range(2, 21), 2))
    if (whole := _brahmagupta(a, b, c, d)) <= 0:
        return None
    setting = _cyclic(*lengths(AB=a, BC=b, CD=c, DA=d)) + "Lines $AB$ and $CD$ <<meet;;intersect>> at $P$. "
    gap = Fraction(d * d - b * b)
    tangent2 = b * d * (a * b + c * d) * (a * d + b * c) / gap**2
    squares = {area("PBC"): whole * (b * b / gap) ** 2, f"the length of a tangent from $P$ to {BIG}": tangent2}
    return ask_root(rng, 4, setting, squares)


def _complete_quadrilateral(rng: Rng) -> Problem | None:
    """EF^2 is the sum of the powers of E and F, which gives the angle at B."""
    (a, b), (p, q) = integers(rng, 2, 1, 16), sorted(rng.sample(range(2, 29), 2))
    cos = Fraction(-p * a - q * b, 2 * p * q)
    if cos <= -1:
        return None
    setting = _cyclic(*lengths(AB=a, BC=b)) + "Rays $AB$ and $DC$ meet at $E$, and rays $CB$ and $DA$ meet at $F$. "
    squares = {
        radius(BIG): (a * a + b * b - 2 * a * b * cos) / (4 - 4 * cos**2),
        length("AD"): Fraction((b * (p + a)) ** 2 * q, p * (p * q - a * b)),
        length("CD"): Fraction((a * (q + b)) ** 2 * p, q * (p * q - a * b)),
    }
    return ask_root(rng, 5, setting + given(*lengths(BE=p, BF=q)), squares)


def _tangential_diagonals(rng: Rng) -> Problem | None:
    """The diagonals cut each other in the ratios of the tangents from their ends."""
    w, x, y, z = integers(rng, 4, 1, 14)
    setting = figure("convex quadrilateral", "ABCD", *lengths(AB=w + x, BC=x + y, CD=y + z)) + _INCIRCLE + _TOUCHES
    setting += say.crossing("P", "AC", "BD") + given(*lengths(AT=w))
    ap2, bp2 = (
        w * w * (1 + Fraction(4 * x * z, (w + y) * (x + z))),
        x * x * (1 + Fraction(4 * w * y, (w + y) * (x + z))),
    )
    return ask_root(rng, 5, setting, {length("AP"): ap2, length("BP"): bp2})


class Quadrilaterals(PlaneFamily):
    """Find a length or an area in a trapezoid, a cyclic or tangential quadrilateral, or an equiangular polygon.

    The first levels cut the figure into triangles or fold it. The later ones give it both circles, extend its
    opposite sides until they meet, or follow its diagonals.
    """

    name = "quadrilaterals"

    def kinds(self) -> Kinds:
        return {
            1: (_trapezoid_from_sides, _hexagon),
            2: (_cyclic_from_sides, _folded_sheet, _trapezoid_from_diagonals),
            3: (_tangential_trapezoid, _cyclic_diagonals, _octagon),
            4: (_bicentric, _extended_sides),
            5: (_complete_quadrilateral, _tangential_diagonals),
        }
