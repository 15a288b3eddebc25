"""Reads multiple-choice answers, a question's options, and lone relation symbols."""

import re
from typing import NamedTuple

_RELATIONS = {
    "≤": r"\\le(?:q(?:q|slant)?)?|<=|=<|≤|leq?|less than or equal(?: to)?",
    "≥": r"\\ge(?:q(?:q|slant)?)?|>=|≥|geq?|greater than or equal(?: to)?",
    "=": r"==?|equals?(?: to)?",
    "≠": r"\\neq?|!=|≠|not equal(?: to)?",
    "<": r"<|\\lt|\\textless|(?:strictly )?less than",
    ">": r">|\\gt|\\textgreater|(?:strictly )?greater than",
    "none": r"none(?: of (?:the above|these|them))?",
}
_RELATION = re.compile("|".join(f"({spelling})" for spelling in _RELATIONS.values()), re.IGNORECASE)
_FONT = re.compile(r"\\(?:text(?:bf|rm|it)?|math(?:bf|rm|it|rel)|mbox|boxed)\s*\{([^{}]*)\}")
_SPACING = re.compile(
    r"\\(?:begin|end)\{(?:align|problem|itemize|enumerate)\*?\}|\\noindent|\\item|"
    r"\\q?quad|\\left(?=\()|\\right(?=\))|\\[,;:! ()\[\]]|\\?\$|~|\*\*"
)
_CHOICE = re.compile(
    r"(?:(?i:option|choice) )?(?:\( ?([A-Ja-j]) ?\)|\[([A-J])\]|([A-J])(?:\)|[.:](?= )|$|(?= - | \()))(?: - )?(.*)"
)
_OPTION = re.compile(r"(?:(?<![\w'])\(([A-Ja-j])\)|(?<![\w(])([A-J])[).:](?=\s))")
_ANOTHER_LETTER = re.compile(
    r"(?:^|\b(?:or|and)\b|[,/;])\s*\(?[A-H]\)?(?:$|[,)]|\s+(?:or|and)\b)|\([A-J]\)|^(?:or|and)\b"
)


class Choice(NamedTuple):
    letter: str
    content: str
    """What is written after the letter, if anything."""


def read_relation(text: str) -> str | None:
    """The symbol, if the text is nothing but a relation, or `None of the above`."""
    may_be = len(text) < 120 and not any(map(str.isdigit, text))
    match = _RELATION.fullmatch(without_fonts(text).strip("() ")) if may_be else None
    return None if match is None or match.lastindex is None else list(_RELATIONS)[match.lastindex - 1]


def read_choice(text: str) -> Choice | None:
    text = without_fonts(text)
    match = _CHOICE.fullmatch(text)
    if match is None:
        return Choice(text[0], text[2:]) if re.match("[A-J] ", text) and read_relation(text[2:]) else None
    return Choice((match[1] or match[2] or match[3]).upper(), match[4].lstrip(".:, ").strip())


def offers_another(choice: Choice) -> bool:
    return _ANOTHER_LETTER.search(choice.content) is not None


def read_options(question: str, capitals_only: bool = False) -> dict[str, str]:
    """The last run of options A, B, C and so on in the question. Small letters may as well be its parts."""
    if not ("A" in question and "B" in question) and "(b)" not in question:
        return {}
    if "\\begin{align" in question:  # a table of options
        question = question.replace("\\\\", "\n").replace("&", " ")
    text = without_fonts(question, keeps_lines=True)
    run: list[re.Match[str]] = []
    best = run
    for match in _OPTION.finditer(text):
        letter = match[1] or match[2]
        letter = letter if capitals_only else letter.upper()
        if letter == "A":
            run = [match]
        elif run and ord(letter) == ord("A") + len(run):
            run.append(match)
            best = run
    if len(best) < (2 if all(match[1] for match in best) else 3):
        return {}
    ends = [match.start() for match in best[1:]] + [len(text)]
    contents = [text[match.end() : end].strip().partition("\n")[0] for match, end in zip(best, ends, strict=True)]
    return {chr(ord("A") + index): content.strip(" ,;.") for index, content in enumerate(contents)}


def without_fonts(text: str, keeps_lines: bool = False) -> str:
    text = _SPACING.sub(" ", _FONT.sub(r" \1 ", _FONT.sub(r" \1 ", text)))
    return text if keeps_lines else " ".join(text.split()).rstrip(". ")
