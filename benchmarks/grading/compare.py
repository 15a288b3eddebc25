"""Accuracy and CPU time of `math_gym.grade` beside math-verify, in one run. Prints Markdown.

Each checker sees each pair once, and the two take turns, so that the machine's load is the same for both. No verdict or
parse is cached: math-verify's caches of parses are cleared before each pair. Smaller memos stay on (SymPy's, and ours
of words and unit factors). CPU time includes child processes. Start-up is imports and the unit tables.
"""

import argparse
from contextlib import ExitStack, closing
from statistics import median

from checkers import LOADERS, Checker, Outcome
from sets import MAIN_SETS, Pair, costly_pairs, labelled_sets
from tables import duration, print_table, share

MEMORY_BYTES = 1 << 30
PROMPT_SECONDS = 0.25
Results = dict[str, dict[Pair, Outcome]]


def measure(names: list[str], pairs: list[Pair]) -> tuple[Results, dict[str, float]]:
    """Each checker's outcomes, and the CPU time of its start-up."""
    results: Results = {name: {} for name in names}
    with ExitStack() as stack:
        checkers = {name: stack.enter_context(closing(Checker(name))) for name in names}
        for start in range(0, len(pairs), 100):
            turn = pairs[start : start + 100]
            for name, checker in checkers.items():
                results[name].update(zip(turn, checker.check(turn), strict=True))
    return results, {name: checker.start_up_seconds for name, checker in checkers.items()}


def accuracy(pairs: list[Pair], outcomes: dict[Pair, Outcome]) -> list[str]:
    accepts = [outcomes[pair].accepted for pair in pairs if not pair.equivalent]
    rejects = [not outcomes[pair].accepted for pair in pairs if pair.equivalent]
    right = 1 - (sum(accepts) + sum(rejects)) / len(pairs)
    return [f"{right:.1%}", share(sum(accepts), len(accepts)), share(sum(rejects), len(rejects))]


def speed(pairs: list[Pair], results: Results, start_up: dict[str, float]) -> list[str]:
    times = {name: [outcomes[pair].cpu_seconds for pair in pairs] for name, outcomes in results.items()}
    cells = [duration(summary(seconds)) for seconds in times.values() for summary in (sum, median)]
    if "math-verify" in times:
        ours, peer = sum(times["grade"]), sum(times["math-verify"])
        cells += [f"{peer / ours:.0f}×", f"{(peer + start_up['math-verify']) / (ours + start_up['grade']):.1f}×"]
    return cells


def report_labelled(names: list[str], list_mistakes: bool, only_main: bool) -> None:
    sets = {title: pairs for title, pairs in labelled_sets().items() if not only_main or MAIN_SETS[0] in title}
    results, start_up = measure(names, list(dict.fromkeys(pair for pairs in sets.values() for pair in pairs)))
    header, rows = ["Set", "Pairs"], [[title, len(pairs)] for title, pairs in sets.items()]
    for name in names:
        header += [f"{name}: right", "false accepts", "false rejects"]
        for row, pairs in zip(rows, sets.values(), strict=True):
            row += accuracy(pairs, results[name])
    print_table("Accuracy", header, rows)
    header = ["Set", *(cell for name in names for cell in (f"{name}: total", "median"))]
    header += ["Ratio of totals", "with start-up"] if len(names) > 1 else []
    print_table("CPU time, warm", header, ([title, *speed(pairs, results, start_up)] for title, pairs in sets.items()))
    print_table("Start-up, once a process", ["Checker", "CPU time"], ([n, duration(start_up[n])] for n in names))
    if list_mistakes:
        mistakes = [(pair, got) for pair, got in results["grade"].items() if got.accepted != pair.equivalent]
        print_table("Where grade and the label differ", ["Pair", "Status"], ([p.id, o.status] for p, o in mistakes))


def costly_row(name: str, pairs: list[Pair]) -> list[object]:
    outcomes = {}
    for pair in pairs:
        with closing(Checker(name, warm=False, memory_bytes=MEMORY_BYTES)) as checker:
            [outcomes[pair.id]] = checker.check([pair])
    walls = {key: outcome.wall_seconds for key, outcome in outcomes.items()}
    worst = max(walls, key=walls.__getitem__)
    return [
        name,
        len(pairs),
        sum(outcome.accepted for outcome in outcomes.values()),
        sum(outcome.status in ("killed", "crashed") for outcome in outcomes.values()),
        sum(wall > PROMPT_SECONDS for wall in walls.values()),
        duration(median(walls.values())),
        f"{duration(walls[worst])} ({worst})",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    peer = parser.add_mutually_exclusive_group()
    peer.add_argument("--skip-math-verify", action="store_true")
    peer.add_argument("--costly-math-verify", action="store_true", help="give it the costly answers too: minutes")
    parser.add_argument("--only", choices=["labelled", "main", "costly"])
    parser.add_argument("--mistakes", action="store_true", help="list the pairs where grade and the label differ")
    options = parser.parse_args()
    if options.only != "costly":
        report_labelled(
            ["grade"] if options.skip_math_verify else list(LOADERS), options.mistakes, options.only == "main"
        )
    if options.only in (None, "costly"):
        print_table(
            "Costly answers: wall time, each the first call of a new process capped at 1 GB",
            ["Checker", "Answers", "Accepted", "Killed or crashed", f"Over {PROMPT_SECONDS} s", "Median", "Worst"],
            [costly_row(name, costly_pairs()) for name in (LOADERS if options.costly_math_verify else ["grade"])],
        )


if __name__ == "__main__":
    main()
