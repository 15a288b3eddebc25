"""One of a question's options, by its letter or its content, or a lone relation such as `≤`."""

import re

from math_gym.grading._findings import Finding, different, same
from math_gym.grading._question import Question
from math_gym.grading.kinds import formula
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.syntax import as_words
from math_gym.grading.syntax.choices import (
    Choice,
    offers_another,
    read_choice,
    read_options,
    read_relation,
    without_fonts,
)
from math_gym.grading.syntax.nodes import Node, Written
from math_gym.grading.syntax.spelling import normalise

_MAY_BE_A_CHOICE = re.compile(r"(?<![A-Za-z\\])[A-J](?![A-Za-z_^])|\([a-j]\)")
_PARTS = re.compile(r"\W*\([a-j]\).+\([a-j]\)")
_SEVERAL_OPTIONS = re.compile(r"[A-F](?:(?:,? ?|,? AND )[A-F])+")
_GROUNDS = re.compile(r",? \(?(?:since|because|with equality)\b")
_MATHEMATICS = frozenset("0123456789<>=≤≥\\")


def _read(text: str) -> Choice | None:
    return read_choice(text) if _MAY_BE_A_CHOICE.search(text, 0, 30) else None


def _expected(reference: str, question: Question) -> Choice | None:
    letter = reference.strip("$ .")
    if len(letter) == 1 and letter.islower() and not question.spells(f"{letter}_"):
        is_option = letter.upper() in read_options(question.text) and f"${letter}" not in question.text
        return Choice(letter.upper(), "") if is_option else None
    choice = _read(reference)
    # Several letters, or the parts (a) and (b) of one answer, are no choice.
    return None if choice is None or offers_another(choice) or _PARTS.match(reference) else choice


def _letters(text: str) -> list[str] | None:
    """Of an answer such as `A, C` to a question that asks for all the right options."""
    words = without_fonts(text.replace("(", "").replace(")", "")).upper().replace(" ,", ",") if len(text) < 60 else ""
    return sorted(filter(str.isalpha, words.replace("AND", ""))) if _SEVERAL_OPTIONS.fullmatch(words) else None


def _claims(reference: Node, question: Question) -> bool:
    if type(reference) is not Written:
        return False
    if _expected(reference.tag, question) is not None or read_relation(reference.tag) is not None:
        return True
    has_options = "A" in question.text and bool(read_options(question.text, capitals_only=True))
    return has_options or (question.is_about("options") and _letters(reference.tag) is not None)


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    question = comparer.question
    expected, given = _expected(reference.tag, question), _read(answer.tag)
    options = read_options(question.text, capitals_only=expected is None)
    if expected is None:
        if (letters := _letters(reference.tag)) is not None and letters == _letters(answer.tag):
            return same("They are the right options.")
        if given is None or not (given.letter in options or (given.content and read_relation(reference.tag))):
            return _compare_contents(comparer, reference.tag, answer.tag)
        if offers_another(given):
            return different("It offers several options.")
        content = options.get(given.letter, given.content)
        return _check_own_content(comparer, given, options) or _compare_contents(comparer, reference.tag, content)
    content = options.get(expected.letter, expected.content)
    if given is None and options and len(letter := without_fonts(answer.tag)) == 1:
        given = read_choice(letter.upper())
    if given is None:
        return _compare_contents(comparer, content or reference.tag, answer.tag)
    if offers_another(given):
        return different("It offers several options.")
    if given.letter != expected.letter:
        return different("It is another option.")
    return _check_own_content(comparer, given, options or {expected.letter: content}) or same("It is the right option.")


def _check_own_content(comparer: Comparer, choice: Choice, options: dict[str, str]) -> Finding | None:
    """A finding if what follows the letter is not that option's."""
    if not choice.content or not options.get(choice.letter):
        return None
    finding = _compare_contents(comparer, options[choice.letter], _GROUNDS.split(choice.content)[0])
    is_anothers = as_words(choice.content) in map(as_words, options.values())
    if finding.is_equal or (finding.is_equal is None and _MATHEMATICS.isdisjoint(choice.content) and not is_anothers):
        return None
    return different("Its letter and the value after it belong to different options.")


def _compare_contents(comparer: Comparer, reference: str, answer: str) -> Finding:
    if (relation := read_relation(reference)) is not None:
        given = read_relation(answer)
        if given is not None or relation != "none" or "above" in reference:
            return (
                same("It is the right relation.") if given == relation else different("It is not the right relation.")
            )
    if as_words(reference) == as_words(answer) and reference.islower():
        return same("It is written as the option is.")
    return formula.KIND.compare(comparer, Written(normalise(reference)), Written(normalise(answer)))


KIND = Kind(name="a choice", claims=_claims, admits=anything, compare=_compare)
