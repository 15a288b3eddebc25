"""Finds where an answer file states its answer, since models often write a sentence or their reasoning there."""

import re

_LEAD_IN = re.compile(r"\banswer[*}]{0,2}(?:\s+is\b[*}]{0,2}\s*:?|\s*:)", re.IGNORECASE)
_BOX_OR_BRACE = re.compile(r"\\(?:boxed|fbox)\s*\{|\\.|[{}]")
_DECORATION = " \t\r\n*`\"'"


def statements(text: str) -> list[str]:
    """What each box holds and what follows each "answer is", without repeats; else the whole text.

    A caller requires all of them to be right, so that offering several answers earns nothing.
    """
    before, *tails = _LEAD_IN.split(text)
    found = boxes(before)
    for tail in tails:
        found += boxes(tail) or [tail]
    return list(dict.fromkeys(_undecorated(statement) for statement in found or [text]))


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
