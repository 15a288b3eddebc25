"""`math-gym show`."""

from typing import Annotated, Any, cast

import gymnasium as gym
import typer

from math_gym.cli._options import Assignments, read_assignments, takes_settings
from math_gym.cli._terminal import bad_values_as_errors, say
from math_gym.episode import registry
from math_gym.episode.benchmark import declaration
from math_gym.episode.env import MathEnv
from math_gym.episode.generated import TASK_ID
from math_gym.episode.splits import GENERATED


@takes_settings("prompt", "tools")
def show(
    name: Annotated[str, typer.Argument(help="An environment.")],
    task: Annotated[str, typer.Argument(help="A task's id, or else its index from 0.")],
    split: Annotated[str | None, typer.Option(help="By default 'test', or 'generated' for such an id.")] = None,
    reference: Annotated[bool, typer.Option(help="Print the reference answer too.")] = False,
    data: Annotated[str | None, typer.Option(help="The file, for the environment Custom.")] = None,
    assignments: Assignments = None,
    *,
    keywords: dict[str, Any],
) -> None:
    """Print a task as the policy sees it, then any record, source and erratum."""
    with bad_values_as_errors():
        split = split or (GENERATED if declaration(name).families and TASK_ID.fullmatch(task) else "test")
        given = read_assignments(assignments, [name]) | ({} if data is None else {"data": data})
        for edition in [given] if given else declaration(name).editions():
            env = cast(MathEnv, gym.make(registry.env_id(name), split=split, **keywords, **edition).unwrapped)
            tasks = env.split.tasks
            is_absent = tasks is None or tasks.find(task) is None
            if tasks is not None and is_absent and (reason := env.benchmark.left_out(split).get(task)):
                raise ValueError(f"Problem {task} is left out: {reason}.")
            is_index = task.isdecimal() and is_absent
            if tasks is None or (int(task) < len(tasks) if is_index else tasks.find(task) is not None):
                break
        prompt, info = env.reset(options={"index": int(task)} if is_index else {"task_id": task})
    say(f"Task: {info['task_id']}\n\n{prompt}")
    if facts := env.benchmark.background(env.task):
        say("".join(f"\n{label}: {text}" for label, text in facts.items()))
    if reference:
        why_none = "any proof that checks earns 1" if env.benchmark.takes_proof else "this is an open problem"
        say(f"\nReference: {env.task.reference or f'none; {why_none}'}")
