"""An answer in words."""

import re

from math_gym.grading._findings import Finding, different, same, unknown
from math_gym.grading.kinds._kind import Comparer, Kind, anything
from math_gym.grading.syntax import as_words
from math_gym.grading.syntax.nodes import Node, Text
from math_gym.grading.syntax.vocabulary import HEDGES

# Answers of which exactly one in each row can be right.
_ALTERNATIVES = (
    ("yes|true|correct", "no|false|incorrect|not true"),
    ("even", "odd", "neither"),
    ("converges|convergent", "diverges|divergent"),
    ("converges absolutely|absolutely convergent", "converges conditionally|conditionally convergent"),
    ("saddle(?: point)?", "(?:local|relative) maximum", "(?:local|relative) minimum"),
    ("elliptic", "parabolic", "hyperbolic"),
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
_SUBJECT = "(?:(?:it|series|equation|function|system|origin|integral|statement) )?(?:is )?(?:a )?"
_WORD = re.compile(r"[a-z]*[aeiou][a-z]*")


def is_same_word(reference: str, answer: str) -> bool:
    """Whether two texts are one word, such as `Bob` and `bob`, which would read as products."""
    if len(reference) > 20 or reference[-1:].isdigit() or len(word := as_words(reference)) < 3:
        return False
    is_lower_case = all(text[1:].lower() == text[1:] for text in (reference, answer))
    return is_lower_case and bool(_WORD.fullmatch(word)) and word == as_words(answer)


def is_known(reference: Node) -> bool:
    """Whether the words are one of a few alternatives, and so can be told in other spellings."""
    return _choice(reference) is not None


def _compare(comparer: Comparer, reference: Node, answer: Node) -> Finding:
    """At least one is `Text`, and they are not written alike."""
    expected, given = _choice(reference, is_reference=True), _choice(answer)
    if expected is not None and given is not None:
        if expected[0] != given[0] and 0 in (expected[0], given[0]):
            return unknown("One says yes or no, and the other says what is the case.")
        return same("It says the same.") if expected == given else different("It says something else.")
    if (type(reference) is not Text and given is not None) or (type(answer) is not Text and expected is not None):
        return different("One is a word, and the other is mathematics.")
    if type(reference) is not Text:
        return unknown("No final answer could be read. Give the answer alone, or in \\boxed{}.")
    return unknown("The reference is in words, and the rules can't tell whether the answer says the same.")


def _choice(node: Node, is_reference: bool = False) -> tuple[int, int] | None:
    """Which alternative it is. It may go on to explain itself."""
    if type(node) is not Text:
        return None
    for row, alternatives in enumerate(_ALTERNATIVES):
        for column, spellings in enumerate(alternatives):
            if re.fullmatch(f"{_SUBJECT}(?:{spellings})(?: function| permutation)?", node.tag):
                return row, column
    lead, _, rest = node.tag.replace(" (", ", ").replace("no such", "no, such").partition(",")
    words = set(re.findall(r"[a-z]+", rest))
    is_hedged = bool(words & (HEDGES - {"not", "no"} | {"yes", "actually", "if", "when"})) or rest.endswith("no")
    if not rest or is_hedged or (is_reference and any(map(str.isdecimal, rest))):
        return None  # a value after it is part of the reference
    return _choice(Text(lead)) if lead in ("yes", "no") or node.tag.endswith(")") else None


KIND = Kind(name="words", claims=lambda reference, _: type(reference) is Text, admits=anything, compare=_compare)
