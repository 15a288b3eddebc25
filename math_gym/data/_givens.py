"""Text that comes with a problem and is not posed: a chat's earlier messages, or another column of prompts."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from math_gym.data._cells import USER, cell_text, is_chat, last_message, parsed, speaker, without_format_request

_EQUATION = re.compile(r"(?<![\w-])[A-Za-z](?:\([\w, ]+\)|_\{?\w+\}?)?\s*=")


class Givens:
    """Watches one column. What it adds to every problem alike is an instruction, unless it has an equation."""

    def __init__(self, is_posed: bool) -> None:
        self._is_posed = is_posed
        self._usual: str | None = None

    def first_row(self, cells: Any, problems: Any) -> int | None:
        """The position in this batch of the first row that seems to lose something."""
        if self._is_posed and _start_alike(cells):
            cells = cells[:1]
        values = cells if isinstance(cells, list) else cells.to_pylist()
        template = None
        for row, (value, problem) in enumerate(zip(values, problems[: len(values)].to_pylist(), strict=True)):
            if problem and isinstance(value, str):
                if (rest := value.replace(problem, "", 1)) == template:  # as in the row before, and quick to see
                    continue
                template = rest
            if problem and self._loses(parsed(value) if isinstance(value, str) else value, problem):
                return row
        return None

    def _loses(self, value: object, problem: str) -> bool:
        texts = [value] if isinstance(value, str) and not self._is_posed else []
        if is_chat(value):
            last = max((place for place, message in enumerate(value) if speaker(message) in USER), default=0)
            if any(speaker(message) in USER and _added(_text(message), problem) for message in value[:last]):
                return True
            texts = list(map(_text, value[: last + (not self._is_posed)]))
        added = "".join(_added(text, problem) for text in texts)
        if self._usual is None:
            self._usual = "".join(added.split())
            return _EQUATION.search(added) is not None
        return "".join(added.split()) != self._usual


def last_of_user(cells: Any) -> Any:
    """For an Arrow array of chats, where each one's last message from the user is among all messages, or -1.

    None if the array holds something else.
    """
    if not (pa.types.is_list(cells.type) or pa.types.is_large_list(cells.type)):
        return None
    items = cells.flatten()
    if not (pa.types.is_struct(items.type) and {"role", "content"} <= {field.name for field in items.type}):
        return None
    roles = pc.utf8_lower(pc.utf8_trim_whitespace(pc.struct_field(items, "role").cast(pa.string())))
    from_user = np.flatnonzero(pc.is_in(roles, pa.array(USER)))
    last = np.full(len(cells), -1)
    np.maximum.at(last, pc.list_parent_indices(cells).to_numpy()[from_user], from_user)
    return last


def _start_alike(cells: Any) -> bool:
    """Whether the first row can stand for all, which spares a large file a loop in Python."""
    if isinstance(cells, list):
        return all(isinstance(each, str) and not each.startswith("[") for each in cells)
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        return not pc.any(pc.starts_with(cells, "[")).as_py()
    if (last := last_of_user(cells)) is None or last.min() < 0:
        return False
    earlier = np.arange(len(items := cells.flatten())) < last[pc.list_parent_indices(cells).to_numpy()]
    texts = pc.struct_field(items, "content").filter(earlier)
    is_one_each = len(texts) == len(cells) and pa.types.is_string(texts.type)
    return not len(texts) or (is_one_each and len(texts.unique()) == 1)


def _text(message: dict[str, Any]) -> str:
    content = last_message([message], [speaker(message)])
    try:
        return cell_text(content, 0)
    except ValueError:  # such as an image
        return repr(content)


def _added(text: str, problem: str) -> str:
    """What a text has that the problem has not."""
    text, problem = " ".join(without_format_request(text.strip()).split()), without_format_request(problem)
    if text in " ".join(problem.split()):
        return ""
    for line in sorted(problem.splitlines(), key=len, reverse=True):
        text = text.replace(" ".join(line.split()), "", 1)
    return text
