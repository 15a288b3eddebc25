"""Compares answers in words."""

import re

from math_gym.grading.comparing.findings import Finding, different, same, unknown
from math_gym.grading.syntax.nodes import Node, Text

# Answers of which exactly one in each row can be right.
_ALTERNATIVES = (
    ("yes|true|correct", "no|false|incorrect|not true"),
    ("even", "odd", "neither"),
    ("converges|convergent", "diverges|divergent"),
    ("increasing|increases", "decreasing|decreases", "constant|unchanged"),
    ("positive", "negative"),
    ("possible", "impossible|not possible"),
    ("stable", "unstable"),
    ("rational", "irrational"),
    ("finite", "infinite"),
    ("clockwise", "counterclockwise|anticlockwise|counter clockwise"),
    ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
    ("does not exist|dne|undefined|doesn't exist",),
)


def compare_words(reference: Node, answer: Node) -> Finding:
    """At least one is `Text`, and they are not written alike."""
    expected, given = _choice(reference), _choice(answer)
    if expected is not None and given is not None:
        return same("It says the same.") if expected == given else different("It says something else.")
    if (type(reference) is not Text and given is not None) or (type(answer) is not Text and expected is not None):
        return different("One is a word, and the other is mathematics.")
    if type(reference) is not Text:
        return unknown("No final answer could be read. Give the answer alone, or in \\boxed{}.")
    return unknown("The reference is in words, and the rules can't tell whether the answer says the same.")


def _choice(node: Node) -> tuple[int, int] | None:
    """Which alternative it is. `Yes` and `no` may go on to explain themselves."""
    if type(node) is not Text:
        return None
    for row, alternatives in enumerate(_ALTERNATIVES):
        for column, spellings in enumerate(alternatives):
            if re.fullmatch(f"(?:it )?(?:is )?(?:{spellings})", node.tag):
                return row, column
    lead, comma, rest = node.tag.partition(",")
    if comma and lead in ("yes", "no") and not re.search(r"\b(?:yes|or|maybe|perhaps|actually)\b|\bno\W*$", rest):
        return 0, int(lead == "no")
    return None
