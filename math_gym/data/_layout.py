"""Which columns of a file hold the problem, the answer and the id."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

# The first tier with a match counts. Two matches in one tier are ambiguous.
_PROBLEM = (("problem", "question", "problem_statement"), ("prompt",), ("messages",))
_ANSWER = (
    ("answer", "final_answer", "ground_truth", "ground_truth_answer", "expected_answer", "reference_answer"),
    ("gold_answer", "reward_model.ground_truth"),
    ("solution",),
)
_ID = ("id", "data_id", "problem_id", "task_id", "unique_id", "uid", "uuid", "extra_info.index")


@dataclass(frozen=True)
class Columns:
    roles: dict[str, str]
    """The column of the "problem" and of the "answer", and of the "id" and the "type" if there is one."""
    worked: bool
    """Whether `answer` holds worked solutions, of which only a marked result counts."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(self.roles.values()))


@dataclass(frozen=True)
class Layout:
    """What the user said about a file. The rest is recognised."""

    problem_column: str | None = None
    answer_column: str | None = None
    encoding: str | None = field(default=None, repr=False)  # the repr names converted copies in the cache

    def match(self, names: Sequence[str]) -> Columns:
        problem = _column("problem", self.problem_column, _PROBLEM, names)
        answer = _column("answer", self.answer_column, _ANSWER, names)
        if problem == answer:
            raise ValueError(f"the column {problem!r} can't be both the problem and the answer")
        worked = self.answer_column is None and _plain(answer) == "solution"
        roles = {"problem": problem, "answer": answer, "id": _first(_ID, names), "type": _first(("type",), names)}
        return Columns({role: name for role, name in roles.items() if name is not None}, worked)

    def recognises(self, names: Sequence[str]) -> int:
        """How many of the problem and the answer these names could hold."""
        wanted = ((self.problem_column, _PROBLEM), (self.answer_column, _ANSWER))
        return sum(_first(sum(tiers, ()) if given is None else (given,), names) is not None for given, tiers in wanted)


def _column(role: str, given: str | None, tiers: Sequence[Sequence[str]], names: Sequence[str]) -> str:
    if given is not None and names.count(given) == 1:
        return given
    for tier in tiers if given is None else ((given,),):
        wanted = set(map(_plain, tier))
        found = [name for name in names if _plain(name) in wanted]
        if len(found) > 1:
            raise ValueError(f"each of the columns {found} could be the {role}: rename one, or pass {role}_column=")
        if found:
            return found[0]
    missing = f"no column is recognised as the {role}" if given is None else f"there is no column {given!r}"
    raise ValueError(f"{missing}: pass one of {[name[:40] for name in names[:30]]} as {role}_column=")


def _first(wanted: Sequence[str], names: Sequence[str]) -> str | None:
    present = {_plain(name): name for name in reversed(names)}
    return next((present[_plain(name)] for name in wanted if _plain(name) in present), None)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
