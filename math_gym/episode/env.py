"""The one environment class. A `Benchmark` gives it tasks, a prompt, tools and a grader."""

import copy
import dataclasses
import time
from collections.abc import Sequence
from typing import Any, Self, Unpack

import gymnasium as gym
import numpy as np

from math_gym.actions import BadCall, Block, ToolCall, ToolSpec, after_reasoning
from math_gym.episode.benchmark import Benchmark, needs_sandbox
from math_gym.episode.mix import Mix, MixedSplit, labelled, open_mix
from math_gym.episode.prompt import first_observation, reminder
from math_gym.episode.reading import Submission, read
from math_gym.episode.registry import id_of
from math_gym.episode.resources import Resources
from math_gym.episode.settings import Keywords, Settings
from math_gym.episode.source import Source, declare
from math_gym.episode.spaces import UnicodeText
from math_gym.episode.splits import Choice, Split, Walk
from math_gym.episode.tools import PYTHON, head_and_tail
from math_gym.episode.turn import Turn
from math_gym.errors import InfrastructureError
from math_gym.limits import (
    MAX_ACTION_BYTES,
    MAX_CALLS_PER_ACTION,
    MAX_OBSERVATION_CHARACTERS,
    exceeds_bytes,
)
from math_gym.sandbox import Outcome
from math_gym.task import Status, Task, Verdict

COUNTS = ("tool_calls", "tool_errors", "tool_timeouts")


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
    takes_boxes = False
    """Whether a box submits even under `prompt="tools"`. The adapters set this."""

    def __init__(self, benchmark: str, *, render_mode: None = None, **keywords: Unpack[Keywords]) -> None:
        if render_mode is not None:
            raise ValueError(f"Observations are text, so render_mode must be None, not {render_mode!r}.")
        self.settings = settings = Settings.of(keywords)
        self.env_id = id_of(benchmark)
        self.declared = declare(benchmark, settings.benchmark_options)
        """The benchmark that was asked for. It differs from `benchmark` only in a `Mix`."""
        self.split: Split
        if isinstance(self.declared, Mix):
            self.declared, self.sources, self.split = open_mix(self.declared, settings)
        else:
            self.sources = [Source.open(benchmark, self.declared, settings)]
            self.split = self.sources[0].split
        self.observation_space = UnicodeText(MAX_OBSERVATION_CHARACTERS)
        self.action_space = UnicodeText(MAX_ACTION_BYTES)
        self._start_idle()

    def _start_idle(self) -> None:
        self.source = self.sources[0]
        """The current task's source."""
        self._resources_by_label = {source.label: Resources(source.settings) for source in self.sources}
        self._walk: Walk | None = None
        self._current: Located | None = None
        self._found: Located | None = None
        self._turn = 0
        self._running = False
        self.outputs: list[str] = []
        """What each call of the last turn gave, before they were joined into the observation."""
        self.counts = dict.fromkeys(COUNTS, 0)
        """The episode's tool calls, and how many of them were errors and timeouts."""

    @property
    def benchmark(self) -> Benchmark:
        """What poses and grades the current task."""
        return self.source.benchmark

    @property
    def tool_specs(self) -> tuple[ToolSpec, ...]:
        """The current task's tools. The first one submits."""
        return self.source.tool_specs

    @property
    def max_turns(self) -> int:
        """How many actions an episode of the current task allows."""
        return self.source.max_turns

    @property
    def is_plain(self) -> bool:
        """Whether the current task's prompt is plain text, which lists no tools."""
        return self.source.is_plain

    @property
    def stop_strings(self) -> list[str]:
        """Where to stop generating, so that a code block can run. It is empty unless code blocks run."""
        return self.source.stop_strings

    @property
    def tasks(self) -> Sequence[Task]:
        """Every task of the split. The endless split `generated` has no such list."""
        if self.split.tasks is None:
            raise AttributeError("The generated split is endless, so it has no `tasks`. 'generated_test' is finite.")
        return self.split.tasks

    @property
    def task(self) -> Task:
        """The task of the current episode, with its reference answer."""
        return self._located.task

    @property
    def tool_schemas(self) -> list[dict[str, Any]]:
        """The tools in OpenAI's function format. The first one submits."""
        return [spec.schema() for spec in self.tool_specs]

    @property
    def needs_sandbox(self) -> bool:
        """Whether an episode may run code, in a tool or as its submission."""
        return any(needs_sandbox(source.benchmark, source.tools.values()) for source in self.sources)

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
        located = self.locate(options or self._next_in_walk())
        self._resources.end_episode()
        self._current, self.source = located, located.source
        self._turn, self._running, self.interruption = 0, True, None
        self.counts = dict.fromkeys(COUNTS, 0)
        self._resources.begin_episode(seed=int(self.np_random.integers(2**32)))
        prompt = first_observation(self.source, located.own, self._resources.submission_limits)
        if len(prompt) > MAX_OBSERVATION_CHARACTERS:
            raise ValueError(f"The prompt of task {self.task.id!r} is over {MAX_OBSERVATION_CHARACTERS:,} characters.")
        return prompt, self._info(Verdict(0.0, Status.PENDING, ""), "")

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """Run the tool calls or the code block in a model's reply, and grade its submission if it makes one.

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
        turn = Turn(self.source.settings)
        verdict = self._take_turn(action, turn)
        self._running = verdict.status is Status.PENDING
        if not self._running:
            self._resources.end_episode()
        truncated = verdict.status is Status.UNGRADED
        terminated = not self._running and not truncated
        self.outputs = turn.outputs
        return turn.observation(), float(verdict.reward), terminated, truncated, self._info(verdict, turn.submission)

    def grade(self, submission: str) -> Verdict:
        """Grade a submission to the current task, without using a turn.

        Args:
            submission: The answer or code itself, as in `info["answer"]`.
        """
        try:
            return self.benchmark.grade(self._located.own, submission, self._resources)
        except InfrastructureError as error:
            return Verdict(0.0, Status.UNGRADED, str(error))

    def find(self, task_id: str) -> Task | None:
        """Return the task with this id, or None if the split has none. The current episode goes on.

        Args:
            task_id: An id, as in `info["task_id"]`.
        """
        if self._found is None or self._found.task.id != task_id:
            label, _, own_id = task_id.partition("/") if self._is_mix else (self.source.label, "", task_id)
            split = self.split.parts.get(label) if isinstance(self.split, MixedSplit) else self.split
            if split is None or (own := split.find(own_id)) is None:
                return None
            self._found = self._in_source(label, own)
        return self._found.task

    def submit_action(self, submission: str) -> str:
        """Return an action that submits the given answer or code to the current task.

        Args:
            submission: The answer or the code.
        """
        action = self.benchmark.submit_action(submission)
        return after_reasoning(action) if self.source.settings.opens_reasoning else action

    def would_submit(self, action: str) -> bool:
        """Say whether an action would end the episode by a call of the submit tool, or by a plain prompt's rules.

        Args:
            action: The model's raw text.
        """
        request = read(action, self.source, takes_boxes=False, is_last_turn=False)
        if isinstance(request, Block | Submission):
            return isinstance(request, Submission)
        return any(isinstance(call, ToolCall) and call.name == self.tool_specs[0].name for call in request)

    def sibling(self) -> Self:
        """Return a new environment with the same settings, which shares this one's loading of the data."""
        other = copy.copy(self)
        other._np_random = other.interruption = None
        other._start_idle()
        return other

    def skip_to_last_turn(self) -> None:
        """Make the next step the last. If it submits nothing, the episode ends as `unanswered`."""
        self._turn = max(self._turn, self.max_turns - 1)

    def close(self) -> None:
        """Free the sandbox. The environment can still be reset and used again."""
        self._running = False
        for resources in self._resources_by_label.values():
            resources.close()

    @property
    def _resources(self) -> Resources:
        return self._resources_by_label[self.source.label]

    @property
    def _is_mix(self) -> bool:
        return isinstance(self.split, MixedSplit)

    @property
    def _located(self) -> "Located":
        if self._current is None:
            raise AttributeError("There is no current task before the first reset().")
        return self._current

    def _next_in_walk(self) -> Choice:
        if self._walk is None:
            self._walk = self.split.walk(np.random.default_rng(self.np_random.integers(2**63)))
        return self._walk.next()

    def locate(self, choice: Choice) -> "Located":
        task_id = choice.get("task_id")
        if self._found is None or len(choice) > 1 or not isinstance(task_id, str) or task_id != self._found.task.id:
            # It is kept, since a generated task can be slow to build again.
            if isinstance(self.split, MixedSplit):
                self._found = self._in_source(*self.split.locate(choice))
            else:
                self._found = self._in_source(self.source.label, self.split.pick(choice))
        return self._found

    def _in_source(self, label: str, own: Task) -> "Located":
        source = next(each for each in self.sources if each.label == label)
        return Located(source, own, labelled(label, own) if self._is_mix else own)

    def verdict_alone(self, located: "Located", action: str) -> Verdict:
        # What an action earns as an episode's last turn. It spares a pool the prompt and the seeding of `reset`, so it
        # is only for sources that run no code.
        self._current, self.source, self.interruption = located, located.source, None
        self._turn, self._running, self.counts = self.source.max_turns, False, dict.fromkeys(COUNTS, 0)
        return self._take_turn(action, Turn(self.source.settings))

    def _take_turn(self, action: str, turn: Turn) -> Verdict:
        try:
            verdict = self.interruption.verdict if self.interruption else self._play(action, turn)
        except InfrastructureError as error:
            verdict = Verdict(0.0, Status.UNGRADED, str(error))
            turn.outputs.append("The environment failed, and the episode is over.")
        if verdict.status is Status.PENDING and self._turn >= self.max_turns:
            verdict = Verdict(0.0, Status.UNANSWERED, f"The last turn passed with no submission. {verdict.reason}")
        return verdict

    def _play(self, action: str, turn: Turn) -> Verdict:
        if exceeds_bytes(action, MAX_ACTION_BYTES):
            turn.outputs.append("The action is over the limit of 4 MiB.")
            return Verdict.invalid(turn.outputs[-1])
        request = read(action, self.source, takes_boxes=self.takes_boxes, is_last_turn=self._turn >= self.max_turns)
        if isinstance(request, Submission):
            return self._submit(request.text, turn)
        if isinstance(request, Block):
            output = self._run(ToolCall(PYTHON.spec.name, {"code": request.code}), turn)
            room = self.source.settings.max_output_chars - len(request.with_output(""))
            turn.outputs.append(request.with_output(head_and_tail(output, room)))
            return Verdict(0.0, Status.PENDING, "The code block ran.")
        if not request:
            reason, advice = reminder(self.source, action)
            turn.outputs.append(advice)
        for call in request[:MAX_CALLS_PER_ACTION]:
            if isinstance(call, BadCall):
                self.counts["tool_calls"] += 1
                self.counts["tool_errors"] += 1
                turn.outputs.append(call.advice)
                reason = call.advice
            elif call.name == self.benchmark.submit_tool.name:
                return self._submit(self.benchmark.read_submission(call, self._resources), turn)
            elif self.source.tools[call.name].once_a_turn and call.name in turn.called:
                reason = f"This call was not run: `{call.name}` runs once in a turn."
                turn.outputs.append(reason)
            elif turn.has_time_for(self.source.tools[call.name]):
                turn.outputs.append(self._run(call, turn))
                reason = f"The tool `{call.name}` ran."
            else:
                reason = turn.leave_out()
        if len(request) > MAX_CALLS_PER_ACTION:
            reason = f"An action is limited to {MAX_CALLS_PER_ACTION} calls. The rest were not run."
            turn.outputs.append(reason)
        return Verdict(0.0, Status.PENDING, reason)

    def _run(self, call: ToolCall, turn: Turn) -> str:
        tool = self.source.tools[call.name]
        if tool.needs_sandbox:
            workspace = self._resources.workspace
            before = workspace.seconds  # not the result's, since a benchmark's own tool may run several things
            result = tool.result(workspace, call)
            turn.charge(tool, workspace.seconds - before)
        else:
            before = time.thread_time()
            result = tool.result(self._located.own, call)
            turn.charge(tool, time.thread_time() - before)
        self.counts["tool_calls"] += 1
        if result.outcome is not Outcome.OK:
            self.counts["tool_timeouts" if result.timed_out else "tool_errors"] += 1
        return tool.shown(result)

    def _submit(self, submission: str | Verdict, turn: Turn) -> Verdict:
        if isinstance(submission, Verdict):
            verdict = submission
        else:
            turn.submission = submission
            self._resources.end_episode()  # so that nothing of the policy's runs beside the grader
            verdict = self.benchmark.grade(self._located.own, submission, self._resources)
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


@dataclasses.dataclass(frozen=True)
class Located:
    source: Source
    own: Task
    """The task as its source has it."""
    task: Task
    """The same, but in a mixture its id and metadata hold the source's label."""
