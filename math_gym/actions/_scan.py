"""One pass over a model's text, from left to right. A call is consumed whole, so tags in its strings are data."""

import re
from collections.abc import Container

from math_gym.actions._arguments import Attempt, tool_name
from math_gym.actions._formats import NAMESPACE
from math_gym.actions._markers import (
    AFTER_NAME,
    BARE_REASONING,
    CHANNEL,
    CHANNELS,
    CLOSERS,
    END_OF_CALL,
    END_OF_TURN,
    FUNCTION,
    MARKER,
    NAME,
    REASONING_END,
    SEPARATOR,
    SPOKEN,
    kind_of,
    may_call,
    may_hide,
)
from math_gym.actions._objects import KEYED, NAMELESS, RAW_TOOL, interpret, with_arguments
from math_gym.actions._values import CUT_OFF, MalformedError, Reader, Value
from math_gym.actions._xml import OPEN_ARGUMENT, XmlReader

_MAX_MESSAGE_DEPTH = 3
_FENCE = r"\s*+(?:```\w*+\s*+)?"
_PYTHONIC = rf"\[?\s*+(?P<python>{NAME})(?=\()"
_CALL_BODY = re.compile(
    rf"{_FENCE}(?:(?P<json>(?=\{{|\[\s*+[{{\]]))"
    rf"|(?P<tagged>(?={FUNCTION}))"
    rf"|{_PYTHONIC}"
    rf"|(?:call:|function(?:{SEPARATOR}))?(?P<name>{NAME})(?::\d++|\[CALL_ID]\w++)?\s*+(?:{SEPARATOR})?)"
)
_CLOSING_FENCE = re.compile(r"\s*+```(?!\w)")
_FUNCTION_NAME = re.compile(rf""" ?["']?({NAME})["']?(?:{AFTER_NAME})""")
_OBJECT = re.compile(rf"{_FENCE}(?=\{{)")
_NO_ARGUMENTS = re.compile(rf"\s*+(?:{END_OF_CALL}|{END_OF_TURN})")
_FIRST_PYTHONIC = re.compile(rf"[ \t]*+{_PYTHONIC}")
_NEXT_PYTHONIC = re.compile(rf"[\s,;]*+(?P<python>{NAME})(?=\()")
_QUOTED_KEYWORD = re.compile(r"""\(\w++=r?["']""")
_ONLY_THE_END = re.compile(rf"[\s,;\]]*+(?:(?:{END_OF_TURN})\s*+)*+\Z")
_REST_OF_CALL = re.compile(rf"[^\n]{{0,200}}\)]?\s*+(?:(?:{END_OF_TURN})\s*+)*+\Z")
_NAMED = re.compile(rf"""["']name["']\s*+:\s*+["']({NAME})["']""")
_MESSAGE = re.compile(r"""["'](?:role|reasoning|reasoning_content|thinking|tool_calls)["']\s*+:""")
_RECOVERY = re.compile(f"{REASONING_END}|{END_OF_CALL}|<tool_call>")
_RECIPIENT = re.compile(rf"\b(?!{SPOKEN})to=({NAME})")
_CHANNEL = re.compile(CHANNEL)
_END_OF_CODE = CHANNELS["<|channel|>analysis"]
_TAGGED_CALL = re.compile(rf"\s*+(?:<{NAMESPACE}function_calls>|{FUNCTION})")
# A first header that was begun by the prompt, or whose special tokens were skipped in decoding.
_BARE_START = re.compile(
    rf"(?P<reasoning>{BARE_REASONING})|\s*+(?:assistant )?(?P<header>(?!<)(?:{CHANNEL}|{SPOKEN}))", re.DOTALL
)
_BARE_HEADER = re.compile(rf"(?:assistant)?(?:commentary)? ?to=({NAME})(?:<\|\w++\|>|commentary|json| )*+")
_BARE_TO_PYTHON = re.compile(
    rf"(?:assistant)? ?to={RAW_TOOL}<\|channel\|>[\w ]{{0,40}}+(?:<\|constrain\|>\w*+)?<\|message\|>"
)
_NEXT_LINE = re.compile(rf"\n[ \t]*+\[?(?P<python>{NAME})(?=\()")
_SHORT = 200
"""Up to this length, a scan costs no more than the search for a reason to make one."""


def visible_text(text: str) -> str:
    """The text without reasoning and frames. Most responses have neither, and need no scan."""
    return Scan(text, ()).visible_text() if may_hide(text) or _BARE_START.match(text) else text


def attempts(text: str, names: Container[str]) -> list[Attempt]:
    """The attempts at calls outside reasoning. Most long responses have no sign of one, and need no scan."""
    if len(text) <= _SHORT or may_call(text) or _BARE_START.match(text) or _BARE_HEADER.match(text):
        return Scan(text, names).attempts
    # Of the lines that start like a call, most are mathematics, such as `f(x) = 1`.
    lines = _FIRST_PYTHONIC.match(text), *_NEXT_LINE.finditer(text)
    return Scan(text, names).attempts if any(line and _is_call(line, names) for line in lines) else []


def _is_call(name: re.Match[str], names: Container[str]) -> bool:
    return tool_name(name["python"]) in names or _QUOTED_KEYWORD.match(name.string, name.end()) is not None


def _is_bare_code(text: str, position: int) -> bool:
    return not any(start.match(text, position) for start in (KEYED, _TAGGED_CALL, OPEN_ARGUMENT))


class Scan:
    """The attempts at calls in a text, and the text itself, both without reasoning.

    `names` are the known tools, which tell an unmarked call from data.
    """

    def __init__(self, text: str, names: Container[str], depth: int = 0) -> None:
        self.attempts: list[Attempt] = []
        self._text = text
        self._names = names
        self._depth = depth
        self._xml = XmlReader(text)
        self._pieces: list[str] = []
        self._kept_from = 0
        self._in_fence = False
        self._in_broken_call = False
        position = self._opening()
        while marker := MARKER.search(text, position):
            position = self._read(marker)
        self._pieces.append(text[self._kept_from :])

    def visible_text(self) -> str:
        return "".join(self._pieces)

    def _opening(self) -> int:
        """Read what can stand at the very start without a marker."""
        bare = _BARE_START.match(self._text)
        if bare and bare["header"]:
            return self._header(bare)
        position = self._drop(0, bare.end()) if bare else 0
        if header := _BARE_TO_PYTHON.match(self._text, position):
            return self._header(header)
        header = _BARE_HEADER.match(self._text, position)
        if header and (header[1] in self._names or header[1].startswith("functions.")):
            return self._addressed(header[1], header.end())
        return self._last_line(position)

    def _read(self, marker: re.Match[str]) -> int:
        """Read what the marker starts, and return where to go on."""
        start, end = marker.span()
        kind = kind_of(marker)
        if kind == "json":
            return self._json(start, marked=False)
        if kind == "line":
            return self._last_line(end)
        self._in_broken_call = False
        if kind == "call":
            return self._marked_call(end)
        if kind == "function":
            return self._function(end)
        if kind == "header":
            return self._header(marker)
        if kind == "fence":
            self._in_fence = not self._in_fence
            return end
        if kind == "end_of_turn":
            return self._drop(start, end)
        if kind == "reasoning":
            closer = CLOSERS[marker[0]]
            found = self._text.find(closer, end)
            return self._last_line(self._drop(start, len(self._text) if found < 0 else found + len(closer)))
        # A closing tag alone: the chat template opened the block, so everything so far was reasoning.
        self.attempts.clear()
        self._pieces.clear()
        self._kept_from, self._in_fence = end, False
        return self._last_line(end)

    def _drop(self, start: int, end: int) -> int:
        self._pieces.append(self._text[self._kept_from : start])
        self._kept_from = end
        return end

    def _broken(self, name: str, problem: str, position: int) -> int:
        self.attempts.append(Attempt(name, problem=problem))
        self._in_broken_call = True
        return position

    def _after(self, error: MalformedError) -> int:
        """Where to go on after an error: at a tag that an unclosed string swallowed, if there is one."""
        swallowed = _RECOVERY.search(self._text, error.last_string, error.position)
        return swallowed.start() if swallowed else error.position

    def _marked_call(self, position: int) -> int:
        body = _CALL_BODY.match(self._text, position)
        if body is None:
            return self._broken("", NAMELESS, position)
        if body.lastgroup == "json":
            return self._json(body.end(), marked=True)
        if body.lastgroup == "tagged":
            return body.end()
        if body.lastgroup == "name":
            return self._arguments(body["name"], body.end())
        attempts, end, error = self._pythonic(body)
        self.attempts += attempts
        return self._after(error) if error else self._after_call(end)

    def _function(self, position: int) -> int:
        name = _FUNCTION_NAME.match(self._text, position)
        return self._arguments(name[1], name.end()) if name else self._broken("", NAMELESS, position)

    def _header(self, header: re.Match[str]) -> int:
        """Read a message whose header says whom it is for."""
        channel, recipient = _CHANNEL.search(header[0]), _RECIPIENT.search(header[0])
        is_for_python = recipient and tool_name(recipient[1]) == RAW_TOOL and header[0].endswith("<|message|>")
        if is_for_python and (RAW_TOOL in self._names if channel else _is_bare_code(self._text, header.end())):
            return self._drop(header.start(), self._for_python(header.end()))
        if channel:
            end = CHANNELS[channel[0]].search(self._text, header.end())
            return self._drop(header.start(), end.start() if end else len(self._text))
        if "<|channel|>final" in header[0] and header[0].startswith("<|start|>") and not self.attempts:
            self._pieces.clear()  # What came before was another channel, perhaps opened by the template.
            self._kept_from = header.start()
        self._drop(*header.span())
        return self._addressed(recipient[1], header.end()) if recipient else self._last_line(header.end())

    def _for_python(self, position: int) -> int:
        """Read a message to `python`, which gpt-oss sends from its channel of reasoning too."""
        closer = _END_OF_CODE.search(self._text, position)
        body = self._text[position : closer.start() if closer else None]
        if _is_bare_code(body, 0):
            self.attempts.append(Attempt(RAW_TOOL, [(None, Value(body))] if body.strip() else []))
        elif KEYED.match(body):
            self.attempts += Scan(f"to=functions.{RAW_TOOL} {body}", self._names, self._depth).attempts[:1]
        return position + len(body)

    def _addressed(self, name: str, position: int) -> int:
        """Read a message to a tool. It holds the arguments, or else a whole call that names the tool again."""
        return position if _TAGGED_CALL.match(self._text, position) else self._arguments(name, position)

    def _arguments(self, name: str, position: int) -> int:
        """Read the arguments that follow a name, as an object or in tags."""
        if not OPEN_ARGUMENT.match(self._text, position):
            if start := _OBJECT.match(self._text, position):
                reader = Reader(self._text, start.end())
                try:
                    self.attempts.append(with_arguments(name, reader.value()))
                except MalformedError as error:
                    return self._broken(name, error.problem, self._after(error))
                return self._after_call(reader.position)
            if _NO_ARGUMENTS.match(self._text, position):
                self.attempts.append(Attempt(name))
                return position
        attempt, end = self._xml.call(name, position)
        self.attempts.append(attempt)
        self._in_broken_call = bool(attempt.problem)
        return end

    def _after_call(self, end: int) -> int:
        """Step over a closing fence, whose opening one was skipped with the call's marker."""
        fence = _CLOSING_FENCE.match(self._text, end)
        self._in_fence = False
        return fence.end() if fence else end

    def _json(self, start: int, *, marked: bool) -> int:
        reader = Reader(self._text, start)
        try:
            value = reader.value()
        except MalformedError as error:
            return self._malformed_json(start, error, marked=marked)
        if marked or not self._in_broken_call:
            self._take(value, start, reader.position, marked=marked)
        return self._after_call(reader.position) if marked else reader.position

    def _malformed_json(self, start: int, error: MalformedError, *, marked: bool) -> int:
        end = self._after(error)
        named = _NAMED.search(self._text, start, end)
        name = named[1] if named else ""
        if marked or (tool_name(name) in self._names and not self._in_broken_call):
            return self._broken(name, error.problem, end)
        if _MESSAGE.search(self._text, start, end):  # Its reasoning can't be told from its content.
            return self._drop(start, error.position)
        return end

    def _take(self, value: Value, start: int, end: int, *, marked: bool) -> None:
        calls: list[Attempt] = []
        contents: list[Scan] = []
        is_message = False
        for part in interpret(value, self._names, marked=marked):
            if isinstance(part, Attempt):
                calls.append(part)
                continue
            is_message = True
            if part and self._depth < _MAX_MESSAGE_DEPTH:
                contents.append(Scan(part, self._names, self._depth + 1))
        # A server may leave a call in the content as well as listing it.
        self.attempts += calls or [attempt for content in contents for attempt in content.attempts]
        if is_message:
            self._drop(start, end)
            self._pieces.append("\n".join(content.visible_text() for content in contents))

    def _last_line(self, position: int) -> int:
        """Take the unmarked pythonic calls that start here, if nothing follows them."""
        first = _FIRST_PYTHONIC.match(self._text, position)
        if first is None or self._in_fence or self._in_broken_call:
            return position
        if not _is_call(first, self._names):
            return position
        attempts, end, error = self._pythonic(first)
        if error is None:
            if _ONLY_THE_END.match(self._text, end):
                self.attempts += attempts
            return end
        is_last = error.problem == CUT_OFF or _REST_OF_CALL.match(self._text, error.position)
        if is_last and tool_name(attempts[-1].name) in self._names:
            self.attempts += attempts
        return self._after(error)

    def _pythonic(self, first: re.Match[str]) -> tuple[list[Attempt], int, MalformedError | None]:
        attempts = []
        call: re.Match[str] | None = first
        while call:
            reader = Reader(self._text, call.end(), python=True)
            try:
                attempts.append(with_arguments(call["python"], reader.value()))
            except MalformedError as error:
                attempts.append(Attempt(call["python"], problem=error.problem))
                return attempts, error.position, error
            call = _NEXT_PYTHONIC.match(self._text, reader.position)
        return attempts, reader.position, None
