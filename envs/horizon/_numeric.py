"""Scoring a constant, or a function at its test points."""

import operator
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from decimal import Decimal

from math_gym.episode.resources import Resources
from math_gym.task import Status, Task, Verdict

from ._digits import (
    CONFIRMING_DIGITS,
    confirming_digits,
    disclosed_digits,
    matching_digits,
    read_decimal,
    required_digits,
)
from ._jobs import run_submission, unreadable
from ._modes import is_function, is_generated
from .harness.rule import MARGIN, MAX_PRICE, Rule

EXACT_DIGITS = 100
"""What a generated task's answer must match."""
_CHECKED_DIGITS = 110
"""The most digits of a stored truth that go toward a price."""
_DIGITS_OF_A_FLOAT = range(15, 18)


@dataclass(frozen=True)
class _Answer:
    numbers: Sequence[Decimal]
    price: int | None
    """None without the rule."""
    digits: int
    """How many of each number's digits can go toward the price."""

    def evidence(self, truths: Sequence[Decimal]) -> int:
        """Every point counts as the worst does, so that an easy one doesn't pay for a table of the others."""
        return len(truths) * min(self.digits, *map(matching_digits, self.numbers, truths))

    def is_too_dear(self, truths: Sequence[Decimal]) -> bool:
        return self.price is not None and self.price + MARGIN > self.evidence(truths)


def highest_price(task: Task) -> int:
    """What an exact formula may cost."""
    return MAX_PRICE if is_generated(task) else min(MAX_PRICE, _known_digits(task) - MARGIN)


def grade_numeric(task: Task, code: str, resources: Resources, *, rule: Rule | None, partial_credit: bool) -> Verdict:
    answer = _compute(task, code, resources, rule, _CHECKED_DIGITS)
    if isinstance(answer, Verdict):
        return answer
    accepted: list[Sequence[Decimal]] = [list(map(Decimal, truths)) for truths in task.metadata["truths"]]
    is_close = min(map(matching_digits, answer.numbers, accepted[0])) >= EXACT_DIGITS
    if is_generated(task) and is_close and answer.is_too_dear(accepted[0]):
        # The stored digits are too few for so long a formula, but the reference gives as many as are wanted.
        reference = _compute(task, str(task.reference), resources, Rule(), MAX_PRICE + MARGIN)
        if isinstance(reference, Verdict):
            return Verdict.undecided(f"The task's reference gave no further digits. {reference.reason}")
        answer, accepted = _compute(task, code, resources, rule, MAX_PRICE + MARGIN), [reference.numbers]
        if isinstance(answer, Verdict):
            return answer
    verdicts = [_score(task, answer, truths, partial_credit) for truths in accepted]
    return max(verdicts, key=lambda verdict: verdict.reward)


def _compute(task: Task, code: str, resources: Resources, rule: Rule | None, digits: int) -> _Answer | Verdict:
    arguments = task.metadata["arguments"]
    request = {"code": code, "arguments": arguments, "rule": rule and asdict(rule), "digits": digits}
    reply = run_submission(resources, f"{'closed_form' if rule else 'submission'}:compute_numbers", request)
    if isinstance(reply, Verdict):
        return reply
    texts = reply.get("numbers")
    if not isinstance(texts, list) or len(texts) != len(arguments):
        return unreadable()
    numbers = [number for number in map(read_decimal, texts) if number is not None]
    if len(numbers) != len(texts):
        return Verdict.invalid("The result is not a finite real number.")
    return _Answer(numbers, reply["price"] if rule else None, digits)


def _score(task: Task, answer: _Answer, truths: Sequence[Decimal], partial_credit: bool) -> Verdict:
    matches = list(map(matching_digits, answer.numbers, truths))
    needs = [EXACT_DIGITS if is_generated(task) else required_digits(truth) for truth in truths]
    matched, required = min(zip(matches, needs, strict=True), key=lambda point: point[0] / point[1])
    where = f" at the worst of {len(truths)} test points" if is_function(task) else ""
    reason = f"Matching digits{where}: {matched}, of {required} required."
    if matched < required and matched in _DIGITS_OF_A_FLOAT:
        reason += " That is a float's precision: if you used floats, use mp.mpf."
    unearned = 0
    if answer.price is not None:
        reason += f" The formula's price is {answer.price} digits."
        unearned = max(answer.price + MARGIN, 0 if is_function(task) else disclosed_digits(task.problem, truths[0]))
        is_exact = all(map(operator.ge, matches, map(confirming_digits, truths)))
        known, limit = _known_digits(task), highest_price(task)
        if known < CONFIRMING_DIGITS or (is_exact and answer.price > limit and not is_generated(task)):
            reason += f" The truth's {known} digits are too few to tell a fit from a formula that costs over {limit}."
        if matched >= required and answer.is_too_dear(truths):
            return Verdict.invalid(f"Not a closed form: a fit of its price could match as much. {reason}")
        if matched >= required and not is_exact:
            # A 1 should be worth a mathematician's look, and this is known not to be the value.
            matched = required - 1
            reason += " More digits are known, and it parts from them, so it is an approximation."
    if matched >= required:
        return Verdict.correct(reason)
    if is_generated(task) or not partial_credit:
        return Verdict.incorrect(f"{reason} There is no partial credit.")
    if matched >= MARGIN and unearned:
        reason += f" The first {unearned} earn nothing: the problem prints them, or a fit could match them."
    if matched <= unearned:
        return Verdict.incorrect(reason)
    return Verdict((matched - unearned) / (required - unearned), Status.PARTIAL, reason)


def _known_digits(task: Task) -> int:
    truths = task.metadata["truths"][0]
    return len(truths) * min(_CHECKED_DIGITS, *(len(Decimal(truth).as_tuple().digits) for truth in truths))
