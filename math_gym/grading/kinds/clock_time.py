"""A time of day, such as `2:30 pm`. It is not the ratio of its two numbers."""

import math
import re

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.syntax import as_words
from math_gym.grading.syntax.nodes import Node, Written

_TIME = re.compile(r"([01]?[0-9]|2[0-4])(?::([0-5][0-9])(?::([0-5][0-9]))?|(?=[ap]m))([ap]m)?")


def _read(text: str) -> re.Match[str] | None:
    return (
        _TIME.fullmatch(as_words(text.lower().replace("a.m", "am")).replace(" ", "").replace(".", ""))
        if len(text) < 60
        else None
    )


def _claims(reference: Node, question: Question) -> bool:
    if type(reference) is not Written or ":" not in reference.tag or (time := _read(reference.tag)) is None:
        return False
    is_lowest_terms = math.gcd(int(time[1]), int(time[2])) == 1 and time[2][0] != "0"
    return bool(time[4]) or (not question.is_about("a ratio") and (question.is_about("a time") or not is_lowest_terms))


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = _read(reference.tag), _read(answer.tag)
    if expected is None or given is None:
        return unknown("It does not have the form of a time of day.")
    hours = [int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1]) for time in (expected, given)]
    rests = [(int(time[2] or 0), int(time[3] or 0)) for time in (expected, given)]
    if rests[0] != rests[1] or (hours[0] - hours[1]) % 12:
        return different("It is another time.")
    is_open = [not time[4] and 0 < int(time[1]) <= 12 for time in (expected, given)]
    if is_open[0] != is_open[1] and not (is_open[0] and given[4]):
        return unknown("Only one of the two says which half of the day it is.")
    return same("It is the same time.") if is_open[0] or hours[0] == hours[1] else different("It is another time.")


KIND = Kind(name="a time of day", claims=_claims, admits=anything, compare=_compare)
