"""Lines, reflections, rotations, loci and lattice polygons in the coordinate plane."""

from fractions import Fraction
from itertools import combinations

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import nonzero
from ._lattice_plane import (
    Point,
    area,
    boundary_points,
    cross,
    edges,
    line,
    linear,
    listed,
    minus,
    overlap,
    point,
    squared,
    triangle,
)
from ._measures import root
from ._templated import POSITIVE, Kinds, Problem, TemplatedFamily, one_of


def _three_lines(rng: Rng) -> Problem | None:
    if not (corners := triangle(rng, -10, 13)) or area(corners) < 25:
        return None
    lines = latex.listing([f"${line(p, minus(q, p))}$" for p, q in edges(corners)])
    setting = f"<<The lines {lines} bound;;Straight roads along {lines} enclose>> a triangular <<=region;;plot>>."
    return Problem(setting, "the area of <<this;;the>> <<=region;;plot>>", area(corners), 1)


def _inner_points(rng: Rng) -> Problem | None:
    if not (corners := triangle(rng, -14, 28)) or area(corners) < 30:
        return None
    setting = (
        "<<A tree grows;;A peg stands;;A post is planted>> at every point of the plane whose coordinates are both "
        "integers. <<A thin fence runs along;;A string traces>> the triangle with <<vertices;;corners>> "
        f"{listed(corners)}."
    )
    inside = area(corners) - Fraction(boundary_points(corners), 2) + 1
    return Problem(
        setting, "the number of these points <<strictly inside;;in the interior of>> the triangle", inside, 1
    )


def _apollonius(rng: Rng) -> Problem | None:
    a, b, (far, near) = (
        point(rng, -9, 12),
        point(rng, -9, 12),
        rng.choice(((2, 1), (3, 1), (3, 2), (4, 1), (4, 3), (5, 3))),
    )
    if a == b:
        return None
    setting = (
        f"<<Let $A = {a}$ and $B = {b}$;;Two beacons stand at $A = {a}$ and $B = {b}$>>. A point $P$ <<moves in the "
        f"plane so that;;ranges over all positions in the plane for which>> $PA : PB = {far} : {near}$."
    )
    scale, square = Fraction(far * near, far**2 - near**2), squared(minus(a, b))
    if rng.integer(0, 2):
        return Problem(
            setting + r" Its path <<encloses;;surrounds>> an area of $k\pi$.", "the value of $k$", scale**2 * square, 2
        )
    return Problem(setting, "the <<greatest;;largest>> possible area of triangle $PAB$", scale * square / 2, 2)


def _squared_distances(rng: Rng) -> Problem | None:
    if not (corners := triangle(rng, -6, 9)):
        return None
    least = Fraction(sum(squared(minus(p, q)) for p, q in edges(corners)), 3)
    total = least // 1 + rng.integer(5, 300)
    setting = (
        "A point of the plane is called <<=central;;handy;;cozy>> if the squares of its distances from "
        f"{listed(corners)} <<add up to at most;;have a sum that does not exceed>> ${total}$. The <<=central;;handy;;"
        r"cozy>> points <<fill;;make up>> a region of area $k\pi$."
    )
    return Problem(setting, "the value of $k$", (total - least) / 3, 2)


def _halving_line(rng: Rng) -> Problem | None:
    a, b, c, d = corners = [
        (sx * rng.integer(1, 8) + 4, sy * rng.integer(1, 7) + 3) for sx, sy in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    if any(area([corners[place - 2], corners[place - 1], corners[place]]) <= 0 for place in range(4)):
        return None
    u, v = (Fraction(a[i] + b[i], 2) for i in (0, 1))
    share = (area(corners) - area([a, b, c])) / (area([a, c, d]) + area([b, c, d]))  # of the way from C to D
    x, y = (c[i] + share * (d[i] - c[i]) for i in (0, 1))
    if not 0 < share < 1 or 2 * share == 1 or x == u:
        return None
    setting = (
        f"<<Quadrilateral $ABCD$ has vertices;;A field $ABCD$ has corners>> $A = {a}$, $B = {b}$, $C = {c}$, and "
        f"$D = {d}$. <<A segment;;A straight path>> from the midpoint $M$ of $AB$ to a point $E$ on the boundary "
        "<<divides;;splits>> it into two parts of equal area."
    )
    questions = ("the sum of the coordinates of $E$", x + y), ("the slope of $ME$", (y - v) / (x - u))
    return one_of(rng, setting, questions, 3)


def _two_banks(rng: Rng) -> Problem | None:
    slope, a, b = rng.choice((1, 1, 2, 3)), point(rng, 1, 14), point(rng, 1, 14)
    if a == b or any(y >= slope * x for x, y in (a, b)):
        return None
    along = Fraction(2 * (b[0] + slope * b[1]), 1 + slope**2)
    x, y = along - b[0], slope * along - b[1]  # the image of the end; that of the start is below the axis
    if (turn := a[0] * y + a[1] * x) <= 0:
        return None
    p, q = turn / (y + a[1]), turn / (y + a[1] - slope * (x - a[0]))
    setting = (
        f"A <<courier;;hiker;;robot>> <<must go;;travels>> from ${a}$ to a point $P$ on the $x$-axis, <<then;;from "
        f"there>> to a point $Q$ on the line $y = {linear(slope, 0)}$, and <<finally;;last>> to ${b}$. <<The route is "
        "made as short as possible;;The two stops are chosen to minimize the total distance>>."
    )
    return one_of(
        rng,
        setting,
        (
            ("the length of $PQ$", root((p - q) ** 2 + (slope * q) ** 2)),
            ("the area of the triangle formed by $P$, $Q$, and the origin", p * q * slope / 2),
        ),
        3,
    )


def _three_moduli(rng: Rng) -> Problem | None:
    forms, bound = sorted((rng.integer(1, 4), rng.integer(-4, 4)) for _ in range(3)), rng.integer(4, 40)
    if not all(cross(p, q) for p, q in combinations(forms, 2)):
        return None
    # A vertex is where one form vanishes.
    at = {p: Fraction(bound, sum(abs(cross(p, q)) for q in forms)) for p in forms}
    total = " + ".join(rf"\lvert {linear(*form)} \rvert" for form in forms)
    setting = (
        rf"<<The points $(x, y)$ that satisfy ${total} \le {bound}$ form;;The graph of ${total} = {bound}$ is the "
        "boundary of>> a <<polygon;;convex polygon>>."
    )
    return Problem(
        setting, "the area of this polygon", sum(at[p] * at[q] * abs(cross(p, q)) for p, q in edges(forms)), 3
    )


def _with_its_image(rng: Rng, setting: str, corners: list[Point], image: list[Point], steps: int) -> Problem | None:
    count, common = overlap(corners, image)
    if count < 4:
        return None
    return one_of(
        rng,
        setting,
        (
            ("the area <<common to;;of the intersection of>> the two triangular regions", common),
            (
                "the area <<covered by at least one;;of the union>> of the two triangular regions",
                2 * area(corners) - common,
            ),
        ),
        steps,
    )


def _mirrored_triangle(rng: Rng) -> Problem | None:
    if not (corners := triangle(rng, -3, 9)):
        return None
    slope = nonzero(rng, 1)
    shift = sum(y - slope * x for x, y in corners) // 3 + rng.integer(-1, 1)
    image = [(slope * (y - shift), slope * x + shift) for x, y in reversed(corners)]
    setting = (
        f"<<The triangle with vertices {listed(corners)} is reflected across;;A second triangle is obtained by "
        f"reflecting the one with vertices {listed(corners)} in>> the line "
        f"$y = {latex.polynomial((shift, slope), 'x')}$."
    )
    return _with_its_image(rng, setting, corners, image, 3)


def _moving_square(rng: Rng) -> Problem | None:
    (h, k), radius, (a, b, c) = (
        (nonzero(rng, 6), nonzero(rng, 6)),
        rng.integer(1, 6),
        (point(rng, -9, 9) for _ in range(3)),
    )
    u, v = minus((h, k), a)
    if b == c or u * u + v * v == radius**2:
        return None
    # Q runs round the circle's image under a spiral similarity about A.
    middle = Fraction(abs(cross(minus(c, b), minus((a[0] + u - v, a[1] + u + v), b))), 2)
    swing = Fraction(radius**2 * squared(minus(c, b)), 2)
    circle = latex.signed_sum([(1, "x^2"), (1, "y^2"), (-2 * h, "x"), (-2 * k, "y"), (h * h + k * k - radius**2, "")])
    setting = (
        f"<<Point $P$ moves along;;Let $P$ be a variable point of>> the curve ${circle} = 0$. With $A = {a}$ fixed, "
        f"<<square $APQR$ is drawn;;one builds the square $APQR$>>, its vertices <<in counterclockwise order;;running "
        f"counterclockwise>>. <<Two more fixed points are;;Also, let>> $B = {b}$ and $C = {c}$."
    )
    if middle**2 > swing and rng.integer(0, 1):
        return Problem(setting, "the least possible area of triangle $BCQ$", root(swing, -1, middle), 3)
    return Problem(setting, "the greatest possible area of triangle $BCQ$", root(swing, 1, middle), 3)


def _two_turns(rng: Rng) -> Problem | None:
    if not (corners := triangle(rng, -5, 11)):
        return None
    # The two quarter turns make a half turn about (x, y).
    x, y = (sum(each[i] for each in corners) // 3 + rng.integer(0, 1) for i in (0, 1))
    first, way = point(rng, -6, 6), nonzero(rng, 1)
    second = x - way * (y - first[1]), y + way * (x - first[0])
    if first == second:
        return None
    sense = "counterclockwise" if way > 0 else "clockwise"
    setting = (
        f"<<A triangular tile has corners;;Start with the triangle whose vertices are>> {listed(corners)}. It is "
        rf"<<=rotated;;turned>> $90^\circ$ {sense} about ${first}$, and <<the result is then;;after that it is>> "
        rf"<<=rotated;;turned>> $90^\circ$ {sense} about ${second}$. <<Its first and final positions are;;Look at its "
        "first and final positions as>> two triangular regions."
    )
    return _with_its_image(rng, setting, corners, [(2 * x - u, 2 * y - v) for u, v in corners], 4)


def _sliding_triangle(rng: Rng) -> Problem | None:
    fixed, moving = triangle(rng, -6, 14), triangle(rng, -4, 9)
    if not fixed or not moving:
        return None
    # The translations fill the Minkowski difference, whose edges are those of the two triangles.
    mixed = sum(max(cross(minus(q, p), corner) for corner in moving) for p, q in edges(fixed))
    rim, (meeting, side) = (
        boundary_points(fixed) + boundary_points(moving),
        rng.choice((("at least one point in common, boundaries included", 1), ("a common part of positive area", -1))),
    )
    setting = (
        "<<Triangular regions $S$ and $T$ have;;Two filled triangles, $S$ and $T$, are given. They have>> the "
        f"following vertices: {listed(fixed)} for $S$, and {listed(moving)} for $T$. <<Call an ordered pair of "
        "integers $(a, b)$;;An ordered pair $(a, b)$ of integers is called>> <<=good;;successful;;useful>> if, after "
        f"$T$ is <<translated;;shifted>> by the vector $(a, b)$, the two have {meeting}."
    )
    count = area(fixed) + area(moving) + mixed + Fraction(side * rim, 2) + 1
    return Problem(setting, "the number of <<=good;;successful;;useful>> pairs", count, 4)


class CoordinateRegions(TemplatedFamily):
    """Lines, loci, reflections, rotations and lattice polygons. The first levels measure one triangle or recognise one
    circle. Higher ones find a region first, as the overlap of a triangle with its image, the path of a moving vertex or
    a set of translations, and then measure it or count its lattice points.
    """

    name = "coordinate_regions"
    bounds = POSITIVE

    def kinds(self) -> Kinds:
        return {
            1: (_three_lines, _inner_points),
            2: (_apollonius, _squared_distances),
            3: (_halving_line, _two_banks, _three_moduli),
            4: (_mirrored_triangle, _moving_square),
            5: (_two_turns, _sliding_triangle),
        }
