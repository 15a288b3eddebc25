"""The limits on an answer, and which grader decides."""

import re

from math_gym.grading import _math_verify
from math_gym.limits import MAX_ANSWER_CHARACTERS, MAX_ANSWER_NESTING
from math_gym.task import Verdict

_GRADERS = ("auto", "math-verify")
_INTEGER = re.compile(r"\s*([+-]?)0*([0-9]+)\s*")
_BRACKET = re.compile(r"[(\[{}\])]")


def check_options(grader: str) -> None:
    if grader not in _GRADERS:
        raise ValueError(f"grader must be one of {list(_GRADERS)}, not {grader!r}.")


def grade(*, reference: str, answer: str, question: str = "", grader: str = "auto") -> Verdict:
    """Compare an answer with the reference. Works in any thread or process, and never raises on a string."""
    check_options(grader)
    for name, value in (("reference", reference), ("answer", answer), ("question", question)):
        if not isinstance(value, str):
            raise TypeError(f"{name} must be a str, not {type(value).__name__}.")
    if (breach := _breach(answer)) is not None:
        return Verdict.invalid(breach)
    if grader == "auto" and (expected := _integer(reference)) and (given := _integer(answer)):
        return (
            Verdict.correct("The integers are equal.") if given == expected else Verdict.incorrect("Another integer.")
        )
    return _math_verify.compare(reference, answer)


def _integer(text: str) -> str | None:
    """An integer's one spelling. It stays text, since `int` refuses thousands of digits."""
    match = _INTEGER.fullmatch(text) if len(text) < 1000 else None
    return match and ("-" if match[1] == "-" and match[2] != "0" else "") + match[2]


def _breach(answer: str) -> str | None:
    if not answer.strip():
        return "The answer is empty."
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return f"The answer is over the limit of {MAX_ANSWER_CHARACTERS:,} characters."
    depth = 0
    for bracket in _BRACKET.findall(answer):
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        if depth > MAX_ANSWER_NESTING:
            return f"The answer is over the limit of {MAX_ANSWER_NESTING} levels of nesting."
    return None
