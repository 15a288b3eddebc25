"""For verl: a reward function for any row with a reference, and `AgentLoop` and `ReplayBuffer`, which need verl.

verl may load this file by its path, so its imports are absolute.
"""

import difflib
import importlib
import json
import os
import warnings
from collections.abc import Mapping
from typing import Any

from math_gym import grading
from math_gym._forks import Lock
from math_gym.actions import Marker
from math_gym.episode import pool
from math_gym.episode.benchmark import Benchmark, declaration, takes_block
from math_gym.episode.mix import Mix
from math_gym.episode.prompt import least_marker
from math_gym.episode.settings import FIELDS, Role, Settings, names_of
from math_gym.episode.ticket import Ticket, digest
from math_gym.errors import DataError
from math_gym.task import Status, Task, Verdict
from math_gym.wrappers import _reference

__all__ = ["compute_score"]

_OPTIONS = (*names_of(Role.SCORE, Role.PLACE), "opens_reasoning")
_NEED_VERL = {"AgentLoop": "_verl_loop", "ReplayBuffer": "_verl_buffer"}

_envs: dict[tuple[Any, ...], pool.Envs] = {}
_making = Lock()


def __getattr__(name: str) -> Any:
    if name not in _NEED_VERL:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"math_gym.wrappers.{_NEED_VERL[name]}"), name)


def compute_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Mapping[str, Any] | None = None, **kwargs: Any
) -> dict[str, Any]:
    """Score one response, as verl calls a custom reward function.

    Args:
        data_source: The row's data source. verl reports its validation scores under it.
        solution_str: The model's whole response.
        ground_truth: The reference answer.
        extra_info: The row's extra information. A row from `math-gym export` is graded as the task that its `ticket`
            names. For other rows, the checker uses its `question`, `problem` or `raw_problem`.
        kwargs: verl's `reward_kwargs`. Keywords of `gym.make` that bear on scoring, such as `opens_reasoning` and
            `judge`, are used. verl's own are ignored.

    Returns:
        `score`, `acc` (1 if correct), `status`, and `ungraded` (1 if our side failed, so that the score says nothing).
    """
    for name in kwargs.keys() - FIELDS.keys():
        for meant in difflib.get_close_matches(name, _OPTIONS, n=1, cutoff=0.8):
            warnings.warn(f"compute_score ignores the option {name!r}. Did you mean {meant!r}?", stacklevel=2)
    options, extra = _options({name: kwargs[name] for name in _OPTIONS if name in kwargs}), extra_info or {}
    if ticket := extra.get("ticket"):
        return _scores(_by_ticket(Ticket.loads(ticket), solution_str, ground_truth, extra, options))
    return _scores(_on_trust(str(data_source), solution_str, ground_truth, extra, options))


def _options(given: Mapping[str, Any]) -> dict[str, Any]:
    """From verl's configuration, where null means the default and a judge is a mapping."""
    options = {name: value for name, value in given.items() if value is not None}
    if isinstance(options.get("judge"), Mapping):
        options["judge"] = grading.Judge(**options["judge"])
    if "opens_reasoning" in options:
        Settings(opens_reasoning=options["opens_reasoning"])
    return options


def _scores(verdict: Verdict) -> dict[str, Any]:
    """The same keys for every row, since verl takes a batch's keys from its first."""
    return {
        "score": verdict.reward,
        "acc": float(verdict.status is Status.CORRECT),
        "status": verdict.status.value,
        "ungraded": float(verdict.status is Status.UNGRADED),
    }


def _by_ticket(ticket: Ticket, response: str, truth: Any, extra: Mapping[str, Any], options: dict[str, Any]) -> Verdict:
    own = ticket.keywords["sources"][ticket.source] if declaration(ticket.env) is Mix else {"name": ticket.env}
    benchmark, keywords = declaration(own["name"]), ticket.keywords | own | options
    if _needs_its_task(benchmark) or keywords.get("tools") or not isinstance(question := extra.get("question"), str):
        driver = pool.begin(ticket, **options)
        try:
            return driver.finish(response)
        finally:
            pool.end(driver)
    # The row holds all that the grader reads, so the worker needs no data.
    if digest(Task(ticket.task_id, question, truth)) != ticket.digest:
        raise DataError(
            f"The row's question or ground_truth is not that of its ticket's task, {ticket.task_id!r}. "
            "Change the data itself, and export it again."
        )
    settings = Settings.of({name: keywords[name] for name in keywords if name in FIELDS})
    reading = {"tool": benchmark.submit_tool, "least": least_marker(settings.prompt)}
    verdict: Verdict = _reference.verdict(response, truth, question=question, **reading, **settings.keywords())
    return verdict


def _needs_its_task(benchmark: type[Benchmark]) -> bool:
    has_own_rules = benchmark.grade is not Benchmark.grade or benchmark.read_submission is not Benchmark.read_submission
    return has_own_rules or benchmark.takes_code or bool(benchmark.tools)


def _on_trust(source: str, response: str, truth: Any, extra: Mapping[str, Any], options: dict[str, Any]) -> Verdict:
    """For a row from elsewhere, or from a release that wrote no tickets."""
    is_ours, name = source.startswith("math_gym/"), source.removeprefix("math_gym/").removesuffix("-v0")
    benchmark = declaration(name) if is_ours else Benchmark
    if benchmark.grade is not Benchmark.grade:
        if extra.get("task_id") is not None:
            return _play(name, response, extra, options)
        if takes_block(benchmark):
            raise ValueError(f"A row of {source} needs extra_info['task_id'], as `math-gym export` writes it.")
    question = next((str(extra[key]) for key in ("question", "problem", "raw_problem") if extra.get(key)), "")
    reading = {"tool": benchmark.submit_tool, "least": Marker.BOX if is_ours else Marker.STATEMENT}
    verdict: Verdict = _reference.verdict(response, truth, question=question, **reading, **options)
    return verdict


def _play(name: str, response: str, extra: Mapping[str, Any], options: dict[str, Any]) -> Verdict:
    keywords = extra.get("keywords") or "{}"
    key = (os.getpid(), name, keywords, *options.items())
    with _making:
        if key not in _envs:
            _envs[key] = pool.Envs(name, True, json.loads(keywords) | options)
    with _envs[key].at(str(extra["task_id"]), extra.get("split")) as env:
        verdict: Verdict = pool.last_step(env, response)
    return verdict
