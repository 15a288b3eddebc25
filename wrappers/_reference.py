"""Scores a response against a plain reference answer, for rows that name no task of ours."""

from typing import Any

from math_gym import grading
from math_gym.actions import Marker, ToolCall, ToolSpec, final_answer, open_reasoning, parse_action
from math_gym.episode.benchmark import Benchmark
from math_gym.limits import MAX_ACTION_BYTES, exceeds_bytes
from math_gym.task import Status, Verdict


def verdict(
    response: str,
    reference: Any,
    *,
    question: str = "",
    opens_reasoning: bool = False,
    tool: ToolSpec = Benchmark.submit_tool,
    least: Marker = Marker.STATEMENT,
    **options: Any,
) -> Verdict:
    """Grade what a response submits.

    Args:
        response: The model's whole response.
        reference: One answer, as text or a number, or a list of one. Anything else raises `ValueError`.
        question: The problem, which the checker reads for options, an order or a rounding.
        opens_reasoning: Whether the prompt ended inside reasoning.
        tool: A call of this tool submits its first argument.
        least: With no such call, the final answer counts if it is marked at least this plainly.
        **options: Keywords of `gym.make`. Only `grader` and `judge` bear on a plain reference.
    """
    text = _one_answer(reference)
    if exceeds_bytes(response, MAX_ACTION_BYTES):
        return Verdict.invalid("The action is over the limit of 4 MiB.")
    answer = _submitted(open_reasoning(response) if opens_reasoning else response, tool, least)
    if answer is None:
        return Verdict(0.0, Status.UNANSWERED, "The response holds no submission.")
    chosen = {name: options[name] for name in ("grader", "judge") if name in options}
    return grading.grade(reference=text, answer=answer, question=question, **chosen)


def _one_answer(truth: Any) -> str:
    if hasattr(truth, "tolist"):  # from pandas
        truth = truth.tolist()
    if isinstance(truth, list | tuple) and len(truth) == 1:
        (truth,) = truth
    if not isinstance(truth, str | int | float) or truth != truth or not str(truth).strip():
        raise ValueError(f"A row's ground_truth or label must be one answer, as text or a number, not {truth!r:.80}.")
    return str(truth)


def _submitted(response: str, tool: ToolSpec, least: Marker) -> str | None:
    for call in parse_action(response, [tool]) if tool.parameters else ():
        if isinstance(call, ToolCall):
            return call.arguments[tool.parameters[0].name]
    answer = final_answer(response)
    return answer.text if answer.marker >= least else None
