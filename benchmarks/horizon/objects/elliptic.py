"""Valid objects of low rank, with 64 points of up to about 1800 digits.

They stand in for the record curves, and cost more: dependent points make the validator try every prime.
"""

from collections.abc import Callable
from fractions import Fraction


def _multiples(curve: list[int], x0: int, y0: int) -> list[list[str]]:
    """The 64 longest of a point's multiples and their negatives that fit the limit."""
    a1, a2, a3, a4, _ = curve
    x, y = Fraction(x0), Fraction(y0)
    slope = (3 * x * x + 2 * a2 * x + a4 - a1 * y) / (2 * y + a1 * x + a3)
    points = []
    while y.denominator < 10**1800:
        points += [[str(x), str(y)], [str(x), str(-y - a1 * x - a3)]]
        x = slope * slope + a1 * slope - a2 - x - x0
        y = -(y0 + slope * (x - x0)) - a1 * x - a3
        slope = (y - y0) / (x - x0)
    return points[-64:]


_RANK_ONE = [0, 0, 1, -1, 0]
_SEVEN_TORSION = [1, -1, 1, -19353, 958713]

OBJECTS: dict[str, Callable[[], object]] = {
    "elliptic_curve_rank_30": lambda: {"curve": _RANK_ONE, "points": _multiples(_RANK_ONE, 0, 0)},
    "elliptic_curve_rank_torsion_z7z": lambda: {
        "curve": _SEVEN_TORSION,
        "torsion_point": [103, 172],
        "infinite_order_points": _multiples(_SEVEN_TORSION, 61, 18),
    },
}
