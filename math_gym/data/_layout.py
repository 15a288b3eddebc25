"""What the name of each column says that it holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

# The first tier with a match counts. Two matches in one tier must hold the same.
_PROBLEM = (
    ("problem", "question", "problem_statement"),
    ("prompt",),
    ("messages",),
    ("problem_text", "question_text"),
    ("conversations", "conversation"),
    ("query",),
    ("instruction",),
    ("input",),
    ("content",),
)
_ANSWER = (
    ("answer", "final_answer", "ground_truth", "ground_truth_answer", "expected_answer", "reference_answer"),
    ("gold_answer", "reward_model.ground_truth"),
    ("solution",),
)
# These also mean other things, so they count only if no column above gives an answer.
_OTHER_ANSWERS = (
    *("reward_spec.ground_truth", "correct_answer", "gt_answer", "short_answer", "answers", "answer_key"),
    *("gt", "gold", "golden", "target", "label", "correct"),
)
_ID = ("id", "data_id", "problem_id", "task_id", "unique_id", "uid", "uuid", "extra_info.index")
_BODY = ("context", "passage", "body", "table_title", "table")
_OPTIONS = ("options", "choices", "answer_choices", "answer_options")
_ONE_OPTION = re.compile(r"(?:option|choice|opt?)?([a-j])")
_SYSTEM = ("system", "system_prompt", "system_message")
_VERDICT = ("label", "correct", "target", "gold", "golden")
_ATTEMPT = re.compile(
    r"solution|response|completion|output|generat|reply|attempt|predict|rationale|reasoning|steps|proof|answer"
    r"|messages|conversation"
)
_OF_THE_PROBLEM = re.compile(
    r"(?:^| )(?:body|context|passage|option|choice|table|premise|background|scenario|story|stem|setup|preamble|given"
    r"|condition|constraint|assumption|fact|figure|diagram|image|picture|description|statement|instruction|input|text"
    r"|paragraph|intro|introduction)s?(?: |$)"
)
_ABOUT_IT = re.compile(
    r"(?:^| )(?:id|len|length|count|num|type|source|token|solution|answer(?! choice| option)|response|correct|output"
    r"|for)s?(?: |$)"
)


@dataclass(frozen=True)
class Columns:
    problem: list[str]
    """Several, if the file repeats its problems under another name."""
    answers: list[list[str]]
    """The same for the answer, followed by the columns to try if those give none."""
    solution: str | None
    """The column among `answers` that may hold worked solutions, of which only a marked result counts."""
    id: str | None
    type: str | None
    body: list[str]
    """What is posed before the problem."""
    options: list[str]
    """One column that holds all the options, or one for each."""
    doubtful: list[str]
    """Those that are named like a part of the problem, but are not posed."""
    prompts: list[str]
    """Those that may hold givens beside the problem: its own, if it is a chat, and others named like it."""
    verdicts: list[str]
    """Those among `answers` that may instead say whether a solution in another column is right."""

    @property
    def may_not_be_options(self) -> bool:
        """Columns `a`, `b` and `c` may be the problem's numbers, and `candidates` may be a model's answers."""
        return any(name == "a" or _plain(name) == "candidates" for name in self.options)

    @property
    def names(self) -> list[str]:
        """All that are needed to make a task."""
        answers = (name for twins in self.answers for name in twins)
        names = (*self.problem, *answers, self.id, self.type, *self.body, *self.options, *self.doubtful, *self.prompts)
        return [name for name in dict.fromkeys(names) if name is not None]

    def is_metadata(self, name: str) -> bool:
        is_answer = name in self.answers[0] and (name != self.solution or len(self.answers) == 1)
        return not (is_answer or name in (*self.problem, self.id, "") or name == self.type == "type")


@dataclass(frozen=True)
class Layout:
    """What the user said about a file. The rest is recognised."""

    problem_column: str | None = None
    answer_column: str | None = None
    encoding: str | None = field(default=None, repr=False)  # the repr names converted copies in the cache

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError as error:
            message = f"encoding must name a text encoding, such as 'windows-1251', not {self.encoding!r}."
            raise ValueError(message) from error

    def match(self, names: Sequence[str]) -> Columns:
        if not (problem := _twins("problem", self.problem_column, _PROBLEM, names)):
            raise _missing("problem", self.problem_column, names)
        answers = [_twins("answer", self.answer_column, _ANSWER, names)]
        if problem[0] in answers[0]:
            raise ValueError(f"the column {problem[0]!r} can't be both the problem and the answer")
        rest = [name for name in names if name not in (*problem, *answers[0])]
        solution = None
        if self.answer_column is None:
            solution = next((name for name in answers[0] if _plain(name) == "solution"), None)
            answers += [[name] for name in _each(_OTHER_ANSWERS, rest)]
            if not any(answers) and _plain(problem[0]) in ("messages", "conversations", "conversation"):
                answers.append(problem)  # the assistant's reply
        if not (answers := list(filter(None, answers))):
            raise _missing("answer", self.answer_column, names)
        body, options = _each(_BODY, rest), _each(_OPTIONS, rest)[:1] or _lettered(rest)
        if _plain(problem[0]) == "instruction":
            body += _each(("input",), rest)
        doubtful = [name for name in rest if (name in options and "a" not in options) or _seems_part(name)]
        options = options or _each(("candidates",), rest)
        others = _each((*sum(_PROBLEM, ()), *_SYSTEM), rest)
        prompts = [*problem, *(name for name in others if name not in (*body, *doubtful))]
        if self.problem_column is not None:  # the user has said what the problem is
            body, options, prompts = [], [], []
        doubtful = [name for name in doubtful if name not in (*body, *options)]
        has_attempt = self.answer_column is None and any(_ATTEMPT.search(_plain(name)) for name in names)
        verdicts = _each(_VERDICT, rest) if has_attempt else []
        task_id, kind = _first(_ID, names), _first(("type",), names)
        return Columns(problem, answers, solution, task_id, kind, body, options, doubtful, prompts, verdicts)

    def recognises(self, names: Sequence[str]) -> int:
        """How many of the problem and the answer these names could hold."""
        wanted = ((self.problem_column, _PROBLEM), (self.answer_column, (*_ANSWER, _OTHER_ANSWERS)))
        return sum(_first(sum(tiers, ()) if given is None else (given,), names) is not None for given, tiers in wanted)


def _missing(role: str, given: str | None, names: Sequence[str]) -> ValueError:
    cause = f"no column is recognised as the {role}" if given is None else f"there is no column {given!r}"
    return ValueError(f"{cause}: pass one of {[name[:40] for name in names[:30]]} as {role}_column=")


def ambiguous(role: str, names: Sequence[str], since: str = "") -> ValueError:
    return ValueError(f"each of the columns {names} could be the {role}{since}: rename one, or pass {role}_column=")


def _twins(role: str, given: str | None, tiers: Sequence[Sequence[str]], names: Sequence[str]) -> list[str]:
    if given is not None and names.count(given) == 1:
        return [given]
    for tier in tiers if given is None else ((given,),):
        wanted = list(map(_plain, tier))
        found = [name for name in names if _plain(name) in wanted]
        if len(set(found)) < len(found):
            raise ambiguous(role, found)
        if found:
            return found
    return []


def _lettered(names: Sequence[str]) -> list[str]:
    """The columns `A`, `B`, `C` and so on, or `option_a` and so on, if there are at least three."""
    found = {match[1]: name for name in names if (match := _ONE_OPTION.fullmatch(_plain(name)))}
    letters = "".join(sorted(found))
    return [found[letter] for letter in letters] if len(letters) > 2 and "abcdefghij".startswith(letters) else []


def _seems_part(name: str) -> bool:
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name.rpartition(".")[2])).lower()
    return bool(_OF_THE_PROBLEM.search(words)) and not _ABOUT_IT.search(words)


def _each(wanted: Sequence[str], names: Sequence[str]) -> list[str]:
    return [name for each in wanted if (name := _first((each,), names)) is not None]


def _first(wanted: Sequence[str], names: Sequence[str]) -> str | None:
    present = {_plain(name): name for name in reversed(names)}
    return next((present[_plain(name)] for name in wanted if _plain(name) in present), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
