"""`math-gym list`."""

from rich.console import Console
from rich.table import Table

from math_gym.episode import registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.splits import split_names


def list_environments() -> None:
    """List the environments, with their splits and tools."""
    table = Table("name", "splits", "tools", "generated families", show_lines=True)
    for name in registry.names():
        benchmark = declaration(name)
        tools = [benchmark.submit_tool.name, *(tool.spec.name for tool in benchmark.tools)]
        tools = ["its sources'"] if name == "Mix" else tools
        families = dict.fromkeys(family.name for family in benchmark.families)
        table.add_row(name, *("\n".join(cell) for cell in (split_names(benchmark), tools, families)))
    Console().print(table)
