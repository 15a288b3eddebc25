"""Boxes, pyramids and tetrahedra: their lengths, volumes and plane sections."""

from fractions import Fraction
from math import gcd

from math_gym.episode.generated import Rng

from ._measures import heron, length, root
from ._templated import POSITIVE, Kinds, Problem, TemplatedFamily, integers, one_of

_SHARES = tuple(Fraction(part, whole) for whole in range(2, 7) for part in range(1, whole) if gcd(part, whole) == 1)
_BOX = (
    "<<A rectangular box has;;A right rectangular prism has;;A block in the shape of a rectangular box has>> "
    "base $ABCD$ and <<vertical;;upright>> edges $AE$, $BF$, $CG$, and $DH$"
)


def _divides(start: str, point: str, end: str, share: Fraction) -> str:
    return f"${start}{point} : {point}{end} = {share.numerator} : {share.denominator - share.numerator}$"


def _face_areas(rng: Rng) -> Problem:
    a, b, c = sorted(rng.sample(range(2, 23), 3))
    setting = (
        "<<Three faces of a rectangular <<=brick;;crate;;box>> have;;A rectangular <<=brick;;crate;;box>> has faces "
        f"with;;The faces that meet at one corner of a rectangular <<=brick;;crate;;box>> have>> areas ${a * b}$, "
        f"${a * c}$, and ${b * c}$."
    )
    return one_of(
        rng,
        setting,
        (
            (
                "the <<length of a space diagonal;;distance between opposite corners>> of the <<=brick;;crate;;box>>",
                root(a * a + b * b + c * c),
            ),
            ("the <<total;;combined>> length of the twelve edges", 4 * (a + b + c)),
        ),
        1,
    )


def _tent(rng: Rng) -> Problem | None:
    (a, b), edge = sorted(rng.sample(range(2, 19), 2)), rng.integer(4, 20)
    if (square := 4 * edge**2 - a * a - b * b) <= 0:
        return None
    setting = (
        "<<A <<=tent;;paperweight;;monument;;skylight>> is a pyramid whose base is;;A pyramidal <<=tent;;paperweight;;"
        f"monument;;skylight>> stands on>> a ${a}$ by ${b}$ rectangle. <<Each of its four sloping edges has length;;"
        f"Its apex is joined to each corner by an edge of length>> ${edge}$."
    )
    return Problem(
        setting, "the volume of the <<=tent;;paperweight;;monument;;skylight>>", root(square, Fraction(a * b, 6)), 1
    )


def _mast(rng: Rng) -> Problem | None:
    near, middle, far = sorted(rng.sample(range(5, 36), 3))
    if (square := near**2 + middle**2 - far**2) <= 0:
        return None
    setting = (
        "A vertical <<=mast;;flagpole;;antenna>> <<stands at;;rises from>> one corner of a level rectangular <<yard;;"
        "field;;roof>>. <<Straight wires;;Taut cables>> from its top to the other three corners <<measure;;have "
        f"lengths>> ${near}$, ${middle}$, and ${far}$."
    )
    return Problem(setting, "the height of the <<=mast;;flagpole;;antenna>>", root(square), 1)


def _clipped_corner(rng: Rng) -> Problem:
    a, b, c = sorted(integers(rng, 3, 3, 16))
    p, q, r = (rng.integer(1, edge - 1) for edge in (a, b, c))
    setting = (
        f"<<A tetrahedron with apex $O$ has edges;;Tetrahedron $OXYZ$ has edges>> $OX = {a}$, $OY = {b}$, and $OZ = "
        f"{c}$<<, any two of which are perpendicular;;, which meet at right angles>>. <<Points;;Three points>> $K$, "
        f"$L$, and $M$ <<lie;;are marked>> on these edges, in that order, with $XK = {a - p}$, $YL = {b - q}$, and "
        f"$ZM = {c - r}$."
    )
    phrase = "the volume of the <<convex solid;;convex polyhedron>> with vertices $K$, $L$, $M$, $X$, $Y$, and $Z$"
    return Problem(setting, phrase, Fraction(a * b * c - p * q * r, 6), 2)


def _sawn_post(rng: Rng) -> Problem | None:
    (a, b), (p, q, s) = integers(rng, 2, 2, 10), integers(rng, 3, 1, 14)
    if (r := q + s - p) <= 0 or p in (q, s):
        return None
    setting = (
        f"A tall <<post;;beam;;column>> is a right prism standing on rectangle $JKLM$, <<with;;in which>> $JK = {a}$ "
        f"and $JM = {b}$. <<One flat saw cut;;A slanting plane cut>> crosses all four vertical edges, <<passing "
        f"above;;meeting those at>> $J$, $K$, and $M$ at heights ${p}$, ${q}$, and ${s}$, respectively."
    )
    if rng.integer(0, 1):
        return Problem(setting, "the volume of the <<stump;;lower piece>>", Fraction(a * b * (p + r), 2), 2)
    area = root((a * b) ** 2 + (b * (q - p)) ** 2 + (a * (s - p)) ** 2)
    return Problem(setting, "the area of the <<sloping top of the stump;;cross section>>", area, 2)


def _hinged_triangles(rng: Rng) -> Problem | None:
    half, (p, q), far = rng.integer(1, 8), sorted(integers(rng, 2, 3, 17)), rng.integer(2, 16)
    if half >= p or (area := 16 * heron(p * p - half**2, q * q - half**2, far**2)) <= 0:
        return None
    setting = (
        f"<<Isosceles triangles $PQR$ and $PQS$ are hinged along their common base;;Tetrahedron $PQRS$ has>> "
        f"$PQ = {2 * half}$, <<with;;along with>> $PR = QR = {p}$ and $PS = QS = {q}$. "
        f"<<The distance from $R$ to $S$ is;;Segment $RS$ has length;;Vertices $R$ and $S$ are separated by>> ${far}$."
    )
    if rng.integer(0, 1):
        return Problem(setting, "the volume of tetrahedron $PQRS$", root(area, Fraction(half, 6)), 3)
    return Problem(setting, "the distance between lines $PQ$ and $RS$", root(area, Fraction(1, 2 * far)), 3)


def _centred_apex(rng: Rng) -> Problem | None:
    (a, b, c), reach = sorted(integers(rng, 3, 3, 18)), rng.integer(3, 18)
    if (area := 16 * heron(a * a, b * b, c * c)) <= 0:
        return None
    if rng.integer(0, 1):
        square = area * reach**2 - (a * b * c) ** 2
        setting = (
            f"The <<three legs;;legs>> of a tripod, each of length ${reach}$, <<meet;;are joined>> at its top. Their "
            f"feet rest on <<level ground;;a flat floor>>, at distances ${a}$, ${b}$, and ${c}$ from one another."
        )
        phrase = "the volume of the tetrahedron <<formed by;;whose vertices are>> the top and the feet"
        return Problem(setting, phrase, root(square, Fraction(1, 12)), 3) if square > 0 else None
    setting = (
        f"<<A pyramid has a triangular base with sides;;The base of a triangular pyramid has edges>> ${a}$, ${b}$, and "
        f"${c}$, and its apex is directly above a point inside the base. <<In each lateral face, the altitude from the "
        f"apex has length;;The distance from the apex to the line of each base edge is>> ${reach}$."
    )
    height = reach**2 - Fraction(area, 4 * (a + b + c) ** 2)
    if height <= 0:
        return None
    return Problem(setting, "the <<volume of;;space enclosed by>> the pyramid", root(area * height, Fraction(1, 12)), 3)


def _slanted_pyramid(rng: Rng) -> Problem | None:
    p, q, r = (rng.choice(_SHARES) for _ in range(3))
    (a, b), height = sorted(integers(rng, 2, 2, 12)), rng.integer(3, 15)
    if (fourth := 1 / p + 1 / r - 1 / q) <= 1 or p == q or q == r or p > r:
        return None
    upper = p * q * r * (1 / p + 1 / r) / fourth / 2
    setting = (
        f"<<Pyramid $VABCD$ has height;;The apex $V$ of pyramid $VABCD$ is at height>> ${height}$<<, and its base "
        f"$ABCD$ is;; over its base $ABCD$,>> a ${a}$ by ${b}$ rectangle. A plane <<meets;;crosses;;intersects>> "
        "edges $VA$, $VB$, and $VC$ at $K$, $L$, and $M$, <<so that;;in such a way that>> "
        f"{_divides('V', 'K', 'A', p)}, {_divides('V', 'L', 'B', q)}, and {_divides('V', 'M', 'C', r)}<<, splitting "
        "the pyramid in two;;. It cuts the pyramid into two pieces>>."
    )
    vertex, share = rng.choice((("V", upper), ("A", 1 - upper)))
    return Problem(setting, f"the volume of the piece that contains ${vertex}$", share * a * b * height / 3, 3)


def _split_tetrahedron(rng: Rng) -> Problem | None:
    p, q, r = (rng.choice(_SHARES) for _ in range(3))
    odds = p / (1 - p) * r / (1 - r) * (1 - q) / q  # of the cut on DB, by Menelaus
    share = p * q + p * r * (1 - q) + r * (1 - p) * odds / (1 + odds)
    if p == q or q == r or not 2 < share.denominator <= 300:
        return None
    volume = 6 * rng.integer(2, 60)
    setting = (
        "<<Tetrahedron $ABCD$ has volume;;A solid tetrahedron $ABCD$ has a volume of;;The volume of tetrahedron "
        f"$ABCD$ is>> ${volume}$. Points $X$, $Y$, and $Z$ <<are chosen;;lie>> on edges $AB$, $AC$, and $DC$ with "
        f"{_divides('A', 'X', 'B', p)}, {_divides('A', 'Y', 'C', q)}, and {_divides('D', 'Z', 'C', r)}. <<Plane $XYZ$ "
        "separates the tetrahedron into two solids;;The solid is sliced in two along plane $XYZ$>>."
    )
    edge, share = rng.choice((("AD", share), ("BC", 1 - share)))
    return Problem(setting, f"the volume of the part with edge ${edge}$", share * volume, 3)


def _hexagonal_section(rng: Rng) -> Problem | None:
    # The plane is ux + vy + wz = d, and it passes through (a, y, 0), (0, b, z) and (x, 0, c).
    (u, v, w), d = integers(rng, 3, 1, 4), rng.integer(6, 30)
    fits = [[n for n in range(2, 15) if i * n < d and (d - i * n) % j == 0] for i, j in ((u, v), (v, w), (w, u))]
    if not all(fits) or gcd(u, v, w) > 1:
        return None
    a, b, c = (rng.choice(each[len(each) // 3 :]) for each in fits)
    y, z, x = (d - u * a) // v, (d - v * b) // w, (d - w * c) // u
    if x >= a or y >= b or z >= c:
        return None
    squares, cubes = (Fraction(d**n - (u * x) ** n - (v * y) ** n - (w * z) ** n, u * v * w) for n in (2, 3))
    setting = (
        f"{_BOX}, with $AB = {a}$, $AD = {b}$, and $AE = {c}$. Points $P$, $Q$, and $R$ <<lie on;;are taken on>> "
        f"edges $BC$, $DH$, and $EF$, <<with;;so that>> $BP = {y}$, $DQ = {z}$, and $ER = {x}$. <<Plane $PQR$ cuts "
        "the solid in two, meeting it;;The plane through these three points meets the solid>> in a "
        "polygon."
    )
    return one_of(
        rng,
        setting,
        (
            ("the area of this polygon", root(u * u + v * v + w * w, squares / 2)),
            ("the volume of the piece that contains $A$", cubes / 6),
            ("the volume of the piece that contains $G$", a * b * c - cubes / 6),
            (
                "the volume of the pyramid with this polygon as base and apex $G$",
                squares * (u * a + v * b + w * c - d) / 6,
            ),
        ),
        4,
    )


def _leaning_pyramid(rng: Rng) -> Problem | None:
    (a, b), share, square = integers(rng, 2, 3, 12), rng.choice(_SHARES[:5]), rng.integer(2, 12) ** 2
    x, y = rng.integer(0, a), rng.integer(0, b)  # the foot of the altitude
    first, second, third = (square + i * i + j * j for i, j in ((x, y), (a - x, y), (a - x, b - y)))
    if second in (first, third) or max(first, second, third) > 200:
        return None
    setting = (
        "<<The base of pyramid $SABCD$ is rectangle $ABCD$, with;;Pyramid $SABCD$ stands on rectangle $ABCD$, which "
        f"has>> $AB = {a}$ and $BC = {b}$. <<Three of its lateral edges are;;Its apex satisfies>> $SA = "
        f"{length(first)}$, $SB = {length(second)}$, and $SC = {length(third)}$. Point $T$ on edge $SC$ <<has;;"
        f"satisfies>> {_divides('S', 'T', 'C', share)}."
    )
    slope = (y + share * (b - y)) ** 2 + (1 - share) ** 2 * square
    if rng.integer(0, 2):
        phrase = "the area of the <<section of the pyramid by;;region in which the pyramid meets>> plane $ABT$"
        return Problem(setting, phrase, root(slope, a * (1 + share) / 2), 4)
    return Problem(setting, "the distance from $S$ to plane $ABT$", root(square / slope, share * b), 4)


class Polyhedra(TemplatedFamily):
    """Lengths, areas and volumes in boxes, pyramids and tetrahedra. The first levels need one or two formulas, and
    the middle one a hidden altitude. At the top, a plane's remaining crossings or a pyramid's apex must be located
    before a section or a piece can be measured.
    """

    name = "polyhedra"
    bounds = POSITIVE

    def kinds(self) -> Kinds:
        return {
            1: (_face_areas, _tent, _mast),
            2: (_clipped_corner, _sawn_post),
            3: (_hinged_triangles, _centred_apex),
            4: (_slanted_pyramid, _split_tetrahedron),
            5: (_hexagonal_section, _leaning_pyramid),
        }
