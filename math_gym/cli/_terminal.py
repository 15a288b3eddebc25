"""What the commands share: options, and output that is safe for a terminal."""

import dataclasses
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

from math_gym import grading
from math_gym.episode.benchmark import declaration
from math_gym.errors import MathGymError

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
FIVE = ("AIME2024", "AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath")

Keywords = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A benchmark's keyword, as edition=full.")
]
Levels = Annotated[list[int] | None, typer.Option(help="Generated tasks of this level, 1 to 5.")]
Families = Annotated[list[str] | None, typer.Option(help="Generated tasks of this family.")]
Tools = Annotated[list[str] | None, typer.Option(help="A tool to add: python.")]
Executor = Annotated[str, typer.Option(help="Where code runs: auto, local or ray.")]
Isolation = Annotated[str, typer.Option(help="The sandbox's tier; see the doctor command.")]
Grader = Annotated[str, typer.Option(help="auto, math-verify or judge.")]
JudgeModel = Annotated[str | None, typer.Option(metavar="MODEL", help="A model that decides what the rules can't.")]
JudgeUrl = Annotated[str | None, typer.Option(metavar="URL", help="The judge's endpoint. By default, OpenAI's.")]
JudgeKey = Annotated[str | None, typer.Option(metavar="NAME", help="The variable that holds the judge's API key.")]


@contextmanager
def bad_values_as_errors() -> Iterator[None]:
    """Around code that checks the user's arguments. Elsewhere a ValueError is a bug, and keeps its traceback."""
    try:
        yield
    except ValueError as error:
        raise MathGymError(str(error)) from error


def read_keywords(assignments: Sequence[str], names: Sequence[str]) -> dict[str, str | bool]:
    keywords: dict[str, str | bool] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise MathGymError(f"--set takes KEY=VALUE, not {assignment!r}.")
        for name in names:
            with bad_values_as_errors():
                known = [field.name for field in dataclasses.fields(declaration(name))]
            if key not in known:
                raise MathGymError(f"{name} has no keyword {key!r}. It has: {', '.join(known) or 'none'}.")
        keywords[key] = {"true": True, "false": False}.get(value.lower(), value)
    return keywords


def read_judge(model: str | None, base_url: str | None, key_variable: str | None) -> grading.Judge | None:
    if model is None:
        if base_url is not None or key_variable is not None:
            raise MathGymError("--judge-base-url and --judge-key-env need --judge MODEL.")
        return None
    with bad_values_as_errors():
        return grading.Judge(model, base_url, api_key=read_key(key_variable, "--judge-key-env"))


def read_key(variable: str | None, flag: str) -> str | None:
    if variable is not None and variable not in os.environ:
        # Not quoted, in case the key itself was given.
        raise MathGymError(f"{flag} takes the name of an environment variable, and that one is not set.")
    return None if variable is None else os.environ[variable]


def say(text: str) -> None:
    print(printable(text))


def notify(text: str) -> None:
    print(printable(f"notice: {text}"), file=sys.stderr)


def printable(text: str) -> str:
    """Control characters spelt out, so that data can't steer the terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
