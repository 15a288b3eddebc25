"""Cuts normalised text into tokens, in one pass. Fonts, sizes, spacing and `$` leave only flags behind."""

import re
from functools import lru_cache

from math_gym.grading.syntax import vocabulary as known
from math_gym.grading.syntax.nodes import Unreadable

NUMBER, LETTER, WORD, FUNCTION, ACCENT, OPERATOR = "number", "letter", "word", "function", "accent", "operator"
UNKNOWN = "unknown"
TIGHT, SPACE, WIDE_SPACE, QUAD, NEW_LINE = range(5)


class Token:
    """`key` is the text of an operator and the kind of anything else, so that one comparison tells what comes next."""

    __slots__ = ("gap", "key", "kind", "text", "upright")

    def __init__(self, kind: str, text: str, gap: int = TIGHT, upright: bool = False) -> None:
        self.kind = kind
        self.text = text
        self.key = text if kind is OPERATOR else kind
        self.gap = gap
        self.upright = upright

    def __repr__(self) -> str:
        return self.text


END = Token(OPERATOR, "the end")

_PIECE = re.compile(
    r"""
      (?P<number>(?:[0-9]+(?:\.[0-9]+|\.(?=\s*\\(?:overline|bar|dot)))?|\.[0-9]+)(?:[eE][+-]?[0-9]+(?![A-Za-z^]))?)
    | (?P<run>log(?:2|10)(?=\()|[A-Za-z]+)
    | (?P<space>[^\S\n]+|\$|\\[()\[\]!$]|\\(?:left|right)\s*\.)
    | (?P<wide>\\[,;: \n]|~)
    | (?P<line>\n)
    | \\(?P<edge>begin|end)\s*\{(?P<environment>[A-Za-z]+)\*?\}(?:(?<=array\})\s*\{[lcr| ]*\})?
    | \\(?P<bar>left|right)\s*(?:\||\\vert(?![A-Za-z]))
    | \\(?P<command>[A-Za-z]+)
    | (?P<operator>\*\*|[<>=:]=|(?<![\w)}])!=|=<|\.\.\.+|\\\\(?:\[[0-9.]+[a-z]{2}\])?|\\.|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_OPERATORS = {"**": "^", "<=": "≤", "=<": "≤", ">=": "≥", "==": "=", ":=": "=", "!=": "≠", "\\%": "%", "\\|": "‖"}
_OPERATORS |= {"\\#": "#", "⟹": "⇒", "⇔": "⇒", "∴": "⇒", "↦": "→"}
_PLAIN_OPERATORS = {"inf": "∞", "infty": "∞", "infinity": "∞", "Infinity": "∞", "Inf": "∞", "oo": "∞", "mod": "mod"}
_OPENING_BRACE = re.compile(r"\s*\{")
_PLAINLY_BOLD = re.compile(r"\s*[0-9]|\s*\{\s*(?:[0-9(+-]|[A-Za-z]{2}|\\[dt]?frac|\\sqrt)")
_PRONOUNCEABLE = re.compile(r"[A-Z]?[a-z]*[aeiouy][a-z]*|[A-Z][a-z]+")
_RUNS_OF_VARIABLES = re.compile(r"[a-f]*[w-z]*|[p-z]+|.*[^aeiouy]{5}.*")
_EMBEDDED_NAME = re.compile(r"(arcsin|arccos|arctan|sinh|cosh|tanh|sin|cos|tan|sqrt|exp|log|ln|pi)")
_MOST_TOKENS = 5000
_BESIDE_A_PRODUCT = frozenset("+-*/^_=<>")
_EXPONENT_OPENERS = ("^{", "_{", "^(")


def tokenize(text: str) -> list[Token]:
    """The tokens, and then `END`."""
    tokens: list[Token] = []
    braces: list[bool | None] = []  # for a font's brace, whether the text outside it is upright
    upright = False
    gap = TIGHT
    position = 0
    while position < len(text):
        check_length(len(tokens))
        match = _PIECE.match(text, position)
        assert match is not None
        position = match.end()
        group, piece = match.lastgroup, match[0]
        if group == "operator":
            if piece == "{":
                braces.append(None)
            elif piece == "}" and braces and (outside := braces.pop()) is not None:
                upright = outside
                continue
            piece = _OPERATORS.get(piece, piece)
            token = Token(OPERATOR, piece if len(piece) < 3 else piece[:2] if piece[0] == "\\" else "...", gap)
        elif group == "number":
            token = Token(NUMBER, piece, gap)
        elif group == "run":
            if len(piece) > 1:
                check_length(len(tokens) + len(piece))
                for kind, name in _read_run(piece, upright or _stands_alone(text, match.start(), position), upright):
                    tokens.append(Token(kind, name, gap, upright))
                    gap = TIGHT
                continue
            token = Token(LETTER, piece, gap, upright)
        elif group == "space":
            gap = gap or SPACE
            continue
        elif group == "command":
            name = match["command"]
            if name in known.IGNORED:
                continue
            if name in ("quad", "qquad"):
                gap = max(gap, QUAD)
                continue
            is_font = name in known.UPRIGHT or (known.ACCENTS.get(name) == "vec" and _is_bold(name, text, position))
            if is_font or name in known.TRANSPARENT:
                if brace := _OPENING_BRACE.match(text, position):
                    position = brace.end()
                    braces.append(upright)
                    upright = upright or is_font
                continue
            token = Token(*_read_command(name), gap, upright or name == "AA")
        elif group == "environment":
            token = Token(OPERATOR, match["environment"], gap)
            token.key = match["edge"]
        elif group == "bar":
            token = Token(OPERATOR, "|(" if match["bar"] == "left" else "|)", gap)
        else:
            gap = max(gap, WIDE_SPACE if group == "wide" else NEW_LINE)
            continue
        tokens.append(token)
        gap = TIGHT
    while tokens and tokens[-1].key in (".", ",", ";", "\\\\", "\\"):
        tokens.pop()
    tokens.append(END)
    return tokens


def check_length(count: int) -> None:
    if count > _MOST_TOKENS:
        raise Unreadable("it is too long to be one answer")


def _is_bold(command: str, text: str, position: int) -> bool:
    """Bold marks a letter as a vector. On a number or a word it is only a font."""
    return command not in ("vec", "overrightarrow") and _PLAINLY_BOLD.match(text, position) is not None


def _stands_alone(text: str, start: int, end: int) -> bool:
    before, after = text[max(start - 3, 0) : start].rstrip()[-1:], text[end : end + 3].lstrip()[:1]
    if text[start:end] in ("or", "and", "if", "for", "in", "ie"):
        return text[start - 1 : start] in " $}" and text[end : end + 1] in " $\\"
    if text[max(start - 2, 0) : start] in _EXPONENT_OPENERS or (before == "(" and text[end : end + 1] == "\\"):
        return False
    return before not in _BESIDE_A_PRODUCT and after not in _BESIDE_A_PRODUCT and not text[start - 1 : start].isdigit()


@lru_cache(maxsize=4096)
def _read_run(run: str, stands_alone: bool, upright: bool) -> tuple[tuple[str, str], ...]:
    """Letters in a row are a name, a word or a product."""
    if run in known.FUNCTIONS:
        return ((FUNCTION, known.FUNCTIONS[run]),)
    if run in known.PLAIN_LETTERS:
        return ((LETTER, known.PLAIN_LETTERS[run]),)
    if run in _PLAIN_OPERATORS:
        return ((OPERATOR, _PLAIN_OPERATORS[run]),)
    if upright or run == "DNE" or (stands_alone and run.lower() in known.SHORT_WORDS and run[1:].islower()):
        return ((WORD, run),)
    parts = _EMBEDDED_NAME.split(run)
    is_word = len(run) > 3 and _PRONOUNCEABLE.fullmatch(run) and not _RUNS_OF_VARIABLES.fullmatch(run)
    if len(parts) > 1 and (not is_word or all(len(part) < 2 and part not in ("e", "g", "s") for part in parts[::2])):
        pieces = [piece for index, part in enumerate(parts) for piece in ([part] if index % 2 else part)]
        return tuple((FUNCTION if piece in known.FUNCTIONS else LETTER, piece) for piece in pieces)
    return ((WORD, run),) if is_word else tuple((LETTER, letter) for letter in run)


@lru_cache(maxsize=1024)
def _read_command(name: str) -> tuple[str, str]:
    for kind, table in (
        (OPERATOR, known.OPERATORS),
        (LETTER, known.LETTERS),
        (FUNCTION, known.FUNCTIONS | known.NAMING_COMMANDS),
        (ACCENT, known.ACCENTS),
        (WORD, known.WORD_COMMANDS | {"AA": "angstrom"}),
    ):
        if name in table:
            return kind, table[name]
    return UNKNOWN, f"\\{name}"
