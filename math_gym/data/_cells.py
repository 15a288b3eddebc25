"""From what a cell holds to the text of a problem or an answer."""

import json
import re
from collections.abc import Sequence
from typing import Any, TypeGuard

USER = ("user", "human")
ASSISTANT = ("assistant", "gpt", "model")

_REQUEST_BEFORE = re.compile(
    r"Solve the following math problem step by step\. The last line of your response should be of the form Answer: .*\n"
)
_REQUEST_AFTER = re.compile(
    r"""(?:Remember to put your answer on its own line after "Answer:"|"""
    r"(?:Let's think|Please reason) step by step,? and (?:output|put) (?:the|your) final answer "
    r"""(?:within \\boxed\{\}|after "####"))\.?\Z"""
)
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\v": "v", "\t": "t", "\r": "r"}
# Tabs and carriage returns also occur as white space, so they count only before the rest of a known command.
_DAMAGED = re.compile(
    r"\\?(?:([\a\x08\f\v])(?=[A-Za-z])"
    r"|(\t)(?=(?:frac|binom|imes|heta|riangle|ilde|ext(?:bf|it|rm)?|anh?|au)(?![A-Za-z]))"
    r"|(\r)(?=(?:ight(?:arrow)?|ho|angle|floor|ceil)(?![A-Za-z])))"
)
_PRINTED = re.compile(r"""\s*(?:\[\s*\{?|\{)\s*["'\d-]""")
# NumPy puts no commas between items.
_LITERAL = re.compile(
    r"""(?P<string>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')(?P<gap>\s+(?=["']))?|None|True|False|\}\s+\{""", re.DOTALL
)
# A backslash that starts a LaTeX command is no escape: whoever wrote the list did not double it.
_IN_STRING = re.compile(
    r"""(?P<kept>\\(?:[\\"/]|u[0-9a-fA-F]{4}|[rt](?![a-z])|n(?!(?:eq?|u|i|abla|ot|otin|mid|[lg]eq)(?![A-Za-z]))))"""
    r"""|\\x[0-9a-f]{2}|\\'?|\""""
)
_RESPELT = {"\\": "\\\\", "\\'": "'", '"': '\\"'}


def cell_text(value: object, place: int) -> str:
    """Empty for a missing value. Of a chat, the user's last message. An error starts with `place`, the row's number."""
    if is_chat(value):
        value = last_message(value, USER)
    if isinstance(value, list) and len(value) <= 1:
        return cell_text(value[0], place) if value else ""
    if isinstance(value, list) and all(isinstance(each, dict) and each.get("type") == "text" for each in value):
        return "\n".join(cell_text(each, place) for each in value)
    if isinstance(value, dict) and isinstance(value.get("text"), str):
        value = value["text"]
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if isinstance(value, list | dict):
        raise ValueError(f"{place} holds several values: write one string")
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return (value if isinstance(value, bytes) else str(value).encode()).decode()
    except UnicodeError as error:
        raise ValueError(f"{place} is not valid Unicode") from error


def is_chat(value: object) -> TypeGuard[list[dict[str, Any]]]:
    """Whether it is a list of messages, with `role` and `content` or with `from` and `value`."""
    if not isinstance(value, list) or not value:
        return False
    return all(isinstance(each, dict) and ("content" in each or "from" in each) for each in value)


def speaker(message: dict[str, Any]) -> str:
    return str(message.get("role", message.get("from", "user"))).strip().lower()


def last_message(chat: list[dict[str, Any]], speakers: Sequence[str]) -> object:
    for message in reversed(chat):
        if speaker(message) in speakers:
            return message.get("content", message.get("value"))
    return None


def parsed(text: str) -> object:
    """The list or the dict that JSON, Python or NumPy printed as this text. Any other text is returned as it is."""
    if not _PRINTED.match(text):
        return text
    try:
        return json.loads(_LITERAL.sub(_as_json, text), strict=False, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        return text


def _as_json(literal: re.Match[str]) -> str:
    if literal["string"] is None:
        return {"None": "null", "True": "true", "False": "false"}.get(literal[0], "}, {")
    inner = _IN_STRING.sub(
        lambda each: each["kept"] or _RESPELT.get(each[0]) or f"\\u00{each[0][2:]}", literal["string"][1:-1]
    )
    return f'"{inner}"{"," if literal["gap"] else ""}'


def without_format_request(problem: str) -> str:
    """Drops the stock requests for a form of answer, which would contradict the environment's own."""
    start = request.end() if (request := _REQUEST_BEFORE.match(problem)) else 0
    end = request.start() if (request := _REQUEST_AFTER.search(problem, max(len(problem) - 100, 0))) else None
    return problem[start:end].strip() or problem


def restore_latex(text: str) -> str:
    r"""Mends LaTeX that was saved in a string without escaping, where `\frac` became a form feed and `rac`.

    Args:
        text: A problem or an answer. Sound text is returned as it is.
    """
    if not any(map(text.__contains__, _ESCAPES)):  # far quicker than the search
        return text
    return _DAMAGED.sub(lambda match: "\\" + _ESCAPES[match[0][-1]], text)
