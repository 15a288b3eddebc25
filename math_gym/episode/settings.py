"""The keywords of `gym.make`. The command line, the run folder, exports and adapters all take them from here.

To add a keyword, add a field to `Settings`, and its name and type to `Keywords`.
"""

import dataclasses
import json
import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from enum import Enum, auto
from numbers import Integral
from typing import Any, Self, TypedDict

from math_gym import grading, sandbox
from math_gym.episode.generated import Family, family_path
from math_gym.grading import Judge
from math_gym.limits import LEAST_SHOWN_CHARACTERS, MAX_OBSERVATION_CHARACTERS, MAX_SHOWN_CHARACTERS
from math_gym.sandbox import RayPool

PLACEHOLDER = "{problem}"

_TOOL_SECONDS = 60.0
_SUBMISSION_SECONDS = 300.0
_TIMEOUTS_IN_A_TURN = 5


class Role(Enum):
    """What a setting decides, which tells each part of the package whether it is concerned."""

    TASKS = auto()
    """Which tasks are played."""
    TURNS = auto()
    """What a policy is told, what it may do before it submits, and how its replies are read."""
    SCORE = auto()
    """How a submission is scored."""
    PLACE = auto()
    """Where code runs. These change no score, so a run may resume with others."""


def _setting(default: Any, description: str, role: Role = Role.SCORE, flag: str | None = None) -> Any:
    return dataclasses.field(default=default, metadata={"description": description, "role": role, "flag": flag})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keywords that every environment takes, checked, and each in one spelling."""

    split: str = _setting("test", "The tasks to play: test, train, generated or generated_test.", Role.TASKS)
    level: tuple[int, ...] | None = _setting(None, "Only generated tasks of this level, 1 to 5.", Role.TASKS)
    family: tuple[str | Family[Any], ...] | None = _setting(
        None, "Only generated tasks of this family, as name or name-v1.", Role.TASKS
    )
    task_ids: tuple[str, ...] | None = _setting(None, "Only the tasks with these ids.", Role.TASKS, flag="--task-id")
    prompt: str = _setting("tools", "How a task is posed: tools, boxed, or a template with {problem}.", Role.TURNS)
    opens_reasoning: bool = _setting(
        False, "The chat template ends in <think>, so a reply with no closing tag is all reasoning.", Role.TURNS
    )
    tools: tuple[str, ...] = _setting((), "A tool to add to the benchmark's own: python.", Role.TURNS, flag="--tool")
    max_turns: int | None = _setting(None, "Turns in an episode. By default 1, or 32 with tools.", Role.TURNS)
    max_output_chars: int = _setting(
        MAX_SHOWN_CHARACTERS, "Characters of tool output shown in a turn. The middle of more is cut.", Role.TURNS
    )
    timeout: float | None = _setting(None, "Seconds for code to run. By default 60, or 300 for a submission.")
    turn_timeout: float | None = _setting(
        None, "Seconds of code in a turn, after which no more is started. By default 5 times the tools' timeout."
    )
    memory_mb: int = _setting(2048, "Megabytes of memory for code.")
    executor: str | RayPool = _setting(
        "auto", "Where code runs: auto, local or ray. In Python, also a RayPool.", Role.PLACE
    )
    isolation: str = _setting("auto", "The sandbox's tier. `math-gym doctor` lists those that work.", Role.PLACE)
    grader: str = _setting("auto", "What compares answers: auto, math-verify or judge.")
    judge: Judge | None = _setting(
        None, "The name of a model that decides what the checker can't. In Python, also a Judge."
    )
    benchmark_options: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    """The keywords that only one benchmark takes, which are the fields of its class."""

    def __post_init__(self) -> None:
        check_count("max_turns", self.max_turns, may_be_none=True)
        check_count("memory_mb", self.memory_mb)
        least, most = LEAST_SHOWN_CHARACTERS, MAX_OBSERVATION_CHARACTERS
        if type(shown := self.max_output_chars) is not int or not least <= shown <= most:
            raise ValueError(f"max_output_chars must be an integer from {least} to {most:,}, not {shown!r}.")
        for name, seconds in (("timeout", self.timeout), ("turn_timeout", self.turn_timeout)):
            if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds < math.inf):
                raise ValueError(f"{name} must be a positive number of seconds, not {seconds!r}.")
        sandbox.check_options(self.executor, self.isolation)
        if not (isinstance(self.prompt, str) and (self.prompt in ("tools", "boxed") or PLACEHOLDER in self.prompt)):
            raise ValueError(f"prompt is 'tools', 'boxed' or a template with {PLACEHOLDER}, not {self.prompt!r:.60}.")
        if "\boxed" in self.prompt:  # a backspace, as an ordinary Python string makes of it
            raise ValueError(r"prompt holds a backspace where \boxed was meant. Write it as a raw string, r'...'.")
        if not isinstance(self.opens_reasoning, bool):
            raise ValueError(f"opens_reasoning must be True or False, not {self.opens_reasoning!r}.")
        judge = Judge(**self.judge) if isinstance(self.judge, Mapping) else self.judge  # as `record` wrote it
        object.__setattr__(self, "judge", grading.check_options(self.grader, judge))
        object.__setattr__(self, "task_ids", _as_ids(self.task_ids))
        object.__setattr__(self, "level", _as_tuple(self.level))
        object.__setattr__(self, "family", _as_tuple(self.family))
        object.__setattr__(self, "tools", _as_tuple(self.tools) or ())

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        """Make the settings from keywords of `gym.make`.

        Args:
            keywords: Names and values. Any name that is not a field is taken to be the benchmark's own.
        """
        own = {name: value for name, value in keywords.items() if name in FIELDS}
        return cls(**own, benchmark_options={name: keywords[name] for name in keywords if name not in own})

    def keywords(self) -> dict[str, Any]:
        """The keywords of `gym.make` that give these settings."""
        return {name: getattr(self, name) for name in FIELDS} | dict(self.benchmark_options)

    def record(self) -> dict[str, Any]:
        """The fields as JSON data, with no API key."""
        return {name: getattr(self, name) for name in FIELDS} | {
            "family": self.family and sorted(map(family_path, self.family)),
            "judge": self.judge and grading.describe_judge(self.judge),
        }

    def changed(self) -> dict[str, Any]:
        """The part of `record` that is not at its default, without the settings for where code runs."""
        recorded = self.record()
        names = (name for name in FIELDS if name not in names_of(Role.PLACE) and recorded[name] != FIELDS[name].default)
        return {name: json.loads(json.dumps(recorded[name], default=int)) for name in names}


class Keywords(TypedDict, total=False):
    """The keywords of `gym.make`, for type checkers and editors: the fields of `Settings` and of our benchmarks."""

    split: str
    level: int | Iterable[int] | None
    family: str | Family[Any] | Iterable[str | Family[Any]] | None
    task_ids: str | Iterable[str] | None
    prompt: str
    opens_reasoning: bool
    tools: str | Iterable[str] | None
    max_turns: int | None
    max_output_chars: int
    timeout: float | None
    turn_timeout: float | None
    memory_mb: int
    executor: str | RayPool
    isolation: str
    grader: str
    judge: Judge | str | None

    sources: Mapping[str, Mapping[str, Any]]
    data: Any
    problem_column: str | None
    answer_column: str | None
    encoding: str | None
    edition: str
    closed_form: bool
    partial_credit: bool
    exclude_flagged: bool


FIELDS = {field.name: field for field in dataclasses.fields(Settings) if field.metadata}


def tool_seconds(settings: Settings) -> float:
    return settings.timeout or _TOOL_SECONDS


def submission_seconds(settings: Settings) -> float:
    return settings.timeout or _SUBMISSION_SECONDS


def turn_seconds(settings: Settings) -> float:
    return settings.turn_timeout or _TIMEOUTS_IN_A_TURN * tool_seconds(settings)


def names_of(*roles: Role) -> tuple[str, ...]:
    """The settings that have one of these roles."""
    return tuple(name for name, field in FIELDS.items() if field.metadata["role"] in roles)


def check_count(name: str, value: object, may_be_none: bool = False) -> None:
    if (type(value) is not int or value < 1) and not (may_be_none and value is None):
        raise ValueError(f"{name} must be a positive integer, not {value!r}.")


def _as_tuple(given: Any) -> tuple[Any, ...] | None:
    if given is None:
        return None
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _as_ids(given: Any) -> tuple[str, ...] | None:
    if (ids := _as_tuple(given)) is None:
        return None
    if not ids:
        raise ValueError("task_ids is empty, which would leave no task to play.")
    if bad := [each for each in ids if isinstance(each, bool) or not isinstance(each, str | Integral)]:
        raise TypeError(f"task_ids must be a list of ids, but it holds {bad[0]!r:.60}.")
    # A set's order differs from one process to the next.
    return tuple(sorted(map(str, ids)) if isinstance(given, Set) else dict.fromkeys(map(str, ids)))
