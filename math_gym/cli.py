"""The `math-gym` command."""

import dataclasses
import os
import re
import sys
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, cast

import gymnasium as gym
import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

import math_gym
from math_gym import grading, registry
from math_gym.benchmark import declaration
from math_gym.env import MathEnv
from math_gym.errors import DataError, MathGymError
from math_gym.generated import rebuild
from math_gym.records import Episode
from math_gym.run import BUILT_IN_POLICIES, Run, Scores, Settings
from math_gym.run.audit import audit
from math_gym.run.doctor import examine
from math_gym.splits import GENERATED, split_names
from math_gym.wrappers._export import export as export_split

_FIVE = ("AIME2024", "AIME2025", "IneqMath", "PrincipiaBench", "HorizonMath")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

_Keywords = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A benchmark's keyword, as edition=full.")
]
_Levels = Annotated[list[int] | None, typer.Option(help="Generated tasks of this level, 1 to 5.")]
_Families = Annotated[list[str] | None, typer.Option(help="Generated tasks of this family.")]
_Tools = Annotated[list[str] | None, typer.Option(help="A tool to add: python.")]
_Executor = Annotated[str, typer.Option(help="Where code runs: auto, local or ray.")]
_Isolation = Annotated[str, typer.Option(help="The sandbox's tier; see the doctor command.")]
_Grader = Annotated[str, typer.Option(help="auto, math-verify or judge.")]
_JudgeModel = Annotated[str | None, typer.Option(metavar="MODEL", help="A model that decides what the rules can't.")]
_JudgeUrl = Annotated[str | None, typer.Option(metavar="URL", help="The judge's endpoint. By default, OpenAI's.")]
_JudgeKey = Annotated[str | None, typer.Option(metavar="NAME", help="The variable that holds the judge's API key.")]

app = typer.Typer(
    help="Math benchmarks as Gymnasium environments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        _say(math_gym.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument(help="Environments. By default, the five benchmarks.")] = None,
    split: Annotated[str | None, typer.Option(help="By default 'generated'. The benchmark is 'test'.")] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="The first N tasks. By default all, or 10 generated.")
    ] = None,
    level: _Levels = None,
    family: _Families = None,
    keyword: _Keywords = None,
    samples: Annotated[int, typer.Option(min=1, help="Episodes for each task.")] = 1,
    policy: Annotated[
        list[str] | None, typer.Option(help="reference, guess or module:function. By default, the first two.")
    ] = None,
    tool: _Tools = None,
    boxed: Annotated[bool, typer.Option(help=r"Submit the last \boxed{} of an action with no tool call.")] = True,
    executor: _Executor = "auto",
    isolation: _Isolation = "auto",
    grader: _Grader = "auto",
    judge: _JudgeModel = None,
    judge_base_url: _JudgeUrl = None,
    judge_key_env: _JudgeKey = None,
    concurrency: Annotated[int, typer.Option(min=1, max=4096, help="Episodes in play at once.")] = 16,
    out: Annotated[Path | None, typer.Option(help="A folder for run.json and episodes.jsonl.")] = None,
) -> None:
    """Play policies on environments, and print their scores."""
    with _bad_values_as_errors():
        split = split or (GENERATED if all(declaration(name).families for name in names or _FIVE) else "test")
    settings = Settings(
        names=tuple(names or _FIVE),
        keywords=_keywords(keyword or (), names or _FIVE),
        policies=tuple(policy or BUILT_IN_POLICIES),
        split=split,
        limit=limit,
        level=tuple(level) if level else None,
        family=tuple(family) if family else None,
        samples=samples,
        tools=tuple(tool or ()),
        boxed=boxed,
        executor=executor,
        isolation=isolation,
        grader=grader,
        judge=_judge(judge, judge_base_url, judge_key_env),
        concurrency=concurrency,
    )
    with _bad_values_as_errors():
        planned = Run(settings, _notify, out)
    scores = Scores()
    try:
        _play(planned, scores)
    except KeyboardInterrupt:
        _report(scores, f"split: {split}, interrupted", out)
        # A policy's thread can't be interrupted, and Python would wait for it. All else has been closed.
        sys.stdout.flush()
        os._exit(130)
    except Exception:
        _report(scores, f"split: {split}, stopped by an error", out)
        raise
    _report(scores, f"split: {split}", out)
    if set(settings.policies) & set(BUILT_IN_POLICIES):
        _say("The built-in policies check the pipeline, and measure no model:")
        _say("reference submits the known answer and should score 1; guess submits a wrong one and should score 0.")


def _play(planned: Run, scores: Scores) -> None:
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True)) as progress:
        bar = progress.add_task("episodes", total=planned.size)

        def count(episode: Episode) -> None:
            scores.add(episode)
            progress.advance(bar)

        planned.play(count)


def _report(scores: Scores, title: str, out: Path | None) -> None:
    if scores:
        Console().print(scores.table(title))
        if out is not None:
            _say(f"The episodes are in {out}.")


@app.command("list")
def list_environments() -> None:
    """List the environments, with their splits and tools."""
    table = Table("name", "splits", "tools", "generated families", show_lines=True)
    for name in registry.names():
        benchmark = declaration(name)
        tools = [benchmark.submit_tool.name, *(tool.spec.name for tool in benchmark.tools)]
        families = dict.fromkeys(family.name for family in benchmark.families)
        table.add_row(name, *("\n".join(cell) for cell in (split_names(benchmark), tools, families)))
    Console().print(table)


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="An environment.")],
    task: Annotated[str, typer.Argument(help="A task's id, or else its index from 0.")],
    split: Annotated[str | None, typer.Option(help="By default 'test', or 'generated' for such an id.")] = None,
    reference: Annotated[bool, typer.Option(help="Print the reference answer too.")] = False,
    data: Annotated[str | None, typer.Option(help="The file, for the environment Custom.")] = None,
) -> None:
    """Print a task as the policy sees it, then any record, source and erratum."""
    with _bad_values_as_errors():
        split = split or (GENERATED if rebuild(declaration(name).families, task) else "test")
        for keywords in declaration(name).editions() if data is None else [{"data": data}]:
            env = cast(MathEnv, gym.make(registry.env_id(name), split=split, **keywords).unwrapped)
            tasks = env.split.tasks
            is_index = task.isdecimal() and (tasks is None or tasks.find(task) is None)
            if tasks is None or (int(task) < len(tasks) if is_index else tasks.find(task) is not None):
                break
        prompt, info = env.reset(options={"index": int(task)} if is_index else {"task_id": task})
    _say(f"Task: {info['task_id']}\n\n{prompt}")
    if facts := declaration(name).background(env.task):
        _say("".join(f"\n{label}: {text}" for label, text in facts.items()))
    if reference:
        _say(f"\nReference: {env.task.reference or 'none; this is an open problem'}")


@app.command(context_settings={"ignore_unknown_options": True})  # an answer may start with a minus sign
def grade(
    reference: Annotated[str, typer.Argument(help="The right answer.")],
    answer: Annotated[str, typer.Argument(help="The answer to check.")],
    question: Annotated[str, typer.Option(help="The problem, which tells what was asked for.")] = "",
    grader: _Grader = "auto",
    judge: _JudgeModel = None,
    judge_base_url: _JudgeUrl = None,
    judge_key_env: _JudgeKey = None,
) -> None:
    """Compare an answer with a reference, and print the verdict."""
    with _bad_values_as_errors():
        chosen = grading.check_options(grader, _judge(judge, judge_base_url, judge_key_env))
    verdict = grading.grade(reference=reference, answer=answer, question=question, grader=grader, judge=chosen)
    _say(f"{verdict.status} (reward {verdict.reward:g}): {verdict.reason}")


@app.command()
def check(
    file: Annotated[str, typer.Argument(help="Parquet, JSON Lines, JSON, CSV or TSV, or a hub data set's name.")],
    problem_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    answer_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    split: Annotated[str, typer.Option(help="Of a hub data set.")] = "test",
) -> None:
    """Look in your data for duplicates, unreadable references and test problems. It exits with 1 if there are any."""
    columns: dict[str, Any] = {"problem_column": problem_column, "answer_column": answer_column}
    with _bad_values_as_errors():
        tasks = gym.make(registry.env_id("Custom"), data=file, split=split, **columns).get_wrapper_attr("tasks")
    test_splits = {}
    for name in registry.benchmark_names():
        try:
            test_splits[name] = gym.make(registry.env_id(name)).get_wrapper_attr("tasks")
        except DataError:
            _notify(f"{name}'s test split is not at hand, so overlap with it is not checked. See `math-gym doctor`.")
    counts: Counter[str] = Counter()
    for flaw in audit(tasks, test_splits):
        counts[flaw.kind] += 1
        _say(f"{flaw.where}: {flaw.kind}: {flaw.detail}")
    summary = ", ".join(f"{kind}: {count}" for kind, count in counts.items()) or "nothing found"
    _say(f"{len(tasks):,} tasks; {summary}. Compared with {', '.join(test_splits) or 'no test split'}.")
    raise typer.Exit(bool(counts))


@app.command()
def doctor(ray: Annotated[bool, typer.Option(help="Start Ray, or join it, for a trial job.")] = True) -> None:
    """Say which sandbox tiers, executors and data work here. Data that is not cached is downloaded."""
    for finding in examine(with_ray=ray):
        mark = Text("ok  ", style="green") if finding.works else Text("NO  ", style="red")
        Console().print(mark + Text(_printable(f"{finding.subject:<20} {finding.detail}".rstrip())), soft_wrap=True)


@app.command()
def export(
    name: Annotated[str, typer.Argument(help="An environment.")],
    layout: Annotated[str, typer.Option("--format", help="verl or trl.")] = "verl",
    out: Annotated[Path | None, typer.Option(help="By default NAME-SPLIT.parquet.")] = None,
    split: Annotated[str, typer.Option(help="To train on: 'generated', or a 'train' split.")] = "test",
    limit: Annotated[int | None, typer.Option(min=1, help="N tasks. By default all, or 1,000 generated.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the generated tasks.")] = 0,
    level: _Levels = None,
    family: _Families = None,
    keyword: _Keywords = None,
    tool: _Tools = None,
    system: Annotated[str | None, typer.Option(help="A system message.")] = None,
) -> None:
    """Write a split's prompts to a Parquet file, in a trainer's layout."""
    out = out or Path(f"{name.lower().rpartition('/')[2]}-{split}.parquet")
    keywords = {"split": split, "level": level, "family": family, "tools": tool, **_keywords(keyword or (), [name])}
    with _bad_values_as_errors():
        count = export_split(name, layout, out, size=limit, seed=seed, system=system, **keywords)
    _say(f"{count:,} tasks of the split {split!r} are in {out}.")


@app.command()
def serve(
    names: Annotated[list[str] | None, typer.Argument(help="Environments. By default, the five benchmarks.")] = None,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token in MATH_GYM_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    add_split: Annotated[list[str] | None, typer.Option(help="A training or generated split to serve too.")] = None,
    idle_seconds: Annotated[float, typer.Option(help="An episode expires after this long with no request.")] = 900,
    max_episodes: Annotated[int, typer.Option(min=1, help="Episodes open at once.")] = 256,
    max_turns: Annotated[int | None, typer.Option(min=1, help="Tool calls in an episode. By default 1 or 32.")] = None,
    keyword: _Keywords = None,
    tool: _Tools = None,
    executor: _Executor = "auto",
    isolation: _Isolation = "auto",
    grader: _Grader = "auto",
    judge: _JudgeModel = None,
    judge_base_url: _JudgeUrl = None,
    judge_key_env: _JudgeKey = None,
) -> None:
    """Serve environments to OpenReward clients, until Ctrl-C."""
    from math_gym.wrappers.openreward import Server

    with _bad_values_as_errors():
        server = Server(
            names or _FIVE,
            host=host,
            port=port,
            add_splits=add_split or (),
            idle_seconds=idle_seconds,
            max_episodes=max_episodes,
            max_turns=max_turns,
            tools=tool,
            executor=executor,
            isolation=isolation,
            grader=grader,
            judge=_judge(judge, judge_base_url, judge_key_env),
            **_keywords(keyword or (), names or _FIVE),
        )
    print(f"Serving {', '.join(server.names)} at {server.url}", flush=True)
    server.run()


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: _printable(f"warning: {message}\n")
    sys.path.append(os.getcwd())  # for a policy or a family given as module:name
    try:
        app()
    except (MathGymError, OSError) as error:
        print(_printable(f"error: {error}"), file=sys.stderr)
        sys.exit(1)


@contextmanager
def _bad_values_as_errors() -> Iterator[None]:
    """Around code that checks the user's arguments. Elsewhere a ValueError is a bug, and keeps its traceback."""
    try:
        yield
    except ValueError as error:
        raise MathGymError(str(error)) from error


def _keywords(assignments: Sequence[str], names: Sequence[str]) -> dict[str, str | bool]:
    keywords: dict[str, str | bool] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise MathGymError(f"--set takes KEY=VALUE, not {assignment!r}.")
        for name in names:
            with _bad_values_as_errors():
                known = [field.name for field in dataclasses.fields(declaration(name))]
            if key not in known:
                raise MathGymError(f"{name} has no keyword {key!r}. It has: {', '.join(known) or 'none'}.")
        keywords[key] = {"true": True, "false": False}.get(value.lower(), value)
    return keywords


def _judge(model: str | None, base_url: str | None, key_variable: str | None) -> grading.Judge | None:
    if model is None:
        if base_url is not None or key_variable is not None:
            raise MathGymError("--judge-base-url and --judge-key-env need --judge MODEL.")
        return None
    if key_variable is not None and key_variable not in os.environ:
        # Not quoted, in case the key itself was given.
        raise MathGymError("--judge-key-env takes the name of an environment variable, and that one is not set.")
    with _bad_values_as_errors():
        return grading.Judge(model, base_url, api_key=None if key_variable is None else os.environ[key_variable])


def _printable(text: str) -> str:
    """Control characters spelt out, so that data can't steer the terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def _say(text: str) -> None:
    print(_printable(text))


def _notify(text: str) -> None:
    print(_printable(f"notice: {text}"), file=sys.stderr)
