"""The base class of benchmarks. A benchmark supplies tasks and grades them, and `MathEnv` runs the episodes."""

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
    """Describe a tool that submits one mathematical answer, for a benchmark's `submit_tool`.

    Args:
        name: The name by which the model calls the tool.
    """
    answer = Parameter("answer", "The final answer alone, as LaTeX or plain text.", Content.MATH)
    return ToolSpec(name, "Submit the final answer. This ends the episode.", (answer,))


@dataclass(frozen=True, kw_only=True)
class Benchmark(ABC):
    """The base class of every benchmark. A subclass says what the tasks are, how to ask them and how to grade them.

    If the answers are mathematical objects that can be compared with a reference, only `load` has to be written. The
    fields of a subclass that is a frozen dataclass become keywords of `gym.make`. An instance must not keep any state
    about an episode.
    """

    splits: ClassVar[tuple[str, ...]] = ("test",)
    """The names of the splits that `load` can return."""
    families: ClassVar[tuple[Family[Any], ...]] = ()
    """Generators of tasks. A benchmark that has any also gets the splits `generated` and `generated_test`."""
    submit_tool: ClassVar[ToolSpec] = answer_tool("answer")
    """The tool that submits an answer and ends the episode."""
    tools: ClassVar[tuple[Tool, ...]] = ()
    """The other tools, such as a shell, which the policy may use before it submits."""
    takes_code: ClassVar[bool] = False
    """Whether a submission is a program, and not an answer that could be boxed."""
    takes_proof: ClassVar[bool] = False
    """Whether a submission is a proof. Like a program, it is written in a code block, but it is never run."""
    split_notes: ClassVar[Mapping[str, str]] = {}
    """A few words on a split, by its name, which `math-gym list` prints without loading any data."""

    @abstractmethod
    def load(self, split: str) -> Iterable[Task]:
        """Return the tasks of a split, in order. A process calls this once for each split and set of fields.

        Args:
            split: One of the names in `splits`.
        """

    def left_out(self, split: str) -> Mapping[str, str]:
        """Return the problems of the data that `load` doesn't serve, as reasons by id, for `math-gym list NAME`.

        Args:
            split: One of the names in `splits`.
        """
        return {}

    def prompt(self, task: Task, limits: Limits) -> str:
        """Return the text that poses a task. The environment adds the list of tools and the turn limit after it.

        Args:
            task: The task to pose. By default its `problem` is returned as it is.
            limits: The `timeout` and `memory_mb` of submitted code, for a prompt that states them.
        """
        return task.problem

    def plain_prompt(self, task: Task, limits: Limits) -> str:
        """Return what stands for `{problem}` under any `prompt=` but `"tools"`. By default it is what `prompt` returns.

        Override it if `prompt` names a tool or says how to submit.

        Args:
            task: The task to pose.
            limits: The `timeout` and `memory_mb` of submitted code, for a prompt that states them.
        """
        return self.prompt(task, limits)

    def is_solution(self, code: str) -> bool:
        """Say whether a code block could be a submission, if those are code or proofs. By default any could.

        Under a plain prompt, this tells a solution from the blocks that only use it or try something out.

        Args:
            code: The code in the block.
        """
        return True

    def read_submission(self, call: ToolCall, resources: Resources) -> str | Verdict:
        """Return the text to grade, or a `Verdict` if the call submits nothing. By default this is its first argument.

        Args:
            call: The policy's call of `submit_tool`.
            resources: Gives access to the episode's files, for an answer that is submitted as a file.
        """
        return call.arguments[self.submit_tool.parameters[0].name]

    def grade(self, task: Task, submission: str, resources: Resources) -> Verdict:
        """Score a submission. By default the answer checker compares it with the task's reference.

        Return a verdict for any mistake of the policy. Raising `math_gym.errors.InfrastructureError` ends the episode
        `ungraded`, and any other exception reaches the caller of `step`.

        Args:
            task: The task that was posed.
            submission: The text that the policy submitted.
            resources: The answer checker and the sandbox, set up with the environment's keywords.
        """
        if task.reference is None:
            raise ValueError(f"Task {task.id!r} has no reference, so {type(self).__name__} must override grade().")
        return resources.check_answer(reference=task.reference, answer=submission, question=task.problem)

    def submit_action(self, submission: str) -> str:
        """Return an action that submits the given text. `BoxedAnswer` and the built-in policies use it.

        Args:
            submission: The answer or the code to submit.
        """
        return tool_call(self.submit_tool.name, **{self.submit_tool.parameters[0].name: submission})

    def guess(self, task: Task) -> str:
        """Return a plausible wrong answer, which the built-in policy `guess` submits.

        Args:
            task: The task to answer wrongly.
        """
        return "2" if str(task.reference).strip() == "1" else "1"

    @classmethod
    def same_answer(cls, first: str, second: str, groups: Mapping[str, str]) -> bool:
        """Say whether two submissions count as the same answer in a majority vote.

        By default each must be accepted with the other as its reference. One direction is not enough, since the
        reference 0.333 accepts 1/3.

        Args:
            first: One submission.
            second: Another submission for the same task.
            groups: The task's `exam`, `source`, `type`, `level` and `family`, where it has them.
        """
        return all(grade(reference=a, answer=b).reward for a, b in ((first, second), (second, first)))

    @classmethod
    def editions(cls) -> Iterable[Mapping[str, Any]]:
        """Return the sets of keywords that `math-gym show` tries, in order, until it finds the task asked for."""
        return [{}]

    @classmethod
    def background(cls, task: Task) -> Mapping[str, str]:
        """Return facts, by their labels, that `math-gym show` prints after the prompt. The policy never sees them.

        Args:
            task: The task that is being shown.
        """
        return {}


def needs_sandbox(benchmark: Benchmark | type[Benchmark], tools: Iterable[Tool]) -> bool:
    """Whether an episode with these tools may run code, in one of them or as its submission."""
    return benchmark.takes_code or any(tool.needs_sandbox for tool in tools)


def takes_block(benchmark: Benchmark | type[Benchmark]) -> bool:
    """Whether a submission is a program or a proof. It is shown as code, and two of them can't be compared."""
    return benchmark.takes_code or benchmark.takes_proof


def declaration(name: str) -> type[Benchmark]:
    """Return the benchmark class that an environment's name stands for."""
    return cast(type[Benchmark], load_env_creator(gym.spec(env_id(name)).kwargs["benchmark"]))
