"""`math-gym run`, from Python."""

import asyncio
import dataclasses
import inspect
import logging
import os
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Unpack

from math_gym.episode.benchmark import declaration
from math_gym.episode.settings import FIELDS, Keywords, Settings
from math_gym.episode.splits import GENERATED
from math_gym.run._model import Model
from math_gym.run._policies import Policy
from math_gym.run._runner import Plan, Run, default_split
from math_gym.run._scores import Score
from math_gym.run.records import Episode


def evaluate(
    name: str,
    policy: Policy | str,
    *,
    limit: int | None = None,
    samples: int = 1,
    concurrency: int = 16,
    boxed: bool = True,
    out: str | os.PathLike[str] | None = None,
    on_episode: Callable[[Episode], None] | None = None,
    **keywords: Unpack[Keywords],
) -> Score:
    """Play a policy on an environment's tasks, and return its score.

    Args:
        name: An environment's name, such as `"AIME2025"`, or `"module:Class"` for a benchmark of your own.
        policy: A `Model`, a function of the messages and the tool schemas, or a name as for `--policy`.
        limit: Play only the first tasks. By default all of them, or 10 of the endless split.
        samples: How many episodes to play for each task.
        concurrency: How many episodes to play at once.
        boxed: Whether a boxed answer is submitted when a reply has no tool call.
        out: A folder to record the run in. The same call with the same folder resumes it, and one with a larger
            `limit` or more `samples` adds to it.
        on_episode: A function that is given each new episode as it ends.
        keywords: Keywords of `gym.make`. The split is `"generated"` by default, if the benchmark has one.
    """
    if not isinstance(name, str):
        raise TypeError(f"evaluate takes one environment's name, not {name!r}. Call it once for each.")
    split = keywords.get("split") or default_split([name])
    if not keywords.get("split") and split == GENERATED:
        warnings.warn("These are generated tasks. For the benchmark, pass split='test'.", stacklevel=2)
    _check_names(keywords, name)
    plan = Plan(
        names=(name,),
        policies=(policy,),
        settings=Settings.of({**keywords, "split": split}),
        boxed=boxed,
        limit=limit,
        samples=samples,
        concurrency=concurrency,
    )
    run = Run(plan, logging.getLogger("math_gym").warning, None if out is None else Path(out))
    _outside_any_loop(lambda: run.play(on_episode or (lambda _: None)))
    (score,) = run.scores.rows()
    return score


def _check_names(keywords: Iterable[str], name: str) -> None:
    known = {
        *FIELDS,
        "limit",
        "samples",
        "concurrency",
        "boxed",
        *(each.name for each in dataclasses.fields(declaration(name))),
    }
    for key in sorted(set(keywords) - known):
        if key in inspect.signature(Model).parameters:
            raise TypeError(f"{key} is a keyword of math_gym.Model, not of evaluate.")
        raise TypeError(f"evaluate takes no keyword {key!r} for {name}. It takes: {', '.join(sorted(known))}.")


def _outside_any_loop(function: Callable[[], None]) -> None:
    """A notebook's thread already runs an event loop."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(function).result()
    return function()
