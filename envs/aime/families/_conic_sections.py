"""Foci, chords and tangents of parabolas, ellipses and hyperbolas."""

from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import nonzero
from ._lattice_plane import cross, line, linear, minus, point, squared
from ._measures import root
from ._templated import POSITIVE, Kinds, Problem, TemplatedFamily, integers, one_of


def _standard(across: int, up: int) -> str:
    """An ellipse, or a hyperbola if `up` is negative."""
    sign, kind = ("+", "ellipse") if up > 0 else ("-", "hyperbola")
    return f"{kind} ${latex.fraction('x^2', across)} {sign} {latex.fraction('y^2', abs(up))} = 1$"


def _central(p: int, q: int, constant: int) -> str:
    return f"{'ellipse' if q > 0 else 'hyperbola'} ${latex.signed_sum([(p, 'x^2'), (q, 'y^2')])} = {constant}$"


def _focal_chord(rng: Rng) -> Problem | None:
    width, far = rng.integer(2, 40), rng.integer(2, 40)
    if 4 * far <= width or 2 * far == width:
        return None
    near = Fraction(width * far, 4 * far - width)
    setting = (
        f"<<A line through the focus $F$ of the parabola $<<=y^2 = {width}x;;x^2 = {width}y>>$ meets it at $P$ and "
        f"$Q$;;Chord $PQ$ of the parabola $<<=y^2 = {width}x;;x^2 = {width}y>>$ passes through its focus $F$>><<, "
        f"and;;. It is known that;;. Suppose that>> $PF = {far}$."
    )
    return one_of(
        rng, setting, (("<<$QF$;;the length of $QF$>>", near), ("<<$PQ$;;the length of $PQ$>>", near + far)), 1
    )


def _focal_product(rng: Rng) -> Problem | None:
    across, distance = rng.integer(5, 150), rng.integer(2, 16)
    up = rng.integer(2, across - 1) if distance**2 < across else -rng.integer(2, 99)
    if distance**2 == across or up >= distance**2:
        return None
    setting = (
        f"<<The {_standard(across, up)} has;;Consider the {_standard(across, up)}, with>> foci $F$ and $G$. <<A point "
        f"$P$ on the curve lies;;Point $P$ is on this curve,>> at distance ${distance}$ from <<the origin;;its "
        "center>>."
    )
    return Problem(setting, r"<<$PF \cdot PG$;;the product of $PF$ and $PG$>>", abs(across + up - distance**2), 1)


def _bisected_chord(rng: Rng) -> Problem | None:
    p, q, h, k = rng.integer(1, 4), nonzero(rng, 5), nonzero(rng, 5), nonzero(rng, 5)
    at, constant = p * h * h + q * k * k, rng.integer(2, 120)
    if gcd(p, q) > 1 or p == q or (constant - at) * q * at <= 0:
        return None
    setting = (
        f"<<Points $A$ and $B$ lie on the {_central(p, q, constant)}, and the midpoint of segment $AB$ is;;"
        f"A line meets the {_central(p, q, constant)} at two points, $A$ and $B$, that are symmetric about>> ${h, k}$."
    )
    square = Fraction(4 * (constant - at) * ((q * k) ** 2 + (p * h) ** 2), p * q * at)
    return Problem(setting, "the <<length of $AB$;;distance from $A$ to $B$>>", root(square), 2)


def _parabola_tangents(rng: Rng) -> Problem:
    a, b, c, h, depth = rng.integer(1, 4), nonzero(rng, 6), nonzero(rng, 9), nonzero(rng, 4), rng.integer(2, 40)
    curve, source = latex.polynomial((c, b, a), "x"), (h, a * h * h + b * h + c - depth)
    setting = (
        f"<<The two lines through $T = {source}$ that are tangent to the parabola $y = {curve}$ touch it at;;The "
        f"tangents to the parabola $y = {curve}$ at two of its points meet at $T = {source}$. Call these two "
        f"points;;From $T = {source}$, two tangents are drawn to the graph of $y = {curve}$, touching it at>> $M$ and "
        "$N$."
    )
    if rng.integer(0, 1):
        return Problem(setting, "the area of triangle $TMN$", root(Fraction(depth, a), 2 * depth), 2)
    return Problem(setting, "the length of $MN$", root(Fraction(depth * (1 + (2 * a * h + b) ** 2), a), 2), 2)


def _confocal(rng: Rng) -> Problem | None:
    (up, across), slope = sorted(rng.sample(range(2, 61), 2)), Fraction(*integers(rng, 2, 1, 4))
    setting = (
        f"A hyperbola <<has the same foci as;;shares both foci with>> the {_standard(across, up)}, and <<one of its "
        f"asymptotes has slope;;it has an asymptote of slope>> ${latex.number(slope)}$."
    )
    if rng.integer(0, 1):
        setting += " The two curves <<meet;;cross>> at the four vertices of a rectangle."
        return Problem(setting, "the area of this rectangle", root(across * up, 4 * slope / (1 + slope**2)), 3)
    setting += " <<Point $P$ lies on both curves;;The curves have a point $P$ in common>>."
    area = root(up * (across - up) / (1 + slope**2), slope)
    return Problem(setting, "the area of the triangle formed by $P$ and the foci", area, 3)


def _focal_triangle(rng: Rng) -> Problem | None:
    (p, q), other, closed = rng.sample(range(1, 19), 2), rng.integer(2, 30), rng.integer(0, 1)
    half = Fraction(other + p if closed else other - p, 2)
    minor = 2 * half * p * q / (p + q)
    focal = half**2 - minor if closed else half**2 + minor
    if half <= 0 or focal <= 0 or 4 * focal >= (other + p) ** 2 or 4 * focal <= (other - p) ** 2:
        return None
    setting = (
        f"{'An ellipse' if closed else 'A hyperbola'} has foci $E$ and $F$. <<Points $A$ and $B$ lie on;;Take $A$ and "
        f"$B$ on>> {'the ellipse' if closed else 'the branch nearer to $F$'}, <<with $F$ on segment $AB$;;so that "
        f"chord $AB$ passes through $F$>>. <<The distances are;;Measurement shows that;;Suppose>> $AF = {p}$, $BF = "
        f"{q}$, and $AE = {other}$."
    )
    return Problem(setting, "the distance between the foci", root(focal, 2), 3)


def _touching_circle(rng: Rng) -> Problem | None:
    width, p, q = rng.integer(1, 12), nonzero(rng, 9), nonzero(rng, 14)
    r = -2 * p - q  # the four roots add up to 0
    if len({p, q, r}) < 3:
        return None
    setting = (
        f"A circle <<is tangent to;;touches>> the parabola ${latex.signed_sum([(width, 'y')])} = x^2$ at $P$ and "
        "<<crosses;;cuts>> it at two other points, $Q$ and $R$. <<The $x$-coordinates of $P$ and $Q$ are;;Points $P$ "
        f"and $Q$ have $x$-coordinates>> ${p}$ and ${q}$, respectively."
    )
    if rng.integer(0, 1):
        return Problem(setting, "the area of triangle $PQR$", Fraction(abs((p - q) * (q - r) * (r - p)), 2 * width), 3)
    return Problem(setting, "the length of $QR$", root(width**2 + 4 * p * p, Fraction(abs(q - r), width)), 3)


def _right_angle_chords(rng: Rng) -> Problem | None:
    h, k, target = nonzero(rng, 6), nonzero(rng, 6), point(rng, -9, 9)
    if rng.integer(0, 2):
        p, q = rng.sample(range(1, 6), 2)
        if gcd(p, q) > 1:
            return None
        curve, x, y = _central(p, q, p * h * h + q * k * k), Fraction(h * (q - p), p + q), Fraction(k * (p - q), p + q)
    else:
        if k * k % h or k * k == abs(h):
            return None
        curve, x, y = f"parabola $y^2 = {k * k // h}x$", Fraction(h + k * k // h), Fraction(-k)
    # Every chord passes through (x, y). The best one must exist: it neither passes through P nor is horizontal.
    u, v = target[0] - x, target[1] - y
    if not u or u * (h - x) + v * (k - y) == 0:
        return None
    setting = (
        f"<<The point $P = {(h, k)}$ lies on the {curve};;On the {curve}, fix the point $P = {(h, k)}$>>. Two other "
        r"points, $A$ and $B$, <<move along the curve;;vary on it>> so that <<$\angle APB$ is always a right angle;;"
        "chords $PA$ and $PB$ stay perpendicular>>."
    )
    return Problem(
        setting, f"the <<greatest;;largest>> possible distance from ${target}$ to line $AB$", root(u * u + v * v), 3
    )


def _focal_incircle(rng: Rng) -> Problem | None:
    a = rng.integer(5, 36)
    c = rng.integer(2, a - 1)
    radius = Fraction(rng.integer(1, 2 * a // 3), 2)
    if (rise := radius**2 * (a + c) / (a - c)) >= c * c:
        return None
    setting = (
        f"<<Point $P$ lies on;;Let $P$ be a point of>> the {_standard(a * a, a * a - c * c)}, whose foci are $F_1$ and "
        "$F_2$. <<The circle inscribed in triangle $PF_1F_2$ has radius;;Triangle $PF_1F_2$ has inradius>> "
        f"${latex.number(radius)}$."
    )
    return one_of(
        rng,
        setting,
        (
            ("the distance from $P$ to the origin", root(a * a - rise)),
            ("the circumradius of that triangle", c * (radius**2 + (a - c) ** 2) / (2 * radius * (a - c))),
            ("the length of the longer of $PF_1$ and $PF_2$", root(c * c - rise, plus=a)),
        ),
        3,
    )


def _tilted_parabola(rng: Rng) -> Problem | None:
    corner, u, v = point(rng, -5, 5), point(rng, -7, 7), point(rng, -7, 7)
    axis = u[0] + v[0], u[1] + v[1]
    if not cross(u, v) or 0 in axis or squared(u) == squared(v):
        return None
    a, b = ((corner[0] + x, corner[1] + y) for x, y in (u, v))
    setting = (
        f"A <<parabola with a slanted axis;;tilted parabola>> <<=is tangent to;;touches>> the line ${line(a, u)}$ at "
        f"$A = {a}$ and <<=is tangent to;;touches>> the line ${line(b, v)}$ at $B = {b}$. <<Its focus is $F$;;Call its "
        "focus $F$>>."
    )
    norm = squared(axis)
    # As complex numbers measured from the tangents' crossing, the focus is uv / (u + v).
    x, y = (u[i] * squared(v) + v[i] * squared(u) + corner[i] * norm for i in (0, 1))
    return one_of(
        rng,
        setting,
        (
            ("the distance from $F$ to the directrix", root(norm, Fraction(2 * cross(u, v) ** 2, norm**2))),
            ("the distance from $F$ to the origin", root(Fraction(x * x + y * y, norm**2))),
            ("$AF + BF$", root(norm, Fraction(squared(u) + squared(v), norm))),
            (
                "the area of triangle $ABF$",
                Fraction(abs(cross(minus(b, a), (x - a[0] * norm, y - a[1] * norm))), 2 * norm),
            ),
        ),
        4,
    )


def _ellipse_tangents(rng: Rng) -> Problem | None:
    c, u, v, (h, k) = rng.integer(1, 6), rng.integer(1, 3), nonzero(rng, 3), point(rng, -9, 9)
    fits = [w for w in range(c * u + 1, c * u + 14) if (w * w - (c * u) ** 2) % (u * u + v * v) == 0]
    if not fits or gcd(u, v) > 1 or not h * k:
        return None
    w = rng.choice(fits)
    up = (w * w - (c * u) ** 2) // (u * u + v * v)
    product = up * (up + c * c)
    if (outside := up * h * h + (up + c * c) * k * k - product) <= 0:
        return None
    setting = (
        f"An ellipse <<with foci ${-c, 0}$ and ${c, 0}$ is tangent to;;whose foci are ${-c, 0}$ and ${c, 0}$ just "
        f"touches>> the line ${linear(u, v)} = {w}$. <<The tangents to it from $S = {h, k}$ touch it at;;Two lines "
        f"through $S = {h, k}$ are tangent to the ellipse, at>> $U$ and $V$."
    )
    phrase, share = rng.choice(
        (
            ("the area of triangle $SUV$", Fraction(outside, outside + product)),
            ("the area of the triangle formed by $U$, $V$, and the origin", Fraction(product, outside + product)),
            ("the area of the quadrilateral with vertices $U$, $S$, $V$, and the origin", Fraction(1)),
        )
    )
    return Problem(setting, phrase, root(outside, share), 4)


class ConicSections(TemplatedFamily):
    """Foci, chords and tangents of parabolas, ellipses and hyperbolas. The first levels use a focal property or the
    sum of two roots. Higher ones first recover the curve, or a fixed point of its chords, from tangents and foci, and
    then measure a length or an area.
    """

    name = "conic_sections"
    bounds = POSITIVE

    def kinds(self) -> Kinds:
        return {
            1: (_focal_chord, _focal_product),
            2: (_bisected_chord, _parabola_tangents),
            3: (_confocal, _focal_triangle, _touching_circle),
            4: (_right_angle_chords, _focal_incircle),
            5: (_tilted_parabola, _ellipse_tangents),
        }
