"""Codes and designs on spheres."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from . import _read as read
from ._coordinates import enclosure
from ._directions import POINT_DIGITS, close_pair, read_directions
from ._frame import Interval, Invalid, Uncertified, validator

_SLACK = Fraction(1, 10**12)
_PRECISION = 256
_MAX_KISSING = 1000
_MAX_DESIGN = 500
_MAX_CASES = 50
_MAX_CODE = 5000
_MAX_DIMENSION = 1024
_MAX_COORDINATES = 320_000
# Splitting a double point by an angle a moves the means by about a^2, which the slack would hide.
_DESIGN_SEPARATION = Fraction(1, 10**4)

_POINT_LIMIT = f"the coordinates of a point have a common denominator of at most {POINT_DIGITS} digits"
_KISSING_LIMITS = f"{_MAX_KISSING} points; {_POINT_LIMIT}"
_DESIGN_LIMITS = f"{_MAX_DESIGN} points, no two within 1e-4 radians; {_POINT_LIMIT}"


@validator("kissing_number_dim5", dimension=5, limits=_KISSING_LIMITS)
@validator("kissing_number_dim6", dimension=6, limits=_KISSING_LIMITS)
@validator("kissing_number_dim9", dimension=9, limits=_KISSING_LIMITS)
@validator("kissing_number_dim11", dimension=11, limits=_KISSING_LIMITS)
def kissing_configuration(answer: object, *, dimension: int) -> int | Uncertified:
    """The number of points, all at least 60 degrees apart."""
    points = read_directions(read.field(answer, "points", bare=True), "points", (1, _MAX_KISSING), dimension)
    read.declared(answer, "dimension", dimension)
    if close_pair(points, Fraction(1, 4)) is None:
        return len(points)
    if pair := close_pair(points, (Fraction(1, 2) + _SLACK) ** 2):
        raise Invalid(f"points[{pair[0]}] and points[{pair[1]}] have a cosine above 1/2 + 1e-12")
    return Uncertified("some cosines are above 1/2, by at most 1e-12", len(points))


@validator("spherical_9_design_s2", dimension=3, strength=9, limits=_DESIGN_LIMITS)
@validator("spherical_7_design_minimal", dimension=4, strength=7, limits=_DESIGN_LIMITS)
def spherical_design(answer: object, *, dimension: int, strength: int) -> Uncertified:
    """The number of points, over which every monomial up to degree `strength` has the mean it has on the sphere."""
    from flint import arb, ctx

    points = read_directions(read.field(answer, "points", bare=True), "points", (1, _MAX_DESIGN), dimension)
    read.declared(answer, "dimension", dimension)
    if pair := close_pair(points, 1 - _DESIGN_SEPARATION**2):
        raise Invalid(f"points[{pair[0]}] and points[{pair[1]}] are within 1e-4 radians, so they count as a repeat")
    with ctx.workprec(_PRECISION):
        units = [[entry / arb(point.norm).sqrt() for entry in point.vector] for point in points]
        for degree in range(1, strength + 1):
            for axes in combinations_with_replacement(range(dimension), degree):
                total = sum(math.prod(unit[axis] for axis in axes) for unit in units)
                mean, powers = enclosure(total / len(units)), Counter(axes)
                wanted = _sphere_mean(list(powers.values()), dimension)
                if not wanted - _SLACK <= mean.low <= mean.high <= wanted + _SLACK:
                    monomial = " ".join(f"x{axis + 1}^{power}" for axis, power in powers.items())
                    raise Invalid(f"the mean of {monomial} is {float(mean.low):.15g}, not within 1e-12 of {wanted}")
    return Uncertified("the means of the monomials were shown to agree within 1e-12, not exactly", len(points))


@validator("tammes_n15", count=15, limits=_POINT_LIMIT)
def tammes_configuration(answer: object, *, count: int) -> Interval:
    """The least angle between two points, in degrees."""
    from flint import arb, ctx, fmpq

    points = read_directions(read.field(answer, "points", bare=True), "points", count, 3)
    read.declared(answer, "n", count)
    closest = max(first.signed_square_cosine(second) for first, second in combinations(points, 2))
    with ctx.workprec(_PRECISION):
        squared = fmpq(abs(closest.numerator), closest.denominator)
        # Unlike acos, this stays finite and tight near 0 and 180 degrees.
        acute = arb.atan2(arb(1 - squared).sqrt(), arb(squared).sqrt()) * 180 / arb.pi()
        return enclosure(acute if closest >= 0 else 180 - acute)


@validator(
    "parametric_spherical_codes",
    records=[(4**k, 16**k + 2 * 4**k) for k in range(2, 6)],
    limits=f"{_MAX_CASES} cases, {_MAX_CODE} points in a case, {_MAX_COORDINATES} coordinates in all; {_POINT_LIMIT}",
)
def spherical_code_family(answer: object, *, records: Sequence[Sequence[int]]) -> int:
    """The number of cases with no cosine above 1/sqrt(dimension) that beat one of `records`: (dimension, size)."""
    if not isinstance(family := read.field(answer, "family"), str):
        raise Invalid(f"family must be a string, not {read.show(family)}")
    cases = read.items(read.field(answer, "test_cases"), "test_cases", (1, _MAX_CASES), _shape)
    if sum(count * dimension for count, dimension, _ in cases) > _MAX_COORDINATES:
        raise Invalid(f"the cases are over the limit of {_MAX_COORDINATES} coordinates in all")
    codes = [
        read_directions(rows, f"test_cases[{index}].points", count, dimension)
        for index, (count, dimension, rows) in enumerate(cases)
    ]
    read.distinct(map(frozenset, codes), "test_cases")
    return sum(
        len(code[0].vector) == dimension and len(code) > size and close_pair(code, Fraction(1, dimension)) is None
        for code in codes
        for dimension, size in records
    )


def _shape(case: object, what: str) -> tuple[int, int, object]:
    count = read.integer(read.field(case, "n"), f"{what}.n", low=2, high=_MAX_CODE)
    dimension = read.integer(read.field(case, "dimension"), f"{what}.dimension", low=1, high=_MAX_DIMENSION)
    return count, dimension, read.field(case, "points")


def _sphere_mean(powers: Sequence[int], dimension: int) -> Fraction:
    if any(power % 2 for power in powers):
        return Fraction(0)
    numerator = math.prod(math.prod(range(1, power, 2)) for power in powers)
    return Fraction(numerator, math.prod(range(dimension, dimension + sum(powers), 2)))
