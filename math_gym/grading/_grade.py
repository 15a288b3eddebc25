"""What is compared, the limits on an answer, and which grader decides."""

import re

from math_gym.actions import final_answer, readings
from math_gym.grading import _math_verify, _rules
from math_gym.grading._question import Question
from math_gym.grading.judge import Judge, as_judge, ask_judge, is_hedge
from math_gym.grading.syntax.nodes import TooDeep
from math_gym.limits import MAX_ACTION_BYTES, MAX_ANSWER_CHARACTERS, MAX_ANSWER_NESTING, exceeds_bytes
from math_gym.task import Status, Verdict

_GRADERS = ("auto", "math-verify", "judge")
_INTEGER = re.compile(r"\s*+\$?(?P<sign>-?)(?P<digits>[0-9]++)\$?\s*+")
_QUOTED_LIST_OF_ONE = re.compile(r"""\[(['"])([^'"]+)\1\]""")
_BRACKET = re.compile(r"[(\[{}\])]")
_TOO_LONG = f"The answer is over the limit of {MAX_ANSWER_CHARACTERS:,} characters."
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
    """Compare an answer with the reference, and return the reward with its status and reason.

    It works in any thread or process, and no text makes it raise.

    Args:
        reference: The right answer, as LaTeX or plain text.
        answer: The answer to check. It may be a model's whole response, whose final answer is then found and checked.
        question: The problem. With it, the checker knows of any options, order or rounding that the problem asks for.
        grader: `"auto"` uses math_gym's checker, `"math-verify"` uses that library, and `"judge"` uses only the judge.
        judge: A `Judge`, or a model's name. Under `"auto"`, it is asked only when the checker can't decide.
    """
    return grade_within(None, reference, answer, question, grader, judge)


def grade_within(
    tolerance: float | None, reference: str, answer: str, question: str, grader: str, judge: Judge | str | None
) -> Verdict:
    """`grade`, for a benchmark that knows whether its references were rounded. See `Resources.check_answer`."""
    if tolerance is not None and not 0 <= tolerance < 1:
        raise ValueError(f"tolerance must be at least 0 and below 1, not {tolerance!r}.")
    if judge is not None or grader != "auto":
        judge = check_options(grader, judge)
    if not (isinstance(reference, str) and isinstance(answer, str) and isinstance(question, str)):
        kinds = ", ".join(type(value).__name__ for value in (reference, answer, question))
        raise TypeError(f"reference, answer and question must each be a str, not {kinds}.")
    if exceeds_bytes(answer, MAX_ACTION_BYTES):
        return Verdict.invalid(_TOO_LONG)
    if (found := final_answer(answer)).is_refused:
        return Verdict.incorrect(found.text)
    if (breach := _breach(found.text)) is not None:
        return Verdict.invalid(breach)
    answer = found.text
    if grader == "math-verify":
        return _math_verify.compare(reference, answer)
    if judge is None:
        return _by_rules(reference, answer, question, tolerance)
    if grader == "auto":
        if (verdict := _by_rules(reference, answer, question, tolerance)).status is not Status.UNDECIDED:
            return verdict
        if is_hedge(reference, answer):
            return Verdict.incorrect("It offers alternatives, or does not commit to a result.")
    if not reference.strip():
        return Verdict.undecided("The reference is empty.")
    return ask_judge(judge, reference, answer, question)


def can_read(reference: str) -> bool:
    """Whether the rules know what kind of thing a reference is, and so can accept it in other spellings."""
    return _rules.can_read(_readable(_marked_in(reference[:MAX_ANSWER_CHARACTERS])))


def _marked_in(reference: str) -> str:
    """The reference without a box, or the list that a data set printed around it."""
    if listed := _QUOTED_LIST_OF_ONE.fullmatch(reference):
        return listed[2]
    found = final_answer(reference)
    return reference if found.is_refused else found.text


def _readable(answer: str) -> str:
    """The mathematics in an answer. It is chosen without the reference, so that a response has only one answer."""
    texts = readings(answer)
    return next(filter(_rules.can_read, texts), texts[0]) if len(texts) > 1 else texts[0]


def _by_rules(reference: str, answer: str, question: str, tolerance: float | None) -> Verdict:
    reference = _marked_in(reference)
    if not tolerance and (expected := _INTEGER.fullmatch(reference)) and (given := _INTEGER.fullmatch(answer)):
        return _SAME_INTEGER if _spelt(expected) == _spelt(given) else _OTHER_INTEGER
    if answer.strip() == reference.strip():
        return Verdict.correct("It is written as the reference is.")
    if _breach(reference) is not None:
        return Verdict.undecided("The reference is empty, or over the limits on an answer.")
    try:
        is_equal, reason = _rules.check(_readable(reference), _readable(answer), Question(question, tolerance))
    except TooDeep:
        return Verdict.invalid(_TOO_DEEP)
    if is_equal is None:
        return Verdict.undecided(reason)
    return Verdict.correct(reason) if is_equal else Verdict.incorrect(reason)


def _spelt(integer: re.Match[str]) -> str:
    """The one spelling of a match of `_INTEGER`. It stays text, since `int` refuses thousands of digits."""
    digits = integer["digits"].lstrip("0")
    return digits and integer["sign"] + digits


def _breach(answer: str) -> str | None:
    if len(answer) > MAX_ANSWER_CHARACTERS:
        return _TOO_LONG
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
