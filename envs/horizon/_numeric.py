"""Scoring a constant, or a function at its test points."""

import operator
from collections.abc import Sequence
from dataclasses import asdict
from decimal import Decimal

from math_gym.episode.resources import Resources
from math_gym.task import Status, Task, Verdict

from ._digits import confirming_digits, disclosed_digits, matching_digits, read_decimal, required_digits
from ._jobs import run_submission, unreadable
from ._modes import is_function, is_generated
from .harness.rule import EXACT_DIGITS, FULL_DIGITS, Rule

_DIGITS_OF_A_FLOAT = range(15, 18)


def grade_numeric(task: Task, code: str, resources: Resources, *, rule: Rule | None, partial_credit: bool) -> Verdict:
    arguments = task.metadata["arguments"]
    request = {"code": code, "arguments": arguments}
    if rule is None:
        reply = run_submission(resources, "submission:compute_numbers", request)
    else:
        reply = run_submission(resources, "closed_form:compute_numbers", {**request, "rule": asdict(rule)})
    if isinstance(reply, Verdict):
        return reply
    texts = reply.get("numbers")
    if not isinstance(texts, list) or len(texts) != len(arguments):
        return unreadable()
    answers = [answer for answer in map(read_decimal, texts) if answer is not None]
    if len(answers) != len(texts):
        return Verdict.invalid("The result is not a finite real number.")
    # Under the rule nothing but a formula has run, so the count of digits paid for can't have been forged.
    paid = None if rule is None else reply["paid"]
    verdicts = (
        _score(task, answers, [Decimal(truth) for truth in truths], paid, partial_credit)
        for truths in task.metadata["truths"]
    )
    return max(verdicts, key=lambda verdict: verdict.reward)


def _score(
    task: Task, answers: Sequence[Decimal], truths: Sequence[Decimal], paid: int | None, partial_credit: bool
) -> Verdict:
    function, generated = is_function(task), is_generated(task)
    points = []
    for answer, truth in zip(answers, truths, strict=True):
        matched = matching_digits(answer, truth)
        required = EXACT_DIGITS if generated else required_digits(truth)
        if paid is None or (matched >= required and (required >= FULL_DIGITS or function)):
            unearned = 0
        else:
            unearned = paid if function else max(paid, disclosed_digits(task.problem, truth))
        points.append((_share(matched, required, unearned), matched, required, unearned))
    reward, matched, required, unearned = min(points)
    where = f" at the worst of {len(points)} test points" if function else ""
    reason = f"Matching digits{where}: {matched}, of {required} required."
    if reward == 1 and paid is not None and _is_inexact(answers, truths):
        if matched * len(points) <= paid:
            return Verdict.invalid(
                f"Not a closed form: it is not exact, and its length of {paid} pays for every digit that it matches, "
                f"as a fit's does. {reason}"
            )
        # A 1 should be worth a mathematician's look, and this is known not to be the value.
        unearned = paid if function else max(paid, disclosed_digits(task.problem, truths[0]))
        reward = _share(required - 1, required, unearned)
        reason += " More digits are known, and it parts from them, so it is an approximation."
    elif reward < 1 and matched in _DIGITS_OF_A_FLOAT:
        reason += " That is a float's precision: write mp.mpf(1)/3, not 1/3."
    if reward == 1:
        return Verdict.correct(reason)
    if generated or not partial_credit:
        return Verdict.incorrect(f"{reason} There is no partial credit.")
    if matched and unearned:
        reason += f" The first {unearned} earn nothing: the problem prints them, or the formula's length pays for them."
    return Verdict(reward, Status.PARTIAL if reward else Status.INCORRECT, reason)


def _is_inexact(answers: Sequence[Decimal], truths: Sequence[Decimal]) -> bool:
    return any(map(operator.lt, map(matching_digits, answers, truths), map(confirming_digits, truths)))


def _share(matched: int, required: int, unearned: int) -> float:
    earned = min(matched, required) - unearned
    return earned / (required - unearned) if earned > 0 else 0.0
