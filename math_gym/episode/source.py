"""A benchmark with its settings and its split. An environment has one, unless it is a mixture."""

import dataclasses
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from gymnasium.envs.registration import load_env_creator

from math_gym._forks import cached_property
from math_gym.actions import STOP_STRINGS, ToolSpec
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.registry import id_of
from math_gym.episode.settings import Settings
from math_gym.episode.splits import Split, open_split
from math_gym.episode.tools import OPTIONAL_TOOLS, PYTHON, Tool

_TURNS_WITH_TOOLS = 32


@dataclass(frozen=True, eq=False)
class Source:
    """Everything that decides how a task is posed and graded. It holds no state, so environments may share it."""

    label: str
    """Its label in a mixture, or else the name of its environment."""
    env_id: str
    settings: Settings
    benchmark: Benchmark
    split: Split

    @classmethod
    def open(cls, entry_point: str, benchmark: Benchmark, settings: Settings, label: str | None = None) -> Self:
        if unknown := [name for name in settings.tools if name not in OPTIONAL_TOOLS]:
            raise ValueError(f"{unknown[0]!r} is not among the tools that can be added: {', '.join(OPTIONAL_TOOLS)}.")
        split = open_split(benchmark, settings.split, settings.level, settings.family)
        split = split if settings.task_ids is None else split.only(settings.task_ids)
        return cls(label or type(benchmark).__name__, id_of(entry_point), settings, benchmark, split)

    @property
    def tools(self) -> dict[str, Tool]:
        # Looked up on each use, since a tool holds a function that may not pickle.
        tools = (*self.benchmark.tools, *(OPTIONAL_TOOLS[name] for name in self.settings.tools))
        return {tool.spec.name: tool for tool in tools}

    @cached_property
    def tool_specs(self) -> tuple[ToolSpec, ...]:
        return self.benchmark.submit_tool, *(tool.spec for tool in self.tools.values())

    @cached_property
    def is_plain(self) -> bool:
        """Whether the prompt lists no tools, so that boxes and code blocks stand for calls."""
        return self.settings.prompt != "tools"

    @cached_property
    def runs_blocks(self) -> bool:
        return self.is_plain and PYTHON.spec.name in self.settings.tools

    @property
    def stop_strings(self) -> list[str]:
        return list(STOP_STRINGS) if self.runs_blocks else []

    @cached_property
    def max_turns(self) -> int:
        offers_tools = self.settings.tools if self.is_plain else self.tools
        return self.settings.max_turns or (_TURNS_WITH_TOOLS if offers_tools else 1)

    @cached_property
    def may_wait(self) -> bool:
        """Whether an episode may wait on a sandbox, a judge or a worker, as a benchmark's own methods may too."""
        kind, is_checked = type(self.benchmark), self.settings.judge is None and self.settings.grader == "auto"
        is_ours = kind.grade is Benchmark.grade and kind.read_submission is Benchmark.read_submission
        return bool(self.tools) or not (is_checked and is_ours)

    def keywords(self) -> dict[str, Any]:
        """The keywords that make it again, as JSON data with no API key. Where code runs is left out."""
        recorded: dict[str, Any] = json.loads(json.dumps(dataclasses.asdict(self.benchmark), default=str))
        return self.settings.changed() | recorded


def declare(entry_point: str, options: Mapping[str, Any]) -> Benchmark:
    declaration: Any = load_env_creator(entry_point)
    if not (isinstance(declaration, type) and issubclass(declaration, Benchmark)):
        raise TypeError(f"{entry_point} is not a subclass of math_gym.Benchmark.")
    if unknown := sorted(set(options) - {field.name for field in dataclasses.fields(declaration)}):
        raise TypeError(f"{declaration.__name__} takes no keyword {unknown[0]!r}.")
    return declaration(**options)
