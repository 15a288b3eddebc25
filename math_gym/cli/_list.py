"""`math-gym list`."""

from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from math_gym.cli._terminal import bad_values_as_errors, notify, say
from math_gym.episode import lineup, registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.splits import split_names
from math_gym.errors import DataError


def list_environments(
    name: Annotated[str | None, typer.Argument(help="Count its tasks, and say which problems it leaves out.")] = None,
) -> None:
    """List the environments, with their splits and tools."""
    if name is None:
        _list_all()
    else:
        _count_tasks(name)


def _list_all() -> None:
    table = Table("name", "splits", "tools", "generated families", show_lines=True)
    for name in registry.names():
        benchmark = declaration(name)
        notes = benchmark.split_notes
        splits = [f"{split} ({notes[split]})" if split in notes else split for split in split_names(benchmark)]
        tools = [benchmark.submit_tool.name, *(tool.spec.name for tool in benchmark.tools)]
        tools = ["its sources'"] if name == "Mix" else tools
        families = map(lineup.label, lineup.newest(benchmark.families))
        table.add_row(name, *("\n".join(cell) for cell in (splits, tools, families)))
    Console().print(table)


def _count_tasks(name: str) -> None:
    with bad_values_as_errors():
        if registry.env_id(name) in map(registry.env_id, {*registry.names()} - {*registry.benchmark_names()}):
            raise ValueError(f"{name} has no tasks of its own to count.")
        benchmark = declaration(name)()
    for split in benchmark.splits:
        try:
            count, left_out = sum(1 for _ in benchmark.load(split)), benchmark.left_out(split)
        except DataError as error:
            notify(f"{split} is not at hand. {error}")
            continue
        say(f"{split}: {count:,} tasks" + (f", and {len(left_out):,} left out" if left_out else ""))
        for task_id, reason in left_out.items():
            say(f"  {task_id}: {reason}")
