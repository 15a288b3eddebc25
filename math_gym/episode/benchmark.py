"""What a benchmark declares. The one environment class does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, cast

import gymnasium as gym
from gymnasium.envs.registration import load_env_creator

from math_gym.actions import Content, Parameter, ToolCall, ToolSpec, tool_call
from math_gym.episode.generated import Family
from math_gym.episode.registry import env_id
from math_gym.episode.resources import Resources
from math_gym.episode.tools import Tool
from math_gym.grading import grade
from math_gym.sandbox import Limits
from math_gym.task import Task, Verdict


def answer_tool(name: str) -> ToolSpec:
    """A tool that submits one mathematical answer."""
    answer = Parameter("answer", "The final answer alone, as LaTeX or plain text.", Content.MATH)
    return ToolSpec(name, "Submit the final answer. This ends the episode.", (answer,))


@dataclass(frozen=True, kw_only=True)
class Benchmark(ABC):
    """Tasks, a prompt, tools and a grader. An answer-style benchmark needs only `load`.

    A subclass that is a frozen dataclass takes its fields as keywords of `gym.make`. Instances hold no episode state.
    """

    splits: ClassVar[tuple[str, ...]] = ("test",)
    """What `load` takes. A benchmark with families has the two generated splits as well."""
    families: ClassVar[tuple[Family[Any], ...]] = ()
    submit_tool: ClassVar[ToolSpec] = answer_tool("answer")
    tools: ClassVar[tuple[Tool, ...]] = ()
    """The tools that don't end the episode."""
    takes_code: ClassVar[bool] = False
    """Whether a submission is a program, and not an answer that could be boxed."""

    @abstractmethod
    def load(self, split: str) -> Iterable[Task]:
        """The split's tasks, in order. Called once in a process for each split and set of fields."""

    def prompt(self, task: Task, limits: Limits) -> str:
        """The first observation, up to the list of tools. `limits` are those on submitted code."""
        return task.problem

    def read_submission(self, call: ToolCall, resources: Resources) -> str | Verdict:
        """The text that a call of `submit_tool` submits, or the verdict if there is none."""
        return call.arguments[self.submit_tool.parameters[0].name]

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        """Score a submission. The policy's mistakes are verdicts; only `InfrastructureError` gives `ungraded`."""
        if task.reference is None:
            raise ValueError(f"Task {task.id!r} has no reference, so {type(self).__name__} must override grade().")
        return resources.check_answer(reference=task.reference, answer=submission, question=task.problem)

    def submit_action(self, submission: str) -> str:
        """The action that submits this text."""
        return tool_call(self.submit_tool.name, **{self.submit_tool.parameters[0].name: submission})

    def guess(self, task: Task) -> str:
        """A plausible wrong submission, for checking the pipeline."""
        return "2" if task.reference is not None and task.reference.strip() == "1" else "1"

    @classmethod
    def same_answer(cls, first: str, second: str, groups: Mapping[str, str]) -> bool:
        """Whether two submissions are one in a vote. Both ways, since 0.333 as a reference admits 1/3."""
        return all(grade(reference=a, answer=b).reward for a, b in ((first, second), (second, first)))

    @classmethod
    def editions(cls) -> Iterable[Mapping[str, Any]]:
        """The keywords under which `math-gym show` looks for a task, in turn."""
        return [{}]

    @classmethod
    def background(cls, task: Task) -> Mapping[str, str]:
        """Labelled facts that `math-gym show` prints after the prompt. The policy never sees them."""
        return {}


def declaration(name: str) -> type[Benchmark]:
    """The class behind an environment's name."""
    return cast(type[Benchmark], load_env_creator(gym.spec(env_id(name)).kwargs["benchmark"]))
