"""For verl: a reward function that scores rows from `math-gym export`, and stands in for verl's own math scorers.

verl may load this file by its path, so its imports are absolute.
"""

import difflib
import json
import os
import threading
import warnings
from collections.abc import Mapping
from typing import Any

from math_gym import grading
from math_gym.actions import Marker, ToolCall, ToolSpec, final_answer, parse_action
from math_gym.episode import registry
from math_gym.episode.benchmark import Benchmark, declaration
from math_gym.episode.pool import Envs, last_step
from math_gym.episode.settings import FIELDS, Role, names_of
from math_gym.limits import MAX_ACTION_BYTES, exceeds_bytes
from math_gym.task import Status, Verdict

__all__ = ["compute_score"]

_OPTIONS = names_of(Role.SCORE, Role.PLACE)

_envs: dict[tuple[Any, ...], Envs] = {}
_making = threading.Lock()


def compute_score(
    data_source: str, solution_str: str, ground_truth: Any, extra_info: Mapping[str, Any] | None = None, **kwargs: Any
) -> dict[str, Any]:
    """Score one response, as verl calls a custom reward function.

    Args:
        data_source: The row's data source. Rows from `math-gym export` are graded by their environment.
        solution_str: The model's whole response.
        ground_truth: The reference answer.
        extra_info: The row's extra information. The checker uses its `question`, `problem` or `raw_problem`.
        kwargs: verl's `reward_kwargs`. Keywords of `gym.make` that bear on scoring are used. verl's own are ignored.

    Returns:
        `score`, `acc` (1 if correct), `status`, and `ungraded` (1 if our side failed, so that the score says nothing).
    """
    for name in kwargs.keys() - FIELDS.keys():
        for meant in difflib.get_close_matches(name, _OPTIONS, n=1, cutoff=0.8):
            warnings.warn(f"compute_score ignores the option {name!r}. Did you mean {meant!r}?", stacklevel=2)
    options = {name: kwargs[name] for name in _OPTIONS if kwargs.get(name) is not None}
    if isinstance(options.get("judge"), Mapping):  # from verl's configuration
        options["judge"] = grading.Judge(**options["judge"])
    verdict = _verdict(str(data_source), solution_str, ground_truth, extra_info or {}, options)
    return {
        "score": verdict.reward,
        "acc": float(verdict.status is Status.CORRECT),
        "status": verdict.status.value,
        "ungraded": float(verdict.status is Status.UNGRADED),
    }


def _verdict(source: str, response: str, truth: Any, extra: Mapping[str, Any], options: dict[str, Any]) -> Verdict:
    is_ours = source.startswith("math_gym/")
    benchmark = declaration(source.removeprefix("math_gym/").removesuffix("-v0")) if is_ours else Benchmark
    if benchmark.grade is not Benchmark.grade:
        if extra.get("task_id") is not None:
            return _play(source, response, extra, options)
        if benchmark.takes_code:
            raise ValueError(f"A row of {source} needs extra_info['task_id'], as `math-gym export` writes it.")
    if exceeds_bytes(response, MAX_ACTION_BYTES):
        return Verdict.invalid("The action is over the limit of 4 MiB.")
    reference = _reference(truth)
    answer = _submitted(response, benchmark.submit_tool, Marker.BOX if is_ours else Marker.STATEMENT)
    if answer is None:
        return Verdict(0.0, Status.UNANSWERED, "The response holds no submission.")
    chosen = {name: options[name] for name in ("grader", "judge") if name in options}
    question = next((str(extra[key]) for key in ("question", "problem", "raw_problem") if extra.get(key)), "")
    return grading.grade(reference=reference, answer=answer, question=question, **chosen)


def _play(source: str, response: str, extra: Mapping[str, Any], options: dict[str, Any]) -> Verdict:
    """For a benchmark with a grader of its own, which needs the whole task."""
    keywords = extra.get("keywords") or "{}"
    key = (os.getpid(), source, keywords, *options.items())
    with _making:
        if key not in _envs:
            name = registry.env_id(source.removeprefix("math_gym/").removesuffix("-v0"))
            _envs[key] = Envs(name, True, json.loads(keywords) | options)
    with _envs[key].at(str(extra["task_id"]), extra.get("split")) as env:
        verdict: Verdict = last_step(env, response)
    return verdict


def _reference(truth: Any) -> str:
    if hasattr(truth, "tolist"):  # from pandas
        truth = truth.tolist()
    if isinstance(truth, list | tuple) and len(truth) == 1:
        (truth,) = truth
    if not isinstance(truth, str | int | float) or truth != truth or not str(truth).strip():
        raise ValueError(f"ground_truth must be one answer, as text or a number, not {truth!r:.80}.")
    return str(truth)


def _submitted(response: str, tool: ToolSpec, least: Marker) -> str | None:
    """What a call of `tool` submits, or else the final answer, if it is marked at least this plainly."""
    for call in parse_action(response, [tool]) if tool.parameters else ():
        if isinstance(call, ToolCall):
            return call.arguments[tool.parameters[0].name]
    answer = final_answer(response)
    return answer.text if answer.marker >= least else None
