"""The parts of a problem that a file keeps in columns of their own: a body before it, and options after it."""

import re
from string import ascii_uppercase

from math_gym.data._cells import parsed

_LETTERS = re.compile(r"[\s$(]*[A-Z](?:[\s,;]*[A-Z]){0,4}[\s$).]*")
_SMALL_LETTER = re.compile(r"\(?([a-j])[).]?")
_LABEL = re.compile(r"\s*[(\[]?([A-Za-z])\s?[)\].:]")


def body_text(value: object) -> str | None:
    """None if it is something other than text."""
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return "\n".join(value).strip()
    return value.strip() if isinstance(value, str) else "" if is_blank(value) else None


def options_in(value: object) -> list[str] | str | None:
    """The options one by one, or as the one text that they were given in. None if it holds something else."""
    if isinstance(value := parsed(value) if isinstance(value, str) else value, str):
        return value.strip()
    if is_blank(value):
        return ""
    if isinstance(value, list) and all(isinstance(each, dict) and {"label", "text"} <= set(each) for each in value):
        value = {each["label"]: each["text"] for each in value if isinstance(each["label"], str)} or None
    if isinstance(value, dict) and all(isinstance(value.get(key), list) for key in ("label", "text")):
        value = dict(zip(map(str, value["label"]), value["text"], strict=False))
    if isinstance(value, dict) and all(len(key) == 1 for key in value):
        return [f"({key}) {option}" for key, option in value.items() if not is_blank(option)]
    if isinstance(value, list) and all(isinstance(each, str | int | float) for each in value):
        return [str(each).strip() for each in value] if len(value) <= len(ascii_uppercase) else None
    return None


def options_across(*cells: object) -> list[str] | str | None:
    """The options of a row that has a column for each. With a gap among them, each keeps its column's letter."""
    given = [cell for cell in cells if not is_blank(cell)]
    return options_in(given if given == list(cells[: len(given)]) else dict(zip(ascii_uppercase, cells, strict=False)))


def with_options(problem: str, options: list[str] | str, answer: str, by_letter: bool) -> str:
    """Options get letters only if the reference is one, since a model that is shown letters answers with one."""
    if isinstance(options, str):
        is_there = holds(problem, options) or (_has_labels(problem, 2) and _gist(options) in _gist(problem))
        return problem if is_there else f"{problem}\n\n{options}"
    labelled = _is_labelled(options)
    texts = [_LABEL.sub("", option, count=1) for option in options] if labelled else options
    if _has_labels(problem, len(options)) and all(_gist(text) in _gist(problem) for text in texts):
        return problem
    if not labelled:
        by_letter = by_letter or (is_letter(answer) and answer not in options)
        marks = (f"({letter})" if by_letter else "-" for letter in ascii_uppercase)
        options = [f"{mark} {option}" for mark, option in zip(marks, options, strict=False)]
    return "\n".join([problem, "", *options])


def as_labelled(answer: str, problem: str, options: list[str] | str) -> str:
    """A small letter that names an option becomes a capital, unless the options are labelled with small ones."""
    if not (letter := _SMALL_LETTER.fullmatch(answer)):
        return answer
    texts = options if isinstance(options, list) else [options]
    is_value = any(option.strip("$ ") == answer.strip("$ ") for option in texts)
    is_beyond = isinstance(options, list) and letter[1].upper() not in ascii_uppercase[: len(options)]
    is_label = all(
        any(re.search(rf"(?<![\w(])\(?{each} ?[)\].:]", text) for text in (problem, *texts))
        for each in {letter[1], "a", "b"}
    )
    is_unlabelled = isinstance(options, str) and not _has_labels(options, 2)
    is_beyond = is_beyond and not _is_labelled(texts)
    return answer if is_value or is_label or is_beyond or is_unlabelled else letter[1].upper()


def are_letters(answers: list[str]) -> bool:
    """Whether they name options. One small letter among values is a variable."""
    given = list(filter(None, answers))
    return any(map(is_letter, given)) or 2 * sum(bool(_SMALL_LETTER.fullmatch(each)) for each in given) > len(given)


def is_letter(answer: str) -> bool:
    return _LETTERS.fullmatch(answer) is not None


def holds(problem: str, part: str) -> bool:
    return "".join(part.split()) in "".join(problem.split())


def is_blank(value: object) -> bool:
    return value is None or value != value or value in ("", [], {})


def _is_labelled(options: list[str]) -> bool:
    labels = "".join(match[1].upper() if (match := _LABEL.match(option)) else "?" for option in options)
    in_order = "?" not in labels and list(labels) == sorted(set(labels)) and labels[0] in "AB"
    return in_order or all(re.match(r"\(\d\) ", option) for option in options)


def _has_labels(problem: str, count: int) -> bool:
    """Whether it has the labels from A on, in order. The A of `P(A)` is not a label."""
    position = 0
    for letter in ascii_uppercase[:count]:
        label = re.compile(rf"(?:(?<![\w(])|(?<=quad))\(?{letter}[).:]", re.IGNORECASE).search(problem, position)
        if label is None:
            return False
        position = label.end()
    return True


def _gist(text: str) -> str:
    """Its letters and digits, which stay the same when it is set in LaTeX."""
    return re.sub(r"\\[A-Za-z]+|[\W_]", "", text)
