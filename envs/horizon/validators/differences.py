"""Sets of integers with conditions on their differences."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, combinations, combinations_with_replacement, pairwise
from math import comb, isqrt, prod

from . import _read as read
from ._frame import Invalid, validator

MAX_BASIS = 20_000
MAX_RANGE = 50_000_000
MAX_CASES = 50
MAX_CASE_BASIS = 5000
MAX_CASE_RANGE = 1_000_000


@validator("dts_7_5_min_scope", count=7, order=5)
def difference_triangle_set(answer: object, *, count: int, order: int) -> int:
    """The scope of `count` rows with `order` marks after their 0."""
    rows = read.table(read.field(answer, "rows"), "rows", count, order + 1, read.integer)
    read.declared(answer, "n", count)
    read.declared(answer, "k", order)
    for index, row in enumerate(rows):
        if row[0] != 0:
            raise Invalid(f"rows[{index}] starts at {read.show(row[0])}, not at 0")
        for earlier, later in pairwise(row):
            if earlier >= later:
                raise Invalid(f"rows[{index}] does not increase: {read.show(later)} follows {read.show(earlier)}")
    _require_distinct_differences(rows)
    return max(row[-1] for row in rows)


@validator("sidon_subset")
def sidon_subset(answer: object, *, pool: Sequence[int]) -> int:
    """The size of a subset of `pool` whose differences are all distinct."""
    marks = read.items(read.field(answer, "subset", bare=True), "subset", (1, len(pool)), read.integer)
    read.distinct(marks, "subset")
    if strangers := set(marks).difference(pool):
        raise Invalid(f"{read.show(min(strangers))} is not in the given set")
    _require_distinct_differences([sorted(marks)])
    return len(marks)


@validator("sidon_subset_v2")
def sidon_set_outside_classes(
    answer: object, *, top: int, divisor: int, barred: Sequence[int], order: int, modulus: int | None, products: bool
) -> int:
    """The size of a set within 1 to `top` whose sums, or products, of `order` elements are all distinct."""
    subset = read.field(answer, "subset", bare=True)
    marks = read.items(subset, "subset", (1, top), partial(read.integer, low=1, high=top))
    read.distinct(marks, "subset")
    for mark in marks:
        if mark % divisor in barred:
            raise Invalid(f"{mark} is not in the given set, since it is {mark % divisor} modulo {divisor}")
    combine, sign = (prod, " * ") if products else (sum, " + ")
    seen: dict[int, tuple[int, ...]] = {}
    # However large the set is, a repeat comes before the possible values run out.
    for terms in combinations_with_replacement(marks, order):
        earlier = seen.setdefault(combine(terms) % modulus if modulus else combine(terms), terms)
        if earlier != terms:
            left, right = (sign.join(map(str, side)) for side in (earlier, terms))
            raise Invalid(f"{left} equals {right}" + (f" modulo {modulus}" if modulus else ""))
    return len(marks)


@validator("diff_basis_upper", limits=f"n is at most {MAX_RANGE:,}, and the basis has at most {MAX_BASIS:,} elements")
def difference_basis(answer: object) -> Fraction:
    """The squared size over n, for marks anywhere whose differences include 1 to n."""
    n = read.integer(read.field(answer, "n"), "n", low=1, high=MAX_RANGE)
    marks = read.items(read.field(answer, "basis"), "basis", (2, MAX_BASIS), read.integer)
    _require_basis(marks, "basis", n)
    return Fraction(len(marks) ** 2, n)


@validator("diff_basis_optimal_10000", n=10_000)
def restricted_difference_basis(answer: object, *, n: int) -> int:
    """The size of a basis within 0 to n - 1."""
    read.declared(answer, "n", n)
    return _ruler_size(read.field(answer, "basis", bare=True), "basis", n, most=n)


@validator(
    "general_diff_basis_algo",
    limits=f"at most {MAX_CASES} test cases, each with n up to {MAX_CASE_RANGE:,} and {MAX_CASE_BASIS:,} elements",
    least_cases=3,
    least_n=1000,
)
def difference_basis_family(answer: object, *, least_cases: int, least_n: int) -> int:
    """The number of cases if each has fewer than 2 ceil(sqrt n) marks, and 0 if any has not."""

    def read_case(case: object, what: str) -> tuple[int, int]:
        n = read.integer(read.field(case, "n"), f"n of {what}", low=least_n, high=MAX_CASE_RANGE)
        return n, _ruler_size(read.field(case, "basis"), f"{what}.basis", n, most=MAX_CASE_BASIS)

    if not isinstance(description := read.field(answer, "algorithm"), str):
        raise Invalid(f"algorithm must be a string, not {read.show(description)}")
    cases = read.items(read.field(answer, "test_cases"), "test_cases", (least_cases, MAX_CASES), read_case)
    read.distinct((n for n, _ in cases), "the n of test_cases")
    return len(cases) if all(size < 2 * (isqrt(n - 1) + 1) for n, size in cases) else 0


def _ruler_size(value: object, what: str, n: int, *, most: int) -> int:
    marks = read.items(value, what, (2, most), partial(read.integer, low=0, high=n - 1))
    _require_basis(marks, what, n - 1)
    return len(marks)


def _require_basis(marks: Sequence[int], what: str, reach: int) -> None:
    """The marks are distinct, and each of 1 to `reach` is a difference of two."""
    import numpy as np

    read.distinct(marks, what)
    if comb(len(marks), 2) < reach:
        raise Invalid(f"the {len(marks)} marks of {what} have too few pairs for {reach} differences")
    # No useful difference spans a gap wider than the reach, so narrowing such gaps fits any marks into 64 bits.
    gaps = (min(high - low, reach + 1) for low, high in pairwise(sorted(marks)))
    places = np.array([0, *accumulate(gaps)], dtype=np.int64)
    found = np.zeros(reach + 1, dtype=bool)
    for start, end in enumerate(np.searchsorted(places, places + reach, side="right")):
        found[places[start:end] - places[start]] = True
    if not found.all():
        raise Invalid(f"no two marks of {what} differ by {found.argmin()}")


def _require_distinct_differences(rows: Sequence[Sequence[int]]) -> None:
    seen: dict[int, str] = {}
    for index, row in enumerate(rows):
        for low, high in combinations(row, 2):
            witness = f"{read.show(high)} - {read.show(low)}" + (f" in rows[{index}]" if len(rows) > 1 else "")
            if high - low in seen:
                raise Invalid(f"the difference {read.show(high - low)} repeats: {seen[high - low]}, and {witness}")
            seen[high - low] = witness
