"""`math-gym run`."""

import json
import os
import shlex
import sys
import time
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from math_gym.cli._options import FIVE, Assignments, read_assignments, read_key, takes_settings, with_standard
from math_gym.cli._tables import show_scores
from math_gym.cli._terminal import bad_values_as_errors, notify, say
from math_gym.episode.settings import Role, Settings
from math_gym.episode.splits import GENERATED
from math_gym.errors import MathGymError
from math_gym.run._model import Model
from math_gym.run._policies import BUILT_IN_POLICIES
from math_gym.run._runner import Plan, Run, default_split
from math_gym.run.records import Episode
from math_gym.task import Status


def _model_option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="A language model", show_default=False)


@takes_settings(*Role)
def run(
    names: Annotated[
        list[str] | None, typer.Argument(help="Environments, standard, or module:Class. By default, our five.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The first N tasks. By default all, or 10.")] = None,
    assignments: Assignments = None,
    samples: Annotated[int, typer.Option(min=1, help="Episodes for each task.")] = 1,
    policy: Annotated[
        list[str] | None, typer.Option(help="reference, guess or module:function. By default, the first two.")
    ] = None,
    boxed: Annotated[bool, typer.Option(help=r"Submit the last \boxed{} of an action with no tool call.")] = True,
    concurrency: Annotated[int, typer.Option(min=1, max=4096, help="Episodes, and so requests, at once.")] = 16,
    out: Annotated[Path | None, typer.Option(help="A folder for the run. The same command resumes it.")] = None,
    model: Annotated[str | None, _model_option("Its name at the endpoint.", "NAME")] = None,
    base_url: Annotated[str | None, _model_option("As http://localhost:8000/v1. By default, OpenAI's.", "URL")] = None,
    api_key_env: Annotated[str | None, _model_option("The variable that holds the API key.", "NAME")] = None,
    temperature: Annotated[float | None, _model_option("By default 0.6.")] = None,
    top_p: Annotated[float | None, _model_option("By default, the server's.")] = None,
    max_tokens: Annotated[int | None, _model_option("For one reply. By default 16,384.")] = None,
    system: Annotated[str | None, _model_option("A system message.")] = None,
    tool_calls: Annotated[str | None, _model_option("native, text, or by default auto.")] = None,
    extra_body: Annotated[str | None, _model_option("More fields for each request.", "JSON")] = None,
    retries: Annotated[int | None, _model_option("For one request. By default 8.")] = None,
    request_timeout: Annotated[float | None, _model_option("In seconds. By default 3,600.")] = None,
    *,
    keywords: dict[str, Any],
) -> None:
    """Play a model or other policies, and print their scores. The default split is 'generated' if all have it."""
    with bad_values_as_errors():
        models = _model(
            model,
            base_url=base_url,
            api_key=read_key(api_key_env, "--api-key-env"),
            temperature=temperature,
            top_p=top_p,
            max_tokens=max_tokens,
            system=system,
            tool_calls=tool_calls,
            extra_body=None if extra_body is None else _json_object(extra_body),
            retries=retries,
            timeout=request_timeout,
        )
        chosen = with_standard(names or FIVE)
        settings = Settings.of({"split": default_split(chosen)} | keywords | read_assignments(assignments, chosen))
        policies = (*models, *(policy or ())) or BUILT_IN_POLICIES
        plan = Plan(
            names=chosen,
            policies=policies,
            settings=settings,
            limit=limit,
            samples=samples,
            boxed=boxed,
            concurrency=concurrency,
        )
        planned = Run(plan, notify, out)
    if models and "split" not in keywords and settings.split == GENERATED:
        notify("These are generated tasks. For the benchmark, pass --split test.")
    if models and out is None:
        notify("Nothing is recorded. With --out DIR, a run can be resumed, regraded and read.")
    _play(planned, plan, out)


def _model(name: str | None, **options: Any) -> list[Model]:
    given = {key: value for key, value in options.items() if value is not None}
    if name is None and given:
        raise MathGymError(f"The setting {next(iter(given))} is for a model. Name one with --model.")
    return [] if name is None else [Model(name, **given)]


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise MathGymError("--extra-body takes a JSON object, as '{\"top_k\": 20}'.")
    return value


def _play(planned: Run, plan: Plan, out: Path | None) -> None:
    is_check = all(policy in BUILT_IN_POLICIES for policy in plan.policies)

    def conclude(ending: str) -> None:
        scores = planned.scores.rows()
        show_scores(scores, f"split: {plan.settings.split}{ending}", breakdown=not (is_check or ending))
        if scores and out is not None:
            say(f"The episodes are in {out}. `math-gym report {shlex.quote(str(out))}` makes a page of them.")
            if ending or any(Status.UNGRADED in score.statuses for score in scores):
                say("The same command again plays those that are missing or ungraded.")

    try:
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
            bar = progress.add_task("episodes", total=planned.size)
            last_line = time.monotonic()

            def advance(_: Episode) -> None:
                nonlocal last_line
                progress.update(bar, completed=planned.finished)
                if not progress.console.is_terminal and time.monotonic() > last_line + 60:  # a log shows no bar
                    last_line = time.monotonic()
                    notify(f"{planned.finished:,} of {planned.size:,} episodes are done.")

            planned.play(advance)
    except KeyboardInterrupt:
        conclude(", interrupted")
        # A policy's thread can't be interrupted, and Python would wait for it. All else has been closed.
        sys.stdout.flush()
        os._exit(130)
    except Exception:
        conclude(", stopped by an error")
        raise
    conclude("")
    if any(policy in BUILT_IN_POLICIES for policy in plan.policies):
        say("The built-in policies check the pipeline, and measure no model:")
        say("reference submits the known answer and should score 1; guess submits a wrong one and should score 0.")
