"""Our checker, from two texts to a finding: choices, structures, and typed objects."""

import contextlib
import os
import re
import sys
import threading
from collections.abc import Iterator

import flint

from math_gym.grading.comparing.conventions import readings
from math_gym.grading.comparing.findings import Finding, different, same, unknown
from math_gym.grading.comparing.objects import ObjectComparer
from math_gym.grading.comparing.question import Question
from math_gym.grading.comparing.restating import restates_question
from math_gym.grading.comparing.shapes import assignment
from math_gym.grading.comparing.structures import compare_structures
from math_gym.grading.comparing.words import compare_words
from math_gym.grading.numeric.arithmetic import Arithmetic, Imprecise, TooCostly, Undefined, Unsupported
from math_gym.grading.syntax import as_words, nodes, read_normalised
from math_gym.grading.syntax.choices import Choice, offers_another, read_choice, read_options, read_relation
from math_gym.grading.syntax.nodes import Node, Text, Unreadable
from math_gym.grading.syntax.spelling import join_spaced_digits, normalise
from math_gym.limits import MAX_ANSWER_CHARACTERS

_FRAMES_FOR_DEEPEST_NESTING = 8000
_LONG_NUMBER = re.compile(r"[0-9.]{7,}")
_WORD = re.compile(r"[a-z]*[aeiou][a-z]*")
_MAY_BE_A_CHOICE = re.compile(r"(?<![A-Za-z\\])[A-J](?![A-Za-z_^])|\([a-j]\)")
_SPACING = re.compile(r"\$|(?<![0-9\s])\s+|\s+(?![0-9\s])")
_TIME = re.compile(r"(?:\W|\\text)*[0-9]?[0-9]:[0-5][0-9]\b")
_SEVERAL_OPTIONS = re.compile(r"[A-F](?:(?:,? ?|,? and )[A-F])+")
_lock = threading.Lock()


class NotRead(Exception):
    """One of the two final answers is a formula that the reader doesn't know."""

    def __init__(self, reason: str, reference: str, answer: str) -> None:
        super().__init__(reason)
        self.reference = reference
        self.answer = answer


def check(reference: str, answer: str, question: str) -> Finding:
    """Raises `NotRead`, or `TooDeep` for nesting past the limit."""
    with _exclusive_use():
        return _check_texts(reference, answer, Question(question))


def can_read(reference: str) -> bool:
    """Whether the rules know what kind of thing a reference is, and so can accept it in other spellings."""
    if reference.isdecimal():
        return True
    with _exclusive_use(), contextlib.suppress(Unreadable, nodes.TooDeep):
        text = normalise(reference[:MAX_ANSWER_CHARACTERS])
        if read_choice(text) or read_relation(text) or compare_structures(text, text):
            return True
        node = read_normalised(join_spaced_digits(text))
        return type(node) is not Text or bool(compare_words(node, node).is_equal)
    return False


@contextlib.contextmanager
def _exclusive_use() -> Iterator[None]:
    """flint's precision and the recursion limit belong to the whole process. The work holds the GIL in any case."""
    with _lock:
        precision, frames = flint.ctx.prec, sys.getrecursionlimit()
        sys.setrecursionlimit(frames + _FRAMES_FOR_DEEPEST_NESTING)
        try:
            yield
        finally:
            flint.ctx.prec = precision
            sys.setrecursionlimit(frames)


def _renew_lock() -> None:
    global _lock
    _lock = threading.Lock()


os.register_at_fork(after_in_child=_renew_lock)


def _check_texts(reference: str, answer: str, question: Question) -> Finding:
    if reference == answer:
        return same("It is written as the reference is.")
    reference, answer = normalise(reference), normalise(answer)
    return _check_choices(reference, answer, question) or _check_contents(reference, answer, question)


def _check_choices(reference: str, answer: str, question: Question) -> Finding | None:
    """None unless the reference is a choice, or the answer is one of the question's."""
    expected = read_choice(reference) if _MAY_BE_A_CHOICE.search(reference, 0, 30) else None
    given = read_choice(answer) if _MAY_BE_A_CHOICE.search(answer, 0, 30) else None
    if expected is None and given is None:
        return None
    options = read_options(question.text)
    if expected is not None and (offers_another(expected) or re.match(r"\W*\([a-j]\).+\([a-j]\)", reference)):
        return None  # several letters, or the parts (a) and (b) of one answer
    if expected is None:
        if given is None or not (given.letter in options or (given.content and read_relation(reference))):
            return None
        if (finding := _check_own_content(given, options, question)) is not None:
            return finding
        return _check_contents(reference, options.get(given.letter, given.content), question)
    content = options.get(expected.letter, expected.content)
    if given is None and options and len(answer.strip()) == 1:
        given = read_choice(answer.upper())
    if given is None:
        return _check_contents(content, answer, question) if content else None
    if offers_another(given):
        return different("It offers several options.")
    if given.letter != expected.letter:
        return different("It is another option.")
    return _check_own_content(given, options or {expected.letter: content}, question) or same("It is the right option.")


def _check_own_content(choice: Choice, options: dict[str, str], question: Question) -> Finding | None:
    """A finding if what follows the letter is not that option's."""
    if not choice.content or not options.get(choice.letter):
        return None
    with contextlib.suppress(NotRead):
        finding = _check_contents(options[choice.letter], choice.content, question)
        if finding.is_equal or (finding.is_equal is None and not re.search(r"[0-9<>=≤≥\\]", choice.content)):
            return None
    return different("Its letter and the value after it belong to different options.")


def _check_contents(reference: str, answer: str, question: Question) -> Finding:
    if (relation := read_relation(reference)) is not None:
        given = read_relation(answer)
        if given is not None or relation != "none" or "above" in reference:
            return (
                same("It is the right relation.") if given == relation else different("It is not the right relation.")
            )
    if (finding := compare_structures(reference, answer)) is not None:
        return finding
    if question.says(r"\b(?:options|choices|select all)\b") and _SEVERAL_OPTIONS.fullmatch(as_words(reference).upper()):
        letters = [
            sorted(re.findall("[A-F]", as_words(text).upper().replace(" AND ", ""))) for text in (reference, answer)
        ]
        if letters[0] == letters[1] and _SEVERAL_OPTIONS.fullmatch(as_words(answer).upper().replace(" AND ", ",")):
            return same("They are the right options.")
    if _is_same_word(reference, answer):
        return same("It is the same word.")
    if _TIME.match(reference) and (question.says(r"\btime\b|clock") or _time_of_day(reference).endswith("m")):
        is_same = _time_of_day(reference) == _time_of_day(answer)
        return same("It is the same time.") if is_same else unknown("The rules don't compare times of day.")
    given_node = None
    try:
        given_node = read_normalised(answer)
        expected_node = read_normalised(join_spaced_digits(reference))
    except Unreadable as error:
        if _SPACING.sub("", reference) == _SPACING.sub("", answer):
            return same("It is written as the reference is.")
        reason = f"The answer can't be read: {error}." if given_node is None else "The reference can't be read."
        raise NotRead(reason, reference, answer) from None
    finding = _check_objects(expected_node, given_node, question, reference + answer)
    kinds = {type(expected_node), type(given_node)}
    if not finding.is_equal and nodes.Collection in kinds and re.search(r"\d,\d{3}", f"{reference} {answer}"):
        # Against a list, `100,200` is two numbers.
        with contextlib.suppress(Unreadable):
            sides = read_normalised(reference, joins_thousands=False), read_normalised(answer, joins_thousands=False)
            if (as_lists := _check_objects(*sides, question, reference + answer)).is_equal:
                return as_lists
    return finding


def _time_of_day(text: str) -> str:
    return re.sub(r"[ .]", "", as_words(text.replace("a.m", "am"))).lstrip("0")


def _is_same_word(reference: str, answer: str) -> bool:
    """Such as `Bob` and `bob`, which would read as products."""
    if len(reference) > 20 or reference[-1:].isdigit():
        return False
    word = as_words(reference)
    return (
        len(word) > 2
        and bool(_WORD.fullmatch(word))
        and reference[1:].lower() == reference[1:]
        and word == as_words(answer)
        and answer[1:].lower() == answer[1:]
    )


def _check_objects(reference: Node, answer: Node, question: Question, texts: str) -> Finding:
    numbers = Arithmetic(literal_digits=sum(map(len, _LONG_NUMBER.findall(texts))))
    comparer = ObjectComparer(numbers, question)
    try:
        findings = []
        for sides in readings(reference, answer, texts, question):
            findings.append(comparer.compare(*sides))
            if findings[-1].is_equal:
                if question.text and restates_question(comparer, reference, answer):
                    return different("It restates the problem, and does not work it out.")
                return findings[-1]
        if findings[0].is_equal is False and _uses_other_notation(reference, answer, question):
            return unknown("It uses symbols that the question doesn't define, so the rules can't compare it.")
        return findings[0]
    except TooCostly:
        return unknown("It is too large to evaluate.")
    except (Imprecise, Undefined):
        return unknown("It can't be evaluated precisely enough.")
    except Unsupported as error:
        return unknown(f"The rules can't evaluate {error}.")


def _uses_other_notation(reference: Node, answer: Node, question: Question) -> bool:
    """Whether each side has a variable of its own, one of which the question never names."""
    values = [pair[1] if (pair := assignment(side)) else side for side in (reference, answer)]
    own = values[0].symbols - values[1].symbols, values[1].symbols - values[0].symbols
    return bool(question.text and all(own)) and not all(
        question.names(nodes.Symbol(name).letter) for name in own[0] | own[1]
    )
