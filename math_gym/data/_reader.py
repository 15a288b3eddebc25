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

from math_gym.actions import last_boxed, solution_answer
from math_gym.data import _parts, _references
from math_gym.data._batches import Batch
from math_gym.data._cells import ASSISTANT, cell_text, is_chat, last_message, parsed, without_format_request
from math_gym.data._givens import Givens, last_of_user
from math_gym.data._layout import ambiguous

_QUOTED_LIST = re.compile(r"""^\[\s*["']""")
_COMMAND = re.compile(r"\\[A-Za-z]+")
_WORD = re.compile(r"[^\W\d_]{2,}|[\u4e00-\u9fff]")
_PIECE = re.compile(r"\d+|-|(?<![\\A-Za-z])[A-Za-z]+")
_MOST_WORDS_IN_AN_ANSWER = 7
_COUNTED_THING = re.compile(r"^(-?\d[\d,./ ]*?) \([A-Za-z][A-Za-z -]+\)$")
_YES, _NO = {"1", "1.0", "true", "yes", "correct"}, {"0", "0.0", "-1", "false", "no", "incorrect", "wrong"}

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
        if columns.may_not_be_options and not _parts.are_letters(answers):
            self._note_if_options(first)
            self._columns = columns = replace(columns, options=[])
        self._note_verdicts(first)
        self._givens = {name: Givens(name in columns.problem) for name in columns.prompts}
        self._first_option = self._numbering(first, answers) if columns.options else None

    def read(self, batch: Batch) -> dict[str, Any]:
        """A trimmed string array for each of the problem, the answer, the id and the type."""
        columns = self._columns
        problems = _agreed("problem", batch, {name: _problems(batch, name) for name in columns.problem})
        answers = self._answers(batch, self._answer)
        self._note_placeholders(batch, answers)
        if columns.body or columns.options:
            problems, answers = self._with_parts(batch, problems.to_pylist(), answers.to_pylist())
        for name in columns.doubtful:
            self._note_if_left_out(batch, name, problems)
        self._note_givens(batch, problems)
        self._note_letters(batch, problems, answers)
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

        def result(text: str, place: int) -> str:
            if (marked := solution_answer(text)) is not None:
                if "boxes" not in self.notes and _leaves_a_box_out(text, marked):
                    self.notes["boxes"] = (
                        f"the {name!r} of {batch.unit} {place} boxes another value before its closing statement, and "
                        f"only {marked[:60]!r} is the reference. If that is not the whole answer, put the answers in a "
                        "column of their own and name it with answer_column="
                    )
                return marked
            if is_solution:
                return text if self._is_bare and _words(text) <= _MOST_WORDS_IN_AN_ANSWER else ""
            return text

        return pa.array(list(map(result, texts.to_pylist(), batch.places)), pa.string())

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
                answers[row] = _parts.as_labelled(answers[row], problem, choices)
                problem = _parts.with_options(problem, choices, answers[row], first is not None)
            problems[row] = given if problem == bare else problem
        return pa.array(problems, pa.string()), pa.array(answers, pa.string())

    def _note_placeholders(self, batch: Batch, answers: Any) -> None:
        """Such rows are kept, since stored exports and run folders name them."""
        if (row := pc.index(pc.match_substring_regex(answers, _references.PLACEHOLDER), True).as_py()) >= 0:
            self.notes.setdefault(
                "placeholders",
                f"{self._cell(batch, answers, row)} looks like a missing value, but a reply that says it is paid. "
                "`math-gym check` names all such rows. Empty those cells, or leave the rows out with task_ids=",
            )

    def _cell(self, batch: Batch, answers: Any, row: int) -> str:
        return f"{answers[row].as_py()!r}, the {self._answer[0]!r} of {batch.unit} {batch.places[row]},"

    def _note_letters(self, batch: Batch, problems: Any, answers: Any) -> None:
        if "letters" in self.notes:
            return
        for row in np.flatnonzero(pc.match_substring_regex(answers, _references.LETTER)).tolist():
            if (problem := problems[row].as_py()) and _references.lacks_option(problem, answers[row].as_py()):
                self.notes["letters"] = (
                    f"{self._cell(batch, answers, row)} looks like an option's letter, but the problem shows no such "
                    "option. Put the options in the problem or in a column named 'options', or name a column of "
                    "values with answer_column="
                )
                return

    def _note_if_options(self, batch: Batch) -> None:
        problems = _problems(batch, self._columns.problem[0]).to_pylist()
        for place, problem, options in zip(batch.places, problems, self._options(batch), strict=True):
            texts = [options] if isinstance(options, str) else options or []
            if problem and not all(_parts.holds(problem, each) for each in texts):
                self.notes["options"] = (
                    f"{self._columns.options} may hold options, as at {batch.unit} {place}, but the model won't see "
                    "them. If they are options, put them in a column named 'options'. If not, pass "
                    f"problem_column={self._columns.problem[0]!r}"
                )
                return

    def _note_verdicts(self, batch: Batch) -> None:
        for name in self._columns.verdicts:
            values = {str(each).strip().lower() for each in _values(batch.cells[name]) if not _parts.is_blank(each)}
            if not values or not values <= _YES | _NO:
                continue
            if name in self._answer:
                self.notes["verdict"] = (
                    f"the column {name!r} is taken for the answers, but holds only {sorted(values)}, so it may say "
                    f"whether a solution is right. Name the answers' column with answer_column=, even if it is {name!r}"
                )
            elif self._columns.solution in self._answer and values & _NO:
                self.notes["verdict"] = (
                    f"the answers are taken from {self._columns.solution!r}, but the column {name!r} seems to mark "
                    "some of those as wrong. Remove such rows, or name the answers' column with answer_column="
                )

    def _note_givens(self, batch: Batch, problems: Any) -> None:
        for name, givens in self._givens.items():
            if name not in self.notes and (row := givens.first_row(batch.cells[name], problems)) is not None:
                where = "the messages before the user's last in " if name in self._columns.problem else ""
                self.notes[name] = (
                    f"{where}the column {name!r} may hold givens, as at {batch.unit} {batch.places[row]}, but the "
                    "model won't see them. If so, add them to the problem. If not, pass "
                    f"problem_column={self._columns.problem[0]!r}"
                )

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


def _leaves_a_box_out(solution: str, result: str) -> bool:
    """Whether the box before the last has something that the result lacks."""
    earlier = last_boxed(solution.rpartition("\\boxed")[0])
    return earlier is not None and not set(_PIECE.findall(earlier)) <= set(_PIECE.findall(result))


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
    elif (last := last_of_user(cells)) is not None:
        contents = pc.struct_field(cells.flatten(), "content")
        return _strings(contents.take(pa.array(last, mask=last < 0)), places, text_of)
    return pa.array(list(map(text_of, _values(cells), places)), pa.string())


def _values(cells: Any) -> list[Any]:
    return cells if isinstance(cells, list) else list(cells.to_pylist())


def _lengths(texts: Any) -> Any:
    return pc.binary_length(texts).to_numpy()


def _any_matches(texts: Any, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(texts, pattern)).as_py())
