"""Elliptic curves over Q with many independent points."""

from typing import TYPE_CHECKING

from . import _read as read
from ._frame import Invalid, validator

if TYPE_CHECKING:
    from flint import fmpq

MAX_POINTS = 64
MAX_DIGITS = 2000
_LIMITS = f"at most {MAX_POINTS} points, and {MAX_DIGITS} digits in a numerator or denominator"


@validator("elliptic_curve_rank_30", limits=_LIMITS)
def rank(answer: object) -> int:
    """How many of the points are proven independent."""
    from ._weierstrass import proven_rank

    curve = _Curve(answer)
    return proven_rank(curve.a, curve.b, curve.points(answer, "points"))


@validator("elliptic_curve_rank_torsion_z7z", limits=_LIMITS)
def rank_with_seven_torsion(answer: object) -> int:
    """The same, given a point of order 7. By Mazur's theorem that point generates all the torsion."""
    from ._weierstrass import multiples, proven_rank

    curve = _Curve(answer)
    points = curve.points(answer, "infinite_order_points")
    generator = curve.point(read.field(answer, "torsion_point"), "torsion_point")
    *torsion, seventh = multiples(generator, 8, curve.a)
    if seventh is not None:
        raise Invalid("torsion_point does not have order 7")
    for index, point in enumerate(points):
        if point in torsion:
            raise Invalid(f"infinite_order_points[{index}] is {torsion.index(point)} times torsion_point")
    return proven_rank(curve.a, curve.b, points)


class _Curve:
    """The submitted curve, moved to the form y^2 = x^3 + ax + b together with its points."""

    def __init__(self, answer: object) -> None:
        a1, a2, a3, a4, a6 = read.items(read.field(answer, "curve"), "curve", 5, _rational)
        b2, b4, b6 = a1 * a1 + 4 * a2, a1 * a3 + 2 * a4, a3 * a3 + 4 * a6
        self._a1, self._a3, self._b2 = a1, a3, b2
        self.a = -27 * (b2 * b2 - 24 * b4)
        self.b = 54 * (b2**3 - 36 * b2 * b4 + 216 * b6)
        if 4 * self.a**3 + 27 * self.b**2 == 0:
            raise Invalid("the curve is singular: its discriminant is 0")

    def point(self, value: object, what: str) -> "tuple[fmpq, fmpq]":
        x, y = read.items(value, what, 2, _rational)
        x, y = 36 * x + 3 * self._b2, 108 * (2 * y + self._a1 * x + self._a3)
        if y * y != x**3 + self.a * x + self.b:
            raise Invalid(f"{what} is not on the curve")
        return x, y

    def points(self, answer: object, key: str) -> "list[tuple[fmpq, fmpq]]":
        points = read.items(read.field(answer, key), key, (1, MAX_POINTS), self.point)
        read.distinct(((x.p, x.q, y.p, y.q) for x, y in points), key)
        return points


def _rational(value: object, what: str) -> "fmpq":
    from flint import fmpq

    return fmpq(*read.rational(value, what, digits=MAX_DIGITS).as_integer_ratio())
