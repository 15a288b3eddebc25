"""`math-gym report`."""

from pathlib import Path
from typing import Annotated

import typer

from math_gym.cli._tables import show_comparisons, show_scores
from math_gym.cli._terminal import notify, say
from math_gym.run import records
from math_gym.run._comparison import compare
from math_gym.run._parquet import write_parquet
from math_gym.run._scores import read_scores


def report(
    folders: Annotated[list[Path], typer.Argument(help="Run folders. Later ones are compared with the first.")],
    out: Annotated[Path | None, typer.Option(help="By default, report.html in the first folder.")] = None,
    parquet: Annotated[bool, typer.Option(help="Also write episodes.parquet into each folder.")] = False,
    references: Annotated[
        bool, typer.Option(help="Whether the page holds the references. A correct submission shows one either way.")
    ] = True,
) -> None:
    """Print a run's statistics, and write one HTML file with its charts and transcripts."""
    from math_gym.run.report import write_report
    from math_gym.run.report._privacy import REFERENCES_LEFT_OUT

    runs = [read_scores(folder) for folder in folders]
    for folder, scores in zip(folders, runs, strict=True):
        description = records.read_description(folder)
        show_scores(scores, f"{folder}, split: {description.get('settings', {}).get('split')}", breakdown=True)
        if (count := sum(score.episodes for score in scores)) < description.get("planned", 0):
            notify(f"{folder} is unfinished: it has {count:,} of {description['planned']:,} episodes.")
    for folder, scores in zip(folders[1:], runs[1:], strict=True):
        if comparisons := compare(runs[0], scores):
            show_comparisons(comparisons, f"{folder} less {folders[0]}, paired by task")
        else:
            notify(f"{folder} and {folders[0]} have no graded task in common, so they can't be compared.")
    path = out or folders[0] / "report.html"
    write_report(folders, runs, path, references=references)
    if not references:
        notify(REFERENCES_LEFT_OUT)
    for written in [path, *map(write_parquet, folders if parquet else ())]:
        say(f"Wrote {written}.")
