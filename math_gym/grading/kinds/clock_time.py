"""A time of day, such as `2:30 pm`, or a list of them. It is not the ratio of its two numbers."""

import math
import re

from math_gym.grading._findings import Finding, all_of, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.syntax import as_words
from math_gym.grading.syntax.nodes import Node, Written

_TIME = re.compile(r"([01]?[0-9]|2[0-4])(?::([0-5][0-9])(?::([0-5][0-9]))?|(?=[ap]m))([ap]m)?")
_LONGEST = 200


def _read(text: str) -> list[re.Match[str]]:
    """The times that it lists, or none if it holds anything else."""
    words = as_words(text.lower().replace("a.m", "am")) if len(text) < _LONGEST else ""
    times = [
        _TIME.fullmatch(part.replace(" ", "").replace(".", ""))
        for part in words.replace(" and ", ",").split(",")
        if part.strip()
    ]
    return [time for time in times if time] if all(times) else []


def _claims(reference: Node, question: Question) -> bool:
    if type(reference) is not Written or ":" not in reference.tag or not (times := _read(reference.tag)):
        return False
    if any(time[4] for time in times):
        return True
    is_lowest_terms = all(math.gcd(int(time[1]), int(time[2])) == 1 and time[2][0] != "0" for time in times)
    return not question.is_about("a ratio") and (question.is_about("a time") or not is_lowest_terms)


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = _read(reference.tag), _read(answer.tag)
    if not given:
        return unknown("It does not have the form of a time of day.")
    if len(expected) != len(given):
        return different("It lists another number of times.")
    finding = all_of(map(_compare_times, expected, given), "It is the same time.")
    return unknown("Its times are others, or in another order.") if len(given) > 1 and not finding.is_equal else finding


def _compare_times(expected: re.Match[str], given: re.Match[str]) -> Finding:
    hours = [int(time[1]) % 12 + 12 * (time[4] == "pm") if time[4] else int(time[1]) for time in (expected, given)]
    rests = [(int(time[2] or 0), int(time[3] or 0)) for time in (expected, given)]
    if rests[0] != rests[1] or (hours[0] - hours[1]) % 12:
        return different("It is another time.")
    is_open = [not time[4] and 0 < int(time[1]) <= 12 for time in (expected, given)]
    if is_open[0] != is_open[1] and not (is_open[0] and given[4]):
        return unknown("Only one of the two says which half of the day it is.")
    return same("It is the same time.") if is_open[0] or hours[0] == hours[1] else different("It is another time.")


KIND = Kind(name="a time of day", claims=_claims, admits=anything, compare=_compare)
