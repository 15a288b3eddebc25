"""The one environment class. A `Benchmark` gives it tasks, a prompt, tools and a grader."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import load_env_creator

from math_gym.actions import BadCall, ToolCall, parse_action
from math_gym.episode.benchmark import Benchmark
from math_gym.episode.prompt import how_to_call, instructions
from math_gym.episode.registry import id_of
from math_gym.episode.resources import Resources
from math_gym.episode.settings import Keywords, Settings
from math_gym.episode.spaces import UnicodeText
from math_gym.episode.splits import Choice, Walk, open_split
from math_gym.episode.tools import OPTIONAL_TOOLS, Tool, head_and_tail
from math_gym.errors import InfrastructureError
from math_gym.limits import MAX_ACTION_BYTES, MAX_CALLS_PER_ACTION, MAX_OBSERVATION_CHARACTERS, exceeds_bytes
from math_gym.task import Status, Task, Verdict

_TURNS_WITH_TOOLS = 32


@dataclasses.dataclass(frozen=True)
class Interruption:
    """Why an episode is ended before the policy has submitted."""

    verdict: Verdict
    cut_off: dict[str, Any] | None
    """The policy's unfinished message, if that is the cause."""


class MathEnv(gym.Env[str, str]):
    """A math benchmark as a Gymnasium environment. Make it with `gym.make`.

    An episode is one task. An action is a model's raw text, and the first submission ends the episode.

    Args:
        benchmark: The `Benchmark` class, as `module:Class`. A registered id supplies it.
        render_mode: Always None, since observations are text.
        **keywords: The environment's settings, such as `split` and `tools`, and any that the benchmark adds.
    """

    metadata = {"render_modes": []}  # noqa: RUF012
    interruption: Interruption | None = None
    """Once a driver sets this, the next step ignores its action and ends the episode. `reset` clears it."""

    def __init__(self, benchmark: str, *, render_mode: None = None, **keywords: Unpack[Keywords]) -> None:
        if render_mode is not None:
            raise ValueError(f"Observations are text, so render_mode must be None, not {render_mode!r}.")
        self.settings = settings = Settings.of(keywords)
        self.benchmark = _declare(benchmark, settings.benchmark_options)
        self._resources = Resources(settings)
        if unknown := [name for name in settings.tools if name not in OPTIONAL_TOOLS]:
            raise ValueError(f"{unknown[0]!r} is not among the tools that can be added: {', '.join(OPTIONAL_TOOLS)}.")
        self.tool_specs = (self.benchmark.submit_tool, *(tool.spec for tool in self._tools.values()))
        self.max_turns = settings.max_turns or (_TURNS_WITH_TOOLS if self._tools else 1)
        self.split = open_split(self.benchmark, settings.split, settings.level, settings.family)
        self.observation_space = UnicodeText(MAX_OBSERVATION_CHARACTERS)
        self.action_space = UnicodeText(MAX_ACTION_BYTES)
        self._walk: Walk | None = None
        self._task: Task | None = None
        self._turn = 0
        self._running = False
        self.env_id = id_of(benchmark)
        self.outputs: list[str] = []
        """What each call of the last turn gave, before they were joined into the observation."""

    @property
    def tasks(self) -> Sequence[Task]:
        """Every task of the split. The endless split `generated` has no such list."""
        if self.split.tasks is None:
            raise AttributeError("The generated split is endless, so it has no `tasks`. 'generated_test' is finite.")
        return self.split.tasks

    @property
    def task(self) -> Task:
        """The task of the current episode, with its reference answer."""
        if self._task is None:
            raise AttributeError("There is no current task before the first reset().")
        return self._task

    @property
    def tool_schemas(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's function format. The first one submits."""
        return [spec.schema() for spec in self.tool_specs]

    @property
    def needs_sandbox(self) -> bool:
        """Whether an episode may run code, in a tool or as its submission."""
        return self.benchmark.takes_code or bool(self._tools)

    @property
    def turns_left(self) -> int:
        """How many more actions the episode allows."""
        return self.max_turns - self._turn

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[str, dict[str, Any]]:
        """Begin an episode.

        Args:
            seed: Starts the order of tasks afresh. The same seed gives the same order.
            options: `{"task_id": ...}` or `{"index": ...}` to choose the task. By default it is the next in order.

        Returns:
            The prompt, and `info` as `step` gives it.
        """
        super().reset(seed=seed)
        if seed is not None:
            self._walk = None
        self._task = self._pick(options or self._next_in_walk())
        self._turn, self._running, self.interruption = 0, True, None
        self._resources.begin_episode(seed=int(self.np_random.integers(2**32)))
        problem = self.benchmark.prompt(self._task, self._resources.submission_limits)
        prompt = f"{problem}\n\n{instructions(self.tool_specs, self.max_turns)}"
        if len(prompt) > MAX_OBSERVATION_CHARACTERS:
            raise ValueError(f"The prompt of task {self._task.id!r} is over {MAX_OBSERVATION_CHARACTERS:,} characters.")
        return prompt, self._info(Verdict(0.0, Status.PENDING, ""), "")

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Run the tool calls in a model's reply, and grade its submission if it makes one.

        Args:
            action: The model's raw text.

        Returns:
            The tools' output, the reward, `terminated`, `truncated` (true only if our side failed), and `info` with
            `task_id`, `status`, `reason`, `answer` and `turn`.
        """
        if not isinstance(action, str):
            raise TypeError(f"An action is the model's text, a str, not {type(action).__name__}.")
        if not self._running:
            raise gym.error.ResetNeeded("No episode is running. Call reset() first.")
        self._turn += 1
        turn = _Turn()
        try:
            verdict = self.interruption.verdict if self.interruption else self._play(action, turn)
        except InfrastructureError as error:
            verdict = Verdict(0.0, Status.UNGRADED, str(error))
            turn.outputs.append("The environment failed, and the episode is over.")
        if verdict.status is Status.PENDING and self._turn >= self.max_turns:
            verdict = Verdict(0.0, Status.UNANSWERED, f"The last turn passed with no submission. {verdict.reason}")
        self._running = verdict.status is Status.PENDING
        if not self._running:
            self._resources.end_episode()
        truncated = verdict.status is Status.UNGRADED
        terminated = not self._running and not truncated
        self.outputs = turn.outputs
        observation = head_and_tail("\n\n".join(turn.outputs))
        return observation, float(verdict.reward), terminated, truncated, self._info(verdict, turn.submission)

    def grade(self, submission: str) -> Verdict:
        """Grade a submission to the current task, without using a turn.

        Args:
            submission: The answer or code itself, as in `info["answer"]`.
        """
        try:
            return self.benchmark.grade(self.task, submission, self._resources)
        except InfrastructureError as error:
            return Verdict(0.0, Status.UNGRADED, str(error))

    def skip_to_last_turn(self) -> None:
        """Make the next step the last. If it submits nothing, the episode ends as `unanswered`."""
        self._turn = max(self._turn, self.max_turns - 1)

    def close(self) -> None:
        """Free the sandbox. The environment can still be reset and used again."""
        self._running = False
        self._resources.close()

    @property
    def _tools(self) -> dict[str, Tool]:
        # Looked up on each use, since a tool holds a function that may not pickle.
        tools = (*self.benchmark.tools, *(OPTIONAL_TOOLS[name] for name in self.settings.tools))
        return {tool.spec.name: tool for tool in tools}

    def _next_in_walk(self) -> Choice:
        if self._walk is None:
            self._walk = self.split.walk(np.random.default_rng(self.np_random.integers(2**63)))
        return self._walk.next()

    def _pick(self, choice: Choice) -> Task:
        task_id = choice.get("task_id")
        if self._task is not None and len(choice) == 1 and isinstance(task_id, str) and task_id == self._task.id:
            return self._task  # a generated task can be slow to build again
        return self.split.pick(choice)

    def _play(self, action: str, turn: "_Turn") -> Verdict:
        if exceeds_bytes(action, MAX_ACTION_BYTES):
            turn.outputs.append("The action is over the limit of 4 MiB.")
            return Verdict.invalid(turn.outputs[-1])
        calls = parse_action(action, self.tool_specs)
        reason = "The action held no tool call."
        if not calls:
            turn.outputs.append(f"No tool call was found outside reasoning. {how_to_call(self.tool_specs)}")
        for call in calls[:MAX_CALLS_PER_ACTION]:
            if isinstance(call, BadCall):
                turn.outputs.append(call.advice)
                reason = call.advice
            elif call.name == self.benchmark.submit_tool.name:
                return self._submit(call, turn)
            else:
                turn.outputs.append(self._tools[call.name].run(self._resources.workspace, call))
                reason = f"The tool `{call.name}` ran."
        if len(calls) > MAX_CALLS_PER_ACTION:
            reason = f"An action is limited to {MAX_CALLS_PER_ACTION} calls. The rest were not run."
            turn.outputs.append(reason)
        return Verdict(0.0, Status.PENDING, reason)

    def _submit(self, call: ToolCall, turn: "_Turn") -> Verdict:
        submission = self.benchmark.read_submission(call, self._resources)
        if isinstance(submission, Verdict):
            verdict = submission
        else:
            turn.submission = submission
            self._resources.end_episode()  # so that nothing of the policy's runs beside the grader
            verdict = self.benchmark.grade(self.task, submission, self._resources)
        turn.outputs.append("Submitted.")
        return verdict

    def _info(self, verdict: Verdict, submission: str) -> dict[str, Any]:
        return {
            "task_id": self.task.id,
            "status": verdict.status.value,
            "reason": verdict.reason,
            "answer": submission,
            "turn": self._turn,
        }


@dataclasses.dataclass
class _Turn:
    """What a turn has produced so far. It outlasts a failure in the middle."""

    outputs: list[str] = dataclasses.field(default_factory=list)
    submission: str = ""


def _declare(entry_point: str, options: Mapping[str, Any]) -> Benchmark:
    declaration: Any = load_env_creator(entry_point)
    if not (isinstance(declaration, type) and issubclass(declaration, Benchmark)):
        raise TypeError(f"{entry_point} is not a subclass of math_gym.Benchmark.")
    if unknown := sorted(set(options) - {field.name for field in dataclasses.fields(declaration)}):
        raise TypeError(f"{declaration.__name__} takes no keyword {unknown[0]!r}.")
    return declaration(**options)
