"""The `math-gym` command. Each of its commands is a module here."""

import io
import os
import sys
import warnings
from typing import Annotated

import typer

import math_gym
from math_gym.cli import _check, _doctor, _export, _grade, _list, _regrade, _report, _run, _score, _serve, _show
from math_gym.cli._terminal import printable, say
from math_gym.errors import MathGymError

app = typer.Typer(
    help="Math benchmarks as Gymnasium environments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        say(math_gym.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


for command in (
    _run.run,
    _score.score,
    _report.report,
    _regrade.regrade,
    _show.show,
    _check.check,
    _doctor.doctor,
    _export.export,
    _serve.serve,
):
    app.command()(command)
app.command("list")(_list.list_environments)
app.command(context_settings={"ignore_unknown_options": True})(_grade.grade)  # an answer may start with a minus sign


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: printable(f"warning: {message}\n")
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe's encoding lacks most mathematical signs
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.path.append(os.getcwd())  # for a benchmark, a policy or a family given as module:name
    try:
        app()
    except (MathGymError, OSError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(1)
