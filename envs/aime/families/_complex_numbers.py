"""Moduli, loci, rotations and roots of unity."""

from fractions import Fraction
from itertools import combinations, product
from math import isqrt

from math_gym.episode.generated import Rng

from ... import _latex as latex
from ..._algebra import Surd, add, multiply, nonzero
from ._gaussian import lattice_point, lifted, minus, norm, offset_from, squared_length, times, turned, written
from ._templated import Kind, Problem, TemplatedFamily, series

_WHOLE_MODULUS = [
    (x, y) for x, y in product(range(-24, 25), repeat=2) if (x or y) and isqrt(x * x + y * y) ** 2 == x * x + y * y
]
_SHORT = [(x, y) for x, y in _WHOLE_MODULUS if x * x + y * y <= 36]
_OFF_AXES = [(x, y) for x, y in _WHOLE_MODULUS if x and y]
# By argument, in steps of 15 degrees.
_TWELFTH_TURNS = {2: r"\sqrt{3} + i", 4: r"1 + i\sqrt{3}", 8: r"-1 + i\sqrt{3}", 10: r"-\sqrt{3} + i"}
_TWELFTH_TURNS |= {-2: r"\sqrt{3} - i", -4: r"1 - i\sqrt{3}"}
_EIGHTH_TURNS = {3: "1 + i", 9: "-1 + i", -3: "1 - i"}
_RAYS = {"a positive real number": (0,), "a negative real number": (12,), "real": (0, 12), "purely imaginary": (6, 18)}


class ComplexNumbers(TemplatedFamily):
    """Complex numbers as points: moduli, circles given by ratios of distances, rotations and roots of unity.

    The levels go from one equation or one rotation to the image of a circle, composed rotations, sums over roots of
    unity, and a triangle known only by the sum and product of its vertices.
    """

    name = "complex_numbers"

    def kinds(self) -> dict[int, tuple[Kind, ...]]:
        return {
            1: (_own_modulus, _polygon),
            2: (_apollonius, _three_moduli),
            3: (_polygon_of_roots, _powers_on_a_ray),
            4: (_image_of_circle, _repeated_rotations),
            5: (_sum_over_unity, _inscribed_triangle),
        }


def _own_modulus(rng: Rng) -> Problem | None:
    (x, y), point = rng.choice(_OFF_AXES), lattice_point(rng, 9)
    a, b, c = rng.integer(1, 5), rng.integer(-3, 3), nonzero(rng, 2)
    if a == b or abs(a + b) <= abs(c):  # the real part must be monotonic in x
        return None
    left = latex.signed_sum([(a, "z"), (b, r"\overline{z}"), (c, "|z|")])
    right = written(((a + b) * x + c * isqrt(norm((x, y))), (a - b) * y))
    opening = "<<A complex number $z$ satisfies;;Exactly one complex number $z$ has;;Suppose that $z$ is complex and>>"
    setting = f"{opening} ${left} = {right}$."
    return Problem(setting, f"$|{offset_from('z', point)}|^2$", norm(minus((x, y), point)), 1)


def _polygon(rng: Rng) -> Problem | None:
    name, sides = rng.choice((("equilateral triangle", 3), ("square", 4), ("square", 4), ("regular hexagon", 6)))
    first, second, wanted = lattice_point(rng, 9), lattice_point(rng, 9), rng.integer(2, sides - 1)
    if first == second:
        return None
    vertices = [lifted(first), lifted(second)]
    for _ in range(wanted - 1):
        vertices.append(turned(vertices[-2], vertices[-1], 360 // sides - 180))
    setting = (
        f"<<In the complex plane, the vertices of {name} ${'ABCDEF'[:sides]}$ <<run;;are labeled>> counterclockwise;;"
        f"{name.capitalize()} ${'ABCDEF'[:sides]}$ is drawn counterclockwise in the complex plane>>, with $A$ at "
        f"${written(first)}$ and $B$ at ${written(second)}$. <<The origin is $O$;;Let $O$ be the origin>>."
    )
    return Problem(setting, f"$O{'ABCDEF'[wanted]}^2$", squared_length(vertices[-1]), 1)


def _apollonius(rng: Rng) -> Problem | None:
    p, q = rng.choice(((1, 2), (1, 3), (2, 3), (2, 1), (3, 1), (3, 2), (1, 4), (1, 5)))
    a, c, by_area = lattice_point(rng, 9), lattice_point(rng, 6), rng.integer(0, 2) == 0
    gap = lattice_point(rng, 9) if by_area else rng.choice(_SHORT)
    b, scale = minus(a, gap), p * p - q * q
    locus = "$" + " = ".join(latex.signed_sum([(k, f"|{offset_from('z', at)}|")]) for k, at in ((p, a), (q, b))) + "$"
    if by_area:
        setting = (
            f"The <<complex numbers $z$;;points $z$ of the complex plane>> for which {locus} <<form;;trace>> a curve"
        )
        area = Fraction((p * q) ** 2 * norm(gap), scale**2)
        return Problem(setting + r" that encloses an area of $K\pi$.", "$K$", area, 2)
    x, y = (p * p * u - q * q * v - scale * w for u, v, w in zip(a, b, c, strict=True))
    extreme, value = _extreme(rng, x * x + y * y, p * q * isqrt(norm(gap)), abs(scale))
    setting = f"<<Let $z$ range over the complex numbers with;;A complex number $z$ moves so that>> {locus}."
    return Problem(setting, f"the {extreme} value of $|{offset_from('z', c)}|$", value, 2)


def _three_moduli(rng: Rng) -> Problem | None:
    z, w, given = rng.integer(2, 12), rng.integer(2, 12), rng.integer(2, 25)
    (a, b), (c, d) = ((rng.integer(1, 3), nonzero(rng, 3)) for _ in range(2))
    cross = Fraction(given**2 - (a * z) ** 2 - (b * w) ** 2, a * b)
    if abs(cross) >= 2 * z * w or a * d == b * c:
        return None
    first, second = (latex.signed_sum([(s, "z"), (t, "w")]) for s, t in ((a, b), (c, d)))
    facts = latex.listing([f"$|z| = {z}$", f"$|w| = {w}$", f"$|{first}| = {given}$"])
    setting = f"<<Complex numbers $z$ and $w$ <<have;;are such that>> {facts};;Suppose {facts} for complex $z, w$>>."
    if rng.integer(0, 2):
        return Problem(setting, f"$|{second}|^2$", (c * z) ** 2 + (d * w) ** 2 + c * d * cross, 2)
    return Problem(setting, "$|z^2 - w^2|^2$", (z * z + w * w) ** 2 - cross**2, 2, may_be_large=True)


def _polygon_of_roots(rng: Rng) -> Problem:
    """The equation is (z - centre)^count = constant, expanded."""
    count, size, point, power = (
        rng.choice((3, 4, 4, 6)),
        rng.integer(2, 5),
        lattice_point(rng, 6),
        rng.choice((2, 4, 4)),
    )
    centre = nonzero(rng, 2 if count == 6 else 4)
    constant = rng.integer(2, 50) if count == 4 else size**3
    square = Surd.of(0, 1, constant) if count == 4 else Surd.of(size ** (6 // count))
    distance = norm(minus(point, (centre, 0)))
    mean = square.value_of((distance, 1) if power == 2 else (distance**2, 4 * distance, 1))
    shown = latex.polynomial(add(multiply(*[(-centre, 1)] * count), (rng.choice((-1, 1)) * constant,)), "z")
    names = ", ".join(f"z_{k}" for k in range(1, count + 1))
    setting = f"<<The equation ${shown} = 0$ has solutions ${names}$;;Plot the zeros ${names}$ of ${shown}$>>"
    total = series("k", 1, count, f"|{offset_from('z_k', point)}|^{power}")
    return Problem(setting + " in the complex plane.", f"${total}$", mean * Surd.of(count), 3, may_be_large=True)


def _powers_on_a_ray(rng: Rng) -> Problem:
    first, second, ray = rng.choice(list(_TWELFTH_TURNS)), rng.choice(list(_EIGHTH_TURNS)), rng.choice(list(_RAYS))
    rows, columns, side = rng.integer(20, 120), rng.integer(20, 120), rng.choice((1, -1))
    count = sum(
        len(range(j, rows + 1, 12)) * len(range(k, columns + 1, 8))
        for j, k in product(range(1, 13), range(1, 9))
        if (first * j + side * second * k) % 24 in _RAYS[ray]
    )
    powers = f"({_TWELFTH_TURNS[first]})^j", f"({_EIGHTH_TURNS[second]})^k"
    number = "".join(powers) if side > 0 else latex.fraction(*powers)
    setting = (
        rf"<<Call;;We call>> an ordered pair of integers $(j, k)$ aligned <<if;;when>> $1 \le j \le {rows}$, "
        rf"$1 \le k \le {columns}$, and <<the complex number ;;>>${number}$ is {ray}."
    )
    return Problem(setting, "the number of aligned pairs", count, 3)


def _image_of_circle(rng: Rng) -> Problem | None:
    """The quotient is 1 + gap/(z - pole), and inversion takes the circle to a circle."""
    pole, gap, offset, radius = lattice_point(rng, 6), rng.choice(_SHORT), lattice_point(rng, 4), rng.integer(1, 5)
    power = norm(offset) - radius**2
    if not power:
        return None
    x, y = times(gap, (-offset[0], offset[1]))
    extreme, value = _extreme(rng, norm((power + x, y)), radius * isqrt(norm(gap)), abs(power))
    circle = f"$|{offset_from('z', minus(pole, offset))}| = {radius}$"
    quotient = latex.fraction(offset_from("z", minus(pole, gap)), offset_from("z", pole))
    setting = (
        f"<<As $z$ travels around the circle {circle} in the complex plane, let $w = {quotient}$;;"
        f"Complex numbers $z$ and $w$ are related by $w = {quotient}$, and {circle}>>."
    )
    return Problem(setting, f"the {extreme} <<possible ;;>>value of $|w|$", value, 3)


def _repeated_rotations(rng: Rng) -> Problem | None:
    start, *centres = (lattice_point(rng, 4) for _ in range(3))
    angles = [rng.choice((-1, 1)) * rng.choice((30, 60, 90, 90, 120, 150)) for _ in centres]
    order, moves = {60: 6, 90: 4, 120: 3}.get(abs(sum(angles))), rng.integer(40, 999)
    if not order or not moves % order or centres[0] == centres[1]:
        return None
    point = lifted(start)
    for centre, angle in list(zip(centres, angles, strict=True)) * (moves % order):
        point = turned(point, lifted(centre), angle)
    first, second = (
        rf"${abs(angle)}^\circ$ {'counter' * (angle > 0)}clockwise about ${written(centre)}$"
        for centre, angle in zip(centres, angles, strict=True)
    )
    setting = (
        f"A <<bead;;marker;;firefly;;token>> <<starts;;is placed>> at ${written(start)}$ in the complex plane. "
        f"<<Each move rotates it;;In one move it is swung>> {first} and then {second}. "
        f"<<After ${moves}$ moves it is at;;Exactly ${moves}$ moves bring it to>> the point $z$."
    )
    return Problem(setting, "$|z|^2$", squared_length(point), 3, key=(start, centres, angles, moves % order))


def _sum_over_unity(rng: Rng) -> Problem:
    """Over the roots w other than 1, |1 - w^d|^2/|1 - w|^2 adds up to d(n - d), and 1/|1 - w|^2 to (n^2 - 1)/12."""
    n = rng.integer(7, 30)
    high, low = sorted(rng.sample(range(1, n), 2), reverse=True)
    terms = [(rng.integer(1, 3), high), (nonzero(rng, 3), low), (nonzero(rng, 3), 0)]
    value = Fraction(sum(weight for weight, _ in terms) ** 2 * (n * n - 1), 12)
    value -= sum(a * b * (p - q) * (n - p + q) for (a, p), (b, q) in combinations(terms, 2))
    top = latex.signed_sum((weight, latex.power("z", power)) for weight, power in terms)
    term = rf"\left|{latex.fraction(top, 'z - 1')}\right|^2"
    setting = (
        f"<<For each complex number $z \\ne 1$ with $z^{{{n}}} = 1$, <<evaluate;;form the number>> ${term}$;;"
        f"The expression ${term}$ is evaluated at every complex solution of $z^{{{n}}} = 1$ other than $1$>>."
    )
    return Problem(setting, "the <<sum;;total>> of the results", value, 4, may_be_large=True)


def _inscribed_triangle(rng: Rng) -> Problem | None:
    """Conjugation gives the third symmetric function, and the discriminant of the cubic gives the sides' product."""
    direction, total = lattice_point(rng, 5), lattice_point(rng, 6)
    square, spread = norm(direction), norm(total)
    twist, _ = times(times(total, total), times(total, (direction[0], -direction[1])))
    discriminant = 27 * square**2 + 8 * twist - 18 * spread * square - spread**2
    if discriminant <= 0 or square > 29:  # otherwise the roots leave the circle
        return None
    facts = f"$a + b + c = {written(total)}$ and $abc = {written(times(direction, (square, 0)))}$"
    radius = latex.surd(Surd.of(0, 1, square))
    setting = (
        f"<<A triangle in the complex plane has vertices $a$, $b$, and $c$, each of modulus ${radius}$. Moreover,;;"
        f"Three complex numbers $a$, $b$, and $c$ of absolute value ${radius}$ are the corners of a triangle, with>> "
        f"{facts}."
    )
    if rng.integer(0, 2):
        return Problem(setting, "the area of the triangle", Surd.of(0, Fraction(1, 4), discriminant), 4)
    return Problem(setting, "the product of its side lengths", Surd.of(0, 1, discriminant * square), 4)


def _extreme(rng: Rng, squared_distance: int, radius: int, scale: int) -> tuple[str, Surd]:
    """The farthest or nearest that a circle comes to a point, where lengths are given `scale` times too large."""
    side = rng.choice((1, -1))
    value = Surd.of(Fraction(side * radius, scale), Fraction(1, scale), squared_distance)
    word = "<<greatest;;largest;;maximum>>" if side > 0 else "<<least;;smallest;;minimum>>"
    return word, max(value, Surd.of(0) - value)
