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
from typing import Any

from math_gym.episode.benchmark import declaration
from math_gym.episode.splits import GENERATED
from math_gym.grading import Judge
from math_gym.run._model import Model
from math_gym.run._policies import Policy
from math_gym.run._runner import Run, Settings, default_split
from math_gym.run._scores import Score
from math_gym.run.records import Episode

_OPTIONS = {field.name for field in dataclasses.fields(Settings)} - {"names", "policies", "keywords"}


def evaluate(
    name: str,
    policy: Policy | str,
    *,
    split: str | None = None,
    out: str | os.PathLike[str] | None = None,
    on_episode: Callable[[Episode], None] | None = None,
    **options: Any,
) -> Score:
    """Play a function, a `Model`, or a policy named as for `--policy`. With `out`, the run is recorded, and resumes.

    `options` are `limit`, `samples`, `concurrency`, `boxed` and the keywords of `gym.make`. `on_episode` is given
    each new episode.
    """
    if not isinstance(name, str):
        raise TypeError(f"evaluate takes one environment's name, not {name!r}. Call it once for each.")
    _check_names(options, name)
    chosen = split or default_split([name])
    if split is None and chosen == GENERATED:
        warnings.warn("These are generated tasks. For the benchmark, pass split='test'.", stacklevel=2)
    for key in ("level", "family", "tools"):
        if (given := options.pop(key, None)) is not None:
            options[key] = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if isinstance(options.get("judge"), str):
        options["judge"] = Judge(options["judge"])
    keywords = {key: options.pop(key) for key in options.keys() - _OPTIONS}
    settings = Settings(names=(name,), policies=(policy,), split=chosen, keywords=keywords, **options)
    run = Run(settings, logging.getLogger("math_gym").warning, None if out is None else Path(out))
    _outside_any_loop(lambda: run.play(on_episode or (lambda _: None)))
    (score,) = run.scores.rows()
    return score


def _check_names(options: Iterable[str], name: str) -> None:
    known = _OPTIONS | {field.name for field in dataclasses.fields(declaration(name))}
    for key in sorted(set(options) - known):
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
