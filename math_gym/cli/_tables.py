"""Scores as tables for a terminal."""

from collections.abc import Iterator, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from math_gym.cli._terminal import printable, say
from math_gym.run._comparison import Comparison
from math_gym.run._scores import Score, StandardMean, standard_means
from math_gym.run._statistics import Estimate
from math_gym.task import Status


def score_tables(scores: Sequence[Score], title: str, *, breakdown: bool) -> Iterator[Table]:
    yield _main_table(scores, title)
    if several := [score for score in scores if len(score.pass_at) > 1 or score.majority is not None]:
        table = _table("with several samples", "environment", "policy", "pass@k", "majority vote")
        for score in several:
            passes = "  ".join(f"@{k}={value:.3f}" for k, value in score.pass_at.items())
            _add(table, score.name, score.policy, passes, "-" if score.majority is None else f"{score.majority:.3f}")
        yield table
    if counted := [score for score in scores if score.completion_tokens is not None]:
        table = _table("for an episode", "environment", "policy", "tokens read", "tokens written", "seconds", "cut off")
        for score in counted:
            costs = (score.prompt_tokens, ",.0f"), (score.completion_tokens, ",.0f"), (score.seconds, ",.1f")
            cells = ("-" if cost is None else format(cost, form) for cost, form in costs)
            _add(table, score.name, score.policy, *cells, f"{score.cut_off / score.episodes:.1%}")
        yield table
    for score in scores if breakdown else ():
        table = _table(f"{score.name}, {score.policy}", "part", "tasks", "mean", "95% interval")
        for key, parts in score.breakdown.items():
            for label, part in parts.items():
                _add(table, f"{key} {label}", str(part.tasks), *_cells(part))
            table.add_section()
        if score.breakdown:
            yield table


def show_comparisons(comparisons: Sequence[Comparison], title: str) -> None:
    table = _table(title, "environment", "policies", "tasks", "difference", "95% interval")
    notes: dict[str, list[str]] = {}
    for each in comparisons:
        policies = " less ".join(dict.fromkeys((each.new_policy, each.old_policy)))
        if each.difference is not None:
            _add(table, each.name, policies, str(each.difference.tasks), *_cells(each.difference, "+.3f"))
        notes.setdefault(each.conclusion, []).append(f"{each.name} ({policies})")
    if table.row_count:
        Console().print(table, "")
    for conclusion, names in notes.items():
        say(f"{', '.join(names)}: {conclusion}")


def _main_table(scores: Sequence[Score], title: str) -> Table:
    table = _table(title, "environment", "policy", "score", "mean", "95% interval", "statuses")
    for score in scores:
        shares = [f"{count / score.episodes:.0%} {status}" for status, count in score.statuses.items()]
        shares += [f"({score.cut_off} cut off)"] * bool(score.cut_off)
        _add(table, score.name, score.policy, _points([score]), *_cells(score.mean), "\n".join(shares))
    if len({score.env for score in scores}) > 1:
        table.add_section()
        for row in standard_means(scores):
            _add(table, row.name, row.policy, "", *_cells(row.mean))
        for policy in sorted({score.policy for score in scores}):
            _add(table, "all", policy, _points([score for score in scores if score.policy == policy]))
    return table


def _points(scores: Sequence[Score]) -> str:
    graded = sum(score.episodes - score.statuses.get(Status.UNGRADED, 0) for score in scores)
    return f"{round(sum(score.total for score in scores), 2):g} of {graded}"


def _cells(estimate: Estimate | None, form: str = ".3f") -> tuple[str, str]:
    if estimate is None:
        return "-", "-"
    return f"{estimate.value:{form}}", f"{estimate.low:{form[:-2]}2f} to {estimate.high:{form[:-2]}2f}"


def _table(title: str, *columns: str) -> Table:
    table = Table(title=Text(printable(title)), title_justify="left", box=None, pad_edge=False)
    for column in columns:
        table.add_column(column, no_wrap=column not in ("policy", "policies", "part", "pass@k"), overflow="fold")
    return table


def _add(table: Table, *cells: str) -> None:
    table.add_row(*(Text(printable(cell)) for cell in cells))


def show_scores(scores: list[Score], title: str, *, breakdown: bool, advice: str = " See --max-tokens.") -> None:
    for table in score_tables(scores, title, breakdown=breakdown) if scores else ():
        Console().print(table, "")
    if cut_off := sum(score.cut_off for score in scores):
        say(f"Episodes cut off at a token limit: {cut_off:,}. They score 0.{advice}")
    if ungraded := sum(score.statuses.get(Status.UNGRADED, 0) for score in scores):
        say(f"Episodes ungraded, and left out of the scores: {ungraded:,}.")
    rows: list[Score | StandardMean] = [*scores, *standard_means(scores)]
    for row in rows:
        if row.ungraded_range is not None:
            low, high = row.ungraded_range
            say(f"{row.name}, {row.policy}: with those counted, the mean could be from {low:.3f} to {high:.3f}.")
    for name, repeats in dict.fromkeys((score.name, score.repeats) for score in scores if score.repeats):
        say(f"{name}: tasks that repeat another's problem: {repeats:,}. A problem counts once in an interval.")
