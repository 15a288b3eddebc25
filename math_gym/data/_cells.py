"""From what a cell holds to the text of a problem or an answer."""

import re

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


def cell_text(value: object, place: int) -> str:
    """Empty for a missing value. Of a chat, the user's last message. An error starts with `place`, the row's number."""
    if isinstance(value, list) and value and all(isinstance(each, dict) and "content" in each for each in value):
        value = next((each["content"] for each in reversed(value) if each.get("role", "user") == "user"), None)
    if isinstance(value, list) and len(value) <= 1:
        return cell_text(value[0], place) if value else ""
    if isinstance(value, dict) and isinstance(value.get("text"), str):
        value = value["text"]
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if isinstance(value, list | dict):
        raise ValueError(f"{place} holds several values: write one string, or from pandas pass orient='records'")
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return (value if isinstance(value, bytes) else str(value).encode()).decode()
    except UnicodeError as error:
        raise ValueError(f"{place} is not valid Unicode") from error


def without_format_request(problem: str) -> str:
    """Drops the stock requests for a form of answer, which would contradict the environment's own."""
    start = request.end() if (request := _REQUEST_BEFORE.match(problem)) else 0
    end = request.start() if (request := _REQUEST_AFTER.search(problem)) else None
    return problem[start:end].strip() or problem


def restore_latex(text: str) -> str:
    r"""Mends LaTeX that was saved in a string without escaping, where `\frac` became a form feed and `rac`.

    Args:
        text: A problem or an answer. Sound text is returned as it is.
    """
    return _DAMAGED.sub(lambda match: "\\" + _ESCAPES[match[0][-1]], text)
