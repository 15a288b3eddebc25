"""A forgiving reader of JSON, Python and Gemma literals.

Strings stay undecoded, because their escapes depend on the parameter they turn out to be for.
"""

import re
from dataclasses import dataclass

from math_gym.actions._escapes import restore, unescape

_MAX_DEPTH = 100
# No format puts an argument deeper. Every level that is kept holds a copy of its source.
_KEPT_DEPTH = 10
CUT_OFF = "it is cut off, or a quote or tag is not closed"


@dataclass(slots=True)
class Value:
    """Text that stands for itself: a number, or the value in an XML tag."""

    source: str

    def text(self, math: bool = False) -> str:
        return self.source


class Null(Value):
    """`null` or `None`."""


class Decoded(Value):
    """A string that someone else has decoded."""

    def text(self, math: bool = False) -> str:
        return restore(self.source, math=math)


@dataclass(slots=True)
class Quoted(Value):
    quote: str
    python: bool

    def text(self, math: bool = False) -> str:
        return unescape(self.source, math=math, quote=self.quote, python=self.python)


Pairs = list[tuple[str | None, Value]]
"""Keys and values in order. The items of a list and positional arguments have no key."""


@dataclass(slots=True)
class Group(Value):
    """An object, a list or an argument list."""

    pairs: Pairs
    keyed: bool


class MalformedError(Exception):
    """The text from `last_string` to `position` may be prose that an unclosed quote swallowed."""

    def __init__(self, problem: str, position: int, last_string: int) -> None:
        self.problem = problem
        self.position = position
        self.last_string = last_string


_STRING = (
    r'"""(?P<double3>(?:[^"\\]++|\\.|"(?!""))*+)"""|'
    r"'''(?P<single3>(?:[^'\\]++|\\.|'(?!''))*+)'''|"
    r'"(?!"")(?P<double>(?:[^"\\]++|\\.)*+)"|'
    r"'(?!'')(?P<single>(?:[^'\\]++|\\.)*+)'"
)
_VALUE = re.compile(
    rf"\s*+(?:(?P<raw>[rR])?(?:{_STRING})"
    r"|(?P<flat>\[[-+\d.,eE/\s]*+\])"
    r"|(?P<open>[\[{(])"
    r"|(?P<bare>[-+]?\.?\d[\w.+\-*/^]*+|(?:true|false|True|False)\b)"
    r"|(?P<null>null|None)\b"
    r'|<\|"\|>(?P<gemma>.*?)<\|"\|>|<escape>(?P<escaped>.*?)<escape>)',
    re.DOTALL,
)
_OPEN_QUOTE = re.compile(r"""\s*+(?:[rR]?["']|<\|"\|>|<escape>|\Z)""")
_KEY = re.compile(r"""\s*+(?:"((?:[^"\\\n]++|\\.)*+)"|'([^'\n]*+)'|([^\W\d]\w*+))\s*+:""")
_KEYWORD = re.compile(r"\s*+([^\W\d]\w*+)\s*+[=:]")
_PUNCTUATION = re.compile(r"\s*+(,?)\s*+([\]})]?)")
_CLOSING_TAG = re.compile(r"</[\w｜]|<\|(?!\")|<｜|<tool_call|```|\[TOOL_CALLS]")
_CLOSERS = {"{": "}", "[": "]", "(": ")"}


class Reader:
    """Reads one literal, and leaves `position` after it."""

    def __init__(self, text: str, position: int, *, python: bool = False) -> None:
        self.text = text
        self.position = self._last_string = position
        self._python = python

    def value(self, depth: int = 0) -> Value:
        match = _VALUE.match(self.text, self.position)
        if match is None:
            if _OPEN_QUOTE.match(self.text, self.position):
                raise MalformedError(CUT_OFF, len(self.text), self.position)
            raise self._expected("a quoted string")
        kind = match.lastgroup or ""
        self.position = match.end()
        if kind == "open":
            return self._group(match[kind], depth)
        if kind in ("bare", "flat"):
            return Value(match[kind])
        if kind == "null":
            return Null(match[kind])
        self._last_string = match.start()
        if match["raw"] or kind in ("gemma", "escaped"):
            return Value(match[kind])
        return Quoted(match[kind], self.text[self.position - 1], self._python)

    def _group(self, opener: str, depth: int) -> Value:
        if depth > _MAX_DEPTH:
            raise MalformedError("it is nested too deeply", self.position, self.position)
        text, start = self.text, self.position - 1
        pairs: Pairs = []
        while True:
            after = _PUNCTUATION.match(text, self.position)
            assert after is not None
            if after[2] == _CLOSERS[opener]:
                self.position = after.end()
                break
            if pairs and not after[1]:
                if self._may_end_unclosed(opener, depth, after.end()):
                    break
                raise self._expected(f"`,` or `{_CLOSERS[opener]}`")
            self.position = after.start(2)
            key = None
            if found := opener != "[" and (_KEY if opener == "{" else _KEYWORD).match(text, self.position):
                key, self.position = found[found.lastindex or 0], found.end()
            elif opener == "{" and depth == 0:  # Deeper down, {1, 2} is a set.
                raise self._expected("a quoted key and `:`")
            pairs.append((key, self.value(depth + 1)))
        if depth > _KEPT_DEPTH:
            return Null("")
        return Group(text[start : self.position], pairs, opener == "{")

    def _may_end_unclosed(self, opener: str, depth: int, following: int) -> bool:
        """A forgotten brace is forgiven where nothing can have been cut off."""
        if opener == "(" or self.text[self.position - 1] not in "\"'}]":
            return False
        if depth == 0 and following == len(self.text):
            return True
        return opener == "{" and depth <= 1 and _CLOSING_TAG.match(self.text, following) is not None

    def _expected(self, what: str) -> MalformedError:
        found = self.text[self.position : self.position + 24].strip()
        problem = f"expected {what} at {found!r}" if found else CUT_OFF
        return MalformedError(problem, self.position, self._last_string)
