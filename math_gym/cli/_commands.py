"""The commands that play a run, or read one."""

import json
import os
import shlex
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from math_gym.cli import _terminal as terminal
from math_gym.cli._tables import difference_table, score_tables
from math_gym.cli._terminal import FIVE, bad_values_as_errors, notify, say
from math_gym.episode.splits import GENERATED
from math_gym.errors import MathGymError
from math_gym.run import _regrade, records
from math_gym.run._model import Model
from math_gym.run._parquet import write_parquet
from math_gym.run._policies import BUILT_IN_POLICIES
from math_gym.run._runner import Run, Settings, default_split
from math_gym.run._scores import Score, differences, read_scores
from math_gym.run.records import Episode
from math_gym.task import Status


def _model_option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="A language model", show_default=False)


def run(
    names: Annotated[list[str] | None, typer.Argument(help="Environments. By default, the five benchmarks.")] = None,
    split: Annotated[str | None, typer.Option(help="By default 'generated'. The benchmark is 'test'.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="The first N tasks. By default all, or 10.")] = None,
    level: terminal.Levels = None,
    family: terminal.Families = None,
    keyword: terminal.Keywords = None,
    samples: Annotated[int, typer.Option(min=1, help="Episodes for each task.")] = 1,
    policy: Annotated[
        list[str] | None, typer.Option(help="reference, guess or module:function. By default, the first two.")
    ] = None,
    tool: terminal.Tools = None,
    max_turns: Annotated[int | None, typer.Option(min=1, help="By default 1, or 32 where there are tools.")] = None,
    boxed: Annotated[bool, typer.Option(help=r"Submit the last \boxed{} of an action with no tool call.")] = True,
    executor: terminal.Executor = "auto",
    isolation: terminal.Isolation = "auto",
    grader: terminal.Grader = "auto",
    judge: terminal.JudgeModel = None,
    judge_base_url: terminal.JudgeUrl = None,
    judge_key_env: terminal.JudgeKey = None,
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
) -> None:
    """Play a model or other policies on environments, and print their scores."""
    with bad_values_as_errors():
        models = _model(
            model,
            base_url=base_url,
            api_key=terminal.read_key(api_key_env, "--api-key-env"),
            temperature=temperature,
            top_p=top_p,
            max_tokens=max_tokens,
            system=system,
            tool_calls=tool_calls,
            extra_body=None if extra_body is None else _json_object(extra_body),
            retries=retries,
            timeout=request_timeout,
        )
        settings = Settings(
            names=tuple(names or FIVE),
            keywords=terminal.read_keywords(keyword or (), names or FIVE),
            policies=(*models, *(policy or ())) or BUILT_IN_POLICIES,
            split=split or default_split(names or FIVE),
            limit=limit,
            level=tuple(level) if level else None,
            family=tuple(family) if family else None,
            samples=samples,
            tools=tuple(tool or ()),
            max_turns=max_turns,
            boxed=boxed,
            executor=executor,
            isolation=isolation,
            grader=grader,
            judge=terminal.read_judge(judge, judge_base_url, judge_key_env),
            concurrency=concurrency,
        )
        planned = Run(settings, notify, out)
    if models and split is None and settings.split == GENERATED:
        notify("These are generated tasks. For the benchmark, pass --split test.")
    if models and out is None:
        notify("Nothing is recorded. With --out DIR, a run can be resumed, regraded and read.")
    _play(planned, settings, out)


def report(
    folders: Annotated[list[Path], typer.Argument(help="Run folders. Later ones are compared with the first.")],
    out: Annotated[Path | None, typer.Option(help="By default, report.html in the first folder.")] = None,
    parquet: Annotated[bool, typer.Option(help="Also write episodes.parquet into each folder.")] = False,
) -> None:
    """Print a run's statistics, and write one HTML file with its charts and transcripts."""
    from math_gym.run.report import write_report

    runs = [read_scores(folder) for folder in folders]
    for folder, scores in zip(folders, runs, strict=True):
        description = records.read_description(folder)
        _show(scores, f"{folder}, split: {description.get('settings', {}).get('split')}", breakdown=True)
        if (count := sum(score.episodes for score in scores)) < description.get("planned", 0):
            notify(f"{folder} is unfinished: it has {count:,} of {description['planned']:,} episodes.")
    for folder, scores in zip(folders[1:], runs[1:], strict=True):
        if paired := differences(runs[0], scores):
            Console().print(difference_table(paired, f"{folder} less {folders[0]}, paired by task"), "")
        else:
            notify(f"{folder} and {folders[0]} have no graded task in common, so they can't be compared.")
    path = out or folders[0] / "report.html"
    write_report(folders, runs, path)
    for written in [path, *map(write_parquet, folders if parquet else ())]:
        say(f"Wrote {written}.")


def regrade(
    folder: Annotated[Path, typer.Argument(help="A run folder. It is left as it is.")],
    grader: terminal.Grader = "auto",
    judge: terminal.JudgeModel = None,
    judge_base_url: terminal.JudgeUrl = None,
    judge_key_env: terminal.JudgeKey = None,
    executor: terminal.Executor = "auto",
    isolation: terminal.Isolation = "auto",
    out: Annotated[Path | None, typer.Option(help="By default, a new folder 'regraded' inside it.")] = None,
) -> None:
    """Score a run's submissions again, with no new sampling, and list the verdicts that changed."""
    changes: Counter[str] = Counter()

    def list_change(old: Episode, new: Episode) -> None:
        changes[f"{old.status} to {new.status}"] += 1
        say(
            f"{old.env} {old.task_id}, sample {old.sample} of {old.policy}: {old.status} ({old.reward:g}) -> "
            f"{new.status} ({new.reward:g}): {old.answer!r:.80}: {new.reason}"
        )

    out = out or _regrade.next_folder(folder)
    chosen = terminal.read_judge(judge, judge_base_url, judge_key_env)
    with bad_values_as_errors():
        _regrade.regrade(folder, out, list_change, judge=chosen, grader=grader, executor=executor, isolation=isolation)
    _show(read_scores(out), f"regraded by {grader}", breakdown=False)
    say(f"Verdicts changed: {changes.total():,}" + "".join(f"; {n:,} {kind}" for kind, n in changes.items()) + ".")
    say(f"The regraded run is in {out}.")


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


def _play(planned: Run, settings: Settings, out: Path | None) -> None:
    is_check = all(policy in BUILT_IN_POLICIES for policy in settings.policies)

    def conclude(ending: str) -> None:
        scores = planned.scores.rows()
        _show(scores, f"split: {settings.split}{ending}", breakdown=not (is_check or ending))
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
    if any(policy in BUILT_IN_POLICIES for policy in settings.policies):
        say("The built-in policies check the pipeline, and measure no model:")
        say("reference submits the known answer and should score 1; guess submits a wrong one and should score 0.")


def _show(scores: list[Score], title: str, *, breakdown: bool) -> None:
    for table in score_tables(scores, title, breakdown=breakdown) if scores else ():
        Console().print(table, "")
    if cut_off := sum(score.cut_off for score in scores):
        say(f"Episodes cut off at a token limit: {cut_off:,}. They score 0. See --max-tokens.")
    if ungraded := sum(score.statuses.get(Status.UNGRADED, 0) for score in scores):
        say(f"Episodes ungraded, and left out of the scores: {ungraded:,}.")
