"""`math-gym grade`."""

from typing import Annotated, Any

import typer

from math_gym import grading
from math_gym.cli._options import takes_settings
from math_gym.cli._terminal import bad_values_as_errors, say


@takes_settings("grader", "judge")
def grade(
    reference: Annotated[str, typer.Argument(help="The right answer.")],
    answer: Annotated[str, typer.Argument(help="The answer to check.")],
    question: Annotated[str, typer.Option(help="The problem, which tells what was asked for.")] = "",
    *,
    keywords: dict[str, Any],
) -> None:
    """Compare an answer with a reference, and print the verdict."""
    with bad_values_as_errors():
        verdict = grading.grade(reference=reference, answer=answer, question=question, **keywords)
    say(f"{verdict.status} (reward {verdict.reward:g}): {verdict.reason}")
