"""Reads which of the six options of a relation problem a text chooses."""

import re
import unicodedata

from ._statements import statements

OPTIONS = {
    "A": r"(A) $\leq$",
    "B": r"(B) $\geq$",
    "C": "(C) $=$",
    "D": "(D) $<$",
    "E": "(E) $>$",
    "F": "(F) None of the above",
}

# Tried in this order, so that "less than or equal to" is not read as "less than".
_SPELLINGS = {
    "A": r"\\le(?:q(?:q|slant)?)?(?![a-z])|<=|[≤≦⩽]|\bless\s+than\s+or\s+equal(?:\s+to)?\b|\bleq\b",
    "B": r"\\ge(?:q(?:q|slant)?)?(?![a-z])|>=|[≥≧⩾]|\bgreater\s+than\s+or\s+equal(?:\s+to)?\b|\bgeq\b",
    "C": r"==?|\bequal(?:s|\s+to)?\b",
    "D": r"<|\\(?:lt|textless)(?![a-z])|\b(?:strictly\s+)?less\s+than\b",
    "E": r">|\\(?:gt|textgreater)(?![a-z])|\b(?:strictly\s+)?greater\s+than\b",
    "F": r"\bnone(?:[\s\\~]+of[\s\\~]+(?:the[\s\\~]+above|these|them))?\b",
}
_TOKEN = re.compile(
    "|".join(f"(?P<{letter}>{spelling})" for letter, spelling in _SPELLINGS.items())
    + r"|(?P<letter>\b[a-f]\b)"
    + r"|\\(?:text(?:bf|rm|it)?|math(?:bf|rm|it|rel)|mbox|boxed|fbox|q?quad|left|right|displaystyle)(?![a-z])"
    + r"|\b(?:the|correct|right|final|option|choice|relation|is|or|and)\b"
    + r"|\\(?![a-z])|[\s$(){}\[\]*`'\"“”‘’.,:;~#–—-]"
    + r"|(?P<other>.)",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(r"\b(?:because|since|by|as|which|with|where)\b|(?<![(\s][A-F])\.\s|\n")
_MENTION = re.compile(r"(?:\(|\b(?:[Oo]r|[Oo]ption|[Cc]hoice)\s)([A-F])\b(?!\s*[-+*/^,])|(?<![\w(])([A-F])\)")
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")


def read_choices(text: str) -> set[str]:
    """The letters of all the options that the text offers as its answer; none if any statement is unreadable.

    A letter and a symbol that disagree give two letters. A negation is unreadable, like any word we don't know.
    """
    text = unicodedata.normalize("NFKC", text)
    chosen: set[str] = set()
    for statement in statements(text):
        if not (letters := _read_statement(statement)):
            return set()
        chosen |= letters
    # A box settles the answer, unless the rest of its line offers another.
    for line in text.splitlines():
        if box := _BOX.search(line):
            chosen |= _offered(line[box.start() :])
    return chosen


def _read_statement(statement: str) -> set[str]:
    if letters := _read_exactly(statement):
        return letters
    if (explanation := _EXPLANATION.search(statement)) is None:
        return set()
    letters = _read_exactly(statement[: explanation.start()])
    return letters and letters | _offered(statement[explanation.start() :])


def _offered(prose: str) -> set[str]:
    """The options that an explanation names. Its own `=` and `<` are mathematics, unless nothing else is there."""
    return _read_exactly(prose) | {first or second for first, second in _MENTION.findall(prose)}


def _read_exactly(text: str) -> set[str]:
    letters = set()
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "other":
            return set()
        if token.lastgroup is not None:
            letters.add(token[0].upper() if token.lastgroup == "letter" else token.lastgroup)
    return letters
