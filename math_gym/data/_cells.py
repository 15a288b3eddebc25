"""From what a cell holds to the text of a problem or an answer."""

import re

_BOX = re.compile(r"\\(?:boxed|fbox)(?![A-Za-z])\s*")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_BARE = re.compile(r"[^$\n]*")
_JOINER = re.compile(r"(?:[\s$,]|\\[ ,()]|\\text\{[\s,]*(?:and|or)\s*\}|and|or)*")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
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


def marked_answer(text: str) -> str | None:
    """The result of a worked solution: what follows `####`, or its last box, with the boxes listed right before it."""
    _, mark, result = text.rpartition("####")
    result = result.strip()
    if mark and "\n" not in result and not _BOX.search(result):  # else it is a Markdown heading
        return result.replace(",", "") if _THOUSANDS.fullmatch(result) else result
    contents: list[str] = []
    end = 0
    while box := _BOX.search(text, end):
        if not _JOINER.fullmatch(text, end, box.start()):
            contents = []
        content, end = _argument(text, box.end())
        contents.append(content.strip())
    return ", ".join(filter(None, dict.fromkeys(contents))) if contents else None


def _argument(text: str, start: int) -> tuple[str, int]:
    if not text.startswith("{", start) and (bare := _BARE.match(text, start)):
        return bare[0].rstrip(". "), bare.end()
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if depth == 0:
            return text[start + 1 : brace.start()], brace.end()
    return "", len(text)


def without_format_request(problem: str) -> str:
    """Drops the stock requests for a form of answer, which would contradict the environment's own."""
    start = request.end() if (request := _REQUEST_BEFORE.match(problem)) else 0
    end = request.start() if (request := _REQUEST_AFTER.search(problem)) else None
    return problem[start:end].strip() or problem
