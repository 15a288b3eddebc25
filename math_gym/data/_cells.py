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


def cell_text(value: object) -> str:
    """Empty for a missing value. Of a chat, the user's last message."""
    if isinstance(value, list) and value and all(isinstance(each, dict) and "content" in each for each in value):
        value = next((each["content"] for each in reversed(value) if each.get("role", "user") == "user"), None)
    if isinstance(value, list) and len(value) <= 1:
        return cell_text(value[0]) if value else ""
    if isinstance(value, dict) and isinstance(value.get("text"), str):
        value = value["text"]
    if value is None or value != value:  # pandas writes a missing value as NaN
        return ""
    if isinstance(value, list | dict):
        raise ValueError(
            "holds several values, not one text: write it as a string, or from pandas pass orient='records'"
        )
    if isinstance(value, bool):
        return str(value).lower()
    try:
        return (value if isinstance(value, bytes) else str(value).encode()).decode()
    except UnicodeError as error:
        raise ValueError("is not valid Unicode") from error


def without_format_request(problem: str) -> str:
    """Drops the stock requests for a form of answer, which would contradict the environment's own."""
    start = request.end() if (request := _REQUEST_BEFORE.match(problem)) else 0
    end = request.start() if (request := _REQUEST_AFTER.search(problem)) else None
    return problem[start:end].strip() or problem
