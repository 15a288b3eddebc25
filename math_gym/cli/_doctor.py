"""`math-gym doctor`."""

from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from math_gym.cli._terminal import notify, printable
from math_gym.run.doctor import examine


def doctor(ray: Annotated[bool, typer.Option(help="Start Ray, or join it, for a trial job.")] = True) -> None:
    """Say which sandbox tiers, executors and data work here. It starts Ray, and downloads data that is not cached."""
    if ray:
        notify("This starts Ray for a trial job, or joins the cluster at RAY_ADDRESS. --no-ray leaves that out.")
    for finding in examine(with_ray=ray):
        mark = Text("ok  ", style="green") if finding.works else Text("NO  ", style="red")
        Console().print(mark + Text(printable(f"{finding.subject:<20} {finding.detail}".rstrip())), soft_wrap=True)
