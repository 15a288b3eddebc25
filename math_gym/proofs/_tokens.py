"""From text to tokens, grouped into steps. Plain text, LaTeX and Unicode give the same tokens."""

import re
import unicodedata
from typing import Literal, NamedTuple

from .kernel.refusals import limit, spend

MAX_CHARACTERS = 50_000
MAX_NAME = 40

KEYWORDS = (
    *("given", "find", "prove", "answer", "witness"),
    *("let", "have", "lemma", "case", "else", "wlog", "substitute", "contradiction", "qed"),
)
GREEK = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξρστυφχψω"
}

_SPELLINGS = {
    ">=": r"≥ ⩾ \ge \geq \geqslant",
    "<=": r"≤ ⩽ \le \leq \leqslant",
    ">": r"\gt",
    "<": r"\lt",
    "!=": r"≠ \ne \neq",
    "=": "== :=",
    "->": r"→ \to \rightarrow",
    "-": "− –",
    "*": r"· ⋅ × \cdot \times",
    "/": r"÷ \div",
    "^": "**",
    "[": r"\{",
    "]": r"\}",
    "|": r"\lvert \rvert \vert",
    ",": ";",
    "∞": r"\infty",
    "√": r"\sqrt",
    "∛": "",
    r"\frac": r"\dfrac \tfrac",
    r"\sum": "∑ Σ",
    r"\prod": "∏",
} | dict.fromkeys("+(){}:?", "")
_SYMBOLS = {spelling: symbol for symbol, others in _SPELLINGS.items() for spelling in (symbol, *others.split())}
_NAMED = {rf"\{name}": letter for name, letter in GREEK.items()} | {r"\max": "max", r"\min": "min"}
_LETTER = "A-Za-z" + "".join(GREEK.values())

_STYLED = re.compile(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}")
_SUPERSCRIPTS = re.compile("⁻?[⁰¹²³⁴-⁹]+")
_TOKEN = re.compile(
    rf"""(?P<space>[\s$&\ufeff\u200b]+|\\[,;:!\ \\()\[\]]
        |\\(?:left|right|[bB]igg?[lr]?|q?quad|displaystyle)(?![A-Za-z]))
    |(?P<scientific>[0-9]{{1,20}}(?:\.[0-9]{{1,20}})?[eE][-+]?[0-9])
    |(?P<number>[0-9]+(?:\.[0-9]+)?|\.[0-9]+)
    |(?P<name>[{_LETTER}](?:[{_LETTER}0-9']|_\{{[A-Za-z0-9]+\}}|_)*)
    |(?P<range>_\{{?(?:cyc|sym)[a-z]*\}}?)
    |(?P<symbol>\\[A-Za-z]+|\\.|[<>!=:]=|->|\*\*|.)""",
    re.VERBOSE,
)
_STARTS_A_PROOF = re.compile(r"^[ \t]*(?:qed|have|witness|contradiction)\b", re.MULTILINE | re.IGNORECASE)


class Malformed(Exception):
    """Text that is not in the language."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class Token(NamedTuple):
    kind: Literal["number", "name", "symbol", "end"]
    text: str
    line: int
    after_space: bool = False
    starts_line: bool = False


class Step(NamedTuple):
    keyword: str
    line: int
    tokens: list[Token]


def is_proof(text: str) -> bool:
    """Say whether some line of a text starts as a step of a proof does."""
    return bool(_STARTS_A_PROOF.search(text))


def steps_of(text: str) -> list[Step]:
    """Split a text into steps. A line that doesn't start with a keyword continues the step before it."""
    limit(len(text), MAX_CHARACTERS, "characters")
    steps: list[Step] = []
    for number, line in enumerate(text.splitlines(), start=1):
        written = line.partition("#")[0].strip()
        tokens = [] if not written or written.startswith("```") else _tokens(written.removesuffix("."), number)
        if not tokens:
            continue
        if (keyword := tokens[0].text.lower()) in KEYWORDS:
            steps.append(Step(keyword, number, tokens[1:]))
        elif steps:
            steps[-1].tokens.extend([tokens[0]._replace(starts_line=True), *tokens[1:]])
        else:
            raise Malformed(f"a step can't start with `{tokens[0].text[:MAX_NAME]}`. Start a comment with #", number)
    return steps


def _tokens(line: str, number: int) -> list[Token]:
    line = _SUPERSCRIPTS.sub(lambda run: f"^({unicodedata.normalize('NFKC', run[0])})", _STYLED.sub(r"\1", line))
    tokens: list[Token] = []
    after_space = True
    for found in _TOKEN.finditer(line):
        spend(150)
        kind, text = found.lastgroup, found[0]
        if kind == "number":
            tokens.append(Token("number", text, number, after_space))
        elif kind == "name" or text in _NAMED:
            name = _NAMED.get(text) or text.replace("{", "").replace("}", "")
            limit(len(name), MAX_NAME, "characters in a name")
            tokens.append(Token("name", name, number, after_space))
        elif kind == "range":
            tokens.append(Token("symbol", "_cyc" if "cyc" in text else "_sym", number))
        elif kind == "scientific":
            raise Malformed(f"`{text}` is ambiguous. Write a power of 10 with ^, or a product with *", number)
        elif text in _SYMBOLS:
            tokens.append(Token("symbol", _SYMBOLS[text], number, after_space))
        elif kind != "space":
            shown = text[:MAX_NAME] if text.isprintable() else ascii(text)
            raise Malformed(f"`{shown}` is not part of the language", number)
        after_space = kind == "space"
    return tokens
