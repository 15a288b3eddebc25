"""Spheres that touch, rest or are cut, and paths on cones and cylinders."""

from fractions import Fraction

from math_gym.episode.generated import Rng

from ._measures import heron, length, root
from ._templated import POSITIVE, Kinds, Problem, TemplatedFamily, integers, one_of

_COSINES = ((60, Fraction(1, 2)), (90, Fraction(0)), (120, Fraction(-1, 2)))


def _two_slices(rng: Rng) -> Problem:
    (small, large), gap = sorted(rng.sample(range(2, 25), 2)), rng.integer(1, 16)
    square = small**2 + Fraction(large**2 - small**2 + gap**2, 2 * gap) ** 2
    setting = (
        f"<<Two parallel planes, at distance ${gap}$ from each other, cut a sphere;;A sphere is sliced by a pair of "
        f"parallel planes that are ${gap}$ apart;;Parallel planes separated by ${gap}$ meet a sphere>> in circles of "
        f"radii ${small}$ and ${large}$."
    )
    if rng.integer(0, 1):
        return Problem(
            setting + r" <<The surface area of the sphere is;;The sphere has area>> $k\pi$.",
            "the value of $k$",
            4 * square,
            1,
        )
    return Problem(setting, "the <<radius of the sphere;;sphere's radius>>", root(square), 1)


def _winding(rng: Rng) -> Problem:
    around, height, turns = rng.integer(2, 12), rng.integer(5, 40), rng.integer(2, 7)
    setting = (
        f"A cylindrical <<pillar;;candle;;spool;;tower>> has circumference ${around}$ and height ${height}$. A thin "
        f"<<=ribbon;;vine;;thread>> <<winds;;spirals>> around it exactly ${turns}$ times, <<rising steadily;;at a "
        "constant slope,>> from the bottom rim to the top rim."
    )
    return Problem(setting, "the length of the <<=ribbon;;vine;;thread>>", root((around * turns) ** 2 + height**2), 1)


def _contact_triangle(rng: Rng) -> Problem | None:
    a, b, c = sorted(rng.sample(range(3, 41), 3))
    if a + b <= c:
        return None
    small, middle, large = Fraction(a * b, 2 * c), Fraction(a * c, 2 * b), Fraction(b * c, 2 * a)
    setting = (
        "Three <<balls;;globes;;marbles>> <<rest;;lie;;sit>> on a <<=table;;floor;;tray>>, each touching the other "
        "two. The points where they touch the <<=table;;floor;;tray>> <<form a triangle with sides;;are separated by "
        f"distances>> ${a}$, ${b}$, and ${c}$."
    )
    return one_of(
        rng,
        setting,
        (
            ("the sum of the three radii", small + middle + large),
            ("the distance between the centers of the largest and the smallest of them", small + large),
        ),
        2,
    )


def _stacked_in_a_can(rng: Rng) -> Problem | None:
    upper, lower = sorted(integers(rng, 2, 3, 36))
    can = rng.integer(lower + 1, lower + upper - 1)
    setting = (
        f"A <<ball;;sphere>> of radius ${lower}$ lies on the flat bottom of a tall, upright cylindrical <<can;;jar;;"
        f"vase>> of radius ${can}$. A second, of radius ${upper}$, <<rests on;;is supported by>> the first, and the "
        "two touch the wall on opposite sides."
    )
    rise = root(4 * can * (upper + lower - can), plus=lower)
    return Problem(setting, "the height of the second one's center above the bottom", rise, 2)


def _room_corner(rng: Rng) -> Problem | None:
    a, b, c = sorted(integers(rng, 3, 2, 30))
    if (square := (a + b + c) ** 2 - 2 * (a * a + b * b + c * c)) <= 0:
        return None
    setting = (
        f"A <<firefly;;moth;;speck of dust>> hovers at distances ${a}$ and ${b}$ from two perpendicular walls of a "
        f"large <<hall;;room;;hangar>>, and at height ${c}$. Exactly two spheres pass through its position and are "
        "tangent to both walls and to the floor."
    )
    if rng.integer(0, 1):
        return Problem(setting, "the distance between their centers", root(3 * square), 2)
    return Problem(setting, "the diameter of the larger sphere", root(square, plus=a + b + c), 2)


def _triangular_hole(rng: Rng) -> Problem | None:
    (a, b, c), top = sorted(integers(rng, 3, 4, 22)), rng.integer(3, 20)
    square = Fraction(16 * heron(a * a, b * b, c * c), 4 * (a + b + c) ** 2)
    if not 0 < square < top**2:
        return None
    setting = (
        "A <<thin horizontal sheet;;level metal plate, of negligible thickness,>> has a triangular <<=hole;;opening>> "
        f"with sides ${a}$, ${b}$, and ${c}$. A <<=ball;;globe;;spherical melon>> <<settles into it;;sits in it>>, "
        f"touching all three sides, and <<its highest point is then;;it reaches a height of>> ${top}$ above the plane "
        "of the <<=hole;;opening>>."
    )
    return Problem(setting, "the radius of the <<=ball;;globe;;spherical melon>>", (square + top**2) / (2 * top), 3)


def _crossing_circles(rng: Rng) -> Problem | None:
    half, (p, q), (angle, cosine) = rng.integer(1, 14), sorted(integers(rng, 2, 3, 19)), rng.choice(_COSINES)
    u, v = p * p - half**2, q * q - half**2
    if u <= 0:
        return None
    setting = (
        f"<<Two circles drawn on one sphere have;;On the surface of a sphere lie two circles with>> radii ${p}$ and "
        f"${q}$, and their centers, inside the sphere, are $P$ and $Q$. They <<have a common chord;;share a chord>> of "
        rf"length ${2 * half}$, whose midpoint $M$ <<satisfies;;is such that>> $\angle PMQ = {angle}^\circ$. <<A great "
        "circle of the sphere encloses an area of;;A plane through the sphere's center cuts it in a disk of area>> "
        r"$k\pi$."
    )
    sine_squared = 1 - cosine**2
    return Problem(
        setting, "the value of $k$", root(u * v, -2 * cosine / sine_squared, half**2 + (u + v) / sine_squared), 3
    )


def _cone_crossing(rng: Rng) -> Problem | None:
    unrolled, cosine = rng.choice(_COSINES)
    angle = rng.choice((100, 120, 135, 144, 150, 160, 180))
    slant, radius = Fraction(angle, unrolled).as_integer_ratio()
    scale = rng.integer(-(-12 // slant), 30 // slant)
    slant, radius = slant * scale, radius * scale
    p, q = rng.sample(range(2, min(slant, 21)), 2)
    if angle <= unrolled or min(p, q) <= max(p, q) * cosine:
        return None
    square = p * p + q * q - 2 * p * q * cosine
    setting = (
        f"A right circular cone with vertex $V$ stands on a base of radius ${radius}$ and has height "
        f"${length(slant**2 - radius**2)}$. Points $A$ and $B$ on the rim of the base bound an arc of "
        rf"${angle}^\circ$, and $P$ and $Q$ lie on segments $VA$ and $VB$ with $VP = {p}$ and $VQ = {q}$. A "
        "<<=beetle;;snail;;ladybug>> <<crawls;;travels>> from $P$ to $Q$ by a shortest route over the lateral surface."
    )
    if rng.integer(0, 1):
        closest = root((1 - cosine**2) / square, p * q)
        return Problem(setting, "the least distance between the <<=beetle;;snail;;ladybug>> and $V$", closest, 3)
    return Problem(setting, "the length of the uphill part of the route", root(1 / square, p * (p - q * cosine)), 3)


def _between_two_spheres(rng: Rng) -> tuple[str, int, int, int]:
    """The setting, the two radii, and the square of the product of the ellipse's semi-axes, times four."""
    small, large = sorted(rng.sample(range(1, 21), 2))
    gap = small + large + rng.integer(1, 40)
    setting = (
        f"Spheres of radii ${small}$ and ${large}$ <<are lodged;;sit>> inside a long right circular cone, each "
        f"touching it along a circle, <<and their centers are ${gap}$ apart;;with a distance of ${gap}$ between their "
        "centers>>. A plane <<passes between the spheres and is tangent to both;;that separates the spheres touches "
        "each of them>>."
    )
    return setting, small, large, (gap**2 - (large - small) ** 2) * small * large


def _elliptical_section(rng: Rng) -> Problem:
    setting, _, _, square = _between_two_spheres(rng)
    setting += r" It <<cuts;;meets>> the cone in an ellipse <<of area;;that encloses an area of>> $k\pi$."
    return Problem(setting, "the value of $k$", root(square, Fraction(1, 2)), 3)


def _severed_tip(rng: Rng) -> Problem:
    setting, small, large, square = _between_two_spheres(rng)
    setting += r" The <<part;;piece>> of the solid cone between its vertex and this plane has volume $k\pi$."
    return Problem(setting, "the value of $k$", root(square, Fraction(small * large, 3 * (large - small))), 4)


def _slopes(rng: Rng, highest: int) -> tuple[int, int, int, int, int, Fraction]:
    """Two perpendicular runs, the heights at their common end and far ends, and the sum of the squared slopes."""
    a, unit = rng.integer(1, highest), rng.integer(2, 7)
    p, q = sorted(unit * each for each in integers(rng, 2, 1, 24 // unit))
    b, c = (a + rng.choice((-1, 1, 1)) * run // unit * rng.integer(1, max(1, unit // 2)) for run in (p, q))
    return p, q, a, b, c, Fraction(b - a, p) ** 2 + Fraction(c - a, q) ** 2


def _board_on_balls(rng: Rng) -> Problem | None:
    p, q, a, b, c, slope = _slopes(rng, 8)
    if min(b, c, b + c - a) < 1 or slope >= 1 or p * p < 4 * a * b or q * q < 4 * a * c or p * p + q * q < 4 * b * c:
        return None
    setting = (
        f"Rectangle $ABCD$, with $AB = {p}$ and $AD = {q}$, is <<drawn;;painted;;chalked>> on a level floor. <<Balls;;"
        f"Spheres;;Stone globes>> of radii ${a}$, ${b}$, and ${c}$ <<are fixed to;;stand on>> the floor, touching it "
        "at $A$, $B$, and $D$, respectively. A large flat <<=board;;pane of glass;;panel>> is tangent to all three "
        "from above."
    )
    return one_of(
        rng,
        setting,
        (
            ("the height of the <<=board;;pane of glass;;panel>> directly above $C$", 2 * (b + c - a) / (1 - slope)),
            (
                "the height of the <<=board;;pane of glass;;panel>> directly above the rectangle's center",
                (b + c) / (1 - slope),
            ),
            (
                "the height of the point where the <<=board;;pane of glass;;panel>> touches the one at $B$",
                2 * b / (1 + slope),
            ),
        ),
        3,
    )


def _two_places(rng: Rng) -> Problem | None:
    (a, b), c, apart = sorted(rng.sample(range(1, 16), 2)), rng.integer(1, 16), rng.integer(4, 30)
    if apart**2 <= 4 * a * b or (area := 16 * heron(4 * a * c, 4 * b * c, apart**2)) <= 4 * (c * apart) ** 2:
        return None
    # The four centers span a tetrahedron that is symmetric about the vertical plane through the first two.
    upright = abs(apart * (c - a) - Fraction(apart**2 + 4 * c * (a - b), 2 * apart) * (b - a)) / 2
    setting = (
        f"Two <<spherical boulders;;fixed spheres;;large balls>> of radii ${a}$ and ${b}$ rest on a horizontal plane, "
        f"touching it at points ${apart}$ apart. Two more, each of radius ${c}$, rest on the plane in different "
        "<<spots;;places>>, each <<tangent to;;in contact with>> both of the first two."
    )
    phrase = "the volume of the tetrahedron <<spanned by;;whose vertices are>> the four centers"
    return Problem(setting, phrase, root(area, upright / (3 * apart)), 3)


def _tilted_triangle(rng: Rng) -> Problem | None:
    p, q, a, b, c, slope = _slopes(rng, 16)
    if min(b, c) < 1 or slope >= 1 or (square := (b + c) ** 2 / slope - p * p - q * q) <= 0:
        return None
    setting = (
        f"<<Triangle $XYZ$ has;;A rigid triangular frame $XYZ$ has>> a right angle at $X$, with $XY = {p}$ and $XZ = "
        f"{q}$. It <<hangs;;is held;;is suspended>> so that $X$, $Y$, and $Z$ are at heights ${a}$, ${b}$, and ${c}$ "
        "above <<=the level ground;;the horizontal floor>>. <<There are two spheres that;;Exactly two spheres>> pass "
        "through all three vertices and <<touch;;are tangent to>> <<=the level ground;;the horizontal floor>>."
    )
    return one_of(
        rng,
        setting,
        (
            ("the distance between the lowest points of these spheres", root(square)),
            ("the distance between the centers of these spheres", root(square / slope)),
            ("the sum of their radii", (b + c) / slope),
        ),
        4,
    )


def _shadow(rng: Rng) -> Problem:
    radius, away = rng.integer(1, 9), rng.integer(2, 25)
    spare = rng.integer(1, 18)
    height = 2 * radius + spare
    setting = (
        f"A <<=lamp;;bulb;;lantern>>, small enough to count as a point, <<hangs;;shines>> at height ${height}$ over a "
        f"<<wide flat plaza;;vast level floor>>. An opaque <<ball;;sphere>> of radius ${radius}$ <<rests on it;;lies "
        f"there>>, touching the ground at distance ${away}$ from the spot directly below the <<=lamp;;bulb;;"
        "lantern>>. The shadow that it casts on the ground<<, including the part underneath it,;;, counting the part "
        r"beneath it,>> has area $k\pi$."
    )
    area = root(Fraction((away**2 + height * spare) * height, spare), Fraction(radius**2, spare))
    return Problem(setting, "the value of $k$", area, 4)


class SpheresAndCones(TemplatedFamily):
    """Spheres that are cut by planes or touch planes and each other, and shortest paths on cylinders and cones. The
    first levels take one well-chosen cross section. The top ones chain several: a plane tangent to three spheres, the
    spheres through a tilted triangle, a cone cut between two spheres, or the shadow of a ball.
    """

    name = "spheres_and_cones"
    bounds = POSITIVE

    def kinds(self) -> Kinds:
        return {
            1: (_two_slices, _winding),
            2: (_contact_triangle, _stacked_in_a_can, _room_corner),
            3: (_triangular_hole, _crossing_circles, _cone_crossing),
            4: (_elliptical_section, _board_on_balls, _two_places),
            5: (_severed_tip, _tilted_triangle, _shadow),
        }
