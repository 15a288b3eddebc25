"""Sets of integers with conditions on their differences."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from . import _read as read
from ._frame import Invalid, validator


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


def _require_distinct_differences(rows: Sequence[Sequence[int]]) -> None:
    seen: dict[int, str] = {}
    for index, row in enumerate(rows):
        for low, high in combinations(row, 2):
            witness = f"{read.show(high)} - {read.show(low)}" + (f" in rows[{index}]" if len(rows) > 1 else "")
            if high - low in seen:
                raise Invalid(f"the difference {read.show(high - low)} repeats: {seen[high - low]}, and {witness}")
            seen[high - low] = witness
