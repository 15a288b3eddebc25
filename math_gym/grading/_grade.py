"""The limits on an answer, and which grader decides."""

import re

from math_gym.grading import _math_verify
from math_gym.grading._rules import NotRead, check
from math_gym.grading.judge import Judge, as_judge, ask_judge, is_hedge
from math_gym.grading.syntax.nodes import TooDeep
from math_gym.limits import MAX_ANSWER_CHARACTERS, MAX_ANSWER_NESTING
from math_gym.task import Status, Verdict

_GRADERS = ("auto", "math-verify", "judge")
_INTEGER = re.compile(r"\s*+\$?(\\boxed\{)?(?P<sign>-?)(?P<digits>[0-9]++)(?(1)\})\$?\s*+")
_BRACKET = re.compile(r"[(\[{}\])]")
_TOO_DEEP = f"The answer is over the limit of {MAX_ANSWER_NESTING} levels of nesting."
_SAME_INTEGER = Verdict.correct("The numbers are equal.")
_OTHER_INTEGER = Verdict.incorrect("The number is not the reference's.")


def check_options(grader: str, judge: Judge | str | None = None) -> Judge | None:
    """Returns the judge as a `Judge`, and sends nothing."""
    if grader not in _GRADERS:
        raise ValueError(f"grader must be one of {list(_GRADERS)}, not {grader!r}.")
    if judge is None:
        if grader == "judge":
            raise ValueError("The grader 'judge' needs a judge: a model's name or a math_gym.Judge.")
        return None
    if grader == "math-verify":
        raise ValueError("The grader 'math-verify' never asks a judge. Leave the judge out, or use 'auto'.")
    return as_judge(judge)


def grade(
    *, reference: str, answer: str, question: str = "", grader: str = "auto", judge: Judge | str | None = None
) -> Verdict:
    """Compare an answer with the reference. Works in any thread or process, and never raises on a string."""
    if judge is not None or grader != "auto":
        judge = check_options(grader, judge)
    if not (isinstance(reference, str) and isinstance(answer, str) and isinstance(question, str)):
        kinds = ", ".join(type(value).__name__ for value in (reference, answer, question))
        raise TypeError(f"reference, answer and question must each be a str, not {kinds}.")
    if (breach := _breach(answer)) is not None:
        return Verdict.invalid(breach)
    if grader == "math-verify":
        return _math_verify.compare(reference, answer)
    if judge is None:
        return _by_rules(reference, answer, question)
    if grader == "auto":
        if (verdict := _by_rules(reference, answer, question)).status is not Status.UNDECIDED:
            return verdict
        if is_hedge(reference, answer):
            return Verdict.incorrect("It offers alternatives, or does not commit to a result.")
    if not reference.strip():
        return Verdict.undecided("The reference is empty.")
    return ask_judge(judge, reference, answer, question)


def _by_rules(reference: str, answer: str, question: str) -> Verdict:
    if (expected := _INTEGER.fullmatch(reference)) and (given := _INTEGER.fullmatch(answer)):
        return _SAME_INTEGER if _spelt(expected) == _spelt(given) else _OTHER_INTEGER
    if answer.strip() == reference.strip():
        return Verdict.correct("It is written as the reference is.")
    if _breach(reference) is not None:
        return Verdict.undecided("The reference is empty, or over the limits on an answer.")
    try:
        is_equal, reason = check(reference, answer, question)
    except TooDeep:
        return Verdict.invalid(_TOO_DEEP)
    except NotRead as error:
        return _math_verify.confirm(error.reference, error.answer) or Verdict.undecided(str(error))
    if is_equal is None:
        return Verdict.undecided(reason)
    return Verdict.correct(reason) if is_equal else Verdict.incorrect(reason)


def _spelt(integer: re.Match[str]) -> str:
    """The one spelling of a match of `_INTEGER`. It stays text, since `int` refuses thousands of digits."""
    digits = integer["digits"].lstrip("0")
    return digits and integer["sign"] + digits


def _breach(answer: str) -> str | None:
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return f"The answer is over the limit of {MAX_ANSWER_CHARACTERS:,} characters."
    if not answer.strip():
        return "The answer is empty."
    if not answer.replace(".", "").replace("…", "").strip():
        return "The answer is only dots, as in the prompt's example."
    depth = 0
    for bracket in _BRACKET.findall(answer) if len(answer) > MAX_ANSWER_NESTING else ():
        depth = depth + 1 if bracket in "([{" else max(depth - 1, 0)
        if depth > MAX_ANSWER_NESTING:
            return _TOO_DEEP
    return None
