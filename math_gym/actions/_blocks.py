"""Code blocks in a model's text: in a Markdown fence, or between `<code>` or `<python>` tags."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from math_gym.actions._markers import END_OF_TURN

STOP_STRINGS = ("\n```\n", "```output", "</code>", "</python>")
"""What ends a block. OpenAI's API takes at most four."""

_OUTPUT = {
    "": "```output\n{}\n```",
    "code": "<interpreter>\n{}\n</interpreter>",
    "python": "<output>\n{}\n</output>",
}
_PYTHON = ("python", "python3", "py", "ipython")
_NOT_CODE = ("output", "text", "plaintext", "latex", "tex", "math", "markdown", "console")
_OPENER = re.compile(r"(?P<fence>```++)[ \t]*+(?P<language>[\w+-]*+)[ \t]*+\r?\n|(?<!`)<(?P<tag>code|python)>")
_FENCE = re.compile(r"```++")
_END_OF_LINE = re.compile(rf"[ \t\r]*+(?:\n|\Z|</code>|</python>|{END_OF_TURN})")
_START_OF_LINE = re.compile(r"(?:\A|\n)[ \t]*+\Z")
_NOTHING_MORE = re.compile(rf"\s*+(?:```output\s*+)?(?:(?:{END_OF_TURN})\s*+)*+\Z")
_FIRST_MARGIN = re.compile(r"(?:[ \t]*+(?:#[^\r\n]*+)?\r?\n)*+([ \t]++)[^\s#\\]")


class Block(NamedTuple):
    """A code block, and where it stands in the text."""

    code: str
    language: str
    tag: str
    """`code` or `python`, or nothing for a fence."""
    start: int
    end: int

    @property
    def is_python(self) -> bool:
        return self.language in _PYTHON

    @property
    def is_code(self) -> bool:
        return self.language not in _NOT_CODE

    def ends(self, text: str) -> bool:
        """Whether the text that it was found in says nothing after it."""
        return _NOTHING_MORE.match(text, self.end) is not None

    def with_output(self, output: str) -> str:
        """The output, as a model that writes this kind of block expects to see it."""
        return _OUTPUT[self.tag].format(output)


def code_blocks(text: str) -> Iterator[Block]:
    """Find the code blocks of a text, in order and in linear time.

    The last one may lack its end, since a server removes the stop string at which it stopped.
    """
    position, unclosed = 0, set()
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if not (tag := opener["tag"]):
            code, position = _fenced(text, opener)
            yield Block(code, opener["language"].lower(), "", start, position)
            continue
        end = -1 if tag in unclosed else text.find(f"</{tag}>", position)
        if end < 0:
            unclosed.add(tag)
            if not (_END_OF_LINE.match(text, position) or _starts_a_line(text, start)):
                continue  # prose that only names the tag
        body = text[position:] if end < 0 else text[position:end]
        position = len(text) if end < 0 else end + len(f"</{tag}>")
        inner = _OPENER.match(body, len(body) - len(body.lstrip()))
        code = _fenced(body, inner)[0] if inner and inner["fence"] else _tidy(body)
        yield Block(code, "python", tag, start, position)


def bare_code(text: str) -> str:
    """Python source without a block around the whole of it, or a margin on all its lines.

    No valid program starts with a fence, a tag or an indented statement, so a valid program is never changed.
    """
    if _OPENER.match(start := text.lstrip()):
        block = next(code_blocks(start))
        text = block.code if block.ends(start) else text
    if not (first := _FIRST_MARGIN.match(text)):
        return text
    lines = text.split("\n")
    is_uniform = all(line.startswith(first[1]) or line.lstrip()[:1] in ("", "#") for line in lines)
    return "\n".join(line.removeprefix(first[1]) for line in lines) if is_uniform else text


def _fenced(text: str, opener: re.Match[str]) -> tuple[str, int]:
    """The code, and where its block ends. A fence in the middle of a line is part of the code."""
    for fence in _FENCE.finditer(text, opener.end()):
        is_long_enough = len(fence[0]) >= len(opener["fence"])
        if is_long_enough and _END_OF_LINE.match(text, fence.end()):
            return _tidy(text[opener.end() : fence.start()]), fence.end()
        if is_long_enough and _starts_a_line(text, fence.start()):  # the next block opens, or prose goes on
            is_opener = text[fence.end()].isalpha()
            return _tidy(text[opener.end() : fence.start()]), fence.start() if is_opener else fence.end()
    return _tidy(text[opener.end() :]), len(text)


def _starts_a_line(text: str, position: int) -> bool:
    return _START_OF_LINE.search(text, max(position - 40, 0), position) is not None


def _tidy(code: str) -> str:
    return textwrap.dedent(code.replace("\r\n", "\n")).strip("\n").rstrip()
