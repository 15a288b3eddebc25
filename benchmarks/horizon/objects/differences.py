"""Valid difference sets and bases to time the validators on. The bases are at the size limits."""

from collections.abc import Callable
from itertools import count


def triangle_set() -> object:
    """Greedy, so of the record's shape but a larger scope."""
    rows: list[list[int]] = []
    used: set[int] = set()
    for _ in range(7):
        row = [0]
        while len(row) < 6:
            mark = next(new for new in count(row[-1] + 1) if used.isdisjoint(new - old for old in row))
            used.update(mark - old for old in row)
            row.append(mark)
        rows.append(row)
    return {"n": 7, "k": 5, "rows": rows}


def ruler(length: int, step: int) -> list[int]:
    return sorted({*range(step), *range(length, 0, -step)})


def family() -> object:
    cases = [{"n": n, "basis": ruler(n - 1, 4790)} for n in range(10**6 - 49, 10**6 + 1)]
    return {"algorithm": "a run of marks, then even steps", "test_cases": cases}


OBJECTS: dict[str, Callable[[], object]] = {
    "dts_7_5_min_scope": triangle_set,
    "diff_basis_upper": lambda: {"n": 50_000_000, "basis": ruler(50_000_000, 2929)},
    "diff_basis_optimal_10000": lambda: list(range(10_000)),
    "general_diff_basis_algo": family,
}
