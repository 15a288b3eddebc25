"""The `math-gym` command."""

import os
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, cast

import gymnasium as gym
import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

import math_gym
from math_gym import grading
from math_gym.cli import _commands as commands
from math_gym.cli._terminal import (
    FIVE,
    Executor,
    Families,
    Grader,
    Isolation,
    JudgeKey,
    JudgeModel,
    JudgeUrl,
    Keywords,
    Levels,
    Tools,
    bad_values_as_errors,
    notify,
    printable,
    read_judge,
    read_keywords,
    say,
)
from math_gym.episode import registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.env import MathEnv
from math_gym.episode.generated import rebuild
from math_gym.episode.splits import GENERATED, split_names
from math_gym.errors import DataError, MathGymError
from math_gym.run.audit import audit
from math_gym.run.doctor import examine
from math_gym.wrappers._export import export as export_split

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


app.command()(commands.run)
app.command()(commands.report)
app.command()(commands.regrade)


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
    with bad_values_as_errors():
        split = split or (GENERATED if rebuild(declaration(name).families, task) else "test")
        for keywords in declaration(name).editions() if data is None else [{"data": data}]:
            env = cast(MathEnv, gym.make(registry.env_id(name), split=split, **keywords).unwrapped)
            tasks = env.split.tasks
            is_index = task.isdecimal() and (tasks is None or tasks.find(task) is None)
            if tasks is None or (int(task) < len(tasks) if is_index else tasks.find(task) is not None):
                break
        prompt, info = env.reset(options={"index": int(task)} if is_index else {"task_id": task})
    say(f"Task: {info['task_id']}\n\n{prompt}")
    if facts := declaration(name).background(env.task):
        say("".join(f"\n{label}: {text}" for label, text in facts.items()))
    if reference:
        say(f"\nReference: {env.task.reference or 'none; this is an open problem'}")


@app.command(context_settings={"ignore_unknown_options": True})  # an answer may start with a minus sign
def grade(
    reference: Annotated[str, typer.Argument(help="The right answer.")],
    answer: Annotated[str, typer.Argument(help="The answer to check.")],
    question: Annotated[str, typer.Option(help="The problem, which tells what was asked for.")] = "",
    grader: Grader = "auto",
    judge: JudgeModel = None,
    judge_base_url: JudgeUrl = None,
    judge_key_env: JudgeKey = None,
) -> None:
    """Compare an answer with a reference, and print the verdict."""
    with bad_values_as_errors():
        chosen = grading.check_options(grader, read_judge(judge, judge_base_url, judge_key_env))
    verdict = grading.grade(reference=reference, answer=answer, question=question, grader=grader, judge=chosen)
    say(f"{verdict.status} (reward {verdict.reward:g}): {verdict.reason}")


@app.command()
def check(
    file: Annotated[str, typer.Argument(help="Parquet, JSON Lines, JSON, CSV or TSV, or a hub data set's name.")],
    problem_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    answer_column: Annotated[str | None, typer.Option(help="If the layout is not recognised.")] = None,
    split: Annotated[str, typer.Option(help="Of a hub data set.")] = "test",
) -> None:
    """Look in your data for duplicates, unreadable references and test problems. It exits with 1 if there are any."""
    columns: dict[str, Any] = {"problem_column": problem_column, "answer_column": answer_column}
    with bad_values_as_errors():
        tasks = gym.make(registry.env_id("Custom"), data=file, split=split, **columns).get_wrapper_attr("tasks")
    test_splits = {}
    for name in registry.benchmark_names():
        try:
            test_splits[name] = gym.make(registry.env_id(name)).get_wrapper_attr("tasks")
        except DataError:
            notify(f"{name}'s test split is not at hand, so overlap with it is not checked. See `math-gym doctor`.")
    counts: Counter[str] = Counter()
    for flaw in audit(tasks, test_splits):
        counts[flaw.kind] += 1
        say(f"{flaw.where}: {flaw.kind}: {flaw.detail}")
    summary = ", ".join(f"{kind}: {count}" for kind, count in counts.items()) or "nothing found"
    say(f"{len(tasks):,} tasks; {summary}. Compared with {', '.join(test_splits) or 'no test split'}.")
    raise typer.Exit(bool(counts))


@app.command()
def doctor(ray: Annotated[bool, typer.Option(help="Start Ray, or join it, for a trial job.")] = True) -> None:
    """Say which sandbox tiers, executors and data work here. Data that is not cached is downloaded."""
    for finding in examine(with_ray=ray):
        mark = Text("ok  ", style="green") if finding.works else Text("NO  ", style="red")
        Console().print(mark + Text(printable(f"{finding.subject:<20} {finding.detail}".rstrip())), soft_wrap=True)


@app.command()
def export(
    name: Annotated[str, typer.Argument(help="An environment.")],
    layout: Annotated[str, typer.Option("--format", help="verl or trl.")] = "verl",
    out: Annotated[Path | None, typer.Option(help="By default NAME-SPLIT.parquet.")] = None,
    split: Annotated[str | None, typer.Option(help="By default 'test'. To train on: 'generated' or 'train'.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="N tasks. By default all, or 1,000 generated.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Picks the generated tasks.")] = 0,
    level: Levels = None,
    family: Families = None,
    keyword: Keywords = None,
    tool: Tools = None,
    system: Annotated[str | None, typer.Option(help="A system message.")] = None,
) -> None:
    """Write a split's prompts to a Parquet file, in a trainer's layout."""
    out = out or Path(f"{name.lower().rpartition('/')[2]}-{split or 'test'}.parquet")
    keywords: dict[str, Any] = {"level": level, "family": family, "tools": tool, **read_keywords(keyword or (), [name])}
    keywords |= {} if split is None else {"split": split}
    with bad_values_as_errors():
        count = export_split(name, layout, out, size=limit, seed=seed, system=system, **keywords)
    say(f"{count:,} tasks of the split {split or 'test'!r} are in {out}.")


@app.command()
def serve(
    names: Annotated[list[str] | None, typer.Argument(help="Environments. By default, the five benchmarks.")] = None,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token in MATH_GYM_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    add_split: Annotated[list[str] | None, typer.Option(help="A training or generated split to serve too.")] = None,
    idle_seconds: Annotated[float, typer.Option(help="An episode expires after this long with no request.")] = 900,
    max_episodes: Annotated[int, typer.Option(min=1, help="Episodes open at once.")] = 256,
    max_turns: Annotated[int | None, typer.Option(min=1, help="Tool calls in an episode. By default 1 or 32.")] = None,
    keyword: Keywords = None,
    tool: Tools = None,
    executor: Executor = "auto",
    isolation: Isolation = "auto",
    grader: Grader = "auto",
    judge: JudgeModel = None,
    judge_base_url: JudgeUrl = None,
    judge_key_env: JudgeKey = None,
) -> None:
    """Serve environments to OpenReward clients, until Ctrl-C."""
    from math_gym.wrappers.openreward import Server

    with bad_values_as_errors():
        server = Server(
            names or FIVE,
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
            judge=read_judge(judge, judge_base_url, judge_key_env),
            **read_keywords(keyword or (), names or FIVE),
        )
    print(f"Serving {', '.join(server.names)} at {server.url}", flush=True)
    server.run()


def main() -> None:
    warnings.formatwarning = lambda message, *_, **__: printable(f"warning: {message}\n")
    sys.path.append(os.getcwd())  # for a policy or a family given as module:name
    try:
        app()
    except (MathGymError, OSError) as error:
        print(printable(f"error: {error}"), file=sys.stderr)
        sys.exit(1)
