"""Arguments in tags, as Qwen3-Coder, GLM and others write them. Values are literal."""

import re

from math_gym.actions._arguments import Attempt
from math_gym.actions._markers import ARGUMENT, ARGUMENT_END, FUNCTION_END, REASONING_END
from math_gym.actions._values import CUT_OFF, Pairs, Value

OPEN_ARGUMENT = re.compile(rf"\s*+(?:{ARGUMENT})")
_END_OF_VALUE = re.compile(rf"(?P<closer>{ARGUMENT_END})|\n(?={ARGUMENT})|\Z")
_END_OF_CALL = re.compile(rf"\s*+(?:{FUNCTION_END}|\Z|(?=<[|｜]|</s>|<tool_call>|<function=))")
_INTERRUPTION = re.compile(rf"(?P<closer>{FUNCTION_END})|{REASONING_END}|<tool_call>|<function=")


class XmlReader:
    """Reads the calls of one text, from left to right."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._value_end: re.Match[str] | None = None

    def call(self, name: str, position: int) -> tuple[Attempt, int]:
        """The call whose arguments start at `position`, and where it ends."""
        text = self._text
        pairs: Pairs = []
        while opener := OPEN_ARGUMENT.match(text, position):
            end = self._end_of_value(opener.end())
            stop, position = end.start(), end.end()
            if not end["closer"]:
                position = stop
                interruption = _INTERRUPTION.search(text, opener.end(), stop)
                if interruption:
                    position = stop = interruption.start()
                if stop == len(text) or (interruption and not interruption["closer"]):
                    return Attempt(name, problem=CUT_OFF), position
            key = opener[opener.lastindex or 0].strip()
            pairs.append((key, Value(_unwrapped(text[opener.end() : stop]))))
        if closer := _END_OF_CALL.match(text, position):
            return Attempt(name, pairs), closer.end()
        return Attempt(name, problem="expected an argument or a closing tag"), position

    def _end_of_value(self, position: int) -> re.Match[str]:
        # Remembered, or each of many unclosed values would search the rest of the text.
        if self._value_end is None or self._value_end.start() < position:
            self._value_end = _END_OF_VALUE.search(self._text, position)
        assert self._value_end is not None
        return self._value_end


def _unwrapped(value: str) -> str:
    if value.startswith("<![CDATA[") and value.endswith("]]>"):
        return value.removeprefix("<![CDATA[").removesuffix("]]>")
    newline = "\r\n" if value.startswith("\r\n") else "\n"
    return value.removeprefix(newline).removesuffix(newline)
