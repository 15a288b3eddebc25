"""A permutation in cycles, such as `(1 2 3)(4 5)`. Cycles that overlap are composed from the right."""

import re

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading._question import Question
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.syntax.nodes import Node, Written

_SPACING = re.compile(r"\\(?:left|right|q?quad|circ|cdot|[,;: !])|[$~]|\.$")
_CYCLES = re.compile(r"(?:\( *[0-9]{1,9}(?:[ ,]+[0-9]{1,3})* *\) *)+")
_TWO_LINES = re.compile(r"\\begin\{[pb]matrix\}([0-9& ]+)\\\\([0-9& ]+)(?:\\\\ *)?\\end\{[pb]matrix\}")
_LONGEST = 600

Cycles = list[list[int]]


def _plain(text: str) -> str:
    """Without spacing, and without a name such as `στ =`."""
    name, _, value = text.rpartition("=")
    has_one_name = "=" not in name and not any(word in name for word in (",", " or", "not", "neq"))
    return _SPACING.sub(" ", value.replace("\\\\ ", "\\\\")).strip() if has_one_name and len(text) < _LONGEST else ""


def _read(text: str) -> Cycles | None:
    text = _plain(text)
    if (lines := _TWO_LINES.fullmatch(text)) is not None:
        return _from_two_lines(*([int(entry) for entry in line.replace("&", " ").split()] for line in lines.groups()))
    if not _CYCLES.fullmatch(text):
        return None
    bodies = [body.strip("( ").replace(",", " ").split() for body in text.split(")")[:-1]]
    is_spaced = any(len(body) > 1 for body in bodies)
    cycles = [list(map(int, body if is_spaced else body[0])) for body in bodies]
    return cycles if all(len(set(cycle)) == len(cycle) for cycle in cycles) else None


def _from_two_lines(top: list[int], bottom: list[int]) -> Cycles | None:
    if sorted(top) != sorted(bottom) or len(set(top)) < len(top):
        return None
    images, cycles = dict(zip(top, bottom, strict=True)), []
    while images:
        cycle = [min(images)]
        while (image := images.pop(cycle[-1])) != cycle[0]:
            cycle.append(image)
        cycles.append(cycle)
    return cycles


def _claims(reference: Node, question: Question) -> bool:
    text = reference.tag
    if type(reference) is not Written or ("(" not in text and "matrix" not in text):
        return False
    if not (text.rstrip("$. ").endswith((")", "matrix}"))) or (cycles := _read(text)) is None:
        return False
    if "matrix" in text or (len(cycles) == 1 and "," in _plain(text)):  # it may as well be a matrix or a tuple
        return (
            question.is_about("permutations")
            and ("matrix" in text or "cycle" in question.text)
            and "type" not in question.text
        )
    return question.is_about("permutations") or " " in _plain(text).replace(") ", ")") or "," in text


def _images(cycles: Cycles) -> dict[int, int]:
    images = {}
    for point in {point for cycle in cycles for point in cycle}:
        image = point
        for cycle in reversed(cycles):
            image = cycle[(cycle.index(image) + 1) % len(cycle)] if image in cycle else image
        if image != point:
            images[point] = image
    return images


def _overlap(cycles: Cycles) -> bool:
    points = [point for cycle in cycles for point in cycle]
    return len(set(points)) < len(points)


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    expected, given = _read(reference.tag), _read(answer.tag)
    if expected is None or given is None:
        return unknown("It does not have the form of a permutation.")
    if _overlap(given) and not _overlap(expected):
        return different("It leaves a product of cycles to be worked out.")
    if _images(expected) != _images(given):
        return different("It is another permutation.")
    if _overlap(expected) and max(map(len, given)) > max(map(len, expected)):
        return unknown("It is the same permutation, in longer cycles than the reference has.")
    return same("It is the same permutation.")


KIND = Kind(name="a permutation", claims=_claims, admits=anything, compare=_compare)
