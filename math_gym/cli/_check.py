"""`math-gym check`."""

from collections import Counter
from typing import Annotated, Any

import gymnasium as gym
import typer

from math_gym.cli._terminal import bad_values_as_errors, notify, say
from math_gym.episode import registry
from math_gym.errors import DataError
from math_gym.run.audit import audit


def check(
    files: Annotated[list[str], typer.Argument(help="Data files, folders of them, or a hub data set's name.")],
    problem_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    answer_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a text file, if not Unicode or Windows-1252.")] = None,
    split: Annotated[str, typer.Option(help="Of a hub data set or a folder.")] = "test",
) -> None:
    """Look in your data for duplicates, unreadable references and test problems. It exits with 1 if there are any."""
    columns: dict[str, Any] = {"problem_column": problem_column, "answer_column": answer_column}
    columns |= {} if encoding is None else {"encoding": encoding}
    with bad_values_as_errors():
        tasks = gym.make(registry.env_id("Custom"), data=files, split=split, **columns).get_wrapper_attr("tasks")
    test_splits = {}
    for name in registry.benchmark_names():
        try:
            test_splits[name] = gym.make(registry.env_id(name)).get_wrapper_attr("tasks")
        except DataError:
            notify(f"{name}'s test split is not at hand, so overlap with it is not checked. See `math-gym doctor`.")
    counts: Counter[str] = Counter()
    for flaw in audit(tasks, test_splits):
        counts[flaw.kind] += 1
        say(f"{flaw.where}: {flaw.kind}: {flaw.detail}")
    summary = ", ".join(f"{kind}: {count}" for kind, count in counts.items()) or "nothing found"
    say(f"{len(tasks):,} tasks; {summary}. Compared with {', '.join(test_splits) or 'no test split'}.")
    raise typer.Exit(bool(counts))
