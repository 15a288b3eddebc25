"""Finds where an answer file states its answer, since models often write a sentence or their reasoning there."""

import re

_LEAD_IN = re.compile(r"\banswer[*}]{0,2}(?:\s+is\b[*}]{0,2}\s*:?|\s*:)", re.IGNORECASE)
_BOX_OR_BRACE = re.compile(r"\\(?:boxed|fbox)\s*\{|\\.|[{}]")
_DECORATION = " \t\r\n*`\"'“”‘’"
_DELIMITER = re.compile(r"(?<!\\)(?:\$|\\[()\[\]])")
_PROSE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,},? +[A-Za-z]{2,}")
_OPENS_WITH_WORD = re.compile(r"[\W_]*(?:\\text\w*\W*)?(?<!\\)(?!none|option|sqrt|pi\b)[a-z]{2}", re.IGNORECASE)
_NEXT_SENTENCE = re.compile(r"(?:\n|\. )[ *]{0,4}(?=[A-Z][a-z])|,? (?=(?:because|since|which|with)\b)")
_SECOND_THOUGHT = re.compile(r"\b(?:or|maybe|perhaps|alternatively|actually|instead|wait|no)\b", re.IGNORECASE)


def statements(text: str) -> list[str]:
    """What each box holds and what follows each "answer is", without repeats; else the whole text.

    A caller requires all of them to be right, so that offering several answers earns nothing.
    """
    before, *tails = _LEAD_IN.split(text)
    found = boxes(before)
    for position, tail in enumerate(tails, start=1):
        if boxed := boxes(tail):
            found += boxed
        elif position == len(tails):
            found.append(tail)
        elif not _OPENS_WITH_WORD.match(tail):  # or it only announces the answer, as in "Final answer: The answer is"
            found.append(_NEXT_SENTENCE.split(tail.strip(_DECORATION), maxsplit=1)[0])
    stated = [_undecorated(statement) for statement in found or [text]]
    return list(dict.fromkeys(filter(None, stated))) or [""]


def bare_value(statement: str) -> str:
    """A stated bound without its delimiters and the sentences after it. Anything less plain is left to the checker."""
    head, *rest = _NEXT_SENTENCE.split(statement, maxsplit=1)
    if _PROSE.search(head) or (rest and _SECOND_THOUGHT.search(rest[0])):
        return statement
    # A lead-in inside `\text{}` or a box leaves closing braces at both ends.
    value = _DELIMITER.sub(" ", head).lstrip(_DECORATION + "}")
    kept = value.rstrip(_DECORATION + "}.\\")
    if value[len(kept) :].startswith("..") or kept.endswith("\\right") or value[len(kept) :].startswith("\\}"):
        return value.strip()
    return kept + "}" * min(kept.count("{") - kept.count("}"), value.count("}", len(kept)))


def boxes(text: str) -> list[str]:
    """The contents of the outermost boxes that are closed."""
    found, start, depth = [], 0, 0
    for token in _BOX_OR_BRACE.finditer(text):
        opens_box = len(token[0]) > 2
        if opens_box and depth == 0:
            start, depth = token.end(), 1
        elif depth and (opens_box or token[0] == "{"):
            depth += 1
        elif depth and token[0] == "}":
            depth -= 1
            if depth == 0:
                found.append(text[start : token.start()])
    return found


def _undecorated(statement: str) -> str:
    bare = statement.strip(_DECORATION)
    # A full stop ends a sentence, but an ellipsis or LaTeX's `\right.` is part of the answer.
    return bare if bare.endswith(("..", "\\right.")) else bare.removesuffix(".").rstrip(_DECORATION)
