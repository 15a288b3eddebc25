"""The patterns that the table of formats gives, and the one search for all that can start something in a text."""

import re
from collections.abc import Iterable
from functools import lru_cache

from math_gym.actions._formats import FORMATS, NAMESPACE

NAME = r"[\w.\-]{1,200}+"
_SPELLINGS = {r"\*": NAMESPACE, "｜": "[｜|]", "▁": "[▁_ ]"}


def _patterns(tokens: Iterable[str]) -> list[str]:
    return [re.sub(r"\\\*|｜|▁", lambda sign: _SPELLINGS[sign[0]], re.escape(token)) for token in tokens]


def _tokens(column: str) -> list[str]:
    return [token for row in FORMATS for token in getattr(row, column).split()]


def _expressions(column: str) -> list[str]:
    return [expression for row in FORMATS if (expression := getattr(row, column))]


CLOSERS = dict(zip(_tokens("reasoning")[::2], _tokens("reasoning")[1::2], strict=True))
"""The token that closes a block of reasoning, by the one that opens it."""
CHANNELS = {row.channel: re.compile("|".join(_patterns(row.channel_ends.split()))) for row in FORMATS if row.channel}
"""What ends a message of reasoning, by what marks it."""
CHANNEL = "|".join(_patterns(CHANNELS))
SPOKEN = "|".join(_patterns(_tokens("spoken")))
BARE_REASONING = "|".join(_expressions("bare_reasoning"))
REASONING_END = "|".join(_patterns(CLOSERS.values()))
END_OF_TURN = "|".join(_patterns(_tokens("frames")))
END_OF_CALL = "|".join(_patterns(_tokens("call_ends")))
SEPARATOR = "|".join(_patterns(_tokens("separators")))
FUNCTION, AFTER_NAME, ARGUMENT, ARGUMENT_END, FUNCTION_END = (
    "|".join(_expressions(column)) for column in ("function", "after_name", "argument", "argument_end", "function_end")
)

_KEY = r"""\s*+(?:["']\w{1,40}+["']|name)\s*+:"""
_HEADER = r"<\|(?:start|channel)\|>(?:[^<]{0,200}+<\|(?:channel|constrain)\|>){0,3}+[^<{]{0,200}+(?:<\|message\|>)?"
_CALLS = [each + r"\b" * each[-1].isalpha() for each in _patterns(_tokens("calls"))]
_PATTERNS = {
    "call": _CALLS,
    "reasoning": _patterns(CLOSERS),
    "reasoning_end": _patterns(CLOSERS.values()),
    "end_of_turn": _patterns(_tokens("frames")),
    "function": _expressions("function"),
    "header": [_HEADER, *_patterns(mark for mark in CHANNELS if mark.startswith("<"))],
    "json": [rf"\{{{_KEY}", rf"\[\s*+\{{{_KEY}"],
    "fence": ["```"],
    "line": [rf"\n(?=[ \t]*+\[?{NAME}\()"],
}
"""Each kind of marker, of which the earlier win. Every pattern starts with a literal character."""


def _branches(kinds: Iterable[str]) -> dict[str, tuple[str, list[str]]]:
    """For each first character, a pattern with an empty group for each kind that starts so, and those kinds.

    `re` skips quickly to a first character that is outside every group, but tries a group at every position.
    """
    rests: dict[str, dict[str, list[str]]] = {}
    for kind in kinds:
        for pattern in _PATTERNS[kind]:
            split = 2 if pattern.startswith("\\") else 1
            rests.setdefault(pattern[:split], {}).setdefault(kind, []).append(pattern[split:])
    return {first: (f"{first}(?:{'|'.join(map(_group, each.values()))})", list(each)) for first, each in rests.items()}


def _group(patterns: list[str]) -> str:
    return f"(?:{'|'.join(patterns)})()"


MARKER = re.compile("|".join(pattern for pattern, _ in _branches(_PATTERNS).values()))
_KINDS = [kind for _, kinds in _branches(_PATTERNS).values() for kind in kinds]
# A call is among them because its JSON may turn out to be a message.
_HIDING = ("call", "reasoning", "reasoning_end", "end_of_turn", "header", "json")
_HIDES, _ONLY_CALLS = (
    [(first[-1], re.compile(pattern)) for first, (pattern, _) in _branches(kinds).items()]
    for kinds in (_HIDING, ("function",))
)


def kind_of(marker: re.Match[str]) -> str:
    """Which kind of thing a match of `MARKER` starts."""
    return _KINDS[(marker.lastindex or 0) - 1]


@lru_cache(maxsize=1)  # a reply is read for its calls, and then for its answer
def may_hide(text: str) -> bool:
    """Whether a marker in the text may make part of it invisible. This is far quicker than a search for all kinds."""
    return _has_any(text, _HIDES)


def may_call(text: str) -> bool:
    """Whether a marker in the text may start a call, the start of a line aside."""
    return may_hide(text) or _has_any(text, _ONLY_CALLS)


def _has_any(text: str, patterns: list[tuple[str, re.Pattern[str]]]) -> bool:
    for first, pattern in patterns:  # noqa: SIM110
        if first in text and pattern.search(text):
            return True
    return False
