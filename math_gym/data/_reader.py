"""From batches of cells to problems and answers. What names leave open is settled by the first batch's values."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from string import ascii_uppercase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from math_gym.actions import solution_answer
from math_gym.data import _parts
from math_gym.data._batches import Batch
from math_gym.data._cells import ASSISTANT, USER, cell_text, is_chat, last_message, parsed, without_format_request
from math_gym.data._layout import ambiguous

_QUOTED_LIST = re.compile(r"""^\[\s*["']""")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_WORD = re.compile(r"[^\W\d_]{2,}|[\u4e00-\u9fff]")
_MOST_WORDS_IN_AN_ANSWER = 7
_COUNTED_THING = re.compile(r"^(-?\d[\d,./ ]*?) \([A-Za-z][A-Za-z -]+\)$")

Cell = Callable[[object, int], str]


class Reader:
    """Reads the batches of one file, in order."""

    def __init__(self, first: Batch) -> None:
        self.notes: dict[str, str] = {}
        """What the user should be told, once for each subject."""
        self._columns = columns = first.columns
        self._is_bare = columns.solution is not None and _are_bare(_column(first, columns.solution, _answer_text))
        filled = (twins for twins in columns.answers if _lengths(self._answers(first, twins)).any())
        self._answer = next(filled, columns.answers[0])
        self.notes.clear()
        answers = self._answers(first, self._answer).to_pylist() if columns.options else []
        if "a" in columns.options and not any(map(_parts.is_letter, answers)):  # a, b and c are the problem's numbers
            self._columns = columns = replace(columns, options=[])
        self._first_option = self._numbering(first, answers) if columns.options else None

    def read(self, batch: Batch) -> dict[str, Any]:
        """A trimmed string array for each of the problem, the answer, the id and the type."""
        columns = self._columns
        problems = _agreed("problem", batch, {name: _problems(batch, name) for name in columns.problem})
        answers = self._answers(batch, self._answer)
        if columns.body or columns.options:
            problems, answers = self._with_parts(batch, problems.to_pylist(), answers.to_pylist())
        for name in columns.doubtful:
            self._note_if_left_out(batch, name, problems)
        texts = {"problem": problems, "answer": answers}
        for role, column in (("id", columns.id), ("type", columns.type)):
            texts[role] = pa.repeat("", len(problems))
            if column is not None:
                with suppress(ValueError):  # they can be done without
                    texts[role] = _column(batch, column)
        return texts

    def _answers(self, batch: Batch, twins: list[str]) -> Any:
        return _agreed("answer", batch, {name: self._results(batch, name) for name in twins})

    def _results(self, batch: Batch, name: str) -> Any:
        is_reply = name in self._columns.problem
        texts = _column(batch, name, _reply_text if is_reply else _answer_text)
        if _any_matches(texts, _QUOTED_LIST.pattern):
            unlisted = (self._unlisted(batch, *each) for each in zip(texts.to_pylist(), batch.places, strict=True))
            texts = pa.array(list(unlisted), pa.string())
        is_solution = is_reply or name == self._columns.solution
        if not is_solution and not _any_matches(texts, r"####|\\boxed|\\fbox"):
            return texts

        def result(text: str) -> str:
            if (marked := solution_answer(text)) is not None:
                return marked
            if is_solution:
                return text if self._is_bare and _words(text) <= _MOST_WORDS_IN_AN_ANSWER else ""
            return text

        return pa.array(list(map(result, texts.to_pylist())), pa.string())

    def _unlisted(self, batch: Batch, text: str, place: int) -> str:
        items = parsed(text) if _QUOTED_LIST.match(text) else None
        if not isinstance(items, list) or not all(isinstance(each, str) for each in items):
            return text
        if len(items := list(filter(None, dict.fromkeys(map(str.strip, items))))) > 1:
            self.notes.setdefault(
                "several answers",
                f"the answer of {batch.unit} {place} is a list of several, so a reply must give them all. "
                "If they are spellings of one answer, keep only one, here and in any later row",
            )
        return ", ".join(items)

    def _options(self, batch: Batch) -> list[list[str] | str | None]:
        columns = [_values(batch.cells[name]) for name in self._columns.options]
        return list(map(_parts.options_in, columns[0]) if len(columns) == 1 else map(_parts.options_across, *columns))

    def _numbering(self, batch: Batch, answers: list[str]) -> int | None:
        """The number of the first option, if the answers count the options, as MMLU's do."""
        pairs = zip(answers, self._options(batch), strict=True)
        rows = [(answer, options) for answer, options in pairs if answer and options and isinstance(options, list)]
        if not all(re.fullmatch("[0-9]{1,2}", answer) and int(answer) <= len(options) for answer, options in rows):
            return None
        among = sum(any(re.search(rf"(?<![\d./]){n}(?![\d/])", each) for each in options) for n, options in rows)
        if among >= 0.9 * len(rows):  # they are the options' values, or the labels that the options have
            return None
        from_0, from_1 = any(int(n) == 0 for n, _ in rows), any(int(n) == len(options) for n, options in rows)
        if from_0 and from_1:
            raise ValueError("its answers count the options both from 0 and from 1: write them as letters")
        if not from_0 and not from_1:
            self.notes["numbering"] = "its answers are taken to count the options from 0. If not, write them as letters"
        return int(from_1)

    def _with_parts(self, batch: Batch, problems: list[str], answers: list[str]) -> tuple[Any, Any]:
        bodies = {name: _values(batch.cells[name]) for name in reversed(self._columns.body)}
        options = self._options(batch) if self._columns.options else [""] * len(problems)
        for row, place in enumerate(batch.places):
            if not (given := problems[row]):
                continue
            problem = bare = without_format_request(given)
            for name, cells in bodies.items():
                if (body := _parts.body_text(cells[row])) is None:
                    self._note_left_out(batch, name, place)
                elif not _parts.holds(problem, body):
                    problem = f"{body}\n\n{problem}"
                    answers[row] = _COUNTED_THING.sub(r"\1", answers[row])  # ASDiv's "9 (toy cars)"
            if (choices := options[row]) is None:
                self._note_left_out(batch, self._columns.options[0], place)
            elif choices:
                first = self._first_option if isinstance(choices, list) and answers[row] else None
                if first is not None:
                    letters = {str(n): letter for n, letter in enumerate(ascii_uppercase[: len(choices)], first)}
                    if answers[row] not in letters:
                        raise ValueError(f"the answer of {batch.unit} {place} is not an option's number, as others are")
                    answers[row] = letters[answers[row]]
                problem = _parts.with_options(problem, choices, answers[row], first is not None)
            problems[row] = given if problem == bare else problem
        return pa.array(problems, pa.string()), pa.array(answers, pa.string())

    def _note_if_left_out(self, batch: Batch, name: str, problems: Any) -> None:
        if name in self.notes:
            return
        for place, problem, value in zip(batch.places, problems.to_pylist(), _values(batch.cells[name]), strict=True):
            if not problem or _parts.is_blank(value) or isinstance(value, int | float):
                continue
            texts = value if isinstance(value, list) else [value]
            if not all(isinstance(each, str) and _parts.holds(problem, each) for each in texts):
                self._note_left_out(batch, name, place)
                return

    def _note_left_out(self, batch: Batch, name: str, place: int) -> None:
        self.notes.setdefault(
            name,
            f"the column {name!r} looks like part of the problem, as at {batch.unit} {place}, but the model won't "
            "see it. If it is, add it to the problem's column",
        )


def _agreed(role: str, batch: Batch, twins: dict[str, Any]) -> Any:
    """The one text that each row has in these columns. It may be missing from some of them."""
    texts, *others = twins.values()
    for other in others:
        for row in np.flatnonzero(pc.not_equal(texts, other)):
            one, two = ("".join(each[row].as_py().split()) for each in (texts, other))
            if one and two and one != two and one.removesuffix(".0") != two.removesuffix(".0"):
                error = ambiguous(role, list(twins), f", and they differ at {batch.unit} {batch.places[row]}")
                raise ValueError(f"{batch.preface}{error}")
        texts = pc.if_else(pc.equal(texts, ""), other, texts)
    return texts


def _problems(batch: Batch, name: str) -> Any:
    texts = _column(batch, name)
    if not _any_matches(texts, r"""^\[\s*\{\s*["']"""):
        return texts
    chats = [chat if is_chat(chat := parsed(text)) else text for text in texts.to_pylist()]  # as printed in a CSV file
    return _trimmed(name, batch, chats, cell_text)


def _answer_text(value: object, place: int) -> str:
    if isinstance(value, list) and len(value) > 1 and all(isinstance(each, str) for each in value):
        return json.dumps(value)
    return cell_text(value, place)


def _reply_text(value: object, place: int) -> str:
    chat = parsed(value) if isinstance(value, str) else value
    return cell_text(last_message(chat[-1:], ASSISTANT), place) if is_chat(chat) else ""


def _are_bare(solutions: Any) -> bool:
    """Whether most are answers alone, with no working and no mark."""
    texts = list(filter(None, solutions.to_pylist()))
    unmarked = (text for text in texts if "\n" not in text and solution_answer(text) is None)
    return 2 * sum(_words(text) <= (0 if text.endswith((".", "。")) else 2) for text in unmarked) > len(texts)


def _words(text: str) -> int:
    return len(_WORD.findall(_COMMAND.sub(" ", re.sub(r"\\(?:begin|end|text\w*|math\w+)\{[^{}]*\}", " ", text))))


def _column(batch: Batch, name: str, text_of: Cell = cell_text) -> Any:
    return _trimmed(name, batch, batch.cells[name], text_of)


def _trimmed(name: str, batch: Batch, cells: Any, text_of: Cell) -> Any:
    try:
        texts = _strings(_values(cells) if text_of is _reply_text else cells, batch.places, text_of)
    except ValueError as error:
        raise ValueError(f"the {name!r} of {batch.unit} {error}") from error
    # A form feed or a tab at the start may be what JSON made of \frac or \times.
    return pc.utf8_ltrim(pc.utf8_rtrim_whitespace(texts.fill_null("")), " \xa0")


def _strings(cells: Any, places: Any, text_of: Cell) -> Any:
    """A string array from a list or an array. The text of a `ValueError` starts with the bad cell's place."""
    if isinstance(cells, list):
        if text_of is not _reply_text:
            with suppress(pa.ArrowException, UnicodeError):  # usually all are text already
                return pa.array(cells, pa.string())
    elif pa.types.is_floating(kind := cells.type):
        return pc.if_else(pc.is_nan(cells), None, cells).cast(pa.string())
    elif pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_integer(kind):
        return cells.cast(pa.string())
    elif pa.types.is_list(kind) or pa.types.is_large_list(kind):
        items = cells.flatten()
        if pa.types.is_struct(items.type) and {"role", "content"} <= {field.name for field in items.type}:
            roles = pc.utf8_lower(pc.utf8_trim_whitespace(pc.struct_field(items, "role").cast(pa.string())))
            from_user = np.flatnonzero(pc.is_in(roles, pa.array(USER)))
            last = np.full(len(cells), -1)
            np.maximum.at(last, pc.list_parent_indices(cells).to_numpy()[from_user], from_user)
            return _strings(pc.struct_field(items, "content").take(pa.array(last, mask=last < 0)), places, text_of)
    return pa.array(list(map(text_of, _values(cells), places)), pa.string())


def _values(cells: Any) -> list[Any]:
    return cells if isinstance(cells, list) else list(cells.to_pylist())


def _lengths(texts: Any) -> Any:
    return pc.binary_length(texts).to_numpy()


def _any_matches(texts: Any, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())
