"""A file of responses, streamed. The readers are those of `math_gym.data`, and only the columns differ."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from math_gym.data._cells import ASSISTANT, cell_text, is_chat, parsed, speaker
from math_gym.data._decode import checked_start, encoding_of, read_lines
from math_gym.data._json import Row, without_repeats
from math_gym.data._layout import _ID, _PROBLEM, Columns, Layout, _first, _plain
from math_gym.data._text_files import Table, _decoder, _flat, _objects, read_text_file
from math_gym.episode.messages import FINISH_REASON, USAGE, Message
from math_gym.errors import DataError

_PROBLEMS = sum(_PROBLEM, ())
_ONE = ("response", "completion", "output", "generation")
_SEVERAL = tuple(f"{name}s" for name in _ONE)
_RESPONSES = tuple(name for pair in zip(_ONE, _SEVERAL, strict=True) for name in pair)
_NOTES = {
    FINISH_REASON: (FINISH_REASON, "finish_reasons"),
    "reasoning": ("reasoning", "reasoning_content"),
    "prompt_tokens": ("prompt_tokens", "usage.prompt_tokens"),
    "completion_tokens": ("completion_tokens", "usage.completion_tokens"),
}
_FIRST_ROWS = 32
_OF_ONE_RESPONSE = ("reasoning", "completion_tokens")


class Responses(NamedTuple):
    """One row."""

    where: str
    task_id: str
    problem: str
    """This or the id may be empty."""
    replies: list[Message]
    """Each with `content`, which is None if the row has no text for it."""


@dataclass(frozen=True)
class ResponseLayout(Layout):
    """`problem_column` and `answer_column` are those that the user named for the task and for the responses."""

    def recognises(self, names: Sequence[str]) -> int:
        found = self.roles(names)
        return bool(found.keys() & {"task_id", "problem"}) + ("response" in found)

    def roles(self, names: Sequence[str]) -> dict[str, str]:
        found = {role: _first(wanted, names) for role, wanted in _NOTES.items()}
        found["response"] = _first((self.answer_column,) if self.answer_column else _RESPONSES, names)
        if self.problem_column:
            is_id = _first(_ID, [self.problem_column]) or _plain(self.problem_column).endswith(("id", "idx", "index"))
            found["task_id" if is_id else "problem"] = _first((self.problem_column,), names)
        else:
            found["problem"] = _first(_PROBLEMS, names)
            # A column such as `id` may number the responses, so it counts only if nothing else names the task.
            found["task_id"] = _first(("task_id",) if found["problem"] else ("task_id", *_ID, "idx"), names)
        return {role: name for role, name in found.items() if name is not None}

    def checked_roles(self, names: Sequence[str]) -> dict[str, str]:
        found, present = self.roles(names), f"Its columns are {[name[:40] for name in names[:30]]}"
        if "response" not in found:
            wanted = repr(self.answer_column) if self.answer_column else "'response' or 'responses'"
            raise ValueError(f"it has no column {wanted}. {present}: name one with --response-column")
        if self.recognises(names) < 2:
            wanted = repr(self.problem_column) if self.problem_column else "'task_id' or 'problem'"
            raise ValueError(f"it has no column {wanted}. {present}: name one with --task-column")
        if not self.answer_column and (other := _first([f"{found['response']}s"], names)):
            found["responses"] = other  # some rows may have the one, and some the other
        return found

    def match(self, names: Sequence[str]) -> Columns:
        return _Wanted([], [], None, None, None, [], [], [], [], [], self.checked_roles(names))


@dataclass(frozen=True)
class _Wanted(Columns):
    """What the reader of Parquet and Arrow is asked for."""

    roles: Mapping[str, str]

    @property
    def names(self) -> list[str]:
        return list(self.roles.values())

    def is_metadata(self, name: str) -> bool:
        return False


def read_responses(path: Path, layout: ResponseLayout) -> Iterator[Responses]:
    try:
        for where, roles, cells in _cells(path, layout):
            try:
                task_id, problem = _as_id(cells.get("task_id")), _text(cells.get("problem"), "its problem")
                yield Responses(where, task_id, problem, _replies(cells, roles))
            except ValueError as error:
                raise ValueError(f"in {where}, {error}") from error
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror or error}.") from error
    except ValueError as error:
        raise DataError(f"Cannot read {path}: {error}.".replace("its encoding=", "it with --encoding")) from error


def _cells(path: Path, layout: ResponseLayout) -> Iterator[tuple[str, Mapping[str, str], Row]]:
    """Each row's cells by their roles. Text is not batched, since a row may hold megabytes."""
    from math_gym.data._batches import _field, read_batches  # imports pyarrow

    if checked_start(path).startswith(b"PAR1") or path.suffix.lower() in (".parquet", ".arrow"):
        for batch in read_batches(path, layout):
            assert isinstance(batch.columns, _Wanted)
            roles = batch.columns.roles
            columns = [batch.cells[name].to_pylist() for name in roles.values()]
            for place, *values in zip(batch.places, *columns, strict=True):
                yield f"row {place}", roles, dict(zip(roles, values, strict=True))
        return
    table = _json_lines(path, layout) or read_text_file(path, layout)
    roles, known = layout.checked_roles(table.names), dict.fromkeys(table.names)
    for place, row in table.rows:
        if not _flat(row).keys() <= known.keys():
            known |= dict.fromkeys(_flat(row))
            roles = layout.checked_roles(list(known))
        yield f"{table.unit} {place}", roles, {role: _field(row, name) for role, name in roles.items()}


def _json_lines(path: Path, layout: ResponseLayout) -> Table | None:
    """A long file whose first rows have the columns. It is spared the reader's first pass, which finds them all."""
    if path.suffix.lower() != ".jsonl":
        return None
    lines = partial(read_lines, path, layout.encoding or encoding_of(path))
    rows = _objects(lines, _decoder(object_pairs_hook=without_repeats))
    first = list(islice(rows, _FIRST_ROWS))
    names = list(dict.fromkeys(name for _, row in first for name in _flat(row)))
    return Table(names, chain(first, rows)) if len(first) == _FIRST_ROWS and layout.recognises(names) == 2 else None


def _as_id(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # as pandas writes integers beside a missing value
        return str(int(value))
    return _text(value, "its id").strip()


def _text(value: object, what: str) -> str:
    return value if type(value) is str else cell_text(value, what)  # type: ignore[arg-type]


def _replies(cells: Row, roles: Mapping[str, str]) -> list[Message]:
    role = "response" if cells.get("responses") is None else "responses"
    if role == "responses" and cells["response"] is not None:
        raise ValueError(f"both {roles['response']!r} and {roles['responses']!r} have a value: keep one")
    given, is_plural = cells[role], roles[role].rstrip().lower().endswith("s")
    given = _unpacked(given) if is_plural else given
    if not isinstance(given, list) or _is_one(given, is_plural):
        given = [given]
    replies = list(map(_reply, given or [None]))
    for note in _NOTES.keys() & cells.keys():
        values = cells[note] if note == "reasoning" else _unpacked(cells[note])
        if not isinstance(values, list):
            if len(replies) > 1 and note in _OF_ONE_RESPONSE:  # nothing says whose it is
                continue
            values = [values] * len(replies)
        elif len(values) != len(replies) and given:
            raise ValueError(f"{roles[note]!r} has {len(values)} values for {len(replies)} responses")
        for reply, value in zip(replies, values, strict=False):
            if value in (None, "") or value != value:
                continue
            if not note.endswith("_tokens"):
                reply.setdefault(note, str(value).strip())
            elif (count := _count(value)) is not None:
                reply[USAGE] = {note: count, **(reply.get(USAGE) or {})}
    return replies


def _count(value: Any) -> int | None:
    """A count that can't be read is left unknown, since it decides no reward."""
    try:
        number = float(value)
    except (ValueError, TypeError, OverflowError):
        return None
    return int(number) if number.is_integer() and 0 <= number < 2**31 else None


def _unpacked(value: object) -> object:
    """A CSV file holds a list as text."""
    if not (isinstance(value, str) and value.lstrip().startswith("[")):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return parsed(value)


def _is_one(given: list[Any], is_plural: bool) -> bool:
    """Whether a list is one response, as a conversation or a message's parts are."""
    if given and all(isinstance(each, dict) and each.get("type") == "text" for each in given):
        return not is_plural
    has_roles = is_chat(given) and all("role" in each or "from" in each for each in given)
    return has_roles and any(speaker(each) not in ASSISTANT for each in given)


def _reply(given: Any) -> Message:
    """From text, a message, a conversation, or a choice or a whole reply of OpenAI's API."""
    if type(given) is str:
        return {"content": given}
    if given is None or given != given:
        return {"content": None}
    if is_chat(given):
        return _reply(next((each for each in reversed(given) if speaker(each) in ASSISTANT), None))
    if not isinstance(given, dict):
        return {"content": _text(given, "a response")}
    notes = {key: given[key] for key in (FINISH_REASON, USAGE) if given.get(key)}
    if not isinstance(notes.get(USAGE, {}), dict):
        raise ValueError("a response's usage is not an object")
    if isinstance(choices := given.get("choices"), list) and len(choices) == 1:
        return notes | _reply(choices[0])
    if isinstance(given.get("message"), dict):
        return notes | _reply(given["message"])
    if (key := next((key for key in ("content", "text", "value") if key in given), None)) is None:
        raise ValueError(f"a response is an object with no 'content' or 'text', only {list(given)[:10]}")
    if not isinstance(calls := given.get("tool_calls") or [], list) or not all(map(_is_call, calls)):
        raise ValueError("a response's tool_calls are not a list of calls")
    kept = {key: given[key] for key in ("reasoning", "reasoning_content", "tool_calls") if given.get(key)}
    return {"content": None if given[key] is None else _text(given[key], "a response"), **kept, **notes}


def _is_call(call: object) -> bool:
    return isinstance(call, dict) and isinstance(call.get("function") or call, dict)
