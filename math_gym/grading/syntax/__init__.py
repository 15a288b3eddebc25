"""From text to a typed object."""

import re

from math_gym.grading.syntax import nodes
from math_gym.grading.syntax.parser import parse
from math_gym.grading.syntax.spelling import join_thousands, normalise
from math_gym.grading.syntax.tokens import END, WORD, tokenize

_FONT = re.compile(r"\\(?:text[a-z]*|math(?:rm|bf|it)|mbox|boxed|emph)(?![a-z])|\\[,;:! ()\[\]]|[${}*`\"~]")
_ARTICLE = re.compile(r"\b(?:the|an)\b|\ba(?= [a-z]{3})")
_PHRASES = {
    nodes.EMPTY: re.compile(r"(?:there (?:is|are) )?no (?:real )?(?:solutions?|roots?)(?: exists?)?|empty set|none"),
    nodes.Special("R+"): re.compile(r"(?:(?:all|any|every) )?positive real(?: numbers?|s)"),
    nodes.Special("Z+"): re.compile(r"(?:(?:all|any|every) )?positive integers?(?: [a-z])?"),
    nodes.INTEGERS: re.compile(r"(?:all|any|every) integers?(?: [a-z])?"),
    nodes.REALS: re.compile(r"(?:(?:all|any|every) )?real(?: numbers?|s)(?: [a-z])?"),
}


def read(text: str) -> nodes.Node:
    """The whole text as one object, or as `Text` if it is prose. Raises `Unreadable` if it is neither."""
    return read_normalised(normalise(text))


def read_normalised(text: str, joins_thousands: bool = True, reads_structures: bool = False) -> nodes.Node:
    tokens = tokenize(join_thousands(text) if joins_thousands else text)
    if tokens[0] is END:
        raise nodes.Unreadable("it holds no mathematics")
    try:
        return parse(tokens, reads_structures)
    except nodes.Unreadable:
        if not any(token.kind is WORD for token in tokens):
            raise
    words = as_words(text)
    return next((node for node, phrase in _PHRASES.items() if phrase.fullmatch(words)), nodes.Text(words))


def as_words(text: str) -> str:
    """Without fonts, articles, case or a full stop."""
    return (
        " ".join(_ARTICLE.sub("", _FONT.sub(" ", text).lower()).replace("-", " - ").split())
        .rstrip(" .!")
        .replace(" ,", ",")
    )
