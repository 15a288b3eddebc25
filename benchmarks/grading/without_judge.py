"""How far the rules go on the two benchmarks that were published with a judge. Prints Markdown."""

import json
import os
from collections import Counter

import pyarrow.parquet
from sets import DATA, read_jsonl
from tables import print_table, share

from math_gym.envs.ineqmath import IneqMath
from math_gym.episode.resources import Resources
from math_gym.grading.syntax import nodes, read
from math_gym.grading.syntax.spelling import join_spaced_digits


def report_replay() -> None:
    benchmark, resources = IneqMath(), Resources()
    tasks = benchmark.load("test")
    ours: Counter[tuple[str, str]] = Counter()
    for row in read_jsonl(DATA / "replay" / "ineqmath.jsonl"):
        verdict = benchmark.grade(tasks.find(row["data_id"]), row["response"], resources)
        for kind in (row["type"], "all"):
            ours[row["run"], kind] += verdict.reward == 1
    published = json.loads((DATA / "replay" / "ineqmath_totals.json").read_bytes())
    print_table(
        "Recorded IneqMath runs, graded from their prose: ours / published",
        ["Run", "Bounds", "Relations", "All", "Difference"],
        (
            [
                run,
                *(f"{ours[run, kind]} / {totals[kind]['correct']}" for kind in ("bound", "relation", "all")),
                f"{ours[run, 'all'] - totals['all']['correct']:+}",
            ]
            for run, totals in published.items()
        ),
    )


def is_typed(reference: str) -> bool:
    try:
        return not isinstance(read(join_spaced_digits(reference)), nodes.Text)
    except nodes.Unreadable:
        return False


def report_typed() -> None:
    rows = pyarrow.parquet.read_table(DATA / "principia_standin" / "standin.parquet").to_pylist()
    typed: dict[str, list[bool]] = {}
    for row in rows:
        typed.setdefault(row["source_data"], []).append(is_typed(row["answer"]))
    typed["All"] = [flag for flags in typed.values() for flag in flags]
    print_table(
        "References of the PrincipiaBench stand-in",
        ["Source", "Read as a typed object"],
        ([source, share(sum(flags), len(flags))] for source, flags in typed.items()),
    )


if __name__ == "__main__":
    os.environ.setdefault("MATH_GYM_DATA", str(DATA / "mirror"))
    report_replay()
    report_typed()
