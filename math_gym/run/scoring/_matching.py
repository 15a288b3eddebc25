"""Which task a row of responses answers. A doubtful row is refused, since a wrong guess would be a wrong reward."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

from math_gym._forks import cached_property
from math_gym.data import restore_latex
from math_gym.data._cells import without_format_request
from math_gym.episode.env import MathEnv
from math_gym.task import Task

_TOKEN = re.compile(r"\w+|\S")
_ANCHOR = 6
"""How many of a problem's first tokens it is filed under."""
_CACHED = 4096
# What may stand beside a problem in a prompt. Anything else may be more of a longer problem, as in `2+3` and `2+3+4`.
_ENDS_PREFACE = re.compile(r"""(?:\A|\n|[.:?!>\]"'\uff1a\u3002]|\*\*|[^\W\d]{2}\s)\s*\Z""")
_BEGINS_REQUEST = re.compile(
    r'[ \t]*(?:\Z|[\r\n]|<[^\s\d]|\[/|"|\*\*)'  # the end of a line, or a chat template's mark
    r"|\.\s*\Z|\.?\s+(?:[^\W\d_a-z]|/[a-z]{2})|(?<=[.?!\uff1f\u3002])\s*[^\W\d]"  # a new sentence
)
_MOST_TEMPLATES = 100


class Unknown(ValueError):
    """The row names no task of this split."""


class Matcher:
    def __init__(self, env: MathEnv) -> None:
        self._env, self._tasks = env, env.split.tasks
        self._cached = lru_cache(_CACHED)(self._match)
        self._lengths: defaultdict[int, set[int]] = defaultdict(set)
        self.templates: Counter[str] = Counter()
        """The texts within which problems were found. A rare one may be more of a problem, and no template."""

    def task_id(self, task_id: str, problem: str) -> tuple[str, bool]:
        """The task's id, and whether the row's problem, if it has one, was recognised. Raises `ValueError`."""
        found = self._cached(task_id, problem)
        if isinstance(found, ValueError):
            raise type(found)(*found.args)
        return found

    def unanswered(self, answered: Sequence[str]) -> int:
        """How many tasks have no response, either to them or to their problem under another id."""
        if self._tasks is None or len(answered) >= len(self._tasks):
            return 0
        if "_positions" not in vars(self):
            return len(self._tasks) - len(answered)
        problems = {_key(task.problem) for task in map(self._env.find, answered) if task}
        return sum(len(positions) for key, positions in self._positions.items() if key not in problems)

    def _match(self, task_id: str, problem: str) -> tuple[str, bool] | ValueError:
        # pandas writes 7 as 7.0 in a column that has a missing value.
        task = (self._env.find(task_id) or self._env.find(task_id.removesuffix(".0"))) if task_id else None
        if task is not None and (not problem.strip() or _key(task.problem) == _key(problem)):
            return task.id, True
        posed = self._posed_in(problem) if problem.strip() else []
        if task is not None:
            if posed and all(each.id != task.id for each in posed):
                return ValueError(
                    f"has the id {task_id!r}, but the problem of task {posed[0].id!r}. "
                    "To go by the problems alone, name their column with --task-column"
                )
            return task.id, bool(posed) or self._tasks is None
        if not posed:
            return Unknown(self._why_unknown(task_id, problem))
        if len({(_key(each.problem), each.reference) for each in posed}) > 1:
            ids = ", ".join(repr(each.id) for each in posed[:5])
            return ValueError(f"could answer any of the tasks {ids}. Give it a task_id")
        return posed[0].id, True

    def _why_unknown(self, task_id: str, problem: str) -> str:
        example = f"Its ids look like {self._env.split.pick({'index': 0}).id!r}"
        if task_id:
            return f"has the id {task_id!r:.80}, which split {self._env.split.name!r} lacks. {example}"
        if self._tasks is None:
            return f"has no task_id, and an endless split can't be searched for a problem. {example}"
        if not problem.strip():
            return "has neither an id nor a problem"
        return f"has a problem that split {self._env.split.name!r} lacks: {problem!r:.100}"

    def _posed_in(self, prompt: str) -> list[Task]:
        if (tasks := self._tasks) is None:
            return []
        positions = self._positions.get(_key(prompt)) or self._positions.get(_key(without_format_request(prompt)))
        if positions is None:
            spans = list(self._spans_in(prompt := restore_latex(prompt)))
            # One problem may be a part of another.
            outer = [a for a in spans if not any(b[:2] != a[:2] and b[0] <= a[0] and a[1] <= b[1] for b in spans)]
            positions = [position for _, _, key in outer for position in self._positions[key]]
            if len(outer) == 1 and len(self.templates) < _MOST_TEMPLATES:
                self.templates[" ".join(f"{prompt[: outer[0][0]]}{{problem}}{prompt[outer[0][1] :]}".split())] += 1
        return [tasks[position] for position in positions]

    def _spans_in(self, prompt: str) -> Iterator[tuple[int, int, int]]:
        """The start, the end and the key of each problem that stands apart in the prompt."""
        found = list(_TOKEN.finditer(prompt))
        tokens = tuple(each[0] for each in found)
        for first, token in enumerate(found):
            if not _ENDS_PREFACE.search(prompt, max(found[first - 1].end() - 2, 0) if first else 0, token.start()):
                continue
            anchors = (hash(tokens[first : first + size]) for size in range(1, _ANCHOR + 1))
            for length in set().union(*(self._lengths.get(anchor, ()) for anchor in anchors)):
                if first + length <= len(tokens) and (key := hash(tokens[first : first + length])) in self._positions:
                    end = found[first + length - 1].end()
                    if _BEGINS_REQUEST.match(prompt, end):
                        yield token.start(), end, key

    @cached_property
    def _positions(self) -> dict[int, list[int]]:
        """The tasks that pose each problem. It holds hashes, so that a large set's text stays on disk."""
        positions: dict[int, list[int]] = {}
        for position, task in enumerate(self._tasks or ()):
            tokens = _tokens(task.problem)
            positions.setdefault(hash(tokens), []).append(position)
            self._lengths[hash(tokens[:_ANCHOR])].add(len(tokens))
        return positions


def _tokens(problem: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(restore_latex(problem)))


def _key(problem: str) -> int:
    return hash(_tokens(problem))
